//! What a request shows of who sends it: a bearer token, a cookie, and the site that it comes from.

use std::time::Duration;

use axum::http::{HeaderMap, HeaderName, StatusCode, header::*};
use cookie::{Cookie, SameSite};

use super::{Error, Result};
use crate::app::App;

/// The cookie of a session, which scripts cannot read.
pub struct SessionCookie {
    pub name: &'static str,
    pub path: &'static str,
    pub same_site: SameSite,
    pub lifetime: Duration,
}

impl SessionCookie {
    /// Other programs on this host may set cookies of any bytes. axum-extra's jar would drop the
    /// whole header for one of those.
    pub fn read(&self, headers: &HeaderMap) -> Option<String> {
        let lines = headers.get_all(COOKIE).iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
        let ours = lines.flat_map(Cookie::split_parse).flatten().find(|it| it.name() == self.name);
        ours.map(|cookie| cookie.value().to_owned())
    }

    /// The header that sets it, or without a secret removes it.
    pub fn header(&self, app: &App, secret: Option<&str>) -> [(HeaderName, String); 1] {
        let seconds = secret.map_or(0, |_| self.lifetime.as_secs() as i64);
        let cookie = Cookie::build((self.name, secret.unwrap_or_default()))
            .path(self.path)
            .max_age(cookie::time::Duration::seconds(seconds))
            .http_only(true)
            .same_site(self.same_site)
            .secure(app.settings.public_url.starts_with("https:"));
        [(SET_COOKIE, cookie.to_string())]
    }
}

/// The token of the header `Authorization: Bearer TOKEN`, which may be empty.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let value = text(headers, AUTHORIZATION.as_str())?;
    let (scheme, token) = value.split_once(' ').unwrap_or((value, ""));
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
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

pub fn refuse_other_sites(app: &App, headers: &HeaderMap) -> Result<()> {
    let message = "this form was sent from another site";
    let refusal = || Error::new(StatusCode::FORBIDDEN, "cross_site", message);
    is_from_this_site(app, headers).then_some(()).ok_or_else(refusal)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
