//! The hill's pages and JSON API.

use std::io;

use axum::{Router, extract::State, http::StatusCode, routing::get};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tournament::Tournament;

/// How the site is served.
#[derive(Clone)]
pub struct Settings {
    /// The address that visitors use, without a closing slash.
    pub public_url: String,
    /// The admin API's bearer token. Without one that API is off.
    pub admin_token: Option<String>,
}

/// Serves the site until `stop`.
pub async fn serve(
    listener: TcpListener,
    tournament: Tournament,
    _settings: Settings,
    stop: CancellationToken,
) -> io::Result<()> {
    let router = Router::new().route("/healthz", get(health)).with_state(tournament);
    axum::serve(listener, router).with_graceful_shutdown(stop.cancelled_owned()).await
}

async fn health(State(tournament): State<Tournament>) -> (StatusCode, &'static str) {
    match tournament.status().await {
        Ok(_) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database is away\n"),
    }
}
