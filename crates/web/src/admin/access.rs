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

/// What [`guard`] lets a request be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Public,
    Admin,
    /// A form whose session has ended. It is read so that it can be given back, and does nothing.
    SignedOut,
}

/// Whether a post to this path is one of the admin's forms.
pub fn is_form(path: &str) -> bool {
    path.starts_with(PAGES) && path != SIGN_IN
}

/// Lets a request pass, or gives the reply that refuses it.
pub async fn guard(app: &App, request: &Parts) -> Result<Access, Response> {
    let (path, headers) = (request.uri.path(), &request.headers);
    if path.starts_with(API) {
        return match token_fault(app, headers) {
            None => Ok(Access::Admin),
            Some(fault) => {
                Err(([(WWW_AUTHENTICATE, "Bearer")], Error::unauthorized(fault)).into_response())
            }
        };
    }
    if !path.starts_with(PAGES) {
        return Ok(Access::Public);
    }
    let is_reading = request.method.is_safe();
    if !is_reading {
        refuse_other_sites(app, headers).map_err(Error::into_response)?;
    }
    match path == SIGN_IN {
        true => Ok(Access::Public),
        false if session::is_signed_in(app, headers).await.map_err(Error::into_response)? => {
            Ok(Access::Admin)
        }
        false if is_reading => Err(Redirect::to(SIGN_IN).into_response()),
        false => Ok(Access::SignedOut),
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
