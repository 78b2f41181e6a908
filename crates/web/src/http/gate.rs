//! What every request passes on its way in and out.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use axum::{
    body::{self, Body, Bytes, HttpBody},
    extract::{ConnectInfo, Request},
    http::{HeaderValue, StatusCode, header::*},
    middleware::Next,
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use hill::entry::MAX_SOURCE_BYTES;

use super::{Client, Error, Result, in_hand::Exchange};
use crate::{
    accounts,
    admin::{self, Access},
    app::App,
    entries,
};

/// A form may hold a pasted source and a file, and encoding can triple a text.
const MAX_FORM_BYTES: usize = 4 * MAX_SOURCE_BYTES;
/// A client that is still sending would see a broken connection in place of our refusal.
const MAX_DRAINED_BYTES: usize = 2 * admin::MAX_UPLOAD_BYTES;
const BODY_TIMEOUT: Duration = Duration::from_secs(60);

/// Each is set unless the handler has set it. What does not say otherwise may hold a secret.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    (CACHE_CONTROL, "no-store"),
];

/// Names the client, holds it to its limits, and gives the reply its headers and error form.
pub async fn gate(
    app: App,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let client = app.settings.limits.trusted_proxies.client(peer.ip(), request.headers());
    request.extensions_mut().insert(client);
    // The query stays out of the log, since it may hold a key.
    let (method, path) = (request.method().clone(), request.uri().path().to_owned());
    let (is_api, began) = (path.starts_with("/api/"), Instant::now());
    let served = async {
        let exchange = app.in_hand.begin(client, request.extensions_mut().remove())?;
        let response = admit(&app, client, request, is_api, next).await.into_response();
        count_until_read(exchange, format_error(response, is_api).await).await
    };
    let mut response = match served.await {
        Ok(response) => response,
        Err(refusal) => format_error(refusal.into_response(), is_api).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    let (status, millis) = (response.status().as_u16(), began.elapsed().as_millis() as u64);
    tracing::debug!(%method, path, status, millis, "request");
    response
}

async fn admit(
    app: &App,
    client: Client,
    request: Request,
    is_api: bool,
    next: Next,
) -> Result<Response> {
    let (parts, mut body) = request.into_parts();
    let length = body.size_hint().upper().map_or(usize::MAX, |length| length as usize);
    let is_post = !parts.method.is_safe();
    let allowed = app.limiters.requests.admit(client);
    let counts = is_post && !accounts::is_small_save(parts.uri.path(), length);
    let allowed =
        allowed.and_then(|()| if counts { app.limiters.posts.admit(client) } else { Ok(()) });
    // An author's text is read even from a post that is refused, so that it can be given back.
    let is_form = is_post && entries::is_form(parts.uri.path());
    if is_form && (allowed.is_ok() || app.limiters.returns.admit(client).is_ok()) {
        let _turn = app.tournament.turn_for_body(&client.visitor(), length).await?;
        let (kept, read) = read_body(body, MAX_FORM_BYTES).await;
        let is_cut = read.is_err();
        return match allowed.and(read) {
            Ok(()) => Ok(next.run(Request::from_parts(parts, kept.into())).await),
            Err(error) => entries::send_back(app, &parts, kept, is_cut, error).await,
        };
    }
    let is_admins_form = is_post && admin::is_form(parts.uri.path());
    if allowed.is_err() && !(is_admins_form && app.limiters.returns.admit(client).is_ok()) {
        allowed.clone()?;
    }
    let access = admin::guard(app, &parts).await;
    let mut _turn = None;
    if is_post {
        _turn = app.tournament.turn_for_body(&client.visitor(), length).await?;
        let limit = match access {
            Ok(Access::Admin) => admin::MAX_UPLOAD_BYTES,
            _ if is_api => MAX_SOURCE_BYTES,
            _ => MAX_FORM_BYTES,
        };
        let (kept, read) = read_body(body, limit).await;
        match access {
            Ok(access) if is_admins_form => {
                return admin::take_form(app, (parts, kept), access, allowed.and(read), next).await;
            }
            Ok(_) => read?,
            Err(_) => {}
        }
        body = kept.into();
    }
    Ok(match access {
        Ok(Access::Public | Access::Admin) => next.run(Request::from_parts(parts, body)).await,
        Ok(Access::SignedOut) => Error::unauthorized("sign in at /admin first").into_response(),
        Err(refusal) => refusal,
    })
}

/// Refuses a large reply to a client that has not read its others. A new entry's key always goes out.
async fn count_until_read(exchange: Exchange, response: Response) -> Result<Response> {
    let (parts, body) = response.into_parts();
    let body = body::to_bytes(body, usize::MAX).await.map_err(Error::fault)?;
    if !exchange.has_room_for(&body) && parts.status != StatusCode::CREATED {
        let message = "your address has not yet read its earlier replies; try again after that";
        return Err(Error { message: message.to_owned(), ..tournament::Error::Overloaded.into() });
    }
    Ok(Response::from_parts(parts, exchange.send(body).into()))
}

/// As much of a body as comes within `limit` and in time, and why that is not all of it.
pub(super) async fn read_body(body: Body, limit: usize) -> (Bytes, Result<()>) {
    let (mut chunks, mut kept, mut length) = (body.into_data_stream(), Vec::new(), 0);
    let read = tokio::time::timeout(BODY_TIMEOUT, async {
        while length <= MAX_DRAINED_BYTES
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(|_| Error::invalid("the body was cut off"))?;
            kept.extend_from_slice(&chunk[..chunk.len().min(limit - kept.len())]);
            length += chunk.len();
        }
        Ok(())
    });
    let mut read = read.await.unwrap_or_else(|_| {
        let message = format!("the body did not arrive within {} seconds", BODY_TIMEOUT.as_secs());
        Err(Error::new(StatusCode::REQUEST_TIMEOUT, "too_slow", message))
    });
    if length > limit {
        let (count, unit) =
            if limit < 1 << 20 { (limit >> 10, "KiB") } else { (limit >> 20, "MiB") };
        let message = format!("what was sent is over the limit of {count} {unit}");
        read = Err(Error::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message));
    }
    (kept.into(), read)
}

/// Gives our errors, and the bare refusals of axum's own extractors, the form that suits the route.
async fn format_error(response: Response, is_api: bool) -> Response {
    let is_bare = response
        .headers()
        .get(CONTENT_TYPE)
        .is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    let (mut parts, body) = response.into_parts();
    let error = match parts.extensions.remove::<Error>() {
        Some(error) => error,
        None if parts.status == StatusCode::METHOD_NOT_ALLOWED => {
            Error::new(parts.status, "wrong_method", "this address does not take that method")
        }
        None if is_bare && parts.status.is_client_error() => {
            let text = body::to_bytes(body, 4096).await.unwrap_or_default();
            Error::new(parts.status, "invalid", String::from_utf8_lossy(&text))
        }
        None => return Response::from_parts(parts, body),
    };
    let formatted = if is_api { error.into_response() } else { error.page().into_response() };
    let (own, body) = formatted.into_parts();
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.extend(own.headers);
    Response::from_parts(parts, body)
}
