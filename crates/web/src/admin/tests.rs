//! Walks the site's real router, so that a new admin route is covered without being listed.

use axum::{Router, http::StatusCode};

use crate::{
    router,
    testing::{app, empty_hill, paths, send},
};

async fn status(router: &Router, method: &str, path: &str, header: (&str, &str)) -> StatusCode {
    send(router, (method, path), &[header], "").await.status()
}

#[tokio::test]
async fn every_admin_route_refuses_a_visitor_without_credentials() {
    let (_data, hill) = empty_hill().await;
    let (app, paths) =
        (|token| app(&hill, token), |router: &Router| paths(router, |_| "1".to_owned()));
    let (with_token, without_token) = (router(app(Some("right"))), router(app(None)));

    // A route of the admin's counts wherever it is mounted, and so does any that sounds like one.
    let mut guarded = paths(&Router::from(super::routes(&app(None))).with_state(app(None)));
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
