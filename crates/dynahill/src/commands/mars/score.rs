//! Counting rounds, and printing the count as pMARS does.

use std::cmp::Reverse;
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use mars::Survivors;
use redcode::quote;

use super::Entrant;
use super::options::Options;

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

/// What a survivor scores in a round with 1, 2, ... survivors.
pub fn points(formula: Option<&str>, warriors: usize) -> Result<Vec<i64>> {
    let warriors = warriors as i64;
    let points = |survivors| match formula {
        Some(formula) => evaluate(formula, warriors, survivors),
        None => Ok((warriors * warriors - 1) / survivors),
    };
    (1..=warriors).map(points).collect()
}

/// A formula is a Redcode expression, and PIN is where the assembler leaves one unreduced.
fn evaluate(formula: &str, warriors: i64, survivors: i64) -> Result<i64> {
    let bad = format!("bad score formula {}", quote(formula));
    ensure!(!formula.contains([';', '\n', '\r']), "{bad}: it must be one expression");
    let source = format!("W equ {warriors}\nw equ W\nS equ {survivors}\ns equ S\npin {formula}\n");
    let assembly = redcode::assemble(&source, &redcode::Options::default());
    if let Some(error) = assembly.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        bail!("{bad} for W = {warriors} and S = {survivors}: {}", error.message);
    }
    assembly.warrior.and_then(|warrior| warrior.pin).ok_or_else(|| anyhow::anyhow!(bad))
}
