//! Counting rounds, and printing the count as pMARS does.

use std::cmp::Reverse;
use std::fmt::Write;

use mars::Survivors;
use redcode::{Metadata, Warrior};

use super::options::Options;

pub struct Entrant {
    pub warrior: Warrior,
    pub metadata: Metadata,
}

/// For each warrior, the rounds that it survived among 1, 2, ... survivors, and then its deaths.
pub struct Tally(Vec<Vec<u32>>);

impl Tally {
    pub fn new(warriors: usize) -> Self {
        Self(vec![vec![0; warriors + 1]; warriors])
    }

    pub fn count(&mut self, survivors: Survivors) {
        let deaths = self.0.len();
        for (warrior, counts) in self.0.iter_mut().enumerate() {
            counts[if survivors.contains(warrior) { survivors.count() - 1 } else { deaths }] += 1;
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (count, more) in self.0.iter_mut().flatten().zip(other.0.iter().flatten()) {
            *count += more;
        }
    }

    pub fn report(&self, options: &Options, entrants: &[Entrant]) -> String {
        let score = |counts: &[u32]| -> i128 {
            counts
                .iter()
                .zip(&options.points)
                .map(|(count, points)| i128::from(*count) * i128::from(*points))
                .sum()
        };
        let mut rows: Vec<_> = entrants.iter().zip(&self.0).collect();
        if options.sorted && !options.koth {
            rows.sort_by_key(|(_, counts)| Reverse(score(counts)));
        }
        let mut text = String::new();
        for (Entrant { metadata, .. }, counts) in &rows {
            let (name, author, score) = (metadata.name(), metadata.author(), score(counts));
            let all = counts.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
            let _ = match (options.koth, rows.len()) {
                (true, 2) => writeln!(text, "{} {}", counts[0], counts[1]),
                (true, _) => writeln!(text, "{score} {all}"),
                (false, ..=2) => writeln!(text, "{name} by {author} scores {score}"),
                (false, _) => writeln!(text, "{name} by {author} scores {score}\n  Results: {all}"),
            };
        }
        if let (false, &[wins, ties, losses]) = (options.koth, &rows[0].1[..]) {
            let _ = writeln!(text, "Results: {wins} {losses} {ties}");
        }
        text
    }
}
