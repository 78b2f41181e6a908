//! Printing a battle's results as pMARS does.

use std::cmp::Reverse;
use std::fmt::Write;

use mars::Results;

use crate::options::Options;
use crate::warrior::Entrant;

pub fn report(results: &Results, options: &Options, entrants: &[Entrant]) -> String {
    let score = |counts: &[u32]| -> i128 {
        counts
            .iter()
            .zip(&options.points)
            .map(|(count, points)| i128::from(*count) * i128::from(*points))
            .sum()
    };
    let mut rows: Vec<_> = entrants.iter().zip((0..).map(|warrior| results.of(warrior))).collect();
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
    if let (false, &[wins, ties, losses]) = (options.koth, rows[0].1) {
        let _ = writeln!(text, "Results: {wins} {losses} {ties}");
    }
    text
}
