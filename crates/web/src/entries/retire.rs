//! Taking a warrior back. Following the secret link only asks; a POST acts.

use askama::Template;
use axum::{
    Form, Json,
    body::Bytes,
    http::{StatusCode, header::REFERRER_POLICY},
    response::{IntoResponse, Response},
    routing::get,
};
use serde::{Deserialize, Serialize};
use store::{WarriorId, WarriorState, site::Card};
use tournament::Retirement;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    accounts::Bearer,
    app::App,
    http::{Client, Error, ErrorBody, Path, Query, Result, render},
};

const BODY_WANTED: &str =
    r#"the body must be JSON such as {"key": "…"}; its "expect" may be "withdrawn" or "retired""#;

/// What proves that a warrior is yours.
#[derive(Deserialize, ToSchema)]
pub struct Secret {
    /// Its key, its secret link, or its `;password`. Its account's token needs none.
    #[serde(default)]
    pub key: String,
    /// The only outcome that is wanted. With `withdrawn`, an entry that has joined a run stays.
    expect: Option<Retirement>,
}

/// What became of a warrior.
#[derive(Serialize, ToSchema)]
pub struct Retired {
    #[schema(value_type = i32)]
    pub id: WarriorId,
    pub outcome: Retirement,
}

#[derive(Template)]
#[template(path = "retire.html")]
pub struct RetirePage {
    pub warrior: Card,
    pub key: String,
    pub outcome: Option<Retirement>,
    pub error: Option<Error>,
    /// Whether its account is signed in, which needs no key.
    pub is_own: bool,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/warriors/{id}/retire", get(ask).post(confirm))
        .routes(routes!(retire))
}

async fn ask(
    app: App,
    Path(id): Path<WarriorId>,
    Query(Secret { key, .. }): Query<Secret>,
) -> Result<Response> {
    let page = render(&RetirePage { key, ..RetirePage::ask(&app, id).await? })?;
    Ok(([(REFERRER_POLICY, "no-referrer")], page).into_response())
}

async fn confirm(
    app: App,
    client: Client,
    Path(id): Path<WarriorId>,
    Query(linked): Query<Secret>,
    form: Result<Form<Secret>, axum::extract::rejection::FormRejection>,
) -> Result<Response> {
    let (key, expected) = form.map(|Form(it)| (it.key, it.expect)).unwrap_or_default();
    let key = if key.is_empty() { linked.key } else { key };
    let page = RetirePage::ask(&app, id).await?;
    let error = match app.tournament.retire_as(&client.visitor(), id, &key, expected).await {
        Ok(outcome) => {
            return Ok(render(&RetirePage { outcome: Some(outcome), ..page })?.into_response());
        }
        Err(error) => Error::from(error),
    };
    // The page asks again as things stand now, and only a wrong key has to be typed again.
    let page = RetirePage::ask(&app, id).await?;
    let key = if error.status == StatusCode::FORBIDDEN { String::new() } else { key };
    Ok(error.with(render(&RetirePage { key, error: Some(error.clone()), ..page })?))
}

/// Withdraw a waiting entry, or retire a warrior from the next intake on.
///
/// The body is `{"key": "…"}`. With the bearer token of the warrior's account `{}` will do.
#[utoipa::path(post, path = "/api/v1/warriors/{id}/retire", params(("id" = i32, Path)),
    request_body = Secret, security((), ("account_token" = [])),
    responses(
        (status = 200, body = Retired, description = "What became of it"),
        (status = 401, body = ErrorBody, description = "A bearer token is sent, and is wrong"),
        (status = 403, body = ErrorBody, description = "The key does not fit, or the warrior is not the account's"),
        (status = 409, body = ErrorBody, description = "The outcome would not be the expected one")))]
async fn retire(
    app: App,
    client: Client,
    Path(id): Path<WarriorId>,
    Bearer(account): Bearer,
    body: Bytes,
) -> Result<Json<Retired>> {
    let Secret { key, expect } = Secret::read(&body, account.is_some())?;
    let (hill, client) = (&app.tournament, client.visitor());
    let outcome = match account {
        None => hill.retire_as(&client, id, &key, expect).await,
        Some(account) => match hill.retire_own(&client, account.id, id, expect).await {
            Err(tournament::Error::NotYours(_)) if !key.is_empty() => {
                hill.retire_as(&client, id, &key, expect).await
            }
            outcome => outcome,
        },
    };
    Ok(Json(Retired { id, outcome: outcome? }))
}

impl Secret {
    /// An account may leave the body out.
    pub fn read(body: &[u8], has_account: bool) -> Result<Self> {
        let body = if has_account && body.trim_ascii().is_empty() { b"{}" } else { body };
        serde_json::from_slice(body).map_err(|_| Error::invalid(BODY_WANTED))
    }
}

impl RetirePage {
    /// The page that asks, as things stand now.
    pub async fn ask(app: &App, id: WarriorId) -> Result<Self> {
        let warrior = app.read().await?.cards(&[id]).await?.pop();
        let warrior = warrior.ok_or_else(|| tournament::Error::no_warrior(id))?;
        // The page then shows no name, since that of a rejected entry is not public.
        let outcome = Some(prospect(&warrior)).filter(|it| *it == Retirement::AlreadyGone);
        Ok(Self { warrior, key: String::new(), outcome, error: None, is_own: false })
    }
}

fn prospect(warrior: &Card) -> Retirement {
    Retirement::of(warrior.state, warrior.disqualified)
}
