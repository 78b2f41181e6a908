use std::collections::{HashMap, HashSet};

use hill::{Layout, Seed, Segment, next_ranks, schedule, trial};
use proptest::prelude::*;

fn check_schedule(layout: Layout, seed: Seed) {
    let bouts = schedule(layout, seed);
    let mut opponents: HashMap<u32, Vec<u32>> = HashMap::new();
    let (mut outings, mut twice_a_day) = (HashSet::new(), HashSet::new());
    for bout in &bouts {
        let [east, west] = bout.ranks;
        assert!(east < west && west - east <= 64, "{bout:?}");
        assert_eq!(layout.segment_of(east), layout.segment_of(west));
        assert!((1..=15).contains(&bout.day));
        for (me, other) in [(east, west), (west, east)] {
            if bout.filler != Some(me) {
                opponents.entry(me).or_default().push(other);
            }
            if !outings.insert((me, bout.day)) {
                twice_a_day.insert(me);
            }
        }
    }
    for rank in 1..=layout.warriors {
        assert_eq!(opponents[&rank].len(), 15, "{layout:?}, rank {rank}");
    }
    let different: HashSet<_> = bouts.iter().map(|bout| bout.ranks).collect();
    assert_eq!(different.len(), bouts.len(), "{layout:?} has a rematch");
    let odd = layout.warriors as usize % 2;
    assert_eq!(bouts.iter().filter(|bout| bout.filler.is_some()).count(), odd);
    assert_eq!(twice_a_day.len(), 8 * odd);
    assert!(bouts.is_sorted_by_key(|bout| bout.day));
}

#[test]
fn every_small_hill_gives_each_warrior_fifteen_different_neighbours() {
    for warriors in 16..=130 {
        check_schedule(Layout { warriors, segment_size: 400 }, Seed([warriors as u8; 32]));
    }
}

#[test]
fn a_last_segment_of_under_sixteen_joins_the_one_above() {
    let borders = |warriors| -> Vec<u32> {
        Layout { warriors, segment_size: 400 }.segments().map(|(_, ranks)| *ranks.end()).collect()
    };
    assert_eq!(borders(16), [16]);
    assert_eq!(borders(415), [415]);
    assert_eq!(borders(416), [400, 416]);
    assert_eq!(borders(2415), [400, 800, 1200, 1600, 2000, 2415]);
    assert_eq!(borders(28_000), [400, 800, 1200, 1600, 2000, 2400, 28_000]);
    assert_eq!(Layout { warriors: 415, segment_size: 400 }.segment_of(415), Segment::Makuuchi);
}

#[test]
fn a_net_win_is_worth_more_places_lower_down() {
    let climb = |rank: usize| {
        // The others alternate between 8-7 and 7-8, and so stay about where they are.
        let mut wins: Vec<u32> = (0..2800).map(|index| 7 + index % 2).collect();
        wins[rank - 1] = 15;
        rank as u32 - next_ranks(&wins)[rank - 1]
    };
    assert!(climb(80).abs_diff(15 * 4) <= 1);
    assert!(climb(2400).abs_diff(15 * 33) <= 1);
}

#[test]
fn the_old_rank_breaks_a_tie() {
    let key = |rank: i64, wins: i64| 80 * rank - (240 + rank) * (2 * wins - 15);
    assert_eq!(key(76, 7), key(84, 8));
    let mut wins = vec![7; 100];
    wins[83] = 8;
    let next = next_ranks(&wins);
    assert_eq!((next[75], next[83]), (76, 77));
}

#[test]
fn a_trial_settles_below_as_many_opponents_as_it_failed_to_beat() {
    let layout = Layout { warriors: 2800, segment_size: 400 };
    let opponents = trial::opponents(layout);
    let segments: HashSet<_> = opponents.iter().map(|&rank| layout.segment_of(rank)).collect();
    assert_eq!(segments.len(), 7);
    assert!(trial::settles_at(layout, 0) < opponents[0]);
    assert_eq!(trial::settles_at(layout, opponents.len() / 2), 1400);
    assert!(trial::settles_at(layout, opponents.len()) > opponents[opponents.len() - 1]);
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn any_hill_gives_each_warrior_fifteen_different_neighbours(
        warriors in 16u32..1500, half_segment in 8u32..=200, seed: [u8; 32],
    ) {
        check_schedule(Layout { warriors, segment_size: 2 * half_segment }, Seed(seed));
    }

    #[test]
    fn nobody_is_overtaken_by_a_worse_record(wins in prop::collection::vec(0u32..=15, 16..300)) {
        let next = next_ranks(&wins);
        let mut ranks = next.clone();
        ranks.sort_unstable();
        prop_assert!(ranks.into_iter().eq(1..=wins.len() as u32));
        for above in 0..wins.len() {
            for below in above + 1..wins.len() {
                prop_assert!(wins[above] < wins[below] || next[above] < next[below]);
            }
        }
    }
}
