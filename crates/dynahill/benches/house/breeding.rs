//! Fifty runs of a hill whose reserve is spent after the first.

use std::{collections::BTreeSet, fs, ops::RangeInclusive};

use hill::{Bout, Fighter, Format, Length, Seed};
use rayon::prelude::*;
use serde_json::Value;

use crate::{
    archive::{number, run, standings},
    support::{Hill, wait_for},
};

const RUNS: i32 = 50;
const WARRIORS: usize = 116;
/// A second hill is killed in the breeding before each of these runs, and compared up to the last.
const KILLED: [i32; 3] = [2, 3, 5];
/// The last are still climbing from the bottom, so those that have settled are measured too.
const LATE: [RangeInclusive<i32>; 2] = [26..=40, 41..=50];
const BOUTS_EACH: u64 = 4;

pub fn measure(_archive: &str) -> bool {
    let hill = small_hill();
    let database = hill.database();
    let mut known = BTreeSet::new();
    let mut is_steady = true;
    for number_of_run in 1..=RUNS {
        run(&hill);
        hill.ok(&["verify", &number_of_run.to_string()]);
        let standings = standings(&hill, number_of_run);
        let joined = standings.iter().filter(|it| known.insert(it["warrior"].as_i64())).count();
        is_steady &= standings.len() == WARRIORS && (joined == 4 || number_of_run == 1);
    }
    println!(
        "{RUNS} runs verify. Four joined each, and the hill stayed at {WARRIORS}: {is_steady}"
    );
    println!(
        "Rounds played in breeding, of those allowed: {}",
        database.query("SELECT sum(rounds) || ' of ' || sum(budget) FROM broods")
    );
    for number_of_run in [1, RUNS] {
        let kinds = database.query(&format!(
            "SELECT count(DISTINCT category) || ' categories, ' || count(DISTINCT split_part(strategy, ', ', 1))
                || ' families, ' || count(*) FILTER (WHERE evolver IS NULL) || ' of the pool'
             FROM standings JOIN warriors ON id = warrior WHERE revision_id = {number_of_run}001"
        ));
        println!("Run {number_of_run}: {kinds}");
    }

    let [founders, today] = [1, RUNS].map(|number_of_run| ranking(&hill, number_of_run));
    let beats_founders = |runs: RangeInclusive<i32>| {
        let born = |one: &Value| {
            database.query(&format!("SELECT run FROM births WHERE warrior = {}", one["warrior"]))
        };
        let is_meant = |one: &Value| born(one).parse().is_ok_and(|run| runs.contains(&run));
        let pairs = today.iter().zip(&founders).filter(|(late, _)| is_meant(&late.0));
        let pairs = Vec::from_iter(pairs.map(|(late, founder)| [&late.1, &founder.1]));
        let [won, lost] = bouts(&pairs);
        println!(
            "{} bred for runs {runs:?}, against run 1's warrior of the same rank: {won} won, {lost} lost",
            pairs.len()
        );
        won > lost
    };
    let is_better = LATE.map(beats_founders) == [true; 2];
    let is_repeatable = survives_kills(&hill);
    println!(
        "With `kill -9` in the breeding before runs {KILLED:?}, the records are the same: {is_repeatable}"
    );
    is_steady && is_better && is_repeatable
}

fn small_hill() -> Hill {
    crate::hill().with("BUILTIN_POOL", &WARRIORS.to_string())
}

/// The order after a run.
fn ranking(hill: &Hill, run: i32) -> Vec<(Value, Fighter)> {
    hill.ok(&["export", &run.to_string(), "--warriors", "code"]);
    let mut standings = standings(hill, run);
    standings.sort_by_key(|standing| number(&standing["next_rank"]) as u32);
    let with_code = |standing: Value| {
        let file = fs::read(hill.path(format!("code/{}.red", standing["warrior"])));
        let fighter = forge::candidate::fighter(&file.expect("it was exported"));
        (standing, fighter.expect("a load file assembles"))
    };
    standings.into_iter().map(with_code).collect()
}

/// The victories of each side, in bouts of 250 rounds.
fn bouts(pairs: &[[&Fighter; 2]]) -> [usize; 2] {
    let winner = |index: u64| {
        let pair = pairs[(index / BOUTS_EACH) as usize];
        let order = Format::load_order([0, 1], |&side| pair[side].category);
        let dice = Seed([0; 32]).dice("bout", index);
        let bout = Bout::fight(order.map(|side| pair[side]), 250, Length::UntilCertain, dice);
        bout.expect("the hill's warriors can fight").winner.map(|side| order[side])
    };
    let winners: Vec<_> =
        (0..BOUTS_EACH * pairs.len() as u64).into_par_iter().filter_map(winner).collect();
    [0, 1].map(|side| winners.iter().filter(|&&winner| winner == side).count())
}

fn survives_kills(undisturbed: &Hill) -> bool {
    let hill = small_hill().with("THREADS", "1");
    let database = hill.database();
    let is_same = |number: i32| {
        if KILLED.contains(&number) {
            let mut process = hill.spawn(&["run"]);
            let is_in_hand = format!(
                "SELECT EXISTS (SELECT FROM graphile_worker.jobs WHERE key = 'brood/{number}' AND locked_at IS NOT NULL)"
            );
            wait_for("a brood in hand", || (database.query(&is_in_hand) == "t").then_some(()));
            process.kill();
            assert_eq!(
                database.query(&format!("SELECT rounds IS NULL FROM broods WHERE run = {number}")),
                "t"
            );
        }
        run(&hill);
        hill.record(number) == undisturbed.record(number)
    };
    (1..=KILLED[2] + 1).all(is_same)
}
