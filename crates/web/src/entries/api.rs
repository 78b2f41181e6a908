//! The entry routes of the API. Each takes the raw source as its body, under any content type.

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, RawQuery, Request},
    http::{HeaderMap, StatusCode, header::LOCATION},
    response::{IntoResponse, Response},
};
use hill::{Category, entry::Problem};
use serde::{Deserialize, Serialize};
use store::{Time, WarriorId};
use tournament::{SidePass, Ticket, Trial};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    CheckBody, Checked, EntryOptions, check_source,
    fields::{Fields, is_multipart},
};
use crate::{
    accounts::{Bearer, signed_in},
    app::{App, Snapshot},
    http::{Client, Error, ErrorBody, Query, Result, ignored},
    trials::Watch,
};

/// An entry in the queue.
#[derive(Serialize, ToSchema)]
pub struct Queued {
    #[schema(value_type = i32)]
    pub id: WarriorId,
    pub name: String,
    pub author: String,
    /// Whether that is the name of its account.
    pub verified: bool,
    pub category: Category,
    pub md5: String,
    /// Its place in the queue, from 1.
    pub place: u32,
    /// The run that it should join.
    pub run: i32,
    #[schema(value_type = String, format = DateTime)]
    pub entered_at: Time,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Succession {
    /// The warrior of the token's account that this is a new version of.
    #[param(value_type = Option<i32>)]
    succeeds: Option<WarriorId>,
}

/// An entry that has joined the queue.
#[derive(Serialize, ToSchema)]
pub struct Receipt {
    /// Its number for good.
    #[schema(value_type = i32)]
    id: WarriorId,
    /// What withdraws or retires it. It cannot be shown again.
    key: String,
    /// Its place in the queue, from 1.
    place: u32,
    /// The run that it should join, or 0 on a side hill.
    run: i32,
    /// Its page.
    url: String,
    /// The secret link, which holds the key.
    retire_url: String,
    #[serde(flatten)]
    check: CheckBody,
}

/// A trial, with a word on the request.
#[derive(Serialize, ToSchema)]
#[schema(as = TrialAnswer)]
struct TrialBody {
    #[serde(flatten)]
    trial: Trial,
    /// What was not understood in the request.
    warnings: Vec<String>,
}

/// An error, with the check that led to it.
#[derive(Serialize, ToSchema)]
pub struct Refusal {
    #[serde(flatten)]
    #[schema(inline)]
    error: ErrorBody,
    #[serde(flatten)]
    check: CheckBody,
}

/// The body, or the `file` or `source` in it if it is a multipart form, as `curl -F` sends.
pub struct Source(pub Vec<u8>);

impl<S: Send + Sync> FromRequest<S> for Source {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let headers = request.headers().clone();
        let body = Bytes::from_request(request, state).await.map_err(Error::invalid)?;
        let part = match is_multipart(&headers) {
            true => Fields::read(&headers, body.clone()).await.ok().and_then(|it| it.source()),
            false => None,
        };
        Ok(Self(part.unwrap_or_else(|| body.into())))
    }
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(enter, waiting))
        .routes(routes!(check))
        .routes(routes!(trial))
}

/// The waiting entries, in the order in which they will join.
pub async fn queue(snapshot: &mut Snapshot) -> Result<Vec<Queued>> {
    let queued = (1..).zip(snapshot.tx.queue().await?).map(|(place, entry)| {
        let store::Waiting { id, name, author, verified, category, md5, entered_at, .. } = entry;
        let run = snapshot.status.run_for_place(place);
        Queued { id, name, author, verified, category, md5, place, run, entered_at }
    });
    Ok(queued.collect())
}

/// The waiting entries, in the order in which they will join.
#[utoipa::path(get, path = "/api/v1/entries",
    responses((status = 200, body = Vec<Queued>, description = "The queue")))]
async fn waiting(mut snapshot: Snapshot) -> Result<Json<Vec<Queued>>> {
    Ok(Json(queue(&mut snapshot).await?))
}

/// Enter a warrior.
///
/// The body is the source, which will be published. To enter a retired warrior's code again, give
/// its key as the `;password`. With an account's bearer token the warrior is that account's.
#[utoipa::path(post, path = "/api/v1/entries", security((), ("account_token" = [])),
    params(EntryOptions, Succession, ("Idempotency-Key" = Option<String>, Header, nullable = false,
        description = "20 to 255 random characters, as secret as the key. A repeat of the post \
            with the same ones gets the same receipt")),
    request_body(content = String, content_type = "text/plain"),
    responses(
        (status = 201, body = Receipt, description = "It is in the queue"),
        (status = 200, body = CheckBody, description = "It is marked `test`, and was only checked"),
        (status = 401, body = ErrorBody, description = "A bearer token is sent, and is wrong"),
        (status = 403, body = Refusal, description = "It would succeed a warrior that is not the account's"),
        (status = 409, body = Refusal, description = "It has a twin"),
        (status = 422, body = Refusal, description = "It breaks the entry rules")))]
async fn enter(
    app: App,
    client: Client,
    Query(options): Query<EntryOptions>,
    Query(Succession { succeeds }): Query<Succession>,
    Bearer(account): Bearer,
    headers: HeaderMap,
    Source(source): Source,
) -> Result<Response> {
    let checked = check_source(&app, client, source, options, (account, None)).await?;
    answer_entry(&app, client, (checked, &headers), (succeeds, SidePass::default())).await
}

/// Enters a checked source on its hill, and words the reply.
pub async fn answer_entry(
    app: &App,
    client: Client,
    (mut checked, headers): (Checked, &HeaderMap),
    proof: (Option<WarriorId>, SidePass<'_>),
) -> Result<Response> {
    let ticket = headers.get("idempotency-key").map(|it| it.to_str().unwrap_or_default());
    // A program may send this header out of habit, and its entries have always been taken.
    let ticket = ticket.map(str::parse::<Ticket>).transpose().unwrap_or_else(|cause| {
        let warning = Problem::warning(format!("the Idempotency-Key header is ignored: {cause}"));
        checked.check.problems.push(warning);
        None
    });
    Ok(match checked.enter(app, client, ticket.as_ref(), proof).await {
        Ok(Some(entered)) => {
            let url = app.url(&checked.page_of(&entered));
            let location = [(LOCATION, url.clone())];
            let (retire_url, check) = (checked.retire_url(app, &entered), checked.body());
            let tournament::Entered { id, key, place, run, .. } = entered;
            let receipt = Receipt { id, key, place, run, url, retire_url, check };
            (StatusCode::CREATED, location, Json(receipt)).into_response()
        }
        Ok(None) => {
            checked.tell_of_test(app, client).await?;
            Json(checked.body()).into_response()
        }
        Err(error) => refusal(&error, &checked),
    })
}

/// Check a source against the entry rules, without entering it, and name its relatives.
#[utoipa::path(post, path = "/api/v1/check", params(EntryOptions), security((), ("account_token" = [])),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = CheckBody, description = "The verdict, either way")))]
async fn check(
    app: App,
    client: Client,
    Query(options): Query<EntryOptions>,
    Bearer(account): Bearer,
    headers: HeaderMap,
    Source(source): Source,
) -> Result<Json<CheckBody>> {
    // The submit form's editor asks here, and must be told what the form would be.
    let account = account.or(signed_in(&app, &headers).await?.map(|own| own.account));
    let mut checked = check_source(&app, client, source, options, (account, None)).await?;
    checked.find_relatives(&app, client).await?;
    Ok(Json(checked.body()))
}

/// Forecast where a source would settle, by hundreds of short bouts.
///
/// Nothing is ranked or stored. The same hill gives the same answer.
#[utoipa::path(post, path = "/api/v1/trial", params(EntryOptions, Watch),
    request_body(content = String, content_type = "text/plain"),
    responses(
        (status = 200, body = TrialBody, description = "How it fared"),
        (status = 409, body = Refusal, description = "The hill has no ranking yet"),
        (status = 422, body = Refusal, description = "It breaks the entry rules")))]
async fn trial(
    app: App,
    client: Client,
    Query(options): Query<EntryOptions>,
    Query(watch): Query<Watch>,
    RawQuery(given): RawQuery,
    Bearer(account): Bearer,
    Source(source): Source,
) -> Result<Response> {
    let warnings = ignored(given.as_deref(), &["category", "name", "author", "email", "progress"]);
    let mut checked = check_source(&app, client, source, options, (account, None)).await?;
    Ok(match checked.trial(&app, client, watch).await {
        Ok(trial) => Json(TrialBody { trial, warnings }).into_response(),
        Err(error) => {
            checked.check.problems.extend(warnings.into_iter().map(Problem::warning));
            refusal(&error, &checked)
        }
    })
}

pub fn refusal(error: &Error, checked: &Checked) -> Response {
    let check = checked.body().refused();
    error.with(Json(Refusal { error: error.body(), check }))
}
