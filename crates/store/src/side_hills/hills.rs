//! The side hills themselves.

use hill::{Seed, side::Rules};
use serde::Serialize;
use sqlx::{query, query_scalar, types::Json};

use crate::{HillTx, ReadTx, Result, SideHillId, Time};

/// A side hill at one moment. It holds secrets, and so has no `Debug`.
#[derive(Clone)]
pub struct SideHill {
    pub id: SideHillId,
    pub name: String,
    pub rules: Rules,
    /// What its position seeds derive from.
    pub seed: Seed,
    pub state: SideHillState,
    pub deadline: Option<Time>,
    pub entries_per_author: Option<i32>,
    /// The keyed hash of its invitation code.
    pub code_hash: Option<Vec<u8>>,
    pub opened_at: Time,
    pub closed_at: Option<Time>,
}

/// Where a side hill is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum SideHillState {
    /// It takes entries.
    Open,
    /// A contest that takes no more, and is still sealed.
    Fighting,
    /// A King of the Hill that takes no more, or a contest that is decided.
    Closed,
}

/// What a side hill is opened with.
pub struct NewSideHill<'a> {
    pub name: &'a str,
    pub rules: &'a Rules,
    pub seed: Seed,
    pub deadline: Option<Time>,
    pub entries_per_author: Option<i32>,
    pub code_hash: Option<[u8; 32]>,
}

macro_rules! select_hills {
    ($rest:literal $(, $argument:expr)*) => {
        query!(
            r#"SELECT id, name, rules, seed, deadline, entries_per_author, code_hash, opened_at,
                closed_at, is_decided, now() AS "now!" FROM side_hills "# + $rest
            $(, $argument)*
        )
        .map(|row| SideHill {
            id: row.id,
            name: row.name,
            rules: row.rules.0,
            seed: Seed(row.seed),
            state: match row.deadline {
                _ if row.is_decided => SideHillState::Closed,
                Some(at) if at <= row.now || row.closed_at.is_some() => SideHillState::Fighting,
                None if row.closed_at.is_some() => SideHillState::Closed,
                _ => SideHillState::Open,
            },
            deadline: row.deadline,
            entries_per_author: row.entries_per_author,
            code_hash: row.code_hash,
            opened_at: row.opened_at,
            closed_at: row.closed_at,
        })
    };
}

impl SideHill {
    pub fn is_open(&self) -> bool {
        self.state == SideHillState::Open
    }

    /// Whether it is a contest that has not published its entries yet.
    pub fn is_sealed(&self) -> bool {
        self.rules.contest && self.state != SideHillState::Closed
    }
}

impl ReadTx {
    /// Those that have not been closed come first, and of each kind the newest.
    pub async fn side_hills(&mut self) -> Result<Vec<SideHill>> {
        let select = select_hills!("ORDER BY closed_at IS NOT NULL, id DESC");
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn side_hill(&mut self, name: &str) -> Result<Option<SideHill>> {
        Ok(select_hills!("WHERE name = lower($1)", name).fetch_optional(self.db()).await?)
    }

    pub async fn side_hill_with_id(&mut self, id: SideHillId) -> Result<Option<SideHill>> {
        Ok(select_hills!("WHERE id = $1", id.0).fetch_optional(self.db()).await?)
    }

    /// The hills that have something to decide, and no match under way.
    pub async fn stalled_side_hills(&mut self) -> Result<Vec<SideHillId>> {
        let select = query_scalar!(
            "SELECT id FROM side_hills
             WHERE NOT EXISTS (SELECT FROM side_batches WHERE hill = side_hills.id) AND CASE
                WHEN deadline IS NOT NULL AND NOT is_decided
                THEN deadline <= now() OR closed_at IS NOT NULL
                ELSE EXISTS (SELECT FROM side_warriors WHERE hill = side_hills.id AND state = 'waiting')
                    OR rules -> 'melee' = 'true' AND EXISTS (SELECT FROM side_warriors
                        WHERE hill = side_hills.id AND rank IS NOT NULL AND state <> 'member')
             END ORDER BY id"
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Whether this is a new hill that has had no side hill yet.
    pub async fn wants_starter(&mut self) -> Result<bool> {
        Ok(query_scalar!("SELECT wants_starter FROM hill").fetch_one(self.db()).await?)
    }
}

impl HillTx {
    /// Says whether the name was free.
    pub async fn add_side_hill(&mut self, new: NewSideHill<'_>) -> Result<bool> {
        self.forgo_starter().await?;
        let insert = query! {
            "INSERT INTO side_hills (id, name, rules, seed, deadline, entries_per_author, code_hash)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM side_hills), $1, $2, $3, $4, $5, $6)
             ON CONFLICT (name) DO NOTHING",
            new.name, Json(new.rules) as _, &new.seed.0[..], new.deadline, new.entries_per_author,
            new.code_hash.as_ref().map(|hash| &hash[..]),
        };
        Ok(self.count(insert).await? == 1)
    }

    pub async fn forgo_starter(&mut self) -> Result<()> {
        self.run(query!("UPDATE hill SET wants_starter = false")).await
    }

    /// A contest that is past its deadline counts as closed from then.
    pub async fn close_side_hill(&mut self, hill: SideHillId) -> Result<()> {
        let update = query!(
            "UPDATE side_hills SET closed_at = least(now(), deadline)
             WHERE id = $1 AND closed_at IS NULL",
            hill.0
        );
        self.run(update).await
    }

    /// Publishes the entries that are in a contest's table.
    pub async fn unseal(&mut self, hill: SideHillId) -> Result<()> {
        self.run(query!("UPDATE side_hills SET is_decided = true WHERE id = $1", hill.0)).await?;
        let update = query!(
            "UPDATE side_warriors SET is_published = true WHERE hill = $1 AND rank IS NOT NULL",
            hill.0
        );
        self.run(update).await
    }
}
