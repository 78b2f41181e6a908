//! The one error type. The API shows it as JSON, and the rest of the site as a page.

use std::{borrow::Cow, fmt::Display, time::Duration};

use askama::Template;
use axum::{
    Extension, Json,
    http::{StatusCode, header::RETRY_AFTER},
    response::{Html, IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const SOON: Duration = Duration::from_secs(5);

/// A refusal or a failure, in words that anyone may see.
#[derive(Clone, Debug, Template)]
#[template(path = "error.html")]
pub struct Error {
    pub status: StatusCode,
    pub code: &'static str,
    pub message: String,
    pub retry_after: Option<Duration>,
}

/// Why a request was not met.
#[derive(Serialize, ToSchema)]
#[schema(as = Error)]
pub struct ErrorBody {
    /// A stable word for programs, such as `not_found`.
    code: Cow<'static, str>,
    /// The cause, for people.
    message: String,
}

impl Error {
    pub fn new(status: StatusCode, code: &'static str, message: impl Display) -> Self {
        Self { status, code, message: message.to_string(), retry_after: None }
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid", message)
    }

    pub fn unauthorized(message: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    }

    /// A failure of ours. Its cause goes to the log alone.
    pub fn fault(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        let message = "the server has met a fault, and has logged it";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "fault", message)
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    pub fn body(&self) -> ErrorBody {
        ErrorBody { code: self.code.into(), message: self.message.clone() }
    }

    /// A reply with this error's status and headers, and a body of the caller's own.
    pub fn with(&self, body: impl IntoResponse) -> Response {
        let seconds = |wait: Duration| wait.as_secs_f64().ceil().max(1.0).to_string();
        let retry = self.retry_after.map(|wait| [(RETRY_AFTER, seconds(wait))]);
        (self.status, retry, body).into_response()
    }

    pub(super) fn page(&self) -> Html<String> {
        Html(self.render().unwrap_or_default())
    }

    fn title(&self) -> &'static str {
        match self.status {
            StatusCode::NOT_FOUND => "Nothing in this cell",
            StatusCode::TOO_MANY_REQUESTS => "Not so fast",
            StatusCode::PAYLOAD_TOO_LARGE => "Too large",
            StatusCode::SERVICE_UNAVAILABLE => "Back in a moment",
            status if status.is_server_error() => "Something went wrong",
            _ => "That cannot be done",
        }
    }
}

/// Outside the API, [`gate`](super::gate) finds the extension and puts a page in the JSON's place.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        self.with((Extension(self.clone()), Json(self.body())))
    }
}

impl From<tournament::Error> for Error {
    fn from(error: tournament::Error) -> Self {
        use tournament::Error::*;
        let (status, code, retry_after) = match error {
            Twin(_) | SideTwin(_) => (StatusCode::CONFLICT, "twin", None),
            Closed(_) => (StatusCode::CONFLICT, "closed", None),
            WrongCode(_) => (StatusCode::FORBIDDEN, "wrong_code", None),
            TooManyEntries(_) => (StatusCode::CONFLICT, "too_many_entries", None),
            TooManyWaiting(wait) | TooManyOfClient(_, wait) => {
                (StatusCode::TOO_MANY_REQUESTS, "too_many_waiting", Some(wait.retry_after()))
            }
            QueueLong(wait) | QueueFull(wait) => {
                (StatusCode::TOO_MANY_REQUESTS, "queue_full", Some(wait.retry_after()))
            }
            TooOften(_, wait) => (StatusCode::TOO_MANY_REQUESTS, "rate_limited", Some(wait)),
            Overloaded => (StatusCode::TOO_MANY_REQUESTS, "overloaded", Some(SOON)),
            TooLong(_) => (StatusCode::UNPROCESSABLE_ENTITY, "too_long", None),
            WrongSecret => (StatusCode::FORBIDDEN, "wrong_key", None),
            WrongPassword => (StatusCode::FORBIDDEN, "wrong_password", None),
            NotYours(_) => (StatusCode::FORBIDDEN, "not_yours", None),
            NameTaken(_) => (StatusCode::CONFLICT, "name_taken", None),
            DeadLink(_) => (StatusCode::GONE, "dead_link", None),
            NotFound(_) => (StatusCode::NOT_FOUND, "not_found", None),
            Busy(_) => (StatusCode::CONFLICT, "busy", None),
            TooFewWarriors(_) => (StatusCode::CONFLICT, "too_few_warriors", None),
            Changed { .. } => (StatusCode::CONFLICT, "changed", None),
            Conflict(_) => (StatusCode::CONFLICT, "conflict", None),
            _ if error.is_refusal() => (StatusCode::BAD_REQUEST, "invalid", None),
            _ if error.is_temporary() => {
                tracing::warn!("a request is put off: {error}");
                let message = match error {
                    Store(error) if error.is_disk_full() => {
                        "the hill's disk is full, so this was not stored; try again later"
                    }
                    _ => "the database is away or busy; try again in a few seconds",
                };
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message)
                    .retry_after(SOON);
            }
            _ => return Self::fault(error),
        };
        Self { status, code, message: error.to_string(), retry_after }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        tournament::Error::from(error).into()
    }
}
