//! Forecasts and comparisons, by the API and in a real browser.

use std::{iter, thread};

use serde_json::{Value, json};

use super::{
    api, list, page, post,
    webdriver::Browser,
    workbench::{new_draft, text, workbench},
};
use crate::support::{Hill, Server, assert_says, wait_for};

const STONE: &str = include_str!("../../../../../pool/stone.red");
const DUCK: &str = ";redcode-94\n;name Duck\n;author Test Author\n;assert 1\njmp 0, 2\n";

/// A hill whose warriors have their styles.
fn ranked() -> (Hill, Server) {
    let hill = Hill::new().with("ROUNDS", "20").with("HEAVY_PER_MINUTE", "0");
    hill.ok(&["run"]);
    let server = hill.serve();
    hill.database().wait_for_styles();
    (hill, server)
}

fn kings_source(server: &Server) -> String {
    page(server, &format!("/load/{}.red", api(server, "/warriors")["items"][0]["id"]))
}

fn compare(server: &Server, first: &str, second: &str) -> Value {
    let drafts = json!({"first": {"source": first}, "second": {"source": second}});
    post(server, "/api/v1/compare", drafts.to_string()).parsed()
}

#[test]
fn a_strong_warrior_is_forecast_far_above_a_weak_one() {
    let (_hill, server) = ranked();
    let [king, duck] = [&kings_source(&server), DUCK].map(|source| {
        let trial = post(&server, "/api/v1/trial", source).parsed();
        ["best_rank", "rank", "worst_rank"].map(|field| trial[field].as_u64().unwrap())
    });
    assert!(king.is_sorted() && duck.is_sorted(), "{king:?} {duck:?}");
    // The best of the House are close together, so one run's King may be forecast below the top.
    assert!(king[1] <= 24 && duck[1] > 40 && king[2] < duck[0], "{king:?} {duck:?}");
}

#[test]
fn each_row_of_a_trial_is_a_challenge_and_the_rows_add_up_by_style() {
    let (_hill, server) = ranked();
    let trial = post(&server, "/api/v1/trial", STONE).parsed();
    for row in list(&trial["bouts"]) {
        let query = format!("opponent={}&seed={}&rounds=20", row["opponent"], row["seed"]);
        let bout = post(&server, &format!("/api/v1/challenge?{query}"), STONE).parsed();
        for field in ["wins", "losses", "ties", "won", "decided_by"] {
            assert_eq!(row[field], bout[field], "{query}");
        }
    }
    assert!(list(&trial["against_styles"]).len() >= 3, "{trial}");
    for record in list(&trial["against_styles"]) {
        let met = list(&trial["bouts"]).iter().filter(|row| row["style"] == record["style"]);
        let won = [true, false].map(|won| met.clone().filter(|row| row["won"] == won).count());
        assert_eq!(json!(won), json!([record["wins"], record["losses"]]));
    }
    assert_eq!(post(&server, "/api/v1/trial", STONE).parsed(), trial);
}

#[test]
fn a_trial_mentions_the_parameters_that_it_does_not_know() {
    let (_hill, server) = ranked();
    let warnings =
        post(&server, "/api/v1/trial?name=N&rounds=250", DUCK).parsed()["warnings"].take();
    assert_eq!(list(&warnings).len(), 1);
    assert_says(warnings[0].as_str().unwrap(), "`rounds` is unknown");
    assert_says(&post(&server, "/api/v1/trial?top", "jmp nowhere").text, "`top` is unknown");
}

#[test]
fn a_trial_tells_its_progress_until_it_ends() {
    let (_hill, server) = ranked();
    let none = json!({"fought": 0, "planned": 0});
    let seen = wait_for("a look at a trial under way", || {
        thread::scope(|scope| {
            let trial = scope.spawn(|| post(&server, "/api/v1/trial?progress=7", DUCK));
            let looks = iter::repeat_with(|| api(&server, "/trials/7"));
            looks.take_while(|_| !trial.is_finished()).find(|look| *look != none)
        })
    });
    assert!(
        seen["planned"] == 48 && (1..=48).contains(&seen["fought"].as_u64().unwrap()),
        "{seen}"
    );
    assert_eq!(api(&server, "/trials/7"), none);
}

#[test]
fn a_comparison_tells_a_real_difference_from_noise_and_from_none() {
    let (_hill, server) = ranked();
    let king = kings_source(&server);
    let clear = compare(&server, DUCK, &king);
    assert_eq!(clear["better"], 1);
    let draws = |trial: &Value| {
        list(&trial["bouts"])
            .iter()
            .map(|it| json!([it["opponent"], it["seed"]]))
            .collect::<Value>()
    };
    assert_eq!(draws(&clear["trials"][0]), draws(&clear["trials"][1]));

    // Another number in the bomb changes some rounds, either way.
    let slight = compare(&server, STONE, &STONE.replace(">-1, >1", ">-1, >2"));
    assert_says(slight["verdict"].as_str().unwrap(), "no more than noise");
    assert_says(compare(&server, &king, &king)["verdict"].as_str().unwrap(), "exactly alike");
}

#[test]
fn two_drafts_are_compared_in_the_workbench_and_a_row_opens_the_other_drafts_bout() {
    let (_hill, server) = ranked();
    let browser = workbench(&server, "", DUCK);
    new_draft(&browser, STONE);
    assert_eq!(text(&browser, "#compared :checked"), "Duck");
    browser.double_click("#compare");
    browser.wait_for_words("#forecast", "Stone is better. The difference is more than noise.");
    let share = compare(&server, STONE, DUCK)["shares"][0].as_f64().unwrap();
    assert_says(&text(&browser, "#forecast .sides b"), &format!("{:.1}", 100.0 * share));

    browser.reload();
    browser.click("#forecast summary");
    let row = text(&browser, "#forecast .result + .result a");
    browser.click("#forecast .result + .result a");
    let lost = row.split('/').nth(1).unwrap();
    browser.wait_for_words("#autopsy-of", &format!("Duck lost {lost} of 20 rounds"));
    assert_eq!(browser.read("#source", "value"), STONE);

    // Each row's opponent takes the place of the one before.
    let name = text(&browser, "#forecast tbody tr:last-child .name");
    browser.click("#forecast tbody tr:last-child .result a");
    browser.wait_for_words("#opponents [aria-pressed=true]", &name);
    assert_eq!(text(&browser, "#opponents"), format!("Nobody{name}×"));
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_forecast_in_the_workbench_says_when_the_text_has_changed() {
    let (_hill, server) = ranked();
    let browser = workbench(&server, "", "jmp 0, 2\n");
    browser.click("#foresee");
    browser.wait_for_words("#forecast", "It would settle near");
    let is_hidden =
        || browser.run("return document.getElementById('forecast-stale').hidden", json!([]));
    assert_eq!(is_hidden(), true);
    browser.type_into("#source", "jmp nowhere");
    assert_eq!(is_hidden(), false);
    browser.click("#foresee");
    browser.wait_for_words("#forecast-message", "The draft does not assemble: line 2");
}

#[test]
fn a_row_of_the_forms_trial_opens_in_the_debugger_with_the_category_that_was_chosen() {
    let (_hill, server) = ranked();
    let browser = Browser::open(true);
    browser.visit(&format!("{}/submit", server.url));
    browser.type_into("#source", ";name <b>Duck\n;author Test Author\n;assert 1\njmp 0, 2\n");
    browser.click("[name=category] [value='88']");
    browser.click("[value=trial]");
    let row = text(&browser, ".result a");
    // The form's buttons cover the foot of the window.
    browser.run("document.querySelector('.forecast h3').scrollIntoView()", json!([]));
    browser.click(".forecast summary");
    browser.click(".result a");
    let (won, lost) = row.rsplit_once('/').unwrap().0.split_once('/').unwrap();
    browser.wait_for_words("#challenge", &format!(", {won}–{lost}"));
    assert_says(&text(&browser, "#challenge"), "<b>Duck: ");
    assert_says(&browser.read("#source", "value"), ";redcode-88");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}
