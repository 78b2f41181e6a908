//! The pages of a challenge between two published warriors.

use std::borrow::Borrow;

use askama::Template;
use axum::{response::Response, routing::get};
use store::{WarriorId, site::Card};
use utoipa_axum::router::OpenApiRouter;

use super::{Fought, Ids, TermsQuery, path, query};
use crate::{
    app::App,
    bouts::{ReplayPage, RoundChoice},
    http::{Client, Paging, Path, Query, Rendered, Result, render},
    warriors::{self, Meeting, OpponentQuery},
};

#[derive(Template)]
#[template(path = "challenge.html")]
struct ChallengePage {
    fought: Fought,
    warriors: [Card; 2],
    path: String,
    query: String,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/challenges/{id}/{opponent}", get(page))
}

/// Those that only read.
pub fn choosing_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/challenges/{id}", get(choose))
        .route("/challenges/{id}/{opponent}/replay", get(replay))
}

async fn page(
    app: App,
    client: Client,
    Path(ids): Path<Ids>,
    Query(terms): Query<TermsQuery>,
) -> Rendered {
    let warriors = cards(&app, ids).await?;
    let fought = Fought::published(&app, client, ids, terms).await?;
    render(&ChallengePage { warriors, path: path(ids), query: query(fought.terms), fought })
}

async fn replay(
    app: App,
    Path(ids): Path<Ids>,
    Query(terms): Query<TermsQuery>,
    Query(choice): Query<RoundChoice>,
) -> Rendered {
    let terms = terms.checked(&app)?;
    render(&ReplayPage {
        title: "Challenge".to_owned(),
        path: path(ids),
        query: query(terms),
        run: None,
        warriors: ReplayPage::links(cards(&app, ids).await?),
        rounds: terms.rounds,
        round: choice.within(terms.rounds)?,
    })
}

async fn choose(
    app: App,
    Path(id): Path<WarriorId>,
    Query(words): Query<OpponentQuery>,
    paging: Paging,
) -> Result<Response> {
    warriors::choose_opponent(&app, Meeting::Challenge, id, words, paging).await
}

async fn cards(app: &App, (own, opponent): Ids) -> Result<[Card; 2]> {
    let mut tx = app.read().await?;
    let pair = [warriors::public(&mut tx, own).await?, warriors::public(&mut tx, opponent).await?];
    Ok(pair.each_ref().map(Card::from))
}

impl ChallengePage {
    /// Sides are in the address's order here.
    fn has_won(&self, side: impl Borrow<usize>) -> bool {
        self.fought.challenge.bout.winner == Some(self.fought.challenge.side ^ side.borrow())
    }

    fn losses(&self, side: impl Borrow<usize>) -> u32 {
        [self.fought.challenge.losses(), self.fought.challenge.wins()][*side.borrow()]
    }
}
