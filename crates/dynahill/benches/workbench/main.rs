//! How long an author waits in the workbench, in Chromium. `make bench-workbench` runs it.

#[path = "../common/melee.rs"]
mod melee;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../tests/hill/site/webdriver.rs"]
mod webdriver;

use std::process::ExitCode;

use serde_json::{Value, json};

use self::{support::Hill, webdriver::Browser};

/// Each row has the median of so many tries.
const TRIES: usize = 5;
const STEPS: usize = 300;
/// A step must be drawn within one frame.
const MOST_STEP_MS: f64 = 16.0;
const MOST_AUTOPSY_MS: f64 = 2000.0;

/// The draft, the opponent, the first round to look for a tie from, and the most milliseconds
/// until that can be debugged.
const FIGHTS: [(&str, &str, u32, f64); 3] = [
    ("paper", "imp-paper", 1, 500.0),
    ("paper", "nano-paper", 126, 2000.0),
    ("imps", "nano-imps", 126, 2000.0),
];
const DRAFTS: [(&str, &str); 2] = [("imps", melee::IMPS), ("nano-imps", melee::NANO_IMPS)];
const AUTOPSIES: [(&str, &str); 4] = [
    ("b-scanner", "paper"),
    ("paper", "carpet-scanner"),
    ("clear", "paper"),
    ("stone", "nano-paper"),
];

/// Presses Fight, and gives the milliseconds until the round is drawn and until the autopsy is.
const FIGHT: &str = "
    const [seed, round] = arguments, part = (id) => document.getElementById(id);
    const until = async (is) => { while (!is()) await new Promise(requestAnimationFrame); };
    [part('seed').value, part('round').value] = [seed, round];
    const began = performance.now();
    part('fight').requestSubmit();
    await until(() => part('message').hidden);
    await new Promise(requestAnimationFrame);
    const [ready, turns] = [performance.now() - began, Number(part('scrub').max)];
    await until(() => part('autopsy-of').textContent);
    const tie = [...part('rounds').children].findIndex((it, at) => at + 1 >= round && it.matches('.tie'));
    return { ready, turns, tie: tie + 1, autopsy: performance.now() - began, lost: part('verdict').textContent };";

/// The median milliseconds of a click on a button, with its layout, at turns all over the round.
const STEP: &str = "
    const [id, steps] = arguments, scrub = document.getElementById('scrub');
    const times = Array.from({ length: steps }, (_, index) => {
        scrub.value = Math.floor((scrub.max * (index + 0.5)) / steps) - index * 7 % 100;
        scrub.dispatchEvent(new Event('input'));
        document.body.offsetHeight;
        const began = performance.now();
        document.getElementById(id).click();
        document.body.offsetHeight;
        return performance.now() - began;
    });
    return times.sort((one, other) => one - other)[steps >> 1];";

fn main() -> ExitCode {
    let hill =
        Hill::new().with("ROUNDS", "250").with("BUILTIN_POOL", "0").with("HEAVY_PER_MINUTE", "0");
    let server = hill.serve();
    let browser = Browser::open(true);
    browser.visit(&format!("{}/workbench", server.url));
    browser.wait_for_words("#compiled", "pebble");
    let open = |name: &str| match DRAFTS.iter().find(|draft| draft.0 == name) {
        Some((_, source)) => {
            browser.click("#new [value=blank]");
            browser.clear("#source");
            browser.type_into("#source", source);
        }
        None => browser.click(&format!("#new [value='family:{name}']")),
    };
    let choose = |own: &str, other: &str| {
        open(other);
        browser.click("#other-drafts :last-child");
        open(own);
    };
    let fight = |seed: usize, round: &Value| browser.run(FIGHT, json!([seed, round]));
    let mut holds = true;

    println!("| Round | Turns | Ready, ms | Step on, ms | Step back, ms | Back to on |");
    for (own, other, first, most) in FIGHTS {
        choose(own, other);
        let tie = fight(1, &json!(first))["tie"].clone();
        let tries: Vec<_> = (0..TRIES).map(|_| fight(1, &tie)).collect();
        let (ready, turns) = (median(&tries, "ready"), &tries[0]["turns"]);
        let [on, back] = ["step", "back"].map(|id| number(&browser.run(STEP, json!([id, STEPS]))));
        println!(
            "| {own} against {other} | {turns} | {ready:.0} | {on:.1} | {back:.1} | {:.2} |",
            back / on
        );
        holds &= ready < most && back < MOST_STEP_MS;
    }
    println!("| Autopsy of 250 rounds | Lost, in the first try | With its first round, ms |");
    for (own, other) in AUTOPSIES {
        choose(own, other);
        let tries: Vec<_> = (1..=TRIES).map(|seed| fight(seed, &json!(1))).collect();
        let (time, lost) = (median(&tries, "autopsy"), tries[0]["lost"].as_str().unwrap_or(""));
        println!(
            "| {own} against {other} | {} | {time:.0} |",
            lost.split(' ').nth(1).unwrap_or("")
        );
        holds &= time < MOST_AUTOPSY_MS;
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn median(tries: &[Value], name: &str) -> f64 {
    let mut times: Vec<_> = tries.iter().map(|one| number(&one[name])).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("the page gives a number")
}

/// For the browser's log.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
