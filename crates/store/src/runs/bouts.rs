//! Bouts that have been fought.

use hill::{Bonus, Bout, Series};
use sqlx::{QueryBuilder, query};

use crate::{BoutId, PlannedBout, ReadTx, Result, RevisionId, RunTx, WarriorId, site::Window};

/// A bout with its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredBout {
    pub id: BoutId,
    pub planned: PlannedBout,
    pub result: Bout,
}

impl StoredBout {
    /// The warrior that won, unless both lost.
    pub fn winner(&self) -> Option<WarriorId> {
        self.result.winner.map(|side| self.planned.warriors[side])
    }
}

macro_rules! select_bouts {
    ($rest:literal, $($argument:tt)*) => {
        query!(
            "SELECT id, first, second, day, max_processes, bonus_of_rounds, bonus_of_wins, winner,
                filler, seed_1, copies_1, first_wins_1, second_wins_1, ties_1,
                seed_2, copies_2, first_wins_2, second_wins_2, ties_2 FROM bouts WHERE " + $rest,
            $($argument)*
        )
        .map(|row| {
            let (warriors, side) = ([row.first, row.second], |side| usize::try_from(side).ok());
            let filler = side(row.filler).map(|side| warriors[side]);
            let planned = PlannedBout { day: row.day.into(), warriors, filler };
            let (of_rounds, of_wins) = (row.bonus_of_rounds as u32, row.bonus_of_wins as u32);
            let series = [
                series(row.seed_1, [row.copies_1, row.first_wins_1, row.second_wins_1, row.ties_1]),
                series(row.seed_2, [row.copies_2, row.first_wins_2, row.second_wins_2, row.ties_2]),
            ];
            let result = Bout {
                max_processes: row.max_processes as u32,
                bonus: (of_rounds > 0).then_some(Bonus { of_rounds, of_wins }),
                series: series.into_iter().filter(|series| series.copies > 0).collect(),
                winner: side(row.winner),
            };
            StoredBout { id: row.id, planned, result }
        })
    };
}

fn series(seed: i32, counts: [i16; 4]) -> Series {
    let [copies, first, second, ties] = counts.map(|count| count as u32);
    let (position_seed, rounds) = (seed as u32, first + second + ties);
    Series { copies, position_seed, rounds, wins: [first, second], ties }
}

impl ReadTx {
    /// A bout of any revision. See [`Revision::is_public`](crate::Revision::is_public).
    pub async fn bout(&mut self, id: BoutId) -> Result<Option<StoredBout>> {
        Ok(self.bouts_among(&[id]).await?.pop())
    }

    /// Those of these bouts that have been fought, in the order of the schedule.
    pub async fn bouts_among(&mut self, ids: &[BoutId]) -> Result<Vec<StoredBout>> {
        Ok(select_bouts!("id = ANY($1) ORDER BY id", ids as _).fetch_all(self.db()).await?)
    }

    /// The stored bouts of a revision, in the order of its schedule.
    pub async fn bouts(&mut self, revision: RevisionId) -> Result<Vec<StoredBout>> {
        let (first, last) = revision.bout_range();
        let select = select_bouts!("id BETWEEN $1 AND $2 ORDER BY id", first, last);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The bouts between two warriors in finished runs, the latest first.
    pub async fn bouts_between(
        &mut self,
        [one, other]: [WarriorId; 2],
        window: Window,
    ) -> Result<Vec<StoredBout>> {
        let select = select_bouts! {
            "least(first, second) = $1 AND greatest(first, second) = $2
                AND (SELECT true FROM runs WHERE revision_id = (id / 10000000)::integer)
             ORDER BY id DESC OFFSET $3 LIMIT $4",
            one.min(other).0, one.max(other).0, window.skip, window.take,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl RunTx {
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
            let mut values = vec![planned.warriors[0].0, planned.warriors[1].0, planned.day];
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
        self.run(insert.build()).await
    }
}
