//! Where each warrior stood in a revision, and where that took it.

use hill::{Category, Layout, Pairing, Segment};
use sqlx::{query, query_as, query_scalar};

use crate::{HillTx, ReadTx, Result, RevisionId, WarriorId};

/// One warrior's run.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, utoipa::ToSchema)]
#[schema(as = StandingRecord)]
pub struct Standing {
    /// The place that it fought from.
    pub rank: i32,
    /// The segment of that place.
    pub segment: Segment,
    /// Its number.
    #[schema(value_type = i32)]
    pub warrior: WarriorId,
    /// Its name.
    pub name: String,
    /// Its author.
    pub author: String,
    /// Its category.
    pub category: Category,
    /// Its fingerprint.
    pub md5: String,
    /// Its victories.
    pub wins: i32,
    /// Its defeats.
    pub losses: i32,
    /// Its place in the new ranking.
    pub next_rank: i32,
}

impl ReadTx {
    /// A complete revision's standings, by the rank fought from.
    pub async fn standings(&mut self, revision: RevisionId) -> Result<Vec<Standing>> {
        let select = query_as! {
            Standing,
            r#"SELECT rank, segment, warrior, name, author, category, md5, wins AS "wins!",
                $2::integer - wins AS "losses!", next_rank AS "next_rank!"
             FROM standings JOIN warriors ON id = warrior WHERE revision_id = $1 ORDER BY rank"#,
            revision.0, hill::DAYS as i32,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The victories of rank 1, rank 2 and so on, counted from the stored bouts.
    pub async fn count_wins(&mut self, revision: RevisionId) -> Result<Vec<u32>> {
        let (first, last) = revision.bout_range();
        let select = query! {
            r#"SELECT count(*) - 1 AS "wins!" FROM (
                SELECT warrior, rank FROM standings WHERE revision_id = $1
                UNION ALL
                SELECT CASE winner WHEN 0 THEN first ELSE second END, NULL FROM bouts
                WHERE id BETWEEN $2 AND $3 AND winner >= 0 AND winner <> filler
             ) AS marks GROUP BY warrior ORDER BY max(rank)"#,
            revision.0, first, last,
        };
        Ok(select.map(|row| row.wins as u32).fetch_all(self.db()).await?)
    }

    /// The ranking after a complete revision, from the top. With none, the founding order.
    pub async fn order_after(&mut self, revision: Option<RevisionId>) -> Result<Vec<WarriorId>> {
        let select = match revision {
            Some(id) => query_scalar!(
                "SELECT warrior FROM standings WHERE revision_id = $1 ORDER BY next_rank",
                id.0
            ),
            None => query_scalar!("SELECT warrior FROM founding ORDER BY rank"),
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Stores the order that a revision is fought in, and which bouts count for whom.
    pub async fn add_standings(
        &mut self,
        revision: RevisionId,
        layout: Layout,
        order: &[WarriorId],
        schedule: &[Pairing],
    ) -> Result<()> {
        let segments: Vec<i16> =
            (1..=layout.warriors).map(|rank| layout.segment_of(rank) as i16).collect();
        let (ranks, indexes): (Vec<i32>, Vec<i32>) = (0..)
            .zip(schedule)
            .flat_map(|(index, bout)| {
                let counted = bout.ranks.into_iter().filter(|&rank| bout.filler != Some(rank));
                counted.map(move |rank| (rank as i32, index))
            })
            .unzip();
        let insert = query! {
            "INSERT INTO standings (revision_id, rank, warrior, segment, bouts)
             SELECT $1, rank, warrior, segment, bouts
             FROM unnest($2::integer[], $3::smallint[]) WITH ORDINALITY AS places (warrior, segment, rank)
             JOIN (SELECT rank, array_agg(index ORDER BY index) AS bouts
                   FROM unnest($4::integer[], $5::integer[]) AS counted (rank, index)
                   GROUP BY rank) AS own USING (rank)
             ORDER BY rank",
            revision.0, order as _, &segments, &ranks, &indexes,
        };
        self.run(insert).await
    }

    /// Stores the victories and next ranks of rank 1, rank 2 and so on.
    pub async fn set_results(&mut self, id: RevisionId, wins: &[u32], next: &[u32]) -> Result<()> {
        let signed = |numbers: &[u32]| numbers.iter().map(|&n| n as i32).collect::<Vec<_>>();
        let update = query! {
            "UPDATE standings SET wins = ($2::integer[])[rank], next_rank = ($3::integer[])[rank]
             WHERE revision_id = $1",
            id.0, &signed(wins), &signed(next),
        };
        self.run(update).await
    }
}
