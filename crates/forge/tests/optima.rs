//! The closed formula against counting, and against the published figures.

use std::collections::BTreeSet;

use forge::optima::{Error, Step, best_steps};
use proptest::{prelude::*, test_runner::RngSeed};

/// Drops the bombs one by one, and adds up the widest gap after each but the last.
fn by_counting(core_size: u32, step: u32) -> u64 {
    let (mut hit, mut sum) = (BTreeSet::from([0, core_size]), 0);
    for bomb in (1..).map(|turn| turn * step % core_size).take_while(|bomb| *bomb != 0) {
        sum += hit
            .iter()
            .zip(hit.iter().skip(1))
            .map(|(low, high)| u64::from(high - low))
            .max()
            .unwrap();
        hit.insert(bomb);
    }
    sum
}

#[test]
fn the_formula_agrees_with_counting() {
    for core_size in 2..=60 {
        for step in 1..core_size {
            let score = Step::new(core_size, step.into()).unwrap().score;
            assert_eq!(score, by_counting(core_size, step), "step {step} in core {core_size}");
        }
    }
    assert_eq!(by_counting(8000, 3044), 95_156);
}

#[test]
fn the_classic_steps_are_the_best() {
    let first = |modulus| {
        best_steps(8000, modulus).unwrap()[..3]
            .iter()
            .map(|one| (one.step, one.score))
            .collect::<Vec<_>>()
    };
    assert_eq!(first(4), [(3044, 95_156), (3364, 95_156), (2924, 95_236)]);
    assert_eq!(first(2)[..2], [(2234, 101_854), (3094, 101_854)]);
    assert_eq!(Step::new(8000, 2667).unwrap().imp_partner, Some(3));
}

#[test]
fn impossible_numbers_are_named() {
    assert_eq!(Step::new(1, 1), Err(Error::CoreSize(1)));
    assert_eq!(Step::new(8000, -16_000), Err(Error::Standstill(-16_000)));
    for modulus in [0, 3, 8000, 16_000] {
        assert_eq!(best_steps(8000, modulus), Err(Error::Modulus { modulus, core_size: 8000 }));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_step_scores_as_its_negative_and_its_imp_partner(
        (core_size, step) in (2..=1_000_000_u32).prop_flat_map(|size| (Just(size), 1..i64::from(size))),
    ) {
        let score = |step| Step::new(core_size, step).unwrap().score;
        let Step { modulus, imp_partner, .. } = Step::new(core_size, step).unwrap();
        prop_assert_eq!(score(-step), score(step));
        prop_assert_eq!(imp_partner.is_some(), modulus == 1);
        if let Some(partner) = imp_partner.map(i64::from) {
            prop_assert_eq!(step * partner % i64::from(core_size), 1);
            prop_assert_eq!(score(partner), score(step));
        }
    }
}
