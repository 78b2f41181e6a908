//! Warriors: adding them, and reading their texts and code.

use std::collections::HashMap;

use hill::{
    Category, Fighter,
    entry::{Entry, Verbosity},
};
use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use crate::{Error, HillTx, ReadTx, Result, Submitter, Time, WarriorId};

/// Where a warrior came from. All but entries belong to the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
#[sqlx(type_name = "text", rename_all = "kebab-case")]
pub enum Origin {
    /// The house's own.
    BuiltIn,
    /// From another hill's archive.
    Import,
    /// Sent by an author.
    Entry,
}

/// Where a warrior is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum WarriorState {
    /// In the pool, and not yet on the hill.
    Reserve,
    /// In the queue.
    Waiting,
    /// On the hill, unless it is disqualified.
    Fighting,
    /// Taken off the hill by its author, from the next intake on.
    Retired,
    /// Taken out of the queue by its author.
    Withdrawn,
    /// Taken out of the queue by the admin.
    Rejected,
}

/// What everyone may know of a warrior.
#[derive(Clone, Debug)]
pub struct Warrior {
    pub id: WarriorId,
    pub origin: Origin,
    pub state: WarriorState,
    /// Whether the admin has barred it.
    pub disqualified: bool,
    pub category: Category,
    pub name: String,
    /// The name of its account, or else its `;author`.
    pub author: String,
    /// Whether it is that account's, or really The House's.
    pub verified: bool,
    /// The author that it was sent with, if an account has given it another.
    pub signed_as: Option<String>,
    /// The version before it.
    pub succeeds: Option<WarriorId>,
    pub strategy: String,
    pub evolver: Option<String>,
    /// Its `;url`, which may be any text.
    pub url: Option<String>,
    /// Its source as published.
    pub source: String,
    /// How many instructions it has.
    pub length: i32,
    pub md5: String,
    pub entered_at: Time,
}

/// What a bout needs of a warrior.
#[derive(Clone, Debug)]
pub struct Code {
    pub fighter: Fighter,
    /// Bouts between two pool warriors may stop early.
    pub is_pool: bool,
}

#[derive(Clone, Copy)]
pub struct NewWarrior<'a> {
    pub entry: &'a Entry,
    pub origin: Origin,
    /// A pool warrior's place in the reserve.
    pub reserve_place: Option<i32>,
    /// The gauntlet score of an import that is to be seated.
    pub seat_score: Option<i32>,
    /// Whose an entry is.
    pub submitter: Option<&'a Submitter>,
    /// The retired warrior whose code this one enters again.
    pub predecessor: Option<WarriorId>,
}

macro_rules! select_warrior {
    ($condition:literal, $($argument:tt)*) => {
        query_as!(
            Warrior,
            "SELECT id, origin, state, disqualified, category, name, author, verified, succeeds,
                CASE WHEN NOT hidden ? 'author' THEN nullif(signed_as, author) END AS signed_as,
                strategy, evolver, url, source, length, md5, entered_at FROM warriors WHERE " + $condition,
            $($argument)*
        )
    };
}

impl ReadTx {
    pub async fn warrior(&mut self, id: WarriorId) -> Result<Option<Warrior>> {
        Ok(select_warrior!("id = $1", id.0).fetch_optional(self.db()).await?)
    }

    /// The warrior that holds this fingerprint. The names of a rejected one are not public.
    pub async fn twin(&mut self, md5: &str) -> Result<Option<Warrior>> {
        let twin = select_warrior!("md5 = $1 AND holds_md5", md5).fetch_optional(self.db()).await?;
        Ok(twin.map(|twin| match twin.state {
            WarriorState::Rejected => {
                let (name, author) = (format!("Warrior {}", twin.id), "Anonymous".to_owned());
                Warrior { name, author, verified: false, signed_as: None, ..twin }
            }
            _ => twin,
        }))
    }

    /// The next published warriors after `after`, by number.
    pub async fn published(&mut self, after: WarriorId, most: i64) -> Result<Vec<Warrior>> {
        let select = select_warrior! {
            "id > $1 AND state NOT IN ('withdrawn', 'rejected') ORDER BY id LIMIT $2", after.0, most
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The numbers of the next published warriors after `after`.
    pub async fn published_ids(&mut self, after: WarriorId, most: i64) -> Result<Vec<WarriorId>> {
        let select = query_scalar! {
            "SELECT id FROM warriors WHERE id > $1 AND state NOT IN ('withdrawn', 'rejected')
             ORDER BY id LIMIT $2",
            after.0, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The entries that were withdrawn or rejected.
    pub async fn unpublished_ids(&mut self) -> Result<Vec<WarriorId>> {
        let select =
            query_scalar!("SELECT id FROM warriors WHERE state IN ('withdrawn', 'rejected')");
        Ok(select.fetch_all(self.db()).await?)
    }

    /// When a warrior came. That tells it from one to which a restore has given the same number.
    pub async fn entered_at(&mut self, id: WarriorId) -> Result<Option<Time>> {
        let select = query_scalar!("SELECT entered_at FROM warriors WHERE id = $1", id.0);
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The code of each of these warriors, all of which must exist.
    pub async fn codes(&mut self, ids: &[WarriorId]) -> Result<HashMap<WarriorId, Code>> {
        let codes = self.readable_codes(ids).await?;
        match ids.iter().find(|id| !codes.contains_key(id)) {
            Some(&id) => Err(Error::DamagedCode(id)),
            None => Ok(codes),
        }
    }

    /// The same, less any that is missing or damaged.
    pub async fn readable_codes(&mut self, ids: &[WarriorId]) -> Result<HashMap<WarriorId, Code>> {
        let select = query!(
            "SELECT id, origin, category, code, nano_code FROM warriors WHERE id = ANY($1)",
            ids as _
        );
        let codes = select.fetch_all(self.db()).await?.into_iter().filter_map(|row| {
            let warrior = redcode::Warrior::from_canonical(&row.code, hill::CORE_SIZE)?;
            let nano = match row.nano_code {
                Some(code) => Some(redcode::Warrior::from_canonical(&code, hill::NANO_CORE_SIZE)?),
                None => None,
            };
            let fighter = Fighter { category: row.category.0, warrior, nano };
            Some((row.id, Code { fighter, is_pool: row.origin != Origin::Entry }))
        });
        Ok(codes.collect())
    }

    /// The code of different warriors, in the order given.
    pub async fn fighters(&mut self, ids: &[WarriorId]) -> Result<Vec<Fighter>> {
        let mut codes = self.codes(ids).await?;
        Ok(ids.iter().filter_map(|id| codes.remove(id)).map(|code| code.fighter).collect())
    }

    /// The category of each of these warriors, in the same order.
    pub async fn categories(&mut self, ids: &[WarriorId]) -> Result<Vec<Category>> {
        let select = query!(
            "SELECT category FROM unnest($1::integer[]) WITH ORDINALITY AS wanted (id, place)
             JOIN warriors USING (id) ORDER BY place",
            ids as _
        );
        Ok(select.map(|row| row.category.0).fetch_all(self.db()).await?)
    }

    pub async fn count_warriors(&mut self, origin: Origin) -> Result<i64> {
        let count = query_scalar!("SELECT count(*) FROM warriors WHERE origin = $1", origin as _);
        Ok(count.fetch_one(self.db()).await?.unwrap_or(0))
    }
}

impl HillTx {
    /// Adds a warrior, or returns nothing if another holds its fingerprint.
    pub async fn add_warrior(&mut self, new: NewWarrior<'_>) -> Result<Option<WarriorId>> {
        let entry = new.entry;
        let state =
            if new.origin == Origin::Entry { WarriorState::Waiting } else { WarriorState::Reserve };
        let verbosity = match entry.verbosity {
            Verbosity::Quiet => "quiet",
            Verbosity::Normal => "normal",
            Verbosity::Verbose => "verbose",
        };
        let insert = query_scalar! {
            "INSERT INTO warriors (id, origin, state, category, name, author, strategy, evolver,
                url, source, code, nano_code, length, md5, predecessor, reserve_place, seat_score,
                submitter, untagged_submitter, verbosity, account_client, merged_from)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM warriors), $1, $2, $3, $4,
                coalesce((SELECT author FROM author_spellings WHERE spelling = $5), $5),
                $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
                (SELECT spelling FROM author_spellings WHERE spelling = $5))
             ON CONFLICT (md5) WHERE holds_md5 DO NOTHING
             RETURNING id",
            new.origin as _, state as _, entry.category.code(), entry.name, entry.author,
            entry.strategy, entry.evolver, entry.url, entry.source, entry.warrior.canonical(),
            entry.nano.as_ref().map(redcode::Warrior::canonical), entry.warrior.code.len() as i32,
            entry.md5, new.predecessor.map(|id| id.0), new.reserve_place, new.seat_score,
            new.submitter.map(|it| &it.hash[..]),
            new.submitter.and_then(|it| it.untagged.as_ref()).map(|hash| &hash[..]), verbosity,
            new.submitter.and_then(|it| it.client.as_ref()).map(|hash| &hash[..]),
        };
        Ok(insert.fetch_optional(self.db()).await?)
    }

    pub async fn set_state(&mut self, ids: &[WarriorId], state: WarriorState) -> Result<()> {
        self.run(query!("UPDATE warriors SET state = $2 WHERE id = ANY($1)", ids as _, state as _))
            .await
    }
}
