//! Signing in and out. The cookie holds a token, and the session is in the database.

use askama::Template;
use axum::{
    Form, Router,
    http::{
        HeaderMap,
        header::{COOKIE, SET_COOKIE},
    },
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use cookie::{Cookie, SameSite, time::Duration};
use serde::Deserialize;
use tournament::SESSION_LIFETIME;

use super::{PAGES, SIGN_IN};
use crate::{
    app::App,
    http::{Client, Error, Result, render},
};

const NAME: &str = "dynahill_admin";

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
    let Some(token) = token(headers) else { return Ok(false) };
    Ok(app.tournament.is_signed_in(&token).await?)
}

async fn sign_in(app: App, client: Client, Form(attempt): Form<Attempt>) -> Result<Response> {
    let error = match app.limiters.sign_ins.admit(client) {
        Err(error) => error,
        Ok(()) => {
            if let Some(token) =
                app.tournament.sign_in(&client.visitor(), &attempt.password).await?
            {
                return Ok(redirect(&app, PAGES, &token, SESSION_LIFETIME.as_secs()));
            }
            tracing::warn!(client = %client.0, "a wrong admin password");
            Error::unauthorized("that is not the password")
        }
    };
    Ok(error.with(render(&SignInPage { error: Some(error.clone()) })?))
}

async fn sign_out(app: App, headers: HeaderMap) -> Result<Response> {
    app.tournament.sign_out(&token(&headers).unwrap_or_default()).await?;
    Ok(redirect(&app, SIGN_IN, "", 0))
}

/// Other programs on this host may set cookies of any bytes. axum-extra's jar would drop the whole
/// header for one of those.
fn token(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let ours = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == NAME);
    ours.map(|cookie| cookie.value().to_owned())
}

fn redirect(app: &App, to: &str, token: &str, seconds: u64) -> Response {
    let cookie = Cookie::build((NAME, token))
        .path(PAGES)
        .max_age(Duration::seconds(seconds as i64))
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(app.settings.public_url.starts_with("https:"));
    ([(SET_COOKIE, cookie.to_string())], Redirect::to(to)).into_response()
}
