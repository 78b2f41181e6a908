//! Signing in and out.
//!
//! A session is a cookie that holds its expiry, signed with the hill's pepper and the password's
//! hash. So every server of a hill honours it, and a new password ends them all.

use askama::Template;
use axum::{
    Form, Router,
    extract::State,
    http::{
        HeaderMap,
        header::{COOKIE, SET_COOKIE},
    },
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde::Deserialize;
use store::HillState;
use tournament::secrets::hash_key;

use super::{PAGES, SIGN_IN, access::unauthorized};
use crate::{
    app::App,
    http::{Client, Error, Result, render},
};

const NAME: &str = "dynahill_admin=";
const LIFETIME_SECONDS: i64 = 12 * 3600;

#[derive(Default, Template)]
#[template(path = "admin/sign_in.html")]
struct SignInPage {
    error: Option<Error>,
}

#[derive(Deserialize)]
struct Attempt {
    password: String,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/sign-in", get(async || render(&SignInPage::default())).post(sign_in))
        .route("/sign-out", post(sign_out))
}

pub async fn is_signed_in(app: &App, headers: &HeaderMap) -> Result<bool> {
    let lines = headers.get_all(COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let given = lines.flat_map(|line| line.split(';')).find_map(|it| it.trim().strip_prefix(NAME));
    let expiry = given.and_then(|given| given.split('.').next()?.parse().ok());
    let (Some(given), Some(expiry)) = (given, expiry) else { return Ok(false) };
    let hill = app.read().await?.hill().await?;
    Ok(hill.now.timestamp() < expiry && hash_key(given) == hash_key(&session(&hill, expiry)))
}

async fn sign_in(
    State(app): State<App>,
    client: Client,
    Form(attempt): Form<Attempt>,
) -> Result<Response> {
    let error = match app.limiters.sign_ins.admit(client) {
        Err(error) => error,
        Ok(()) if app.tournament.is_admin_password(&attempt.password).await? => {
            let hill = app.read().await?.hill().await?;
            let session = session(&hill, hill.now.timestamp() + LIFETIME_SECONDS);
            return Ok(redirect(&app, PAGES, &session, LIFETIME_SECONDS));
        }
        Ok(()) => {
            tracing::warn!(client = %client.0, "a wrong admin password");
            unauthorized("that is not the password")
        }
    };
    Ok(error.with(render(&SignInPage { error: Some(error.clone()) })?))
}

async fn sign_out(State(app): State<App>) -> Response {
    redirect(&app, SIGN_IN, "", 0)
}

fn session(hill: &HillState, expiry: i64) -> String {
    let password_hash = hill.admin_password_hash.as_deref().unwrap_or_default();
    let claim = format!("admin session {expiry} {password_hash}");
    format!("{expiry}.{}", hex::encode(hill::keyed_hash(&hill.pepper, claim.as_bytes())))
}

fn redirect(app: &App, to: &str, session: &str, seconds: i64) -> Response {
    let secure = if app.settings.public_url.starts_with("https:") { "; Secure" } else { "" };
    let cookie = format!(
        "{NAME}{session}; Path={PAGES}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}"
    );
    ([(SET_COOKIE, cookie)], Redirect::to(to)).into_response()
}
