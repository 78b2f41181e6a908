//! `dynahill run` and `dynahill rerun`: fighting in the foreground.

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use hill::DAYS;
use store::{
    IfMissing, RerunId, RerunState, Revision,
    jobs::Parked,
    site::{Line, Order, Window},
};
use tournament::{Error, Phase, Reason, Status, Tournament, at_start, check_version, in_words};

use crate::{
    runtime,
    settings::Flags,
    terminal::{Progress, plain},
};

const TOP: u32 = 10;
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Play one run, or resume the one under way, and print the top of the hill
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

/// Fight run N and every later run again; the ranking switches over when the last one ends
#[derive(clap::Args)]
pub struct RerunArgs {
    /// The first run to fight again
    #[arg(value_name = "N")]
    run: i32,

    /// Why, for the public log
    #[arg(long, value_name = "TEXT")]
    reason: Reason,

    /// Draw new pairings, limits and positions
    #[arg(long)]
    new_seed: bool,

    /// Only say how many runs this replaces, and how long that takes
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy)]
enum Goal {
    Run(i32),
    Rerun(RerunId),
}

pub fn run(args: Args) -> Result<ExitCode> {
    fight(&args.flags, IfMissing::Create, async |tournament| {
        at_start(|| tournament.stock_pool()).await?;
        loop {
            if let Some(goal) = under_way(&tournament.status().await?) {
                eprintln!("Resuming what is under way.");
                return Ok(Some(goal));
            }
            match tournament.start_run(None, &"Started from the command line.".parse()?).await {
                Err(Error::Busy(_)) => {}
                started => return Ok(Some(Goal::Run(started?))),
            }
        }
    })
}

pub fn rerun(args: RerunArgs) -> Result<ExitCode> {
    fight(&args.flags, IfMissing::Fail, async |tournament| {
        let preview = tournament.preview_rerun(args.run).await?;
        eprintln!("{preview}");
        if args.dry_run {
            return Ok(None);
        }
        Ok(Some(Goal::Rerun(
            tournament.rerun(args.run, args.new_seed, None, &args.reason).await?.id,
        )))
    })
}

/// Starts something, and holds a worker until it has ended.
fn fight(
    flags: &Flags,
    if_missing: IfMissing,
    start: impl AsyncFnOnce(&Tournament) -> Result<Option<Goal>>,
) -> Result<ExitCode> {
    let mut settings = flags.load()?;
    settings.tournament.interval = None;
    settings.logging.quieter().start();
    let ended = runtime::block_on(runtime::until_signal(async |stop| {
        let tournament = runtime::open(&settings, if_missing).await?;
        let Some(goal) = start(&tournament).await? else { return Ok(Some(())) };
        let followed = runtime::fight_during(&tournament, &stop, follow(&tournament, goal)).await;
        match followed? {
            Some(run) => print_top(&tournament, run).await.map(Some),
            None => Ok(None),
        }
    }))?;
    if ended.flatten().is_none() {
        eprintln!("Stopped; `dynahill run` or `serve` goes on from here.");
        return Ok(ExitCode::from(runtime::INTERRUPTED));
    }
    Ok(ExitCode::SUCCESS)
}

fn under_way(status: &Status) -> Option<Goal> {
    match status.progress() {
        Some(progress) => Some(
            progress.rerun.as_ref().map_or(Goal::Run(progress.id().run()), |it| Goal::Rerun(it.id)),
        ),
        None => status.run_wanted.then_some(Goal::Run(status.next_run)),
    }
}

/// Shows progress until the goal is reached, and returns the last run that it gave.
async fn follow(tournament: &Tournament, goal: Goal) -> Result<i32> {
    let progress = Progress::new();
    loop {
        match look(tournament, goal, &progress).await {
            Ok(Some(run)) => return Ok(run),
            Err(error) if !error.downcast_ref::<Error>().is_some_and(Error::is_temporary) => {
                return Err(error);
            }
            _ => tokio::time::sleep(POLL_INTERVAL).await,
        }
    }
}

async fn look(tournament: &Tournament, goal: Goal, bar: &Progress) -> Result<Option<i32>> {
    let (status, parked, rerun) = async {
        let mut tx = tournament.read().await?;
        let rerun = if let Goal::Rerun(id) = goal { tx.rerun(id).await? } else { None };
        Ok::<_, Error>((tournament.status_in(&mut tx).await?, tx.parked_batches().await?, rerun))
    }
    .await?;
    let latest = status.latest.as_ref().map_or(0, |latest| latest.plan.id.run());
    match (goal, rerun) {
        (Goal::Run(run), _) if latest >= run => return Ok(Some(run)),
        (_, Some(rerun)) if rerun.state == RerunState::Finished => return Ok(Some(rerun.last_run)),
        _ if under_way(&status).is_none() => bail!("the admin has cancelled it"),
        _ => {}
    }
    if let Some(Parked { run, error, .. }) = parked.first() {
        bail!("a batch of run {run} keeps failing: {error}; `dynahill admin retry` tries it again");
    }
    match &status.phase {
        Phase::TooFewWarriors(warriors) => return Err(Error::TooFewWarriors(*warriors).into()),
        Phase::Founding { done, total } => {
            bar.show("Founding", *done as usize, *total as usize, "warriors")
        }
        Phase::Idle if status.is_breeding => bar.show("Breeding", 0, 1, "brood"),
        Phase::Idle => {}
        Phase::Running(progress) => {
            check_version(&progress.revision)?;
            let what = format!("Run {}, day {} of {DAYS}", progress.id().run(), progress.day);
            let left = |time| format!("bouts, {} left", in_words(time));
            let remark = progress.time_left().map_or("bouts".to_owned(), left);
            let (done, total) = (progress.revision.bouts_done, progress.revision.bouts);
            bar.show(&what, done as usize, total as usize, &remark);
        }
    }
    Ok(None)
}

async fn print_top(tournament: &Tournament, run: i32) -> Result<()> {
    let mut tx = tournament.read().await?;
    let revision = tx.current_revision(run).await?.context("a restore has undone the run")?;
    let Revision { plan, warriors, bouts, .. } = revision;
    let window = Window { skip: 0, take: TOP.into() };
    let top = tx.lines(Order::After(plan.id), 1..=TOP, None, window).await?;
    let mut out = io::stdout().lock();
    let revision = plan.id.revision();
    writeln!(out, "Run {run}, revision {revision}: {warriors} warriors, {bouts} bouts\n")?;
    writeln!(out, "Rank   Was  Record  Cat  Warrior")?;
    for (place, Line { warrior, rank, wins, .. }) in (1..).zip(top) {
        let wins = wins.unwrap_or_default();
        let score = format!("{wins}-{}", DAYS as i16 - wins);
        let (name, author) = (plain(&warrior.name), plain(&warrior.author));
        writeln!(out, "{place:4} {rank:5} {score:>7}  {:3}  {name} by {author}", warrior.category)?;
    }
    Ok(())
}
