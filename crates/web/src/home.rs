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
    /// The first of today's ranking.
    king: Option<Row>,
    /// The run under way, or else the last. The top and the newcomers are its own.
    shown_run: Option<i32>,
    top: Vec<Row>,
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
    let (latest, live) = (snapshot.status.latest.clone(), snapshot.live().cloned());
    let shown = live.clone().or(latest.clone());
    let mut latest = match &latest {
        Some(revision) => Some(Summary::load(&mut snapshot, revision).await?),
        None => None,
    };
    let tx = &mut snapshot.tx;
    let today = match &mut latest {
        Some(summary) => std::mem::take(&mut summary.top),
        None => top(tx, Order::Founding, snapshot.layout).await?,
    };
    let king = today.first().cloned();
    let top = match &live {
        Some(live) => top(tx, Order::During(live.plan.id), live.layout()).await?,
        None => today,
    };
    let newcomers = match &shown {
        Some(revision) => newcomers(tx, revision).await?,
        None => Vec::new(),
    };
    let (activity, layout) = (Activity::from(&snapshot.status), snapshot.layout);
    let mut side_hills = Vec::new();
    for hill in snapshot.tx.side_hills().await?.iter().take(MOST_SIDE_HILLS) {
        side_hills.push(SideSummary::load(&mut snapshot.tx, hill).await?);
    }
    render(&HomePage {
        side_hills,
        king,
        shown_run: shown.map(|revision| revision.plan.id.run()),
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
