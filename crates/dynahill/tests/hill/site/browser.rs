//! The site as an author meets it, in a real browser.

use serde_json::Value;

use super::{
    api,
    bouts::{mixed_hill, special_bouts},
    enter, list,
    webdriver::Browser,
};
use crate::support::{Hill, warrior};

#[test]
fn an_author_mends_an_entry_follows_it_watches_it_fight_and_retires_it() {
    // Maezumo needs seven segments of warriors, and these die soon enough to keep that quick.
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    for life in 100..212 {
        hill.write(&format!("pool/{life}.red"), format!(";redcode-94\ndjn 0, #{life}\n"));
    }
    hill.ok(&["pool", "import", "pool"]);
    let server = hill.serve();
    let browser = Browser::open(true);
    let source = warrior("Climber", 71);
    let broken = source.replace("jmp loop", "jmp pool");
    browser.visit(&format!("{}/submit", server.url));
    browser.type_into("textarea", &broken);
    browser.click("button[value=enter]");
    browser.wait_for_words(".finding pre", "Line 8");
    assert_eq!(browser.read(".finding mark", "textContent"), "pool");
    assert_eq!(browser.read("textarea", "value"), broken);
    browser.clear("textarea");
    browser.type_into("textarea", &source);
    browser.click("button[value=enter]");
    let secret_link = browser.read("#secret-link", "href");
    browser.wait_for_words("main", "number 1 in the queue, and should join run 1");
    let id = api(&server, "/entries")[0]["id"].clone();

    hill.ok(&["run"]);
    browser.visit(&format!("{}/runs/1", server.url));
    browser.click(".segments a[href$=maezumo]");
    browser.wait_for_words("h1", "Maezumo");
    browser.click(&format!(".sheet a.name[href='/warriors/{id}']"));
    browser.wait_for_words("h1", "Climber");
    browser.click("a.verdict");
    browser.click("a.primary[href$=replay]");
    let bout = api(&server, &format!("/warriors/{id}/bouts"))["bouts"][0]["id"].clone();
    let bout = api(&server, &format!("/bouts/{bout}"));
    let mut endings = Vec::new();
    for round in 1..=4 {
        browser.click(&format!("#rounds a:nth-child({round})"));
        browser.wait_for_words("#outcome", &format!("Round {round}"));
        browser.click("#end");
        endings.push(ending(&browser, round));
    }
    assert_eq!(tally(&bout, &endings), bout["wins"]);
    browser.click("#core");
    browser.wait_for_words("#cell-text", "DAT.F");

    browser.visit(&secret_link);
    browser.wait_for_words("h1", "Retire Climber?");
    assert_eq!(api(&server, &format!("/warriors/{id}"))["state"], "fighting");
    browser.click("main button");
    browser.wait_for_words("h1", "Climber is retired");
    assert_eq!(api(&server, &format!("/warriors/{id}"))["state"], "retired");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn melees_and_p_space_replay_to_their_records_and_the_front_page_updates_itself() {
    let hill = mixed_hill();
    let server = hill.serve();
    let browser = Browser::open(true);
    for recorded in special_bouts(&hill) {
        let bout = api(&server, &format!("/bouts/{}", recorded["id"]));
        let watch = |round| {
            browser.visit(&format!("{}/bouts/{}/replay?round={round}", server.url, bout["id"]));
            browser.click("#end");
            ending(&browser, round)
        };
        let endings: Vec<_> = (1..=bout["rounds"].as_u64().unwrap()).map(watch).collect();
        assert_eq!(tally(&bout, &endings), bout["wins"]);
    }
    // The Home key winds the slider back.
    browser.type_into("#scrub", "\u{e011}");
    browser.wait_for_words("#queue", "1 0000  ");
    browser.click("#step");
    browser.click("#step");
    assert_eq!(browser.read("#clock", "textContent"), "Cycle 2");

    browser.visit(&server.url);
    enter(&server, &warrior("Latecomer", 72));
    browser.wait_for_words("#news", "Latecomer");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_file_is_entered_without_javascript_and_with_what_the_form_supplies() {
    let hill = Hill::new();
    let server = hill.serve();
    let browser = Browser::open(false);
    hill.write("old.red", b";author Ren\xe9\r\nspl 0\r\nmov 5, <-11\r\n");
    browser.visit(&format!("{}/submit", server.url));
    browser.type_into("[type=file]", hill.path("old.red").to_str().unwrap());
    browser.click("option[value=DS]");
    browser.type_into("[name=name]", "Old Timer");
    browser.click("button[value=check]");
    browser.wait_for_words(".findings", "Old Timer meets the rules");
    assert!(list(&api(&server, "/entries")).is_empty());
    browser.click("button[value=enter]");
    browser.wait_for_words("h1", "Old Timer is entered");
    let entry = &api(&server, "/entries")[0];
    assert_eq!([&entry["author"], &entry["category"]], ["René", "DS"]);
}

/// Waits for a replay to end, and returns what it says.
fn ending(browser: &Browser, round: u64) -> String {
    browser.wait_for_words("#outcome", &format!("Round {round}: "));
    browser.read("#outcome", "textContent")
}

fn tally(bout: &Value, endings: &[String]) -> Value {
    let wins = |warrior: &Value| {
        let words = format!(": {} wins", warrior["name"].as_str().unwrap());
        endings.iter().filter(|ending| ending.ends_with(&words)).count()
    };
    list(&bout["warriors"]).iter().map(wins).collect()
}
