//! The warriors of an unranked bout: drafts, and published ones.

use axum::http::StatusCode;
use debugger::Program;
use hill::{
    entry::{self, Check},
    side,
};
use serde::Deserialize;
use store::{Published, SideHill, Warrior, WarriorId, site::Card};
use tournament::Work;
use utoipa::ToSchema;

use crate::{
    app::App,
    hills,
    http::{Client, Error, Result},
    warriors,
};

/// A published warrior by its `id`, or a draft by its `source`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Contender {
    #[schema(value_type = Option<i32>)]
    id: Option<WarriorId>,
    /// The side hill on which it has that `id`. Without one it is the DynaHill's.
    hill: Option<String>,
    source: Option<String>,
}

/// A contender that is ready to fight.
pub struct Loaded {
    /// Only a warrior of the DynaHill has one, under its rules.
    pub card: Option<Card>,
    pub author: String,
    pub program: Program,
}

impl Contender {
    pub fn draft(source: String) -> Self {
        Self { id: None, hill: None, source: Some(source) }
    }

    /// `role` names it in a refusal.
    pub async fn load(self, app: &App, client: Client, role: &str) -> Result<Loaded> {
        self.load_for(None, app, client, role).await
    }

    /// The same under a side hill's settings. A warrior of another hill is assembled anew.
    pub async fn load_for(
        self,
        ground: Option<&SideHill>,
        app: &App,
        client: Client,
        role: &str,
    ) -> Result<Loaded> {
        let source = match (self.id, self.hill, self.source) {
            (None, None, Some(source)) => source,
            (Some(id), None, None) if ground.is_none() => {
                return Loaded::published(app, client, id).await;
            }
            (Some(id), None, None) => warriors::public(&mut app.read().await?, id).await?.source,
            (Some(id), Some(name), None) => {
                let (mut tx, home) = hills::read(app, &name).await?;
                let warrior = hills::published(&mut tx, &home, id).await?;
                drop(tx);
                if ground.is_some_and(|ground| ground.id == home.id) {
                    let author = warrior.card.author.clone();
                    let load = move || side_program(warrior, &home.rules);
                    let program =
                        app.tournament.run_job(&client.visitor(), Work::Check, load).await?;
                    return Ok(Loaded { card: None, author, program });
                }
                warrior.source
            }
            _ => {
                return Err(Error::invalid(format!(
                    "give {role} an `id` or a `source`, but not both"
                )));
            }
        };
        Loaded::draft_for(ground.map(|hill| hill.rules.clone()), app, client, (source.into(), role))
            .await
    }
}

/// A side hill's warrior with its lines numbered, which takes an assembly.
pub fn side_program(warrior: Published, rules: &side::Rules) -> Program {
    Program::on_side_hill(&warrior.card.name, &warrior.source, warrior.fighter, rules)
}

/// A draft's program under a side hill's settings, or else under the DynaHill's.
pub fn program_of(check: Check, rules: Option<&side::Rules>) -> Result<Program, Box<Check>> {
    match (&check.entry, rules) {
        (Some(entry), Some(rules)) => {
            Ok(Program::on_side_hill(&entry.name, &check.text, entry.into(), rules))
        }
        _ => Program::checked(check),
    }
}

/// Judges a source that is only to be fought.
pub fn check_draft(source: &[u8], name: &str, rules: Option<&side::Rules>) -> Check {
    match rules {
        Some(rules) => entry::side_draft(source, name, rules),
        None => entry::draft(source, name),
    }
}

impl Loaded {
    pub async fn published(app: &App, client: Client, id: WarriorId) -> Result<Self> {
        let mut tx = app.read().await?;
        let warrior = warriors::public(&mut tx, id).await?;
        let fighter = tx.fighters(&[id]).await?.remove(0);
        drop(tx);
        let (card, Warrior { name, author, source, .. }) = (Some(Card::from(&warrior)), warrior);
        // Numbering the lines takes an assembly.
        let number_lines = move || Program::new(&name, &source, fighter);
        let program = app.tournament.run_job(&client.visitor(), Work::Check, number_lines).await?;
        Ok(Self { card, author, program })
    }

    /// Reads a source as `dynahill bout` does. `role` names it in a refusal.
    pub async fn draft(app: &App, client: Client, source: Vec<u8>, role: &str) -> Result<Self> {
        Self::draft_for(None, app, client, (source, role)).await
    }

    async fn draft_for(
        rules: Option<side::Rules>,
        app: &App,
        client: Client,
        (source, role): (Vec<u8>, &str),
    ) -> Result<Self> {
        let read = move || {
            let listed = redcode::from_listing(&redcode::decode(&source));
            let check =
                check_draft(&listed.map_or(source, String::into_bytes), "Untitled", rules.as_ref());
            let author = check.author.clone().unwrap_or_default();
            program_of(check, rules.as_ref()).map(|program| Self { card: None, author, program })
        };
        app.tournament.run_job(&client.visitor(), Work::Check, read).await?.map_err(|check| {
            let cause = check.problems.first().map_or(String::new(), |first| match first.line {
                Some(line) => format!("line {line}: {}", first.message),
                None => first.message.clone(),
            });
            let message = format!("{role} does not assemble: {cause}");
            Error::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", message)
        })
    }

    pub fn id(&self) -> Option<WarriorId> {
        self.card.as_ref().map(|card| card.id)
    }
}
