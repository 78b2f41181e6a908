//! Every match is its pMARS command, and every table follows from its matches.

use std::collections::BTreeMap;

use hill::side::PRESETS;
use serde_json::{Value, json};

use super::{candle, column};
use crate::{
    site::{api, list, page},
    support::{Hill, Server, assert_says},
};

fn numbers(list_of: &Value) -> Vec<u64> {
    list(list_of).iter().map(|number| number.as_u64().unwrap()).collect()
}

/// Plays a match as a visitor would, and returns each warrior's score and the last line's results.
fn played(hill: &Hill, server: &Server, name: &str, fought: &Value) -> (Vec<u64>, Vec<Vec<u64>>) {
    let mut words: Vec<String> = ["mars"].map(str::to_owned).into();
    words.extend(fought["pmars_options"].as_str().unwrap().split(' ').map(str::to_owned));
    for id in list(&fought["warriors"]) {
        hill.write(&format!("{id}.red"), page(server, &format!("/hills/{name}/load/{id}.red")));
        words.push(format!("{id}.red"));
    }
    let printed = hill.ok(&words.iter().map(String::as_str).collect::<Vec<_>>());
    let after = |word: &str| -> Vec<Vec<u64>> {
        let rests = printed.lines().filter_map(|line| Some(line.rsplit_once(word)?.1));
        rests.map(|rest| rest.split_whitespace().map(|it| it.parse().unwrap()).collect()).collect()
    };
    (after(" scores ").concat(), after("Results:"))
}

fn assert_exact(hill: &Hill, server: &Server, name: &str, members: usize) {
    let view = server.decided(name);
    let (matches, is_melee) = (list(&view["matches"]), view["rules"]["melee"] == true);
    assert_eq!(matches.len(), if is_melee { 1 } else { members * (members - 1) / 2 }, "{name}");
    let mut points = BTreeMap::new();
    for fought in matches {
        let (scores, results) = played(hill, server, name, fought);
        let (wins, ties) = (numbers(&fought["wins"]), fought["ties"].as_u64().unwrap());
        assert_eq!(scores, numbers(&fought["points"]), "{name}: {fought}");
        match is_melee {
            true => assert_eq!(results.iter().map(|it| it[0]).collect::<Vec<_>>(), wins),
            false => assert_eq!(results, [[wins[0], wins[1], ties]], "{name}: {fought}"),
        }
        for (id, score) in numbers(&fought["warriors"]).into_iter().zip(scores) {
            *points.entry(id).or_insert(0) += score;
        }
    }

    let rounds =
        view["rules"]["rounds"].as_f64().unwrap() * if is_melee { 1 } else { members - 1 } as f64;
    let mut expected: Vec<_> = points.into_iter().collect();
    expected.sort_by_key(|&(id, points)| (std::cmp::Reverse(points), id));
    assert_eq!(list(&view["table"]).len(), members);
    for ((rank, line), (id, points)) in (1..).zip(list(&view["table"])).zip(expected) {
        assert_eq!([&line["rank"], &line["warrior"]], [rank, id], "{name}");
        assert!(
            (line["score"].as_f64().unwrap() - 100.0 * points as f64 / rounds).abs() < 1e-9,
            "{name}"
        );
    }
}

#[test]
fn under_each_preset_every_match_is_its_pmars_command_and_the_table_their_sum() {
    let hill = Hill::of_a_club();
    let server = hill.serve();
    for preset in PRESETS {
        let (name, rounds) = (preset.name, if preset.all_openings { "" } else { " --rounds 6" });
        hill.organise(&format!("open {name} --preset {name} --size 3{rounds}"));
        // Two of them are pushed off, so the table has had matches taken out of it as well.
        hill.organise(&format!("stock {name} --house 5"));
        assert_exact(&hill, &server, name, 3);
    }
    assert_says(
        api(&server, "/hills/nano")["matches"][0]["pmars_options"].as_str().unwrap(),
        "-r 142 ",
    );
}

#[test]
fn p_space_lasts_through_a_match_under_single_settings() {
    let hill = Hill::of_a_club();
    hill.organise("open odd --preset 94 --core-size 997 --cycles 3000 --processes 7 --length 30 --distance 41 --pspace-size 5 --rounds 9");
    let server = hill.serve();
    // It lives only in every other round.
    let code = "ldp #1, 4\nsub.b 3, 2\nstp.b 1, #1\njmn 0, #1\ndat 0, 0\n";
    server.challenge("odd", &format!(";name Blinker\n;author A\n;assert PSPACESIZE == 5\n{code}"));
    server.challenge("odd", &candle("Long", 900));
    server.challenge("odd", &candle("Short", 20));
    assert_exact(&hill, &server, "odd", 3);
    let options = api(&server, "/hills/odd/matches/1-2")["pmars_options"].to_string();
    assert_says(&options, "-r 9 -s 997 -c 3000 -p 7 -l 30 -d 41 -S 5 -F ");
    assert_eq!(api(&server, "/hills/odd/matches/2-1")["wins"], json!([4, 5]));
}

#[test]
fn a_melee_contest_is_one_battle_of_all() {
    let hill = Hill::of_a_club();
    hill.organise("open brawl --preset 94m --rounds 8 --deadline 1h");
    hill.organise("stock brawl --house 7");
    hill.organise("close brawl");
    assert_exact(&hill, &hill.serve(), "brawl", 7);
}

#[test]
fn the_replayed_rounds_are_those_of_the_match_for_any_warrior_of_a_melee() {
    let hill = Hill::of_a_club();
    let server = hill.serve();
    for (name, preset) in [("duels", "nano"), ("melee", "tiny --melee --rounds 30")] {
        hill.organise(&format!("open {name} --preset {preset}"));
        hill.organise(&format!("stock {name} --house 4"));
        for fought in list(&server.decided(name)["matches"]) {
            let path = format!("/hills/{name}/matches/{}", fought["id"].as_str().unwrap());
            let watched = if name == "melee" { 4 } else { 1 };
            for (place, id) in list(&fought["warriors"]).iter().enumerate().take(watched) {
                let results = api(&server, &format!("{path}/rounds?warrior={id}"));
                let count = |kind| list(&results).iter().filter(|it| **it == kind).count();
                assert_eq!(
                    [&fought["wins"][place], &fought["losses"][place]],
                    [count("first"), count("second")]
                );
                let record = api(&server, &format!("{path}/rounds/17/record?warrior={id}"));
                assert_eq!(record["result"], results[16]);
                assert_eq!(
                    api(&server, &format!("{path}/autopsy/0?warrior={id}"))["lost"],
                    count("second")
                );
            }
        }
    }
}

#[test]
fn an_infinite_hill_keeps_everyone_and_pages_its_matches() {
    let hill = Hill::of_a_club();
    hill.organise("open all --preset tiny --size infinite --rounds 1");
    (1..=102)
        .for_each(|life| hill.write(&format!("candles/{life:03}.red"), candle("Candle", 2 * life)));
    hill.organise("stock all candles");
    let server = hill.serve();
    let pages = [1, 2].map(|page| api(&server, &format!("/hills/all?page={page}")));
    assert_eq!(column(&pages[0], "warrior"), (1..=102).rev().collect::<Value>());
    assert_eq!(pages.each_ref().map(|page| page["next_page"].clone()), [json!(2), Value::Null]);
    let ids = pages.iter().flat_map(|page| list(&page["matches"])).map(|it| it["id"].to_string());
    assert_eq!(ids.collect::<std::collections::HashSet<_>>().len(), 102 * 101 / 2);
    assert_says(&page(&server, "/hills/all?page=2"), "These are the first 32");
}
