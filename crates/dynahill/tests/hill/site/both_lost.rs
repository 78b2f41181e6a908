//! Bouts in which every round is a tie, so that both lose.

use serde_json::json;

use super::{api, list, webdriver::Browser};
use crate::support::{Hill, assert_says};

/// Warriors 1 to 15 harm nobody and live, and 16 dies at once. Everyone meets everyone.
fn hill_after_two_runs() -> Hill {
    let hill = Hill::new().with("BUILTIN_POOL", "0").with("ROUNDS", "2");
    for id in 1..=16 {
        let opcode = if id < 16 { "jmp" } else { "dat" };
        hill.write(&format!("pool/{id:02}.red"), format!(";redcode-94\n{opcode} 0, {id}\n"));
    }
    hill.ok(&["pool", "import", "pool"]);
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    hill
}

#[test]
fn the_api_counts_them_apart_from_either_sides_wins() {
    let hill = hill_after_two_runs();
    let server = hill.serve();
    let record = |pair: &str| {
        let answer = api(&server, &format!("/warriors/{pair}"));
        json!([answer["wins"], answer["losses"], answer["both_lost"]])
    };
    assert_eq!(
        json!(["1/versus/2", "2/versus/1", "1/versus/16", "16/versus/1"].map(record)),
        json!([[0, 0, 2], [0, 0, 2], [2, 0, 0], [0, 2, 0]])
    );
    // On the hill they are defeats all the same.
    assert_eq!(record("1"), json!([2, 28, 28]));
    assert!(list(&api(&server, "/warriors/1")["nemeses"]).is_empty());
    hill.database().assert_sums_hold();
}

#[test]
fn the_pages_show_neither_as_beating_the_other() {
    let hill = hill_after_two_runs();
    let server = hill.serve();
    let browser = Browser::open(true);
    browser.visit(&format!("{}/warriors/1", server.url));
    assert_says(&browser.read("main", "textContent"), "Nobody has the better of it.");
    browser.visit(&format!("{}/warriors/1/versus/2", server.url));
    assert_eq!(browser.read(".score", "textContent"), "0–0bouts won, and 2 that both lost");
    assert_eq!(browser.texts("a.verdict"), json!(["both lost", "both lost"]));
}
