//! What every request passes on its way in and out.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use axum::{
    body::{self, Body},
    extract::{ConnectInfo, Request, State},
    http::{HeaderValue, StatusCode, header::*},
    middleware::Next,
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use hill::entry::MAX_SOURCE_BYTES;

use super::{Client, Error, Result};
use crate::{admin, app::App};

/// A form may hold a pasted source and a file, and encoding can triple a text.
const MAX_FORM_BYTES: usize = 4 * MAX_SOURCE_BYTES;
/// A client that is still sending would see a broken connection in place of our refusal.
const MAX_DRAINED_BYTES: usize = 32 << 20;
const BODY_PATIENCE: Duration = Duration::from_secs(60);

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
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let client = app.settings.limits.trusted_proxies.client(peer.ip(), request.headers());
    request.extensions_mut().insert(client);
    // The query stays out of the log, since it may hold a key.
    let (method, path) = (request.method().clone(), request.uri().path().to_owned());
    let (is_api, began) = (path.starts_with("/api/"), Instant::now());
    let response = admit(&app, client, request, is_api, next).await.into_response();
    let mut response = dress_error(response, is_api).await;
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
    app.limiters.requests.admit(client)?;
    let (parts, mut body) = request.into_parts();
    let access = admin::guard(app, &parts).await;
    if !parts.method.is_safe() {
        app.limiters.posts.admit(client)?;
        let (limit, named) = match access {
            Ok(true) => (admin::MAX_UPLOAD_BYTES, admin::MAX_UPLOAD_BYTES),
            _ if is_api => (MAX_SOURCE_BYTES, MAX_SOURCE_BYTES),
            _ => (MAX_FORM_BYTES, MAX_SOURCE_BYTES),
        };
        let too_slow =
            |_| Error::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "the body did not arrive");
        let read = tokio::time::timeout(BODY_PATIENCE, read_body(body, limit, named)).await;
        body = match read.map_err(too_slow)? {
            Err(_) if access.is_err() => Body::empty(),
            read => read?.into(),
        };
    }
    Ok(match access {
        Ok(_) => next.run(Request::from_parts(parts, body)).await,
        Err(refusal) => refusal,
    })
}

/// `named` is the limit that a refusal names: that of the source, not of its encoding.
async fn read_body(body: Body, limit: usize, named: usize) -> Result<Vec<u8>> {
    let (mut chunks, mut kept, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while length <= MAX_DRAINED_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|_| Error::invalid("the body was cut off"))?;
        length += chunk.len();
        if length <= limit {
            kept.extend_from_slice(&chunk);
        }
    }
    if length > limit {
        let message = format!("this is over the limit of {} KiB", named / 1024);
        return Err(Error::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message));
    }
    Ok(kept)
}

/// Gives our errors, and the bare refusals of axum's own extractors, the form that suits the route.
async fn dress_error(response: Response, is_api: bool) -> Response {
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
    let dressed = if is_api { error.into_response() } else { error.page().into_response() };
    let (own, body) = dressed.into_parts();
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.extend(own.headers);
    Response::from_parts(parts, body)
}
