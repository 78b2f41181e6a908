//! What holds for any code, however tangled or repetitive.

use hill::{CORE_SIZE, Category, Fighter};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};
use relatives::{Index, Relative, WORTH_SHOWING, likeness, side_by_side};

fn instruction() -> impl Strategy<Value = Instruction> {
    let field = || {
        let offset = prop_oneof![4 => -3..=3, 2 => -200..=200, 1 => -4000..=4000i32];
        offset.prop_map(|offset: i32| offset.rem_euclid(CORE_SIZE as i32) as u32)
    };
    let mode = || prop_oneof![Just(Mode::Direct), select(&Mode::ALL)];
    let opcode =
        prop_oneof![select(&[Opcode::Jmp, Opcode::Mov, Opcode::Spl]), select(&Opcode::ALL)];
    (opcode, select(&Modifier::ALL), mode(), field(), mode(), field()).prop_map(
        |(opcode, modifier, a_mode, a, b_mode, b)| Instruction {
            opcode,
            modifier,
            a_mode,
            a,
            b_mode,
            b,
        },
    )
}

/// Two warriors that are made of the same few or many instructions.
fn pair() -> impl Strategy<Value = [Fighter; 2]> {
    prop_oneof![vec(instruction(), 1..4), vec(instruction(), 1..60)].prop_flat_map(|stock| {
        let length = prop_oneof![0..6usize, 0..=200usize, Just(200)];
        let code = length.prop_flat_map(move |length| vec(select(stock.clone()), length));
        let start = prop_oneof![0..3u32, 0..200u32, 0..CORE_SIZE];
        let fighter = (code, start).prop_map(|(code, start)| Fighter {
            category: Category::Draft94,
            warrior: Warrior { code, start, pin: None, core_size: CORE_SIZE },
            nano: None,
        });
        proptest::array::uniform2(fighter)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_likeness_lies_from_0_to_1_and_is_the_same_both_ways([a, b] in pair()) {
        prop_assert!((0.0..=1.0).contains(&likeness([&a, &b])));
        prop_assert_eq!(likeness([&a, &b]), likeness([&b, &a]));
    }

    #[test]
    fn a_search_gives_the_likeness_of_the_pair([a, b] in pair()) {
        let mut index = Index::default();
        index.add(1, &a);
        let relative = Relative { id: 1, likeness: likeness([&a, &b]) };
        let expected = Vec::from_iter((relative.likeness >= WORTH_SHOWING).then_some(relative));
        prop_assert_eq!(index.closest(&b, |_| true, 1), expected);
    }

    #[test]
    fn rows_show_each_cell_once_and_the_first_warrior_in_order([a, b] in pair()) {
        let rows = side_by_side([&a, &b]);
        let column = |side: usize| Vec::from_iter(rows.iter().filter_map(|row| row.cells[side]));
        let mut second = column(1);
        second.sort_unstable();
        prop_assert_eq!(column(0), Vec::from_iter(0..a.warrior.code.len()));
        prop_assert_eq!(second, Vec::from_iter(0..b.warrior.code.len()));
    }
}
