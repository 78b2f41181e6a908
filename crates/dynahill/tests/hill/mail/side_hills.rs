//! Entering side hills by mail.

use serde_json::{Value, json};

use super::{ask, hill, word_after};
use crate::support::{Hill, Server, assert_says, warrior};

fn with_hills(openings: &[&str]) -> (Hill, Server) {
    let hill = hill();
    for opening in openings {
        hill.organise(&format!("open {opening} --rounds 4"));
    }
    let server = hill.serve();
    (hill, server)
}

fn tagged(tag: &str, name: &str) -> String {
    warrior(name, 11 + name.len() as u32).replace(";redcode-94", &format!(";redcode-{tag}"))
}

fn names(server: &Server, hill: &str) -> Value {
    let view = server.decided(hill);
    let all = [&view["table"], &view["entries"]].map(|list| list.as_array().unwrap().iter());
    all.into_iter().flatten().map(|warrior| warrior["name"].clone()).collect()
}

#[test]
fn the_answer_to_a_challenger_has_its_result() {
    let (hill, server) = with_hills(&["koth --preset 94nop --size 3"]);
    hill.organise("stock koth --house 3");
    let answer = ask(&hill, "one", &(warrior("Pebble", 2364) + ";hill koth"));
    let challenge =
        &server.get("/api/v1/hills/koth/warriors/4").text.parse::<Value>().unwrap()["challenge"];
    let (rank, score) = (&challenge["rank"], challenge["score"].as_f64().unwrap());
    assert_says(&answer, &format!("It took rank {rank}, with a score of {score:.1}"));
    assert_says(&answer, "Won  Lost  Tied");
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}

#[test]
fn a_test_gets_the_whole_result_and_enters_nothing() {
    let (hill, server) = with_hills(&["koth --preset tiny"]);
    let answer = ask(&hill, "one", &tagged("tiny test", "Pebble"));
    assert_says(&answer, "It would take rank 1");
    assert_eq!(names(&server, "koth"), json!([]));
}

#[test]
fn another_hills_tag_means_the_one_open_hill_of_that_preset() {
    let (hill, server) = with_hills(&[
        "small --preset tiny",
        "a --preset 94x",
        "b --preset 94x",
        "usual --preset 94",
    ]);
    let body = [tagged("tiny", "Tiny"), tagged("94x", "Large"), tagged("94", "Dynamo")].join("\n");
    let answer = ask(&hill, "one", &body);
    assert_says(&answer, "the tag `94x` is another hill's");
    assert_says(&answer, "usual (94), b (94x), a (94x), small (tiny)");
    assert_eq!([names(&server, "small"), names(&server, "usual")], [json!(["Tiny"]), json!([])]);
    assert_says(&server.get("/api/v1/entries").text, "Dynamo");

    hill.organise("close a");
    ask(&hill, "two", &tagged("94x", "Large"));
    assert_eq!(names(&server, "b"), json!(["Large"]));
}

#[test]
fn a_line_above_the_warriors_sends_them_all_and_its_code_is_never_published() {
    let (hill, server) = with_hills(&["cup --preset 94 --deadline 1h --code sesame"]);
    let body = |line| {
        format!("{line}\n{}\n{};hill cup sesame", tagged("94", "One"), tagged("94", "Other"))
    };
    assert_says(
        &ask(&hill, "one", &body(";hill cup sesame")),
        "It stays sealed until the deadline",
    );
    assert_eq!(names(&server, "cup"), json!(["One", "Other"]));
    hill.organise("close cup");
    assert!(!server.get("/hills/cup/warriors/2").text.contains("sesame"));
}

#[test]
fn a_misspelt_hill_or_a_wrong_code_publishes_nothing() {
    let (hill, server) = with_hills(&["cup --preset 94 --deadline 1h --code sesame"]);
    assert_says(
        &ask(&hill, "one", &(warrior("One", 5) + ";hill cpu")),
        "there is no side hill `cpu`; the open side hill is cup",
    );
    assert_says(
        &ask(&hill, "two", &(warrior("One", 5) + ";hill cup barley")),
        "not the invitation code",
    );
    assert_eq!(
        (names(&server, "cup"), server.get("/api/v1/entries").text),
        (json!([]), "[]".to_owned())
    );
}

#[test]
fn a_kill_with_a_warrior_is_one_step_and_never_reaches_the_dynahill() {
    let (hill, server) = with_hills(&["koth --preset 94"]);
    let own = |step, lines: &str| warrior("Pebble", step) + ";password flint\n" + lines;
    ask(&hill, "dynahill", &own(1, ""));
    let key = word_after(&ask(&hill, "first", &own(2, ";hill koth")), "Key       ").to_owned();
    let broken = own(3, ";hill koth\n;kill Pebble").replace("jmp loop", "jmp lopp");
    ask(&hill, "broken", &broken);
    assert_says(&ask(&hill, "second", &own(3, ";hill koth\n;kill Pebble")), "Replaces  warrior 1");
    assert_says(&ask(&hill, "status", ";status"), "Pebble on koth: rank 1");

    assert_says(
        &ask(&hill, "old-key", &format!(";hill koth\n;kill Pebble {key}")),
        "Nothing was retired",
    );
    assert_says(
        &ask(&hill, "kill", ";hill koth\n;kill Pebble\n;password flint"),
        "Warrior 2 has left koth",
    );
    assert_eq!(names(&server, "koth"), json!([]));
    assert_says(&server.get("/api/v1/entries").text, "Pebble");
}

#[test]
fn without_side_hills_a_hill_line_is_the_comment_that_it_always_was() {
    let (hill, _server) = with_hills(&[]);
    assert_says(&ask(&hill, "one", &(warrior("Pebble", 5) + ";hill climber")), "Accepted: Pebble");
}
