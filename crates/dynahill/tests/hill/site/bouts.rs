//! That a bout's commands and replays give what its record says.

use serde_json::json;

use super::{api, list, page};
use crate::support::{Hill, assert_says};

/// Nanos, '88 code and p-space all meet on a hill of 16, where everyone fights everyone.
pub fn mixed_hill() -> Hill {
    let hill =
        Hill::new().with("BUILTIN_POOL", "12").with("ROUNDS", "6").with("HEAVY_PER_MINUTE", "0");
    let sources = [
        "NW\nspl 0\nmov 2, <-3\ndjn -1, <-9",
        "NW\nspl #5\nmov.i 3, }7\njmp -1",
        "88\nadd #2365, 3\nmov 2, @2\njmp -2\ndat #0, #0",
        "PW\nldp.ab #1, 1\nadd #1, #0\nstp.b -1, #1\nmod #2, -2\njmz 2, -3\ndat 0, 0\nmov 0, 1",
    ];
    for (index, source) in sources.iter().enumerate() {
        hill.write(&format!("mixed/{index}.red"), format!(";redcode-{source}\n"));
    }
    hill.ok(&["pool", "import", "mixed"]);
    hill.ok(&["run"]);
    hill
}

/// One bout for each pair of categories that the imports of [`mixed_hill`] make special.
pub fn special_bouts(hill: &Hill) -> Vec<serde_json::Value> {
    let record = hill.record(1);
    let id = |name: &str| {
        list(&record["standings"]).iter().find(|it| it["name"] == name).unwrap()["warrior"].clone()
    };
    let bout = |pair: [&str; 2]| {
        let has_both = |bout: &&serde_json::Value| {
            pair.iter().all(|name| list(&bout["warriors"]).contains(&id(name)))
        };
        list(&record["bouts"]).iter().find(has_both).unwrap().clone()
    };
    [["0", "1"], ["0", "3"], ["1", "2"], ["2", "3"]].map(bout).into()
}

#[test]
fn the_published_commands_and_the_replays_give_the_recorded_results() {
    let hill = mixed_hill();
    let server = hill.serve();
    for recorded in special_bouts(&hill) {
        let path = format!("/bouts/{}", recorded["id"]);
        let (bout, rounds) = (api(&server, &path), api(&server, &format!("{path}/rounds")));
        assert_eq!(bout["winner"], recorded["winner"]);
        for file in list(&bout["load_files"]).iter().filter_map(|file| file.as_str()) {
            hill.write(file, page(&server, &format!("/load/{file}")));
        }
        let mut results = list(&rounds);
        for (series, expected) in list(&bout["series"]).iter().zip(list(&recorded["series"])) {
            let command = series["command"].as_str().unwrap();
            assert_says(&page(&server, &path), command);
            let printed = hill.ok(&command.replace("pmars", "mars").split(' ').collect::<Vec<_>>());
            let line = printed.split_once("Results:").unwrap().1.lines().next().unwrap();
            let tally: Vec<u32> = line.split_whitespace().map(|it| it.parse().unwrap()).collect();
            let losses = if expected["copies"] == 1 { tally[1] } else { tally[tally.len() - 1] };
            assert_eq!(json!([tally[0], losses]), expected["wins"], "{command}");

            let own;
            (own, results) = results.split_at(expected["rounds"].as_u64().unwrap() as usize);
            let wins = ["first", "second"].map(|side| own.iter().filter(|it| *it == side).count());
            assert_eq!(json!(wins), expected["wins"]);
        }
        for (round, result) in (1..).zip(list(&rounds)) {
            assert_eq!(&api(&server, &format!("{path}/rounds/{round}"))["result"], result);
        }
        assert_eq!(server.get(&format!("/api/v1{path}/rounds/7")).refusal(), "404 not_found");
    }
}
