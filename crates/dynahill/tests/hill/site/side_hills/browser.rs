//! Side hills as authors and organisers meet them, in a real browser.

use serde_json::{Value, json};

use super::{candle, column};
use crate::{
    site::{
        api,
        webdriver::Browser,
        workbench::{text, workbench},
    },
    support::{Hill, Server, assert_says},
};

/// The hill `koth`, which is full with warriors 1 to 3, of which the last is the best.
fn full_hill(flags: &str) -> (Hill, Server) {
    let hill = Hill::of_a_club();
    hill.organise(&format!("open koth --preset tiny --size 3 --rounds 4{flags}"));
    for (name, life) in [("Small", 100), ("Middle", 200), ("Tall", 300)] {
        hill.write(&format!("candles/{life}.red"), candle(name, life));
    }
    hill.organise("stock koth candles");
    let server = hill.serve();
    (hill, server)
}

fn assert_fits_a_phone(browser: &Browser) {
    browser.resize(360, 740);
    assert!(browser.fits_its_width(), "{}", browser.read("html", "baseURI"));
    browser.resize(1200, 1000);
}

#[test]
fn a_challenge_pushes_a_warrior_off_and_its_match_replays() {
    let (hill, server) = full_hill("");
    let (browser, database) = (Browser::open(true), hill.database());
    browser.visit(&server.url);
    browser.click(".hill-cards .button");
    browser.type_into("textarea", &candle("Between", 250));
    browser.wait_until_checked();
    browser.click("button[value=trial]");
    browser.wait_for_words(
        ".side-test",
        "It would take rank 2 on koth, with a score of 150.0, and push off Small",
    );
    assert_fits_a_phone(&browser);

    database.hold("side_matches", "true");
    browser.double_click("button[value=enter]");
    browser.wait_for_words("h1", "Between is entered");
    browser.reload();
    browser.click("main .primary");
    browser.wait_for_words("#standing", "It is fighting its challenge now");
    // The page that was left open gets the result.
    database.release("side_matches");
    browser.wait_for_words("#standing", "took rank 2, with a score of 150.0, and pushed off Small");
    assert_fits_a_phone(&browser);

    browser.click(".eyebrow a");
    browser.wait_for_words("#history", "Between took rank 2");
    assert_eq!(browser.texts(".standings .name"), json!(["Tall", "Between", "Middle"]));
    assert_eq!(server.get("/hills/koth/warriors/5").status, 404);
    assert_fits_a_phone(&browser);

    browser.click(".cross tbody tr:nth-child(2) .above a");
    browser.wait_for_words("#command", "pmars -b -r 4 -s 800 -c 8000 -p 800 -l 20 -d 20 -S 50 -F ");
    browser.click("main .primary");
    browser.click("#end");
    browser.wait_for_words("#outcome", "Round 1: Between wins");
    browser.wait_for_words("#tally", "4–0");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_club_of_twelve_behind_one_address_holds_a_contest_from_opening_to_the_final_table() {
    let hill = Hill::of_a_club();
    let server = hill.serve();
    let organiser = Browser::open(true);
    organiser.sign_in_as_admin(&hill, &server);
    organiser.click("a[href='/admin/hills']");
    organiser.click("[name=preset] [value=tiny]");
    let fields = [
        ("name", "club-cup"),
        ("deadline", "2h"),
        ("code", "sesame"),
        ("reason", "Our cup"),
        ("rounds", "0"),
    ];
    for (name, value) in fields {
        organiser.type_into(&format!("[name={name}]"), value);
    }
    organiser.click("main .primary");
    organiser.wait_for_words("[role=alert]", "cannot be `0`");
    assert_fits_a_phone(&organiser);
    organiser.type_into("[name=rounds]", "6");
    organiser.click("main .primary");
    organiser.wait_for_words("#state", "Contest, open");

    let member = Browser::open(true);
    for number in 1..=12 {
        // The tab remembers the code of the organiser's link.
        let query = if number == 1 { "?code=sesame" } else { "" };
        member.visit(&format!("{}/hills/club-cup/submit{query}", server.url));
        member.type_into(
            "textarea",
            &candle(&format!("Candle {number}"), 601 + 5 * (number * 5 % 12)),
        );
        member.wait_until_checked();
        member.click("button[value=enter]");
        member.wait_for_words("main", "It is sealed until the deadline");
    }
    member.click("main .primary");
    member.wait_for_words("#table", "12 sealed");
    assert_says(&text(&member, "#sealed"), "Author of Candle 12");

    organiser.type_into("[action$=close] [name=reason]", "Everyone is in");
    organiser.click("[action$=close] button");
    organiser.wait_for_words("#state", "Contest, decided");
    // The member's page was left open.
    member.wait_for_words("#table", "The final table");
    let order = [7, 2, 9, 4, 11, 6, 1, 8, 3, 10, 5, 12].map(|number| format!("Candle {number}"));
    assert_eq!(member.texts(".standings .name"), json!(order));
    assert_eq!(column(&api(&server, "/hills/club-cup"), "score")[0], 300.0);
    assert_fits_a_phone(&member);
    member.click(".standings .name");
    member.wait_for_words("#source", "djn 0, #656");
    assert_eq!([organiser.complaints(), member.complaints()].concat(), [] as [Value; 0]);
}

#[test]
fn the_workbench_fights_tests_and_enters_under_a_side_hills_settings() {
    let (_hill, server) = full_hill("");
    let browser = workbench(&server, "?hill=koth&member=2", &candle("Between", 250));
    browser.wait_for_words("#compiled-facts", "core 800");
    browser.wait_for_words("#opponents [aria-pressed=true]", "Middle");
    browser.click("#fight .primary");
    browser.wait_for_words("#challenge", "4–0 with 0 ties, for a score of 300.0");
    browser.click("#foresee");
    browser.wait_for_words("#forecast", "It would take rank 2");

    browser.reload();
    browser.wait_for_words("#challenge", "4–0");
    browser.click("#enter");
    browser.wait_for_words(".findings", "Between meets the rules of koth");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn a_melee_in_a_prime_core_replays_for_any_of_its_warriors() {
    let (_hill, server) = full_hill(" --melee --core-size 797");
    let browser = Browser::open(true);
    browser.visit(&format!("{}/hills/koth", server.url));
    browser.click("#table .button");
    browser.click("a[href$='replay?warrior=2']");
    browser.click("#end");
    browser.wait_for_words("#outcome", "Round 1: Middle dies");
    assert_eq!(browser.texts("#follow option"), json!(["Tall", "Middle", "Small"]));
    browser.click("#follow :last-child");
    browser.wait_for_words("#name1", "Small");
    assert!(
        browser.run("return document.getElementById('core').height", json!([])).as_u64()
            > Some(200)
    );
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}
