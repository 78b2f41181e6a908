//! Finds a warrior's closest relatives among many.

use hill::Fighter;

use crate::{
    WORTH_SHOWING,
    code::Code,
    profile::Profile,
    score,
    sketch::{Query, Sketch},
};

/// The most warriors that a search compares cell by cell, unless it is asked for more.
const SHORTLIST: usize = 100;
/// The most pairs of instructions that it compares, which shortens the list for long warriors.
const MOST_WORK: usize = 400_000;
/// Making one cell ready takes about as long as comparing so many pairs.
const WORK_FOR_CELL: usize = 16;

/// The warriors that can be searched. It is held in memory only.
#[derive(Default)]
pub struct Index {
    members: Vec<Member>,
}

/// A warrior that resembles another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relative {
    /// The id that it was added with.
    pub id: i32,
    /// From 0 to 1, rounded to three decimals.
    pub likeness: f64,
}

struct Member {
    id: i32,
    code: Code,
    sketch: Sketch,
}

impl Index {
    /// Adds a warrior. Ids come in rising order.
    pub fn add(&mut self, id: i32, fighter: &Fighter) {
        let profile = Profile::of(fighter);
        self.members.push(Member { id, sketch: Sketch::of(&profile), code: profile.code });
    }

    /// At most `most` of the wanted warriors that reach [`WORTH_SHOWING`], closest first.
    ///
    /// Only those whose summaries agree best are compared in full, so a distant relative may be
    /// missed among hundreds of others. Ties go to the higher likeness before rounding, and then to the earlier id.
    pub fn closest(
        &self,
        fighter: &Fighter,
        is_wanted: impl Fn(i32) -> bool,
        most: usize,
    ) -> Vec<Relative> {
        let profile = Profile::of(fighter);
        let mut scores = Vec::new();
        let mut work = 0;
        for member in self.shortlist(&profile, is_wanted, SHORTLIST.max(most)) {
            if work > MOST_WORK && scores.len() >= most {
                break;
            }
            let other = Profile::new(member.code.clone());
            work +=
                profile.order.len() * other.order.len() + WORK_FOR_CELL * other.code.cells.len();
            scores.push((score::score([&profile, &other]), member.id));
        }
        scores.sort_by(closest_first);
        (scores.into_iter().take(most))
            .map(|(score, id)| Relative { id, likeness: score::rounded(score) })
            .filter(|relative| relative.likeness >= WORTH_SHOWING)
            .collect()
    }

    fn shortlist(
        &self,
        profile: &Profile,
        is_wanted: impl Fn(i32) -> bool,
        length: usize,
    ) -> impl Iterator<Item = &Member> {
        let query = Query::of(profile);
        let mut estimates: Vec<_> = (self.members.iter().enumerate())
            .filter(|(_, member)| is_wanted(member.id))
            .map(|(place, member)| (query.estimate(&member.sketch), place))
            .collect();
        if estimates.len() > length {
            estimates.select_nth_unstable_by(length, closest_first);
            estimates.truncate(length);
        }
        estimates.sort_by(closest_first);
        estimates.into_iter().map(|(_, place)| &self.members[place])
    }
}

fn closest_first<T: Ord>(a: &(f32, T), b: &(f32, T)) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}
