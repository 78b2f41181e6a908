//! A contest, through the API and the form.

use serde_json::json;

use super::{candle, column};
use crate::{
    site::{api, list, page},
    support::{Hill, Server, assert_says, wait_for},
};

fn contest(flags: &str) -> (Hill, Server) {
    let hill = Hill::of_a_club();
    hill.organise(format!("open cup --preset tiny --rounds 4 --deadline 1h {flags}").trim_end());
    let server = hill.serve();
    (hill, server)
}

#[test]
fn at_its_deadline_a_contest_is_fought_and_published_and_marks_its_twins() {
    let (hill, server) = contest("");
    for (name, life) in [("Small", 100), ("Tall", 300), ("Copy", 300)] {
        server.challenge("cup", &candle(name, life));
    }
    let sealed = api(&server, "/hills/cup");
    assert_eq!(
        (&sealed["table"], &sealed["waiting"], list(&sealed["entries"]).len()),
        (&json!([]), &json!(0), 3)
    );

    hill.database().query("UPDATE side_hills SET deadline = now()");
    let view = wait_for("the table", || {
        Some(api(&server, "/hills/cup")).filter(|it| it["state"] == "closed")
    });
    // Of equal scores the earlier entry stands higher.
    assert_eq!(column(&view, "name"), json!(["Tall", "Copy", "Small"]));
    assert_eq!(column(&view, "twin"), json!([3, 2, null]));
    assert_says(&page(&server, "/hills/cup/warriors/1"), "djn");
    let csv = page(&server, "/hills/cup/results.csv");
    assert_eq!(csv.lines().nth(1), Some("1,2,Tall,Author of Tall,225.000,75.000,25.000,0.000,0,3"));
}

#[test]
fn a_late_entry_gets_the_cause_and_its_text_back_and_nobody_can_leave() {
    let (hill, server) = contest("");
    let key = json!({"key": server.challenge("cup", &candle("Early", 10))["key"]}).to_string();
    hill.database().query("UPDATE side_hills SET deadline = '2020-02-03 04:05+00'");
    let source = candle("Late", 777);
    assert_eq!(server.send_to_hill("cup/entries", &source).refusal(), "409 closed");
    let form = server.form("/hills/cup/submit", "", &[("source", &source), ("action", "enter")]);
    assert_says(&form.text, "The deadline of cup passed at 2020-02-03 04:05 UTC");
    assert_says(&form.text, &format!("{source}</textarea>"));
    assert_eq!(server.send_to_hill("cup/warriors/1/retire", &key).refusal(), "409 closed");
}

#[test]
fn an_invitation_code_is_needed_in_any_letter_case_and_a_wrong_one_keeps_the_text() {
    let (_hill, server) = contest("--code Sesame");
    let source = candle("Guest", 10);
    assert_eq!(server.send_to_hill("cup/entries", &source).refusal(), "403 wrong_code");
    let form = server.form(
        "/hills/cup/submit",
        "",
        &[("source", &source), ("code", "barley"), ("action", "enter")],
    );
    assert_says(&form.text, "That is not the invitation code of cup");
    assert_says(&form.text, &format!("{source}</textarea>"));
    assert_eq!(server.send_to_hill("cup/entries?code=SESAME", &source).status, 201);
    assert!(!page(&server, "/log").to_lowercase().contains("sesame"));
}

#[test]
fn an_author_has_two_entries_and_may_replace_or_withdraw_them() {
    let (hill, server) = contest("");
    let source = |life| candle("Mine", life);
    let keys = [10, 20].map(|life| server.challenge("cup", &source(life))["key"].take());
    let third = source(30).replace("Author of Mine", "AUTHOR  of mine");
    assert_eq!(server.send_to_hill("cup/entries", &third).refusal(), "409 too_many_entries");

    let with_line = source(30) + &format!(";succeeds 1\n;password {}\n", keys[0].as_str().unwrap());
    assert_eq!(server.challenge("cup", &with_line)["id"], 3);
    server.send_to_hill("cup/warriors/2/retire", &json!({"key": keys[1]}).to_string());
    server.challenge("cup", &source(40));
    hill.organise("close cup");
    assert_eq!(column(&server.decided("cup"), "warrior"), json!([4, 3]));
    // What was taken back is not published with the rest.
    assert_eq!(
        [1, 2].map(|id| server.get(&format!("/hills/cup/load/{id}.red")).status),
        [404, 404]
    );
}

#[test]
fn nobody_uses_up_an_accounts_entries_by_signing_with_its_name() {
    let (_hill, server) = contest("--entries-per-author 1");
    let author = server.sign_up("Author of Mine");
    server.challenge("cup", &candle("Mine", 10));
    assert_eq!(author.call("POST", "/hills/cup/entries", &candle("Mine", 20)).status, 201);
    assert_eq!(author.call("POST", "/hills/cup/entries", &candle("Other", 30)).status, 409);
    assert_eq!(
        author.call("POST", "/hills/cup/entries?replaces=2", &candle("Other", 30)).status,
        201
    );
    assert_says(&author.page("/account/data.json"), "djn 0, #30");
}

#[test]
fn a_full_contest_takes_no_more() {
    let (_hill, server) = contest("--size 2");
    ["One", "Two"].into_iter().for_each(|name| drop(server.challenge("cup", &candle(name, 10))));
    assert_says(
        &server.send_to_hill("cup/entries", &candle("Three", 10)).text,
        "the contest is full",
    );
}

#[test]
fn a_source_that_names_another_hill_needs_a_second_look_before_the_dynahill_publishes_it() {
    let hill = Hill::new();
    hill.organise("open cup --preset 94 --deadline 1h");
    let (server, source) = (hill.serve(), candle("Secret", 10) + ";hill cup\n");
    let form = server.form("/submit", "", &[("source", &source), ("action", "enter")]);
    assert_says(&form.text, "this is for the DynaHill, not cup");
    assert_eq!(api(&server, "/entries"), json!([]));
}

#[test]
fn a_test_against_a_full_and_decided_contest_pushes_nobody_off() {
    let hill = Hill::of_a_club();
    for (name, flags) in [("duels", "--size 2"), ("melee", "--melee --core-size 15")] {
        hill.organise(&format!("open {name} --preset nano --deadline 1h {flags}"));
        hill.organise(&format!("stock {name} --house 3"));
        hill.organise(&format!("close {name}"));
    }
    let (server, source) = (hill.serve(), candle("Late", 3));
    let result = server.send_to_hill("duels/test", &source).parsed()["result"].take();
    assert_eq!(
        json!([result["stays"], result["pushed_off"], list(&result["table"]).len()]),
        json!([true, null, 3])
    );
    assert_eq!(server.send_to_hill("melee/test", &source).refusal(), "409 conflict");
}
