//! Rounds and autopsies of drafts and published warriors, fought in the scheduler's turns.

use std::time::{Duration, Instant};

use axum::{Json, body::Bytes, http::StatusCode};
use debugger::{Autopsy, Examination, Fight, Program, Record};
use serde::{Deserialize, de::DeserializeOwned};
use store::{Warrior, WarriorId};
use tournament::Work;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Client, Error, ErrorBody, Result},
    warriors,
};

const MAX_OPPONENTS: usize = 20;
const AUTOPSY_TIME: Duration = Duration::from_secs(60);
/// As in `dynahill trace` and `dynahill autopsy`.
const DEFAULT_SEED: u64 = 1;

/// A published warrior by its `id`, or a draft by its `source`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Contender {
    #[schema(value_type = Option<i32>)]
    id: Option<WarriorId>,
    source: Option<String>,
}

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
    /// From 1, which is the default, to the rounds of the hill's bouts.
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
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(round)).routes(routes!(autopsy))
}

/// Record one round under the hill's rules, for the debugger. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/workbench/record", operation_id = "record_draft",
    request_body = RoundRequest,
    responses((status = 200, body = Record, description = "The round"),
        (status = 422, body = ErrorBody, description = "A draft does not assemble")))]
async fn round(app: App, client: Client, body: Bytes) -> Result<Json<Record>> {
    let request: RoundRequest = parse(&body)?;
    let own = request.warrior.load(&app, client, "the draft").await?;
    let opponent = match request.opponent {
        Some(opponent) => Some(opponent.load(&app, client, "the opponent").await?),
        None => None,
    };
    let fight = draw(&app, &own, opponent.as_ref(), request.seed);
    record(&app, client, fight, request.round.unwrap_or(1), request.position).await
}

/// Find why a warrior loses its rounds against these opponents. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/workbench/autopsy", operation_id = "examine_draft",
    request_body = AutopsyRequest,
    responses((status = 200, body = Autopsy, description = "The findings"),
        (status = 422, body = ErrorBody, description = "A draft does not assemble, or the bouts take too long")))]
async fn autopsy(app: App, client: Client, body: Bytes) -> Result<Json<Autopsy>> {
    let request: AutopsyRequest = parse(&body)?;
    let count = request.opponents.len();
    if count > MAX_OPPONENTS {
        let message = format!("there are {count} opponents, but the limit is {MAX_OPPONENTS}");
        return Err(Error::invalid(message));
    }
    let own = request.warrior.load(&app, client, "the draft").await?;
    let mut fights = Vec::new();
    for (number, opponent) in (1..).zip(request.opponents) {
        let opponent = opponent.load(&app, client, &format!("opponent {number}")).await?;
        fights.push(draw(&app, &own, Some(&opponent), request.seed));
    }
    if fights.is_empty() {
        fights.push(draw(&app, &own, None, request.seed));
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
    let record = move || Record::of(&fight, round, position);
    Ok(Json(app.tournament.run_job(&client.visitor(), Work::Fight, record).await??))
}

/// The autopsy of one side, which is the same warrior in each of at least one fight.
pub async fn examine(
    app: &App,
    client: Client,
    fights: Vec<Fight>,
    side: usize,
) -> Result<Json<Autopsy>> {
    let (jobs, began) = (app.tournament.jobs(&client.visitor(), Work::Fight)?, Instant::now());
    let (warrior, mut bouts) = (fights[0].program(side).clone(), Vec::new());
    for fight in fights {
        let mut examination = Examination::new(fight, side);
        while !examination.is_done() {
            if began.elapsed() > AUTOPSY_TIME {
                let seconds = AUTOPSY_TIME.as_secs();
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
    Ok(Json(jobs.run(move || Autopsy::of(&warrior, &bouts)).await?))
}

/// A stored warrior with the lines of its source, which takes an assembly.
pub async fn published_program(
    app: &App,
    client: Client,
    warrior: Warrior,
    fighter: hill::Fighter,
) -> Result<Program> {
    let number_lines = move || Program::new(&warrior.name, &warrior.source, fighter);
    Ok(app.tournament.run_job(&client.visitor(), Work::Check, number_lines).await?)
}

fn draw(app: &App, own: &Program, opponent: Option<&Program>, seed: Option<u64>) -> Fight {
    let rounds = app.tournament.settings().rules.rounds;
    Fight::drawn(own, opponent, seed.unwrap_or(DEFAULT_SEED), rounds)
}

/// Any content type will do, as on the other routes.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body)
        .map_err(|cause| Error::invalid(format!("the body cannot be read: {cause}")))
}

impl Contender {
    /// `role` names it in a refusal.
    async fn load(self, app: &App, client: Client, role: &str) -> Result<Program> {
        let source = match (self.id, self.source) {
            (None, Some(source)) => source,
            (Some(id), None) => {
                let mut tx = app.read().await?;
                let warrior = warriors::public(&mut tx, id).await?;
                let fighter = tx.fighters(&[id]).await?.remove(0);
                drop(tx);
                return published_program(app, client, warrior, fighter).await;
            }
            _ => {
                return Err(Error::invalid(format!(
                    "give {role} an `id` or a `source`, but not both"
                )));
            }
        };
        let read = move || Program::read(source.as_bytes(), "Untitled");
        app.tournament.run_job(&client.visitor(), Work::Check, read).await?.map_err(|check| {
            let cause = check.problems.first().map_or(String::new(), |first| match first.line {
                Some(line) => format!("line {line}: {}", first.message),
                None => first.message.clone(),
            });
            let message = format!("{role} does not assemble: {cause}");
            Error::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", message)
        })
    }
}

impl From<debugger::Error> for Error {
    fn from(error: debugger::Error) -> Self {
        match error {
            debugger::Error::NoRound(..) => Self::not_found(error),
            debugger::Error::Simulator(_) => Self::invalid(error),
        }
    }
}
