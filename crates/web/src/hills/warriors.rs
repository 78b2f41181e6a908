//! One warrior of a side hill.

use askama::Template;
use axum::{Json, response::Response, routing::get};
use hill::side::Lineup;
use serde::Serialize;
use store::{Published, ReadTx, SideCard, SideEvent, SideHill, SideState, WarriorId};
use style::Trait;
use tournament::{Duel, SideStanding, SideSummary, duels, side_card, side_standings};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::read;
use crate::{
    app::App,
    http::{Error, Path, Rendered, Result, render},
    runs::downloads::download,
};

/// A warrior of a side hill.
#[derive(Serialize, ToSchema)]
#[schema(as = SideWarrior)]
struct WarriorView {
    #[serde(flatten)]
    card: SideCard,
    /// Its line of the table, while it is a member.
    standing: Option<SideStanding>,
    /// How its own challenge went, once that is decided.
    challenge: Option<SideEvent>,
    /// A member's duels against the others, or else those of its challenge.
    duels: Vec<Duel>,
    /// Null while it is sealed, and if it left before it had fought.
    texts: Option<Texts>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = SideTexts)]
struct Texts {
    strategy: String,
    source: String,
    md5: String,
    /// How many instructions it has.
    length: usize,
    traits: Vec<Trait>,
}

#[derive(Template)]
#[template(path = "hills/warrior.html")]
struct WarriorPage {
    hill: SideSummary,
    warrior: WarriorView,
    /// The warrior that its challenge pushed off, if that is another.
    pushed_off: Option<SideCard>,
    /// The melee that it is in, or else that of its challenge.
    melee: Option<Lineup>,
    /// How many wait before it.
    ahead: usize,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/hills/{name}/warriors/{id}", get(page))
        .route("/hills/{name}/load/{file}", get(load_file))
        .routes(routes!(warrior))
}

/// A warrior whose code everyone may have.
pub async fn published(tx: &mut ReadTx, hill: &SideHill, id: WarriorId) -> Result<Published> {
    side_card(tx, hill, id).await?;
    let hidden = || Error::not_found(format!("warrior {id} of {} is not published", hill.name));
    tx.side_published(hill, &[id]).await?.pop().ok_or_else(hidden)
}

async fn load_file(app: App, Path((name, file)): Path<(String, String)>) -> Result<Response> {
    let id = file.strip_suffix(".red").and_then(|number| number.parse().ok());
    let id = id.ok_or_else(|| Error::not_found("there is no such load file"))?;
    let (mut tx, hill) = read(&app, &name).await?;
    let text = published(&mut tx, &hill, id).await?.load_file();
    Ok(download("text/plain; charset=utf-8", &format!("{id}.red"), text))
}

async fn page(app: App, Path((name, id)): Path<(String, WarriorId)>) -> Rendered {
    let (mut tx, hill) = read(&app, &name).await?;
    let (warrior, lineups) = WarriorView::load(&mut tx, &hill, id).await?;
    let pushed_off = match warrior.challenge.as_ref().and_then(|it| it.pushed_off) {
        Some(lowest) if lowest != id => tx.side_card(hill.id, lowest).await?,
        _ => None,
    };
    render(&WarriorPage {
        warrior,
        pushed_off,
        melee: lineups
            .into_iter()
            .max_by_key(|it| it.warriors().len())
            .filter(|_| hill.rules.melee),
        ahead: tx.side_queue(hill.id).await?.iter().take_while(|card| card.id != id).count(),
        hill: SideSummary::load(&mut tx, &hill).await?,
    })
}

/// A side hill's warrior: its place, its duels, and its source once that is published.
#[utoipa::path(get, path = "/api/v1/hills/{name}/warriors/{id}", operation_id = "side_warrior",
    params(("name" = String, Path), ("id" = i32, Path)),
    responses((status = 200, body = WarriorView, description = "The warrior")))]
async fn warrior(
    app: App,
    Path((name, id)): Path<(String, WarriorId)>,
) -> Result<Json<WarriorView>> {
    let (mut tx, hill) = read(&app, &name).await?;
    Ok(Json(WarriorView::load(&mut tx, &hill, id).await?.0))
}

impl WarriorView {
    /// It comes with the matches that its duels are of.
    async fn load(tx: &mut ReadTx, hill: &SideHill, id: WarriorId) -> Result<(Self, Vec<Lineup>)> {
        let card = side_card(tx, hill, id).await?;
        let (members, table) = side_standings(tx, hill).await?;
        let standing = table.into_iter().find(|line| line.warrior == Some(id));
        let challenge = tx.challenge_of(hill.id, id).await?;
        let lineups = match (&standing, &challenge) {
            (Some(_), _) => members.lineups_of(id.number()),
            (None, Some(_)) => tx.lineups_led_by(hill.id, id).await?,
            (None, None) => Vec::new(),
        };
        let matches = tx.side_matches(hill.id, &lineups).await?;
        let duels = duels(tx, hill, id.number(), &matches).await?;
        let texts = tx.side_published(hill, &[id]).await?.pop().map(|published| {
            let Published { strategy, source, md5, traits, fighter, .. } = published;
            Texts { strategy, source, md5, length: fighter.warrior.code.len(), traits }
        });
        Ok((Self { card, standing, challenge, duels, texts }, lineups))
    }
}

impl WarriorPage {
    fn can_leave(&self) -> bool {
        let SideCard { state, origin, .. } = self.warrior.card;
        matches!(state, SideState::Waiting | SideState::Member)
            && origin == store::Origin::Entry
            && self.hill.state == store::SideHillState::Open
    }
}
