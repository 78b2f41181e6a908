use hill::{Dice, Seed};

#[test]
fn a_runs_seed_is_the_hmac_of_its_number_and_attempt() {
    // printf 'run 3 attempt 1' | openssl dgst -sha256 -hmac secret
    assert_eq!(
        Seed::for_run(b"secret", 3, 1).to_string(),
        "54777dc018705700f063492835ce8a4a37eb75aa15b5238063dcf4a88f0106de"
    );
    assert_ne!(Seed::for_run(b"secret", 3, 1), Seed::for_run(b"secret", 3, 2));
}

/// If this fails after an upgrade, stored runs no longer replay.
#[test]
fn draws_never_change() {
    let mut dice = Seed([7; 32]).dice("bout", 51);
    let mut items = [1, 2, 3, 4, 5, 6];
    dice.shuffle(&mut items);
    let draws = [dice.below(1000), dice.within(2000..=8000), dice.within(201..=1 << 30)];
    assert_eq!(format!("{items:?} {draws:?}"), "[3, 4, 6, 2, 1, 5] [853, 4099, 766762121]");
}

#[test]
fn both_ends_of_a_range_are_drawn_about_as_often_as_the_rest() {
    let mut dice = Dice::new([1; 32]);
    let mut counts = [0; 11];
    (0..11_000).for_each(|_| counts[dice.within(5..=15) as usize - 5] += 1);
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}
