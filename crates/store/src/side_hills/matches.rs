//! A side hill's matches that have been fought.

use hill::side::{Lineup, Match, Matches};
use sqlx::{query, query_scalar};

use crate::{ReadTx, Result, SideHillId, WarriorId, WriteTx};

/// A statement with more would be slow to send and to plan.
const AT_A_TIME: usize = 5000;

pub(super) fn texts(lineups: &[Lineup]) -> Vec<String> {
    lineups.iter().map(Lineup::to_string).collect()
}

pub(super) fn lineups(texts: Vec<String>) -> Vec<Lineup> {
    texts.iter().filter_map(|text| text.parse().ok()).collect()
}

impl ReadTx {
    /// Those of these matches that are stored.
    pub async fn side_matches(&mut self, hill: SideHillId, wanted: &[Lineup]) -> Result<Matches> {
        let unsigned = |numbers: Vec<i32>| numbers.into_iter().map(|it| it as u32).collect();
        let mut matches = Matches::new();
        for wanted in wanted.chunks(AT_A_TIME) {
            let select = query! {
                "SELECT lineup, position_seed, wins, losses, points FROM side_matches
                 WHERE hill = $1 AND lineup = ANY($2)",
                hill.0, &texts(wanted),
            };
            matches.extend(select.fetch_all(self.db()).await?.into_iter().filter_map(|row| {
                let [wins, losses, points] = [row.wins, row.losses, row.points].map(unsigned);
                let position_seed = row.position_seed as u32;
                Some((row.lineup.parse().ok()?, Match { position_seed, wins, losses, points }))
            }));
        }
        Ok(matches)
    }

    /// The matches in which a warrior is the latest entry, and so those of its challenge.
    pub async fn lineups_led_by(&mut self, hill: SideHillId, id: WarriorId) -> Result<Vec<Lineup>> {
        // A full stop is the character after the hyphen.
        let select = query_scalar! {
            "SELECT lineup FROM side_matches WHERE hill = $1 AND lineup > $2 AND lineup < $3",
            hill.0, format!("{id}-"), format!("{id}."),
        };
        Ok(lineups(select.fetch_all(self.db()).await?))
    }

    /// The version of the simulator that fought a stored match.
    pub async fn simulator_of_match(&mut self, hill: SideHillId, lineup: &Lineup) -> Result<i32> {
        let select = query_scalar! {
            "SELECT simulator_version FROM side_matches WHERE hill = $1 AND lineup = $2",
            hill.0, lineup.to_string(),
        };
        Ok(select.fetch_one(self.db()).await?)
    }
}

impl WriteTx {
    /// A match that is fought twice counts once.
    pub async fn add_side_matches(
        &mut self,
        hill: SideHillId,
        matches: &[(Lineup, Match)],
    ) -> Result<()> {
        let row = |(lineup, fought): &(Lineup, Match)| {
            let Match { position_seed, wins, losses, points } = fought;
            (lineup.to_string(), *position_seed, wins.clone(), losses.clone(), points.clone())
        };
        let rows = sqlx::types::Json(matches.iter().map(row).collect::<Vec<_>>());
        let insert = query! {
            "INSERT INTO side_matches
                (hill, lineup, position_seed, wins, losses, points, simulator_version)
             SELECT $1, new ->> 0, (new ->> 1)::integer, translate(new ->> 2, '[]', '{}')::integer[],
                translate(new ->> 3, '[]', '{}')::integer[], translate(new ->> 4, '[]', '{}')::integer[], $3
             FROM jsonb_array_elements($2) AS new ON CONFLICT DO NOTHING",
            hill.0, rows as _, hill::SIMULATOR_VERSION as i32,
        };
        self.run(insert).await
    }
}
