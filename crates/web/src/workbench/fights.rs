//! Rounds and autopsies of drafts and published warriors, fought in the scheduler's turns.

use std::time::{Duration, Instant};

use axum::{Json, http::StatusCode};
use debugger::{Autopsy, Examination, Examined, Fight, Record};
use serde::Deserialize;
use tournament::Work;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::ground::Ground;
use crate::{
    app::App,
    contender::Contender,
    http::{Client, Error, ErrorBody, JsonBody, Result},
};

const MAX_OPPONENTS: usize = 20;
const LONGEST: Duration = Duration::from_secs(60);

/// A round to record.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RoundRequest {
    /// Side 0.
    warrior: Contender,
    /// Side 1. Without one the warrior is alone in the core.
    opponent: Option<Contender>,
    /// What the process limit and the positions are drawn from; by default 1.
    seed: Option<u64>,
    /// The side hill whose settings to fight under, in place of the DynaHill's rules.
    hill: Option<String>,
    /// The bout's rounds; by default those of the hill's bouts.
    rounds: Option<u32>,
    /// From 1, which is the default, to the bout's rounds.
    round: Option<u32>,
    /// Where the opponent is loaded in a duel, in place of the round's own position.
    position: Option<u32>,
}

/// Bouts to examine.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AutopsyRequest {
    /// The warrior whose losses are examined. It is side 0 of each bout.
    warrior: Contender,
    /// At most 20, for one whole bout each. With none the warrior is alone in the core.
    opponents: Vec<Contender>,
    /// What each bout's process limit and positions are drawn from; by default 1.
    seed: Option<u64>,
    /// The side hill whose settings to fight under, in place of the DynaHill's rules.
    hill: Option<String>,
    /// Each bout's rounds; by default those of the hill's bouts.
    rounds: Option<u32>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(round)).routes(routes!(autopsy))
}

/// Record one round under the hill's rules, for the debugger. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/workbench/record", operation_id = "record_draft",
    request_body = RoundRequest,
    responses((status = 200, body = Record, description = "The round"),
        (status = 422, body = ErrorBody, description = "A draft does not assemble")))]
async fn round(
    app: App,
    client: Client,
    JsonBody(request): JsonBody<RoundRequest>,
) -> Result<Json<Record>> {
    let ground = Ground::new(&app, request.hill.as_deref(), request.seed, request.rounds).await?;
    let own = ground.load(&app, client, request.warrior, "the draft").await?.program;
    let opponent = match request.opponent {
        Some(opponent) => Some(ground.load(&app, client, opponent, "the opponent").await?.program),
        None => None,
    };
    let fight = ground.fight(&own, opponent.as_ref());
    record(&app, client, fight, request.round.unwrap_or(1), request.position).await
}

/// Find why a warrior loses its rounds against these opponents. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/workbench/autopsy", operation_id = "examine_draft",
    request_body = AutopsyRequest,
    responses((status = 200, body = Autopsy, description = "The findings"),
        (status = 422, body = ErrorBody, description = "A draft does not assemble, or the bouts take too long")))]
async fn autopsy(
    app: App,
    client: Client,
    JsonBody(request): JsonBody<AutopsyRequest>,
) -> Result<Json<Autopsy>> {
    let ground = Ground::new(&app, request.hill.as_deref(), request.seed, request.rounds).await?;
    let count = request.opponents.len();
    if count > MAX_OPPONENTS {
        let message = format!("there are {count} opponents, but the limit is {MAX_OPPONENTS}");
        return Err(Error::invalid(message));
    }
    let own = ground.load(&app, client, request.warrior, "the draft").await?.program;
    let mut fights = Vec::new();
    for (number, opponent) in (1..).zip(request.opponents) {
        let opponent =
            ground.load(&app, client, opponent, &format!("opponent {number}")).await?.program;
        fights.push(ground.fight(&own, Some(&opponent)));
    }
    if fights.is_empty() {
        fights.push(ground.fight(&own, None));
    }
    examine(&app, client, fights, 0).await
}

pub async fn record(
    app: &App,
    client: Client,
    fight: Fight,
    round: u32,
    position: Option<u32>,
) -> Result<Json<Record>> {
    let (jobs, began) = (app.tournament.jobs(&client.visitor(), Work::Fight)?, Instant::now());
    let mut approach = fight.approach(round, position)?;
    while !approach.is_done() {
        if began.elapsed() > LONGEST {
            return Err(tournament::Error::TooLong(LONGEST).into());
        }
        let advance = move || {
            approach.advance();
            approach
        };
        approach = jobs.run(advance).await?;
    }
    Ok(Json(jobs.run(move || Record::after(&fight, approach)).await??))
}

/// The autopsy of one side, which is the same warrior in each of at least one fight.
pub async fn examine(
    app: &App,
    client: Client,
    fights: Vec<Fight>,
    side: usize,
) -> Result<Json<Autopsy>> {
    if side > 1 {
        return Err(Error::not_found(format!("there is no side {side}; the sides are 0 and 1")));
    }
    let warrior = fights[0].program(side).clone();
    let examinations = fights.into_iter().map(|fight| Examination::new(fight, side)).collect();
    let bouts = finish(app, client, examinations).await?;
    let conclude = move || Autopsy::of(&warrior, &bouts);
    Ok(Json(app.tournament.run_job(&client.visitor(), Work::Fight, conclude).await?))
}

/// Plays all rounds of each, in short jobs.
pub async fn finish(
    app: &App,
    client: Client,
    examinations: Vec<Examination>,
) -> Result<Vec<Examined>> {
    let (jobs, began) = (app.tournament.jobs(&client.visitor(), Work::Fight)?, Instant::now());
    let mut bouts = Vec::new();
    for mut examination in examinations {
        while !examination.is_done() {
            if began.elapsed() > LONGEST {
                let seconds = LONGEST.as_secs();
                let message = format!(
                    "the autopsy was not done within the limit of {seconds} seconds; \
                     take fewer opponents, or use `dynahill autopsy`"
                );
                return Err(Error::new(StatusCode::UNPROCESSABLE_ENTITY, "too_long", message));
            }
            examination = jobs.run(move || examination.advance().map(|()| examination)).await??;
        }
        bouts.push(examination.finish()?);
    }
    Ok(bouts)
}

impl From<debugger::Error> for Error {
    fn from(error: debugger::Error) -> Self {
        match error {
            debugger::Error::NoRound(..) => Self::not_found(error),
            debugger::Error::Simulator(_) => Self::invalid(error),
        }
    }
}
