//! Finding warriors and authors. Entries that were withdrawn or rejected are never found.
//!
//! `latest` is the revision that gives today's ranking, or none for the founding order.

use serde::Serialize;
use sqlx::{query, query_as};
use style::Style;
use utoipa::ToSchema;

use super::{
    Card, Window,
    words::{Fit, Words},
};
use crate::{ReadTx, Result, RevisionId, WarriorId, database::Column};

/// A warrior with its place today.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Ranked {
    /// Who it is.
    #[serde(flatten)]
    pub card: Card,
    /// Its rank, if it is in today's ranking.
    pub rank: Option<i32>,
    /// Its style, once the hill has worked that out.
    pub style: Option<Style>,
}

/// Which warriors a search is among.
#[derive(Clone, Copy, Debug, Default)]
pub struct Among<'a> {
    pub author: Option<&'a str>,
    pub style: Option<Style>,
}

/// An account, The House, or everyone else who signs with one name.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Author {
    /// The name of the account, or the `;author` line.
    pub name: String,
    /// Whether it is an account, or The House.
    pub verified: bool,
    /// How many warriors carry it.
    pub warriors: i64,
    /// How many of them are in today's ranking.
    pub ranked: i64,
    /// The best rank among those.
    pub best_rank: Option<i32>,
}

/// Calls a query macro whose SQL begins with `$start`, and goes on from the public warriors, each
/// with its `rank` after revision `$1`.
macro_rules! from_ranked {
    ($query:ident!($($start:tt)*), $rest:literal, $($argument:tt)*) => {
        $query!(
            $($start)* + " FROM warriors LEFT JOIN (
                SELECT warrior, next_rank AS rank FROM standings WHERE revision_id = $1
                UNION ALL SELECT warrior, rank FROM founding WHERE $1 IS NULL
             ) AS today ON warrior = id
             WHERE state NOT IN ('withdrawn', 'rejected') AND " + $rest,
            $($argument)*
        )
    };
}

impl ReadTx {
    pub async fn rank(&mut self, latest: Option<RevisionId>, id: WarriorId) -> Result<Option<i32>> {
        let select = from_ranked!(query!("SELECT rank"), "id = $2", latest.map(|id| id.0), id.0);
        Ok(select.fetch_optional(self.db()).await?.and_then(|row| row.rank))
    }

    /// The warriors whose name and author hold all the `words`, or whose number or fingerprint
    /// they are. The closest matches come first, and among those the best.
    pub async fn search(
        &mut self,
        latest: Option<RevisionId>,
        words: &str,
        among: Option<Among<'_>>,
        window: Window,
    ) -> Result<Vec<Ranked>> {
        // No name with its author is longer.
        if words.chars().count() > 2 * hill::entry::MAX_NAME_CHARS + 1 {
            return Ok(Vec::new());
        }
        let (ids, fits) = self.fitting(words).await?;
        let Among { author, style } = among.unwrap_or_default();
        let select = select_cards! {
            |card, row| Ranked { card, rank: row.rank, style: row.style.map(Style::from) },
            r#", rank, (SELECT style FROM styles WHERE styles.warrior = id) AS "style: Column<Style>"
             FROM warriors LEFT JOIN unnest($6::integer[], $7::smallint[]) AS found (id, fit) USING (id)
             LEFT JOIN (SELECT warrior, next_rank AS rank FROM standings WHERE revision_id = $1
                UNION ALL SELECT warrior, rank FROM founding WHERE $1 IS NULL) AS today ON warrior = id
             WHERE state NOT IN ('withdrawn', 'rejected') AND ($2 OR fit IS NOT NULL)
                AND ($3::text IS NULL OR author = $3)
                AND ($8::text IS NULL OR id IN (SELECT warrior FROM styles WHERE style = $8))
             ORDER BY fit, rank, id OFFSET $4 LIMIT $5"#,
            latest.map(|id| id.0), words.is_empty(), author, window.skip, window.take,
            &ids as _, &fits, style.map(Style::name),
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The warriors that fit some words, each with its [`Fit`].
    async fn fitting(&mut self, text: &str) -> Result<(Vec<WarriorId>, Vec<i16>)> {
        if text.is_empty() {
            return Ok(Default::default());
        }
        let select = query!(
            r#"SELECT id, name, author, $1 IN (md5, id::text) AS "is_meant!" FROM warriors"#,
            text.to_lowercase()
        );
        let words = Words::new(text);
        let found = select.fetch_all(self.db()).await?.into_iter().filter_map(|row| {
            let fit = if row.is_meant { Fit::Exact } else { words.fit(&row.name, &row.author)? };
            Some((row.id, fit as i16))
        });
        Ok(found.unzip())
    }

    /// The authors, by their best warriors.
    pub async fn authors(
        &mut self,
        latest: Option<RevisionId>,
        window: Window,
    ) -> Result<Vec<Author>> {
        let select = from_ranked! {
            query_as!(
                Author,
                r#"SELECT author AS name, verified, count(*) AS "warriors!", count(rank) AS "ranked!",
                    min(rank) AS best_rank"#
            ),
            "true GROUP BY author, verified ORDER BY best_rank, author, verified DESC OFFSET $2 LIMIT $3",
            latest.map(|id| id.0), window.skip, window.take,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}
