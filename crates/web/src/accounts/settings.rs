//! An account's settings: its password, address, reports and keys, and its deletion.

use askama::Template;
use axum::{
    Form, Router,
    handler::Handler,
    response::{IntoResponse, Redirect, Response},
    routing::{MethodRouter, get},
};
use serde::Deserialize;
use store::{AccountKey, KeyId, KeyKind, Reports};
use tournament::{MailAddress, Resource, SignedIn};

use super::{SETTINGS, entrance::signed_out, guesses::Subject, identity::Author};
use crate::{
    app::App,
    http::{Client, Error, Path, Query, Rendered, Result, render},
};

/// The fields of all the page's forms. It holds passwords, and so has no `Debug`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    password: String,
    new_password: String,
    email: String,
    /// Set by the button that removes the address.
    remove: bool,
    reports: Option<Reports>,
    token_name: String,
    /// What the last post has done.
    done: String,
}

/// What a section of the page says about the last post.
#[derive(Default)]
struct Outcome {
    fields: Fields,
    /// The section, and why its form was refused.
    error: Option<(&'static str, Error)>,
    new_token: Option<String>,
}

#[derive(Template)]
#[template(path = "accounts/settings.html")]
struct SettingsPage {
    own: SignedIn,
    site: String,
    address: Option<MailAddress>,
    asked_address: Option<MailAddress>,
    mail_key: Option<String>,
    tokens: Vec<AccountKey>,
    sessions: Vec<AccountKey>,
    outcome: Outcome,
}

/// What every post has.
struct Post {
    app: App,
    client: Client,
    own: SignedIn,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route(SETTINGS, get(page))
        .route("/account/password", act(change_password))
        .route("/account/address", act(change_address))
        .route("/account/reports", act(choose_reports))
        .route("/account/mail-line", act(renew_mail_line))
        .route("/account/tokens", act(add_token))
        .route("/account/tokens/{id}/revoke", act(revoke_token))
        .route("/account/sessions/{id}/end", act(end_session))
        .route("/account/sessions/end-others", act(end_other_sessions))
        .route("/account/delete", act(delete))
}

/// A refused form leaves its address in the browser, which may then ask for it.
fn act<T: 'static>(handler: impl Handler<T, App>) -> MethodRouter<App> {
    get(async |_: Author| Redirect::to(SETTINGS)).post(handler)
}

async fn page(post: Post, Query(fields): Query<Fields>) -> Rendered {
    post.show(Outcome { fields, ..Outcome::default() }).await
}

async fn change_password(post: Post, Form(fields): Form<Fields>) -> Result<Response> {
    let (visitor, passwords) = (post.client.visitor(), [&*fields.password, &fields.new_password]);
    let done =
        post.guarded(post.app.tournament.change_password(&visitor, &post.own, passwords)).await;
    post.answer("password", done, fields).await
}

async fn change_address(post: Post, Form(fields): Form<Fields>) -> Result<Response> {
    let changing = async {
        let new = if fields.remove { None } else { Some(fields.email.parse()?) };
        let (hill, account) = (&post.app.tournament, &post.own.account);
        hill.change_address(&post.client.visitor(), account, &fields.password, new.as_ref()).await
    };
    let done = post.guarded(changing).await;
    post.answer("address", done, fields).await
}

async fn choose_reports(post: Post, Form(fields): Form<Fields>) -> Result<Response> {
    let (id, wish) = (post.own.account.id, fields.reports.unwrap_or(Reports::None));
    let done = post.app.tournament.choose_reports(&post.client.visitor(), id, wish).await;
    post.answer("reports", done, fields).await
}

async fn renew_mail_line(post: Post) -> Result<Response> {
    let done =
        post.app.tournament.renew_mail_key(&post.client.visitor(), post.own.account.id).await;
    post.answer("mail-line", done, Fields::default()).await
}

async fn add_token(post: Post, Form(fields): Form<Fields>) -> Result<Response> {
    let id = post.own.account.id;
    match post.app.tournament.add_token(&post.client.visitor(), id, &fields.token_name).await {
        Ok(token) => Ok(post
            .show(Outcome { new_token: Some(token), ..Outcome::default() })
            .await?
            .into_response()),
        Err(error) => post.answer("tokens", Err(error), fields).await,
    }
}

async fn revoke_token(post: Post, Path(key): Path<KeyId>) -> Result<Response> {
    post.end_key("tokens", (KeyKind::Token, key)).await
}

async fn end_session(post: Post, Path(key): Path<KeyId>) -> Result<Response> {
    post.end_key("sessions", (KeyKind::Session, key)).await
}

async fn end_other_sessions(post: Post) -> Result<Response> {
    let done = post.app.tournament.end_other_sessions(&post.client.visitor(), &post.own).await;
    post.answer("sessions", done, Fields::default()).await
}

async fn delete(post: Post, Form(fields): Form<Fields>) -> Result<Response> {
    let (hill, visitor) = (&post.app.tournament, post.client.visitor());
    match post.guarded(hill.delete_account(&visitor, &post.own.account, &fields.password)).await {
        Ok(()) => Ok(signed_out(&post.app, "deleted")),
        refused => post.answer("delete", refused, fields).await,
    }
}

impl axum::extract::FromRequestParts<App> for Post {
    type Rejection = Response;

    async fn from_request_parts(
        parts: &mut axum::http::request::Parts,
        app: &App,
    ) -> Result<Self, Response> {
        let Author(own) = Author::from_request_parts(parts, app).await?;
        let client = Client::from_request_parts(parts, app).await.map_err(Error::into_response)?;
        Ok(Self { app: app.clone(), client, own })
    }
}

impl Post {
    /// Whoever finds a browser signed in may not guess its password at leisure.
    async fn guarded(&self, act: impl Future<Output = tournament::Result<()>>) -> Result<()> {
        self.app
            .limiters
            .guesses
            .attempt(self.client, Subject::Account(self.own.account.id), act)
            .await
    }

    async fn end_key(self, section: &'static str, key: (KeyKind, KeyId)) -> Result<Response> {
        let done =
            self.app.tournament.end_key(&self.client.visitor(), self.own.account.id, key).await;
        self.answer(section, done, Fields::default()).await
    }

    /// What is done leads back to the page, so that a reload does not repeat it.
    async fn answer(
        self,
        section: &'static str,
        done: Result<(), impl Into<Error>>,
        fields: Fields,
    ) -> Result<Response> {
        let Err(error) = done.map_err(Into::into) else {
            return Ok(
                Redirect::to(&format!("{SETTINGS}?done={section}#{section}")).into_response()
            );
        };
        let outcome = Outcome { fields, error: Some((section, error.clone())), new_token: None };
        Ok(error.with(self.show(outcome).await?))
    }

    async fn show(self, outcome: Outcome) -> Rendered {
        let (hill, id) = (&self.app.tournament, self.own.account.id);
        let _turn = hill.turn(&self.client.visitor(), Resource::Page).await?;
        let mut tx = self.app.read().await?;
        let [address, asked_address] = hill.addresses_of(&mut tx, &self.own.account).await?;
        render(&SettingsPage {
            site: self.app.url(""),
            address,
            asked_address,
            mail_key: hill.mail_key(&mut tx, id).await?,
            tokens: tx.live_keys(id, KeyKind::Token).await?,
            sessions: tx.live_keys(id, KeyKind::Session).await?,
            own: self.own,
            outcome,
        })
    }
}

impl SettingsPage {
    fn error_in(&self, section: &str) -> Option<&Error> {
        self.outcome.error.as_ref().filter(|(own, _)| *own == section).map(|(_, error)| error)
    }
}
