//! Warriors: adding them, and reading their texts and code.

use std::collections::HashMap;

use hill::{
    Category, Fighter,
    entry::{Entry, Verbosity},
};
use serde::Serialize;

use crate::{Credentials, Error, Result, Time, Tx};

/// Warriors are numbered from 1, without gaps.
pub type WarriorId = i32;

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
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Warrior {
    /// Its number.
    pub id: WarriorId,
    /// Where it came from.
    pub origin: Origin,
    /// Where it is in its life.
    pub state: WarriorState,
    /// Whether the admin has barred it.
    pub disqualified: bool,
    /// Its category.
    #[sqlx(try_from = "String")]
    pub category: Category,
    /// Its `;name`.
    pub name: String,
    /// Its `;author`.
    pub author: String,
    /// Its `;strategy` lines.
    pub strategy: String,
    /// Its `;evolver`.
    pub evolver: Option<String>,
    /// Its `;url`, which may be any text.
    pub url: Option<String>,
    /// Its source as published.
    pub source: String,
    /// How many instructions it has.
    pub length: i32,
    /// Its fingerprint.
    pub md5: String,
    /// When it was accepted.
    pub entered_at: Time,
}

/// What a bout needs of a warrior.
#[derive(Clone, Debug)]
pub struct Code {
    /// Its category and instructions.
    pub fighter: Fighter,
    /// Bouts between two pool warriors may stop early.
    pub is_pool: bool,
}

/// A warrior to add.
#[derive(Clone, Copy)]
pub struct NewWarrior<'a> {
    /// What the entry rules made of its source.
    pub entry: &'a Entry,
    /// Where it comes from.
    pub origin: Origin,
    /// A pool warrior's place in the reserve.
    pub reserve_place: Option<i32>,
    /// The gauntlet score of an import that is to be seated.
    pub seat_score: Option<i32>,
    /// The keyed hash of an entry's submitter.
    pub submitter: Option<&'a [u8]>,
    /// What withdraws or retires an entry.
    pub credentials: &'a Credentials,
    /// The retired warrior whose code this one enters again.
    pub predecessor: Option<WarriorId>,
}

impl Tx {
    /// Adds a warrior, or returns nothing if another holds its fingerprint. Needs the hill's lock.
    pub async fn add_warrior(&mut self, new: NewWarrior<'_>) -> Result<Option<WarriorId>> {
        let entry = new.entry;
        let state =
            if new.origin == Origin::Entry { WarriorState::Waiting } else { WarriorState::Reserve };
        let verbosity = match entry.verbosity {
            Verbosity::Quiet => "quiet",
            Verbosity::Normal => "normal",
            Verbosity::Verbose => "verbose",
        };
        let insert = sqlx::query_scalar(
            "INSERT INTO warriors (id, origin, state, category, name, author, strategy, evolver,
                url, source, code, nano_code, length, md5, predecessor, reserve_place, seat_score,
                submitter, key_hash, password_hash, verbosity)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM warriors), $1, $2, $3, $4,
                coalesce((SELECT author FROM author_spellings WHERE spelling = $5), $5),
                $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
             ON CONFLICT (md5) WHERE holds_md5 DO NOTHING
             RETURNING id",
        )
        .bind(new.origin)
        .bind(state)
        .bind(entry.category.code())
        .bind(&entry.name)
        .bind(&entry.author)
        .bind(&entry.strategy)
        .bind(&entry.evolver)
        .bind(&entry.url)
        .bind(&entry.source)
        .bind(entry.warrior.canonical())
        .bind(entry.nano.as_ref().map(redcode::Warrior::canonical))
        .bind(entry.warrior.code.len() as i32)
        .bind(&entry.md5)
        .bind(new.predecessor)
        .bind(new.reserve_place)
        .bind(new.seat_score)
        .bind(new.submitter)
        .bind(&new.credentials.key_hash)
        .bind(&new.credentials.password_hash)
        .bind(verbosity);
        Ok(insert.fetch_optional(self.db()).await?)
    }

    /// The warrior with this number.
    pub async fn warrior(&mut self, id: WarriorId) -> Result<Option<Warrior>> {
        let select = sqlx::query_as("SELECT * FROM warriors WHERE id = $1");
        Ok(select.bind(id).fetch_optional(self.db()).await?)
    }

    /// The warrior that holds this fingerprint.
    pub async fn twin(&mut self, md5: &str) -> Result<Option<Warrior>> {
        let select = sqlx::query_as("SELECT * FROM warriors WHERE md5 = $1 AND holds_md5");
        Ok(select.bind(md5).fetch_optional(self.db()).await?)
    }

    /// The code of each of these warriors, all of which must exist.
    pub async fn codes(&mut self, ids: &[WarriorId]) -> Result<HashMap<WarriorId, Code>> {
        let rows: Vec<(WarriorId, Origin, String, String, Option<String>)> = sqlx::query_as(
            "SELECT id, origin, category, code, nano_code FROM warriors WHERE id = ANY($1)",
        )
        .bind(ids)
        .fetch_all(self.db())
        .await?;
        let read = |(id, origin, category, code, nano): (_, _, String, String, Option<String>)| {
            let warrior = redcode::Warrior::from_canonical(&code, hill::CORE_SIZE)?;
            let nano = match nano {
                Some(code) => Some(redcode::Warrior::from_canonical(&code, hill::NANO_CORE_SIZE)?),
                None => None,
            };
            let fighter = Fighter { category: category.parse().ok()?, warrior, nano };
            Some((id, Code { fighter, is_pool: origin != Origin::Entry }))
        };
        let codes: HashMap<_, _> = rows.into_iter().filter_map(read).collect();
        match ids.iter().find(|id| !codes.contains_key(id)) {
            Some(id) => Err(Error::Damaged(format!("the code of warrior {id} cannot be read"))),
            None => Ok(codes),
        }
    }

    /// The category of each of these warriors, in the same order.
    pub async fn categories(&mut self, ids: &[WarriorId]) -> Result<Vec<Category>> {
        let codes: Vec<String> = sqlx::query_scalar(
            "SELECT category FROM unnest($1) WITH ORDINALITY AS wanted (id, place)
             JOIN warriors USING (id) ORDER BY place",
        )
        .bind(ids)
        .fetch_all(self.db())
        .await?;
        let categories = codes.into_iter().map(Category::try_from).collect::<Result<_, _>>();
        categories.map_err(|error| Error::Damaged(error.to_string()))
    }

    /// How many warriors have this origin.
    pub async fn count_warriors(&mut self, origin: Origin) -> Result<i64> {
        let count = sqlx::query_scalar("SELECT count(*) FROM warriors WHERE origin = $1");
        Ok(count.bind(origin).fetch_one(self.db()).await?)
    }

    /// Moves warriors to another state.
    pub async fn set_state(&mut self, ids: &[WarriorId], state: WarriorState) -> Result<()> {
        let update = sqlx::query("UPDATE warriors SET state = $2 WHERE id = ANY($1)");
        update.bind(ids).bind(state).execute(self.db()).await?;
        Ok(())
    }
}
