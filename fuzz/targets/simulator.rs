//! Any bytes as a battle, fought in both engines and in the plain simulator.
//!
//! An input is a header with the settings, then a record for each instruction or new warrior.

#![no_main]

use std::{env, fs, path::Path, process};

use mars::{
    MAX_WARRIORS, Placement, Settings,
    comparison::{Call, Case},
};
use redcode::{Instruction, Mode, Modifier, Opcode, Options, Warrior};

type Header = [u8; 12];
type Record = [u8; 8];

/// A record that opens with this byte or a higher one begins a warrior.
const NEW_WARRIOR: u8 = 0xe4;
/// The hills' sizes, and those around the limits of 15 and 16 bits.
const LARGE_CORES: [u32; 8] = [8000, 800, 8192, 32768, 32769, 65535, 65536, 65537];
/// The turns and cells of all of an input's rounds. In a duel that is enough cycles for the
/// machine code to be refitted to its own profile.
const MOST_WORK: u32 = 300_000;

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    let Some((header, records)) = input.split_first_chunk() else { return };
    let case = case(*header, records.as_chunks().0);
    let calls = calls(*header, &case);
    case.check_engines(calls.len().min(3));
    case.check_calls(&calls);
});

fn case(header: Header, records: &[Record]) -> Case {
    let [size, cycles, scale, processes, pspace, distance, placement, low, high, ..] = header;
    let opens = |record: &Record| record[0] >= NEW_WARRIOR;
    let groups: Vec<_> = records.chunk_by(|_, next| !opens(next)).take(MAX_WARRIORS).collect();
    let count = groups.len().max(2) as u32;
    let core_size = *LARGE_CORES.get(usize::from(!size)).unwrap_or(&u32::from(size).max(count));
    let room = core_size / count;
    let mut warriors: Vec<_> = groups.iter().map(|group| warrior(group, core_size, room)).collect();
    warriors.resize(count as usize, warrior(&[], core_size, room));

    let longest = warriors.iter().map(|warrior| warrior.code.len() as u32).max().unwrap();
    let settings = Settings {
        core_size,
        cycles: (1 + u32::from(cycles)) * if scale >= 0xf8 { 1 << (scale - 0xf8) } else { 1 },
        max_processes: match processes {
            0xff => u32::MAX,
            0xe0.. => 8000,
            _ => 1 + u32::from(processes).pow(2) / 128,
        },
        min_distance: (room * u32::from(distance) / 255).max(longest).max(1),
        pspace_size: 1 + u32::from(pspace) % core_size,
    };
    let seed = settings.min_distance + u32::from(u16::from_le_bytes([low, high]));
    let placement = match (placement % 4, count) {
        (1, _) => Placement::Checksum,
        (2, 2) => Placement::PermutedSeed(seed),
        (3, 2) => Placement::PermutedChecksum,
        _ => Placement::Seed(seed),
    };
    Case { settings, warriors, placement, variety: header[6].into() }
}

fn calls([.., count, first, second]: Header, Case { settings, warriors, .. }: &Case) -> Vec<Call> {
    let work = settings.cycles * warriors.len() as u32 + settings.core_size;
    let count = (2 + u32::from(count % 16)).min(MOST_WORK / work).max(1);
    let choices = u16::from_le_bytes([first, second]);
    let call = |round| usize::from(choices.rotate_right(2 * round) % 4);
    (0..count)
        .map(|round| [Call::ForFirst, Call::Play, Call::Skip, Call::Watch][call(round)])
        .collect()
}

fn warrior(records: &[Record], core_size: u32, room: u32) -> Warrior {
    let (start, pin, code) = match records {
        [[NEW_WARRIOR..=u8::MAX, start, pin, ..], code @ ..] => (*start, *pin % 8, code),
        code => (0, 0, code),
    };
    Warrior {
        code: code.iter().take(room as usize).map(|it| instruction(*it, core_size)).collect(),
        start: u32::from(start) % core_size,
        pin: (pin >= 5).then(|| i64::from(pin) - 5),
        core_size,
    }
}

fn instruction(record: Record, core_size: u32) -> Instruction {
    // Mostly small numbers, so that operands meet each other's cells.
    let operand = |[mode, low, high]: [u8; 3]| {
        let number = i32::from(i16::from_le_bytes([low, high]));
        let number = if mode < 64 { number } else { number % 5 };
        (Mode::ALL[usize::from(mode % 8)], number.rem_euclid(core_size as i32) as u32)
    };
    let [opcode, modifier, a @ .., _, _, _] = record;
    let [_, _, _, _, _, b @ ..] = record;
    let ((a_mode, a), (b_mode, b)) = (operand(a), operand(b));
    let opcode = Opcode::ALL[usize::from(opcode) % Opcode::ALL.len()];
    let modifier = Modifier::ALL[usize::from(modifier) % Modifier::ALL.len()];
    Instruction { opcode, modifier, a_mode, a, b_mode, b }
}

/// With `SEED_INTO` set, turns the Redcode files in the arguments into inputs there, and exits.
fn write_seeds() {
    let Some(folder) = env::var_os("SEED_INTO") else { return };
    let warriors: Vec<_> = env::args().skip(1).map(|path| records(&path)).collect();
    for first in 0..warriors.len() {
        // A long duel in the standard core, and a short melee in a small one.
        for (count, size, scale) in [(2, 0xff, 0xff), (3, 120, 0)] {
            let header: Header = [size, 255, scale, 0xe0, 15, 0, 0, 99, 9, 3, 0xe4, 0];
            let code = warriors.iter().cycle().skip(first).take(count).flatten().flatten();
            let input: Vec<u8> = header.iter().chain(code).copied().collect();
            fs::write(Path::new(&folder).join(format!("seed-{first}-{count}")), input).unwrap();
        }
    }
    process::exit(0);
}

fn records(path: &str) -> Vec<Record> {
    let options = Options { enforce_assertions: false, ..Options::default() };
    let assembly = redcode::assemble(&redcode::decode(&fs::read(path).unwrap()), &options);
    let Warrior { code, start, core_size, .. } = assembly.warrior.expect(path);
    // Signed, so that a loop is still one in another core.
    let signed = |field: u32| field.wrapping_sub(if field > core_size / 2 { core_size } else { 0 });
    let record = |cell: &Instruction| {
        let ([a0, a1, ..], [b0, b1, ..]) =
            (signed(cell.a).to_le_bytes(), signed(cell.b).to_le_bytes());
        [
            cell.opcode as u8,
            cell.modifier as u8,
            cell.a_mode as u8,
            a0,
            a1,
            cell.b_mode as u8,
            b0,
            b1,
        ]
    };
    [[NEW_WARRIOR, start as u8, 0, 0, 0, 0, 0, 0]]
        .into_iter()
        .chain(code.iter().map(record))
        .collect()
}
