//! Signing up, in and out.

use askama::Template;
use axum::{
    Form, Router,
    http::HeaderMap,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde::Deserialize;
use store::KeyKind;
use tournament::{MailAddress, NewKey};

use super::{
    HOME, SIGN_IN,
    guesses::Subject,
    identity::{COOKIE, browser, signed_in},
};
use crate::{
    app::App,
    http::{Client, Error, Query, Result, render},
};

/// The fields of both forms. It holds a password, and so has no `Debug`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    name: String,
    password: String,
    email: String,
    /// Where the browser was going.
    next: String,
    /// What has just happened.
    done: String,
}

#[derive(Template)]
#[template(path = "accounts/sign_in.html")]
struct SignInPage {
    fields: Fields,
    error: Option<Error>,
}

#[derive(Template)]
#[template(path = "accounts/sign_up.html")]
struct SignUpPage {
    fields: Fields,
    error: Option<Error>,
}

pub fn routes() -> Router<App> {
    let sign_in_page = async |Query(fields)| render(&SignInPage { fields, error: None });
    let sign_up_page = async |Query(fields)| render(&SignUpPage { fields, error: None });
    Router::new()
        .route(SIGN_IN, get(sign_in_page).post(sign_in))
        .route("/account/sign-up", get(sign_up_page).post(sign_up))
        .route("/account/sign-out", post(sign_out))
}

async fn sign_up(
    app: App,
    client: Client,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Result<Response> {
    let attempt = async {
        let email = MailAddress::unless_blank(&fields.email)?;
        let (name, key) = ((&*fields.name, &*fields.password), NewKey::Session(browser(&headers)));
        app.tournament.sign_up(client.0, name, email.as_ref(), key).await
    };
    match attempt.await.map_err(Error::from) {
        Ok((_, secret)) => begin_session(&app, client, &headers, &secret, fields.next()).await,
        Err(error) => Ok(error.with(render(&SignUpPage { fields, error: Some(error.clone()) })?)),
    }
}

async fn sign_in(
    app: App,
    client: Client,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Result<Response> {
    let attempt = async {
        // Names are public, so saying that one is unknown gives nothing away.
        let account = app.tournament.account_named(&fields.name).await?;
        let visitor = client.visitor();
        let signing_in =
            app.tournament.sign_in(&visitor, &account, &fields.password, browser(&headers));
        app.limiters.guesses.attempt(client, Subject::Account(account.id), signing_in).await
    };
    match attempt.await {
        Ok(secret) => begin_session(&app, client, &headers, &secret, fields.next()).await,
        Err(error) => {
            let error = match error.code {
                "not_found" | "wrong_password" => Error::unauthorized(error.message),
                _ => error,
            };
            Ok(error.with(render(&SignInPage { fields, error: Some(error.clone()) })?))
        }
    }
}

async fn sign_out(app: App, client: Client, headers: HeaderMap) -> Result<Response> {
    end_session(&app, client, &headers).await?;
    Ok(signed_out(&app, "signed-out"))
}

/// Gives the browser its cookie. The session whose cookie that replaces ends.
pub async fn begin_session(
    app: &App,
    client: Client,
    headers: &HeaderMap,
    secret: &str,
    next: &str,
) -> Result<Response> {
    end_session(app, client, headers).await?;
    Ok((COOKIE.header(app, Some(secret)), Redirect::to(next)).into_response())
}

/// Takes the browser's cookie, and has the page say what was `done`.
pub fn signed_out(app: &App, done: &str) -> Response {
    (COOKIE.header(app, None), Redirect::to(&format!("{SIGN_IN}?done={done}"))).into_response()
}

async fn end_session(app: &App, client: Client, headers: &HeaderMap) -> Result<()> {
    let Some(own) = signed_in(app, headers).await? else { return Ok(()) };
    let session = (KeyKind::Session, own.key);
    match app.tournament.end_key(&client.visitor(), own.account.id, session).await {
        Err(tournament::Error::NotFound(_)) => Ok(()),
        outcome => Ok(outcome?),
    }
}

impl Fields {
    /// A link from elsewhere must not send an author on to another site.
    fn next(&self) -> &str {
        let is_own = [HOME, "/submit", "/workbench"].iter().any(|page| self.next.starts_with(page));
        let is_plain = self.next.bytes().all(|byte| byte.is_ascii_graphic());
        if is_own && is_plain { &self.next } else { HOME }
    }
}
