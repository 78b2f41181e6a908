//! A warrior's bouts by the opponent's style, and what a player would say of them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Style;

/// A warrior's bouts against one style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct StyleRecord {
    /// The opponents' style.
    pub style: Style,
    /// Bouts won.
    pub wins: u32,
    /// Bouts lost.
    pub losses: u32,
}

impl StyleRecord {
    /// Whether one side won three bouts in five, by a margin that a coin would seldom give.
    fn is_lopsided(&self) -> bool {
        let margin = u64::from(self.wins.abs_diff(self.losses));
        let bouts = u64::from(self.wins) + u64::from(self.losses);
        margin * 5 >= bouts && margin * margin > 3 * bouts
    }
}

/// Such as "beats scanners and stones, and loses to papers", or nothing if no record stands out.
pub fn in_words(records: &[StyleRecord]) -> Option<String> {
    let clause = |verb: &str, is_ahead: bool| {
        // The style `other` is no family, so a record against it says nothing to a player.
        let clear = records.iter().filter(|it| it.style != Style::Other && it.is_lopsided());
        let meant = clear.filter(|it| (it.wins > it.losses) == is_ahead);
        let styles: Vec<_> = meant.map(|it| it.style.plural()).collect();
        Some(match styles.split_last()? {
            (only, []) => format!("{verb} {only}"),
            (last, others) => format!("{verb} {} and {last}", others.join(", ")),
        })
    };
    let clauses = [clause("beats", true), clause("loses to", false)];
    clauses.into_iter().flatten().reduce(|good, bad| format!("{good}, and {bad}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(scores: &[(u32, u32)]) -> Option<String> {
        let record = |(style, &(wins, losses))| StyleRecord { style, wins, losses };
        in_words(&Vec::from_iter(Style::ALL.into_iter().zip(scores).map(record)))
    }

    #[test]
    fn lopsided_records_are_named() {
        assert_eq!(words(&[(2, 20)]).unwrap(), "loses to papers");
        assert_eq!(
            words(&[(2, 20), (30, 10), (4, 0), (9, 1)]).unwrap(),
            "beats scanners, stones and imps, and loses to papers"
        );
    }

    #[test]
    fn few_bouts_narrow_margins_and_other_styles_are_not() {
        assert_eq!(words(&[(3, 0), (12, 6), (550, 450), (0, 0), (1, 1), (0, 2), (50, 0)]), None);
    }
}
