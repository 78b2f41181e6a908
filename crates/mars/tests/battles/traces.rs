//! What a traced turn says that it read and wrote.

use mars::{Battle, Change, Error, Placement, Settings, Trace};
use redcode::{Options, Warrior};

fn warrior(source: &str) -> Warrior {
    redcode::assemble(source, &Options::default()).warrior.unwrap()
}

fn after_one_turn(source: &str) -> Trace {
    let battle = Battle::new(Settings::STANDARD, &[&warrior(source)], Placement::Seed(100));
    let mut trace = battle.unwrap().trace_round();
    assert!(trace.step());
    trace
}

/// The reads of other cells, and then the writes, when `instruction` runs in cell 0.
fn account(instruction: &str) -> String {
    let trace =
        after_one_turn(&format!("{instruction}\ndat 2, 3\ndat 3, 4\ndat 0\ndat 0\ndat 0\ndat 0\n"));
    let turn = trace.turn();
    let reads = turn.reads().filter(|read| read.address != 0);
    let reads = reads.map(|read| format!("{:?} {}.{:?}", read.purpose, read.address, read.part));
    let writes = turn.writes().iter().map(|write| match write.change {
        Change::Copy(from) => format!("Copy {from} to {}", write.address),
        change => format!("{change:?} {}", write.address),
    });
    reads.chain(writes).collect::<Vec<_>>().join(", ")
}

#[test]
fn only_what_has_an_effect_counts_as_read() {
    let cases = [
        ("dat 1, 2", ""),
        ("jmp 1, 2", ""),
        ("jmp @1, @2", "Pointer 1.B"),
        ("jmp 1, <2", "Adjust(B) 2"),
        ("spl *1, }2", "Pointer 1.A, Adjust(A) 2"),
        ("mov.i 1, @2", "Pointer 2.B, Value 1.Whole, Copy 1 to 6"),
        ("mov.ab 1, 2", "Value 1.A, Set(B) 2"),
        ("add.ab #5, 2", "Adjust(B) 2"),
        ("add.x 1, 2", "Value 1.A, Value 1.B, Adjust(B) 2, Adjust(A) 2"),
        ("jmz.a 1, @2", "Pointer 2.B, Test 6.A"),
        ("djn.b 1, 2", "Test 2.B, Adjust(B) 2"),
        ("sne.i 1, 2", "Test 1.Whole, Test 2.Whole"),
        ("div.ab 3, 2", "Value 3.A"),
        ("ldp.a 1, 2", "Value 1.A, Set(A) 2"),
        ("stp.b 1, 2", "Value 1.B, Value 2.B"),
    ];
    for (instruction, expected) in cases {
        assert_eq!(account(instruction), expected, "{instruction}");
    }
}

#[test]
fn a_whole_copy_takes_its_origin_along_and_a_field_does_not() {
    let offset_in_9 = |source| after_one_turn(source).origin(9).map(|origin| origin.offset);
    assert_eq!(["mov.i 1, 9\ndat 1\n", "mov.f 1, 9\ndat 1\n"].map(offset_in_9), [Some(1), None]);
}

#[test]
fn a_position_is_taken_only_in_a_duel_and_at_a_distance() {
    let imp = warrior("mov 0, 1\n");
    let positions = |count, position| {
        let mut battle = Battle::new(Settings::STANDARD, &vec![&imp; count], Placement::Seed(100))?;
        battle.trace_round_at(position).map(|trace| trace.positions().to_vec())
    };
    assert_eq!(positions(2, 7900), Ok(vec![0, 7900]));
    let refusal = positions(2, 7901).unwrap_err().to_string();
    assert_eq!(refusal, "the position is 7901, but must be from 100 to 7900");
    assert_eq!(positions(3, 500), Err(Error::NoPosition { warriors: 3 }));
}
