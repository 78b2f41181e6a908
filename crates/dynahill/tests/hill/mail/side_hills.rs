//! Entering side hills by mail.

use serde_json::{Value, json};

use super::{ask, hill, ingest, letter, word_after};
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

#[test]
fn a_line_that_touches_two_warriors_sends_neither_anywhere() {
    let (hill, server) = with_hills(&["cup --preset 94 --deadline 1h", "koth --preset 94"]);
    let body =
        |gap| format!(";hill cup\n{}{gap};hill koth\n{}", warrior("Secret", 1), warrior("Open", 2));
    let answer = ask(&hill, "one", &body(""));
    assert_eq!(answer.matches("leave an empty line between them").count(), 2, "{answer}");
    ask(&hill, "two", &body("\n"));
    assert_eq!(
        [names(&server, "cup"), names(&server, "koth")],
        [json!(["Secret"]), json!(["Open"])]
    );
}

#[test]
fn each_attached_file_goes_to_the_hill_of_its_own_first_line() {
    let (hill, server) = with_hills(&["cup --preset 94 --deadline 1h", "koth --preset 94"]);
    let file = |name: &str, line: &str| {
        let source = tagged("94", name);
        format!("--cut\nContent-Disposition: attachment; filename={name}.red\n\n{line}{source}\n")
    };
    let files = [file("Open", ";hill koth\n"), file("Secret", ";hill cup\n"), file("Usual", "")];
    let mail = letter("one", &(files.concat() + "--cut--"));
    ingest(&hill, &format!("Content-Type: multipart/mixed; boundary=cut\n{mail}"));
    assert_eq!(
        [names(&server, "cup"), names(&server, "koth")],
        [json!(["Secret"]), json!(["Open"])]
    );
    assert_says(&server.get("/api/v1/entries").text, "Usual");
}

#[test]
fn a_kill_outside_the_warriors_follows_them_or_else_does_nothing() {
    let (hill, server) = with_hills(&["koth --preset 94"]);
    let own = |name, step, line: &str| warrior(name, step) + ";password flint\n" + line + "\n\n";
    ask(&hill, "first", &(own("Pebble", 1, "") + &own("Pebble", 2, ";hill koth")));
    let kill = ";kill Pebble\n;password flint\n";
    let mixed = format!("{kill}{}{}", own("Rock", 3, ""), own("Stone", 4, ";hill koth"));
    assert_says(&ask(&hill, "mixed", &mixed), "it is not clear which hill it is for");
    let answer = ask(&hill, "plain", &format!("{kill}{}", own("Pebble 2", 5, ";hill koth")));
    assert_says(&answer, "Replaces  warrior 1");
    assert_says(&server.get("/api/v1/entries").text, "Pebble");
}

#[test]
fn a_kill_in_a_refused_warrior_makes_room_for_no_other() {
    let (hill, server) = with_hills(&["koth --preset 94"]);
    let opening = ";hill koth\n;password flint\n";
    ask(&hill, "first", &format!("{opening}{}", warrior("Old", 1)));
    let broken = warrior("Old 2", 3).replace("jmp loop", "jmp lopp") + ";kill Old";
    assert_says(
        &ask(&hill, "second", &format!("{opening}{}\n{broken}", warrior("Other", 2))),
        "Accepted: Other",
    );
    assert_eq!(server.decided("koth")["members"], 2);
}

#[test]
fn a_line_with_a_blank_counts_if_it_names_a_hill_and_no_route_publishes_it() {
    let hill = hill();
    hill.ok(&[
        "hills",
        "open",
        "koth",
        "--preset",
        "94",
        "--code",
        "open sesame",
        "--reason",
        "A test",
    ]);
    let server = hill.serve();
    let source = warrior("Guest", 1)
        .replace(";assert", "; hill climbing found this\n; hill koth open sesame\n;assert");
    ask(&hill, "one", &source);
    server.request("POST", "/api/v1/entries", &[], source.as_bytes()).unwrap();
    for path in ["/api/v1/hills/koth/warriors/1", "/api/v1/warriors/17"] {
        let shown = server.get(path).text;
        assert!(shown.contains("hill climbing") && !shown.contains("sesame"), "{shown}");
    }
}
