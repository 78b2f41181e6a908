//! Who may reach the admin's routes.

use axum::{
    http::{HeaderMap, StatusCode, header::*, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use tournament::secrets::hash_key;

use super::{API, PAGES, SIGN_IN, session};
use crate::{app::App, http::Error};

/// Lets a request pass, saying whether it is the admin's, or gives the reply that refuses it.
pub async fn guard(app: &App, request: &Parts) -> Result<bool, Response> {
    let (path, headers) = (request.uri.path(), &request.headers);
    if path.starts_with(API) {
        return match token_fault(app, headers) {
            None => Ok(true),
            Some(fault) => {
                Err(([(WWW_AUTHENTICATE, "Bearer")], Error::unauthorized(fault)).into_response())
            }
        };
    }
    if !path.starts_with(PAGES) {
        return Ok(false);
    }
    let is_reading = request.method.is_safe();
    if !is_reading && !is_from_this_site(app, headers) {
        let message = "this form was sent from another site";
        return Err(Error::new(StatusCode::FORBIDDEN, "cross_site", message).into_response());
    }
    match path == SIGN_IN {
        true => Ok(false),
        false if session::is_signed_in(app, headers).await.map_err(Error::into_response)? => {
            Ok(true)
        }
        false if is_reading => Err(Redirect::to(SIGN_IN).into_response()),
        false => Err(Error::unauthorized("sign in at /admin first").into_response()),
    }
}

fn token_fault(app: &App, headers: &HeaderMap) -> Option<&'static str> {
    let Some(token) = &app.settings.admin_token else {
        return Some("the admin API is off; the setting `admin_token` turns it on");
    };
    let given = text(headers, AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    match given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        Some((_, given)) if hash_key(given.trim()) == hash_key(token) => None,
        Some(_) => Some("that is not the admin's token"),
        None => Some("this route needs the header `Authorization: Bearer TOKEN`"),
    }
}

/// Browsers send `Sec-Fetch-Site` over TLS and to localhost, and `Origin` with every POST. What
/// sends neither is no browser, and so holds no cookie that another site could ride on.
pub fn is_from_this_site(app: &App, headers: &HeaderMap) -> bool {
    match (text(headers, "sec-fetch-site"), text(headers, ORIGIN.as_str())) {
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            let host = origin.split_once("://").map(|(_, host)| host);
            origin == app.settings.public_url
                || host.is_some() && host == text(headers, HOST.as_str())
        }
        (None, None) => true,
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
