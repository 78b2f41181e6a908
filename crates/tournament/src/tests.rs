//! The tournament's limits from just inside and just outside, and what it holds while it hashes.

use std::{net::IpAddr, pin::pin, sync::Arc, time::Duration};

use hill::entry::{self, Check};
use store::{BoutId, IfMissing, Location, RevisionId, WarriorId};
use tempfile::TempDir;
use tokio::{sync::RwLock, task::JoinSet, time};

use crate::{
    Client, Error, Kill, MailAddress, MailRequest, MessageIdentity, Reason, Result, Retirement,
    Settings, Thread, Tournament, Work,
    runs::planning::{check_size, next_revision},
};

async fn new_hill() -> (TempDir, Tournament) {
    let (data, rules) = (tempfile::tempdir().unwrap(), hill::Rules::default());
    let settings = Settings { rules, builtin_pool: 1, ..Settings::default() };
    let hill =
        Tournament::open(&Location::Private(data.path().into()), IfMissing::Create, settings).await;
    (data, hill.unwrap())
}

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

#[tokio::test]
async fn a_password_needs_10_characters() {
    let (_data, hill) = new_hill().await;
    assert_refused(hill.set_admin_password(&"ü".repeat(9)).await, "10 characters");
    hill.set_admin_password(&"ü".repeat(10)).await.unwrap();
}

#[tokio::test]
async fn a_merged_author_has_100_characters() {
    let (_data, hill) = new_hill().await;
    hill.stock_pool().await.unwrap();
    let merge = async |length| {
        hill.merge_authors([forge::HOUSE, &"ü".repeat(length)], None, &Reason::default()).await
    };
    assert_refused(merge(101).await, "1 to 100 characters");
    merge(100).await.unwrap();
}

#[tokio::test]
async fn a_client_has_eight_trials_or_replays_waiting_and_holds_up_nobody_else() {
    let (_data, hill) = new_hill().await;
    let (gate, mut jobs) = (Arc::new(RwLock::new(())), JoinSet::new());
    let shut = gate.write().await;
    for _ in 0..9 {
        let (hill, gate) = (hill.clone(), gate.clone());
        let job = move || drop(gate.blocking_read());
        jobs.spawn(async move { hill.run_job(&Client::LOCAL, Work::Fight, job).await });
    }
    let first = time::timeout(Duration::from_secs(180), jobs.join_next()).await;
    assert!(matches!(first, Ok(Some(Ok(Err(Error::Overloaded))))));
    let other = Client::visitor([192, 0, 2, 1].into());
    assert_eq!(hill.run_job(&other, Work::Fight, || "done").await.unwrap(), "done");
    drop(shut);
    assert_eq!(jobs.join_all().await.into_iter().flatten().count(), 8);
}

#[tokio::test]
async fn a_process_has_12_connections_and_waits_5_seconds_for_one() {
    let (_data, hill) = new_hill().await;
    let mut held = Vec::new();
    for _ in 0..12 {
        held.push(hill.read().await.unwrap());
    }
    time::pause();
    let mut one_more = pin!(hill.read());
    assert!(time::timeout(Duration::from_millis(4990), &mut one_more).await.is_err());
    let outcome = time::timeout(Duration::from_millis(20), one_more).await.unwrap();
    assert!(outcome.is_err_and(|error| error.is_temporary()));
    time::resume();
}

fn with_password(name: &str, step: u32) -> Check {
    let source = format!(";redcode-94\n;name {name}\n;author A\n;password word\nmov 0, {step}\n");
    entry::check(source.as_bytes(), &Default::default())
}

async fn enter(hill: &Tournament, check: &Check) -> WarriorId {
    hill.enter(check, IpAddr::from([192, 0, 2, 1]).into()).await.unwrap().id
}

/// Runs `work`, and stops it before each slow hash until the database has no open transaction.
/// Returns its outcome, and how many hashes it made.
async fn hashes_of<T>(hill: &Tournament, work: impl Future<Output = T>) -> (T, usize) {
    const OPEN: &str = "SELECT FROM pg_stat_activity WHERE state = 'idle in transaction'";
    let (mut work, mut hashes) = (pin!(work), 0);
    loop {
        let permit = tokio::select! {
            biased;
            permit = hill.scheduler.places(Work::Hash).acquire() => permit,
            outcome = &mut work => return (outcome, hashes),
        };
        // A waiter is handed the permit as it is dropped, so a free one means that none has come.
        let mut permit = Some(permit.unwrap());
        while permit.is_some() {
            if let Ok(outcome) = time::timeout(Duration::from_millis(10), &mut work).await {
                return (outcome, hashes);
            }
            drop(permit);
            permit = hill.scheduler.places(Work::Hash).try_acquire().ok();
        }
        hashes += 1;
        let is_open = async || sqlx::query(OPEN).fetch_optional(hill.store.pool()).await.unwrap();
        let closing = async { while is_open().await.is_some() {} };
        time::timeout(Duration::from_secs(30), closing).await.expect("a transaction stays open");
    }
}

#[tokio::test]
async fn a_mail_holds_no_connection_while_it_hashes() {
    let (_data, hill) = new_hill().await;
    let old = enter(&hill, &with_password("Old", 1)).await;
    let secrets = vec!["word".to_owned()];
    let mail = MailRequest {
        client: &Client::LOCAL,
        identity: MessageIdentity { name: None, parts: vec![], secrets: secrets.clone() },
        sender: &"author@example.org".parse().unwrap(),
        aliases: &[],
        thread: &Thread::default(),
        kills: &[Kill {
            name: "Old".to_owned(),
            secrets,
            test: false,
            target: Default::default(),
            within: None,
        }],
        warriors: &[with_password("First", 2), with_password("Second", 3)]
            .map(|check| crate::MailWarrior { check, hill: None, code: None }),
        challenges: &[],
        key: None,
        account_key: None,
        closing: vec![],
    };
    let (outcome, hashes) = hashes_of(&hill, hill.answer_mail(mail)).await;
    outcome.unwrap();
    let queue = hill.read().await.unwrap().queue().await.unwrap();
    assert_eq!((hashes, queue.len(), queue.iter().any(|it| it.id == old)), (4, 2, false));
}

#[tokio::test]
async fn a_mails_kills_try_32_passwords_and_every_key() {
    let (_data, hill) = new_hill().await;
    let mut last = None;
    for step in 1..=8 {
        let check = with_password("Namesake", step);
        last = Some(hill.enter(&check, IpAddr::from([192, 0, 2, 1]).into()).await.unwrap());
    }
    let kill = |secrets| Kill {
        name: "Namesake".to_owned(),
        secrets,
        test: false,
        target: Default::default(),
        within: None,
    };
    let guesses = |round| kill((0..4).map(|guess| format!("{round} {guess}")).collect());
    let mut kills: Vec<_> = (0..7).map(guesses).collect();
    kills.push(kill(vec![last.unwrap().key]));
    let mail = MailRequest {
        client: &Client::LOCAL,
        identity: MessageIdentity { name: None, parts: vec![], secrets: vec![] },
        sender: &"author@example.org".parse().unwrap(),
        aliases: &[],
        thread: &Thread::default(),
        kills: &kills,
        warriors: &[],
        challenges: &[],
        key: None,
        account_key: None,
        closing: vec![],
    };
    let (outcome, hashes) = hashes_of(&hill, hill.answer_mail(mail)).await;
    outcome.unwrap();
    assert_eq!((hashes, hill.read().await.unwrap().queue().await.unwrap().len()), (32, 7));
}

#[tokio::test]
async fn retiring_and_entering_again_hold_no_connection_while_they_hash() {
    let (_data, hill) = new_hill().await;
    let check = with_password("Phoenix", 1);
    let id = enter(&hill, &check).await;
    sqlx::query("UPDATE warriors SET state = 'fighting'").execute(hill.store.pool()).await.unwrap();
    let (outcome, hashes) = hashes_of(&hill, hill.retire(&Client::LOCAL, id, "word")).await;
    assert_eq!((outcome.unwrap(), hashes), (Retirement::Retired, 1));
    assert_eq!(hashes_of(&hill, enter(&hill, &check)).await, (WarriorId(2), 2));
}

#[tokio::test]
async fn the_admins_password_holds_no_connection_while_it_is_hashed() {
    let (_data, hill) = new_hill().await;
    let (password, made) = hashes_of(&hill, hill.first_admin_password()).await;
    let (token, checked) =
        hashes_of(&hill, hill.sign_in_admin(&Client::LOCAL, &password.unwrap().unwrap())).await;
    assert_eq!((made, checked, token.unwrap().is_some()), (1, 1, true));
}

#[tokio::test]
async fn a_password_that_is_replaced_while_it_is_checked_retires_nothing() {
    let (_data, hill) = new_hill().await;
    let id = enter(&hill, &with_password("Stolen", 1)).await;
    let mut retiring = pin!(hill.retire(&Client::LOCAL, id, "word"));
    while let Ok(permit) = hill.scheduler.places(Work::Hash).try_acquire() {
        assert!(time::timeout(Duration::from_millis(10), &mut retiring).await.is_err());
        drop(permit);
    }
    hill.new_key(id, &Reason::default()).await.unwrap();
    assert!(matches!(retiring.await, Err(Error::WrongSecret)));
}
