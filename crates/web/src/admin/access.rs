//! Who may reach the admin's routes.

use axum::{
    http::{HeaderMap, header::WWW_AUTHENTICATE, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use tournament::secrets::hash_key;

use super::{API, PAGES, SIGN_IN, session};
use crate::{
    app::App,
    http::{Error, bearer, refuse_other_sites},
};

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
    if !is_reading {
        refuse_other_sites(app, headers).map_err(Error::into_response)?;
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
    match bearer(headers) {
        Some(given) if hash_key(given) == hash_key(token) => None,
        Some(_) => Some("that is not the admin's token"),
        None => Some("this route needs the header `Authorization: Bearer TOKEN`"),
    }
}
