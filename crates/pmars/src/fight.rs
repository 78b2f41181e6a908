//! Plays a battle's rounds, on all cores once that is worth their start-up.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{panic, thread};

use indicatif::{ProgressBar, ProgressStyle};
use mars::{Battle, Error, Results};
use redcode::Warrior;

use crate::options::Options;

/// A battle that ends within this time gets neither more threads nor a progress bar.
const SHORT_BATTLE: Duration = Duration::from_millis(50);
/// Threads take about this much work at a time, so that none idles long at the end.
const CHUNK_TIME: Duration = Duration::from_millis(1);

pub fn fight(options: &Options, warriors: &[&Warrior]) -> Result<Results, Error> {
    let set_up = || Battle::new(options.arena.settings, warriors, options.placement);
    let (mut battle, mut results, start) =
        (set_up()?, Results::new(warriors.len()), Instant::now());
    battle.expect_rounds(options.rounds);
    let mut played = 0;
    while played < options.rounds && start.elapsed() < SHORT_BATTLE {
        results.count(battle.play_round());
        played += 1;
    }
    if played == options.rounds {
        return Ok(results);
    }

    let queue = RoundQueue {
        next: AtomicU64::new(played.into()),
        chunk_size: (CHUNK_TIME.div_duration_f64(start.elapsed()) * f64::from(played)).max(1.0)
            as u32,
        total: options.rounds,
        progress: progress_bar(played, options.rounds),
    };
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads =
        if battle.rounds_are_independent() { options.threads.unwrap_or_else(cores) } else { 1 };
    // Each thread has a battle of its own.
    let threads = threads.min((options.rounds - played) as usize);
    let threads = (2..=threads).rfind(|count| battle.check_memory(*count).is_ok()).unwrap_or(1);
    let work = || Ok(queue.play(set_up()?, 0, warriors.len()));
    thread::scope(|scope| {
        // If the system grants fewer threads, those that it does grant play all rounds.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let workers: Vec<_> = (1..threads).map_while(spawn).collect();
        results.add(&queue.play(battle, played, warriors.len()));
        for worker in workers {
            results.add(&worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        queue.progress.finish_and_clear();
        Ok(results)
    })
}

/// Hands out the rounds that are left.
struct RoundQueue {
    next: AtomicU64,
    chunk_size: u32,
    total: u32,
    progress: ProgressBar,
}

impl RoundQueue {
    /// Plays chunks until none is left, with a battle that has got as far as round `reached`.
    fn play(&self, mut battle: Battle, mut reached: u32, warriors: usize) -> Results {
        let mut results = Results::new(warriors);
        loop {
            let first = self.next.fetch_add(self.chunk_size.into(), Ordering::Relaxed);
            let Some(first) = u32::try_from(first).ok().filter(|first| *first < self.total) else {
                return results;
            };
            battle.skip_rounds(first - reached);
            reached = first.saturating_add(self.chunk_size).min(self.total);
            for _ in first..reached {
                results.count(battle.play_round());
            }
            self.progress.inc((reached - first).into());
        }
    }
}

/// It shows only on a terminal.
fn progress_bar(played: u32, total: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} rounds, {eta} left");
    let bar = ProgressBar::new(total.into()).with_position(played.into());
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
