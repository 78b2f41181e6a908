//! The submit form in a real browser: whatever an author does, the text and the key stay.

use serde_json::{Value, json};

use super::{api, list, webdriver::Browser};
use crate::support::{Hill, Server, wait_for, warrior};

const SOURCE: &str = "[name=source]";

/// A browser on the empty form of a new hill.
struct Desk {
    browser: Browser,
    server: Server,
    hill: Hill,
}

impl Desk {
    fn new(browser: Browser) -> Self {
        let hill = Hill::new().with("BUILTIN_POOL", "16");
        let server = hill.serve();
        browser.visit(&format!("{}/submit", server.url));
        Self { browser, server, hill }
    }

    fn text(&self) -> String {
        self.browser.read(SOURCE, "value")
    }

    fn entries(&self) -> usize {
        list(&api(&self.server, "/entries")).len()
    }

    fn check(&self, source: &str) {
        self.browser.type_into(SOURCE, source);
        self.browser.click("button[value=check]");
        self.browser.wait_for_words(".findings", "meets the rules");
    }

    fn follow_a_link_and_go_back(&self) {
        self.browser.click(".masthead a[href='/rules']");
        self.browser.wait_for_words("main", "first warrior");
        self.browser.back();
    }

    fn choose_file(&self, content: &str) {
        self.hill.write("chosen", content);
        self.browser.type_into("[type=file]", self.hill.path("chosen").to_str().unwrap());
    }

    /// Posts a draft to the form from another page of the site.
    fn hand_over(&self, source: &str) {
        self.browser.visit(&format!("{}/rules", self.server.url));
        let script = "const form = document.body.appendChild(document.createElement('form'));
            for (const [name, value] of [['source', arguments[0]], ['action', 'check']])
                form.append(Object.assign(document.createElement('textarea'), {name, value}));
            Object.assign(form, {method: 'post', action: '/submit'}).submit()";
        self.browser.run(script, json!([source]));
        self.browser.wait_for_words(".findings", "meets the rules");
    }
}

#[test]
fn the_only_red_button_is_the_real_one_and_it_is_in_view() {
    let desk = Desk::new(Browser::open(true));
    desk.check(&warrior("Seen", 11));
    let look = "scrollTo(0, 0);
        const seen = (it) => it.getBoundingClientRect().bottom <= innerHeight;
        const red = [...document.querySelectorAll('.primary')].map((it) => [it.value, seen(it)]);
        return [red, document.documentElement.scrollWidth <= innerWidth]";
    for (width, height) in [(1280, 600), (360, 640)] {
        desk.browser.resize(width, height);
        assert_eq!(desk.browser.run(look, json!([])), json!([[["enter", true]], true]), "{width}");
    }
}

#[test]
fn without_javascript_back_keeps_what_was_typed_before_and_after_a_check() {
    let desk = Desk::new(Browser::forgetful(false));
    desk.browser.type_into(SOURCE, "; first\n");
    desk.follow_a_link_and_go_back();
    assert_eq!(desk.text(), "; first\n");
    desk.check(&warrior("Kept", 11));
    desk.browser.type_into(SOURCE, "; later");
    desk.follow_a_link_and_go_back();
    assert_eq!(desk.text(), format!("; first\n{}; later", warrior("Kept", 11)));
}

#[test]
fn back_keeps_the_edits_of_a_refused_source() {
    for javascript in [true, false] {
        let desk = Desk::new(Browser::forgetful(javascript));
        desk.browser.type_into(SOURCE, "mvo 0, 1");
        desk.browser.click("button[value=check]");
        desk.browser.wait_for_words(".findings", "Not accepted");
        desk.browser.type_into(SOURCE, " ; later");
        desk.follow_a_link_and_go_back();
        assert_eq!(desk.text(), "mvo 0, 1 ; later");
    }
}

#[test]
fn a_reload_keeps_every_field_before_and_after_a_check() {
    let desk = Desk::new(Browser::open(true));
    desk.browser.type_into(SOURCE, "; first\n");
    desk.browser.type_into("[name=name]", "Kept");
    desk.browser.reload();
    assert_eq!([desk.text(), desk.browser.read("[name=name]", "value")], ["; first\n", "Kept"]);
    desk.check(&warrior("Kept", 11));
    desk.browser.type_into(SOURCE, "; later");
    desk.browser.reload();
    assert_eq!(desk.text(), format!("; first\n{}; later", warrior("Kept", 11)));
    assert_eq!(desk.browser.complaints(), [] as [Value; 0]);
}

#[test]
fn the_headers_button_leads_back_to_the_text_until_it_is_entered() {
    let desk = Desk::new(Browser::open(true));
    desk.browser.type_into(SOURCE, &warrior("Kept", 11));
    desk.browser.click(".masthead a[href='/rules']");
    desk.browser.click(".masthead a[href='/submit']");
    assert_eq!(desk.text(), warrior("Kept", 11));
    desk.browser.click("button[value=enter]");
    desk.browser.click("main a[href='/submit']");
    assert_eq!(desk.text(), "");
}

#[test]
fn a_text_that_was_kept_beside_an_entry_is_in_the_next_form() {
    let desk = Desk::new(Browser::open(true));
    desk.browser.type_into(SOURCE, "; typed earlier");
    desk.hand_over(&warrior("Posted", 11));
    desk.browser.click("button[value=enter]");
    desk.browser.wait_for_words("h1", "Posted is entered");
    desk.browser.click("main a[href='/submit']");
    assert_eq!(desk.text(), "; typed earlier");
}

#[test]
fn an_entry_from_another_tab_does_not_take_this_tabs_text_along() {
    let desk = Desk::new(Browser::open(true));
    desk.browser.type_into(SOURCE, "; first tab");
    desk.browser.run("window.other = open('/submit')", json!([]));
    let other_has = |selector: &str| {
        let script = "return other.document.readyState === 'complete'
            && other.document.querySelector(arguments[0]) !== null";
        wait_for(selector, || (desk.browser.run(script, json!([selector])) == true).then_some(()));
    };
    other_has(".editor");
    let enter = "const box = other.document.querySelector('textarea');
        box.value = arguments[0];
        box.dispatchEvent(new Event('input', { bubbles: true }));
        other.document.querySelector('[value=enter]').click()";
    desk.browser.run(enter, json!([warrior("Second", 11)]));
    other_has("#secret-link");
    desk.browser.click(".masthead a[href='/rules']");
    desk.browser.click(".masthead a[href='/submit']");
    assert_eq!(desk.text(), "; first tab");
}

#[test]
fn the_editor_marks_a_problem_as_it_is_typed_and_counts_the_fields_in() {
    let desk = Desk::new(Browser::open(true));
    desk.browser.type_into(SOURCE, ";redcode-94\n;author Test Author\n;assert 1\njmp-1\n");
    desk.browser.wait_for_words(".editor .line:nth-child(4) .remark.warning", "pMARS");
    desk.browser.wait_for_words(".problems li", "the ;name line is missing");
    desk.browser.type_into("[name=name]", "Typed");
    desk.browser.wait_for_words(".problems li", "pMARS");
}

#[test]
fn a_posted_draft_wins_and_neither_earlier_nor_later_edits_are_lost() {
    let desk = Desk::new(Browser::open(true));
    let draft = warrior("Posted", 11);
    desk.hand_over(&draft);
    desk.browser.type_into(SOURCE, "; earlier");
    desk.hand_over(&draft);
    assert_eq!(desk.text(), draft);
    desk.browser.type_into(SOURCE, "; later");
    desk.browser.reload();
    assert_eq!(desk.text(), format!("{draft}; later"));
    desk.browser.click("button[value=aside0]");
    desk.browser.wait_for_words(".aside pre", "; later");
    assert_eq!(desk.text(), format!("{draft}; earlier"));
}

#[test]
fn a_file_that_is_no_warrior_leaves_the_text_in_place() {
    let desk = Desk::new(Browser::open(false));
    desk.browser.type_into(SOURCE, "; mine");
    desk.choose_file("Milk, eggs, 2 loaves\n");
    desk.browser.click("button[value=enter]");
    desk.browser.wait_for_words(".findings", "The file is not accepted");
    assert_eq!(desk.text(), "; mine");
}

#[test]
fn text_that_the_wrong_warriors_displaced_can_be_brought_back() {
    let desk = Desk::new(Browser::open(false));
    desk.browser.type_into(SOURCE, "\n; \"mine\"\n");
    for name in ["Wrong", "Worse"] {
        desk.choose_file(&warrior(name, 11));
        desk.browser.click("button[value=check]");
        desk.browser.wait_for_words(".findings", &format!("{name} meets the rules"));
        assert_eq!(desk.text(), warrior(name, 11));
    }
    desk.browser.click("button[value=aside1]");
    desk.browser.wait_for_words(".aside pre", "Worse");
    assert_eq!(desk.text(), "\n; \"mine\"\n");
}

#[test]
fn a_double_click_a_reload_and_a_second_press_all_show_the_one_secret_link() {
    for javascript in [true, false] {
        let Desk { browser, .. } = &Desk::new(Browser::forgetful(javascript));
        browser.type_into(SOURCE, &warrior("Once", 11));
        browser.double_click("button[value=enter]");
        let link = browser.read("#secret-link", "href");
        browser.reload();
        assert_eq!(browser.read("#secret-link", "href"), link);
        browser.back();
        browser.click("button[value=enter]");
        assert_eq!(browser.read("#secret-link", "href"), link);
    }
}

#[test]
fn back_from_a_link_shows_the_secret_link_again() {
    let desk = Desk::new(Browser::forgetful(false));
    desk.browser.type_into(SOURCE, &warrior("Once", 11));
    desk.browser.click("button[value=enter]");
    let link = desk.browser.read("#secret-link", "href");
    desk.follow_a_link_and_go_back();
    assert_eq!(desk.browser.read("#secret-link", "href"), link);
}

#[test]
fn a_dropped_line_is_entered_only_after_a_tick() {
    let desk = Desk::new(Browser::open(false));
    desk.browser.type_into(SOURCE, &warrior("Slip", 11).replace("jmp loop", "jump loop"));
    desk.browser.double_click("button[value=enter]");
    desk.browser.wait_for_words(".findings", "did you mean JMP");
    assert_eq!(desk.entries(), 0);
    desk.browser.click("[name=seen]");
    desk.browser.click("button[value=enter]");
    desk.browser.wait_for_words("h1", "Slip is entered");
    assert_eq!(desk.entries(), 1);
}

#[test]
fn withdraw_asks_again_if_a_run_has_begun_meanwhile() {
    let desk = Desk::new(Browser::open(false));
    desk.browser.type_into(SOURCE, &warrior("Late", 11));
    desk.browser.click("button[value=enter]");
    desk.browser.click("#secret-link");
    desk.browser.wait_for_words("h1", "Withdraw Late?");
    let warrior = format!("/warriors/{}", api(&desk.server, "/entries")[0]["id"]);
    desk.hill.ok(&["run"]);
    desk.browser.click("main button");
    desk.browser.wait_for_words("h1", "Retire Late?");
    assert_eq!(api(&desk.server, &warrior)["state"], "fighting");
    desk.browser.click("main button");
    desk.browser.wait_for_words("h1", "Late is retired");
}
