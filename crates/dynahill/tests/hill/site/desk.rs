//! The admin's desk in a real browser: each act does what was shown, once.

use serde_json::{Value, json};

use super::{
    api, enter, page, post,
    webdriver::{Browser, ENTER},
};
use crate::support::{Hill, Server, assert_says, warrior};

struct Desk {
    browser: Browser,
    server: Server,
    hill: Hill,
    password: String,
}

impl Desk {
    /// Without JavaScript a page stays as it was loaded, and nothing holds back a second click.
    fn open(javascript: bool) -> Self {
        let hill = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
        let (server, browser) = (hill.serve(), Browser::open(javascript));
        let password = browser.sign_in_as_admin(&hill, &server);
        Self { browser, server, hill, password }
    }

    fn visit(&self, path: &str) {
        self.browser.visit(&format!("{}{path}", self.server.url));
    }

    fn give_reason(&self, form: &str) {
        self.browser.type_into(&format!("#{form} [name=reason]"), "For a test");
    }

    fn times_logged(&self, action: &str) -> String {
        self.hill
            .database()
            .query(&format!("SELECT count(*) FROM admin_log WHERE action = '{action}'"))
    }
}

#[test]
fn the_desk_follows_a_run_to_its_end_and_keeps_what_is_being_typed() {
    let desk = Desk::open(true);
    let (browser, database) = (&desk.browser, desk.hill.database());
    database.hold_bouts("NEW.day > 8");
    desk.give_reason("steer");
    browser.click("button[value='run 1']");
    browser.wait_for_words("#activity", "of 120 bouts");
    browser.wait_for_words("#steering", "Cancel run 1");
    browser.type_into("#erase [name=reason]", "Half a sent");
    database.release_bouts();
    browser.wait_for_words("#activity", "Between runs");
    browser.wait_for_words("#steering", "Start run 2 now");
    browser.read("#find-run", "id");
    let typing = browser.run("return document.activeElement.value", json!([]));
    assert_eq!((typing, browser.complaints()), (json!("Half a sent"), Vec::<Value>::new()));
}

#[test]
fn a_desk_that_shows_one_run_cannot_cancel_the_next() {
    let desk = Desk::open(false);
    let (browser, database) = (&desk.browser, desk.hill.database());
    database.hold_bouts("NEW.day > 8");
    desk.hill.ok(&["admin", "start", "--reason", "For a test"]);
    desk.visit("/admin");
    browser.wait_for_words("#steering", "Cancel run 1");
    database.release_bouts();
    database.wait_for_run(1);
    database.hold_bouts("NEW.day > 8");
    desk.hill.ok(&["admin", "start", "--reason", "For a test"]);

    desk.give_reason("steer");
    browser.click("button[formaction='/admin/cancel']");
    browser.wait_for_words("[role=alert]", "meant for run 1, but now it would concern run 2");
    assert_eq!(browser.read("#steer [name=reason]", "value"), "For a test");
    assert_eq!(desk.times_logged("cancel"), "0");
    browser.click("button[formaction='/admin/cancel']");
    browser.wait_for_words(".notice.good", "Cancelled run 2");
}

#[test]
fn reloading_the_page_of_a_new_key_shows_the_same_key() {
    let desk = Desk::open(false);
    let id = enter(&desk.server, &warrior("Lost key", 11))["id"].clone();
    desk.visit(&format!("/admin/warriors/{id}"));
    desk.give_reason("standing");
    desk.browser.click("button[formaction$=key]");
    let key = desk.browser.read(".secret", "textContent");
    desk.browser.reload();
    assert_eq!(desk.browser.read(".secret", "textContent"), key);
    let body = json!({"key": key}).to_string();
    assert_eq!(post(&desk.server, &format!("/api/v1/warriors/{id}/retire"), body).status, 200);
}

#[test]
fn a_double_click_on_import_reports_and_links_what_the_first_imported() {
    let desk = Desk::open(false);
    let browser = &desk.browser;
    desk.hill.write("two.red", warrior("First", 2364) + &warrior("Second", 2368));
    desk.give_reason("import");
    browser.type_into("#import [type=file]", desk.hill.path("two.red").to_str().unwrap());
    browser.double_click("#import button");
    browser.wait_for_words("h1", "Import");
    browser.reload();
    assert_says(&browser.read("[role=status]", "textContent"), "Imported 2 warriors");
    assert_eq!(browser.texts("#imported a.name"), json!(["First", "Second"]));
    assert_eq!(desk.times_logged("import"), "1");
}

#[test]
fn a_merge_is_previewed_made_and_undone() {
    let desk = Desk::open(true);
    let browser = &desk.browser;
    let [old, kept] = [("Test Author", 11), ("T. Author", 12)].map(|(author, step)| {
        let source = warrior(&format!("Step {step}"), step).replace("Test Author", author);
        format!("/warriors/{}", enter(&desk.server, &source)["id"])
    });
    let authors = || [&old, &kept].map(|path| api(&desk.server, path)["author"].clone());
    browser.type_into("#merge [name=spelling]", "Test Author");
    browser.type_into("#merge [name=author]", &format!("T. Author{ENTER}"));
    browser.wait_for_words("main .notice", "This credits 1 warrior of");
    assert_eq!(browser.texts("main .list a.name"), json!(["Step 11"]));
    assert_eq!(authors(), ["Test Author", "T. Author"]);

    desk.give_reason("merge");
    browser.click("#merge button");
    browser.wait_for_words(".notice.good", "Credited the warriors");
    assert_eq!(authors(), ["T. Author", "T. Author"]);

    desk.give_reason("unmerge");
    browser.click("#unmerge button");
    browser.wait_for_words(".notice.good", "Gave 1 warrior");
    assert_eq!(authors(), ["Test Author", "T. Author"]);
}

#[test]
fn a_refused_form_comes_back_on_the_desk_with_what_was_typed() {
    let desk = Desk::open(true);
    let browser = &desk.browser;
    browser.type_into("#hand-over [name=author]", "Nobody <b>");
    browser.type_into("#hand-over [name=account]", "No account");
    desk.give_reason("hand-over");
    browser.click("#hand-over button");
    browser.wait_for_words("[role=alert]", "still holds what you typed");
    assert_eq!(browser.read("h1", "textContent"), "Admin");
    assert_eq!(browser.read("#hand-over [name=author]", "value"), "Nobody <b>");
}

#[test]
fn a_form_outlasts_the_end_of_its_session() {
    let desk = Desk::open(true);
    let browser = &desk.browser;
    desk.give_reason("steer");
    desk.hill.database().query("DELETE FROM admin_sessions");
    browser.wait_for_words("#stale", "Your session has ended");
    browser.click("button[value='run 1']");
    browser.wait_for_words("[role=alert]", "so nothing was done");
    browser.type_into("[name=password]", &format!("{}{ENTER}", desk.password));
    assert_eq!(browser.read("#steer [name=reason]", "value"), "For a test");
    assert_eq!(desk.times_logged("start"), "0");
    browser.click("button[value='run 1']");
    browser.read(".notice.good", "textContent");
    assert_says(&page(&desk.server, "/log"), "For a test");
}
