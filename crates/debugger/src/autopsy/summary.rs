//! An autopsy in a sentence or two.

use std::cmp::Reverse;

use super::{Autopsy, Finding, Hits, Sentence, grouped, median};

pub(super) fn of(autopsy: &Autopsy, deaths: &[Finding]) -> Vec<Sentence> {
    let mut places: Vec<_> = autopsy.lines.iter().chain(&autopsy.outside).collect();
    places.sort_by_key(|hits| Reverse(hits.wounds));
    let mut findings: Vec<_> =
        places.iter().take(2).map(|hits| (hits.wounds, wounds(hits, autopsy.lost))).collect();
    if !deaths.is_empty() {
        findings.truncate(1);
        findings.push((deaths.len(), self_inflicted(deaths, autopsy.lost)));
    }
    if findings.is_empty() {
        let text = format!("It lost none of its {} rounds.", autopsy.rounds);
        return vec![Sentence { text, moment: None }];
    }
    findings.sort_by_key(|(count, _)| Reverse(*count));
    findings.into_iter().map(|(_, sentence)| sentence).collect()
}

fn wounds(hits: &Hits, lost: usize) -> Sentence {
    let place = match hits.line {
        Some(line) => format!("line {line}"),
        None => "a cell outside its code".to_owned(),
    };
    // A few late wounds would make the last cycle say nothing.
    let when = match (hits.moment.cycle, hits.last_cycle) {
        (_, last) if last == hits.first_cycle => format!("in cycle {last}"),
        (median, last) if last <= 2 * median => format!("before cycle {}", round_above(last)),
        (median, _) => format!("half of them before cycle {}", round_above(median)),
    };
    let main = &hits.attackers[0];
    let how_often = if main.wounds == hits.wounds { "" } else { "most often " };
    let from = match main.line {
        Some(line) => format!("line {line} of {}", main.name),
        None => main.name.clone(),
    };
    let share = share(hits.wounds, lost);
    let text = format!("{share} began with a hit on {place}, {when}, {how_often}from {from}.");
    Sentence { text, moment: Some(hits.moment) }
}

fn self_inflicted(deaths: &[Finding], lost: usize) -> Sentence {
    let groups = grouped(deaths, |death| death.line);
    let main = groups.iter().max_by_key(|group| group.len()).map_or(deaths, Vec::as_slice);
    let Finding { moment, line, .. } = median(main);
    let place = match line {
        Some(line) => format!("on line {line} or a copy of it"),
        None => "outside its code".to_owned(),
    };
    let how_often = if groups.len() == 1 { "" } else { "most often " };
    let (share, were) = (share(deaths.len(), lost), if lost == 1 { "was" } else { "were" });
    let text = format!("{share} {were} self-inflicted: its last process {how_often}died {place}.");
    Sentence { text, moment: Some(moment) }
}

fn share(count: usize, lost: usize) -> String {
    match (count, lost) {
        (_, 1) => "The one loss".to_owned(),
        _ if count == lost => format!("All {lost} losses"),
        _ => format!("{} % of the losses", ((200 * count + lost) / (2 * lost)).clamp(1, 99)),
    }
}

/// The least number above `cycle` that has two digits before its zeros.
fn round_above(cycle: u32) -> u32 {
    let unit = 10_u32.pow(cycle.max(10).ilog10() - 1);
    (cycle / unit + 1) * unit
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cycle_is_rounded_up_and_a_share_is_never_none_or_all() {
        assert_eq!([7, 99, 100, 871, 79_999].map(super::round_above), [8, 100, 110, 880, 80_000]);
        let shares = [(1, 1000), (51, 84), (999, 1000)].map(|(count, of)| super::share(count, of));
        assert_eq!(shares, [1, 61, 99].map(|share| format!("{share} % of the losses")));
    }
}
