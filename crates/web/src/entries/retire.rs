//! Taking a warrior back. Following the secret link only asks; a POST acts.

use askama::Template;
use axum::{
    Form, Json,
    body::Bytes,
    http::header::REFERRER_POLICY,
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

/// What proves that a warrior is yours.
#[derive(Deserialize, ToSchema)]
struct Secret {
    /// Its key, or its `;password`.
    #[serde(default)]
    #[schema(required)]
    key: String,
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
    Query(Secret { key }): Query<Secret>,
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
    let key = form.ok().map(|form| form.0.key).filter(|key| !key.is_empty()).unwrap_or(linked.key);
    let warrior = card(&app, id).await?;
    let outcome = already_gone(&warrior);
    let mut page = RetirePage { warrior, key: String::new(), outcome, error: None };
    match app.tournament.retire(&client.visitor(), id, &key).await.map_err(Error::from) {
        Ok(outcome) => page.outcome = Some(outcome),
        Err(error) => {
            page.error = Some(error.clone());
            return Ok(error.with(render(&page)?));
        }
    }
    Ok(render(&page)?.into_response())
}

/// Withdraw a waiting entry, or retire a warrior from the next intake on.
///
/// The body is `{"key": "…"}`.
#[utoipa::path(post, path = "/api/v1/warriors/{id}/retire", params(("id" = i32, Path)),
    request_body = Secret,
    responses(
        (status = 200, body = Retired, description = "What became of it"),
        (status = 403, body = ErrorBody, description = "The key does not fit")))]
async fn retire(
    app: App,
    client: Client,
    Path(id): Path<WarriorId>,
    body: Bytes,
) -> Result<Json<Retired>> {
    let Secret { key } = serde_json::from_slice(&body)
        .map_err(|_| Error::invalid(r#"the body must be JSON such as {"key": "…"}"#))?;
    Ok(Json(Retired { id, outcome: app.tournament.retire(&client.visitor(), id, &key).await? }))
}

/// The page then shows no name, since that of a rejected entry is not public.
fn already_gone(warrior: &Card) -> Option<Retirement> {
    let is_in = [WarriorState::Waiting, WarriorState::Fighting, WarriorState::Reserve];
    (!is_in.contains(&warrior.state)).then_some(Retirement::AlreadyGone)
}

async fn card(app: &App, id: WarriorId) -> Result<Card> {
    let card = app.read().await?.cards(&[id]).await?.pop();
    card.ok_or_else(|| Error::not_found(format!("there is no warrior {id}")))
}
