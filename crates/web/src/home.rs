//! The front page.

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, extract::State, routing::get};
use hill::Layout;
use store::site::Order;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    entries::{Queued, queue},
    http::{Rendered, Result, render},
    progress::Activity,
    ranking::{Row, top},
    runs::{Summary, newcomers},
};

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
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/", get(page)).routes(routes!(status))
}

async fn page(State(app): State<App>) -> Rendered {
    let mut moment = app.moment().await?;
    let (latest, top) = match moment.status.latest.clone() {
        Some(revision) => {
            let mut summary = Summary::load(&mut moment, &revision).await?;
            let top = std::mem::take(&mut summary.top);
            (Some(summary), top)
        }
        None => {
            let live = moment.live().map(|live| (Order::During(live.plan.id), live.layout()));
            let (order, layout) = live.unwrap_or((Order::Founding, moment.layout));
            (None, top(&mut moment.tx, order, layout).await?)
        }
    };
    let newcomers = match moment.live().or(moment.status.latest.as_ref()).cloned() {
        Some(revision) => newcomers(&mut moment.tx, &revision).await?,
        None => Vec::new(),
    };
    let (activity, layout) = (Activity::from(&moment.status), moment.layout);
    render(&HomePage { activity, layout, latest, top, newcomers, queue: queue(&mut moment).await? })
}

/// What the hill is doing, and when the next run starts.
#[utoipa::path(get, path = "/api/v1/status", responses((status = 200, body = Activity)))]
async fn status(State(app): State<App>) -> Result<Json<Activity>> {
    Ok(Json(Activity::from(&app.tournament.status().await?)))
}
