//! The optima calculator: which bombing steps leave the smallest gaps.

use std::collections::HashMap;

use askama::Template;
use axum::{
    Json,
    response::{IntoResponse, Response},
    routing::get,
};
use forge::optima::{self, Step};
use serde::{Deserialize, Serialize};
use tournament::Work;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Client, Error, Query, Result, render},
};

const LISTED: usize = 50;

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OptimaQuery {
    /// The core size; by default 8000.
    core: Option<u32>,
    /// List the steps that hit every so many cells; by default 4, or 1 if that does not fit.
    #[serde(rename = "mod")]
    modulus: Option<u32>,
    /// Score this step, and list those of its mod.
    step: Option<i64>,
}

/// The best steps of one mod.
#[derive(Serialize, ToSchema)]
struct Optima {
    core: u32,
    #[serde(rename = "mod")]
    modulus: u32,
    /// The step that was asked about.
    step: Option<ScoredStep>,
    /// The best 50 up to half the core. The rest are these taken backwards.
    best: Vec<ScoredStep>,
}

/// A bombing or scanning step.
#[derive(Serialize, ToSchema)]
struct ScoredStep {
    step: u32,
    /// The sum of the widest gaps left after each bomb. Lower is better.
    score: u64,
    /// It hits every so many cells.
    #[serde(rename = "mod")]
    modulus: u32,
    /// Among the steps of its mod, from 1. Equal scores share a place.
    place: usize,
    /// The step that gives 1 when multiplied by this one.
    imp_partner: Option<u32>,
}

#[derive(Template)]
#[template(path = "optima.html")]
struct OptimaPage {
    /// The fields as they were sent, since they may be no numbers.
    typed: HashMap<String, String>,
    answer: Result<Optima>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/optima", get(page)).routes(routes!(steps))
}

async fn page(
    app: App,
    client: Client,
    Query(typed): Query<HashMap<String, String>>,
    question: Result<Query<OptimaQuery>>,
) -> Result<Response> {
    let answer = async { answer(&app, client, question?.0).await }.await;
    let page = OptimaPage { typed, answer };
    Ok(match &page.answer {
        Ok(_) => render(&page)?.into_response(),
        Err(error) => error.with(render(&page)?),
    })
}

/// The bombing steps that leave the smallest gaps.
#[utoipa::path(get, path = "/api/v1/optima", params(OptimaQuery),
    responses((status = 200, body = Optima, description = "The steps")))]
async fn steps(
    app: App,
    client: Client,
    Query(question): Query<OptimaQuery>,
) -> Result<Json<Optima>> {
    let modulus = question.modulus.filter(|_| question.step.is_none());
    Ok(Json(answer(&app, client, OptimaQuery { modulus, ..question }).await?))
}

async fn answer(app: &App, client: Client, question: OptimaQuery) -> Result<Optima> {
    let solved =
        app.tournament.run_job(&client.visitor(), Work::Fight, move || solve(question)).await;
    solved?.map_err(Error::invalid)
}

fn solve(question: OptimaQuery) -> Result<Optima, optima::Error> {
    let core = question.core.unwrap_or(hill::CORE_SIZE);
    let step = question.step.map(|step| Step::new(core, step)).transpose()?;
    let usual = if core > 4 && core.is_multiple_of(4) { 4 } else { 1 };
    let modulus = question.modulus.or(step.map(|step| step.modulus)).unwrap_or(usual);
    let all = optima::best_steps(core, modulus)?;
    let best = all.iter().take(LISTED).map(|step| ScoredStep::among(&all, step)).collect();
    let step = match step {
        Some(step) if step.modulus != modulus => {
            Some(ScoredStep::among(&optima::best_steps(core, step.modulus)?, &step))
        }
        step => step.map(|step| ScoredStep::among(&all, &step)),
    };
    Ok(Optima { core, modulus, step, best })
}

impl ScoredStep {
    fn among(all: &[Step], &Step { step, score, modulus, imp_partner, .. }: &Step) -> Self {
        let place = 1 + all.partition_point(|other| other.score < score);
        Self { step, score, modulus, place, imp_partner }
    }
}

impl OptimaPage {
    fn typed(&self, name: &str) -> &str {
        self.typed.get(name).map_or("", |text| text)
    }
}
