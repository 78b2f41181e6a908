//! The parts of the workbench that the server words, since other pages show them too.
//!
//! Their routes are the page's own, and no part of the promised API.

use askama::Template;
use axum::{Json, routing::post};
use serde::{Deserialize, Serialize};
use tournament::{Challenger, Duel};
use utoipa_axum::router::OpenApiRouter;

use super::ground::Ground;
use crate::{
    app::App,
    challenges::Fought,
    contender::Contender,
    hills::{self, TestView},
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
    hill: Option<String>,
}

#[derive(Deserialize)]
struct TestRequest {
    source: String,
    hill: String,
}

/// A duel under a side hill's settings. The draft is the first of each pair.
#[derive(Template)]
#[template(path = "hills/verdict.html")]
struct SideVerdict {
    duel: Duel,
    load_files: [String; 2],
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
        .route("/api/sections/test", post(test))
        .route("/api/sections/forecast", post(forecast))
        .route("/api/sections/comparison", post(comparison))
}

async fn challenge(
    app: App,
    client: Client,
    JsonBody(request): JsonBody<ChallengeRequest>,
) -> Result<Json<Section>> {
    let ground = Ground::new(&app, request.hill.as_deref(), request.seed, request.rounds).await?;
    let own = ground.load(&app, client, request.warrior, "the draft").await?;
    let pair = [own, ground.load(&app, client, request.opponent, "the opponent").await?];
    match ground {
        Ground::DynaHill(terms) => {
            let fought = Fought::new(&app, client, pair, terms).await?;
            section(&Verdict { fought, usual_rounds: app.tournament.settings().rules.rounds })
        }
        Ground::SideHill { duel: rules, position_seed, .. } => {
            let code = pair.each_ref().map(|one| &one.program.fighter.warrior);
            let duel =
                app.tournament.side_duel(&client.visitor(), (&rules, position_seed), code).await?;
            let load_files =
                pair.map(|one| one.program.fighter.load_file(&one.program.name, &one.author));
            section(&SideVerdict { duel, load_files })
        }
    }
}

async fn test(
    app: App,
    client: Client,
    Query(watch): Query<Watch>,
    JsonBody(TestRequest { source, hill }): JsonBody<TestRequest>,
) -> Result<Json<Section>> {
    let (_, hill) = hills::read(&app, &hill).await?;
    let draft = Contender::draft(source).load_for(Some(&hill), &app, client, "the draft").await?;
    let warrior = Challenger {
        name: &draft.program.name,
        author: &draft.author,
        code: &draft.program.fighter.warrior,
    };
    let result = trials::side_test(&app, client, (&hill, warrior), watch).await?;
    section(&TestView { hill: hill.name, result })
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
