//! What is left to others while one client does its worst. `make bench-shares` runs it, on Linux.
//!
//! Naming floods runs those alone. `DATA` names a folder that keeps the hill for next time.

mod client;
mod floods;
#[path = "../common/melee.rs"]
mod melee;
#[path = "../common/memory.rs"]
mod memory;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;

use std::{
    env, fs,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{runtime::Runtime, task::JoinSet, time::sleep};

use self::{
    client::Client,
    floods::{Flood, entry, next_number},
    support::{Hill, Server},
};

const DURATION: Duration = Duration::from_secs(10);
const DESCRIPTORS: u32 = 1024;
const MOST_WAIT: Duration = Duration::from_secs(1);
const MOST_MEGABYTES: u64 = 200;

fn main() -> Result<ExitCode> {
    let named: Vec<String> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let mut hill = Hill::new().with("SEGMENT_SIZE", "400").with("BUILTIN_POOL", "2800");
    for limit in ["REQUESTS_PER_MINUTE", "POSTS_PER_MINUTE", "HEAVY_PER_MINUTE"] {
        hill = hill.with(limit, "0");
    }
    let backup = env::var_os("DATA").map_or(hill.path(""), Into::into).join("shares.backup");
    let backup = backup.to_str().context("DATA is not text")?;
    if !fs::exists(backup)? {
        hill.ok(&["run", "--rounds", "2"]);
        hill.ok(&["backup", backup]);
    }
    // The floods need more connections than the server may have.
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;

    let mut rows = vec![("Nothing".to_owned(), vec![])];
    rows.extend(floods::ALL.map(|flood| (format!("{:?}", flood.0), vec![flood])));
    rows.push(("AllAtOnce".to_owned(), floods::ALL.into()));
    println!("| Flood | Page, ms | Entry, ms | Entry by mail, ms | Replay, ms | Server, MB |");
    let mut holds = true;
    for (name, floods) in rows.iter().filter(|row| named.is_empty() || named.contains(&row.0)) {
        hill.ok(&["restore", backup, "--replace"]);
        let server = hill.serve_with_descriptors(DESCRIPTORS);
        let slowest = measure(&server, floods).with_context(|| name.clone())?;
        let megabytes =
            memory::peak_kilobytes(server.id()).context("no memory is reported")? / 1000;
        let [page, entry, mail, replay] = slowest.map(|time| time.as_millis());
        println!("| {name} | {page} | {entry} | {mail} | {replay} | {megabytes} |");
        holds &= slowest.iter().all(|&time| time < MOST_WAIT) && megabytes < MOST_MEGABYTES;
    }
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The slowest page, entry, entry by mail and replay of another client.
fn measure(server: &Server, floods: &[(Flood, usize)]) -> Result<[Duration; 4]> {
    let printed = server.printed();
    let mail = printed.split_whitespace().rfind(|word| word.starts_with("127.0.0.1:"));
    let (site, mail) =
        (server.url.trim_start_matches("http://").parse()?, mail.context("no mail")?);
    let mail = mail.trim_end_matches(|it: char| !it.is_ascii_digit()).parse()?;
    let client = |last| Client { address: [127, 0, 0, last].into(), site, mail };

    // The floods have threads of their own, so that the other client does not wait behind them here.
    let (flooding, visiting) = (Runtime::new()?, Runtime::new()?);
    let targets = flooding.block_on(floods::prepare(client(1)))?;
    let (_inside, mut tasks) = (flooding.enter(), JoinSet::new());
    for &(flood, at_once) in floods {
        flood.start(at_once, client(2), &targets, &mut tasks);
    }
    visiting.block_on(async {
        let (began, mut slowest) = (Instant::now(), [Duration::ZERO; 4]);
        while began.elapsed() < DURATION {
            sleep(Duration::from_millis(100)).await;
            let times = visit(client(3)).await?;
            slowest = std::array::from_fn(|kind| slowest[kind].max(times[kind]));
        }
        Ok(slowest)
    })
}

/// Any refusal is an error. Each entry changes the hill, so the page is never a cached one.
async fn visit(client: Client) -> Result<[Duration; 4]> {
    let get = async |path: &str| {
        let (status, body) = client.ask(path, "").await?;
        ensure!(status == 200, "{path} gave {status}: {body:.200}");
        Ok(())
    };
    let (source, number) = (|| entry("Visitor", ";password mine"), next_number());
    let sender = format!("author{number}@example.org");
    let (entered, entry) = timed(client.enter(&source())).await;
    client.withdraw(entered?).await?;
    let (sent, mail) = timed(client.send(&sender, number, &source())).await;
    let (shown, page) = timed(get("/segments/sandanme")).await;
    let (replayed, replay) = timed(get("/api/v1/bouts/10010000000/rounds/1")).await;
    sent?;
    shown.and(replayed).map(|()| [page, entry, mail, replay])
}

async fn timed<T>(work: impl Future<Output = T>) -> (T, Duration) {
    let began = Instant::now();
    (work.await, began.elapsed())
}
