//! The workbench. Drafts live in the browser, and nothing that is sent here is stored.

mod assembly;
mod fights;
mod sections;

use askama::Template;
use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;

pub use self::fights::{examine, record};
use crate::{
    app::App,
    http::{Rendered, render},
};

#[derive(Template)]
#[template(path = "workbench.html")]
struct WorkbenchPage {
    families: Vec<forge::Sample>,
    first_warrior: &'static str,
    /// Those of the hill's bouts.
    rounds: u32,
}

pub fn routes() -> OpenApiRouter<App> {
    assembly::routes().route("/workbench", get(page))
}

/// Those that fight.
pub fn heavy_routes() -> OpenApiRouter<App> {
    fights::routes().merge(sections::routes())
}

async fn page(app: App) -> Rendered {
    render(&WorkbenchPage {
        families: forge::samples(),
        first_warrior: crate::rules::first_warrior(),
        rounds: app.tournament.settings().rules.rounds,
    })
}
