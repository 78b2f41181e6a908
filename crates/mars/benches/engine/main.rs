//! `make bench`: the speed of each kind of battle, and a checksum of the results.

mod workload;

use std::sync::LazyLock;
use std::time::Instant;
use std::{fs, thread};

use mars::Battle;
use workload::{Checksum, Group};

/// Other programs only ever slow a pass down, so the fastest one counts.
const PASSES: usize = 5;

fn main() {
    let groups = workload::groups();
    report("default engine", &groups, |battle| battle);
    report("interpreter", &groups, Battle::interpreted);

    let threads = thread::available_parallelism().map_or(1, usize::from);
    let seconds_on = |threads| {
        let play = || {
            groups
                .iter()
                .for_each(|group| _ = group.play(|battle| battle, &mut Checksum::default()))
        };
        fastest(wall_seconds, || {
            thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(play)))
        })
    };
    let gain = threads as f64 * seconds_on(1) / seconds_on(threads);
    println!("{threads} threads do {gain:.2} times the work of one");
}

fn report(engine: &str, groups: &[Group], prepare: fn(Battle) -> Battle) {
    println!("{engine:16}{:>12}{:>18}{:>18}", "rounds/s", "instructions/s", "ns/instruction");
    let mut checksum = Checksum::default();
    for group in groups {
        let work = group.play(prepare, &mut checksum);
        let seconds = fastest(cpu_seconds, || _ = group.play(prepare, &mut Checksum::default()));
        let (rounds, instructions) =
            (work.rounds as f64 / seconds, work.instructions as f64 / seconds);
        println!(
            "  {:14}{rounds:12.0}{:16.1} M{:18.2}",
            group.name,
            instructions / 1e6,
            1e9 / instructions
        );
    }
    println!("  checksum {checksum}\n");
}

fn fastest(clock: impl Fn() -> f64, work: impl Fn()) -> f64 {
    let pass = |_| {
        let start = clock();
        work();
        clock() - start
    };
    (0..PASSES).map(pass).fold(f64::INFINITY, f64::min)
}

fn wall_seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// This thread's time on a processor, where Linux tells it, so that a busy machine matters less.
fn cpu_seconds() -> f64 {
    // The figure is brought up to date when the thread yields.
    thread::yield_now();
    let statistics = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = statistics.split(' ').next().and_then(|first| first.parse::<f64>().ok());
    nanoseconds.map_or_else(wall_seconds, |nanoseconds| nanoseconds / 1e9)
}
