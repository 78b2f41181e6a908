//! The front page.

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, routing::get};
use hill::Layout;
use store::site::Order;
use tournament::SideSummary;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    entries::{Queued, queue},
    hills,
    http::{Rendered, Result, render},
    progress::Activity,
    ranking::{Row, top},
    runs::{Summary, newcomers},
};

const MOST_SIDE_HILLS: usize = 3;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage {
    activity: Activity,
    layout: Layout,
    /// The last finished run.
    latest: Option<Summary>,
    top: Vec<Row>,
    /// Those of the run under way, or else of the last.
    newcomers: Vec<Row>,
    queue: Vec<Queued>,
    /// The first few.
    side_hills: Vec<SideSummary>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/", get(page)).routes(routes!(status))
}

async fn page(app: App) -> Rendered {
    if app.tournament.settings().side_hills_only {
        return hills::list_page(&app, true).await;
    }
    let mut snapshot = app.snapshot().await?;
    let (latest, top) = match snapshot.status.latest.clone() {
        Some(revision) => {
            let mut summary = Summary::load(&mut snapshot, &revision).await?;
            let top = std::mem::take(&mut summary.top);
            (Some(summary), top)
        }
        None => {
            let live = snapshot.live().map(|live| (Order::During(live.plan.id), live.layout()));
            let (order, layout) = live.unwrap_or((Order::Founding, snapshot.layout));
            (None, top(&mut snapshot.tx, order, layout).await?)
        }
    };
    let newcomers = match snapshot.live().or(snapshot.status.latest.as_ref()).cloned() {
        Some(revision) => newcomers(&mut snapshot.tx, &revision).await?,
        None => Vec::new(),
    };
    let (activity, layout) = (Activity::from(&snapshot.status), snapshot.layout);
    let mut side_hills = Vec::new();
    for hill in snapshot.tx.side_hills().await?.iter().take(MOST_SIDE_HILLS) {
        side_hills.push(SideSummary::load(&mut snapshot.tx, hill).await?);
    }
    render(&HomePage {
        side_hills,
        activity,
        layout,
        latest,
        top,
        newcomers,
        queue: queue(&mut snapshot).await?,
    })
}

/// What the hill is doing, and when the next run starts.
#[utoipa::path(get, path = "/api/v1/status",
    responses((status = 200, body = Activity, description = "The hill now")))]
async fn status(app: App) -> Result<Json<Activity>> {
    Ok(Json(Activity::from(&app.tournament.status().await?)))
}
