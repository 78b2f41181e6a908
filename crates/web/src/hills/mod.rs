//! Side hills: their list, and each one's table, matches, warriors and history.
//!
//! Nothing here can show a sealed entry's code or text, since the store gives out only what is
//! published.

pub mod downloads;
mod hill;
mod history;
mod matches;
pub mod replay;
#[cfg(test)]
mod tests;
mod warriors;
pub mod withdraw;

use askama::Template;
use axum::{Json, routing::get};
use store::{ReadTx, SideCard, SideHill, SideState};
use tournament::{SideResult, SideSummary, side_hill_named};
use utoipa_axum::{router::OpenApiRouter, routes};

pub use self::warriors::published;
use crate::{
    app::App,
    http::{Rendered, Result, render},
};

#[derive(Template)]
#[template(path = "hills/list.html")]
struct ListPage {
    hills: Vec<SideSummary>,
    /// Whether it stands in for the front page.
    is_home: bool,
}

/// How a warrior would fare as a challenger.
#[derive(Template)]
#[template(path = "hills/test.html")]
pub struct TestView {
    pub hill: String,
    pub result: SideResult,
}

impl askama::filters::HtmlSafe for TestView {}

/// Those that only read.
pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/hills", get(async |app: App| list_page(&app, false).await))
        .routes(routes!(list))
        .merge(hill::routes())
        .merge(history::routes())
        .merge(matches::routes())
        .merge(warriors::routes())
}

pub async fn list_page(app: &App, is_home: bool) -> Rendered {
    render(&ListPage { hills: SideSummary::all(&mut app.read().await?).await?, is_home })
}

/// Every side hill: the open ones first, and of each kind the newest.
#[utoipa::path(get, path = "/api/v1/hills", operation_id = "side_hills",
    responses((status = 200, body = Vec<SideSummary>, description = "The side hills")))]
async fn list(app: App) -> Result<Json<Vec<SideSummary>>> {
    Ok(Json(SideSummary::all(&mut app.read().await?).await?))
}

/// One moment of the server, and its side hill of this name.
pub async fn read(app: &App, name: &str) -> Result<(ReadTx, SideHill)> {
    let mut tx = app.read().await?;
    let hill = side_hill_named(&mut tx, name).await?;
    Ok((tx, hill))
}

/// The word beside the name of a warrior that is not a member.
pub fn mark(card: &SideCard) -> Option<&'static str> {
    Some(match card.state {
        SideState::Member => return None,
        SideState::Waiting => "waiting",
        SideState::PushedOff => "pushed off",
        SideState::Replaced => "replaced",
        SideState::Withdrawn => "withdrawn",
        SideState::Removed => "removed",
    })
}

/// The class that colours a duel for one of its sides.
pub fn tint(wins: &u32, losses: &u32, ties: &u32) -> &'static str {
    let is_far = 3 * wins.abs_diff(*losses) > wins + losses + ties;
    match (wins.cmp(losses), is_far) {
        (std::cmp::Ordering::Equal, _) => "",
        (std::cmp::Ordering::Greater, false) => "above",
        (std::cmp::Ordering::Greater, true) => "far above",
        (std::cmp::Ordering::Less, false) => "below",
        (std::cmp::Ordering::Less, true) => "far below",
    }
}
