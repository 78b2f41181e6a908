//! Turning reports by mail on and off. Following a link only asks, since mail scanners follow them
//! all; a POST acts.

use askama::Template;
use axum::{
    http::header::REFERRER_POLICY,
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use serde::Deserialize;
use utoipa_axum::router::OpenApiRouter;

use crate::{
    app::App,
    http::{Query, Result, render},
};

#[derive(Deserialize)]
struct Link {
    #[serde(default)]
    token: String,
}

#[derive(Template)]
#[template(path = "reports.html")]
struct ReportsPage {
    token: String,
    /// What the link is for.
    wanted: bool,
    /// Whether the address gets reports now.
    is_on: bool,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/reports/confirm", switch(true))
        .route("/reports/unsubscribe", switch(false))
}

/// The token is in the query and the body is not read, which suits RFC 8058's one-click POST too.
fn switch(wanted: bool) -> MethodRouter<App> {
    let ask = move |app: App, Query(Link { token }): Query<Link>| async move {
        let is_on = app.tournament.gets_reports(&token).await?;
        show(&ReportsPage { token, wanted, is_on })
    };
    let act = move |app: App, Query(Link { token }): Query<Link>| async move {
        app.tournament.set_reports(&token, wanted).await?;
        show(&ReportsPage { token, wanted, is_on: wanted })
    };
    get(ask).post(act)
}

fn show(page: &ReportsPage) -> Result<Response> {
    Ok(([(REFERRER_POLICY, "no-referrer")], render(page)?).into_response())
}
