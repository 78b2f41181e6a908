//! The entry routes of a side hill. They answer as the DynaHill's do.

use axum::{
    Json,
    http::HeaderMap,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use store::{Account, WarriorId};
use tournament::SidePass;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    CheckBody, Checked, EntryOptions, Source,
    api::{Receipt, Refusal, answer_entry, refusal},
    check_source,
};
use crate::{
    accounts::{Bearer, signed_in},
    app::App,
    hills,
    http::{Client, ErrorBody, Path, Query, Result},
    trials::Watch,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Pass {
    /// The hill's invitation code, if it has one.
    code: Option<String>,
    /// The author's member or entry that leaves in the same step. `succeeds` means the same.
    #[param(value_type = Option<i32>)]
    #[serde(alias = "succeeds")]
    replaces: Option<WarriorId>,
    /// That warrior's key. Its account's token, or its `;password` in the source, will do too.
    key: Option<String>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(enter)).routes(routes!(check)).routes(routes!(test))
}

/// Enter a warrior on a side hill.
///
/// The body is the source, whose tag does not matter. A King of the Hill publishes it at once, and
/// decides its challenge within seconds. A contest keeps it sealed until the deadline.
#[utoipa::path(post, path = "/api/v1/hills/{name}/entries", operation_id = "side_enter",
    security((), ("account_token" = [])),
    params(("name" = String, Path), EntryOptions, Pass,
        ("Idempotency-Key" = Option<String>, Header, nullable = false,
        description = "As for `/api/v1/entries`")),
    request_body(content = String, content_type = "text/plain"),
    responses(
        (status = 201, body = Receipt, description = "It waits for its challenge, or for the deadline"),
        (status = 200, body = CheckBody, description = "It is marked `test`, and was only tested"),
        (status = 401, body = ErrorBody, description = "A bearer token is sent, and is wrong"),
        (status = 403, body = Refusal, description = "The invitation code is wrong, or the warrior to replace is another's"),
        (status = 409, body = Refusal, description = "It has a twin, it is late, or there is no room for it"),
        (status = 422, body = Refusal, description = "It breaks the hill's entry rules")))]
async fn enter(
    app: App,
    client: Client,
    (Path(name), Query(options)): (Path<String>, Query<EntryOptions>),
    Query(Pass { code, replaces, key }): Query<Pass>,
    Bearer(account): Bearer,
    headers: HeaderMap,
    Source(source): Source,
) -> Result<Response> {
    let checked = judge(&app, client, (&name, source), options, account).await?;
    let pass = SidePass { code: code.as_deref(), key: key.as_deref() };
    answer_entry(&app, client, (checked, &headers), (replaces, pass)).await
}

/// Check a source against a side hill's entry rules, without entering it.
#[utoipa::path(post, path = "/api/v1/hills/{name}/check", operation_id = "side_check",
    params(("name" = String, Path), EntryOptions), security((), ("account_token" = [])),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = CheckBody, description = "The verdict, either way")))]
async fn check(
    app: App,
    client: Client,
    (Path(name), Query(options)): (Path<String>, Query<EntryOptions>),
    Bearer(account): Bearer,
    headers: HeaderMap,
    Source(source): Source,
) -> Result<Json<CheckBody>> {
    let account = account.or(signed_in(&app, &headers).await?.map(|own| own.account));
    Ok(Json(judge(&app, client, (&name, source), options, account).await?.body()))
}

/// Fight a whole challenge of a side hill, without entering.
///
/// The answer is a check with its `result`. Nothing is stored. The positions are not those that a
/// real challenge would get.
#[utoipa::path(post, path = "/api/v1/hills/{name}/test", operation_id = "side_test",
    params(("name" = String, Path), EntryOptions), security((), ("account_token" = [])),
    request_body(content = String, content_type = "text/plain"),
    responses(
        (status = 200, body = CheckBody, description = "How it would fare"),
        (status = 409, body = Refusal, description = "The contest is still sealed"),
        (status = 422, body = Refusal, description = "It breaks the hill's entry rules")))]
async fn test(
    app: App,
    client: Client,
    (Path(name), Query(options)): (Path<String>, Query<EntryOptions>),
    Bearer(account): Bearer,
    Source(source): Source,
) -> Result<Response> {
    let mut checked = judge(&app, client, (&name, source), options, account).await?;
    Ok(match checked.test(&app, client, Watch::default()).await {
        Ok(()) => Json(checked.body()).into_response(),
        Err(error) => refusal(&error, &checked),
    })
}

async fn judge(
    app: &App,
    client: Client,
    (name, source): (&str, Vec<u8>),
    options: EntryOptions,
    account: Option<Account>,
) -> Result<Checked> {
    let (_, hill) = hills::read(app, name).await?;
    check_source(app, client, source, options, (account, Some(hill))).await
}
