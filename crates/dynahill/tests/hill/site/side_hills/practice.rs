//! Practising under a side hill's settings: the presets, `--hill` and the workbench's API.

use serde_json::{Value, json};

use super::candle;
use crate::{
    site::{list, post},
    support::{Hill, Server, assert_says, fails, succeeds},
};

/// It assembles only for the tiny core, and then outlives every candle.
const TINY_IMP: &str = ";name Imp\n;author A\n;assert CORESIZE == 800 && MAXLENGTH == 20\njmp 0\n";

fn tiny_hill() -> (Hill, Server) {
    let hill = Hill::of_a_club();
    hill.organise("open koth --preset tiny --rounds 7 --pspace false");
    hill.write("imp.red", TINY_IMP);
    hill.write("candles/small.red", candle("Small", 100));
    hill.write("candles/tall.red", candle("Tall", 300));
    hill.organise("stock koth candles");
    let server = hill.serve();
    (hill, server)
}

#[test]
fn a_preset_is_its_pmars_options_and_a_flag_overrides_it() {
    let hill = Hill::new();
    hill.write(
        "shown.red",
        ";assert 1\ndat CORESIZE-1, MAXCYCLES/1000\ndat MAXPROCESSES/8, MAXLENGTH\n",
    );
    let listed = |flags: &str| {
        hill.ok(&format!("mars -r 0 {flags} shown.red").split(' ').collect::<Vec<_>>())
    };
    assert_eq!(listed("--preset tiny"), listed("-s 800 -c 8000 -p 800 -l 20"));
    assert_eq!(listed("-p 16 --preset=94x"), listed("-s 55440 -c 500000 -p 16 -l 200"));
    assert_ne!(listed("--preset lp"), listed("-b"));
    hill.write("loader.red", "ldp 1, 2\n");
    assert_says(&hill.fails(&["mars", "--preset", "94nop", "loader.red"]), "no p-space");
    assert_says(&hill.fails(&["mars", "--preset", "huge", "loader.red"]), "one of 94, 94nop");
}

#[test]
fn benchmark_and_tune_take_a_preset_or_a_side_hill() {
    let (hill, server) = tiny_hill();
    let url = format!("{}/hills/koth", server.url);
    let command = |words: &str| {
        let mut command = hill.command(&words.split(' ').collect::<Vec<_>>());
        command.env("XDG_CACHE_HOME", hill.path("cache"));
        command
    };
    let report = |words: &str| {
        succeeds(&mut command(&format!("benchmark imp.red --json {words}")))
            .parse::<Value>()
            .unwrap()
    };
    assert_eq!(report("candles --preset tiny")["score"], 300.0);
    let fetched = report(&format!("--hill {url}"));
    assert_eq!(
        json!([fetched["rounds"], fetched["wins"], fetched["opponents"][0]["name"]]),
        json!([7, 14, "Tall"])
    );

    let misspelt = fails(&mut command(&format!("benchmark imp.red --hill {url}x")));
    assert_says(&misspelt, "there is no side hill `kothx`; the open side hill is koth");
    hill.write("loader.red", "ldp 1, 2\n");
    assert_says(&fails(&mut command(&format!("benchmark loader.red --hill {url}"))), "no p-space");
    hill.write(
        "template.red",
        ";assert CORESIZE == 800\nlife equ 50 ;tune one of 50 200 400\ndjn 0, #life\n",
    );
    for opponents in [format!("--hill {url}"), "candles --preset tiny".to_owned()] {
        let best = succeeds(&mut command(&format!("tune template.red --budget 5000 {opponents}")));
        assert!(
            best.starts_with("300.0 ") && best.lines().next().unwrap().ends_with("400"),
            "{best}"
        );
    }
}

#[test]
fn the_workbench_fights_a_member_under_its_hills_settings() {
    let (_hill, server) = tiny_hill();
    let assembled = post(&server, "/api/v1/workbench/assemble?hill=koth", TINY_IMP).parsed();
    assert_eq!(
        (&assembled["listing"]["core_size"], &assembled["problems"]),
        (&json!(800), &json!([]))
    );
    let (own, member) = (json!({"source": TINY_IMP}), json!({"id": 2, "hill": "koth"}));
    let request = json!({"hill": "koth", "warrior": own, "opponent": member, "round": 7});
    let record = post(&server, "/api/v1/workbench/record", request.to_string()).parsed();
    assert_eq!(
        json!([record["core_size"], record["rounds"], record["result"]]),
        json!([800, 7, "first"])
    );
    let request = json!({"hill": "koth", "warrior": member, "opponents": [own], "rounds": 3});
    let autopsy = post(&server, "/api/v1/workbench/autopsy", request.to_string()).parsed();
    assert_eq!((&autopsy["self_inflicted"], list(&autopsy["bouts"]).len()), (&json!(3), 1));
}
