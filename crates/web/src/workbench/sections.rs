//! The parts of the workbench that the server words, since other pages show them too.
//!
//! Their routes are the page's own, and no part of the promised API.

use askama::Template;
use axum::{Json, routing::post};
use serde::{Deserialize, Serialize};
use utoipa_axum::router::OpenApiRouter;

use crate::{
    app::App,
    challenges::Fought,
    contender::Contender,
    http::{Client, JsonBody, Query, Result, render},
    trials::{self, ComparisonView, Drafts, TrialView, Watch},
};

#[derive(Serialize)]
struct Section {
    html: String,
}

#[derive(Deserialize)]
struct ChallengeRequest {
    warrior: Contender,
    opponent: Contender,
    seed: Option<u64>,
    rounds: Option<u32>,
}

#[derive(Template)]
#[template(path = "verdict.html")]
struct Verdict {
    fought: Fought,
    usual_rounds: u32,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/api/sections/challenge", post(challenge))
        .route("/api/sections/forecast", post(forecast))
        .route("/api/sections/comparison", post(comparison))
}

async fn challenge(
    app: App,
    client: Client,
    JsonBody(request): JsonBody<ChallengeRequest>,
) -> Result<Json<Section>> {
    let terms = app.tournament.terms(request.seed, request.rounds)?;
    let own = request.warrior.load(&app, client, "the draft").await?;
    let opponent = request.opponent.load(&app, client, "the opponent").await?;
    let fought = Fought::new(&app, client, [own, opponent], terms).await?;
    section(&Verdict { fought, usual_rounds: app.tournament.settings().rules.rounds })
}

async fn forecast(
    app: App,
    client: Client,
    Query(watch): Query<Watch>,
    JsonBody(draft): JsonBody<Contender>,
) -> Result<Json<Section>> {
    let program = draft.load(&app, client, "the draft").await?.program;
    let trial = trials::trial(&app, client, program.fighter, watch).await?;
    section(&TrialView::new(trial, &program.source))
}

async fn comparison(
    app: App,
    client: Client,
    Query(watch): Query<Watch>,
    JsonBody(drafts): JsonBody<Drafts>,
) -> Result<Json<Section>> {
    section(&ComparisonView::fight(&app, client, drafts, watch).await?)
}

fn section(template: &impl Template) -> Result<Json<Section>> {
    Ok(Json(Section { html: render(template)?.0 }))
}
