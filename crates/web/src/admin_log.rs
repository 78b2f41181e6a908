//! The public log of what the admin did.

use askama::Template;
use axum::{Json, extract::State, http::Uri, routing::get};
use store::LoggedAct;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Page, Pager, Paging, Query, Rendered, Result, render},
};

const PAGE_SIZE: u32 = 100;

#[derive(Template)]
#[template(path = "log.html")]
struct LogPage {
    acts: Vec<LoggedAct>,
    pager: Pager,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/log", get(page)).routes(routes!(log))
}

/// What the admin did and why, the newest first.
#[utoipa::path(get, path = "/api/v1/log", params(Paging),
    responses((status = 200, body = Page<LoggedAct>, description = "A page of the log")))]
async fn log(
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<LoggedAct>>> {
    let window = paging.window(PAGE_SIZE);
    let acts = app.read().await?.admin_log(window.skip, window.take).await?;
    Ok(Json(paging.cut(PAGE_SIZE, acts)))
}

async fn page(app: State<App>, paging: Query<Paging>, uri: Uri) -> Rendered {
    let Json(page) = log(app, paging).await?;
    render(&LogPage { pager: page.pager(&uri), acts: page.items })
}
