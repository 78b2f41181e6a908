//! Forecasts against where the same warriors have settled.

use std::{collections::BTreeMap, ops::RangeInclusive};

use crate::{hill, number, post, quantile, run, standings};

const RUNS: i32 = 16;
/// A warrior's truth is its mean rank after so many last runs.
const SETTLED: usize = 6;
/// One warrior in so many is tried, besides the newcomers.
const EVERY: usize = 3;
/// A newcomer's climb counts if it has had so many runs.
const CLIMBING: usize = 10;
const MOST_MEDIAN_ERROR: f64 = 3.0;
/// Per cent of ranges that hold the truth. A sample of this size strays so far from four in five.
const HELD: RangeInclusive<f64> = 73.0..=88.0;

pub fn measure(archive: &str) -> bool {
    let hill = hill().with("SEGMENT_SIZE", "100").with("ROUNDS", "20").with("BUILTIN_POOL", "0");
    hill.ok(&["pool", "import", archive]);
    let (mut careers, mut newcomers) = (BTreeMap::<u64, Vec<f64>>::new(), Vec::new());
    for number_of_run in 1..=RUNS {
        run(&hill);
        for standing in standings(&hill, number_of_run) {
            let id = number(&standing["warrior"]) as u64;
            newcomers.extend((number_of_run > 1 && !careers.contains_key(&id)).then_some(id));
            careers.entry(id).or_default().push(number(&standing["next_rank"]));
        }
    }
    let server = hill.serve();
    let (mut errors, mut widths, mut held) = (Vec::new(), Vec::new(), 0);
    for (&id, ranks) in careers.iter().filter(|it| it.1.len() >= SETTLED).step_by(EVERY) {
        let trial = post(&server, "/api/v1/trial", id);
        let [best, rank, worst, warriors] =
            ["best_rank", "rank", "worst_rank", "warriors"].map(|field| number(&trial[field]));
        let truth = ranks[ranks.len() - SETTLED..].iter().sum::<f64>() / SETTLED as f64;
        errors.push(100.0 * (rank - truth).abs() / warriors);
        widths.push(100.0 * (worst - best) / warriors);
        held += usize::from((best..=worst).contains(&truth.round()));
    }
    let mut misses = Vec::new();
    for id in newcomers.into_iter().filter(|id| careers[id].len() >= CLIMBING) {
        let (trial, ranks) = (post(&server, "/api/v1/trial", id), &careers[&id]);
        let taken = ranks.iter().take_while(|&&rank| rank > number(&trial["worst_rank"])).count();
        // One that is not there yet counts as arriving in the next run.
        misses.push(((taken + 1) as f64 - number(&trial["runs"])).abs());
    }
    let (median, held) = (quantile(&errors, 0.5), 100.0 * held as f64 / errors.len() as f64);
    println!("{} of {} warriors, in per cent of the hill", errors.len(), careers.len());
    println!("Error: median {median:.1}, nine in ten within {:.1}", quantile(&errors, 0.9));
    println!(
        "Range: median width {:.1}; it holds the truth for {held:.0} %",
        quantile(&widths, 0.5)
    );
    println!(
        "Climb of {} newcomers: off by a median {} runs, and four in five by at most {}",
        misses.len(),
        quantile(&misses, 0.5),
        quantile(&misses, 0.8)
    );
    median <= MOST_MEDIAN_ERROR && HELD.contains(&held)
}
