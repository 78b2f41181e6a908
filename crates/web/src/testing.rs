//! The site's real router on an empty hill, for the tests that walk all its routes.

use std::{io::Read, net::SocketAddr};

use axum::{
    Router,
    body::{self, Body},
    extract::ConnectInfo,
    http::{Request, Response},
};
use flate2::read::GzDecoder;
use store::{IfMissing, Location};
use tempfile::TempDir;
use tournament::Tournament;
use tower::ServiceExt;

use crate::{Limits, Settings, app::App};

pub async fn empty_hill() -> (TempDir, Tournament) {
    hill_with(tournament::Settings::default()).await
}

pub async fn hill_with(settings: tournament::Settings) -> (TempDir, Tournament) {
    let data = tempfile::tempdir().unwrap();
    let location = Location::Private(data.path().into());
    (data, Tournament::open(&location, IfMissing::Create, settings).await.unwrap())
}

/// A site without limits.
pub fn app(tournament: &Tournament, admin_token: Option<&str>) -> App {
    let limits = Limits { trusted_proxies: Default::default(), requests: 0, posts: 0, heavy: 0 };
    let (public_url, admin_token) = ("http://localhost".to_owned(), admin_token.map(str::to_owned));
    App::new(tournament.clone(), Settings { public_url, admin_token, limits })
}

/// Each route's path, with `fill` for each name in braces.
///
/// axum has no list of its routes but the one in its `Debug` text.
pub fn paths(router: &Router, fill: impl Fn(&str) -> String) -> Vec<String> {
    let text = format!("{router:?}");
    let text = text.split("fallback_router").next().unwrap();
    let quoted = text.split('"').skip(1).step_by(2).filter(|text| text.starts_with('/'));
    let filled = |path: &str| {
        let part = |part: &str| if part.starts_with('{') { fill(part) } else { part.to_owned() };
        path.split('/').map(part).collect::<Vec<_>>().join("/")
    };
    let mut paths: Vec<String> = quoted.map(filled).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// An archive comes back unpacked.
pub async fn send(
    router: &Router,
    (method, path): (&str, &str),
    headers: &[(&str, &str)],
    body: &str,
) -> Response<String> {
    let request = Request::builder().method(method).uri(path);
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let request = request.extension(ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 1))));
    let reply = router.clone().oneshot(request.body(Body::from(body.to_owned())).unwrap()).await;
    let (parts, body) = reply.unwrap().into_parts();
    let body = body::to_bytes(body, usize::MAX).await.unwrap();
    let mut unpacked = Vec::new();
    let is_packed = GzDecoder::new(&body[..]).read_to_end(&mut unpacked).is_ok();
    let body = if is_packed { unpacked.into() } else { body };
    Response::from_parts(parts, String::from_utf8_lossy(&body).into_owned())
}
