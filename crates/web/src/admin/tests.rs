//! Walks the site's real router, so that a new admin route is covered without being listed.

use std::net::SocketAddr;

use axum::{
    Router,
    body::Body,
    extract::ConnectInfo,
    http::{Request, StatusCode},
};
use store::{IfMissing, Location};
use tournament::Tournament;
use tower::ServiceExt;

use crate::{Limits, Settings, app::App, router};

/// axum has no list of its routes but the one in its `Debug` text.
fn paths(router: &Router) -> Vec<String> {
    let text = format!("{router:?}");
    let text = text.split("fallback_router").next().unwrap();
    let quoted = text.split('"').skip(1).step_by(2).filter(|text| text.starts_with('/'));
    let filled = |path: &str| {
        let parts = path.split('/').map(|part| if part.starts_with('{') { "1" } else { part });
        parts.collect::<Vec<_>>().join("/")
    };
    let mut paths: Vec<String> = quoted.map(filled).collect();
    paths.sort();
    paths.dedup();
    paths
}

async fn status(router: &Router, method: &str, path: &str, header: (&str, &str)) -> StatusCode {
    let request = Request::builder().method(method).uri(path).header(header.0, header.1);
    let request = request.extension(ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 1))));
    router.clone().oneshot(request.body(Body::empty()).unwrap()).await.unwrap().status()
}

#[tokio::test]
async fn every_admin_route_refuses_a_visitor_without_credentials() {
    let data = tempfile::tempdir().unwrap();
    let location = Location::Private(data.path().into());
    let settings = tournament::Settings {
        rules: hill::Rules::default(),
        interval: None,
        seed: None,
        threads: 1,
        builtin_pool: 0,
    };
    let tournament = Tournament::open(&location, IfMissing::Create, settings).await.unwrap();
    let app = |token: Option<&str>| {
        let limits =
            Limits { trusted_proxies: Default::default(), requests: 0, posts: 0, heavy: 0 };
        let (public_url, admin_token) = ("http://localhost".to_owned(), token.map(str::to_owned));
        App::new(tournament.clone(), Settings { public_url, admin_token, limits })
    };
    let (with_token, without_token) = (router(app(Some("right"))), router(app(None)));

    // A route of the admin's counts wherever it is mounted, and so does any that sounds like one.
    let mut guarded = paths(&Router::from(super::routes()).with_state(app(None)));
    guarded.extend(paths(&with_token).into_iter().filter(|path| path.contains("admin")));
    guarded.retain(|path| path != super::SIGN_IN);
    for known in ["/admin", "/admin/warriors/1/hide", "/api/v1/admin/runs/1/rerun"] {
        assert!(guarded.iter().any(|path| path == known), "{known} is not in {guarded:?}");
    }

    let forged = format!("dynahill_admin=99999999999.{}", "0".repeat(64));
    for path in &guarded {
        for method in ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] {
            let is_page = !path.starts_with("/api/") && matches!(method, "GET" | "HEAD");
            let refusal = if is_page { StatusCode::SEE_OTHER } else { StatusCode::UNAUTHORIZED };
            for (router, header) in [
                (&with_token, ("accept", "*/*")),
                (&with_token, ("authorization", "Bearer wrong")),
                (&with_token, ("cookie", &forged)),
                (&without_token, ("authorization", "Bearer ")),
            ] {
                let got = status(router, method, path, header).await;
                assert_eq!(got, refusal, "{method} {path} with {header:?}");
            }
        }
    }
    let right = ("authorization", "Bearer right");
    assert_eq!(status(&with_token, "GET", "/api/v1/admin/status", right).await, StatusCode::OK);
}
