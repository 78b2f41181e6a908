//! The routes behind the workbench and the replays.

use serde_json::{Value, json};

use super::{
    api,
    bouts::{mixed_hill, special_bouts},
    enter, list, page, post,
};
use crate::support::{Hill, Server, assert_says, http::Reply, warrior};

pub const HERMIT: &str = include_str!("../../../../debugger/tests/probes/hermit.red");
pub const SWEEPER: &str = include_str!("../../../../debugger/tests/probes/sweeper.red");

fn ask(server: &Server, route: &str, body: &Value) -> Reply {
    post(server, &format!("/api/v1/workbench/{route}"), body.to_string())
}

#[test]
fn a_ranked_bouts_records_and_autopsies_agree_with_its_result() {
    let hill = mixed_hill();
    let server = hill.serve();
    for recorded in special_bouts(&hill) {
        let path = format!("/bouts/{}", recorded["id"]);
        let (bout, results) = (api(&server, &path), api(&server, &format!("{path}/rounds")));
        for (round, result) in (1..).zip(list(&results)) {
            let record = api(&server, &format!("{path}/rounds/{round}/record"));
            assert_eq!(&record["result"], result);
            let positions: Vec<_> =
                list(&record["loaded"]).iter().map(|it| &it["position"]).collect();
            assert_eq!(
                json!(positions),
                api(&server, &format!("{path}/rounds/{round}"))["positions"]
            );
            assert!(record["sides"][1]["code"][0]["line"].is_number());
        }
        for side in 0..2 {
            let autopsy = api(&server, &format!("{path}/autopsy/{side}"));
            assert_eq!(
                [&autopsy["lost"], &autopsy["bouts"][0]["results"]],
                [&bout["wins"][1 - side], &results]
            );
            assert_eq!(
                page(&server, &path).contains(&format!("?autopsy={side}")),
                autopsy["lost"] != 0
            );
        }
    }
}

#[test]
fn a_draft_is_examined_as_the_command_examines_it_and_is_not_stored() {
    let hill = Hill::new();
    let server = hill.serve();
    let id = enter(&server, SWEEPER)["id"].clone();
    let body = json!({"warrior": {"source": HERMIT}, "opponents": [{"id": id}], "seed": 5});
    let autopsy = ask(&server, "autopsy", &body).parsed();
    hill.write("a.red", HERMIT);
    hill.write("b.red", SWEEPER);
    let printed: Value =
        hill.ok(&["autopsy", "a.red", "b.red", "--seed", "5", "--json"]).parse().unwrap();
    assert_eq!([&autopsy["lost"], &autopsy["lines"]], [&json!(4), &printed["lines"]]);
    assert_eq!(hill.database().query("SELECT count(*) FROM warriors WHERE name = 'Hermit'"), "0");
}

#[test]
fn a_draft_without_a_name_can_fight_and_is_told_what_an_entry_needs() {
    let hill = Hill::new();
    let assembled = post(&hill.serve(), "/api/v1/workbench/assemble", "\nimp mov 0, 1\n").parsed();
    let first = &assembled["listing"]["code"][0];
    assert_eq!([&first["line"], &first["labels"]], [&json!(2), &json!(["imp"])]);
    assert!(list(&assembled["problems"]).iter().all(|problem| problem["severity"] == "warning"));
    assert_says(&assembled["problems"].to_string(), "it cannot be entered yet: the `;name` line");
}

#[test]
fn a_password_in_a_draft_does_not_come_back() {
    let hill = Hill::new();
    let body = json!({"warrior": {"source": ";password sesame\nmov 0, 1\n"}});
    let record = ask(&hill.serve(), "record", &body).parsed();
    assert_eq!(record["sides"][0]["source"], ";password \nmov 0, 1\n");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let hill = Hill::new();
    let server = hill.serve();
    let receipt = enter(&server, &warrior("Gone", 71));
    post(
        &server,
        &format!("/api/v1/warriors/{}/retire", receipt["id"]),
        json!({"key": receipt["key"]}).to_string(),
    );
    let draft = json!({"source": HERMIT});
    let with = |name: &str, value: Value| json!({"warrior": draft, "opponent": draft, name: value});
    let cases = [
        (
            "record",
            with("warrior", json!({"source": "\njmp pool\n"})),
            "422 refused",
            "the draft does not assemble: line 2: ",
        ),
        (
            "record",
            with("opponent", json!({"source": ""})),
            "422 refused",
            "the opponent does not assemble: the source is empty",
        ),
        (
            "record",
            with("opponent", json!({"id": 9999})),
            "404 not_found",
            "there is no warrior 9999",
        ),
        (
            "record",
            with("opponent", json!({"id": receipt["id"]})),
            "404 not_found",
            "is not published",
        ),
        (
            "record",
            with("opponent", json!({})),
            "400 invalid",
            "give the opponent an `id` or a `source`",
        ),
        ("record", with("round", json!(5)), "404 not_found", "the rounds are 1 to 4"),
        ("record", with("position", json!(199)), "400 invalid", "must be from 200 to 7800"),
        ("record", with("cycles", json!(2)), "400 invalid", "unknown field `cycles`"),
        (
            "record",
            with("warrior", json!({"source": ";".repeat(300_000)})),
            "413 too_large",
            "256 KiB",
        ),
        (
            "autopsy",
            json!({"warrior": draft, "opponents": vec![&draft; 21]}),
            "400 invalid",
            "the limit is 20",
        ),
    ];
    for (route, body, refusal, cause) in cases {
        let reply = ask(&server, route, &body);
        assert_eq!(reply.refusal(), refusal, "{}", reply.text);
        assert_says(&reply.text, cause);
    }
}

#[test]
fn records_count_against_the_limit_on_heavy_requests_and_typing_does_not() {
    let hill = Hill::new().with("HEAVY_PER_MINUTE", "1");
    let server = hill.serve();
    let body = json!({"warrior": {"source": HERMIT}});
    let statuses = ["record", "record", "assemble"].map(|route| ask(&server, route, &body).status);
    assert_eq!(statuses, [200, 429, 200]);
}
