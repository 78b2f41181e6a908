//! What becomes of a form that the admin sends: it acts once, and a refusal loses none of it.
//!
//! A form carries its name, the address of its page and a random ticket. Its outcome is kept for a
//! while, and the browser is sent on to a page that shows it. So a reload repeats nothing, and a
//! double click gets the first click's outcome.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use axum::{
    body::{self, Bytes},
    extract::{FromRequestParts, OriginalUri, Request},
    http::{
        HeaderMap,
        header::{CONTENT_TYPE, LOCATION},
        request::Parts,
    },
    middleware::Next,
    response::{Html, IntoResponse, Redirect, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use moka::{future::Cache, policy::EvictionPolicy};
use serde::Deserialize;
use tournament::secrets;

use super::{Access, PAGES, channel::Done, session};
use crate::{
    app::App,
    entries::Fields,
    http::{Error, Path, Query, Result},
};

/// The fields that are for this module, and no act's arguments.
pub const OWN_FIELDS: [&str; 3] = ["form", "page", "ticket"];
const KEPT_FOR: Duration = Duration::from_secs(15 * 60);
const MAX_BYTES: u64 = 32 << 20;

/// A form's fields, without its files.
pub type Typed = BTreeMap<String, String>;

/// The outcomes of the latest forms. Clones share them.
#[derive(Clone)]
pub struct Outcomes(Cache<String, Arc<Outcome>>);

enum Outcome {
    /// The page at `path` shows what has changed.
    Done {
        path: String,
        summary: String,
    },
    /// A page of its own, for what the log does not hold, such as a key.
    Page(Bytes),
    Refused {
        cause: String,
        typed: Typed,
    },
}

/// For a page with forms: its own address, and the outcome of the form that led to it.
pub struct Sent {
    pub page: String,
    outcome: Option<Arc<Outcome>>,
}

#[derive(Deserialize)]
struct SentQuery {
    sent: Option<String>,
}

/// Answers a post to one of the admin's pages. `allowed` has the gate's objection to it.
pub async fn take(
    app: &App,
    (parts, body): (Parts, Bytes),
    access: Access,
    allowed: Result<()>,
    next: Next,
) -> Result<Response> {
    let fields = match allowed {
        Ok(()) => Fields::read(&parts.headers, body.clone()).await.unwrap_or_default(),
        Err(_) => Fields::salvage(&parts.headers, body.clone()).await,
    };
    let typed = fields.texts_but("files");
    if access != Access::Admin {
        return session::ask_again(&typed);
    } else if !typed.contains_key("ticket") {
        allowed?;
        return Ok(next.run(Request::from_parts(parts, body.into())).await);
    } else if let Err(refusal) = allowed {
        return Ok(app.outcomes.refuse(refusal.message, typed).await);
    }
    let id = digest(parts.uri.path(), &parts.headers, &body);
    let acting = async move {
        Outcome::of(next.run(Request::from_parts(parts, body.into())).await).await.map(Arc::new)
    };
    // A second click ends the first request, and the act must outlive it.
    let (outcomes, key) = (app.outcomes.0.clone(), id.clone());
    let outcome = tokio::spawn(async move { outcomes.try_get_with(key, acting).await });
    Ok(match outcome.await.map_err(Error::fault)?.as_deref() {
        Ok(Outcome::Done { path, .. }) => to_outcome(path, &id),
        Ok(_) => Redirect::to(&format!("{PAGES}/outcomes/{id}")).into_response(),
        Err(refusal) => app.outcomes.refuse(refusal.message.clone(), typed).await,
    })
}

/// Sends a request for a page that cannot be shown back to the desk, with the cause.
pub async fn back_to_the_desk(app: App, request: Request, next: Next) -> Response {
    let typed = axum::extract::Query::<Typed>::try_from_uri(request.uri());
    let is_reading = request.method().is_safe();
    let response = next.run(request).await;
    match response.extensions().get::<Error>() {
        Some(error) if is_reading && error.status.is_client_error() => {
            let mut typed = typed.map(|query| query.0).unwrap_or_default();
            typed.remove("page");
            app.outcomes.refuse(error.message.clone(), typed).await
        }
        _ => response,
    }
}

pub async fn outcome_page(app: App, Path(id): Path<String>) -> Result<Html<Bytes>> {
    match app.outcomes.0.get(&id).await.as_deref() {
        Some(Outcome::Page(page)) => Ok(Html(page.clone())),
        _ => Err(Error::not_found("that page is no longer kept, and nothing was done again")),
    }
}

/// The same for the same post. A browser draws a new boundary each time that it sends files.
fn digest(path: &str, headers: &HeaderMap, body: &[u8]) -> String {
    let kind = headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let boundary = kind.and_then(|kind| kind.split_once("boundary=")).unwrap_or_default().1;
    let text = String::from_utf8_lossy(body).replace(boundary, "");
    BASE64_URL_SAFE_NO_PAD.encode(secrets::hash_key(&format!("{path} {text}")))
}

fn to_outcome(page: &str, id: &str) -> Response {
    let joint = if page.contains('?') { '&' } else { '?' };
    Redirect::to(&format!("{page}{joint}sent={id}")).into_response()
}

impl Outcomes {
    pub fn new() -> Self {
        let bytes = |_: &String, outcome: &Arc<Outcome>| {
            let own = match &**outcome {
                Outcome::Done { summary, .. } => summary.len(),
                Outcome::Page(page) => page.len(),
                Outcome::Refused { typed, .. } => typed.values().map(String::len).sum(),
            };
            u32::try_from(own + 1024).unwrap_or(u32::MAX)
        };
        let cache = Cache::builder().max_capacity(MAX_BYTES).weigher(bytes).time_to_live(KEPT_FOR);
        Self(cache.eviction_policy(EvictionPolicy::lru()).build())
    }

    /// Sends the browser back to the form's page, which shows the cause and what was typed.
    pub async fn refuse(&self, cause: String, typed: Typed) -> Response {
        let is_ours =
            |page: &&String| page.starts_with(PAGES) && page.chars().all(|c| c.is_ascii_graphic());
        let id = secrets::new_key();
        let response = to_outcome(typed.get("page").filter(is_ours).map_or(PAGES, |it| it), &id);
        self.0.insert(id, Arc::new(Outcome::Refused { cause, typed })).await;
        response
    }
}

impl Outcome {
    async fn of(response: Response) -> Result<Self> {
        let (mut parts, body) = response.into_parts();
        if let Some(error) = parts.extensions.remove::<Error>() {
            return Err(error);
        }
        let body = body::to_bytes(body, usize::MAX).await.map_err(Error::fault)?;
        let path = parts.headers.get(LOCATION).and_then(|path| path.to_str().ok());
        match (path, parts.extensions.remove()) {
            (Some(path), Some(Done { summary })) => Ok(Self::Done { path: path.into(), summary }),
            _ if parts.status.is_success() => Ok(Self::Page(body)),
            _ => Err(Error::invalid("the form cannot be read")),
        }
    }
}

impl Sent {
    pub fn summary(&self) -> Option<&str> {
        let Outcome::Done { summary, .. } = self.outcome.as_deref()? else { return None };
        Some(summary.trim_end_matches('.'))
    }

    /// Why a form was refused, and its name.
    pub fn refusal(&self) -> Option<(&str, Option<&str>)> {
        let Outcome::Refused { cause, typed } = self.outcome.as_deref()? else { return None };
        Some((cause, typed.get("form").map(String::as_str)))
    }

    /// What a field held, if its form was refused.
    pub fn value(&self, form: &str, field: &str) -> &str {
        self.typed(form).and_then(|typed| typed.get(field)).map_or("", |value| value)
    }

    /// Whether a box was ticked, if its form was refused.
    pub fn ticked(&self, form: &str, field: &str) -> Option<bool> {
        self.typed(form).map(|typed| typed.contains_key(field))
    }

    fn typed(&self, form: &str) -> Option<&Typed> {
        let Outcome::Refused { typed, .. } = self.outcome.as_deref()? else { return None };
        (typed.get("form")? == form).then_some(typed)
    }
}

impl FromRequestParts<App> for Sent {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Query(SentQuery { sent }) = Query::from_request_parts(parts, app).await?;
        let uri = parts.extensions.get::<OriginalUri>().map_or(&parts.uri, |uri| &uri.0);
        let pairs = uri.query().unwrap_or_default().split('&');
        let rest = Vec::from_iter(pairs.filter(|pair| !pair.starts_with("sent="))).join("&");
        let page = format!("{}?{rest}", uri.path()).trim_end_matches('?').to_owned();
        Ok(Self { page, outcome: app.outcomes.0.get(&sent.unwrap_or_default()).await })
    }
}
