//! Challenges by mail.

use serde_json::Value;

use super::{ask, hill, word_after};
use crate::support::{Server, assert_says, warrior};

fn best(server: &Server) -> Vec<Value> {
    let found: Value = server.get("/api/v1/warriors").text.parse().unwrap();
    found["items"].as_array().unwrap().clone()
}

fn rounds(answer: &str) -> String {
    let bout: Value = answer.parse().unwrap();
    format!("{} won, {} lost, {} tied", bout["wins"], bout["losses"], bout["ties"])
}

#[test]
fn a_warrior_challenges_by_name_by_number_and_the_king_and_is_not_entered() {
    let hill = hill().with("ROUNDS", "20");
    hill.ok(&["run"]);
    let server = hill.serve();
    let (best, source) = (best(&server), warrior("Pebble", 2364));
    let name = best[1]["name"].as_str().unwrap();
    let lines = format!(";challenge the King\n;challenge {}\n", name.to_uppercase());
    let answer = ask(&hill, "one", &format!(";challenge {}\n\n{source}{lines}", best[2]["id"]));
    for opponent in &best[..3] {
        let path = format!("/api/v1/challenge?opponent={}", opponent["id"]);
        let bout = server.request("POST", &path, &[], source.as_bytes()).unwrap().text;
        let heading = format!("Challenge: Pebble against {}", opponent["name"].as_str().unwrap());
        let own = answer.split("\n\n\n").find(|part| part.contains(&heading));
        assert_says(own.unwrap_or_else(|| panic!("no `{heading}` in:\n{answer}")), &rounds(&bout));
    }
    assert_says(&answer, "Nothing was entered or published");
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}

#[test]
fn two_published_warriors_fight_and_the_answer_has_their_page() {
    let hill = hill();
    hill.ok(&["run"]);
    let server = hill.serve();
    let id = &best(&server)[5]["id"];
    let answer = ask(&hill, "one", &format!(";redcode-94\n;challenge {id} VS King"));
    let page = format!("/challenges/{}", word_after(&answer, "/challenges/"));
    assert_says(&page, &format!("/challenges/{id}/"));
    assert_says(&answer, &rounds(&server.get(&format!("/api/v1{page}")).text));
}

#[test]
fn only_the_warrior_that_challenges_is_kept_out_even_if_its_opponent_is_unknown() {
    let hill = hill();
    let _server = hill.serve();
    let body = format!("{}\n{};challenge Rok\n", warrior("Rock", 11), warrior("Pebble", 12));
    let answer = ask(&hill, "one", &body);
    assert_says(&answer, "No challenge: Rok");
    assert_says(&answer, "no warrior has the name or number `Rok`");
    assert_says(&answer, "Accepted: Rock");
    assert_says(&answer, "Tested: Pebble");
    assert_says(&ask(&hill, "two", ";challenge Rock"), "holds no warrior to challenge with");
    let broken = warrior("Stone", 13).replace("jmp loop", "jmp lopp") + ";challenge Rock";
    assert_says(&ask(&hill, "three", &broken), "its challenger is refused");
}

#[test]
fn the_attached_load_file_lets_a_nano_fight_its_melee_again() {
    let hill = hill().with("ROUNDS", "20");
    let server = hill.serve();
    ask(&hill, "one", &warrior("Rock", 11));
    let nano = ";redcode-NW\n;name Mite\n;author Test Author\n;assert CORESIZE == 80\n\
        spl 0\nmov 2, <-3\ndjn -1, <-9\n;challenge Rock";
    let answer = ask(&hill, "two", nano);
    let attached = &answer[answer.find("\n;redcode-NW").expect("a file is attached")..];
    hill.write(word_after(&answer, "the attached ").trim_end_matches(')'), attached);
    let file = word_after(&answer, "/load/");
    hill.write(file, server.get(&format!("/load/{file}")).text);
    let deaths = |line: &str| -> Option<u32> {
        let options: Vec<_> = line.strip_prefix("  pmars ")?.split(' ').collect();
        let printed = hill.ok(&[&["mars"], &options[..]].concat());
        printed.split_once("Results:")?.1.lines().next()?.split_whitespace().last()?.parse().ok()
    };
    let wins: Vec<_> = answer.lines().filter_map(deaths).collect();
    assert_says(&answer, &format!("Rounds    {} won", wins[0] + wins[1]));
}
