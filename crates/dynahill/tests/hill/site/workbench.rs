//! The workbench and the debugger, in a real browser.

use serde_json::{Value, json};

use super::{
    api,
    bouts::{mixed_hill, special_bouts},
    debugging::{HERMIT, SWEEPER},
    enter, list,
    webdriver::{Browser, ENTER},
};
use crate::support::{Hill, Server, assert_says, wait_for};

/// A workbench whose open draft is `source`.
pub fn workbench(server: &Server, query: &str, source: &str) -> Browser {
    let browser = Browser::forgetful(true);
    browser.visit(&format!("{}/workbench{query}", server.url));
    new_draft(&browser, source);
    browser
}

pub fn new_draft(browser: &Browser, source: &str) {
    browser.wait_for_words("#compiled", ".");
    browser.click("#new [value=blank]");
    browser.clear("#source");
    browser.type_into("#source", source);
    browser.wait_until_checked();
}

pub fn text(browser: &Browser, selector: &str) -> String {
    browser.read(selector, "textContent")
}

#[test]
fn an_author_finds_the_wound_and_works_back_to_its_cause() {
    let hill = Hill::new();
    let server = hill.serve();
    enter(&server, SWEEPER);
    let browser = workbench(&server, "", HERMIT);
    browser.type_into("#opponent-search input", &format!("sweeper{ENTER}"));
    browser.wait_for_words("#opponents [aria-pressed=true]", "Sweeper");
    browser.click("#fight .primary");

    // Two own turns lead into the copy, which still knows its line and its label.
    browser.wait_for_words("#outcome", "Round 1");
    browser.type_into("#viewer", ">>");
    assert_eq!(text(&browser, "#next-cell"), "0100  JMP.B  $0, $0");
    assert_eq!(text(&browser, "#source0 .current"), "7nest    jmp  0");
    assert_says(&text(&browser, "#queue"), "7 nest");

    browser.wait_for_words("#findings", "All 4 losses began with a hit on line 7");
    assert_says(&text(&browser, "#heat .wounded"), "4 from line 6 of Sweeper");
    browser.click("#findings a");
    browser.wait_for_words("#cell-words", "It came from line 7 (nest) of Hermit");
    assert_says(&text(&browser, "#next-words"), "Sweeper is next, at line 6 (go)");
    assert_says(&text(&browser, "#cells .chosen"), "w 0100  JMP.B");
    let wound = text(&browser, "#clock");

    // From the death, the cell leads back to the same turn.
    browser.click("#break-kind [value=death]");
    browser.click("#break button");
    browser.click("#run-on");
    assert_eq!(text(&browser, "#stop"), "Stopped at a warrior's death.");
    assert_eq!(text(&browser, "#cell-text"), "0100  DAT.F  $1, $1");
    browser.click("#writer");
    assert_eq!(
        [text(&browser, "#clock"), text(&browser, "#cell-text")],
        [&wound, "0100  JMP.B  $0, $0"]
    );

    // A reload keeps the place, and a line's breakpoint is met backwards.
    browser.reload();
    browser.wait_for_words("#clock", &wound);
    browser.click("#source0 .line:nth-child(6) .gutter");
    browser.click("#run-back");
    assert_eq!(
        [text(&browser, "#clock"), text(&browser, "#stop")],
        ["Cycle 2", "Stopped at line 6 of Hermit."]
    );
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn an_error_stands_beside_its_line_and_a_fight_is_refused_with_the_text_kept() {
    let hill = Hill::new();
    let server = hill.serve();
    let broken = HERMIT.replace("jmp  0", "jmp  pool ; <b>");
    let browser = workbench(&server, "", &broken);
    browser.wait_for_words(".editor .line:nth-child(7) .remark.error", "pool");
    browser.click("#fight .primary");
    browser.wait_for_words("#message", "The draft does not assemble: line 7");
    browser.click(".problems button");
    assert_says(&text(&browser, ".editor-help"), "JMP Jumps to A");
    assert_eq!(browser.read("#source", "value"), broken);
    assert_says(&text(&browser, ".editor .line:nth-child(7)"), "; <b>");
}

#[test]
fn several_drafts_survive_a_reload_and_back() {
    let hill = Hill::new();
    let server = hill.serve();
    let browser = workbench(&server, "", HERMIT);
    new_draft(&browser, SWEEPER);
    browser.reload();
    browser.wait_for_words("#compiled", "bomb");
    browser.type_into("#source", "; more");
    browser.click("nav a[href='/runs']");
    browser.wait_for_words("h1", "Runs");
    browser.back();
    browser.wait_for_words("#drafts", "PebbleHermitSweeper");
    assert_eq!(browser.read("#source", "value"), format!("{SWEEPER}; more"));
    browser.click("#drafts :nth-child(2)");
    assert_eq!(browser.read("#source", "value"), HERMIT);
}

#[test]
fn what_is_typed_while_the_server_is_away_is_kept_and_then_checked() {
    let hill = Hill::new();
    let server = hill.serve();
    let browser = workbench(&server, "", HERMIT);
    let address = server.url.trim_start_matches("http://").to_owned();
    drop(server);
    browser.type_into("#source", "late dat 5\n");
    browser.wait_for_words(".problems", "The server does not answer");
    browser.click("#fight .primary");
    browser.wait_for_words("#message", "The server does not answer");
    let hill = hill.with("LISTEN", &address);
    let _server = hill.serve();
    browser.wait_for_words("#compiled", "late");
    browser.reload();
    browser.wait_for_words("#compiled", "late");
}

#[test]
fn a_double_click_deletes_one_draft_and_it_can_be_brought_back() {
    let hill = Hill::new();
    let server = hill.serve();
    let browser = workbench(&server, "", HERMIT);
    new_draft(&browser, SWEEPER);
    browser.double_click("#delete");
    assert_eq!(text(&browser, "#drafts"), "PebbleHermit");
    browser.click("#draft-message button");
    assert_eq!(browser.read("#source", "value"), SWEEPER);
}

#[test]
fn a_draft_starts_from_a_published_warrior_fights_another_draft_and_goes_to_the_form() {
    let hill = Hill::new();
    let server = hill.serve();
    let id = enter(&server, SWEEPER)["id"].clone();
    let browser = workbench(&server, "", HERMIT);
    browser.visit(&format!("{}/warriors/{id}", server.url));
    browser.click("a[href^='/workbench?from']");
    browser.wait_for_words("#drafts :checked", "Sweeper");
    browser.click("#other-drafts :nth-child(2)");
    browser.type_into("#position", &format!("4000{ENTER}"));
    browser.wait_for_words("#findings", "It lost none of its 4 rounds");
    browser.click("#own-step");
    browser.click("#back");
    assert_eq!(text(&browser, "#next-cell"), "4000  MOV.I  $2, $100");
    browser.click("#drafts :nth-child(2)");
    browser.click("#enter");
    browser.wait_for_words(".findings", "Hermit meets the rules");
    assert_eq!(browser.read("textarea", "value"), HERMIT);
    assert_eq!(list(&api(&server, "/entries")).len(), 1);
}

#[test]
fn a_file_in_an_old_encoding_opens_with_its_letters_and_can_be_continued_with_tabs() {
    let hill = Hill::new();
    let server = hill.serve();
    let browser = workbench(&server, "", HERMIT);
    hill.write("old.red", b";name Caf\xe9\r\n\tspl 0\r\n");
    browser.type_into("#file", hill.path("old.red").to_str().unwrap());
    browser.wait_for_words("#drafts :checked", "Café");
    // The first Tab types, and the one after Esc leaves.
    browser.type_into("#source", "x\u{e004}dat 1\u{e00c}\u{e004}");
    assert_eq!(browser.read("#source", "value"), "x\tdat 1;name Café\n\tspl 0\n");
}

#[test]
fn the_guide_leads_a_newcomer_to_a_first_autopsy() {
    let hill = Hill::new().with("ROUNDS", "20");
    let server = hill.serve();
    let browser = Browser::open(true);
    browser.visit(&format!("{}/workbench", server.url));
    browser.wait_for_words("#compiled", "pebble");
    browser.click("#guide-next");
    browser.click("[data-opponent='']");
    browser.wait_for_words("#tally", "it survived 20 of 20");
    browser.click("#guide-next");
    browser.click("[data-opponent=dwarf]");
    browser.wait_for_words("#findings", "of the losses began with a hit on line");
}

#[test]
fn space_plays_wherever_the_focus_is_and_a_short_round_plays_slowly() {
    let hill = Hill::new();
    let server = hill.serve();
    let browser = workbench(&server, "", "djn 0, #48\n");
    browser.click("#fight .primary");
    browser.click("#end");
    assert_eq!([text(&browser, "#clock"), browser.read("#speed", "value")], ["Cycle 49", "5"]);
    browser.click("#speed [value='1']");
    for control in ["#step", "#speed", "#scrub", "#round", "#core", "#fight .primary"] {
        browser.type_into(control, " ");
        assert_eq!(text(&browser, "#play"), "Pause", "{control}");
        browser.type_into(control, " ");
        assert_eq!(text(&browser, "#play"), "Play", "{control}");
    }
    browser.type_into("#source", " ");
    assert_eq!(
        [text(&browser, "#play"), browser.read("#source", "value")],
        ["Play", "djn 0, #48\n "]
    );
}

#[test]
fn a_phone_shows_the_result_the_core_and_the_tapped_cell_at_once() {
    let hill = mixed_hill();
    let server = hill.serve();
    let browser = Browser::open(true);
    browser.resize(360, 700);
    browser.visit(&format!("{}/bouts/{}/replay", server.url, special_bouts(&hill)[3]["id"]));
    browser.wait_for_words("#outcome", "Round 1");
    browser.click("#core");
    browser.wait_for_words("#cell-text", ".");
    let script = "return [document.documentElement.scrollWidth, ...arguments[0].map((id) => {
        const { top, bottom } = document.getElementById(id).getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight; })]";
    let seen = browser.run(script, json!([["outcome", "core", "play", "cell-text"]]));
    assert!(seen[0].as_u64() <= Some(360) && list(&seen)[1..] == [true; 4], "{seen}");
}

#[test]
fn a_bouts_page_leads_to_its_autopsy_and_a_moment_has_an_address() {
    let hill = mixed_hill();
    let server = hill.serve();
    let has_winner = |bout: &&Value| bout["series"][0]["wins"] != json!([0, 0]);
    let id = special_bouts(&hill).iter().find(has_winner).unwrap()["id"].clone();
    let browser = Browser::open(true);
    browser.visit(&format!("{}/bouts/{id}", server.url));
    browser.click("a[href*=autopsy]");
    let link = browser.read("#findings a", "href");
    browser.click("#findings a");
    wait_for("the moment", || (browser.read("#cell-text", "baseURI") == link).then_some(()));
    let shown =
        |browser| ["#outcome", "#clock", "#cell-text", "#next-words"].map(|it| text(browser, it));
    let before = shown(&browser);
    browser.reload();
    browser.wait_for_words("#findings", "loss");
    assert_eq!(shown(&browser), before);
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}
