//! A side hill's match fought again for the debugger, and its autopsy.

use axum::Json;
use debugger::{Autopsy, Examination, Fight, Record, RoundResult};
use tournament::Work;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::matches::{PublicMatch, Watched};
use crate::{
    app::App,
    contender::side_program,
    http::{Client, ErrorBody, Path, Query, Result},
    workbench,
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(rounds)).routes(routes!(record)).routes(routes!(autopsy))
}

/// Who won each round of a side hill's match, found by fighting it again.
#[utoipa::path(get, path = "/api/v1/hills/{name}/matches/{lineup}/rounds", operation_id = "side_rounds",
    params(("name" = String, Path), ("lineup" = String, Path), Watched),
    responses((status = 200, body = Vec<RoundResult>, description = "The results, in order"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn rounds(
    app: App,
    client: Client,
    Path((name, lineup)): Path<(String, String)>,
    Query(watched): Query<Watched>,
) -> Result<Json<Vec<RoundResult>>> {
    let (fight, _) = load(&app, client, (&name, &lineup), watched).await?;
    let mut examined =
        workbench::finish(&app, client, vec![Examination::of_results(fight)]).await?;
    Ok(Json(examined.remove(0).results))
}

/// One round of a side hill's match, for the debugger.
#[utoipa::path(get, path = "/api/v1/hills/{name}/matches/{lineup}/rounds/{round}/record",
    operation_id = "record_side_match",
    params(("name" = String, Path), ("lineup" = String, Path), ("round" = u32, Path, description = "From 1."), Watched),
    responses((status = 200, body = Record, description = "The round"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn record(
    app: App,
    client: Client,
    Path((name, lineup, round)): Path<(String, String, u32)>,
    Query(watched): Query<Watched>,
) -> Result<Json<Record>> {
    let (fight, _) = load(&app, client, (&name, &lineup), watched).await?;
    workbench::record(&app, client, fight, round, None).await
}

/// Why one warrior of a side hill's match lost the rounds that it lost.
#[utoipa::path(get, path = "/api/v1/hills/{name}/matches/{lineup}/autopsy/{side}",
    operation_id = "examine_side_match",
    params(("name" = String, Path), ("lineup" = String, Path),
        ("side" = usize, Path, description = "0 or 1, in load order. A melee has only 0."), Watched),
    responses((status = 200, body = Autopsy, description = "The findings"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn autopsy(
    app: App,
    client: Client,
    Path((name, lineup, side)): Path<(String, String, usize)>,
    Query(watched): Query<Watched>,
) -> Result<Json<Autopsy>> {
    let (fight, warriors) = load(&app, client, (&name, &lineup), watched).await?;
    if warriors > 2 && side > 0 {
        return Err(crate::http::Error::not_found(
            "a melee has only side 0, which `warrior` chooses",
        ));
    }
    workbench::examine(&app, client, vec![fight], side).await
}

/// The match, and how many warriors it has.
async fn load(
    app: &App,
    client: Client,
    path: (&str, &str),
    watched: Watched,
) -> Result<(Fight, usize)> {
    let (mut tx, public) = PublicMatch::load(app, path).await?;
    crate::bouts::check_simulator(tx.simulator_of_match(public.hill.id, &public.lineup).await?)?;
    drop(tx);
    let own = public.place_of(&watched)?;
    let PublicMatch { hill, fought, warriors, .. } = public;
    let (jobs, mut programs) = (app.tournament.jobs(&client.visitor(), Work::Check)?, Vec::new());
    for warrior in warriors {
        let rules = hill.rules.clone();
        programs.push(jobs.run(move || side_program(warrior, &rules)).await?);
    }
    let count = programs.len();
    Ok((Fight::of_match(&hill.rules, programs, fought.position_seed, own), count))
}
