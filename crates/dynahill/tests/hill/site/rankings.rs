//! What the pages say of runs, held against the runs' records.

use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};

use super::{api, list, page};
use crate::support::{Hill, assert_says, wait_for};

#[test]
fn sheets_careers_and_statistics_agree_with_the_records() {
    let hill = Hill::new().with("BUILTIN_POOL", "49");
    let server = hill.serve();
    assert_eq!(server.get("/runs/1").status, 404);
    let records = [1, 2].map(|run| {
        hill.ok(&["run"]);
        hill.record(run)
    });
    assert_eq!(api(&server, "/runs/1?revision=1"), records[0]);

    let standings = list(&records[1]["standings"]);
    let fought = api(&server, "/runs/2/segments/makushita");
    assert_eq!(list(&fought["items"]).len(), 17);
    for (row, standing) in list(&fought["items"]).iter().zip(&standings[32..]) {
        let won = list(&row["stars"]).iter().filter(|star| star["won"] == true).count();
        let shown = json!([row["warrior"]["id"], row["next_rank"], won, list(&row["stars"]).len()]);
        assert_eq!(
            shown,
            json!([standing["warrior"], standing["next_rank"], standing["wins"], 15])
        );
    }
    let king = standings.iter().find(|standing| standing["next_rank"] == 1).unwrap();
    assert_eq!(api(&server, "/segments/Makuuchi")["items"][0]["warrior"]["id"], king["warrior"]);
    let filtered = api(
        &server,
        &format!("/runs/2/segments/makuuchi?category={}", king["category"].as_str().unwrap()),
    );
    let alike = standings[..16].iter().filter(|standing| standing["category"] == king["category"]);
    assert_eq!(list(&filtered["items"]).len(), alike.count());
    let csv = page(&server, "/api/v1/ranking.csv");
    assert_eq!(csv.lines().count(), 50);
    assert_says(&csv, &format!("\r\n1,Makuuchi,{},", king["warrior"]));
    let summary = api(&server, "/runs/2/summary");
    let most = standings[16..32].iter().map(|standing| standing["wins"].as_i64()).max().unwrap();
    assert_eq!(summary["winners"][1]["wins"].as_i64(), most);

    let id = &king["warrior"];
    let counted = |bout: &&Value| list(&bout["warriors"]).contains(id) && &bout["filler"] != id;
    let bouts: Vec<_> = records.iter().flat_map(|it| list(&it["bouts"])).filter(counted).collect();
    let wins = bouts.iter().filter(|bout| &bout["winner"] == id).count();
    let profile = api(&server, &format!("/warriors/{id}"));
    assert_eq!(
        json!([profile["rank"], profile["wins"], profile["losses"]]),
        json!([1, wins, 30 - wins])
    );
    let opponent = list(&bouts[0]["warriors"]).iter().find(|other| *other != id).unwrap();
    let versus = api(&server, &format!("/warriors/{id}/versus/{opponent}"));
    assert_eq!(list(&versus["items"]).last().unwrap()["id"], bouts[0]["id"]);
    let statistics = api(&server, "/statistics");
    let sum = |key: &str, member| -> i64 {
        list(&statistics[key]).iter().filter_map(|it| it.get(member)?.as_i64()).sum()
    };
    assert_eq!(
        [sum("shares", "warriors"), sum("results", "wins") + sum("results", "losses")],
        [49, 2 * 49 * 15]
    );
}

#[test]
fn every_link_leads_to_a_page() {
    let hill = Hill::new().with("REQUESTS_PER_MINUTE", "0");
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    let server = hill.serve();
    let (mut waiting, mut kinds) = (VecDeque::from(["/".to_owned()]), HashSet::new());
    while let Some(path) = waiting.pop_front() {
        let reply = server.get(&path);
        let text = match reply.status {
            303 if path.starts_with("/account") => page(&server, reply.header_text("location")),
            _ => page(&server, &path),
        };
        let links = text
            .split(" href=")
            .skip(1)
            .filter_map(|rest| rest.trim_start_matches('"').split(['"', ' ', '#']).next());
        for link in links
            .filter(|link| link.starts_with(['/', '?']) && *link != "/admin" && *link != "/log")
        {
            let base = if link.starts_with('?') { path.split('?').next().unwrap() } else { "" };
            let link = format!("{base}{}", link.replace("&#38;", "&"));
            // One address of each kind will do.
            if kinds.insert(link.replace(|letter: char| letter.is_ascii_digit(), "")) {
                waiting.push_back(link);
            }
        }
    }
    for kind in [
        "/bouts//replay",
        "/stables",
        "/account/recover",
        "/warriors//versus/",
        "/runs//segments/juryo",
        "/sources.tar.gz",
    ] {
        assert!(kinds.contains(kind), "{kind} was not reached");
    }
}

#[test]
fn a_run_shows_as_it_goes_and_a_rerun_only_when_it_has_ended() {
    let hill = Hill::new();
    let server = hill.serve();
    let database = hill.database();
    hill.database().hold_bouts("NEW.day > 8");
    hill.ok(&["admin", "start", "--reason", "to be watched"]);
    let live = wait_for("the first week's stars", || {
        let sheet = api(&server, "/segments/juryo");
        sheet["items"][0]["stars"][6].is_object().then_some(sheet)
    });
    let row = &live["items"][0];
    assert_eq!(
        json!([live["run"]["live"], row["stars"][14], row["next_rank"]]),
        json!([true, null, null])
    );
    assert_says(&page(&server, "/"), "Run 1, day");
    database.query("ALTER TABLE bouts DISABLE TRIGGER hold");
    database.wait_for_run(1);

    let old = api(&server, "/runs/1");
    database.query("ALTER TABLE bouts ENABLE TRIGGER hold");
    let mut rerun = hill.spawn(&["rerun", "1", "--new-seed", "--reason", "a <fairer> draw"]);
    database.wait_for("EXISTS (SELECT FROM bouts WHERE id = 10020000000)");
    assert_says(&page(&server, "/"), "being rerun");
    assert_eq!(api(&server, "/segments/juryo")["run"]["revision"], 1);
    for hidden in ["/runs/1?revision=2", "/bouts/10020000000", "/api/v1/bouts/10020000000/rounds/1"]
    {
        assert_eq!(server.get(hidden).status, 404, "{hidden}");
    }
    database.query("DROP TRIGGER hold ON bouts");
    assert!(rerun.finish().0.success());

    assert_eq!(api(&server, "/segments/juryo")["run"]["revision"], 2);
    assert_eq!(api(&server, "/runs/1?revision=1"), old);
    for replaced in
        ["/runs/1?revision=1", "/runs/1/segments/juryo?revision=1", "/bouts/10010000000"]
    {
        let text = page(&server, replaced);
        ["has been replaced", "a &#60;fairer&#62; draw", "/reruns/1"]
            .iter()
            .for_each(|it| assert_says(&text, it));
    }
    assert_says(&page(&server, "/runs/1"), "/runs/1?revision=1");
}

#[test]
fn the_optima_page_gives_the_known_steps() {
    let hill = Hill::new();
    let server = hill.serve();
    let step = &api(&server, "/optima?step=3044")["step"];
    assert_eq!([&step["score"], &step["place"]], [95156, 1]);
    assert_says(&page(&server, "/optima?core=8000&mod=2&step="), "<b>2234</b>");
    assert_says(&server.get("/optima?mod=7").text, "must divide the core size");
}
