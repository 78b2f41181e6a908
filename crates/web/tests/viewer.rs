//! Runs the tests of the site's scripts in Node, on rounds that the simulator has just recorded.

use std::{fs, path::Path, process::Command};

use debugger::{Fight, Program, Record};
use hill::{Dice, Seed};
use mars::Trace;
use redcode::{Instruction, Mode, Modifier, Opcode};
use serde_json::{Value, json};

/// About how many turns of a round are compared. Core 80 is so small that 200 are.
const CHECKS_IN_CORE_8000: u32 = 8;

#[test]
fn the_viewers_core_and_queues_are_the_simulators_at_any_turn_reached_from_either_side() {
    let mut dice = Seed([0; 32]).dice("viewer", 0);
    let pairings = [["NW", "NW"]; 40].into_iter();
    let pairings = pairings
        .chain([["PW", "PW"], ["lp", "lp"], ["PW", "NW"], ["NW", "DN"], ["PW", ""]].repeat(2));
    let case = |tags: [&str; 2]| {
        let [own, other] =
            tags.map(|tag| (!tag.is_empty()).then(|| random_program(tag, &mut dice)));
        let fight = Fight::drawn(&own.unwrap(), other.as_ref(), dice.below(1000).into(), 4);
        let round = 1 + dice.below(4);
        let record = json!(Record::of(&fight, round, None).unwrap());
        let turns = record["turns"].as_u64().unwrap() as u32;
        let rarity =
            if tags == ["NW", "NW"] { turns / 200 + 1 } else { turns / CHECKS_IN_CORE_8000 + 1 };
        json!({"states": states(&fight, round, || dice.below(rarity) == 0), "record": record})
    };
    run_node("tape.test.js", &pairings.map(case).collect());
}

#[test]
fn breakpoints_stop_at_the_same_turns_in_both_directions() {
    let [hermit, sweeper] = [
        include_str!("../../debugger/tests/probes/hermit.red"),
        include_str!("../../debugger/tests/probes/sweeper.red"),
    ]
    .map(|source| Program::read(source.as_bytes(), "").unwrap());
    let record = Record::of(&Fight::drawn(&hermit, Some(&sweeper), 1, 2), 1, Some(4000)).unwrap();
    run_node("breakpoints.test.js", &json!(record));
}

#[test]
fn the_editors_help_and_the_players_speed_are_right() {
    let words = json!({
        "opcodes": Opcode::ALL.map(Opcode::as_str),
        "modifiers": Modifier::ALL.map(Modifier::as_str),
        "modes": Mode::ALL.map(Mode::as_str),
    });
    run_node("helpers.test.js", &words);
}

/// The script finds the file of its data in the variable `DATA`.
#[track_caller]
fn run_node(script: &str, data: &Value) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, data.to_string()).unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scripts").join(script);
    let output = Command::new("node").arg(script).env("DATA", file.path()).output().unwrap();
    let [printed, complaint] =
        [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{printed:.5000}{complaint:.5000}");
}

/// It loops, since random code seldom lives long, and its operands mostly meet its own cells.
fn random_program(tag: &str, dice: &mut Dice) -> Program {
    let mut source = format!(";redcode-{tag}\ntop spl #0\n");
    for _ in 0..if tag == "NW" { 3 } else { 8 } {
        let opcode = Opcode::ALL.get(dice.below(28) as usize).unwrap_or(&Opcode::Mov);
        let modifier = Modifier::ALL.get(dice.below(12) as usize).unwrap_or(&Modifier::I);
        let [a, b] = [(); 2].map(|()| {
            let reach = if dice.below(3) == 0 { 4000 } else { 2 };
            format!("{}{}-{reach}", Mode::ALL[dice.below(8) as usize], dice.below(2 * reach + 1))
        });
        source += &format!("{opcode}.{modifier} {a}, {b}\n");
    }
    Program::read(format!("{source}jmp top, <-9\n").as_bytes(), "Random").unwrap()
}

/// The simulator's state before the turns that are wanted, and at the end.
fn states(fight: &Fight, round: u32, mut is_wanted: impl FnMut() -> bool) -> Vec<Value> {
    let mut round = fight.round(round, None).unwrap();
    let (mut writers, mut states) = (vec![-1; fight.settings().core_size as usize], Vec::new());
    for turn in 0.. {
        let before = is_wanted().then(|| state(fight, &round.trace, &writers));
        if !round.step() {
            states.push(json!({"turn": turn, "state": state(fight, &round.trace, &writers)}));
            break;
        }
        let taken = round.trace.turn();
        taken.writes().iter().for_each(|write| writers[write.address as usize] = turn);
        states.extend(before.map(|state| {
            let reads = taken.reads().map(|read| read.address).filter(|&it| it != taken.address);
            let next = json!({
                "warrior": taken.warrior,
                "cycle": taken.cycle,
                "address": taken.address,
                "reads": reads.collect::<Vec<_>>(),
                "writes": taken.writes().iter().map(|write| write.address).collect::<Vec<_>>(),
            });
            json!({"turn": turn, "state": state, "next": next})
        }));
    }
    states
}

/// A line for each cell that was ever loaded or written, and for each queue and p-space.
fn state(fight: &Fight, trace: &Trace, writers: &[i32]) -> String {
    let mut lines = Vec::new();
    for (address, writer) in (0..).zip(writers) {
        let origin =
            fight.line_of(trace.origin(address)).map(|(side, it)| format!("{side}:{}", it.line));
        let cell = trace.instruction(address);
        if cell != Instruction::EMPTY || origin.is_some() || *writer >= 0 {
            lines.push(format!("{address} {cell} {} {writer}", origin.unwrap_or_default()));
        }
    }
    for warrior in 0..trace.positions().len() {
        let pspace = (0..fight.settings().pspace_size).map(|index| trace.pspace(warrior, index));
        lines.push(json!([trace.queue(warrior), pspace.collect::<Vec<_>>()]).to_string());
    }
    lines.join("\n")
}
