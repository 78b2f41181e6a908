//! What differs between an act by form and one by the API: how it is read, and how it is answered.

use std::convert::Infallible;

use askama::Template;
use axum::{
    Form, Json,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, OriginalUri, Request},
    http::{Extensions, StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tournament::{Reason, Tournament};
use utoipa::ToSchema;

use super::{API, PAGES};
use crate::{
    app::App,
    http::{Error, Result, render},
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

/// What an act did.
#[derive(Serialize, ToSchema)]
pub struct Done {
    /// As the public log has it.
    summary: String,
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

    pub fn done(self, summary: String) -> Response {
        self.answer(StatusCode::OK, Done { summary })
    }

    /// A browser goes on to this one of the admin's pages, which shows the outcome.
    pub fn done_at(self, path: &str, summary: String) -> Response {
        match self {
            Self::Page => Redirect::to(&format!("{PAGES}{path}")).into_response(),
            Self::Api => self.done(summary),
        }
    }

    /// A browser goes back to the desk, which shows the act. So reloading does not repeat it.
    pub fn answer(self, status: StatusCode, body: impl Serialize) -> Response {
        match self {
            Self::Page => Redirect::to(&format!("{PAGES}?done=true")).into_response(),
            Self::Api => (status, Json(body)).into_response(),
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
        if Channel::of(request.extensions()) == Channel::Page {
            return Ok(Self(Form::from_request(request, state).await.map_err(Error::invalid)?.0));
        }
        let body = Bytes::from_request(request, state).await.map_err(Error::invalid)?;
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
