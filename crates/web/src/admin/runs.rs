//! Acts on runs and the timer.

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use store::Rerun;
use tournament::RerunPreview;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    channel::{Act, Arguments, Channel, Done, Guarded, Why, reason},
    forms::Sent,
};
use crate::{
    app::App,
    http::{Path, Result},
};

/// A run that has been started.
#[derive(Serialize, ToSchema)]
struct Started {
    run: i32,
}

/// How to rerun.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = RerunOrder)]
struct RerunOptions {
    /// For the public log, and the replaced revisions' pages.
    reason: Option<String>,
    /// Draw new pairings, limits and positions.
    #[serde(default)]
    new_seed: bool,
    /// The `expected` of its preview. If that has changed, the rerun is refused as `changed`.
    expected: Option<String>,
}

#[derive(Serialize, Template)]
#[serde(transparent)]
#[template(path = "admin/rerun.html")]
struct Preview {
    preview: RerunPreview,
    #[serde(skip)]
    sent: Sent,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(start))
        .routes(routes!(preview, rerun))
        .routes(routes!(cancel))
        .routes(routes!(pause))
        .routes(routes!(resume))
        .routes(routes!(retry))
}

/// Start a run now.
#[utoipa::path(post, path = "/runs", request_body = Option<Guarded>,
    responses((status = 202, body = Started, description = "The run is started")))]
async fn start(
    app: App,
    channel: Channel,
    Arguments(order): Arguments<Guarded>,
) -> Result<Response> {
    let run = app.tournament.start_run(order.expected.as_deref(), &reason(order.reason)?).await?;
    Ok(channel.begun(format!("Started run {run}"), Started { run }))
}

/// How many runs a rerun from this one would replace, and how long it would take.
#[utoipa::path(get, path = "/runs/{run}/rerun", params(("run" = i32, Path)),
    responses((status = 200, body = RerunPreview, description = "What it would do")))]
async fn preview(app: App, channel: Channel, sent: Sent, Path(run): Path<i32>) -> Result<Response> {
    channel.show(Preview { preview: app.tournament.preview_rerun(run).await?, sent })
}

/// Fight this run and every later one again.
#[utoipa::path(post, path = "/runs/{run}/rerun", params(("run" = i32, Path)),
    request_body = Option<RerunOptions>,
    responses((status = 202, body = Rerun, description = "The rerun has begun")))]
async fn rerun(
    app: App,
    channel: Channel,
    Path(run): Path<i32>,
    Arguments(options): Arguments<RerunOptions>,
) -> Result<Response> {
    let RerunOptions { reason: given, new_seed, expected } = options;
    let rerun = app.tournament.rerun(run, new_seed, expected.as_deref(), &reason(given)?).await?;
    Ok(channel.begun(format!("Began rerun {}", rerun.id), rerun))
}

/// Cancel the run or rerun under way.
///
/// The `under_way` of the status is what to send as `expected`.
#[utoipa::path(post, path = "/cancel", request_body = Option<Guarded>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn cancel(
    app: App,
    channel: Channel,
    Arguments(order): Arguments<Guarded>,
) -> Result<Response> {
    Ok(channel
        .done(app.tournament.cancel(order.expected.as_deref(), &reason(order.reason)?).await?))
}

/// Pause the timer. A run under way goes on.
#[utoipa::path(post, path = "/timer/pause", request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn pause(act: Act) -> Result<Response> {
    Ok(act.channel.done(act.hill.pause_timer(true, &act.reason).await?))
}

/// Resume the timer.
#[utoipa::path(post, path = "/timer/resume", request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn resume(act: Act) -> Result<Response> {
    Ok(act.channel.done(act.hill.pause_timer(false, &act.reason).await?))
}

/// Try the parked batches and mails again.
#[utoipa::path(post, path = "/retry", request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn retry(act: Act) -> Result<Response> {
    Ok(act.channel.done(act.hill.retry_parked(&act.reason).await?))
}
