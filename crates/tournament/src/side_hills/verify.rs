//! Fighting a side hill's matches again to check them and its table.

use std::{fmt, sync::Arc};

use hill::side::{Change, Match, Matches, Row, Rules, Table};
use serde::Serialize;

use super::side_hill_named;
use crate::{
    Error, Reason, Result, Tournament,
    admin::{act, log_and_commit},
    counted,
};

const MATCHES_AT_ONCE: usize = 64;

/// What verifying a side hill found.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Verified {
    /// How many matches were fought again: all between its present members.
    pub matches: usize,
    /// Each match or line of the table that does not come out the same, in words.
    pub differences: Vec<String>,
}

impl Tournament {
    /// Changes nothing but the public log. `progress` hears how many matches are done, of how many.
    pub async fn verify_side_hill(
        &self,
        name: &str,
        reason: &Reason,
        progress: impl Fn(usize, usize),
    ) -> Result<Verified> {
        let mut tx = self.store.read().await?;
        let hill = side_hill_named(&mut tx, name).await?;
        if hill.is_sealed() {
            return Err(Error::Conflict(format!("the contest {} is not decided yet", hill.name)));
        }
        let table = tx.side_table(&hill).await?;
        drop(tx);

        let lineups: Vec<_> = table.lineups().collect();
        let (mut again, mut differences) = (Matches::new(), Vec::new());
        for lineups_now in lineups.chunks(MATCHES_AT_ONCE) {
            progress(again.len(), lineups.len());
            let mut tx = self.store.read().await?;
            let stored = tx.side_matches(hill.id, lineups_now).await?;
            let codes = Arc::new(tx.side_codes(&hill, lineups_now).await?);
            drop(tx);
            for (lineup, fought) in self.fight_matches(&hill, lineups_now, codes).await? {
                if stored.get(&lineup) != Some(&fought) {
                    let stored = stored.get(&lineup).map_or("nothing".to_owned(), in_words);
                    differences.push(format!(
                        "match {lineup}: stored {stored}, fought {}",
                        in_words(&fought)
                    ));
                }
                again.insert(lineup, fought);
            }
        }
        differences.extend(table_differences(&hill.rules, &table, &again));

        let verified = Verified { matches: lineups.len(), differences };
        let summary = format!("Verified the side hill {}: {verified}", hill.name);
        log_and_commit(self.store.lock_hill().await?, act("verify-hill", summary, reason)).await?;
        Ok(verified)
    }
}

fn table_differences(rules: &Rules, stored: &Table, matches: &Matches) -> Vec<String> {
    let joining = stored.rows().iter().map(|row| row.warrior).collect();
    let anew = Table::new(rules, Vec::new()).decide(&Change { joining, leaving: vec![] }, matches);
    let Ok(anew) = anew else { return vec!["the table is over the hill's size".to_owned()] };
    let sums = |row: &Row| (row.points, row.wins, row.losses);
    let differs = |row: &Row| {
        let (_, fought) =
            anew.together.find(row.warrior).filter(|(_, it)| sums(it) != sums(row))?;
        let (warrior, stored, fought) = (row.warrior, sums(row), sums(fought));
        Some(format!(
            "warrior {warrior}'s points, wins and losses: stored {stored:?}, fought {fought:?}"
        ))
    };
    stored.rows().iter().filter_map(differs).collect()
}

fn in_words(Match { position_seed, wins, losses, points }: &Match) -> String {
    format!("wins {wins:?}, losses {losses:?} and points {points:?} from -F {position_seed}")
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let matches = if self.matches == 1 { "match" } else { "matches" };
        let found = counted(self.differences.len(), "difference");
        write!(f, "{} {matches} fought again, {found}", self.matches)
    }
}
