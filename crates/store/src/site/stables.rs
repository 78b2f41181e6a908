//! The warriors of one author together, and the versions of one warrior.
//!
//! A public stable is all warriors with the same `author` and `verified`. So a namesake is never in
//! an account's stable, and neither is a warrior whose author is hidden.

use hill::Segment;
use serde::Serialize;
use sqlx::{query, query_as, query_scalar};
use utoipa::ToSchema;

use super::{Card, CareerStep, Window};
use crate::{ReadTx, Result, RevisionId, Time, WarriorId, database::Column};

/// A warrior as its stable lists it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Member {
    /// Who it is.
    #[serde(flatten)]
    pub card: Card,
    /// Its rank, if it is in today's ranking.
    pub rank: Option<i32>,
    /// The last run that it fought in.
    pub last_run: Option<CareerStep>,
}

/// A stable's row in the table of stables.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StableScore {
    /// Whose it is.
    pub author: String,
    /// Whether that is an account, or The House.
    pub verified: bool,
    /// For each of its three best warriors, one more than the warriors below it.
    pub points: i64,
    /// The ranks of those.
    pub best_ranks: Vec<i32>,
    /// How many of its warriors are in today's ranking.
    pub ranked: i64,
    /// How many honours its warriors have won.
    pub honours: i64,
}

/// How a warrior fared over some runs.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub warrior: Card,
    pub runs: i64,
    pub wins: i64,
    /// The place that it began the first of them from.
    pub rank: i32,
    /// The place that the last gave it.
    pub next_rank: i32,
}

/// How a warrior fared in one run.
#[derive(Clone, Debug)]
pub struct RunResult {
    pub warrior: Card,
    pub step: CareerStep,
}

impl ReadTx {
    /// The published warriors of one stable, by number.
    pub async fn stable(&mut self, author: &str, verified: bool) -> Result<Vec<WarriorId>> {
        let select = query_scalar! {
            "SELECT id FROM warriors WHERE author = $1 AND verified = $2
                AND state NOT IN ('withdrawn', 'rejected') ORDER BY id",
            author, verified,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The account that an archive's warriors by this author were handed to.
    pub async fn handed_to(&mut self, author: &str) -> Result<Option<String>> {
        let select = query_scalar!(
            "SELECT author FROM warriors WHERE account IS NOT NULL AND verified AND origin = 'import'
                AND signed_as = $1 LIMIT 1",
            author
        );
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// Whether the admin has hidden the author of any warrior of the account of this name.
    pub async fn has_hidden_warriors(&mut self, account: &str) -> Result<bool> {
        let select = query_scalar!(
            "SELECT 1 FROM warriors
             WHERE account = (SELECT id FROM accounts WHERE name = $1) AND NOT verified LIMIT 1",
            account
        );
        Ok(select.fetch_optional(self.db()).await?.is_some())
    }

    /// Those of these warriors that are published: first by today's rank, and then the newest.
    pub async fn members(
        &mut self,
        latest: Option<RevisionId>,
        warriors: &[WarriorId],
        window: Window,
    ) -> Result<Vec<Member>> {
        let select = select_cards! {
            |card, row| {
                let last_run = || {
                    let (run, rank, segment) = (row.run?, row.rank?, row.segment?.0);
                    Some(CareerStep { run, rank, segment, wins: row.wins?, next_rank: row.next_rank? })
                };
                Member { card, rank: row.today, last_run: last_run() }
            },
            r#", today, number AS "run?", rank AS "rank?", segment AS "segment?: Column<Segment>",
                wins, next_rank
             FROM (
                SELECT id, coalesce(
                    (SELECT next_rank FROM standings WHERE warrior = id AND revision_id = $1),
                    (SELECT rank FROM founding WHERE warrior = id AND $1 IS NULL)) AS today
                FROM warriors WHERE id = ANY($2) AND state NOT IN ('withdrawn', 'rejected')
                ORDER BY today, state = 'reserve', id DESC OFFSET $3 LIMIT $4
             ) AS page JOIN warriors USING (id) LEFT JOIN LATERAL (
                SELECT number, rank, segment, wins, next_rank
                FROM standings JOIN runs USING (revision_id) WHERE warrior = page.id
                ORDER BY standings.revision_id DESC LIMIT 1
             ) AS last ON true
             ORDER BY today, state = 'reserve', id DESC"#,
            latest.map(|id| id.0), warriors as _, window.skip, window.take,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// How these warriors fared in the runs that were finished after `since`, the best first.
    pub async fn stretches(&mut self, warriors: &[WarriorId], since: Time) -> Result<Vec<Stretch>> {
        let select = select_cards! {
            |warrior, row| {
                let (runs, wins, rank, next_rank) = (row.runs, row.wins, row.rank, row.next_rank);
                Stretch { warrior, runs, wins, rank, next_rank }
            },
            r#", runs AS "runs!", wins AS "wins!", rank AS "rank!", next_rank AS "next_rank!" FROM (
                SELECT warrior, count(*) AS runs, sum(wins) AS wins,
                    (array_agg(rank ORDER BY revision_id))[1] AS rank,
                    (array_agg(next_rank ORDER BY revision_id DESC))[1] AS next_rank
                FROM standings WHERE warrior = ANY($1) AND revision_id IN
                    (SELECT id FROM runs JOIN revisions ON id = revision_id WHERE finished_at > $2)
                GROUP BY warrior
             ) AS summed JOIN warriors ON id = warrior ORDER BY next_rank"#,
            warriors as _, since,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The best of a stable in one run's current revision.
    pub async fn best_in_run(
        &mut self,
        (author, verified): (&str, bool),
        run: i32,
        most: i64,
    ) -> Result<Vec<RunResult>> {
        let select = select_cards! {
            |warrior, row| {
                let (rank, wins, next_rank) = (row.rank, row.wins, row.next_rank);
                let step = CareerStep { run, rank, segment: row.segment.0, wins, next_rank };
                RunResult { warrior, step }
            },
            r#", rank, segment, wins AS "wins!", next_rank AS "next_rank!"
             FROM standings JOIN warriors ON id = warrior
             WHERE revision_id = (SELECT revision_id FROM runs WHERE number = $3)
                AND author = $1 AND verified = $2
             ORDER BY next_rank LIMIT $4"#,
            author, verified, run, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The table of stables after a revision, from the top. Anonymous warriors make no stable.
    pub async fn stables(&mut self, id: RevisionId, window: Window) -> Result<Vec<StableScore>> {
        let select = query_as! {
            StableScore,
            r#"WITH ranked AS (
                SELECT author, verified, count(*) AS ranked,
                    (array_agg(next_rank ORDER BY next_rank))[1:3] AS best_ranks
                FROM standings JOIN warriors ON id = warrior
                WHERE revision_id = $1 AND author <> 'Anonymous' GROUP BY author, verified
             ), honoured AS (
                SELECT author, verified, sum(won)::bigint AS honours FROM (
                    SELECT warrior, count(*) AS won FROM honours JOIN runs USING (revision_id)
                    GROUP BY warrior
                ) AS each JOIN warriors ON id = warrior GROUP BY author, verified
             )
             SELECT author, verified, best_ranks AS "best_ranks!", ranked AS "ranked!",
                coalesce(honours, 0) AS "honours!",
                (SELECT sum((SELECT warriors FROM revisions WHERE id = $1) + 1 - rank)
                 FROM unnest(best_ranks) AS rank) AS "points!"
             FROM ranked LEFT JOIN honoured USING (author, verified)
             ORDER BY 6 DESC, best_ranks OFFSET $2 LIMIT $3"#,
            id.0, window.skip, window.take,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The latest published versions in a warrior's line, the oldest first. A line would give away
    /// a hidden author, so such a warrior has none, and stands in none.
    pub async fn versions(&mut self, id: WarriorId, most: i64) -> Result<Vec<WarriorId>> {
        let select = query! {
            "SELECT version.id FROM warriors AS own JOIN warriors AS version
                ON coalesce(own.first_version, own.id) IN (version.id, version.first_version)
             WHERE own.id = $1 AND NOT own.hidden ? 'author' AND NOT version.hidden ? 'author'
                AND own.state NOT IN ('withdrawn', 'rejected')
                AND version.state NOT IN ('withdrawn', 'rejected')
             ORDER BY version.id DESC LIMIT $2",
            id.0, most,
        };
        Ok(select.fetch_all(self.db()).await?.into_iter().rev().map(|row| row.id).collect())
    }
}
