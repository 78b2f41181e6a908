//! The challenge routes of the API. The challenger is side 0 in all of them.

use axum::{Json, extract::RawQuery};
use debugger::{Autopsy, Fight, Record, RoundResult};
use hill::challenge::Summary;
use serde::{Deserialize, Serialize};
use store::{WarriorId, site::Card};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Fought, Ids, TermsQuery, load, path, query};
use crate::{
    app::App,
    bouts::replay::result,
    contender::Loaded,
    entries::Source,
    http::{Client, Error, ErrorBody, Path, Query, Result, ignored},
    workbench,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OpponentQuery {
    /// The number of a published warrior.
    #[param(value_type = i32, required = true)]
    opponent: Option<String>,
}

/// An unranked bout, as the challenger sees it.
#[derive(Serialize, ToSchema)]
#[schema(as = Challenge)]
struct ChallengeBody {
    #[serde(flatten)]
    #[schema(inline)]
    summary: Summary,
    /// Why the verdict fell as it did.
    reason: String,
    /// The challenger, or null for a draft.
    warrior: Option<Card>,
    opponent: Option<Card>,
    /// The load file of a draft, which the commands name. Others are served under `/load/`.
    load_file: Option<String>,
    /// Its page, if both are published.
    url: Option<String>,
    /// What was not understood in the request.
    warnings: Vec<String>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(challenge))
        .routes(routes!(published))
        .routes(routes!(rounds))
        .routes(routes!(record))
        .routes(routes!(autopsy))
}

/// Fight a source against a published warrior, in one whole bout under the hill's rules.
///
/// The source needs no name, author or tag. Nothing is ranked or stored. `dynahill bout` gives the
/// same result for the same seed and rounds.
#[utoipa::path(post, path = "/api/v1/challenge", params(OpponentQuery, TermsQuery),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = ChallengeBody, description = "The bout"),
        (status = 422, body = ErrorBody, description = "The source does not assemble")))]
async fn challenge(
    app: App,
    client: Client,
    Query(OpponentQuery { opponent }): Query<OpponentQuery>,
    Query(terms): Query<TermsQuery>,
    RawQuery(given): RawQuery,
    Source(source): Source,
) -> Result<Json<ChallengeBody>> {
    let id = opponent.and_then(|number| number.parse::<WarriorId>().ok()).ok_or_else(|| {
        Error::invalid("`opponent` must be a warrior's number, which /api/v1/warriors?q=NAME finds")
    })?;
    let (terms, opponent) = (terms.checked(&app)?, Loaded::published(&app, client, id).await?);
    let own = Loaded::draft(&app, client, source, "the source").await?;
    let fought = Fought::new(&app, client, [own, opponent], terms).await?;
    Ok(body(&app, fought, ignored(given.as_deref(), &["opponent", "seed", "rounds"])))
}

/// Fight two published warriors, in one whole bout under the hill's rules.
#[utoipa::path(get, path = "/api/v1/challenges/{id}/{opponent}", operation_id = "challenge_published",
    params(("id" = i32, Path), ("opponent" = i32, Path), TermsQuery),
    responses((status = 200, body = ChallengeBody, description = "The bout")))]
async fn published(
    app: App,
    client: Client,
    Path(ids): Path<Ids>,
    Query(terms): Query<TermsQuery>,
    RawQuery(given): RawQuery,
) -> Result<Json<ChallengeBody>> {
    let fought = Fought::published(&app, client, ids, terms).await?;
    Ok(body(&app, fought, ignored(given.as_deref(), &["seed", "rounds"])))
}

/// Who won each round of a challenge. The challenger is `first`.
#[utoipa::path(get, path = "/api/v1/challenges/{id}/{opponent}/rounds", operation_id = "challenge_rounds",
    params(("id" = i32, Path), ("opponent" = i32, Path), TermsQuery),
    responses((status = 200, body = Vec<RoundResult>, description = "The results, in order")))]
async fn rounds(
    app: App,
    client: Client,
    Path(ids): Path<Ids>,
    Query(terms): Query<TermsQuery>,
) -> Result<Json<Vec<RoundResult>>> {
    let fought = Fought::published(&app, client, ids, terms).await?;
    Ok(Json(fought.challenge.outcomes.into_iter().map(result).collect()))
}

/// One round of a challenge, for the debugger.
#[utoipa::path(get, path = "/api/v1/challenges/{id}/{opponent}/rounds/{round}/record",
    operation_id = "record_challenge",
    params(("id" = i32, Path), ("opponent" = i32, Path),
        ("round" = u32, Path, description = "From 1, over all series."), TermsQuery),
    responses((status = 200, body = Record, description = "The round")))]
async fn record(
    app: App,
    client: Client,
    Path((own, opponent, round)): Path<(WarriorId, WarriorId, u32)>,
    Query(terms): Query<TermsQuery>,
) -> Result<Json<Record>> {
    let fight = draw(&app, client, (own, opponent), terms).await?;
    workbench::record(&app, client, fight, round, None).await
}

/// Why one warrior of a challenge lost the rounds that it lost.
#[utoipa::path(get, path = "/api/v1/challenges/{id}/{opponent}/autopsy/{side}",
    operation_id = "examine_challenge",
    params(("id" = i32, Path), ("opponent" = i32, Path),
        ("side" = usize, Path, description = "0 for the challenger, or 1."), TermsQuery),
    responses((status = 200, body = Autopsy, description = "The findings")))]
async fn autopsy(
    app: App,
    client: Client,
    Path((own, opponent, side)): Path<(WarriorId, WarriorId, usize)>,
    Query(terms): Query<TermsQuery>,
) -> Result<Json<Autopsy>> {
    let fight = draw(&app, client, (own, opponent), terms).await?;
    workbench::examine(&app, client, vec![fight], side).await
}

async fn draw(app: &App, client: Client, ids: Ids, terms: TermsQuery) -> Result<Fight> {
    let (terms, [own, opponent]) = (terms.checked(app)?, load(app, client, ids).await?);
    Ok(Fight::drawn(&own.program, Some(&opponent.program), terms.seed, terms.rounds))
}

fn body(app: &App, fought: Fought, warnings: Vec<String>) -> Json<ChallengeBody> {
    let Fought { pair: [own, opponent], challenge, account, terms } = fought;
    let sides = [challenge.side, 1 - challenge.side].map(|side| &account.sides[side]);
    Json(ChallengeBody {
        summary: challenge.summary(sides.map(|side| &*side.file)),
        reason: account.reason(),
        load_file: sides[0].text.clone(),
        url: own.id().zip(opponent.id()).map(|ids| app.url(&(path(ids) + &query(terms)))),
        warrior: own.card,
        opponent: opponent.card,
        warnings,
    })
}
