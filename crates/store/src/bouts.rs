//! Bouts that have been fought.

use std::fmt;

use hill::{Bonus, Bout, Series};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, QueryBuilder, Row, postgres::PgRow};

use crate::{PlannedBout, Result, RevisionId, Tx, WarriorId};

/// Names a bout by its run, revision and index, so that no crash can change it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type, utoipa::ToSchema,
)]
#[sqlx(transparent)]
pub struct BoutId(pub i64);

impl BoutId {
    /// How many bouts of one revision can be told apart.
    pub const PER_REVISION: i64 = 10_000_000;

    /// The bout at `index` in a revision's schedule.
    pub fn new(revision: RevisionId, index: i32) -> Self {
        Self(i64::from(revision.0) * Self::PER_REVISION + i64::from(index))
    }

    /// The revision that it belongs to.
    pub fn revision(self) -> RevisionId {
        RevisionId(i32::try_from(self.0 / Self::PER_REVISION).unwrap_or(0))
    }

    /// Its index in the schedule.
    pub fn index(self) -> i32 {
        (self.0 % Self::PER_REVISION) as i32
    }

    /// The first and last id that a revision's bouts can have.
    pub(crate) fn range(revision: RevisionId) -> (Self, Self) {
        (Self::new(revision, 0), Self::new(revision, Self::PER_REVISION as i32 - 1))
    }
}

impl fmt::Display for BoutId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A bout with its result. It reads from a whole row of `bouts`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredBout {
    /// Which it is.
    pub id: BoutId,
    /// Who met, and when.
    pub planned: PlannedBout,
    /// How it went.
    pub result: Bout,
}

impl StoredBout {
    /// The warrior that won, unless both lost.
    pub fn winner(&self) -> Option<WarriorId> {
        self.result.winner.map(|side| self.planned.warriors[side])
    }
}

impl FromRow<'_, PgRow> for StoredBout {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let small = |column: &str| row.try_get::<i16, _>(column);
        let count = |column: &str| small(column).map(|count| count as u32);
        let side = |column| small(column).map(|side| usize::try_from(side).ok());
        let series = |[seed, copies, first, second, ties]: [&str; 5]| -> sqlx::Result<Series> {
            let (wins, ties) = ([count(first)?, count(second)?], count(ties)?);
            let position_seed = row.try_get::<i32, _>(seed)? as u32;
            let rounds = wins[0] + wins[1] + ties;
            Ok(Series { copies: count(copies)?, position_seed, rounds, wins, ties })
        };
        let mut series = vec![
            series(["seed_1", "copies_1", "first_wins_1", "second_wins_1", "ties_1"])?,
            series(["seed_2", "copies_2", "first_wins_2", "second_wins_2", "ties_2"])?,
        ];
        series.retain(|series| series.copies > 0);
        let bonus =
            Bonus { of_rounds: count("bonus_of_rounds")?, of_wins: count("bonus_of_wins")? };
        let warriors = [row.try_get("first")?, row.try_get("second")?];
        Ok(Self {
            id: row.try_get("id")?,
            planned: PlannedBout {
                day: small("day")?.into(),
                warriors,
                filler: side("filler")?.map(|side| warriors[side]),
            },
            result: Bout {
                max_processes: count("max_processes")?,
                bonus: (bonus.of_rounds > 0).then_some(bonus),
                series,
                winner: side("winner")?,
            },
        })
    }
}

impl Tx {
    /// Stores a batch's bouts. There must be at least one.
    pub async fn add_bouts(&mut self, bouts: &[StoredBout]) -> Result<()> {
        const UNPLAYED: Series =
            Series { copies: 0, position_seed: 0, rounds: 0, wins: [0; 2], ties: 0 };
        let mut insert = QueryBuilder::new(
            "INSERT INTO bouts (id, first, second, day, max_processes,
                bonus_of_rounds, bonus_of_wins, winner, filler,
                seed_1, copies_1, first_wins_1, second_wins_1, ties_1,
                seed_2, copies_2, first_wins_2, second_wins_2, ties_2) ",
        );
        insert.push_values(bouts, |mut row, StoredBout { id, planned, result }| {
            let bonus = result.bonus.unwrap_or(Bonus { of_rounds: 0, of_wins: 0 });
            let filler = planned.warriors.iter().position(|&id| Some(id) == planned.filler);
            let sides = [result.winner, filler].map(|side| side.map_or(-1, |side| side as i32));
            let mut values = vec![planned.warriors[0], planned.warriors[1], planned.day];
            values.extend([result.max_processes, bonus.of_rounds, bonus.of_wins].map(|n| n as i32));
            values.extend(sides);
            for index in 0..2 {
                let &Series { position_seed, copies, wins, ties, .. } =
                    result.series.get(index).unwrap_or(&UNPLAYED);
                values.extend([position_seed, copies, wins[0], wins[1], ties].map(|n| n as i32));
            }
            row.push_bind(*id);
            for value in values {
                row.push_bind(value);
            }
        });
        insert.build().execute(self.db()).await?;
        Ok(())
    }

    /// A bout of any revision. See [`Revision::is_public`](crate::Revision::is_public).
    pub async fn bout(&mut self, id: BoutId) -> Result<Option<StoredBout>> {
        let select = sqlx::query_as("SELECT * FROM bouts WHERE id = $1");
        Ok(select.bind(id).fetch_optional(self.db()).await?)
    }

    /// The stored bouts of a revision, in the order of its schedule.
    pub async fn bouts(&mut self, revision: RevisionId) -> Result<Vec<StoredBout>> {
        let (first, last) = BoutId::range(revision);
        let select = sqlx::query_as("SELECT * FROM bouts WHERE id BETWEEN $1 AND $2 ORDER BY id");
        Ok(select.bind(first).bind(last).fetch_all(self.db()).await?)
    }
}
