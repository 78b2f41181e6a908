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
        let has_value = |pair: &&str| pair.split_once('=').is_some_and(|(_, it)| !it.is_empty());
        let pairs = parts.uri.query().unwrap_or_default().split('&');
        read_pairs(&Vec::from_iter(pairs.filter(has_value)).join("&")).map(Self)
    }
}

/// Reads a query or a plain form. A value that is refused is named, with what it should be.
pub fn read_pairs<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    // PostgreSQL takes no NUL, and no stored text has one.
    let text = text.replace("%00", "%EF%BF%BD");
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(text.as_bytes()));
    serde_path_to_error::deserialize(pairs).map_err(|refusal| {
        let (name, cause) = (refusal.path().to_string(), refusal.inner().to_string());
        let value = form_urlencoded::parse(text.as_bytes()).find(|pair| pair.0 == name);
        let Some((_, value)) = value else { return Error::invalid(cause) };
        let is_negative = value.parse::<i128>().is_ok_and(i128::is_negative);
        let rule = match &*cause {
            "invalid digit found in string" if is_negative => "it must not be below 0",
            "invalid digit found in string" => "it must be a whole number",
            "number too large to fit in target type" => "it is too large",
            "number too small to fit in target type" => "it is too small",
            "provided string was not `true` or `false`" => "it must be true or false",
            other => &match other.rsplit_once("`, expected ") {
                Some((_, choices)) if other.starts_with("unknown variant") => {
                    format!("it must be {choices}")
                }
                _ => other.to_owned(),
            },
        };
        Error::invalid(format!("`{name}` cannot be {}: {rule}", redcode::quote(&value)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[expect(dead_code, reason = "only its refusals are read")]
    struct Arguments {
        core: Option<u32>,
        bom: Option<bool>,
        side: Option<Side>,
    }

    #[derive(Debug, serde::Deserialize)]
    enum Side {
        East,
        West,
    }

    #[test]
    fn a_bad_value_is_refused_in_plain_words() {
        for (query, words) in [
            ("core=8e3", "`core` cannot be `8e3`: it must be a whole number"),
            ("core=-4", "`core` cannot be `-4`: it must not be below 0"),
            ("core=99999999999", "`core` cannot be `99999999999`: it is too large"),
            ("bom=yes", "`bom` cannot be `yes`: it must be true or false"),
            ("side=up", "`side` cannot be `up`: it must be `East` or `West`"),
        ] {
            assert_eq!(read_pairs::<Arguments>(query).unwrap_err().message, words);
        }
    }
}
