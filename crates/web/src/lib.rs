//! The hill's pages and JSON API.
//!
//! Each topic's module owns its routes. It loads one value from one moment of the hill, which its
//! page renders and its API route serializes, so that the two cannot drift apart.

mod accounts;
mod admin;
mod admin_log;
mod api;
mod app;
mod assets;
mod bouts;
mod challenges;
mod contender;
mod directory;
mod entries;
mod highlight;
mod hills;
mod home;
mod honours;
mod http;
mod llms;
mod monitoring;
mod optima;
mod progress;
mod ranking;
mod relatives;
mod reports;
mod reruns;
mod rules;
mod runs;
mod stables;
mod statistics;
#[cfg(test)]
mod testing;
mod text;
mod trials;
mod warriors;
mod workbench;

use std::sync::atomic::{AtomicBool, Ordering};

use axum::{Router, extract::DefaultBodyLimit, middleware::from_fn_with_state};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tournament::Tournament;
use utoipa_axum::router::OpenApiRouter;

pub use crate::http::Proxies;
use crate::{app::App, http::Error};

/// Every page's masthead asks, an error's too, and a process serves only one site.
static HAS_DYNAHILL: AtomicBool = AtomicBool::new(true);

fn has_dynahill() -> bool {
    HAS_DYNAHILL.load(Ordering::Relaxed)
}

/// How the site is served.
#[derive(Clone)]
pub struct Settings {
    /// The address that visitors use, without a closing slash.
    pub public_url: String,
    /// The admin API's bearer token. Without one that API is off.
    pub admin_token: Option<String>,
    /// What one client may ask.
    pub limits: Limits,
}

/// What one client may ask in a minute. 0 is no limit.
#[derive(Clone)]
pub struct Limits {
    /// Who may speak for a client.
    pub trusted_proxies: Proxies,
    /// Requests of any kind.
    pub requests: usize,
    /// Requests with a body.
    pub posts: usize,
    /// Trials, challenges, replays, autopsies and whole-hill downloads.
    pub heavy: usize,
}

/// Serves the site until `stop`.
pub async fn serve(
    listener: TcpListener,
    tournament: Tournament,
    settings: Settings,
    stop: CancellationToken,
) {
    HAS_DYNAHILL.store(!tournament.settings().side_hills_only, Ordering::Relaxed);
    let proxies = settings.limits.trusted_proxies.clone();
    http::accept(listener, router(App::new(tournament, settings)), proxies, stop).await;
}

fn router(app: App) -> Router {
    let cached = from_fn_with_state(app.clone(), http::cached);
    let heavy = from_fn_with_state(app.clone(), http::heavy);
    // These depend on nothing but their address and the state of the hill.
    let reading = OpenApiRouter::new()
        .merge(home::routes())
        .merge(ranking::routes())
        .merge(runs::routes())
        .merge(runs::downloads::routes().route_layer(heavy.clone()))
        .merge(hills::routes())
        .merge(hills::downloads::routes().route_layer(heavy.clone()))
        .merge(directory::routes())
        .merge(stables::routes())
        .merge(honours::routes())
        .merge(warriors::routes())
        .merge(bouts::routes())
        .merge(challenges::choosing_routes())
        .merge(statistics::routes())
        .merge(admin_log::routes())
        .merge(reruns::routes());
    let fighting = bouts::replay::routes()
        .merge(optima::routes())
        .merge(bouts::debugging::routes())
        .merge(hills::replay::routes())
        .merge(challenges::heavy_routes())
        .merge(trials::heavy_routes())
        .merge(workbench::heavy_routes());
    let routes = OpenApiRouter::new()
        .merge(entries::routes())
        .merge(hills::withdraw::routes())
        .merge(accounts::routes(&app))
        .merge(reports::routes())
        .merge(reading.route_layer(http::compression()).route_layer(cached))
        .merge(fighting.route_layer(heavy))
        .merge(workbench::routes())
        .merge(trials::routes())
        .merge(rules::routes())
        .merge(llms::routes())
        .merge(assets::routes())
        .merge(admin::routes(&app))
        .merge(monitoring::routes());
    api::with_reference(routes)
        .fallback(async || Error::not_found("there is nothing at this address"))
        // The gate has the limits, and names them in its refusals.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(app.clone(), http::gate))
        .with_state(app)
}
