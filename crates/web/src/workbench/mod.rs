//! The workbench. Drafts live in the browser, and nothing that is sent here is stored.

mod assembly;
mod fights;

use askama::Template;
use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;

pub use self::fights::{examine, published_program, record};
use crate::{
    app::App,
    http::{Rendered, render},
};

#[derive(Template)]
#[template(path = "workbench.html")]
struct WorkbenchPage {
    families: Vec<forge::Sample>,
    first_warrior: &'static str,
}

pub fn routes() -> OpenApiRouter<App> {
    assembly::routes().route("/workbench", get(page))
}

/// Those that fight.
pub fn heavy_routes() -> OpenApiRouter<App> {
    fights::routes()
}

async fn page() -> Rendered {
    render(&WorkbenchPage {
        families: forge::samples(),
        first_warrior: crate::rules::first_warrior(),
    })
}
