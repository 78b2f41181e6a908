//! The rules that the workbench fights under: the DynaHill's, or a side hill's settings.

use debugger::{Fight, Program};
use hill::side::Rules;
use store::SideHill;
use tournament::Terms;

use crate::{
    app::App,
    contender::{Contender, Loaded},
    hills,
    http::{Client, Result},
};

pub enum Ground {
    DynaHill(Terms),
    /// Each fight is a duel, even on a hill of melees.
    SideHill {
        hill: Box<SideHill>,
        duel: Rules,
        position_seed: u32,
    },
}

impl Ground {
    pub async fn new(
        app: &App,
        hill: Option<&str>,
        seed: Option<u64>,
        rounds: Option<u32>,
    ) -> Result<Self> {
        let Some(name) = hill else {
            return Ok(Self::DynaHill(app.tournament.terms(seed, rounds)?));
        };
        let (_, hill) = hills::read(app, name).await?;
        let duel = hill.rules.duel(rounds).map_err(tournament::Error::from)?;
        let position_seed = duel.draw_position_seed(hill::challenge::dice(seed.unwrap_or(1)));
        Ok(Self::SideHill { hill: hill.into(), duel, position_seed })
    }

    /// `role` names the contender in a refusal.
    pub async fn load(
        &self,
        app: &App,
        client: Client,
        one: Contender,
        role: &str,
    ) -> Result<Loaded> {
        let hill = if let Self::SideHill { hill, .. } = self { Some(&**hill) } else { None };
        one.load_for(hill, app, client, role).await
    }

    /// Without an opponent the warrior is alone in the core.
    pub fn fight(&self, own: &Program, opponent: Option<&Program>) -> Fight {
        match self {
            Self::DynaHill(terms) => Fight::drawn(own, opponent, terms.seed, terms.rounds),
            Self::SideHill { duel, position_seed, .. } => {
                let sides = [own].into_iter().chain(opponent).cloned().collect();
                Fight::of_match(duel, sides, *position_seed, 0)
            }
        }
    }
}
