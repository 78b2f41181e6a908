//! Challenges and forecasts, on hills whose truth is known.

use std::collections::BTreeSet;

use hill::{
    Bout, Fighter, Layout, Length, Seed,
    challenge::{self, Challenge, Decider},
    entry,
    forecast::{Forecast, Form, Survey},
};

fn fighter(source: &str) -> Fighter {
    Fighter::from(&entry::draft(source.as_bytes(), "draft").entry.unwrap())
}

fn fight(own: &str, other: &str, seed: u64) -> Challenge {
    Challenge::fight([&fighter(own), &fighter(other)], seed, 20).unwrap()
}

/// Surveys a warrior that wins half of its bouts at `truth`, and gives the ranks that it met.
fn survey(warriors: u32, truth: f64, seed: u64, cost: u64) -> (Forecast, Vec<u32>) {
    let [won, lost] = [["jmp 0", "dat 0"], ["dat 0", "jmp 0"]].map(|[own, other]| {
        let mut bout = fight(own, other, 1);
        bout.instructions = cost;
        [bout]
    });
    let mut survey = Survey::new(Layout { warriors, segment_size: 400 }, 250, 1);
    let (mut dice, mut met) = (Seed([1; 32]).dice("test", seed), Vec::new());
    loop {
        let wave = survey.next_wave();
        if wave.is_empty() {
            return (survey.forecast(0), met);
        }
        for &rank in &wave {
            let odds = (6.5 * (f64::from(rank) - truth) / f64::from(warriors)).exp();
            let wins = f64::from(dice.below(1000)) < 1000.0 * odds / (1.0 + odds);
            survey.add(Form { rank: rank.into(), victories: 0.5 }, if wins { &won } else { &lost });
        }
        met.extend(wave);
    }
}

#[test]
fn a_survey_finds_the_rank_at_which_half_the_bouts_are_won() {
    let truths = (1..28).map(|step| step * 100);
    let errors =
        truths.map(|truth| survey(2800, truth.into(), truth.into(), 0).0.rank.abs_diff(truth));
    let mut errors: Vec<_> = errors.collect();
    errors.sort_unstable();
    assert!(errors[13] < 56 && errors[26] < 224, "{errors:?}");
}

#[test]
fn most_opponents_are_near_that_rank_and_none_is_met_twice() {
    let (_, met) = survey(2800, 700.0, 1, 0);
    assert_eq!([met.len(), BTreeSet::from_iter(&met).len()], [400, 400]);
    assert!(met.iter().filter(|rank| rank.abs_diff(700) < 500).count() > 340);
    // A smaller hill has fewer warriors near a rank, and those far from it would tell nothing.
    assert!(survey(800, 700.0, 1, 0).1.len() < 300);
}

#[test]
fn long_bouts_leave_room_for_fewer_opponents_and_widen_the_range() {
    let [(quick, _), (slow, met)] = [0, 10_000_000].map(|cost| survey(2800, 1400.0, 1, cost));
    assert!((43..=50).contains(&met.len()), "{}", met.len());
    assert!(slow.worst_rank - slow.best_rank > quick.worst_rank - quick.best_rank);
}

#[test]
fn a_warrior_beyond_either_end_gets_that_end_and_a_champion_climbs_for_days() {
    let [best, worst] = [-1e5, 1e5].map(|truth| survey(2800, truth, 1, 0).0);
    assert_eq!([best.best_rank, best.rank, worst.rank, worst.worst_rank], [1, 1, 2800, 2800]);
    assert!((8..=24).contains(&best.runs) && worst.runs == 1, "{best:?} {worst:?}");
    assert_eq!(survey(16, 1e3, 1, 0).1.len(), 16);
}

#[test]
fn a_challenge_is_the_ranked_bout_of_its_dice_whoever_is_loaded_first() {
    let stone = fighter("spl 0\nmov 3, 400\nadd #2365, -1\njmp -2");
    let nano = fighter(";redcode-NW\nspl 0\nmov 2, <-3\ndjn -1, <-9");
    let ranked = Bout::fight([&stone, &nano], 20, Length::Full, challenge::dice(7)).unwrap();
    let by_nano = Challenge::fight([&nano, &stone], 7, 20).unwrap();
    assert_eq!((by_nano.wins(), by_nano.bout), (ranked.wins()[1], ranked));
}

#[test]
fn a_challenge_tells_what_decided_it() {
    assert_eq!(fight("jmp 0", "dat 0", 1).decided_by(), Decider::Wins);
    let tied = fight("jmp 0", "jmp 0", 1);
    assert_eq!((tied.decided_by(), tied.is_won()), (Decider::Ties, false));
    // Whoever moves first dies first.
    assert_eq!(fight("dat 0", "dat 0", 1).decided_by(), Decider::Coin);
    let helped = fight(";redcode-88\ndat #0, #0", "dat 0", 1);
    assert_eq!((helped.wins(), helped.decided_by(), helped.is_won()), (10, Decider::Bonus, true));
}
