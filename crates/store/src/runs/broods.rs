//! The House's breeding: what is planned, who was born of whom, and who made room.

use hill::{Category, Seed};
use sqlx::{query, query_as, query_scalar};

use crate::{HillTx, ReadTx, Result, RevisionId, WarriorId};

/// The breeding before one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brood {
    pub run: i32,
    /// The revision whose new ranking it is bred against.
    pub revision: RevisionId,
    pub seed: Seed,
    pub newcomers: i32,
    /// The most rounds that it may play.
    pub budget: i64,
    /// Those that it played, once it has ended.
    pub rounds: Option<i64>,
}

/// A warrior of a ranking, as the House sees it.
#[derive(Clone, Debug)]
pub struct Ranked {
    pub id: WarriorId,
    pub category: Category,
    /// Whether it is the House's, and neither retired nor disqualified.
    pub is_house: bool,
    /// A house warrior's first strategy line, which names its family.
    pub strategy: String,
    /// The latest run whose intake it was in.
    pub joined: Option<i32>,
}

/// What a warrior has to do with breeding.
#[derive(Clone, Debug)]
pub struct Descent {
    /// Those that it was bred from, the main one first.
    pub parents: Vec<WarriorId>,
    /// The bred warrior that it was retired for.
    pub replaced_by: Option<WarriorId>,
}

impl ReadTx {
    pub async fn brood(&mut self, run: i32) -> Result<Option<Brood>> {
        let select = query!(
            "SELECT revision_id, seed, newcomers, budget, rounds FROM broods WHERE run = $1",
            run
        );
        Ok(select.fetch_optional(self.db()).await?.map(|row| Brood {
            run,
            revision: row.revision_id,
            seed: Seed(row.seed),
            newcomers: row.newcomers,
            budget: row.budget,
            rounds: row.rounds,
        }))
    }

    pub async fn has_house_on_hill(&mut self) -> Result<bool> {
        let select = query_scalar!(
            r#"SELECT EXISTS (SELECT FROM warriors WHERE state = 'fighting'
                AND origin = 'built-in' AND NOT disqualified) AS "any!""#
        );
        Ok(select.fetch_one(self.db()).await?)
    }

    /// The rounds of all of a revision's bouts.
    pub async fn rounds_played(&mut self, revision: RevisionId) -> Result<i64> {
        let (first, last) = revision.bout_range();
        let select = query_scalar! {
            "SELECT sum(first_wins_1 + second_wins_1 + ties_1 + first_wins_2 + second_wins_2 + ties_2)
             FROM bouts WHERE id BETWEEN $1 AND $2",
            first, last,
        };
        Ok(select.fetch_one(self.db()).await?.unwrap_or(0))
    }

    /// These warriors, in the same order.
    pub async fn ranked(&mut self, order: &[WarriorId]) -> Result<Vec<Ranked>> {
        let select = query_as!(
            Ranked,
            r#"SELECT warriors.id, category,
                origin = 'built-in' AND state = 'fighting' AND NOT disqualified AS "is_house!",
                CASE origin WHEN 'built-in' THEN split_part(strategy, E'\n', 1) ELSE '' END AS "strategy!",
                (SELECT max(run) FROM intakes WHERE warrior = warriors.id) AS joined
             FROM unnest($1::integer[]) WITH ORDINALITY AS wanted (id, place)
             JOIN warriors USING (id) ORDER BY place"#,
            order as _
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Those of these warriors that were bred, and for which nobody has made room yet.
    pub async fn bred_without_room(&mut self, ids: &[WarriorId]) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT warrior FROM births WHERE warrior = ANY($1) AND replaced IS NULL ORDER BY 1",
            ids as _
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn descent(&mut self, id: WarriorId) -> Result<Descent> {
        let select = query_as!(
            Descent,
            r#"SELECT coalesce((SELECT parents FROM births WHERE warrior = $1), '{}')
                    AS "parents!: Vec<WarriorId>",
                (SELECT warrior FROM births WHERE replaced = $1) AS "replaced_by: WarriorId""#,
            id.0
        );
        Ok(select.fetch_one(self.db()).await?)
    }
}

impl HillTx {
    pub async fn add_brood(&mut self, brood: &Brood) -> Result<()> {
        let insert = query! {
            "INSERT INTO broods (run, revision_id, seed, newcomers, budget) VALUES ($1, $2, $3, $4, $5)",
            brood.run, brood.revision.0, &brood.seed.0[..], brood.newcomers, brood.budget,
        };
        self.run(insert).await
    }

    pub async fn end_brood(&mut self, run: i32, rounds: i64) -> Result<()> {
        self.run(query!("UPDATE broods SET rounds = $2 WHERE run = $1", run, rounds)).await
    }

    pub async fn add_birth(
        &mut self,
        id: WarriorId,
        run: i32,
        parents: &[WarriorId],
    ) -> Result<()> {
        let insert = query! {
            "INSERT INTO births (warrior, run, parents) VALUES ($1, $2, $3)", id.0, run, parents as _
        };
        self.run(insert).await
    }

    /// Retires a house warrior for a bred one that joins.
    pub async fn make_room(&mut self, newcomer: WarriorId, leaver: WarriorId) -> Result<()> {
        let update = query! {
            "WITH born AS (UPDATE births SET replaced = $2 WHERE warrior = $1)
             UPDATE warriors SET state = 'retired' WHERE id = $2",
            newcomer.0, leaver.0,
        };
        self.run(update).await
    }

    /// Brings back those that made room in an intake that is undone.
    pub(super) async fn undo_room_made(&mut self, run: i32) -> Result<()> {
        let undo = query!(
            "WITH made AS (SELECT warrior, replaced FROM births JOIN intakes USING (warrior)
                WHERE intakes.run = $1 AND came_from = 'reserve'),
             forgotten AS (UPDATE births SET replaced = NULL WHERE warrior IN (SELECT warrior FROM made))
             UPDATE warriors SET state = 'fighting' WHERE id IN (SELECT replaced FROM made)",
            run
        );
        self.run(undo).await
    }
}
