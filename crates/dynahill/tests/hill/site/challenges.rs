//! Challenges, by the API and in a real browser.

use serde_json::{Value, json};

use super::{
    api,
    bouts::{mixed_hill, special_bouts},
    debugging::{HERMIT, SWEEPER},
    enter, list, page, post,
    webdriver::Browser,
    workbench::{text, workbench},
};
use crate::support::{Hill, assert_says};

fn result(bout: &Value) -> [&Value; 4] {
    ["wins", "losses", "ties", "won"].map(|field| &bout[field])
}

/// Each special pair of categories, with either as the challenger.
fn special_pairs(hill: &Hill) -> Vec<[Value; 2]> {
    let both_ways = |bout: Value| {
        let [one, other] = [0, 1].map(|side| bout["warriors"][side].clone());
        [[one.clone(), other.clone()], [other, one]]
    };
    special_bouts(hill).into_iter().flat_map(both_ways).collect()
}

#[test]
fn a_source_a_published_warrior_and_the_command_fight_the_same_bout() {
    let hill = mixed_hill();
    let server = hill.serve();
    for (seed, [own, other]) in special_pairs(&hill).iter().enumerate() {
        let source = page(&server, &format!("/warriors/{own}/source"));
        hill.write("a.red", &source);
        hill.write("b.red", page(&server, &format!("/load/{other}.red")));
        let seed = seed.to_string();
        let command = ["bout", "a.red", "b.red", "--json", "--seed", &seed, "--rounds", "30"];
        let printed: Value = hill.ok(&command).parse().unwrap();
        let terms = format!("seed={seed}&rounds=30");
        let posted = post(&server, &format!("/api/v1/challenge?opponent={other}&{terms}"), source);
        assert_eq!(result(&posted.parsed()), result(&printed), "{own} against {other}");
        let path = format!("/challenges/{own}/{other}");
        assert_eq!(result(&api(&server, &format!("{path}?{terms}"))), result(&printed));

        let rounds = api(&server, &format!("{path}/rounds?{terms}"));
        assert_eq!(list(&rounds).iter().filter(|it| *it == "first").count(), printed["wins"]);
        let autopsy = api(&server, &format!("{path}/autopsy/0?{terms}"));
        assert_eq!(
            [&autopsy["lost"], &autopsy["bouts"][0]["results"]],
            [&printed["losses"], &rounds]
        );
    }
}

#[test]
fn the_commands_of_a_drafts_challenge_give_its_result() {
    let hill = mixed_hill();
    let server = hill.serve();
    for [own, other] in special_pairs(&hill) {
        let source = page(&server, &format!("/warriors/{own}/source"));
        let bout = post(&server, &format!("/api/v1/challenge?opponent={other}"), source).parsed();
        for series in list(&bout["series"]) {
            let command = series["command"].as_str().unwrap().replace("pmars", "mars");
            for file in command.split(' ').filter(|word| word.ends_with(".red")) {
                match file.starts_with("draft") {
                    true => hill.write(file, bout["load_file"].as_str().unwrap()),
                    false => hill.write(file, page(&server, &format!("/load/{file}"))),
                }
            }
            let printed = hill.ok(&command.split(' ').collect::<Vec<_>>());
            let first_wins = printed.split_once("Results:").unwrap().1.split_whitespace().next();
            let expected = &series[if bout["loads_first"] == true { "wins" } else { "losses" }];
            assert_eq!(first_wins.unwrap(), expected.to_string(), "{command}");
        }
    }
}

#[test]
fn a_challenge_that_cannot_be_fought_names_the_cause() {
    let hill = Hill::new();
    let server = hill.serve();
    let id = enter(&server, SWEEPER)["id"].clone();
    for (query, source, refusal, words) in [
        ("opponent=9999".to_owned(), HERMIT, "404 not_found", "there is no warrior 9999"),
        ("opponent=Sweeper".to_owned(), HERMIT, "400 invalid", "must be a warrior's number"),
        (String::new(), HERMIT, "400 invalid", "`opponent` must be"),
        (format!("opponent={id}&rounds=7"), HERMIT, "400 invalid", "from 2 to 1000, not 7"),
        (format!("opponent={id}&rounds=1002"), HERMIT, "400 invalid", "from 2 to 1000, not 1002"),
        (format!("opponent={id}&seed=-1"), HERMIT, "400 invalid", "seed"),
        (format!("opponent={id}"), "jmp nowhere\n", "422 refused", "line 1"),
    ] {
        let reply = post(&server, &format!("/api/v1/challenge?{query}"), source);
        assert_eq!(reply.refusal(), refusal, "{query}");
        assert_says(&reply.text, words);
    }
    assert_says(&server.get(&format!("/challenges/{id}/9999")).text, "no warrior 9999");
}

#[test]
fn a_draft_challenges_the_king_from_the_front_page() {
    let hill = Hill::new();
    hill.ok(&["run"]);
    let server = hill.serve();
    let king = api(&server, "/warriors")["items"][0].clone();
    let bout =
        post(&server, &format!("/api/v1/challenge?opponent={}", king["id"]), HERMIT).parsed();
    let browser = workbench(&server, "", HERMIT);
    browser.visit(&server.url);
    browser.click(".first-steps a[href$=fight]");
    browser.wait_for_words("#challenge", bout["reason"].as_str().unwrap());
    assert_says(&text(&browser, "#challenge b"), &format!("defeat, 0–{}", bout["losses"]));
    assert_says(&text(&browser, "#challenge"), bout["series"][0]["command"].as_str().unwrap());
    let file = browser.read("#challenge a[download='draft.red']", "href");
    assert_says(&file, "%3Bname%20Hermit");
    browser.wait_for_words("#autopsy-of", &format!("Hermit lost {} of 4", bout["losses"]));
    browser.reload();
    browser.wait_for_words("#challenge", bout["reason"].as_str().unwrap());
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_warriors_page_leads_to_a_challenge_with_an_address_a_debugger_and_an_autopsy() {
    let hill = Hill::new();
    let server = hill.serve();
    let [hermit, sweeper] = [HERMIT, SWEEPER].map(|source| enter(&server, source)["id"].clone());
    let browser = Browser::open(true);
    browser.resize(360, 700);
    browser.visit(&format!("{}/warriors/{hermit}", server.url));
    browser.type_into("form[action^='/challenges'] input", "sweeper\u{e007}");
    browser.wait_for_words(".lead", "Sweeper has more wins: 4 to 0.");
    browser.click("a[href*='seed=2']");
    browser.wait_for_words("h1", "Seed 2");
    let address = format!("{}/challenges/{hermit}/{sweeper}?seed=2&rounds=4", server.url);
    assert_eq!(browser.read(".command a", "href"), address);
    assert_eq!(browser.run("return document.documentElement.scrollWidth <= 360", json!([])), true);
    browser.click("a[href$='autopsy=0']");
    browser.wait_for_words("#findings", "All 4 losses began with a hit on line 7");
    browser.click("#findings a");
    browser.wait_for_words("#cell-words", "It came from line 7 (nest) of Hermit");
    assert_says(&browser.read("#cell-text", "baseURI"), "/replay?seed=2&rounds=4&round=");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}
