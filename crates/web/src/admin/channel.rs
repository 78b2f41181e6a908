//! What differs between an act by form and one by the API: how it is read, and how it is answered.

use std::convert::Infallible;

use askama::Template;
use axum::{
    Extension, Json,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, OriginalUri, Request},
    http::{Extensions, StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tournament::{Reason, Tournament};
use utoipa::ToSchema;

use super::{API, PAGES, forms::OWN_FIELDS};
use crate::{
    app::App,
    http::{Error, Result, read_pairs, render},
};

/// The way that a request came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Page,
    Api,
}

/// An act's arguments: a form, or a JSON body that may be left out.
pub struct Arguments<T>(pub T);

/// An act that needs nothing but a reason.
pub struct Act {
    pub hill: Tournament,
    pub channel: Channel,
    pub reason: Reason,
}

/// The arguments of an act that needs no others.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Why {
    /// For the public log.
    pub reason: Option<String>,
}

/// The arguments of an act whose object may change before it arrives.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Guarded {
    /// For the public log.
    pub reason: Option<String>,
    /// What it is meant for, such as `run 5`. If that has changed, it is refused as `changed`.
    pub expected: Option<String>,
}

/// What an act did.
#[derive(Clone, Serialize, ToSchema)]
pub struct Done {
    /// As the public log has it. An act that changed nothing says so, and is not logged.
    pub summary: String,
}

/// The reason that was given, or the words for none.
pub fn reason(given: Option<String>) -> Result<Reason> {
    let given = given.filter(|text| !text.trim().is_empty());
    Ok(given.map(|text| text.parse()).transpose()?.unwrap_or_default())
}

impl Channel {
    fn of(extensions: &Extensions) -> Self {
        let is_api = extensions.get::<OriginalUri>().is_some_and(|uri| uri.path().starts_with(API));
        if is_api { Self::Api } else { Self::Page }
    }

    /// A browser goes back to the desk.
    pub fn done(self, summary: String) -> Response {
        self.done_at("", summary)
    }

    /// A browser goes on to this one of the admin's pages.
    pub fn done_at(self, path: &str, summary: String) -> Response {
        match self {
            Self::Page => {
                let page = Redirect::to(&format!("{PAGES}{path}"));
                (Extension(Done { summary }), page).into_response()
            }
            Self::Api => Json(Done { summary }).into_response(),
        }
    }

    /// For an act that goes on after its answer.
    pub fn begun(self, summary: String, body: impl Serialize) -> Response {
        match self {
            Self::Page => self.done(summary),
            Self::Api => (StatusCode::ACCEPTED, Json(body)).into_response(),
        }
    }

    /// For what the log does not hold, such as a key.
    pub fn show(self, value: impl Serialize + Template) -> Result<Response> {
        Ok(match self {
            Self::Page => render(&value)?.into_response(),
            Self::Api => Json(value).into_response(),
        })
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Channel {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.extensions))
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Arguments<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let channel = Channel::of(request.extensions());
        let body = Bytes::from_request(request, state).await.map_err(Error::invalid)?;
        if channel == Channel::Page {
            let is_own = |pair: &str| OWN_FIELDS.contains(&pair.split('=').next().unwrap_or(pair));
            let text = String::from_utf8_lossy(&body);
            let form = Vec::from_iter(text.split('&').filter(|pair| !is_own(pair))).join("&");
            return read_pairs(&form).map(Self);
        }
        let body = if body.trim_ascii().is_empty() { b"{}" } else { &*body };
        let unreadable = |cause| Error::invalid(format!("the body must be a JSON object: {cause}"));
        let object =
            serde_json::from_slice(body).map(serde_json::Value::Object).map_err(unreadable)?;
        serde_json::from_value(object).map(Self).map_err(Error::invalid)
    }
}

impl FromRequest<App> for Act {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let channel = Channel::of(request.extensions());
        let Arguments(Why { reason: given }) = Arguments::from_request(request, app).await?;
        Ok(Self { hill: app.tournament.clone(), channel, reason: reason(given)? })
    }
}
