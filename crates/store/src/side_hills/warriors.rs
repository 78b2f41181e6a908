//! What the public may read of a side hill's warriors, and its table.

use std::collections::HashMap;

use hill::{
    Category, Fighter,
    side::{Row, Table},
};
use serde::Serialize;
use sqlx::{query, types::Json};
use style::{Behaviour, Style, Trait};

use crate::{Error, HillTx, Origin, ReadTx, Result, SideHill, SideHillId, Time, WarriorId};

/// Where a side hill's warrior is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum SideState {
    /// Its challenge, or its contest, is not decided yet.
    Waiting,
    /// It is on the hill.
    Member,
    /// It was the lowest of a hill that was over its size.
    PushedOff,
    /// A new version has taken its place.
    Replaced,
    /// Its author has taken it back.
    Withdrawn,
    /// The organiser has taken it off, and its texts are hidden.
    Removed,
}

/// All that the public may know of a warrior that is sealed.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct SideCard {
    /// Its number on its hill.
    #[schema(value_type = i32)]
    pub id: WarriorId,
    /// Its `;name`.
    pub name: String,
    /// The name of its account, or else its `;author`.
    pub author: String,
    /// Whether it is that account's, or really The House's.
    pub verified: bool,
    pub origin: Origin,
    pub state: SideState,
    /// Null while it is sealed, or still being worked out.
    pub style: Option<Style>,
    #[schema(value_type = String, format = DateTime)]
    pub entered_at: Time,
}

/// A warrior whose code is public.
#[derive(Clone, Debug)]
pub struct Published {
    pub card: SideCard,
    pub strategy: String,
    /// For one that was removed, its load file.
    pub source: String,
    pub md5: String,
    pub traits: Vec<Trait>,
    pub fighter: Fighter,
}

/// A published warrior without a style by this release's classifier.
pub struct UnstyledMember {
    pub hill: SideHillId,
    pub id: WarriorId,
}

/// A query that selects a [`SideCard`], and whatever its SQL goes on with.
macro_rules! select_cards {
    (|$card:ident, $row:ident| $make:expr, $rest:literal, $($argument:tt)*) => {
        query!(
            "SELECT id, name, author, verified, origin, state, style, entered_at" + $rest,
            $($argument)*
        )
        .map(|$row| {
            let $card = SideCard {
                id: $row.id,
                name: $row.name,
                author: $row.author,
                verified: $row.verified,
                origin: $row.origin,
                state: $row.state,
                style: $row.style.map(|style| style.0),
                entered_at: $row.entered_at,
            }
            .masked();
            $make
        })
    };
}

impl SideCard {
    fn masked(self) -> Self {
        if self.state != SideState::Removed {
            return self;
        }
        let (name, author) = (format!("Warrior {}", self.id), "Anonymous".to_owned());
        Self { name, author, verified: false, ..self }
    }
}

impl Published {
    pub fn load_file(&self) -> String {
        self.fighter.load_file(&self.card.name, &self.card.author)
    }
}

pub(super) fn fighter(
    hill: &SideHill,
    id: WarriorId,
    category: Category,
    code: &str,
) -> Result<Fighter> {
    let warrior = redcode::Warrior::from_canonical(code, hill.rules.core_size);
    Ok(Fighter { category, warrior: warrior.ok_or(Error::DamagedCode(id))?, nano: None })
}

impl ReadTx {
    /// The cards of those of these warriors that exist.
    pub async fn side_cards(
        &mut self,
        hill: SideHillId,
        ids: &[WarriorId],
    ) -> Result<HashMap<WarriorId, SideCard>> {
        let select = select_cards! {
            |card, row| (card.id, card),
            " FROM side_warriors WHERE hill = $1 AND id = ANY($2)",
            hill.0, ids as _,
        };
        Ok(select.fetch_all(self.db()).await?.into_iter().collect())
    }

    pub async fn side_card(&mut self, hill: SideHillId, id: WarriorId) -> Result<Option<SideCard>> {
        Ok(self.side_cards(hill, &[id]).await?.remove(&id))
    }

    /// The challengers that wait, or a sealed contest's entries, in order of arrival.
    pub async fn side_queue(&mut self, hill: SideHillId) -> Result<Vec<SideCard>> {
        let select = select_cards! {
            |card, row| card,
            " FROM side_warriors WHERE hill = $1 AND state = 'waiting' ORDER BY id",
            hill.0,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Everyone in the table, the best first, each with the earliest other that has the same code.
    pub async fn side_members(
        &mut self,
        hill: SideHillId,
    ) -> Result<Vec<(SideCard, Option<WarriorId>)>> {
        let select = select_cards! {
            |card, row| {
                let twins = row.twins.unwrap_or_default().into_iter().map(WarriorId);
                let twin = twins.filter(|&twin| twin != card.id).min();
                (card, twin)
            },
            ", array_agg(id) OVER (PARTITION BY md5) AS twins
             FROM side_warriors WHERE hill = $1 AND rank IS NOT NULL ORDER BY rank",
            hill.0,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Those of these warriors that are published, in the order given.
    pub async fn side_published(
        &mut self,
        hill: &SideHill,
        ids: &[WarriorId],
    ) -> Result<Vec<Published>> {
        let select = select_cards! {
            |card, row| fighter(hill, card.id, row.category.0, &row.code).map(|fighter| {
                let (strategy, source) = match card.state {
                    SideState::Removed => (String::new(), fighter.load_file(&card.name, &card.author)),
                    _ => (row.strategy, row.source),
                };
                Published { card, strategy, source, md5: row.md5, traits: row.traits.0, fighter }
            }),
            ", strategy, source, md5, traits, category, code FROM side_warriors
             WHERE hill = $1 AND id = ANY($2) AND is_published ORDER BY array_position($2, id)",
            hill.id.0, ids as _,
        };
        select.fetch_all(self.db()).await?.into_iter().collect()
    }

    pub async fn side_table(&mut self, hill: &SideHill) -> Result<Table> {
        let select = query!(
            "SELECT id, points, wins, losses, age FROM side_warriors
             WHERE hill = $1 AND rank IS NOT NULL",
            hill.id.0
        );
        let rows = select.map(|row| Row {
            warrior: row.id.number(),
            points: row.points as u64,
            wins: row.wins as u64,
            losses: row.losses as u64,
            age: row.age as u32,
        });
        Ok(Table::new(&hill.rules, rows.fetch_all(self.db()).await?))
    }

    /// The next to classify, the newest first.
    pub async fn unstyled_members(&mut self, most: i64) -> Result<Vec<UnstyledMember>> {
        let select = sqlx::query_as! {
            UnstyledMember,
            "SELECT hill, id FROM side_warriors WHERE is_published AND classifier_version < $1
                AND state <> 'waiting' ORDER BY entered_at DESC LIMIT $2",
            style::VERSION as i32, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Stores a hill's new table. Those in it that waited are members now.
    pub async fn set_side_table(&mut self, hill: SideHillId, table: &Table) -> Result<()> {
        let column = |field: fn(&Row) -> u64| -> Vec<i64> {
            table.rows().iter().map(|row| field(row) as i64).collect()
        };
        let warriors = column(|row| row.warrior.into());
        let leave = query! {
            "UPDATE side_warriors SET rank = NULL
             WHERE hill = $1 AND rank IS NOT NULL AND id <> ALL($2::bigint[])",
            hill.0, &warriors,
        };
        self.run(leave).await?;
        let update = query! {
            "UPDATE side_warriors SET rank = new.rank, points = new.points, wins = new.wins,
                losses = new.losses, age = new.age,
                state = CASE state WHEN 'waiting' THEN 'member' ELSE state END
             FROM unnest($2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[])
                WITH ORDINALITY AS new (id, points, wins, losses, age, rank)
             WHERE hill = $1 AND side_warriors.id = new.id",
            hill.0, &warriors, &column(|row| row.points), &column(|row| row.wins),
            &column(|row| row.losses), &column(|row| row.age.into()),
        };
        self.run(update).await
    }

    /// A restore may have given its number to other code while it was watched.
    pub async fn set_member_style(
        &mut self,
        hill: SideHillId,
        watched: &Published,
        behaviour: Option<&Behaviour>,
    ) -> Result<()> {
        let update = query! {
            "UPDATE side_warriors SET style = $4, traits = $5, classifier_version = $6
             WHERE hill = $1 AND id = $2 AND md5 = $3 AND is_published AND classifier_version < $6",
            hill.0, watched.card.id.0, watched.md5, behaviour.map(|it| it.style.name()),
            Json(behaviour.map_or(&[][..], |it| &it.traits)) as _, style::VERSION as i32,
        };
        self.run(update).await
    }
}
