//! The honours, checked against what their words say of the runs' records.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{api, enter, list, page};
use crate::support::{Hill, Server, assert_says};

/// The run, the kind and the warrior.
type Won = BTreeSet<(usize, String, i64)>;

/// What the last of these records gives.
fn derive(records: &[Value], is_newcomer: impl Fn(i64) -> bool) -> Won {
    let number = |value: &Value| value.as_i64().unwrap();
    let (run, mut won) = (records.len(), Won::new());
    let (record, standings) = (&records[run - 1], list(&records[run - 1]["standings"]));
    let rank_after = |record: &Value, id| {
        list(&record["standings"])
            .iter()
            .find(|it| it["warrior"] == id)
            .map(|it| number(&it["next_rank"]))
    };
    let king = records.iter().rev().nth(1).map(|before| {
        list(&before["standings"]).iter().find(|it| it["next_rank"] == 1).unwrap()["warrior"]
            .clone()
    });
    for own in standings {
        let (id, wins) = (number(&own["warrior"]), number(&own["wins"]));
        let stay = |top| {
            records
                .iter()
                .rev()
                .take_while(|it| rank_after(it, id).is_some_and(|rank| rank <= top))
                .count()
        };
        let is_best = |of: &str, by: &dyn Fn(&Value) -> (i64, i64)| {
            standings.iter().filter(|other| other[of] == own[of]).min_by_key(|it| by(it))
                == Some(own)
        };
        let has_beaten_king = list(&record["bouts"]).iter().any(|bout| {
            bout["winner"] == id
                && bout["filler"] != id
                && king
                    .as_ref()
                    .is_some_and(|king| *king != id && list(&bout["warriors"]).contains(king))
        });
        let is_first_run = records[..run - 1].iter().all(|it| rank_after(it, id).is_none());
        let kinds = [
            ("yokozuna", stay(3) == 5),
            ("ozeki", stay(10) == 3),
            ("yusho", is_best("segment", &|it| (-number(&it["wins"]), number(&it["rank"])))),
            ("zensho", wins == 15),
            ("kinboshi", has_beaten_king),
            ("ginosho", is_best("category", &|it| (number(&it["next_rank"]), 0))),
            ("shusse", wins >= 8 && is_first_run && is_newcomer(id)),
        ];
        won.extend(
            kinds.into_iter().filter(|kind| kind.1).map(|kind| (run, kind.0.to_owned(), id)),
        );
    }
    won
}

/// Returns the honours of the first so many runs.
#[track_caller]
pub fn assert_follow_from_the_records(server: &Server, runs: usize) -> Won {
    let records: Vec<_> = (1..=runs).map(|run| api(server, &format!("/runs/{run}"))).collect();
    let (mut shown, mut expected) = (Won::new(), Won::new());
    for run in 1..=runs {
        let newcomers = api(server, &format!("/runs/{run}/summary"))["newcomers"].clone();
        let is_newcomer = |id| list(&newcomers).iter().any(|it| it["warrior"]["id"] == id);
        expected.extend(derive(&records[..run], is_newcomer));
        let honours = api(server, &format!("/honours?run={run}"))["honours"].clone();
        let read = |it: &Value| {
            (run, it["kind"].as_str().unwrap().to_owned(), it["warrior"]["id"].as_i64().unwrap())
        };
        shown.extend(list(&honours).iter().map(read));
    }
    assert_eq!(shown, expected);
    shown
}

/// It only counts down, so the longer count wins every round that is decided.
fn timer(life: u32) -> String {
    format!(";redcode-94\n;name Timer {life}\n;author Clock\ndjn 0, #{life}\n")
}

/// An odd hill of two segments, whose results are known.
fn hill_of_timers() -> Hill {
    let hill = Hill::new().with("BUILTIN_POOL", "0").with("HEAVY_PER_MINUTE", "0");
    (100..135).for_each(|life| hill.write(&format!("pool/{life}.red"), timer(life)));
    hill.ok(&["pool", "import", "pool"]);
    hill
}

#[test]
fn every_kind_of_honour_follows_from_the_records_also_after_a_rerun() {
    let hill = hill_of_timers();
    let server = hill.serve();
    hill.ok(&["run"]);
    let (strong, weak) =
        (enter(&server, &timer(500))["id"].clone(), enter(&server, &timer(5))["id"].clone());
    (0..7).for_each(|_| drop(hill.ok(&["run"])));
    let won = assert_follow_from_the_records(&server, 8);
    assert_eq!(won.iter().map(|honour| &honour.1).collect::<BTreeSet<_>>().len(), 7, "{won:?}");
    let has = |won: &Won, kind: &str, id: &Value| won.iter().any(|it| it.1 == kind && *id == it.2);
    assert_eq!([&strong, &weak].map(|id| has(&won, "shusse", id)), [true, false]);
    assert_says(&page(&server, &format!("/warriors/{strong}")), "<b>Kinboshi</b>");

    hill.ok(&["admin", "disqualify", &strong.to_string(), "--reason", "A check"]);
    hill.ok(&["rerun", "2", "--new-seed", "--reason", "Without it"]);
    assert!(!has(&assert_follow_from_the_records(&server, 8), "kinboshi", &strong));
    assert_eq!(api(&server, &format!("/warriors/{strong}"))["honours"], serde_json::json!([]));
}

#[test]
fn each_honour_is_explained_before_anybody_has_one() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let server = hill.serve();
    let text = page(&server, "/honours");
    assert_eq!(text.matches("Nobody has earned it yet").count(), 7);
    assert_says(&text, "A victory over the reigning King");
    assert_says(&page(&server, "/stables"), "when the first run has finished");
    assert_eq!(server.get("/api/v1/honours?run=1").refusal(), "404 not_found");
}
