//! The files that the hill hands out, and the commands that fight them.

use std::{collections::BTreeSet, fs, process::Command};

use hill::{Fighter, entry};
use serde_json::{Value, json};

use super::{api, list, page};
use crate::support::{Hill, Process, Server, assert_says, succeeds, warrior};

/// A hill of 48 after one run, with `mine.red` beside it.
fn served() -> (Hill, Server) {
    let hill = Hill::new().with("HEAVY_PER_MINUTE", "0");
    hill.write("mine.red", warrior("Mine", 2364));
    hill.ok(&["run"]);
    let server = hill.serve();
    (hill, server)
}

fn command(hill: &Hill, arguments: &str) -> Command {
    let mut command = hill.command(&arguments.split(' ').collect::<Vec<_>>());
    command.env("XDG_CACHE_HOME", hill.path("cache"));
    command
}

/// The JSON report of `mine.red`, and what was said on standard error.
#[track_caller]
fn benchmark(hill: &Hill, arguments: &str) -> (Value, String) {
    let mut command = command(hill, &format!("benchmark mine.red --json {arguments}"));
    let (status, printed, said) = Process::spawn(&mut command).finish();
    assert!(status.success(), "{said}");
    (printed.parse().unwrap(), said)
}

/// These members of each opponent.
fn rows(report: &Value, names: &str) -> Vec<Value> {
    let pick = |row: &Value| names.split(' ').map(|name| row[name].clone()).collect();
    list(&report["opponents"]).iter().map(pick).collect()
}

fn download(hill: &Hill, server: &Server, path: &str, file: &str) {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let mut reply = agent.get(format!("{}{path}", server.url)).call().unwrap();
    hill.write(file, reply.body_mut().read_to_vec().unwrap());
}

#[test]
fn every_file_of_every_category_is_the_fighter_that_the_hill_has() {
    let hill = Hill::new().with("BUILTIN_POOL", "8");
    let mut imported = Vec::new();
    for category in hill::Category::ALL {
        let pspace = if category == category.sibling(false) { "" } else { "ldp #0, 9\n" };
        let step = imported.len() + 9;
        // The tag is that of another hill, so only the folder tells the category.
        let source = format!(
            ";redcode-x\n;name In {category}\ndat #0, #0\n{pspace}\
             go add #CORESIZE/{step}, -1\nmov -2, @-2\njmp go\nend go\n"
        );
        hill.write(&format!("archive/{category}/one.red"), &source);
        imported.push(entry::import(source.as_bytes(), "", Some(category)).entry.unwrap());
    }
    hill.ok(&["pool", "import", "archive"]);
    hill.ok(&["run"]);
    let record: Value = hill.ok(&["export", "1", "--warriors", "w"]).parse().unwrap();
    let server = hill.serve();
    for own in imported {
        let standing = list(&record["standings"]).iter().find(|it| it["name"] == own.name);
        let id = &standing.unwrap()["warrior"];
        let texts = &api(&server, &format!("/warriors/{id}"))["texts"];
        let mut files = vec![page(&server, &format!("/warriors/{id}/source"))];
        let names = ["source", "load_file", "nano_load_file"];
        files.extend(names.iter().filter_map(|name| Some(texts[name].as_str()?.to_owned())));
        for suffix in [Some(""), own.nano.as_ref().map(|_| "-80")].into_iter().flatten() {
            files.push(page(&server, &format!("/load/{id}{suffix}.red")));
            files.push(fs::read_to_string(hill.path(format!("w/{id}{suffix}.red"))).unwrap());
        }
        assert_eq!(files.len(), if own.nano.is_some() { 8 } else { 5 });
        for file in files {
            let read = entry::draft(file.as_bytes(), "").entry.unwrap();
            assert_eq!(Fighter::from(&read), Fighter::from(&own), "{file}");
        }
    }
}

#[test]
fn the_load_file_that_stands_in_for_a_hidden_source_keeps_its_category() {
    let (hill, server) = served();
    let record = hill.record(1);
    let nano = list(&record["standings"]).iter().find(|it| it["category"] == "NW").unwrap();
    let id = nano["warrior"].to_string();
    let fighter = || {
        let source = page(&server, &format!("/warriors/{id}/source"));
        Fighter::from(&entry::draft(source.as_bytes(), "").entry.unwrap())
    };
    let before = fighter();
    hill.ok(&["admin", "hide", &id, "--what", "name", "--reason", "A rude name"]);
    assert_eq!(fighter(), before);
    // Release 0.1.0 stored it with a bare tag.
    let sql = "UPDATE warriors SET source = replace(source, ';redcode-NW', ';redcode');
               UPDATE hill SET edition = edition + 1";
    hill.database().query(sql);
    assert_eq!(fighter(), before);
}

#[test]
fn each_choice_fetches_its_stretch_of_the_ranking() {
    let (hill, server) = served();
    let record = hill.record(1);
    for (choice, ranks) in [
        ("--top 3", 1..=3),
        ("--top 500", 1..=48),
        ("--segment juryo", 17..=32),
        ("--around 30", 21..=40),
        ("--around 2", 1..=20),
        ("--around 48", 29..=48),
    ] {
        let (report, _) = benchmark(&hill, &format!("--hill {} {choice} -r 2", server.url));
        let expected = ranks.map(|rank| {
            let it = list(&record["standings"]).iter().find(|it| it["next_rank"] == rank).unwrap();
            json!([rank, it["warrior"], it["name"], it["category"]])
        });
        assert_eq!(
            rows(&report, "rank warrior name category"),
            Vec::from_iter(expected),
            "{choice}"
        );
    }
}

#[test]
fn a_downloaded_set_gives_the_results_of_a_fetched_one() {
    let (hill, server) = served();
    let (fetched, _) = benchmark(&hill, &format!("--hill {} --segment Makuuchi", server.url));
    assert_eq!(fetched["rounds"], 4, "a bout has the hill's rounds");
    download(&hill, &server, "/api/v1/opponents.tar.gz?segment=makuuchi", "set.tar.gz");
    let (downloaded, _) = benchmark(&hill, "set.tar.gz --hill-rules -r 4");
    let names = "name category wins losses ties won";
    assert_eq!(rows(&downloaded, names), rows(&fetched, names));
}

#[test]
fn a_fetched_set_is_kept_until_the_ranking_changes_and_outlasts_the_hill() {
    let (hill, mut server) = served();
    let choice = format!("--hill {} --top 4", server.url);
    assert_says(&benchmark(&hill, &choice).1, "Fetched set of 4 opponents, as ranked by run 1");
    assert_says(&benchmark(&hill, &choice).1, "Using the kept, and current, set");
    hill.ok(&["run"]);
    let (report, said) = benchmark(&hill, &choice);
    assert_says(&said, "Fetched set of 4 opponents, as ranked by run 2");

    server.stop();
    let (again, said) = benchmark(&hill, &choice);
    assert_says(&said, "does not answer");
    assert_eq!(again, report);
}

#[test]
fn a_kept_opponent_fights_the_same_bout_again() {
    let (hill, server) = served();
    let (report, _) = benchmark(&hill, &format!("--hill {} --top 6 --seed 40", server.url));
    for row in list(&report["opponents"]) {
        let (file, seed) = (row["file"].as_str().unwrap(), row["seed"].to_string());
        let bout: Value =
            hill.ok(&["bout", "mine.red", file, "--seed", &seed, "--json"]).parse().unwrap();
        assert_eq!((&bout["series"], &bout["won"]), (&row["series"], &row["won"]));
    }
}

#[test]
fn tune_takes_its_opponents_from_the_hill() {
    let (hill, server) = served();
    hill.write("step.red", ";redcode-94\nstep equ 0 ;tune 0..9\nadd #step, 3\nmov 2, @2\njmp -2\n");
    let search = format!("tune step.red --hill {} --top 3 --budget 150", server.url);
    let best = succeeds(&mut command(&hill, &search));
    download(&hill, &server, "/api/v1/opponents.tar.gz?top=3", "set.tar.gz");
    assert_says(&best, " step=");
    let local = "tune step.red set.tar.gz --hill-rules -r 4 --budget 150";
    assert_eq!(succeeds(&mut command(&hill, local)), best);
}

#[test]
fn benchmark_reads_the_archive_of_all_sources() {
    let (hill, server) = served();
    download(&hill, &server, "/sources.tar.gz", "all.tar.gz");
    let (report, _) = benchmark(&hill, "all.tar.gz --hill-rules -r 2");
    let found: BTreeSet<_> = rows(&report, "name category").iter().map(Value::to_string).collect();
    let record = hill.record(1);
    let ranked = list(&record["standings"]).iter().map(|it| json!([it["name"], it["category"]]));
    assert_eq!(found, ranked.map(|it| it.to_string()).collect());

    // Under pMARS's settings, those that are longer than -l cannot fight.
    let refusal = hill.fails(&["benchmark", "mine.red", "all.tar.gz", "-l", "20"]);
    assert_says(&refusal, "--skip-bad");
    let (report, said) = benchmark(&hill, "all.tar.gz -l 20 -r 1 --skip-bad");
    assert_eq!(list(&report["opponents"]).len() + said.matches("skipped: ").count(), 48);
}

#[test]
fn a_set_that_the_hill_does_not_have_is_refused_with_the_cause() {
    let (hill, server) = served();
    for (query, words) in [
        ("top=0", "at least 1"),
        ("around=49", "the ranks are 1 to 48"),
        ("segment=sumo", "they are Makuuchi, Juryo"),
        ("segment=maezumo", "the hill ends with Makushita"),
        ("top=3&around=5", "only one of"),
    ] {
        let reply = server.get(&format!("/api/v1/opponents.tar.gz?{query}"));
        assert_eq!(reply.refusal(), "400 invalid");
        assert_says(&reply.text, words);
    }
    let mut beyond =
        command(&hill, &format!("benchmark mine.red --hill {} --around 49", server.url));
    assert_says(&crate::support::fails(&mut beyond), "has no such opponents: there is no rank 49");
}

#[test]
fn the_site_offers_each_kind_of_set() {
    let (_hill, server) = served();
    assert_says(&page(&server, "/"), "href=\"/opponents\"");
    assert_says(&page(&server, "/segments/juryo"), "/api/v1/opponents.tar.gz?segment=juryo");
    let offer = page(&server, "/opponents");
    for words in ["name=\"top\"", "<option>Makushita", "name=\"around\" min=\"1\" max=\"48\""] {
        assert_says(&offer, words);
    }
}
