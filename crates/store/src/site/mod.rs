//! What the site reads. No query here does more work as the history grows, except those of careers
//! and honours, which read a few rows a run or one an opponent.

/// A query that selects a [`Card`] from the table `warriors`, and whatever its SQL goes on with.
/// `$make` gets the card and the row.
macro_rules! select_cards {
    (|$card:ident, $row:ident| $make:expr, $first:literal $(+ $rest:literal)*, $($argument:tt)*) => {
        sqlx::query!(
            "SELECT warriors.id, name, author, verified, warriors.category, origin, warriors.state,
                disqualified"
                + $first $(+ $rest)*,
            $($argument)*
        )
        .map(|$row| {
            let $card = crate::site::Card {
                id: $row.id,
                name: $row.name,
                author: $row.author,
                verified: $row.verified,
                category: $row.category.0,
                origin: $row.origin,
                state: $row.state,
                disqualified: $row.disqualified,
            };
            $make
        })
    };
}

mod careers;
mod directory;
mod history;
mod honours;
mod sheets;
mod stables;
mod words;

use hill::Category;
use serde::Serialize;
use utoipa::ToSchema;

pub use self::{careers::*, directory::*, history::*, honours::*, sheets::*, stables::*};
use crate::{Origin, ReadTx, Result, Warrior, WarriorId, WarriorState};

/// A warrior as lists show it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Card {
    /// Its number.
    #[schema(value_type = i32)]
    pub id: WarriorId,
    /// Its `;name`.
    pub name: String,
    /// The name of its account, or else its `;author`.
    pub author: String,
    /// Whether it is that account's, or really The House's. Anyone can write any `;author`.
    pub verified: bool,
    /// Its category.
    pub category: Category,
    /// Where it came from.
    pub origin: Origin,
    /// Where it is in its life.
    pub state: WarriorState,
    /// Whether the admin has barred it.
    pub disqualified: bool,
}

/// The rows of a list that are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub skip: i64,
    pub take: i64,
}

/// What tells a cache whether the hill has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Freshness {
    /// Rises with every public change but progress.
    pub edition: i64,
    /// Changes as the founding, the running revision or a side hill's matches go on.
    pub progress: i32,
}

impl Window {
    /// Those rows of a list that is already in memory.
    pub fn of<T>(self, rows: &[T]) -> &[T] {
        let rest = rows.get(self.skip as usize..).unwrap_or_default();
        &rest[..rest.len().min(self.take as usize)]
    }
}

impl From<&Warrior> for Card {
    fn from(warrior: &Warrior) -> Self {
        let &Warrior { id, verified, category, origin, state, disqualified, .. } = warrior;
        let (name, author) = (warrior.name.clone(), warrior.author.clone());
        Self { id, name, author, verified, category, origin, state, disqualified }
    }
}

impl ReadTx {
    /// How far the hill has changed, in one cheap query.
    pub async fn freshness(&mut self) -> Result<Freshness> {
        let select = sqlx::query_as!(
            Freshness,
            r#"SELECT edition, founding_done + founding_total
                + coalesce((SELECT bouts_done FROM revisions WHERE state = 'running'), 0)
                + coalesce((SELECT min(id) % 1000000 FROM side_batches), 0)::integer AS "progress!"
             FROM hill"#
        );
        Ok(select.fetch_one(self.db()).await?)
    }

    /// The cards of those of these warriors that exist, in the same order.
    pub async fn cards(&mut self, ids: &[WarriorId]) -> Result<Vec<Card>> {
        let select = select_cards!(
            |card, row| card,
            " FROM unnest($1::integer[]) WITH ORDINALITY AS wanted (id, place)
             JOIN warriors USING (id) ORDER BY place",
            ids as _
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}
