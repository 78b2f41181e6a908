//! The accounts' routes of the API.

use axum::{Json, http::StatusCode, response::Response};
use serde::{Deserialize, Serialize};
use store::{
    WarriorId,
    site::{Card, HonourCount, Member, Window},
};
use tournament::{MailAddress, NewKey, Resource};
use utoipa::{
    ToSchema,
    openapi::security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{claims::claim_one, data, identity::Holder};
use crate::{
    app::App,
    http::{Client, ErrorBody, JsonBody, Path, Result},
};

/// An account to make.
#[derive(Deserialize, ToSchema)]
struct SignUp {
    /// Up to 100 characters. It is public, and its warriors are credited to it.
    name: String,
    /// At least 10 characters.
    password: String,
    /// A mail address for recovery, which is sent a link that confirms it.
    email: Option<String>,
}

/// A new account.
#[derive(Serialize, ToSchema)]
struct NewAccount {
    /// As it is stored.
    name: String,
    /// For the header `Authorization: Bearer TOKEN`. It cannot be shown again.
    token: String,
}

/// An account and its stable.
#[derive(Serialize, ToSchema)]
struct Me {
    name: String,
    /// By today's rank, and then the newest. Withdrawn and rejected entries are left out.
    warriors: Vec<Member>,
    honours: Vec<HonourCount>,
}

/// What proves that a warrior is yours.
#[derive(Deserialize, ToSchema)]
struct Proof {
    /// Its key, its secret link, or its `;password`.
    key: String,
}

pub fn routes() -> OpenApiRouter<App> {
    let mut routes = OpenApiRouter::new()
        .routes(routes!(sign_up))
        .routes(routes!(me))
        .routes(routes!(my_data))
        .routes(routes!(claim));
    let components = routes.get_openapi_mut().components.get_or_insert_default();
    components.add_security_scheme(
        "account_token",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
    );
    routes
}

/// Make an account, with a first API token.
///
/// Its name and password also sign in on the site, where tokens are made and revoked.
#[utoipa::path(post, path = "/api/v1/accounts", request_body = SignUp,
    responses(
        (status = 201, body = NewAccount, description = "It is made"),
        (status = 409, body = ErrorBody, description = "The name is taken, or one that looks like it")))]
async fn sign_up(
    app: App,
    client: Client,
    JsonBody(SignUp { name, password, email }): JsonBody<SignUp>,
) -> Result<(StatusCode, Json<NewAccount>)> {
    let (email, key) =
        (MailAddress::unless_blank(&email.unwrap_or_default())?, NewKey::Token("First token"));
    let (name, token) =
        app.tournament.sign_up(client.0, (&name, &password), email.as_ref(), key).await?;
    Ok((StatusCode::CREATED, Json(NewAccount { name, token })))
}

/// The token's account, and its warriors.
#[utoipa::path(get, path = "/api/v1/me", security(("account_token" = [])),
    responses(
        (status = 200, body = Me, description = "The account"),
        (status = 401, body = ErrorBody, description = "The bearer token is missing or wrong")))]
async fn me(app: App, client: Client, Holder(account): Holder) -> Result<Json<Me>> {
    let _turn = app.tournament.turn(&client.visitor(), Resource::Page).await?;
    let mut snapshot = app.snapshot().await?;
    let (latest, tx) = (snapshot.latest(), &mut snapshot.tx);
    let ids = tx.warriors_of(account.id).await?;
    let warriors = tx.members(latest, &ids, Window { skip: 0, take: i64::MAX }).await?;
    Ok(Json(Me { name: account.name, warriors, honours: tx.honour_counts(&ids).await? }))
}

/// All that the hill holds of the token's account.
#[utoipa::path(get, path = "/api/v1/me/data", security(("account_token" = [])),
    responses(
        (status = 200, body = Object, description = "Its settings, drafts, and warriors with their sources and careers"),
        (status = 401, body = ErrorBody, description = "The bearer token is missing or wrong")))]
async fn my_data(app: App, client: Client, Holder(account): Holder) -> Result<Response> {
    data::file(app, client, account).await
}

/// Take a warrior into the stable of the token's account.
#[utoipa::path(post, path = "/api/v1/warriors/{id}/claim", params(("id" = i32, Path)),
    request_body = Proof, security(("account_token" = [])),
    responses(
        (status = 200, body = Card, description = "It is the account's"),
        (status = 401, body = ErrorBody, description = "The bearer token is missing or wrong"),
        (status = 403, body = ErrorBody, description = "The key does not fit"),
        (status = 409, body = ErrorBody, description = "It is another account's, or is not published")))]
async fn claim(
    app: App,
    client: Client,
    Holder(account): Holder,
    Path(id): Path<WarriorId>,
    JsonBody(Proof { key }): JsonBody<Proof>,
) -> Result<Json<Card>> {
    claim_one(&app, client, account.id, (id, &key)).await?;
    let card = app.read().await?.cards(&[id]).await?.pop();
    Ok(Json(card.ok_or_else(|| tournament::Error::no_warrior(id))?))
}
