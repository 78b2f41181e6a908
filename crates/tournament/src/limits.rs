//! The tournament's limits, from just inside and just outside.

use std::{sync::Arc, time::Duration};

use store::{BoutId, IfMissing, Location, RevisionId, Store};
use tokio::{sync::RwLock, task::JoinSet, time};

use crate::{
    Error, MailAddress, Reason, Result, Settings, Tournament,
    planning::{check_size, next_revision},
};

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, words: &str) {
    let error = outcome.err().expect("it is refused");
    assert!(error.is_refusal() && error.to_string().contains(words), "{error}");
}

#[test]
fn a_reason_has_1_to_1000_characters() {
    let reason = |length| "ü".repeat(length).parse::<Reason>();
    assert!(reason(1).is_ok() && reason(1000).is_ok());
    assert_refused(reason(0), "empty");
    assert_refused(reason(1001), "over 1000 characters");
}

#[test]
fn an_address_has_64_and_189_bytes() {
    let address =
        |user, host| format!("{}@{}", "u".repeat(user), "h".repeat(host)).parse::<MailAddress>();
    assert!(address(64, 189).is_ok());
    assert_refused(address(65, 189), "64 bytes");
    assert_refused(address(64, 190), "189");
}

#[test]
fn a_run_has_no_more_bouts_than_there_are_ids() {
    assert!(check_size(1_333_333).is_ok());
    assert_refused(check_size(1_333_334), "may have 1333333 warriors");
    let revision = RevisionId::new(1, 1).unwrap();
    let last = (1_333_333 * hill::DAYS).div_ceil(2) - 1;
    assert_eq!(BoutId::new(revision, last as i32).revision(), revision);
}

#[test]
fn a_hill_has_2147483_runs() {
    assert!(next_revision(2_147_483, &[]).is_ok());
    assert_refused(next_revision(2_147_484, &[]), "run 2147483 was the last");
}

/// One test, since a database takes seconds to make.
#[tokio::test]
async fn the_limits_that_need_a_database() {
    let data = tempfile::tempdir().unwrap();
    let store = Store::open(&Location::Private(data.path().into()), IfMissing::Create).await;
    let rules = hill::Rules::default();
    let settings = Settings { rules, interval: None, seed: None, threads: 1, builtin_pool: 1 };
    let hill = Tournament::open(store.unwrap(), settings).await.unwrap();
    a_password_needs_10_characters(&hill).await;
    a_merged_author_has_100_characters(&hill).await;
    eight_trials_or_replays_wait_at_once(&hill).await;
    a_process_has_12_connections_and_waits_5_seconds_for_one(&hill).await;
}

async fn a_password_needs_10_characters(hill: &Tournament) {
    assert_refused(hill.set_admin_password(&"ü".repeat(9)).await, "10 characters");
    hill.set_admin_password(&"ü".repeat(10)).await.unwrap();
}

async fn a_merged_author_has_100_characters(hill: &Tournament) {
    hill.stock_pool().await.unwrap();
    let merge = async |length| {
        hill.merge_authors(forge::HOUSE, &"ü".repeat(length), &Reason::default()).await
    };
    assert_refused(merge(101).await, "1 to 100 characters");
    merge(100).await.unwrap();
}

async fn eight_trials_or_replays_wait_at_once(hill: &Tournament) {
    let (gate, mut visitors) = (Arc::new(RwLock::new(())), JoinSet::new());
    let shut = gate.write().await;
    for _ in 0..9 {
        let (hill, gate) = (hill.clone(), gate.clone());
        visitors.spawn(async move { hill.aside(move || drop(gate.blocking_read())).await });
    }
    let first = time::timeout(Duration::from_secs(180), visitors.join_next()).await;
    assert!(matches!(first, Ok(Some(Ok(Err(Error::Overloaded))))));
    drop(shut);
    assert_eq!(visitors.join_all().await.into_iter().flatten().count(), 8);
}

async fn a_process_has_12_connections_and_waits_5_seconds_for_one(hill: &Tournament) {
    let mut held = Vec::new();
    for _ in 0..12 {
        held.push(hill.store().read().await.unwrap());
    }
    time::pause();
    let mut one_more = std::pin::pin!(hill.store().read());
    assert!(time::timeout(Duration::from_millis(4990), &mut one_more).await.is_err());
    let outcome = time::timeout(Duration::from_millis(20), one_more).await.unwrap();
    assert!(outcome.is_err_and(|error| error.is_passing()));
    time::resume();
}
