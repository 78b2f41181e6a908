//! A ranked bout's rounds for the debugger, and its autopsy.

use axum::Json;
use debugger::{Autopsy, Fight, Record};
use store::BoutId;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::replayable_bout;
use crate::{
    app::App,
    contender::Loaded,
    http::{Client, ErrorBody, Path, Result},
    workbench,
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(record)).routes(routes!(autopsy))
}

/// One round of a bout with its sources, reads and process queues, for the debugger.
#[utoipa::path(get, path = "/api/v1/bouts/{id}/rounds/{round}/record", operation_id = "record_bout",
    params(("id" = i64, Path), ("round" = u32, Path, description = "From 1, over all series.")),
    responses((status = 200, body = Record, description = "The round"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn record(
    app: App,
    client: Client,
    Path((id, round)): Path<(BoutId, u32)>,
) -> Result<Json<Record>> {
    workbench::record(&app, client, load(&app, client, id).await?, round, None).await
}

/// Why one warrior of a bout lost the rounds that it lost.
#[utoipa::path(get, path = "/api/v1/bouts/{id}/autopsy/{side}", operation_id = "examine_bout",
    params(("id" = i64, Path), ("side" = usize, Path, description = "0 or 1, in load order.")),
    responses((status = 200, body = Autopsy, description = "The findings"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn autopsy(
    app: App,
    client: Client,
    Path((id, side)): Path<(BoutId, usize)>,
) -> Result<Json<Autopsy>> {
    workbench::examine(&app, client, vec![load(&app, client, id).await?], side).await
}

async fn load(app: &App, client: Client, id: BoutId) -> Result<Fight> {
    let (bout, _) = replayable_bout(&mut app.read().await?, id).await?;
    let [first, second] = bout.planned.warriors.map(|id| Loaded::published(app, client, id));
    Ok(Fight::of(&bout.result, [first.await?.program, second.await?.program]))
}
