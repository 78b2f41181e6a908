//! The honours of the runs' current revisions. Their rules are the function `award_honours`.

use hill::Segment;
use serde::Serialize;
use sqlx::query_as;
use utoipa::ToSchema;

use super::Card;
use crate::{ReadTx, Result, RevisionId, Time, WarriorId};

/// What a warrior can win, from the highest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, sqlx::Type, ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum HonourKind {
    /// Among the first 3 after 5 runs in a row.
    Yokozuna,
    /// Among the first 10 after 3 runs in a row.
    Ozeki,
    /// A segment's championship.
    Yusho,
    /// A record of 15–0.
    Zensho,
    /// A victory over the reigning King.
    Kinboshi,
    /// The best rank of a category.
    Ginosho,
    /// A winning record in a first run.
    Shusse,
}

/// One thing that a warrior has won.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Honour {
    /// What.
    pub kind: HonourKind,
    /// In which run.
    pub run: i32,
    /// The segment that it fought in.
    pub segment: Segment,
    /// Who.
    pub warrior: Card,
}

/// How often one honour was won.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct HonourCount {
    /// Which.
    pub kind: HonourKind,
    /// How often.
    pub count: i64,
    /// The first run that gave it.
    pub first_run: i32,
    /// The latest.
    pub last_run: i32,
}

macro_rules! select_honours {
    ($rest:literal, $($argument:tt)*) => {
        select_cards!(
            |warrior, row| Honour { kind: row.kind, run: row.number, segment: row.segment.0, warrior },
            ", kind, number, segment FROM honours JOIN runs USING (revision_id)
             JOIN warriors ON warriors.id = warrior " + $rest,
            $($argument)*
        )
    };
}

impl ReadTx {
    /// The honours of one run's current revision, from the highest down.
    pub async fn honours_in(&mut self, id: RevisionId) -> Result<Vec<Honour>> {
        let select = select_honours!("WHERE revision_id = $1 ORDER BY segment, warrior", id.0);
        let mut honours = select.fetch_all(self.db()).await?;
        honours.sort_by_key(|honour| honour.kind);
        Ok(honours)
    }

    /// The latest honours of these warriors, in the runs that were finished after `since`.
    pub async fn honours_of(
        &mut self,
        warriors: &[WarriorId],
        since: Option<Time>,
        most: i64,
    ) -> Result<Vec<Honour>> {
        let select = select_honours! {
            "WHERE warrior = ANY($1) AND ($2::timestamptz IS NULL
                OR revision_id IN (SELECT id FROM revisions WHERE finished_at > $2))
             ORDER BY number DESC, segment, kind, warrior LIMIT $3",
            warriors as _, since, most,
        };
        let mut honours = select.fetch_all(self.db()).await?;
        honours.sort_by_key(|honour| (-honour.run, honour.kind));
        Ok(honours)
    }

    /// The warriors that have come to a title most lately, each with the first run that gave it.
    pub async fn title_holders(&mut self, kind: HonourKind, most: i64) -> Result<Vec<Honour>> {
        let select = select_honours! {
            "WHERE kind = $1 AND (warrior, revision_id) IN (SELECT warrior, min(revision_id)
                FROM honours JOIN runs USING (revision_id) WHERE kind = $1 GROUP BY warrior)
             ORDER BY number DESC, warrior LIMIT $2",
            kind as _, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// What these warriors have won together, from the highest honour down.
    pub async fn honour_counts(&mut self, warriors: &[WarriorId]) -> Result<Vec<HonourCount>> {
        let select = query_as!(
            HonourCount,
            r#"SELECT kind, count(*) AS "count!", min(number) AS "first_run!", max(number) AS "last_run!"
             FROM honours JOIN runs USING (revision_id) WHERE warrior = ANY($1) GROUP BY kind"#,
            warriors as _
        );
        let mut counts = select.fetch_all(self.db()).await?;
        counts.sort_by_key(|count| count.kind);
        Ok(counts)
    }
}
