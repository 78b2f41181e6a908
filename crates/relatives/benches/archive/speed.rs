//! Times an index of 28,000 warriors.

use std::{fs, hint::black_box, time::Instant};

use hill::{CORE_SIZE, Dice, Fighter, Seed};
use redcode::{Instruction, Opcode};
use relatives::Index;

use crate::{Archive, disguise::Disguise, draft::MAX_LENGTH};

const WARRIORS: usize = 28_000;
const SEARCHES: usize = 200;

pub fn print(archive: &Archive) {
    let dice = &mut Seed::for_run(b"relatives", 3, 1).dice("speed", 0);
    let mut fighters: Vec<_> = forge::pool(forge::POOL_SIZE).iter().map(Fighter::from).collect();
    fighters.extend(archive.members.iter().map(|member| member.fighter.clone()));
    let originals: Vec<_> = fighters.iter().map(|fighter| fighter.warrior.clone()).collect();
    let others: Vec<_> = originals.iter().collect();
    for n in 0..WARRIORS.saturating_sub(fighters.len()) {
        let mut fighter = fighters[n % originals.len()].clone();
        let (disguise, _) = Disguise::ALL[dice.below(5) as usize];
        fighter.warrior = disguise.rearrange(&fighter.warrior, &others, dice);
        disguise.retune(&mut fighter.warrior, dice);
        fighters.push(fighter);
    }
    let index = time("The pool, the archive and their disguises", &fighters);
    // A search compares only a shortlist, which must not lose the original among its near copies.
    let mut kept = 0;
    for id in (0..originals.len()).step_by(originals.len() / SEARCHES).take(SEARCHES) {
        let mut copy = fighters[id].clone();
        copy.warrior = Disguise::AllFour.rearrange(&copy.warrior, &others, dice);
        Disguise::AllFour.retune(&mut copy.warrior, dice);
        let first = index.closest(&copy, |_| true, 1).first().map_or(0.0, |first| first.likeness);
        kept += usize::from(first >= relatives::likeness([&copy, &fighters[id]]));
    }
    println!(
        "{kept} of {SEARCHES} searches found a disguised original, or a warrior at least as close"
    );
    // Freed memory would be used again, and hide the next index's.
    let mut indexes = vec![index];

    // Code of few shapes has the most common stretches, and padding the longest ways to follow.
    for opcodes in [&[Opcode::Mov][..], &[Opcode::Mov, Opcode::Add], &[Opcode::Nop]] {
        for fighter in &mut fighters {
            fighter.warrior.start = 0;
            fighter.warrior.code = (0..MAX_LENGTH).map(|_| one_of(opcodes, dice)).collect();
        }
        indexes.push(time(&format!("200 instructions each, all {opcodes:?}"), &fighters));
    }
}

fn one_of(opcodes: &[Opcode], dice: &mut Dice) -> Instruction {
    let opcode = opcodes[dice.below(opcodes.len() as u32) as usize];
    Instruction { opcode, a: dice.below(CORE_SIZE), b: dice.below(20), ..Instruction::EMPTY }
}

fn time(name: &str, fighters: &[Fighter]) -> Index {
    let (started, before) = (Instant::now(), megabytes());
    let mut index = Index::default();
    for (id, fighter) in fighters.iter().enumerate() {
        index.add(id as i32, fighter);
    }
    let seconds = started.elapsed().as_secs_f64();
    let memory = megabytes()
        .zip(before)
        .map(|(now, before)| format!(" and {} MB", now.saturating_sub(before)));
    let search = |fighter| {
        let started = Instant::now();
        black_box(index.closest(fighter, |_| true, 10));
        started.elapsed().as_secs_f64() * 1000.0
    };
    // The better of two tries leaves out the pauses that other programs cause.
    let sample = fighters.iter().step_by(fighters.len() / SEARCHES);
    let mut times: Vec<_> = sample.map(|fighter| search(fighter).min(search(fighter))).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "\n{name}: {} added in {seconds:.2} s{}; a search takes {:.1} ms at the median and {:.1} ms at most",
        fighters.len(),
        memory.unwrap_or_default(),
        times[times.len() / 2],
        times[times.len() - 1],
    );
    index
}

/// The resident memory of this process, where Linux tells it.
fn megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
