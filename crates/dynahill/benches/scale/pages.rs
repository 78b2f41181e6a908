//! The time of each page and API list, when the site's cache does not have it.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hill::Dice;
use serde_json::Value;

use crate::{
    FULL_SIZE, SEED,
    support::{ADMIN_TOKEN, Hill, Server},
};

const SAMPLES: u32 = 15;
/// Every warrior is in this one stable, which is the worst case.
pub const AUTHOR: &str = "Everyone";

/// Each request draws its own values for the names in braces. The API's routes come from its
/// OpenAPI document, so that a new one cannot be forgotten.
const PAGES: [&str; 38] = [
    "/",
    "/segments/{name}",
    "/segments/{name}?category=88",
    "/segments/{name}?style=paper",
    "/runs",
    "/runs?page={page}",
    "/runs/{run}",
    "/runs/{run}/segments/{name}",
    "/feed.xml",
    "/warriors/{warrior}",
    "/warriors/{warrior}?run={run}",
    "/warriors/{warrior}/versus?q=a",
    "/warriors/{warrior}/versus/{opponent}",
    "/bouts/{bout}",
    "/bouts/{bout}/replay",
    "/authors",
    "/authors/{author}",
    "/authors/{author}?page=20",
    "/authors/{author}/feed.xml",
    "/honours",
    "/honours?run={run}",
    "/stables",
    "/search?q=a",
    "/search?q=paper+every",
    "/search?style=paper",
    "/statistics",
    "/reruns/1",
    "/log?page={page}",
    "/hills",
    "/hills/koth",
    "/hills/koth/history",
    "/hills/koth/warriors/1",
    "/hills/koth/matches/2-1",
    "/hills/koth/sources.tar.gz",
    "/submit",
    "/rules",
    "/metrics",
    "/sources.tar.gz",
];

/// What stands for the parameters of the API's routes, in the order in which they are replaced.
const PARAMETERS: [(&str, &str); 12] = [
    ("hills/{name}/warriors/{id}", "hills/koth/warriors/1"),
    ("hills/{name}", "hills/koth"),
    ("{lineup}", "2-1"),
    ("warriors/{id}", "warriors/{warrior}"),
    ("challenges/{id}", "challenges/{warrior}"),
    ("authors/{name}", "authors/{author}"),
    ("bouts/{id}", "bouts/{bout}"),
    ("{id}", "1"),
    ("{round}", "1"),
    ("{side}", "0"),
    ("{progress}", "1"),
    ("authors/merge", "authors/merge?spelling={author}&author=Another"),
];

/// `dynahill serve`, without limits on what one client may ask.
pub fn serve(hill: &Hill) -> Server {
    let unlimited = ["serve", "--requests-per-minute", "0", "--heavy-per-minute", "0"];
    Server::spawn(&mut hill.command(&unlimited))
}

pub fn of_a_large_hill(server: &Server, warriors: usize) -> Result<()> {
    let last = format!("/segments/maezumo?page={}", (warriors - 6 * 400).div_ceil(400));
    let paths = [
        "/segments/makuuchi",
        "/segments/jonokuchi",
        "/segments/maezumo",
        &last,
        "/segments/maezumo?category=88&page=2",
        "/",
        "/warriors/{warrior}",
        // All the others are earlier, and so could be its relatives.
        &format!("/warriors/{warriors}"),
        "/authors/{author}",
        "/authors/{author}/feed.xml",
        "/honours",
        "/stables",
        "/search?q=a",
        "/authors",
    ];
    table(server, &paths, 1)
}

pub fn of_an_old_hill(server: &Server, runs: i32) -> Result<()> {
    // Run 1 is the last whose styles are summed. Until then the server has work of its own.
    while !server.get("/api/v1/statistics/styles?to=1").text.contains("warriors") {
        std::thread::sleep(Duration::from_secs(1));
    }
    let document: Value = serde_json::from_str(&server.get("/api/v1/openapi.json").text)?;
    let routes = document["paths"].as_object().into_iter().flatten();
    let routes = routes
        .filter(|(path, methods)| methods["get"].is_object() && !path.contains("/v1/me"))
        .map(|(path, _)| {
            PARAMETERS.iter().fold(path.clone(), |path, (from, to)| path.replace(from, to))
        });
    let routes: Vec<String> = routes.collect();
    let paths: Vec<&str> = PAGES.into_iter().chain(routes.iter().map(String::as_str)).collect();
    table(server, &paths, runs as u32)
}

pub fn median(times: &mut [Duration]) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// The paths take turns, so that a busy moment slows them all alike.
fn table(server: &Server, paths: &[&str], runs: u32) -> Result<()> {
    let bearer = format!("Bearer {ADMIN_TOKEN}");
    let mut dice = SEED.dice("requests", 0);
    let mut rows = vec![(Vec::new(), 0); paths.len()];
    for sample in 0..SAMPLES {
        for (path, (times, bytes)) in paths.iter().zip(&mut rows) {
            let path = fill(server, path, runs, &mut dice)?;
            // The cache goes by the whole address.
            let path =
                format!("{path}{}fresh={sample}", if path.contains('?') { '&' } else { '?' });
            let start = Instant::now();
            let reply = server.request("GET", &path, &[("authorization", &bearer)], b"")?;
            times.push(start.elapsed());
            ensure!(reply.status == 200, "{path}: {} {}", reply.status, reply.text);
            *bytes = reply.text.len().max(*bytes);
        }
    }
    println!("\nMedian ms  Slowest      KB  Of {SAMPLES} requests");
    for (path, (mut times, bytes)) in paths.iter().zip(rows) {
        let (median, slowest) = (median(&mut times), times[times.len() - 1]);
        let [median, slowest] = [median, slowest].map(|time| time.as_secs_f64() * 1000.0);
        println!("{median:9.0} {slowest:8.0} {:7}  {path}", bytes / 1000);
    }
    Ok(())
}

fn fill(server: &Server, path: &str, runs: u32, dice: &mut Dice) -> Result<String> {
    let (run, warrior) = (dice.within(1..=runs), dice.within(1..=FULL_SIZE as u32));
    let bout = (u64::from(run) * 1000 + 1) * 10_000_000 + u64::from(dice.below(20_000));
    let segment = hill::Segment::ALL[dice.below(7) as usize].name().to_lowercase();
    let opponent =
        if path.contains("{opponent}") { rival(server, warrior)? } else { String::new() };
    Ok(path
        .replace("{run}", &run.to_string())
        .replace("{warrior}", &warrior.to_string())
        .replace("{opponent}", &opponent)
        .replace("{bout}", &bout.to_string())
        .replace("{name}", &segment)
        .replace("{author}", AUTHOR)
        .replace("{page}", &dice.within(1..=runs.div_ceil(100)).to_string()))
}

/// The opponent that a warrior has the most lopsided record against, and so has often met.
fn rival(server: &Server, warrior: u32) -> Result<String> {
    let profile: Value =
        serde_json::from_str(&server.get(&format!("/api/v1/warriors/{warrior}")).text)?;
    let rival = profile["nemeses"].get(0).unwrap_or(&profile["prey"][0]);
    Ok(rival["opponent"]["id"].to_string())
}
