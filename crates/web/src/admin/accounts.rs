//! Acts on authors' accounts.

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::channel::{Arguments, Channel, Done, reason};
use crate::{app::App, http::Result};

/// An account to act on.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NamedAccount {
    /// For the public log.
    reason: Option<String>,
    /// Its name, in any spelling.
    account: String,
}

/// Imported warriors, and the account of their real author.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct HandOver {
    /// For the public log.
    reason: Option<String>,
    /// The author that they were imported with.
    author: String,
    /// The account's name.
    account: String,
}

/// An account's new password, which cannot be shown again.
#[derive(Serialize, ToSchema, Template)]
#[template(path = "admin/password.html")]
struct NewPassword {
    account: String,
    password: String,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(reset_account))
        .routes(routes!(delete_account))
        .routes(routes!(hand_over))
}

/// Make a new password for an account. Its sessions, tokens, mail line and address end.
#[utoipa::path(post, path = "/accounts/reset", request_body = NamedAccount,
    responses((status = 200, body = NewPassword, description = "The new password")))]
async fn reset_account(
    app: App,
    channel: Channel,
    Arguments(named): Arguments<NamedAccount>,
) -> Result<Response> {
    let [account, password] =
        app.tournament.reset_account(&named.account, &reason(named.reason)?).await?;
    channel.show(NewPassword { account, password })
}

/// Delete an account, and free its name. Its warriors stay, unverified.
#[utoipa::path(post, path = "/accounts/delete", request_body = NamedAccount,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn delete_account(
    app: App,
    channel: Channel,
    Arguments(named): Arguments<NamedAccount>,
) -> Result<Response> {
    Ok(channel.done(app.tournament.remove_account(&named.account, &reason(named.reason)?).await?))
}

/// Give an account the imported warriors of one author.
#[utoipa::path(post, path = "/authors/hand-over", request_body = HandOver,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn hand_over(
    app: App,
    channel: Channel,
    Arguments(HandOver { reason: given, author, account }): Arguments<HandOver>,
) -> Result<Response> {
    Ok(channel.done(app.tournament.hand_over(&author, &account, &reason(given)?).await?))
}
