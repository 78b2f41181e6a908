//! Pages that are left open stay true, or say that they cannot.

use serde_json::{Value, json};

use super::{api, enter, list, webdriver::Browser};
use crate::support::{Hill, Server, assert_says, wait_for, warrior};

fn open(server: &Server, path: &str) -> Browser {
    let browser = Browser::open(true);
    browser.visit(&format!("{}{path}", server.url));
    browser
}

#[test]
fn a_page_says_so_while_the_server_is_away_and_then_catches_up() {
    let hill = Hill::new();
    let _database = hill.database();
    let mut server = hill.serve();
    let browser = open(&server, "/runs");
    server.stop();
    browser.wait_for_words("#stale:not([hidden])", "The server does not answer.");
    hill.ok(&["run"]);
    let hill = hill.with("LISTEN", server.url.trim_start_matches("http://"));
    let _server = hill.serve();
    browser.read("#runs a[href='/runs/1']", "href");
    assert_eq!(browser.read("#stale[hidden]", "textContent"), "");
}

#[test]
fn a_page_changes_around_the_text_that_is_selected() {
    let hill = Hill::new();
    let server = hill.serve();
    enter(&server, &warrior("Early", 71));
    let browser = open(&server, "/");
    let select = "getSelection().selectAllChildren(document.querySelector(arguments[0]))";
    browser.run(select, json!(["#news > :last-child .name"]));
    enter(&server, &warrior("Latecomer", 72));
    browser.wait_for_words("#news", "Latecomer");
    assert_eq!(browser.run("return String(getSelection())", json!([])), "Early");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_warriors_open_page_becomes_the_one_that_a_reload_gives() {
    let hill = Hill::new();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    let browser = open(&server, "/warriors/5");
    let before = browser.read("#records", "textContent");
    hill.ok(&["run"]);
    database.wait_for_styles();
    let served = "return fetch(location.href).then((reply) => reply.text()).then((text) =>
        new DOMParser().parseFromString(text, 'text/html').querySelector('main'))
        .then((main) => main.isEqualNode(document.querySelector('main')))";
    wait_for("the page to catch up", || (browser.run(served, json!([])) == true).then_some(()));
    assert_ne!(browser.read("#records", "textContent"), before);
}

#[test]
fn a_reruns_open_page_shows_what_changed_once_it_has_ended() {
    let hill = Hill::new();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    database.hold_bouts("NEW.day > 8");
    let _rerun = hill.spawn(&["rerun", "1", "--new-seed", "--reason", "Other draws"]);
    database.wait_for("EXISTS (SELECT FROM reruns)");
    let browser = open(&server, "/reruns/1");
    browser.wait_for_words("main", "It is under way");
    database.release_bouts();
    browser.wait_for_words("main", "What changed in run 1");
    assert!(!browser.read("main", "textContent").contains("under way"));
}

#[test]
fn during_a_run_the_front_page_says_whose_stars_it_shows() {
    let hill = Hill::new();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    let browser = open(&server, "/");
    browser.wait_for_words("#top h2", "after run 1");
    database.hold_bouts("NEW.day > 8");
    hill.ok(&["admin", "start", "--reason", "For a test"]);
    browser.wait_for_words("#activity", "Run 2, day");
    assert_says(&browser.read("#top h2", "textContent"), "in run 2, so far");
    let stars = list(&browser.texts("#top li li:first-child .stars :is(.w, .l)")).len();
    let rows = list(&browser.texts("#top li li:first-child")).len();
    assert!(rows > 0 && stars <= 8 * rows, "{stars} stars in {rows} rows");
    database.release_bouts();
    browser.wait_for_words("#top h2", "after run 2");
}

#[test]
fn during_a_run_each_warrior_stands_on_the_sheet_that_its_page_names_and_links() {
    let hill = Hill::new();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    // The intake then moves everyone below the King up by one.
    let king = database.query("SELECT king FROM revisions");
    hill.ok(&["admin", "disqualify", &king, "--reason", "A copy"]);
    database.hold_bouts("NEW.day > 8");
    hill.ok(&["admin", "start", "--reason", "For a test"]);
    let browser = open(&server, "/");
    browser.wait_for_words("#activity", "Run 2, day");
    let first_of_juryo = database.query("SELECT warrior FROM standings WHERE next_rank = 17");
    browser.visit(&format!("{}/warriors/{first_of_juryo}", server.url));
    assert_says(&browser.read("#rank", "textContent"), "Rank in run 216");
    assert_eq!(browser.read("#rank a", "textContent"), "Makuuchi");
    browser.click("#rank a");
    browser.wait_for_words("h1", "Makuuchi");
    browser.read(&format!(".sheet a.name[href='/warriors/{first_of_juryo}']"), "href");
}

#[test]
fn a_runs_open_page_names_the_warrior_that_a_rerun_takes_out() {
    let hill = Hill::new();
    let server = hill.serve();
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    let browser = open(&server, "/runs/2");
    browser.wait_for_words("#run", "Nobody left");
    hill.ok(&["admin", "disqualify", "3", "--reason", "A copy"]);
    hill.ok(&["rerun", "2", "--reason", "Without the copy"]);
    browser.wait_for_words("#run", "Revision 2");
    let text = browser.read("#run", "textContent");
    let name = api(&server, "/warriors/3")["name"].clone();
    assert_says(text.split_once("Left before this run").unwrap().1, name.as_str().unwrap());
    assert!(!text.contains("Nobody left"));
}

#[test]
fn with_the_timer_off_a_full_queue_names_the_run_to_wait_for() {
    let hill = Hill::new();
    let server = hill.serve();
    for step in 0..hill::MAX_WAITING_PER_SUBMITTER {
        enter(&server, &warrior("Waiting", 100 + step as u32));
    }
    let browser = open(&server, "/submit");
    browser.type_into("textarea", &warrior("One more", 99));
    browser.wait_until_checked();
    browser.click("button[value=enter]");
    browser.wait_for_words("main", "try again once the admin has started run 1");
}
