//! A King of the Hill, through the API.

use std::thread;

use serde_json::{Value, json};

use super::{candle, column};
use crate::{
    site::{api, list, page},
    support::{Hill, Server, assert_says, warrior},
};

/// The hill `koth`, which is full with warriors 1 to 3, of which the last is the best.
fn full_hill() -> (Hill, Server, Vec<Value>) {
    let hill = Hill::of_a_club();
    hill.organise("open koth --preset 94nop --size 3 --rounds 4");
    let server = hill.serve();
    let members = [("Small", 100), ("Middle", 200), ("Tall", 300)];
    let receipts = members.map(|(name, life)| server.challenge("koth", &candle(name, life)));
    server.decided("koth");
    (hill, server, receipts.into())
}

#[test]
fn a_challenger_pushes_the_lowest_off_and_only_a_success_ages_the_rest() {
    let (_hill, server, _) = full_hill();
    server.challenge("koth", &candle("Stub", 50));
    assert_eq!(column(&server.decided("koth"), "age"), json!([0, 1, 2]));
    let receipt = server.challenge("koth", &candle("Between", 250));
    let view = server.decided("koth");
    assert_eq!(column(&view, "warrior"), json!([3, 5, 2]));
    assert_eq!(column(&view, "score"), json!([300.0, 150.0, 0.0]));
    assert_eq!(column(&view, "age"), json!([1, 0, 2]));

    assert_eq!(receipt["url"], format!("{}/hills/koth/warriors/5", server.url));
    let history = api(&server, "/hills/koth/history");
    let pushed: Value = list(&history["items"]).iter().map(|it| it["pushed_off"].clone()).collect();
    assert_eq!(pushed, json!([1, 4, null, null, null]));
    assert_eq!([&history["kings"][0]["warrior"], &history["kings"][0]["defences"]], [3, 2]);
    assert_eq!(api(&server, "/hills/koth/warriors/1")["state"], "pushed_off");
}

#[test]
fn a_twin_of_a_member_is_refused_but_may_stand_on_another_hill_and_the_dynahill() {
    let hill = Hill::new();
    hill.organise("open one --preset 94");
    hill.organise("open two --preset 94");
    let (server, source) = (hill.serve(), warrior("Pebble", 17));
    server.challenge("one", &source);
    let refusal = server.send_to_hill("one/entries", &source.replace("Pebble", "Copy"));
    assert_eq!(
        (refusal.refusal(), &refusal.parsed()["twin"]["name"]),
        ("409 twin".to_owned(), &json!("Pebble"))
    );
    server.challenge("two", &source);
    crate::site::enter(&server, &source);
}

#[test]
fn a_warrior_that_breaks_this_hills_rules_is_told_which() {
    let hill = Hill::of_a_club();
    hill.organise("open small --preset icpc");
    hill.organise("open old --preset 88");
    let server = hill.serve();
    for (name, code, cause) in [
        ("small", "for 21\ndat 1\nrof", "20"),
        ("small", "ldp 1, 2", "p-space"),
        ("small", ";assert MAXPROCESSES == 8000\ndat 1", "assert"),
        ("old", "mul 1, 2", "88"),
    ] {
        let reply = server
            .send_to_hill(&format!("{name}/entries"), &format!(";name X\n;author Y\n{code}\n"));
        assert_eq!(reply.refusal(), "422 refused");
        assert_says(reply.parsed()["message"].as_str().unwrap(), cause);
    }
    assert_eq!(server.send_to_hill("none/entries", &candle("Lost", 5)).refusal(), "404 not_found");
}

#[test]
fn a_new_version_replaces_its_predecessor_only_with_that_ones_key() {
    let (_hill, server, receipts) = full_hill();
    let route = |key: &Value| format!("koth/entries?replaces=2&key={}", key.as_str().unwrap());
    let source = candle("Middle 2", 50);
    assert_eq!(
        server.send_to_hill(&route(&receipts[0]["key"]), &source).refusal(),
        "403 wrong_key"
    );
    assert_eq!(server.send_to_hill(&route(&receipts[1]["key"]), &source).status, 201);
    assert_eq!(column(&server.decided("koth"), "warrior"), json!([3, 1, 4]));
    assert_eq!(api(&server, "/hills/koth/warriors/2")["state"], "replaced");
}

#[test]
fn a_withdrawn_member_leaves_and_the_rest_are_scored_without_it() {
    let (hill, server, receipts) = full_hill();
    let withdraw = |key: &Value| {
        server.send_to_hill("koth/warriors/3/retire", &json!({"key": key}).to_string())
    };
    assert_eq!(withdraw(&receipts[0]["key"]).refusal(), "403 wrong_key");
    assert_eq!(withdraw(&receipts[2]["key"]).parsed()["outcome"], "withdrawn");
    assert_eq!(withdraw(&receipts[2]["key"]).parsed()["outcome"], "already_gone");
    assert_eq!(column(&api(&server, "/hills/koth"), "score"), json!([300.0, 0.0]));
    assert_says(&hill.organise("verify koth"), "1 match fought again, 0 differences");
}

#[test]
fn the_rest_of_a_melee_fight_again_when_one_leaves() {
    let hill = Hill::of_a_club();
    hill.organise("open brawl --preset 94m --rounds 2");
    let server = hill.serve();
    let author = server.sign_up("Chandler");
    for life in [100, 200, 300] {
        assert_eq!(
            author.call("POST", "/hills/brawl/entries", &candle("Candle", life)).status,
            201
        );
    }
    assert_eq!(column(&server.decided("brawl"), "score"), json!([800.0, 0.0, 0.0]));
    assert_says(&author.page("/account"), "rank 1 on");
    assert_eq!(author.call("POST", "/hills/brawl/warriors/3/retire", "").status, 200);
    assert_eq!(column(&server.decided("brawl"), "score"), json!([300.0, 0.0]));
}

#[test]
fn a_test_gives_the_whole_result_and_enters_nothing() {
    let (_hill, server, _) = full_hill();
    let (before, source) = (api(&server, "/hills/koth/history"), candle("Between", 250));
    let result = server.send_to_hill("koth/test", &source).parsed()["result"].take();
    assert_eq!(column(&result, "name"), json!(["Tall", "Between", "Middle"]));
    assert_eq!((&result["rank"], &result["pushed_off"]), (&json!(2), &json!("Small")));
    assert_eq!(list(&result["duels"]).iter().map(|it| &it["wins"]).collect::<Vec<_>>(), [4, 4, 0]);
    let marked = server.send_to_hill("koth/entries", &source.replace("-94", "-94 test"));
    assert_eq!((marked.status, &marked.parsed()["result"]), (200, &result));
    assert_eq!(api(&server, "/hills/koth/history")["items"], before["items"]);
}

#[test]
fn a_repeated_post_gets_the_same_receipt() {
    let (_hill, server, _) = full_hill();
    let headers = [("idempotency-key", "twenty-random-characters")];
    let post = || {
        let reply = server.request(
            "POST",
            "/api/v1/hills/koth/entries",
            &headers,
            candle("Stub", 5).as_bytes(),
        );
        server.decided("koth");
        reply.unwrap().parsed()
    };
    let first = post();
    assert_eq!((&first["id"], post()), (&json!(4), first.clone()));
}

#[test]
fn simultaneous_challengers_are_decided_in_order_of_arrival() {
    let busy = Hill::of_a_club();
    let open = "open koth --preset 94nop --size 4 --rounds 4";
    busy.organise(open);
    // Two servers take them, and both decide.
    let servers = [busy.serve(), busy.serve()];
    let mut arrivals: Vec<(u64, String)> = thread::scope(|scope| {
        let send = |number: u32| {
            let (server, source) =
                (&servers[number as usize % 2], warrior("Rival", 1000 + 377 * number));
            scope.spawn(move || (server.challenge("koth", &source)["id"].as_u64().unwrap(), source))
        };
        (0..12).map(send).collect::<Vec<_>>().into_iter().map(|it| it.join().unwrap()).collect()
    });
    arrivals.sort();

    let calm = Hill::of_a_club();
    calm.organise(open);
    let server = calm.serve();
    for (_, source) in &arrivals {
        server.challenge("koth", source);
        server.decided("koth");
    }
    let (events, _) = outcome(&servers[0]);
    assert_eq!(
        events.iter().map(|event| &event[0]).collect::<Vec<_>>(),
        Vec::from_iter((1..=12).rev()).iter().collect::<Vec<_>>()
    );
    assert_eq!(outcome(&servers[0]), outcome(&server));
}

/// The history, the table and the matches of `koth`, without times and styles.
fn outcome(server: &Server) -> (Vec<Value>, Value) {
    let view = server.decided("koth");
    let event = |it: &Value| {
        json!([it["warrior"], it["rank"], it["score"], it["pushed_off"], it["new_king"]])
    };
    let events = list(&api(server, "/hills/koth/history")["items"]).iter().map(event).collect();
    let table = ["warrior", "score", "age"].map(|name| column(&view, name));
    (events, json!([table, view["matches"]]))
}

#[test]
fn kill_9_during_a_challenge_changes_nothing() {
    let [calm, rough] = [(); 2].map(|()| {
        let hill = Hill::of_a_club();
        hill.organise("open koth --preset 94nop --size 4 --rounds 10");
        hill.organise("stock koth --house 4");
        hill
    });
    let challengers = [2364, 3044, 1287].map(|step| warrior("Rival", step));
    let server = calm.serve();
    challengers.iter().for_each(|source| drop(server.challenge("koth", source)));

    // One server dies before it plans the matches, one with them in hand, and one as it decides.
    let database = rough.database();
    let moments = [
        ("side_batches", "true"),
        ("side_matches", "EXISTS (SELECT FROM graphile_worker.jobs WHERE locked_at IS NOT NULL)"),
        ("side_events", "EXISTS (SELECT FROM side_matches WHERE lineup LIKE '7-%')"),
    ];
    for (source, (table, is_reached)) in challengers.iter().zip(moments) {
        let mut doomed = rough.serve();
        doomed.decided("koth");
        database.hold(table, "true");
        doomed.challenge("koth", source);
        database.wait_for(is_reached);
        assert_eq!(api(&doomed, "/hills/koth")["waiting"], 1);
        doomed.kill();
        database.release(table);
    }
    assert_eq!(outcome(&rough.serve()), outcome(&server));
}

#[test]
fn a_challenge_goes_ahead_of_a_runs_waiting_batches() {
    let hill = Hill::new().with("BUILTIN_POOL", "20");
    hill.organise("open koth --preset 94nop --rounds 4");
    let (server, database) = (hill.serve(), hill.database());
    database.hold_bouts("true");
    hill.ok(&["admin", "start", "--reason", "It stands still"]);
    database
        .wait_for("(SELECT count(*) >= 2 FROM graphile_worker.jobs WHERE locked_at IS NOT NULL)");
    [100, 200].into_iter().for_each(|life| drop(server.challenge("koth", &candle("Candle", life))));
    assert_eq!(column(&server.decided("koth"), "warrior"), json!([2, 1]));
    assert_eq!(api(&server, "/status")["done"], 0);
}

#[test]
fn waiting_challenges_hold_up_no_run_and_one_address_has_only_so_many() {
    let hill = Hill::new().with("BUILTIN_POOL", "20");
    for name in ["one", "two", "three"] {
        hill.organise(&format!("open {name} --preset 94nop --rounds 4"));
    }
    let (server, database) = (hill.serve(), hill.database());
    database.hold("side_matches", "true");
    for name in ["one", "two", "three"] {
        server.challenge(name, &candle("Member", 1));
        server.decided(name);
        server.challenge(name, &candle("Challenger", 2));
    }
    (3..=33).for_each(|life| drop(server.challenge("one", &candle("Challenger", life))));
    assert_eq!(
        server.send_to_hill("one/entries", &candle("One more", 99)).refusal(),
        "429 rate_limited"
    );

    hill.ok(&["admin", "start", "--reason", "It must not wait"]);
    database.wait_for_run(1);
    assert_eq!(api(&server, "/hills/one")["waiting"], 32);
    assert_says(&page(&server, "/hills/one/warriors/4"), "It waits behind 2 challengers");
}
