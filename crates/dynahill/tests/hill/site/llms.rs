//! `/llms.txt`, followed as a language model would follow it.

use std::process::Command;

use serde_json::Value;

use crate::support::{Hill, assert_says, succeeds};

#[test]
fn its_commands_check_challenge_forecast_and_enter_its_warrior() {
    let hill = Hill::new();
    let server = hill.serve();
    hill.database().wait_for("EXISTS (SELECT FROM founding)");
    let guide = server.get("/llms.txt").text;
    assert!(guide.starts_with("# DynaHill\n\n> ") && !guide.contains(":8080"), "{guide}");
    assert_says(&guide, "a bout has 4 rounds");
    assert_says(&guide, "| DJN | Decrements B");

    let warrior = guide.split("```redcode\n").nth(1).unwrap().split("```").next().unwrap();
    hill.write("warrior.red", warrior.replace("Your Name", "Test Author"));
    for (route, field) in
        [("check", "accepted"), ("challenge", "won"), ("trial", "rank"), ("entries", "key")]
    {
        let address = format!("{}/api/v1/{route}", server.url);
        let command = guide.lines().find(|it| it.starts_with("curl") && it.contains(&address));
        let mut shell = Command::new("sh");
        shell.args(["-c", command.unwrap()]).current_dir(hill.path("")).env("no_proxy", "*");
        let reply: Value = succeeds(&mut shell).parse().unwrap();
        assert!(!reply[field].is_null(), "{route}: {reply}");
    }
}

#[test]
fn a_server_of_side_hills_leaves_out_the_dynahill() {
    let hill = Hill::of_a_club();
    let guide = hill.serve().get("/llms.txt").text;
    assert_says(&guide, "### Matches and scores");
    assert!(!guide.contains("### Forecasts") && !guide.contains("/api/v1/entries"), "{guide}");
}
