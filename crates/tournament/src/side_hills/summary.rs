//! A side hill in a few figures.

use hill::side::Rules;
use serde::Serialize;
use store::{ReadTx, SideCard, SideHill, SideHillState, SideState, Time};

use crate::Result;

/// What the public may know of a side hill as a whole.
#[derive(Clone, Serialize, utoipa::ToSchema)]
pub struct SideSummary {
    pub name: String,
    pub state: SideHillState,
    pub rules: Rules,
    /// Only a contest has one.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub deadline: Option<Time>,
    /// Null for no limit.
    pub entries_per_author: Option<i32>,
    /// Whether an entry needs an invitation code.
    pub has_code: bool,
    #[schema(value_type = String, format = DateTime)]
    pub opened_at: Time,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub closed_at: Option<Time>,
    /// How many warriors its table has.
    pub members: usize,
    /// How many entries a contest holds sealed.
    pub sealed: usize,
    /// Challenges that are not decided yet. A contest's entries count from its deadline on, and so
    /// does a warrior that has left a melee until the rest have fought again.
    pub waiting: usize,
    /// The first of its table.
    pub king: Option<SideCard>,
}

impl SideSummary {
    pub async fn load(tx: &mut ReadTx, hill: &SideHill) -> Result<Self> {
        let (present, table) = (tx.side_present(hill.id).await?, tx.side_table(hill).await?);
        let unsettled = present.iter().filter(|one| one.state != SideState::Member).count();
        let king = match table.rows().first() {
            Some(first) => tx.side_card(hill.id, first.warrior.into()).await?,
            None => None,
        };
        Ok(Self {
            name: hill.name.clone(),
            state: hill.state,
            rules: hill.rules.clone(),
            deadline: hill.deadline,
            entries_per_author: hill.entries_per_author,
            has_code: hill.code_hash.is_some(),
            opened_at: hill.opened_at,
            closed_at: hill.closed_at,
            members: table.rows().len(),
            sealed: if hill.is_sealed() { unsettled } else { 0 },
            waiting: match hill.state {
                SideHillState::Open if hill.rules.contest => 0,
                SideHillState::Fighting => unsettled.max(1),
                _ => unsettled,
            },
            king,
        })
    }

    /// The open hills first, and of each kind the newest.
    pub async fn all(tx: &mut ReadTx) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for hill in tx.side_hills().await? {
            all.push(Self::load(tx, &hill).await?);
        }
        Ok(all)
    }

    /// Such as "King of the Hill" or "Melee contest".
    pub fn form(&self) -> &'static str {
        match (self.rules.contest, self.rules.melee, self.rules.size) {
            (true, true, _) => "Melee contest",
            (true, false, _) => "Contest",
            (false, true, _) => "Melee King of the Hill",
            (false, false, Some(_)) => "King of the Hill",
            (false, false, None) => "Infinite hill",
        }
    }

    /// Such as "open" or "decided".
    pub fn state_in_words(&self) -> &'static str {
        match self.state {
            SideHillState::Open => "open",
            SideHillState::Fighting => "being fought",
            SideHillState::Closed if self.rules.contest => "decided",
            SideHillState::Closed => "closed",
        }
    }
}
