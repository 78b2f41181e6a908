//! Finding warriors, runs and downloads, in a real browser.

use serde_json::json;

use super::{
    page,
    webdriver::{Browser, ENTER},
};
use crate::support::{Hill, assert_says, warrior};

#[test]
fn the_search_finds_names_as_people_type_them() {
    let hill = Hill::new().with("BUILTIN_POOL", "16");
    let warriors = [("Miller's Imp", "G.Stone"), ("Łukasz", "İbrahim"), ("ΟΔΥΣΣΕΥΣ", "Ithaca")];
    for (step, (name, author)) in (11..).zip(warriors) {
        hill.write(&format!("pool/{step}.red"), warrior(name, step).replace("Test Author", author));
    }
    hill.ok(&["pool", "import", "pool"]);
    let (server, browser) = (hill.serve(), Browser::open(false));
    for (typed, found) in [
        ("Miller’s", "Miller's Imp"),
        ("Imp G. Stone", "Miller's Imp"),
        ("lukasz", "Łukasz"),
        ("İbrahim", "Łukasz"),
        ("ΟΔΥΣΣΕΥΣ Ithaca", "ΟΔΥΣΣΕΥΣ"),
    ] {
        browser.visit(&format!("{}/rules", server.url));
        browser.type_into("[role=search] input", &format!("{typed}{ENTER}"));
        browser.wait_for_words("h1", "Search");
        assert_eq!(browser.texts("main a.name"), json!([found]), "{typed}");
    }
}

#[test]
fn stepping_between_runs_keeps_the_filters_and_the_replaced_history() {
    let hill = Hill::new();
    let (server, browser) = (hill.serve(), Browser::open(false));
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    hill.ok(&["rerun", "1", "--new-seed", "--reason", "Other draws"]);
    let sheet = |run| {
        format!("{}/runs/{run}/segments/juryo?revision=1&category=94&style=paper", server.url)
    };
    browser.visit(&sheet(1));
    browser.click("a[rel=next]");
    browser.wait_for_words("#heading .quiet", "Run 2");
    assert_eq!(browser.read("html", "baseURI"), sheet(2));
    assert_eq!(browser.read("a[rel=prev]", "href"), sheet(1));
}

#[test]
fn the_ranking_links_its_csv_with_and_without_a_byte_order_mark() {
    let hill = Hill::new();
    let (server, browser) = (hill.serve(), Browser::open(false));
    hill.ok(&["run"]);
    browser.visit(&format!("{}/segments/makuuchi", server.url));
    let [plain, for_excel] = ["$='.csv'", "$='bom=true'"].map(|end| {
        page(
            &server,
            &browser.read(&format!("#heading a[href{end}]"), "href").replace(&server.url, ""),
        )
    });
    assert_eq!(plain.lines().count(), 49);
    assert_eq!(for_excel, format!("\u{feff}{plain}"));
}

#[test]
fn the_optima_form_lists_a_changed_mod_beside_the_step() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let (server, browser) = (hill.serve(), Browser::open(false));
    browser.visit(&format!("{}/optima?step=3044", server.url));
    browser.wait_for_words("h2", "The best of mod 4");
    browser.type_into("[name=mod]", &format!("5{ENTER}"));
    browser.wait_for_words("h2", "The best of mod 5");
    assert_says(&browser.read(".facts", "textContent"), "3044mod 4");
}

#[test]
fn the_optima_form_names_the_field_of_a_bad_number() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let (server, browser) = (hill.serve(), Browser::open(false));
    browser.visit(&format!("{}/optima?core=8e3&step=7", server.url));
    assert_eq!(
        browser.read("[role=alert]", "textContent"),
        "`core` cannot be `8e3`: it must be a whole number."
    );
    assert_eq!(browser.read("[name=step]", "value"), "7");
}

#[test]
fn the_front_page_leads_a_newcomer_to_the_workbench_a_challenge_and_the_form() {
    let hill = Hill::new();
    let (server, browser) = (hill.serve(), Browser::open(true));
    hill.ok(&["run"]);
    browser.visit(&server.url);
    let king = browser.read("#king a.name", "textContent");
    for (step, selector, words) in
        [(1, "#guide:not([hidden])", "Next"), (2, "main", &king), (3, "h1", "Enter")]
    {
        browser.visit(&server.url);
        browser.click(&format!(".first-steps li:nth-child({step}) a"));
        browser.read("textarea", "value");
        browser.wait_for_words(selector, words);
    }
}
