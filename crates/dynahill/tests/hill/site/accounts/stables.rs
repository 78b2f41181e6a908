//! An author's page, its feed, and the table of stables.

use serde_json::{Value, json};

use super::small_hill;
use crate::{
    site::{api, enter, list, page},
    support::{assert_says, warrior},
};

const STONE: &str = include_str!("../../../../../../pool/stone.red");

fn ids(warriors: &Value) -> Vec<i64> {
    list(warriors).iter().map(|it| it["id"].as_i64().unwrap()).collect()
}

#[test]
fn a_namesake_stands_in_neither_the_accounts_stable_nor_its_honours() {
    let hill = small_hill();
    let server = hill.serve();
    let own = server.sign_up("Test Author").enter(&warrior("Genuine", 11));
    let namesake =
        enter(&server, ";redcode-88\n;name Namesake\n;author Test Author\nmov 0, 1\n")["id"]
            .clone();
    let impostor =
        enter(&server, &warrior("Impostor", 12).replace("Test Author", "The House"))["id"].clone();
    hill.ok(&["run"]);
    hill.database().query(&format!("INSERT INTO honours VALUES (1001, 'zensho', {namesake}, 0); UPDATE hill SET edition = edition + 1"));

    let verified = api(&server, "/authors/test%20author");
    let signed = api(&server, "/authors/Test%20Author?verified=false");
    assert_eq!(
        (ids(&verified["warriors"]["items"]), json!(ids(&signed["warriors"]["items"]))),
        (vec![own], json!([namesake]))
    );
    let is_perfect = |stable: &Value| stable["honours"].to_string().contains("zensho");
    assert_eq!([&verified, &signed].map(is_perfect), [false, true]);
    for path in ["/authors/Test%20Author", "/authors/Test%20Author/feed.xml"] {
        let text = page(&server, path);
        assert!(text.contains("Genuine") && !text.contains("Namesake"), "{path}");
    }
    assert!(
        !ids(&api(&server, "/authors/The%20House")["warriors"]["items"])
            .contains(&impostor.as_i64().unwrap())
    );
    for table in ["/stables", "/authors"] {
        assert_eq!(list(&api(&server, table)["items"]).len(), 4, "{table}");
    }
}

#[test]
fn a_stable_shows_each_warriors_rank_and_last_run_and_scores_by_its_best_three() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let own = [1, 2, 3, 4].map(|step| author.enter(&warrior("Pebble", step)));
    hill.ok(&["run"]);
    author.call("POST", &format!("/warriors/{}/retire", own[0]), "");
    let later = author.enter(&warrior("Later", 5));
    hill.ok(&["run"]);

    let step = |run, id: i64| {
        let record = hill.record(run);
        let it = list(&record["standings"]).iter().find(|it| it["warrior"] == id).unwrap().clone();
        json!({"run": run, "rank": it["rank"], "segment": it["segment"], "wins": it["wins"], "next_rank": it["next_rank"]})
    };
    let mut expected: Vec<_> = [own[1], own[2], own[3], later].map(|id| step(2, id)).into();
    expected.sort_by_key(|step| step["next_rank"].as_i64());
    let best: Vec<_> =
        expected[..3].iter().map(|step| step["next_rank"].as_i64().unwrap()).collect();
    expected.push(step(1, own[0]));
    let stable = api(&server, "/authors/Imp%20Mill");
    let members = list(&stable["warriors"]["items"]);
    assert_eq!(members.iter().map(|it| it["last_run"].clone()).collect::<Vec<_>>(), expected);
    assert_eq!((&members[0]["rank"], &members[4]["rank"]), (&json!(best[0]), &json!(null)));
    assert_eq!(page(&server, "/authors/Imp%20Mill").matches("<polyline").count(), 5);
    assert_eq!(page(&server, "/authors/Imp%20Mill/feed.xml").matches("<entry>").count(), 2);

    let table = api(&server, "/stables");
    let row = list(&table["items"]).iter().find(|it| it["author"] == "Imp Mill").unwrap();
    let points: i64 = best.iter().map(|rank| 20 + 1 - rank).sum();
    assert_eq!(
        (&row["points"], &row["best_ranks"], &row["ranked"]),
        (&json!(points), &json!(best), &json!(4))
    );
}

#[test]
fn the_news_are_of_the_time_since_the_last_visit_and_outlast_a_reload() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let author = server.sign_up("Imp Mill");
    let id = author.enter(&warrior("Pebble", 11)).to_string();
    let news = || {
        author
            .page("/account")
            .split("id=\"news\"")
            .nth(1)
            .unwrap()
            .split("</section>")
            .next()
            .unwrap()
            .to_owned()
    };
    // Everything so far moves an hour into the past.
    let stay_away = || {
        database.query(
            "UPDATE accounts SET seen_at = seen_at - interval '1 hour';
             UPDATE revisions SET finished_at = finished_at - interval '1 hour'",
        )
    };
    hill.ok(&["run"]);
    assert_says(&news(), "in 1 run<");
    stay_away();
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    hill.ok(&["admin", "new-key", &id, "--reason", "It was lost"]);
    for _ in 0..2 {
        assert_says(&news(), "in 2 runs<");
        assert_says(&news(), "It was lost");
    }
    stay_away();
    assert!(!news().contains(" runs<"));
}

/// Every new page that could name the warrior or its author.
fn public_pages(id: i64) -> Vec<String> {
    let of_stables = [
        "/authors/Rude%20Author",
        "/authors/Rude%20Author/feed.xml",
        "/api/v1/authors/Rude%20Author",
    ];
    let lists = ["/honours", "/stables", "/authors", "/api/v1/honours", "/api/v1/stables"];
    let warriors = [id, id + 1]
        .into_iter()
        .flat_map(|id| [format!("/warriors/{id}"), format!("/api/v1/warriors/{id}")]);
    of_stables.into_iter().chain(lists).map(String::from).chain(warriors).collect()
}

#[test]
fn a_hidden_name_or_author_shows_on_none_of_the_pages() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Rude Author");
    let stone = |name: &str| {
        format!(
            ";redcode-94\n;name {name}\n;author Rude Signature\n{}",
            &STONE[STONE.find(";assert").unwrap()..]
        )
    };
    let id = author.enter(&stone("Rude Name"));
    let later = stone("Polite")
        .replace("Rude Signature", "Rude Author")
        .replace(";assert", "dat 1, 2\n;assert");
    author.call("POST", &format!("/entries?succeeds={id}"), &later);
    hill.ok(&["run"]);
    hill.database().query(&format!("INSERT INTO honours VALUES (1001, 'yokozuna', {id}, 0)"));
    let showing = |words: &str| {
        let mut pages = public_pages(id);
        pages.retain(|path| page(&server, path).contains(words));
        pages
    };
    let hide =
        |what| hill.ok(&["admin", "hide", &id.to_string(), "--what", what, "--reason", "A check"]);
    hide("text");
    assert_eq!(showing("Rude Name").len(), 9);
    hide("name");
    assert_eq!(showing("Rude Name"), [""; 0]);

    hide("author");
    assert_eq!(showing("Rude Signature"), [""; 0]);
    assert!(!showing("Rude Name").iter().any(|path| path.contains("/authors/")));
    for id in [id, id + 1] {
        assert_eq!(api(&server, &format!("/warriors/{id}"))["versions"], json!([]));
    }
    assert_eq!(author.stable(), [id, id + 1]);
    hill.ok(&["admin", "hide", &(id + 1).to_string(), "--what", "author", "--reason", "A check"]);
    for path in public_pages(id) {
        assert!(!server.get(&path).text.contains("Rude Author"), "{path}");
    }
}

#[test]
fn a_name_is_text_in_every_page_and_address() {
    const HOSTILE: &str = "\"><script>x</script>/../?#%";
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up(HOSTILE);
    let id = author.enter(&warrior(HOSTILE, 11));
    super::drafts::save(&server, &author, "one", 0, &format!(";name {HOSTILE}"));
    hill.ok(&["run"]);
    hill.database().query(&format!("INSERT INTO honours VALUES (1001, 'yokozuna', {id}, 0); UPDATE hill SET edition = edition + 1"));
    let own = page(&server, &format!("/warriors/{id}"));
    let link = own[own.find("/authors/%").unwrap()..].split('"').next().unwrap();
    let feed = format!("{link}/feed.xml");
    for path in [
        link,
        &feed,
        "/stables",
        "/honours",
        "/account",
        "/account/settings",
        "/submit",
        "/workbench",
    ] {
        let text = author.page(path);
        assert_says(&text, "&#60;script&#62;x");
        assert!(!text.contains("<script>x"), "{path}");
    }
}
