//! What a rerun changed, one run at a time.

use askama::Template;
use axum::{Json, extract::State, http::Uri, routing::get};
use serde::{Deserialize, Serialize};
use store::{Rerun, RerunId, RerunState};
use tournament::{RankChange, RunChanges, VerdictChange};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Client, Error, Page, Pager, Paging, Path, Query, Rendered, Result, render},
};

const PAGE_SIZE: u32 = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// Which of its runs to compare; by default the last.
    run: Option<i32>,
}

/// A rerun, and once it has finished, what it changed in one of its runs.
#[derive(Serialize, ToSchema)]
struct RerunReport {
    rerun: Rerun,
    changes: Option<Changes>,
}

/// How a run differs from the revision that it replaced.
#[derive(Serialize, ToSchema)]
struct Changes {
    run: i32,
    old_revision: i32,
    new_revision: i32,
    /// How many warriors end the run at another rank, or took part only once.
    changed_ranks: usize,
    /// How many pairs met both times, with another verdict.
    changed_verdicts: usize,
    /// How many pairs did not meet in the old revision.
    new_pairings: usize,
    ranks: Page<RankChange>,
    verdicts: Page<VerdictChange>,
}

#[derive(Template)]
#[template(path = "rerun.html")]
struct RerunPage {
    rerun: Rerun,
    changes: Option<(Changes, Pager)>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/reruns/{id}", get(page)).routes(routes!(rerun_report))
}

/// A rerun, and which verdicts and ranks it changed.
#[utoipa::path(get, path = "/api/v1/reruns/{id}", params(("id" = i32, Path), Choice, Paging),
    responses((status = 200, body = RerunReport, description = "The rerun")))]
async fn rerun_report(
    State(app): State<App>,
    client: Client,
    Path(id): Path<RerunId>,
    Query(choice): Query<Choice>,
    Query(paging): Query<Paging>,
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
    let RunChanges { ranks, changed_ranks, verdicts, changed_verdicts, new_pairings } =
        RunChanges::between(&mut tx, old, &new, paging.window(PAGE_SIZE)).await?;
    let changes = Changes {
        run,
        old_revision: old.revision(),
        new_revision: new.plan.id.revision(),
        changed_ranks,
        changed_verdicts,
        new_pairings,
        ranks: paging.cut(PAGE_SIZE, ranks),
        verdicts: paging.cut(PAGE_SIZE, verdicts),
    };
    Ok(Json(RerunReport { rerun, changes: Some(changes) }))
}

async fn page(
    app: State<App>,
    client: Client,
    id: Path<RerunId>,
    choice: Query<Choice>,
    paging: Query<Paging>,
    uri: Uri,
) -> Rendered {
    let Json(RerunReport { rerun, changes }) =
        rerun_report(app, client, id, choice, paging).await?;
    let with_pager = |changes: Changes| {
        let pager = match changes.changed_ranks > changes.changed_verdicts {
            true => changes.ranks.pager(&uri),
            false => changes.verdicts.pager(&uri),
        };
        (changes, pager)
    };
    render(&RerunPage { rerun, changes: changes.map(with_pager) })
}
