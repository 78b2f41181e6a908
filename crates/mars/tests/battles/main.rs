//! The simulator as its callers see it.

mod opcodes;
mod rounds;
mod traces;
#[path = "../../benches/engine/workload.rs"]
mod workload;

use mars::{BEHAVIOUR_VERSION, Battle, Outcome, Placement, Settings};
use redcode::{Options, Warrior};

/// `|` stands for a line break.
fn assemble(source: &str, core_size: u32) -> Warrior {
    let text = source.replace('|', "\n");
    let assembly = redcode::assemble(&text, &Options { core_size, ..Options::default() });
    assembly.warrior.clone().unwrap_or_else(|| panic!("{}", assembly.render(&text, "test")))
}

/// If this fails, some result has changed. Mend that, or raise the version with the checksum.
#[test]
fn the_benchmark_has_its_checksum() {
    for prepare in [|battle| battle, Battle::interpreted] {
        let mut checksum = workload::Checksum::default();
        for group in workload::groups() {
            let work = group.play(prepare, &mut checksum);
            assert!(work.rounds > 0 && work.instructions > work.rounds, "{}", group.name);
        }
        assert_eq!((BEHAVIOUR_VERSION, checksum.to_string().as_str()), (1, "687f1f2ab068f9fa"));
    }
}

/// Each probe loops for ever if one quirk of pMARS is copied, and dies if not.
#[test]
fn probes_survive() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/probes");
    let idle = assemble("jmp 0", 8000);
    let mut count = 0;
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let probe = assemble(&std::fs::read_to_string(&path).unwrap(), 8000);
        for prepare in [|battle| battle, Battle::interpreted] {
            let battle = Battle::new(Settings::STANDARD, &[&probe, &idle], Placement::Seed(4000));
            assert_eq!(prepare(battle.unwrap()).play_round_for_first(), Outcome::Tie, "{path:?}");
        }
        count += 1;
    }
    assert_eq!(count, 13);
}
