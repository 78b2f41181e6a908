//! Whose account a request speaks for.

use axum::{
    extract::FromRequestParts,
    http::{
        HeaderMap,
        header::{USER_AGENT, WWW_AUTHENTICATE},
        request::Parts,
    },
    response::{IntoResponse, Redirect, Response},
};
use cookie::SameSite;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use store::{Account, KeyKind};
use tournament::{ACCOUNT_SESSION_LIFETIME, SignedIn, secrets::hash_key};

use super::SIGN_IN;
use crate::{
    app::App,
    http::{Error, Result, SessionCookie, bearer},
};

/// A link from a mail or another site should open a page signed in, so it is not `Strict`.
pub const COOKIE: SessionCookie = SessionCookie {
    name: "dynahill_session",
    path: "/",
    same_site: SameSite::Lax,
    lifetime: ACCOUNT_SESSION_LIFETIME,
};

/// A browser that is signed in. Any other is sent to sign in.
pub struct Author(pub SignedIn);

/// The account of the request's bearer token, if it sends one. A wrong token is refused.
pub struct Bearer(pub Option<Account>);

/// The same, for a route that needs one.
pub struct Holder(pub Account);

/// The account of the request's cookie, if its session lasts.
pub async fn signed_in(app: &App, headers: &HeaderMap) -> Result<Option<SignedIn>> {
    let Some(secret) = COOKIE.read(headers) else { return Ok(None) };
    Ok(app.tournament.authenticate(KeyKind::Session, &secret).await?)
}

/// What a browser calls itself, for the list of sessions.
pub fn browser(headers: &HeaderMap) -> &str {
    let agent = headers.get(USER_AGENT).and_then(|it| it.to_str().ok()).unwrap_or_default();
    &agent[..agent.len().min(200)]
}

impl FromRequestParts<App> for Author {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        match signed_in(app, &parts.headers).await.map_err(Error::into_response)? {
            Some(signed_in) => Ok(Self(signed_in)),
            None if parts.method.is_safe() && !parts.uri.path().starts_with("/api/") => {
                let here = parts.uri.path_and_query().map_or("", |it| it.as_str());
                let next = utf8_percent_encode(here, NON_ALPHANUMERIC);
                Err(Redirect::to(&format!("{SIGN_IN}?next={next}")).into_response())
            }
            None => {
                Err(Error::unauthorized("you are signed out, so nothing was done").into_response())
            }
        }
    }
}

impl FromRequestParts<App> for Bearer {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        // An admin's program may send its token everywhere, and its entries have always been taken.
        let is_admins = |token: &&str| {
            app.settings.admin_token.as_deref().map(hash_key) == Some(hash_key(token))
        };
        let Some(token) = bearer(&parts.headers).filter(|token| !is_admins(token)) else {
            return Ok(Self(None));
        };
        match app.tournament.authenticate(KeyKind::Token, token).await {
            Ok(Some(signed_in)) => Ok(Self(Some(signed_in.account))),
            Ok(None) => Err(refusal("that is no account's token, or it has been revoked")),
            Err(error) => Err(Error::from(error).into_response()),
        }
    }
}

impl FromRequestParts<App> for Holder {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        let Bearer(account) = Bearer::from_request_parts(parts, app).await?;
        let wanted =
            "this route needs the header `Authorization: Bearer TOKEN`, with an account's token";
        account.map(Self).ok_or_else(|| refusal(wanted))
    }
}

fn refusal(message: &str) -> Response {
    ([(WWW_AUTHENTICATE, "Bearer")], Error::unauthorized(message)).into_response()
}
