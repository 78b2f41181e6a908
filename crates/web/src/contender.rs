//! The warriors of an unranked bout: drafts, and published ones.

use axum::http::StatusCode;
use debugger::Program;
use serde::Deserialize;
use store::{Warrior, WarriorId, site::Card};
use tournament::Work;
use utoipa::ToSchema;

use crate::{
    app::App,
    http::{Client, Error, Result},
    warriors,
};

/// A published warrior by its `id`, or a draft by its `source`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Contender {
    #[schema(value_type = Option<i32>)]
    id: Option<WarriorId>,
    source: Option<String>,
}

/// A contender that is ready to fight.
pub struct Loaded {
    /// A draft has none.
    pub card: Option<Card>,
    pub author: String,
    pub program: Program,
}

impl Contender {
    /// `role` names it in a refusal.
    pub async fn load(self, app: &App, client: Client, role: &str) -> Result<Loaded> {
        match (self.id, self.source) {
            (None, Some(source)) => Loaded::draft(app, client, source.into(), role).await,
            (Some(id), None) => Loaded::published(app, client, id).await,
            _ => Err(Error::invalid(format!("give {role} an `id` or a `source`, but not both"))),
        }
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
        let read = move || {
            let listed = redcode::from_listing(&redcode::decode(&source));
            let check = hill::entry::draft(&listed.map_or(source, String::into_bytes), "Untitled");
            let author = check.author.clone().unwrap_or_default();
            Program::checked(check).map(|program| Self { card: None, author, program })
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
