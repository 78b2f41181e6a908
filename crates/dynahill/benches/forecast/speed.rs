//! How long forecasts and challenges take on a hill of full size.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{hill, number, post, quantile, run, standings};

const FORECASTS: usize = 40;
const CHALLENGES: usize = 400;
const UNSTYLED: &str =
    "SELECT count(*) FROM warriors LEFT JOIN styles ON warrior = id WHERE style IS NULL";

pub fn measure(archive: &str) -> bool {
    let hill = hill().with("SEGMENT_SIZE", "400").with("BUILTIN_POOL", "1000");
    hill.ok(&["pool", "import", archive]);
    run(&hill);
    let ids: Vec<_> = standings(&hill, 1).iter().map(|it| number(&it["warrior"]) as u64).collect();
    let hill = hill.with("ROUNDS", "250");
    let (server, database) = (hill.serve(), hill.database());
    // The cores are idle only once every warrior has its style.
    while database.query(UNSTYLED) != "0" {
        thread::sleep(Duration::from_secs(1));
    }

    println!("| On a hill of {} | Tries | Median, s | Nine in ten, s | Slowest, s |", ids.len());
    let time = |what: &str, tries: usize, path: &dyn Fn(usize) -> String| {
        let one = |index: usize| {
            let began = Instant::now();
            post(&server, &path(index), ids[index * ids.len() / tries]);
            began.elapsed().as_secs_f64()
        };
        let times: Vec<_> = (0..tries).map(one).collect();
        let [median, most, slowest] = [0.5, 0.9, 1.0].map(|share| quantile(&times, share));
        println!("| {what} | {tries} | {median:.2} | {most:.2} | {slowest:.2} |");
        slowest
    };
    let forecast = time("Forecast", FORECASTS, &|_| "/api/v1/trial".to_owned());
    // A prime spreads the opponents over the hill.
    let against = |index| format!("/api/v1/challenge?opponent={}", ids[index * 1009 % ids.len()]);
    let challenge = time("Challenge of 250 rounds", CHALLENGES, &against);
    forecast < 5.0 && challenge < 1.0
}
