//! Signing in and out. The cookie holds a token, and the session is in the database.

use askama::Template;
use axum::{
    Form, Router,
    http::HeaderMap,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use cookie::SameSite;
use serde::Deserialize;
use tournament::SESSION_LIFETIME;

use super::{PAGES, SIGN_IN, forms::Typed};
use crate::{
    app::App,
    http::{Client, Error, Result, SessionCookie, render},
};

const COOKIE: SessionCookie = SessionCookie {
    name: "dynahill_admin",
    path: PAGES,
    same_site: SameSite::Strict,
    lifetime: SESSION_LIFETIME,
};

#[derive(Default, Template)]
#[template(path = "admin/sign_in.html")]
struct SignInPage {
    error: Option<Error>,
    /// A form that was sent after its session had ended, as JSON.
    kept: String,
}

#[derive(Deserialize)]
struct Attempt {
    password: String,
    #[serde(default)]
    kept: String,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/sign-in", get(async || render(&SignInPage::default())).post(sign_in))
        .route("/sign-out", post(sign_out))
}

pub async fn is_signed_in(app: &App, headers: &HeaderMap) -> Result<bool> {
    let Some(token) = COOKIE.read(headers) else { return Ok(false) };
    Ok(app.tournament.is_admin(&token).await?)
}

/// Refuses a form without a session. The browser holds it until the admin has signed in.
pub fn ask_again(typed: &Typed) -> Result<Response> {
    let error = Error::unauthorized("your session has ended, so nothing was done; sign in again");
    let kept = typed.contains_key("form").then(|| serde_json::json!(typed).to_string());
    let page = SignInPage { error: Some(error.clone()), kept: kept.unwrap_or_default() };
    Ok(error.with(render(&page)?))
}

async fn sign_in(app: App, client: Client, Form(attempt): Form<Attempt>) -> Result<Response> {
    let error = match app.limiters.sign_ins.admit(client) {
        Err(error) => error,
        Ok(()) => {
            if let Some(token) =
                app.tournament.sign_in_admin(&client.visitor(), &attempt.password).await?
            {
                let Ok(typed) = serde_json::from_str(&attempt.kept) else {
                    return Ok(redirect(&app, PAGES, Some(&token)));
                };
                let cause = "your session had ended, so nothing was done".to_owned();
                let back = app.outcomes.refuse(cause, typed).await;
                return Ok((COOKIE.header(&app, Some(&token)), back).into_response());
            }
            tracing::warn!(client = %client.0, "a wrong admin password");
            Error::unauthorized("that is not the password")
        }
    };
    Ok(error.with(render(&SignInPage { error: Some(error.clone()), kept: attempt.kept })?))
}

async fn sign_out(app: App, headers: HeaderMap) -> Result<Response> {
    app.tournament.sign_out_admin(&COOKIE.read(&headers).unwrap_or_default()).await?;
    Ok(redirect(&app, SIGN_IN, None))
}

fn redirect(app: &App, to: &str, token: Option<&str>) -> Response {
    (COOKIE.header(app, token), Redirect::to(to)).into_response()
}
