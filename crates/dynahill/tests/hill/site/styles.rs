//! Styles: the command, the work in the background, and what the site makes of it.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{api, enter, list, page, post};
use crate::support::{Hill, Server, assert_says};

const IMP: &str = ";redcode-94\n;name Imp\n;author Test Author\n;assert 1\nmov.i #7, 1\n";

/// A hill whose two runs were fought before any server had looked at its warriors.
fn after_two_runs() -> (Hill, Server) {
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "32").with("ROUNDS", "2");
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    let server = hill.serve();
    hill.database().wait_for_styles();
    (hill, server)
}

/// Each warrior's style, by its number.
fn styles(server: &Server) -> HashMap<Value, Value> {
    let all = api(server, "/warriors");
    list(&all["items"]).iter().map(|it| (it["id"].clone(), it["style"].clone())).collect()
}

#[test]
fn the_command_reports_bad_files_and_goes_on() {
    let hill = Hill::new();
    hill.write("imp.red", IMP);
    hill.write("bad.red", "mov 0, nowhere\n");
    hill.write("stone.red", "add #4, 3\nmov 2, @2\njmp -2\n");
    let files = ["style", "--json", "imp.red", "bad.red", "missing.red", "stone.red"];
    let (status, printed, complaint) = hill.spawn(&files).finish();
    let lines = printed.lines().map(|line| line.parse::<Value>().unwrap());
    let found = Vec::from_iter(lines.map(|it| json!([it["file"], it["style"]])));
    assert_eq!(json!(found), json!([["imp.red", "imp"], ["stone.red", "stone"]]));
    assert_eq!(status.code(), Some(1));
    for words in ["bad.red cannot fight", "nowhere", "cannot read missing.red"] {
        assert_says(&complaint, words);
    }
    assert_says(&hill.ok(&["style", "imp.red"]), "imp.red: imp; processes made ");
}

#[test]
fn an_entry_gets_what_the_command_gives_it_until_it_is_withdrawn() {
    let (hill, server) = after_two_runs();
    let receipt = enter(&server, IMP);
    let (id, path) = (&receipt["id"], format!("/warriors/{}", receipt["id"]));
    hill.database().wait_for_styles();
    hill.write("imp.red", IMP);
    let expected: Value = hill.ok(&["style", "--json", "imp.red"]).parse().unwrap();
    let profile = api(&server, &path);
    assert_eq!(json!([profile["style"], profile["traits"]]), json!(["imp", []]));
    for figure in ["processes_made", "cells_written", "cycles_survived"] {
        assert_eq!(profile["figures"][figure].as_u64().unwrap(), expected[figure]);
    }
    assert_says(&page(&server, &path), "one copied instruction at a time");

    let key = json!({"key": receipt["key"]}).to_string();
    assert_eq!(post(&server, &format!("/api/v1/warriors/{id}/retire"), key).status, 200);
    assert_eq!(api(&server, &path)["style"], Value::Null);
}

#[test]
fn rankings_and_searches_are_filtered_by_style() {
    let (_hill, server) = after_two_runs();
    let ranking = api(&server, "/warriors");
    for style in ["paper", "scanner", "stone"] {
        let ids = |warriors: &[Value]| {
            Vec::from_iter(
                warriors.iter().filter(|it| it["style"] == style).map(|it| it["id"].clone()),
            )
        };
        let found = api(&server, &format!("/warriors?style={style}"));
        let found = Vec::from_iter(list(&found["items"]).iter().map(|it| it["id"].clone()));
        assert!(!found.is_empty());
        assert_eq!(found, ids(list(&ranking["items"])));

        let sheet = api(&server, &format!("/segments/juryo?style={style}"));
        let shown = list(&sheet["items"]).iter().map(|row| row["warrior"]["id"].clone());
        assert_eq!(Vec::from_iter(shown), ids(&list(&ranking["items"])[16..]));
        assert!(list(&sheet["departed"]).iter().all(|row| row["style"] == style));
    }
    let sheet = page(&server, "/runs/1/segments/makuuchi?style=paper&category=94");
    assert_says(&sheet, "/runs/1/segments/juryo?category=94&#38;style=paper");
    assert_says(&page(&server, "/search?q=Papers"), "/search?style=paper");
    let refusal = server.get("/api/v1/warriors?style=rock");
    assert_eq!(refusal.status, 400);
    assert_says(&refusal.text, "`rock` is not a style");
}

#[test]
fn a_record_by_style_agrees_with_the_bouts() {
    let (hill, server) = after_two_runs();
    let (styles, records) = (styles(&server), [hill.record(1), hill.record(2)]);
    let most_beaten = "SELECT warrior FROM rivalries GROUP BY 1 ORDER BY sum(losses) DESC, 1";
    let id: &Value = &hill.database().query(most_beaten).parse().unwrap();
    let mut expected: HashMap<&Value, [u32; 2]> = HashMap::new();
    for bout in records.iter().flat_map(|it| list(&it["bouts"])) {
        if list(&bout["warriors"]).contains(id) && !bout["winner"].is_null() {
            let opponent = list(&bout["warriors"]).iter().find(|it| *it != id).unwrap();
            expected.entry(&styles[opponent]).or_default()[usize::from(&bout["winner"] != id)] += 1;
        }
    }
    let profile = api(&server, &format!("/warriors/{id}"));
    assert_eq!(list(&profile["against_styles"]).len(), expected.len());
    for record in list(&profile["against_styles"]) {
        assert_eq!(json!([record["wins"], record["losses"]]), json!(expected[&record["style"]]));
    }
    let words = profile["against_styles_in_words"].as_str().unwrap();
    assert!(words.starts_with("loses to "), "{words}");
    assert_says(&page(&server, &format!("/warriors/{id}")), &format!("It {words}."));
}

#[test]
fn the_shares_of_past_runs_follow_a_rerun() {
    let (hill, server) = after_two_runs();
    hill.ok(&["rerun", "2", "--new-seed", "--reason", "Other draws"]);
    hill.database().wait_for_styles();
    let (styles, mut expected) = (styles(&server), HashMap::new());
    for run in [1, 2] {
        for standing in list(&hill.record(run)["standings"]) {
            let is_top = standing["next_rank"].as_i64().unwrap() <= 16;
            let segment = if is_top { "Makuuchi" } else { "Juryo" };
            *expected.entry(json!([run, segment, styles[&standing["warrior"]]])).or_insert(0) += 1;
        }
    }
    let shares = |query: &str| api(&server, &format!("/statistics/styles{query}"))["shares"].take();
    let count = |it: &Value| {
        (json!([it["run"], it["segment"], it["style"]]), it["warriors"].as_i64().unwrap())
    };
    assert_eq!(HashMap::from_iter(list(&shares("")).iter().map(count)), expected);
    assert_eq!(shares("?from=2&to=9")[0]["run"], 2);
    assert_eq!(server.get("/api/v1/statistics/styles?from=2&to=1").status, 400);
    // Each category also has a figure, of its best rank.
    assert_eq!(page(&server, "/statistics").matches("<figure>").count(), 3 + 8);
}

#[test]
fn the_work_of_an_earlier_classifier_is_redone_and_cached_pages_follow() {
    let (hill, server) = after_two_runs();
    let database = hill.database();
    let shown = || (styles(&server), api(&server, "/statistics/styles"));
    let right = shown();
    database.query(
        "UPDATE styles SET style = 'other'; UPDATE style_shares SET warriors = 99;
         UPDATE hill SET edition = edition + 1",
    );
    assert!(shown().0.values().all(|style| style == "other"));
    database.query(
        "UPDATE styles SET classifier_version = 0; UPDATE style_shares SET classifier_version = 0;
         UPDATE hill SET edition = edition + 1",
    );
    // This puts the wrong pages into the cache again, under the new edition.
    shown();
    database.wait_for_styles();
    assert_eq!(shown(), right);
}

#[test]
fn a_backup_holds_the_styles() {
    let (hill, _server) = after_two_runs();
    hill.ok(&["backup", "hill.backup"]);
    let other = Hill::new();
    other.ok(&["restore", hill.path("hill.backup").to_str().unwrap()]);
    let sql = "SELECT (SELECT array_agg(it ORDER BY it) FROM styles AS it)::text
        || (SELECT array_agg(it ORDER BY it) FROM style_shares AS it)::text";
    let restored = other.database().query(sql);
    assert_says(&restored, "paper");
    assert_eq!(restored, hill.database().query(sql));
}

#[test]
fn damaged_code_holds_up_no_other_warrior() {
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    hill.ok(&["run"]);
    let database = hill.database();
    database.query("UPDATE warriors SET code = 'nonsense' WHERE id = 1");
    let server = hill.serve();
    database.wait_for("sum(warriors) = 15 FROM style_shares");
    assert_says(&server.log(), "warrior 1 gets no style");
}
