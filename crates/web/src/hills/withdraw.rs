//! Taking a warrior back from a side hill. Following the secret link only asks; a POST acts.

use askama::Template;
use axum::{
    Form, Json,
    body::Bytes,
    extract::rejection::FormRejection,
    http::{HeaderMap, StatusCode, header::REFERRER_POLICY},
    response::{IntoResponse, Response},
    routing::get,
};
use store::{AccountId, SideCard, SideState, WarriorId};
use tournament::side_card;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::read;
use crate::{
    accounts::{Bearer, signed_in},
    app::App,
    entries::{Retired, Secret},
    http::{Client, Error, ErrorBody, Path, Query, Result, is_from_this_site, render},
};

#[derive(Template)]
#[template(path = "hills/withdraw.html")]
struct WithdrawPage {
    name: String,
    warrior: SideCard,
    key: String,
    /// Whether its account is signed in, which needs no key.
    is_own: bool,
    is_open: bool,
    error: Option<Error>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/hills/{name}/warriors/{id}/retire", get(ask).post(confirm))
        .routes(routes!(retire))
}

async fn ask(
    app: App,
    headers: HeaderMap,
    Path((name, id)): Path<(String, WarriorId)>,
    Query(Secret { key, .. }): Query<Secret>,
) -> Result<Response> {
    let account = signed_in(&app, &headers).await?.map(|own| own.account.id);
    let page =
        render(&WithdrawPage { key, ..WithdrawPage::load(&app, (&name, id), account).await? })?;
    // The form must still tell which site it comes from.
    Ok(([(REFERRER_POLICY, "strict-origin")], page).into_response())
}

async fn confirm(
    app: App,
    client: Client,
    headers: HeaderMap,
    Path((name, id)): Path<(String, WarriorId)>,
    Query(linked): Query<Secret>,
    form: Result<Form<Secret>, FormRejection>,
) -> Result<Response> {
    let key = form.ok().map(|Form(it)| it.key).filter(|key| !key.is_empty()).unwrap_or(linked.key);
    let own = signed_in(&app, &headers).await?.filter(|_| is_from_this_site(&app, &headers));
    let (account, client) = (own.map(|own| own.account.id), client.visitor());
    let outcome =
        app.tournament.withdraw_from_side_hill(&client, (&name, id), (account, &key)).await;
    let page = WithdrawPage::load(&app, (&name, id), account).await?;
    let Err(error) = outcome.map_err(Error::from) else {
        return Ok(render(&page)?.into_response());
    };
    let key = if error.status == StatusCode::FORBIDDEN { String::new() } else { key };
    Ok(error.with(render(&WithdrawPage { key, error: Some(error.clone()), ..page })?))
}

/// Withdraw a member, a challenger or a sealed entry from its side hill.
///
/// The body is `{"key": "…"}`. With the bearer token of the warrior's account `{}` will do.
#[utoipa::path(post, path = "/api/v1/hills/{name}/warriors/{id}/retire", operation_id = "side_retire",
    params(("name" = String, Path), ("id" = i32, Path)), request_body = Secret,
    security((), ("account_token" = [])),
    responses(
        (status = 200, body = Retired, description = "What became of it"),
        (status = 401, body = ErrorBody, description = "A bearer token is sent, and is wrong"),
        (status = 403, body = ErrorBody, description = "The key does not fit, or the warrior is not the account's"),
        (status = 409, body = ErrorBody, description = "The hill is closed, or its deadline has passed")))]
async fn retire(
    app: App,
    client: Client,
    Path((name, id)): Path<(String, WarriorId)>,
    Bearer(account): Bearer,
    body: Bytes,
) -> Result<Json<Retired>> {
    let Secret { key, .. } = Secret::read(&body, account.is_some())?;
    let (proof, client) = ((account.map(|account| account.id), &*key), client.visitor());
    let outcome = app.tournament.withdraw_from_side_hill(&client, (&name, id), proof).await?;
    Ok(Json(Retired { id, outcome }))
}

impl WithdrawPage {
    async fn load(
        app: &App,
        (name, id): (&str, WarriorId),
        account: Option<AccountId>,
    ) -> Result<Self> {
        let (mut tx, hill) = read(app, name).await?;
        let warrior = side_card(&mut tx, &hill, id).await?;
        let owner = tx.side_credentials(hill.id, id).await?.and_then(|it| it.account);
        let is_own = account.is_some() && owner == account;
        Ok(Self {
            is_open: hill.is_open(),
            name: hill.name,
            warrior,
            key: String::new(),
            is_own,
            error: None,
        })
    }
}
