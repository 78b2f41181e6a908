//! The workbench. Drafts live in the browser or an account, and nothing that is sent here is stored.

mod assembly;
mod fights;
mod ground;
mod sections;

use askama::Template;
use axum::{http::HeaderMap, routing::get};
use store::{Account, SideHill};
use utoipa_axum::router::OpenApiRouter;

pub use self::fights::{examine, finish, record};
use crate::{
    accounts::signed_in,
    app::App,
    http::{Error, Rendered, render},
};

#[derive(Template)]
#[template(path = "workbench.html")]
struct WorkbenchPage {
    families: Vec<forge::Sample>,
    first_warrior: &'static str,
    /// Those of the hill's bouts.
    rounds: u32,
    account: Option<Account>,
    side_hills: Vec<SideHill>,
}

pub fn routes() -> OpenApiRouter<App> {
    assembly::routes().route("/workbench", get(page))
}

/// Those that fight.
pub fn heavy_routes() -> OpenApiRouter<App> {
    fights::routes().merge(sections::routes())
}

async fn page(app: App, headers: HeaderMap) -> Rendered {
    // The browser's own drafts must open even while the database is away.
    let account = signed_in(&app, &headers).await.ok().flatten().map(|own| own.account);
    let side_hills = async { Ok::<_, Error>(app.read().await?.side_hills().await?) };
    render(&WorkbenchPage {
        side_hills: side_hills.await.unwrap_or_default(),
        families: forge::samples(),
        first_warrior: crate::rules::first_warrior(),
        rounds: app.tournament.settings().rules.rounds,
        account,
    })
}
