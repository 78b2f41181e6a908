//! A request's arguments, with refusals in the site's own form.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
};
use serde::de::DeserializeOwned;

use super::Error;

/// Parts of the path. One that cannot be read names nothing, so it is a 404.
pub struct Path<T>(pub T);

/// The query. An empty value counts as none, since that is how a form sends none.
pub struct Query<T>(pub T);

/// A body of JSON, under any content type.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self, Error> {
        let body = Bytes::from_request(request, state).await.map_err(Error::invalid)?;
        let unread = |cause| Error::invalid(format!("the body cannot be read: {cause}"));
        serde_json::from_slice(&body).map(Self).map_err(unread)
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(axum::extract::Path(value)) if !parts.uri.path().contains("%00") => Ok(Self(value)),
            _ => Err(Error::not_found("there is nothing at this address")),
        }
    }
}

/// A warning for each parameter of the query that is not one of `known`.
pub fn ignored(query: Option<&str>, known: &[&str]) -> Vec<String> {
    const MOST: usize = 20;
    let names = query.unwrap_or_default().split('&').filter_map(|pair| pair.split('=').next());
    let names = names.map(|name| percent_encoding::percent_decode_str(name).decode_utf8_lossy());
    let unknown = names.filter(|name| !name.is_empty() && !known.contains(&&**name)).take(MOST);
    let known = known.join(", ");
    let warn = |name: &str| {
        format!(
            "the parameter {} is unknown, and was ignored; the known ones are {known}",
            redcode::quote(name)
        )
    };
    unknown.map(|name| warn(&name)).collect()
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Error> {
        // PostgreSQL takes no NUL, and no stored text has one.
        let query = parts.uri.query().unwrap_or_default().replace("%00", "%EF%BF%BD");
        let has_value = |pair: &&str| pair.split_once('=').is_some_and(|(_, it)| !it.is_empty());
        let given = query.split('&').filter(has_value).collect::<Vec<_>>().join("&");
        let uri = format!("/?{given}").parse().map_err(Error::invalid)?;
        match axum::extract::Query::try_from_uri(&uri) {
            Ok(axum::extract::Query(value)) => Ok(Self(value)),
            Err(refusal) => {
                let text = refusal.body_text();
                let cause = text.split_once(": ").map_or(&*text, |(_, cause)| cause);
                Err(Error::invalid(format!("the query cannot be read: {cause}")))
            }
        }
    }
}
