//! The public log of what the admin did.

use askama::Template;
use axum::{Json, routing::get};
use store::LoggedAct;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Page, Paging, Rendered, Result, render},
};

const PAGE_SIZE: u32 = 100;

#[derive(Template)]
#[template(path = "log.html")]
struct LogPage {
    acts: Page<LoggedAct>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/log", get(page)).routes(routes!(log))
}

/// What the admin did and why, the newest first.
#[utoipa::path(get, path = "/api/v1/log", params(Paging),
    responses((status = 200, body = Page<LoggedAct>, description = "A page of the log")))]
async fn log(app: App, paging: Paging) -> Result<Json<Page<LoggedAct>>> {
    let window = paging.window(PAGE_SIZE);
    let acts = app.read().await?.admin_log(window.skip, window.take).await?;
    Ok(Json(paging.cut(PAGE_SIZE, acts)))
}

async fn page(app: App, paging: Paging) -> Rendered {
    render(&LogPage { acts: log(app, paging).await?.0 })
}
