//! Amounts and verdicts as every door words them.

use std::time::Duration;

use hill::{Format, Scoring, Verdict};
use store::{Time, WarriorId};

/// Such as "1 twin" and "12 twins".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "7, 9, 12".
pub fn numbers(warriors: &[WarriorId]) -> String {
    warriors.iter().map(WarriorId::to_string).collect::<Vec<_>>().join(", ")
}

/// A waiting time, rounded up to a unit that suits it.
pub fn in_words(time: Duration) -> String {
    let (count, unit) = match time.as_secs().max(1) {
        seconds @ ..90 => (seconds, "second"),
        seconds @ ..5400 => (seconds.div_ceil(60), "minute"),
        seconds @ ..172_800 => (seconds.div_ceil(3600), "hour"),
        seconds => (seconds.div_ceil(86_400), "day"),
    };
    counted(count as usize, unit)
}

/// What a pMARS command calls the load file of a published warrior, or of a draft.
pub fn load_file_name(id: Option<WarriorId>, format: Format) -> String {
    let stem = id.map_or("draft".to_owned(), |id| id.to_string());
    format!("{stem}{}.red", if format == Format::NanoDuel { "-80" } else { "" })
}

/// Why a bout's verdict fell as it did. The `names` are in load order.
pub fn reason(scoring: Scoring, bout: &hill::Bout, names: [&str; 2]) -> String {
    let wins = bout.wins();
    let worth = |side| f64::from(scoring.worth(side, wins[side])) / 100.0;
    let counting = if bout.bonus.is_some() { ", counting the '88 bonus" } else { "" };
    let mut reason = match (scoring.verdict(wins), bout.winner) {
        (Verdict::AllTied, _) | (_, None) => "Every round was a tie, so both lose.".to_owned(),
        (Verdict::Level, Some(side)) => format!(
            "Wins were level at {}{counting}, and the seeded coin fell to {}.",
            worth(side),
            names[side]
        ),
        (Verdict::Ahead(_), Some(side)) => format!(
            "{} has more wins{counting}: {} to {}.",
            names[side],
            worth(side),
            worth(1 - side)
        ),
    };
    if let left @ 1.. = scoring.scheduled - bout.rounds() {
        let left = counted(left as usize, "round");
        reason += &format!(" The bout stopped early, as the {left} left could not change that.");
    }
    reason
}

/// Such as "2027-01-08 12:00 UTC".
pub fn in_utc(time: Time) -> String {
    format!("{:.16} UTC", time.to_string())
}

#[cfg(test)]
mod tests {
    use hill::{Bonus, Category, Series};

    use super::*;

    #[test]
    fn each_kind_of_verdict_is_explained() {
        let explain = |first, wins: [u32; 2], ties, winner| {
            let bonus = (first == Category::Icws88).then_some(Bonus { of_rounds: 7, of_wins: 12 });
            let rounds = wins[0] + wins[1] + ties;
            let series = vec![Series { copies: 1, position_seed: 300, rounds, wins, ties }];
            let scoring = Scoring { categories: [first, Category::Draft94], bonus, scheduled: 250 };
            reason(scoring, &hill::Bout { max_processes: 8, bonus, series, winner }, ["A", "B"])
        };
        assert_eq!(
            explain(Category::Icws88, [0, 0], 250, None),
            "Every round was a tie, so both lose."
        );
        assert_eq!(
            explain(Category::Icws88, [100, 120], 30, Some(0)),
            "A has more wins, counting the '88 bonus: 129.5 to 120."
        );
        assert_eq!(
            explain(Category::Draft94, [5, 5], 240, Some(1)),
            "Wins were level at 5, and the seeded coin fell to B."
        );
        assert_eq!(
            explain(Category::Draft94, [0, 126], 0, Some(1)),
            "B has more wins: 126 to 0. The bout stopped early, as the 124 rounds left could not \
             change that."
        );
    }
}
