//! The pages of the links that are mailed. Following one only asks, since mail scanners follow
//! them all; a POST acts.

use askama::Template;
use axum::{
    Form, Router,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use serde::Deserialize;
use tournament::Link;

use super::{entrance::begin_session, identity::browser};
use crate::{
    app::App,
    http::{Client, Error, Query, Result, render},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    token: String,
    password: String,
    /// An account's name, or its address.
    who: String,
    done: bool,
}

#[derive(Template)]
#[template(path = "accounts/recover.html")]
struct RecoverPage {
    is_sent: bool,
}

#[derive(Template)]
#[template(path = "accounts/link.html")]
struct LinkPage {
    link: Link,
    token: String,
    /// The name of the link's account, if the link works.
    account: Option<String>,
    error: Option<Error>,
    is_done: bool,
}

pub fn routes() -> Router<App> {
    let ask = |link| get(async move |app: App, Query(fields)| ask(&app, link, fields, None).await);
    let recover_page =
        async |Query(fields): Query<Fields>| render(&RecoverPage { is_sent: fields.done });
    Router::new()
        .route("/account/recover", get(recover_page).post(recover))
        .route("/account/new-password", ask(Link::Recovery).post(set_password))
        .route("/account/confirm", ask(Link::Address).post(confirm))
}

async fn recover(app: App, client: Client, Form(fields): Form<Fields>) -> Result<Redirect> {
    app.tournament.ask_for_recovery(&client.visitor(), &fields.who).await?;
    Ok(Redirect::to("/account/recover?done=true"))
}

/// The link's page, with why it does not work or else what was wrong with the last post.
async fn ask(app: &App, link: Link, fields: Fields, error: Option<Error>) -> Result<Response> {
    let (token, is_done) = (fields.token, fields.done && link == Link::Address);
    let (account, error) = match is_done {
        true => (None, None),
        false => match app.tournament.link_account(link, &token).await {
            Ok(name) => (Some(name), error),
            Err(dead) => (None, Some(dead.into())),
        },
    };
    let status = error.as_ref().map_or(StatusCode::OK, |error| error.status);
    Ok((status, render(&LinkPage { link, token, account, error, is_done })?).into_response())
}

async fn confirm(app: App, client: Client, Form(fields): Form<Fields>) -> Result<Response> {
    match app.tournament.confirm_address(&client.visitor(), &fields.token).await {
        Ok(()) => Ok(Redirect::to("/account/confirm?done=true").into_response()),
        Err(error) => ask(&app, Link::Address, fields, Some(error.into())).await,
    }
}

async fn set_password(
    app: App,
    client: Client,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Result<Response> {
    let Fields { token, password, .. } = &fields;
    match app.tournament.recover(&client.visitor(), token, password, browser(&headers)).await {
        Ok(secret) => {
            begin_session(&app, client, &headers, &secret, "/account/settings?done=recovered").await
        }
        Err(error) => ask(&app, Link::Recovery, fields, Some(error.into())).await,
    }
}
