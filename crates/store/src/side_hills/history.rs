//! How a side hill's table came to be: its challenges, and its Kings.

use serde::Serialize;
use sqlx::{query, query_as};

use crate::{HillTx, ReadTx, Result, SideHillId, Time, WarriorId, site::Window};

/// What changed a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum EventKind {
    Challenge,
    /// A member was withdrawn or removed.
    Departure,
    /// A contest was decided.
    Contest,
}

/// One change of a side hill's table. Its warriors are given by their numbers.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct SideEvent {
    pub kind: EventKind,
    /// The challenger, or the member that left.
    #[schema(value_type = Option<i32>)]
    pub warrior: Option<WarriorId>,
    /// The challenger's.
    pub rank: Option<i32>,
    /// The challenger's.
    pub score: Option<f64>,
    /// It may be the challenger.
    #[schema(value_type = Option<i32>)]
    pub pushed_off: Option<WarriorId>,
    /// The challenger's earlier version.
    #[schema(value_type = Option<i32>)]
    pub replaced: Option<WarriorId>,
    /// Set if the hill had another King afterwards.
    #[schema(value_type = Option<i32>)]
    pub new_king: Option<WarriorId>,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
}

/// One warrior's time at the top.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Reign {
    #[schema(value_type = i32)]
    pub warrior: WarriorId,
    #[schema(value_type = String, format = DateTime)]
    pub since: Time,
    /// The challenges through which it stayed King.
    pub defences: i64,
}

macro_rules! select_events {
    ($rest:literal, $($argument:tt)*) => {
        query_as!(
            SideEvent,
            "SELECT kind, warrior, rank, score, pushed_off, replaced, new_king, at FROM side_events
             WHERE hill = $1 " + $rest,
            $($argument)*
        )
    };
}

impl SideEvent {
    /// Everyone whom it names.
    pub fn warriors(&self) -> impl Iterator<Item = WarriorId> {
        [self.warrior, self.pushed_off, self.replaced, self.new_king].into_iter().flatten()
    }
}

impl ReadTx {
    /// A stretch of the history, the newest first.
    pub async fn side_events(
        &mut self,
        hill: SideHillId,
        window: Window,
    ) -> Result<Vec<SideEvent>> {
        let select = select_events! {
            "AND id <= (SELECT max(id) FROM side_events WHERE hill = $1) - $2::bigint
             ORDER BY id DESC LIMIT $3",
            hill.0, window.skip, window.take,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// A warrior's own challenge, once it is decided.
    pub async fn challenge_of(
        &mut self,
        hill: SideHillId,
        id: WarriorId,
    ) -> Result<Option<SideEvent>> {
        let select = select_events!("AND warrior = $2 AND kind = 'challenge'", hill.0, id.0);
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The latest Kings, the newest first.
    pub async fn reigns(&mut self, hill: SideHillId, most: i64) -> Result<Vec<Reign>> {
        let select = query_as! {
            Reign,
            r#"SELECT new_king AS "warrior!: _", at AS "since!", (
                SELECT count(*) FROM side_events WHERE hill = $1 AND kind = 'challenge'
                    AND id > reigns.id AND id < coalesce(next, 2147483647)) AS "defences!"
             FROM (SELECT id, new_king, at, lag(id) OVER (ORDER BY id DESC) AS next FROM side_events
                WHERE hill = $1 AND new_king IS NOT NULL ORDER BY id DESC LIMIT $2) AS reigns
             ORDER BY id DESC"#,
            hill.0, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    pub async fn add_side_event(&mut self, hill: SideHillId, event: &SideEvent) -> Result<()> {
        let [warrior, pushed_off, replaced, new_king] =
            [event.warrior, event.pushed_off, event.replaced, event.new_king]
                .map(|it| it.map(|id| id.0));
        let insert = query! {
            "INSERT INTO side_events
                (hill, id, kind, warrior, rank, score, pushed_off, replaced, new_king, at)
             VALUES ($1, (SELECT coalesce(max(id), 0) + 1 FROM side_events WHERE hill = $1),
                $2, $3, $4, $5, $6, $7, $8, $9)",
            hill.0, event.kind as _, warrior, event.rank, event.score, pushed_off, replaced,
            new_king, event.at,
        };
        self.run(insert).await
    }
}
