//! Stretches of a ranking, with the results beside each name.

use std::ops::RangeInclusive;

use hill::Category;
use style::Style;

use super::{Card, Window};
use crate::{BoutId, ReadTx, Result, RevisionId, WarriorId};

/// One of the orders that the hill has stood in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Before the first run.
    Founding,
    /// As this revision is or was fought.
    During(RevisionId),
    /// As this revision left it.
    After(RevisionId),
}

/// Which warriors of a list are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub category: Option<Category>,
    pub style: Option<Style>,
}

/// One warrior in an [`Order`].
#[derive(Clone, Debug)]
pub struct Line {
    pub warrior: Card,
    /// The place that it fought from.
    pub rank: i32,
    /// Its place in the new ranking, once there is one.
    pub next_rank: Option<i32>,
    /// Its victories, once the last bout is in.
    pub wins: Option<i16>,
    /// The indexes of the bouts that count for it, by day.
    pub bouts: Vec<i32>,
}

/// The least that can be said of a bout.
#[derive(Clone, Copy, Debug)]
pub struct BoutSummary {
    pub id: BoutId,
    /// From 1 to 15.
    pub day: i16,
    /// The warrior that loaded first.
    pub first: WarriorId,
    /// The other.
    pub second: WarriorId,
    /// None if both lost.
    pub winner: Option<WarriorId>,
}

/// The lines of revision `$1` that meet a condition.
macro_rules! select_lines {
    ($rest:literal, $($argument:tt)*) => {
        select_cards!(
            |warrior, row| {
                let (rank, next_rank, wins, bouts) = (row.rank, row.next_rank, row.wins, row.bouts);
                Line { warrior, rank, next_rank, wins, bouts }
            },
            ", rank, next_rank, wins, bouts FROM standings JOIN warriors ON id = warrior
             WHERE revision_id = $1 AND " + $rest,
            $($argument)*
        )
    };
}

impl ReadTx {
    /// The warriors at these places, from the top; those that pass a filter, if one is given.
    pub async fn lines(
        &mut self,
        order: Order,
        places: RangeInclusive<u32>,
        filter: Option<Filter>,
        Window { mut skip, take }: Window,
    ) -> Result<Vec<Line>> {
        let (mut first, mut last) = (i64::from(*places.start()), i64::from(*places.end()));
        let Filter { category, style } = filter.unwrap_or_default();
        // Places have no gaps, so a late page of a long segment need not read the earlier ones.
        if category.is_none() && style.is_none() {
            (first, last, skip) = (first + skip, last.min(first + skip + take - 1), 0);
        }
        let (category, style, db) =
            (category.map(Category::code), style.map(Style::name), self.db());
        Ok(match order {
            Order::Founding => select_cards! {
                |warrior, row| Line { warrior, rank: row.rank, next_rank: None, wins: None, bouts: vec![] },
                ", rank FROM founding JOIN warriors ON id = warrior
                 WHERE rank BETWEEN $1::bigint AND $2::bigint AND ($3::text IS NULL OR category = $3)
                    AND ($6::text IS NULL OR id IN (SELECT warrior FROM styles WHERE style = $6))
                 ORDER BY rank OFFSET $4 LIMIT $5",
                first, last, category, skip, take, style
            }.fetch_all(db).await?,
            Order::During(id) => select_lines! {
                "rank BETWEEN $2::bigint AND $3::bigint AND ($4::text IS NULL OR category = $4)
                    AND ($7::text IS NULL OR id IN (SELECT warrior FROM styles WHERE style = $7))
                 ORDER BY rank OFFSET $5 LIMIT $6",
                id.0, first, last, category, skip, take, style
            }.fetch_all(db).await?,
            Order::After(id) => select_lines! {
                "next_rank BETWEEN $2::bigint AND $3::bigint AND ($4::text IS NULL OR category = $4)
                    AND ($7::text IS NULL OR id IN (SELECT warrior FROM styles WHERE style = $7))
                 ORDER BY next_rank OFFSET $5 LIMIT $6",
                id.0, first, last, category, skip, take, style
            }.fetch_all(db).await?,
        })
    }

    /// The lines of those of these warriors that took part in a revision, by rank.
    pub async fn lines_of(&mut self, id: RevisionId, warriors: &[WarriorId]) -> Result<Vec<Line>> {
        let select = select_lines!("warrior = ANY($2) ORDER BY rank", id.0, warriors as _);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Those who fought from these places and ended outside them, by their new rank.
    pub async fn departures(
        &mut self,
        id: RevisionId,
        places: RangeInclusive<u32>,
    ) -> Result<Vec<Line>> {
        let select = select_lines! {
            "rank BETWEEN $2 AND $3 AND next_rank NOT BETWEEN $2 AND $3 ORDER BY next_rank",
            id.0, *places.start() as i32, *places.end() as i32,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The best record of each segment, from the top. The higher rank breaks a tie.
    pub async fn segment_winners(&mut self, id: RevisionId) -> Result<Vec<Line>> {
        let select = select_lines!(
            "rank IN (SELECT DISTINCT ON (segment) rank FROM standings WHERE revision_id = $1
                ORDER BY segment, wins DESC, rank) ORDER BY rank",
            id.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Those who gained the most places.
    pub async fn climbers(&mut self, id: RevisionId, most: i64) -> Result<Vec<Line>> {
        let select = select_lines! {
            "rank IN (SELECT rank FROM standings WHERE revision_id = $1 AND next_rank < rank
                ORDER BY next_rank - rank, rank LIMIT $2) ORDER BY next_rank - rank, rank",
            id.0, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Those of these bouts that have been fought, in no order.
    pub async fn bout_summaries(&mut self, ids: &[BoutId]) -> Result<Vec<BoutSummary>> {
        let select = sqlx::query_as!(
            BoutSummary,
            r#"SELECT id, day, first, second,
                CASE winner WHEN 0 THEN first WHEN 1 THEN second END AS "winner: WarriorId"
             FROM bouts WHERE id = ANY($1)"#,
            ids as _
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}
