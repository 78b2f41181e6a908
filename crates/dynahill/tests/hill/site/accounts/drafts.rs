//! The drafts that an account keeps.

use serde_json::{Value, json};

use super::small_hill;
use crate::{
    site::webdriver::Browser,
    support::{Server, assert_says, author::Author, http::Reply, wait_for},
};

pub fn save(server: &Server, author: &Author, key: &str, version: i32, source: &str) -> Reply {
    let page = author.page("/workbench");
    let tag = page.split_once("data-account=\"").unwrap().1.split('"').next().unwrap();
    let draft =
        json!({"key": format!("account.{key}"), "version": version, "source": source, "edited": 1});
    let (path, headers) =
        (format!("/api/account/drafts?account={tag}"), [("cookie", &*author.cookie)]);
    server.request("POST", &path, &headers, draft.to_string().as_bytes()).unwrap()
}

fn sources(author: &Author) -> Vec<String> {
    let data = author.call("GET", "/me/data", "").parsed();
    let drafts = data["drafts"].as_array().unwrap().iter();
    drafts.map(|draft| draft["source"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_account_keeps_100_drafts_of_1_mib_together_and_none_in_clear() {
    let hill = small_hill().with("POSTS_PER_MINUTE", "10");
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let large = ";password hidden\0".to_owned() + &"x".repeat(250_000);
    let statuses =
        ["0", "1", "2", "3", "4"].map(|key| save(&server, &author, key, 0, &large).status);
    assert_eq!(statuses, [200, 200, 200, 200, 400]);
    assert!((4..100).all(|key| save(&server, &author, &key.to_string(), 0, "").status == 200));
    assert_says(&save(&server, &author, "100", 0, "").text, "keeps 100 drafts, of 1 MiB together");
    assert_eq!(save(&server, &author, "99", 1, "mov 0, 1").status, 200);
    assert_eq!(sources(&author)[0], large);
    assert_eq!(
        hill.database().query("SELECT count(*) FROM drafts WHERE position('hidden' IN sealed) > 0"),
        "0"
    );
}

#[test]
fn a_draft_goes_from_device_to_device_and_two_changes_are_both_kept() {
    let hill = small_hill().with("HEAVY_PER_MINUTE", "0");
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    save(&server, &author, "one", 0, ";name Travelling\n");
    let browser = Browser::open(true);
    super::browser::sign_in(&browser, &server, "/workbench");
    browser.wait_for_words("#drafts", "Travelling");
    browser.type_into("#source", "mov 0, 1\n");
    let has =
        |expected: &[&str]| wait_for("the drafts", || (sources(&author) == expected).then_some(()));
    has(&[";name Travelling\nmov 0, 1\n"]);

    let stored =
        author.call("GET", "/me/data", "").parsed()["drafts"][0]["version"].as_i64().unwrap();
    assert_eq!(save(&server, &author, "one", stored as i32, ";name Elsewhere\n").status, 200);
    browser.type_into("#source", "dat 0\n");
    has(&[";name Travelling\nmov 0, 1\ndat 0\n", ";name Elsewhere\n"]);
    browser.wait_for_words("#draft-message", "Elsewhere was changed in another place too");
    assert_eq!(browser.read("#source", "value"), ";name Travelling\nmov 0, 1\ndat 0\n");

    browser.wait_for_words("#kept-state", "All saved");
    browser.visit(&format!("{}/account", server.url));
    browser.click(".own button");
    browser.wait_for_words("main", "You are signed out");
    let left = browser.run("return JSON.stringify([localStorage, sessionStorage])", json!([]));
    assert!(!left.to_string().contains("Travelling"), "{left}");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn what_is_typed_after_a_session_has_ended_waits_for_the_next() {
    let hill = small_hill().with("HEAVY_PER_MINUTE", "0");
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    save(&server, &author, "one", 0, ";name Patient\n");
    let browser = Browser::open(true);
    super::browser::sign_in(&browser, &server, "/workbench");
    browser.wait_for_words("#drafts", "Patient");
    author.form("/account/sessions/end-others", &[]);
    browser.type_into("#source", "mov 0, 1\n");
    browser.wait_for_words("#kept-trouble", "You are signed out");
    assert_eq!(sources(&author), [";name Patient\n"]);

    // Another tab has left a change of the same draft.
    let other_tab = "const name = Object.keys(localStorage).find((it) => it.includes('unsent'));
        const draft = { ...JSON.parse(localStorage[name]), source: ';name Other tab' };
        localStorage[name.replace('.account.', 'x.account.')] = JSON.stringify(draft)";
    browser.run(other_tab, json!([]));

    super::browser::sign_in(&browser, &server, "/workbench");
    let both = [";name Patient\nmov 0, 1\n", ";name Other tab"];
    wait_for("both changes", || {
        both.iter().all(|it| sources(&author).contains(&it.to_string())).then_some(())
    });
}
