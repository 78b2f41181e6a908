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
    app::App,
    http::{Client, Error, ErrorBody, Path, Query, Result, render},
};

const BODY_WANTED: &str =
    r#"the body must be JSON such as {"key": "…"}; its "expect" may be "withdrawn" or "retired""#;

/// What proves that a warrior is yours.
#[derive(Deserialize, ToSchema)]
struct Secret {
    /// Its key, its secret link, or its `;password`.
    #[serde(default)]
    #[schema(required)]
    key: String,
    /// The only outcome that is wanted. With `withdrawn`, an entry that has joined a run stays.
    expect: Option<Retirement>,
}

/// What became of a warrior.
#[derive(Serialize, ToSchema)]
struct Retired {
    #[schema(value_type = i32)]
    id: WarriorId,
    outcome: Retirement,
}

#[derive(Template)]
#[template(path = "retire.html")]
struct RetirePage {
    warrior: Card,
    key: String,
    outcome: Option<Retirement>,
    error: Option<Error>,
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
    let warrior = card(&app, id).await?;
    let outcome = already_gone(&warrior);
    let page = render(&RetirePage { warrior, key, outcome, error: None })?;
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
    let warrior = card(&app, id).await?;
    let error = match app.tournament.retire_as(&client.visitor(), id, &key, expected).await {
        Ok(outcome) => {
            let page = RetirePage { warrior, key, outcome: Some(outcome), error: None };
            return Ok(render(&page)?.into_response());
        }
        Err(error) => Error::from(error),
    };
    // The page asks again as things stand now, and only a wrong key has to be typed again.
    let warrior = card(&app, id).await?;
    let key = if error.status == StatusCode::FORBIDDEN { String::new() } else { key };
    let outcome = already_gone(&warrior);
    Ok(error.with(render(&RetirePage { warrior, key, outcome, error: Some(error.clone()) })?))
}

/// Withdraw a waiting entry, or retire a warrior from the next intake on.
///
/// The body is `{"key": "…"}`.
#[utoipa::path(post, path = "/api/v1/warriors/{id}/retire", params(("id" = i32, Path)),
    request_body = Secret,
    responses(
        (status = 200, body = Retired, description = "What became of it"),
        (status = 403, body = ErrorBody, description = "The key does not fit"),
        (status = 409, body = ErrorBody, description = "The outcome would not be the expected one")))]
async fn retire(
    app: App,
    client: Client,
    Path(id): Path<WarriorId>,
    body: Bytes,
) -> Result<Json<Retired>> {
    let Secret { key, expect } =
        serde_json::from_slice(&body).map_err(|_| Error::invalid(BODY_WANTED))?;
    let outcome = app.tournament.retire_as(&client.visitor(), id, &key, expect).await?;
    Ok(Json(Retired { id, outcome }))
}

fn prospect(warrior: &Card) -> Retirement {
    Retirement::of(warrior.state, warrior.disqualified)
}

/// The page then shows no name, since that of a rejected entry is not public.
fn already_gone(warrior: &Card) -> Option<Retirement> {
    Some(prospect(warrior)).filter(|outcome| *outcome == Retirement::AlreadyGone)
}

async fn card(app: &App, id: WarriorId) -> Result<Card> {
    let card = app.read().await?.cards(&[id]).await?.pop();
    card.ok_or_else(|| Error::not_found(format!("there is no warrior {id}")))
}
