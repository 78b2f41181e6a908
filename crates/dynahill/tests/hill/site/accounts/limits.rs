//! What one client may do with accounts.

use super::small_hill;
use crate::{
    site::{api, list},
    support::{Server, assert_says, author::PASSWORD, warrior},
};

#[test]
fn a_class_of_30_behind_one_address_signs_up_signs_in_and_takes_turns() {
    let hill = small_hill();
    let server = hill.serve();
    let class: Vec<_> = (1..=30).map(|number| server.sign_up(&format!("Pupil {number}"))).collect();
    for (place, pupil) in (0..).zip(&class) {
        for step in 1..=4 {
            pupil.enter(&warrior("Pebble", 4 * place + step));
        }
    }
    let queue = api(&server, "/entries");
    let first: Vec<_> =
        list(&queue)[..30].iter().map(|it| it["author"].as_str().unwrap()).collect();
    assert_eq!(first, class.iter().map(|pupil| &*pupil.name).collect::<Vec<_>>());

    let refused = class[0].call("POST", "/entries", &warrior("Pebble", 200));
    assert_eq!(refused.refusal(), "429 too_many_waiting");
    assert_says(&refused.text, "have 120 entries waiting");
    server.sign_up("Latecomer").enter(&warrior("Pebble", 201));
}

#[test]
fn an_account_has_8_entries_waiting_from_any_address() {
    let hill = small_hill().with("TRUSTED_PROXIES", "127.0.0.1");
    let server = hill.serve();
    let bearer = format!("Bearer {}", server.sign_up("Imp Mill").token);
    let send = |step| {
        let headers =
            [("authorization", &*bearer), ("x-forwarded-for", &format!("192.0.2.{step}"))];
        server
            .request("POST", "/api/v1/entries", &headers, warrior("Pebble", step).as_bytes())
            .unwrap()
            .status
    };
    assert_eq!(Vec::from_iter((1..=9).map(send)), [[201; 8].as_slice(), &[429]].concat());
}

#[test]
fn a_client_makes_60_accounts_a_day_even_if_it_deletes_them() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    server.sign_up("First").form("/account/delete", &[("password", PASSWORD)]);
    database.query("INSERT INTO sign_ups SELECT client, at FROM sign_ups, generate_series(2, 59)");
    assert_eq!(server.try_sign_up("Sixtieth", PASSWORD).status, 201);
    let refused = server.try_sign_up("Next", PASSWORD);
    assert_eq!(refused.refusal(), "429 rate_limited");
    assert_says(
        &refused.text,
        "60 accounts within a day, which is the limit; try again in 24 hours",
    );
    database.query("UPDATE sign_ups SET at = at - interval '24 hours'");
    assert_eq!(server.try_sign_up("Next", PASSWORD).status, 201);
}

#[test]
fn wrong_passwords_stop_their_client_and_lock_nobody_else_out() {
    let hill = small_hill().with("TRUSTED_PROXIES", "127.0.0.1");
    let server = hill.serve();
    server.sign_up("Target");
    server.sign_up("Classmate");
    let status = |server: &Server, client, name: &str, password: &str| {
        let headers = [crate::site::FORM, ("x-forwarded-for", client)];
        let body = format!("name={name}&password={password}");
        server.request("POST", "/account/sign-in", &headers, body.as_bytes()).unwrap().status
    };
    let guesses: Vec<_> =
        (0..40).map(|_| status(&server, "192.0.2.1", "Target", "guess")).collect();
    assert_eq!(guesses[..5], [401; 5]);
    assert!(guesses.iter().filter(|&&it| it == 429).count() > 20, "{guesses:?}");
    assert_eq!(status(&server, "192.0.2.2", "Target", PASSWORD), 303);
    assert_eq!(status(&server, "192.0.2.1", "Classmate", PASSWORD), 303);
}
