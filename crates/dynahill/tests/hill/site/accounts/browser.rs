//! Accounts as an author meets them, in a real browser.

use serde_json::{Value, json};

use super::{links, small_hill};
use crate::{
    site::{api, enter, webdriver::Browser},
    support::{Server, author::PASSWORD, warrior},
};

/// Signs in as "Imp Mill", on the way to a page.
pub fn sign_in(browser: &Browser, server: &Server, next: &str) {
    browser.visit(&format!("{}/account/sign-in?next={next}", server.url));
    fill_in_sign_in(browser, PASSWORD);
}

fn fill_in_sign_in(browser: &Browser, password: &str) {
    browser.wait_for_words("h1", "Sign in");
    browser.clear("main [name=name]");
    browser.type_into("main [name=name]", "Imp Mill");
    browser.type_into("[name=password]", password);
    browser.click("main button");
}

#[test]
fn an_author_signs_up_with_a_double_click_and_back_shows_nothing_after_signing_out() {
    let hill = small_hill();
    let server = hill.serve();
    let browser = Browser::open(true);
    browser.visit(&server.url);
    browser.click(".masthead a[href='/account']");
    browser.click("#sign-up");
    browser.wait_for_words("h1", "Make an account");
    browser.type_into("main [name=name]", "Imp Mill");
    browser.type_into("[name=password]", "short");
    browser.click("main button");
    browser.wait_for_words("[role=alert]", "10 characters or more");
    assert_eq!(browser.read("main [name=name]", "value"), "Imp Mill");
    browser.type_into("[name=password]", PASSWORD);
    browser.double_click("main button");
    browser.wait_for_words("main", "Your stable is empty");

    browser.click(".own button");
    browser.wait_for_words("main", "You are signed out");
    browser.back();
    browser.wait_for_words("h1", "Sign in");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_secret_link_leads_through_signing_in_to_its_claim() {
    let hill = small_hill();
    let server = hill.serve();
    let (author, receipt) = (server.sign_up("Imp Mill"), enter(&server, &warrior("Stray", 11)));
    let browser = Browser::open(false);
    browser.visit(receipt["retire_url"].as_str().unwrap());
    browser.click("#claim");
    fill_in_sign_in(&browser, PASSWORD);
    browser.click("form[action='/account/claim'] button");
    browser.wait_for_words("main", "You have claimed 1 warrior");
    browser.wait_for_words("#waiting-entries", "Stray");
    assert_eq!(json!(author.stable()), json!([receipt["id"]]));
}

#[test]
fn an_author_enters_a_warrior_follows_it_enters_its_next_version_and_retires_the_first() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let browser = Browser::open(true);
    browser.resize(360, 740);
    sign_in(&browser, &server, "/submit");
    browser.wait_for_words("#signature", "entered for your account, Imp Mill");
    browser.type_into("textarea", &warrior("Pebble", 11).replace(";author Test Author\n", ""));
    browser.click("button[value=enter]");
    browser.click(".notice a[href='/account']");
    browser.wait_for_words("#waiting-entries", "Pebble");
    hill.ok(&["run"]);
    browser.wait_for_words("#news", "in 1 run");

    browser.click("#members a[href='/submit?succeeds=17']");
    assert_eq!(browser.read("select[name=succeeds]", "value"), "17");
    browser.clear("textarea");
    browser.type_into("textarea", &warrior("Boulder", 12));
    browser.click("button[value=enter]");
    browser.click("a.primary[href='/warriors/18']");
    browser.wait_for_words(".versions li:first-child", "Pebble");
    browser.wait_for_words(".credits", "Imp Mill verified");
    for page in [
        "/warriors/18",
        "/account/settings",
        "/honours",
        "/stables",
        "/authors/Imp%20Mill",
        "/account",
    ] {
        browser.visit(&format!("{}{page}", server.url));
        let is_too_wide = "return document.documentElement.scrollWidth > innerWidth";
        assert_eq!(browser.run(is_too_wide, json!([])), false, "{page}");
    }

    browser.click("#members a[href='/account/warriors/17/retire']");
    browser.click("main button.primary");
    browser.wait_for_words("h1", "Pebble is retired");
    assert_eq!(
        (author.stable(), &api(&server, "/warriors/17")["state"]),
        (vec![17, 18], &json!("retired"))
    );
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn an_author_confirms_an_address_forgets_the_password_and_recovers_by_mail() {
    let hill = small_hill();
    let server = hill.serve();
    let browser = Browser::open(true);
    let follow = |page| {
        browser.visit(&format!("{}/account/{page}?token={}", server.url, links::token(&hill, page)))
    };
    browser.visit(&format!("{}/account/sign-up", server.url));
    browser.type_into("main [name=name]", "Imp Mill");
    browser.type_into("[name=password]", PASSWORD);
    browser.type_into("[name=email]", "mill@example.org");
    browser.click("main button");
    browser.click(".own button");
    browser.wait_for_words("main", "You are signed out");
    follow("confirm");
    browser.double_click("main button");
    browser.wait_for_words("h1", "Your address is confirmed");

    browser.click(".masthead a[href='/account']");
    fill_in_sign_in(&browser, "long forgotten");
    browser.wait_for_words("[role=alert]", "not the account's password");
    browser.click("a[href='/account/recover']");
    browser.type_into("[name=who]", "mill@example.org");
    browser.click("main button");
    browser.wait_for_words("[role=status]", "a link is on its way");
    follow("new-password");
    browser.type_into("[name=password]", "a new password");
    browser.double_click("main button");
    browser.wait_for_words("main", "Your new password is set");
    assert_eq!(server.sign_in("Imp Mill", "a new password").status, 303);
    follow("new-password");
    browser.wait_for_words("[role=alert]", "has been used");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn an_author_deletes_the_account_and_its_warrior_stays() {
    let hill = small_hill();
    let server = hill.serve();
    let id = server.sign_up("Imp Mill").enter(&warrior("Pebble", 11));
    let browser = Browser::open(true);
    sign_in(&browser, &server, "/account/settings");
    let delete = |password| {
        browser.type_into("form[action^='/account/delete'] [name=password]", password);
        browser.click("form[action^='/account/delete'] [type=checkbox]");
        browser.click("form[action^='/account/delete'] button");
    };
    delete("a wrong password");
    browser.wait_for_words("#delete + [role=alert]", "not the account's password");
    delete(PASSWORD);
    browser.wait_for_words("main", "Your account is deleted");
    fill_in_sign_in(&browser, PASSWORD);
    browser.wait_for_words("[role=alert]", "No account is named");
    browser.visit(&format!("{}/warriors/{id}", server.url));
    browser.wait_for_words(".credits", "Imp Mill unverified");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn the_next_user_of_a_browser_is_not_shown_an_accounts_form() {
    let hill = small_hill();
    let server = hill.serve();
    server.sign_up("Imp Mill");
    let (browser, form) = (Browser::open(true), format!("{}/submit", server.url));
    browser.visit(&form);
    browser.type_into("textarea", ";name Begun\n");
    browser.click("#signature a");
    fill_in_sign_in(&browser, PASSWORD);
    browser.wait_for_words("#signature", "Imp Mill");
    browser.type_into("textarea", ";password private\n");
    browser.click("#signature a");
    browser.click(".own button");
    browser.wait_for_words("main", "You are signed out");
    browser.run("history.go(-2)", json!([]));
    browser.wait_for_words("main:not(:has(.notice))", "No account yet?");
    browser.visit(&form);
    assert_eq!(browser.read("textarea", "value"), "");

    sign_in(&browser, &server, "/submit");
    browser.wait_for_words("#signature", "Imp Mill");
    assert_eq!(browser.read("textarea", "value"), ";name Begun\n;password private\n");
}
