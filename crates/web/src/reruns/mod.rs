//! What a rerun changed, one run at a time.

mod changes;

use askama::Template;
use axum::{Json, routing::get};
use serde::{Deserialize, Serialize};
use store::{Rerun, RerunId, RerunState};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use self::changes::Changes;
use crate::{
    app::App,
    http::{Client, Error, Paging, Path, Query, Rendered, Result, render},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// Which of its runs to compare; by default the last.
    run: Option<i32>,
}

/// A rerun, and once it has finished, what it changed in one of its runs.
#[derive(Serialize, ToSchema, Template)]
#[template(path = "rerun.html")]
struct RerunReport {
    rerun: Rerun,
    changes: Option<Changes>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/reruns/{id}", get(page)).routes(routes!(rerun_report))
}

/// A rerun, and which verdicts and ranks it changed.
#[utoipa::path(get, path = "/api/v1/reruns/{id}", params(("id" = i32, Path), Choice, Paging),
    responses((status = 200, body = RerunReport, description = "The rerun")))]
async fn rerun_report(
    app: App,
    client: Client,
    Path(id): Path<RerunId>,
    Query(choice): Query<Choice>,
    paging: Paging,
) -> Result<Json<RerunReport>> {
    let mut tx = app.read().await?;
    let rerun =
        tx.rerun(id).await?.ok_or_else(|| Error::not_found(format!("there is no rerun {id}")))?;
    if rerun.state != RerunState::Finished {
        return Ok(Json(RerunReport { rerun, changes: None }));
    }
    // It reads every bout of two revisions.
    app.limiters.heavy.admit(client)?;
    let run = choice.run.unwrap_or(rerun.last_run);
    let mut revisions = tx.revisions_of(run).await?.into_iter();
    let found = revisions.find(|revision| revision.plan.rerun == Some(id));
    let found = found.and_then(|revision| Some((revision.plan.replaces?, revision)));
    let (old, new) =
        found.ok_or_else(|| Error::not_found(format!("rerun {id} did not replay run {run}")))?;
    let changes = Changes::between(&mut tx, old, &new, &paging).await?;
    Ok(Json(RerunReport { rerun, changes: Some(changes) }))
}

async fn page(
    app: App,
    client: Client,
    id: Path<RerunId>,
    choice: Query<Choice>,
    paging: Paging,
) -> Rendered {
    render(&rerun_report(app, client, id, choice, paging).await?.0)
}
