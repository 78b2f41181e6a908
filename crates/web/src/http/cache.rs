//! Keeps the replies that depend on nothing but their address and the state of the hill.
//!
//! A copy is never served once the hill's edition has changed, so an entry, a new ranking or an
//! admin's act shows at once. Only a run's progress may lag, by a few seconds.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    body::{self, Body, Bytes},
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header::*},
    middleware::Next,
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};
use store::site::Pulse;
use tokio::sync::Semaphore;

use super::{Error, Result};
use crate::app::App;

const MAX_BYTES: usize = 32 << 20;
/// Fewer than the database's connections, so that entries and the run always find one.
const MAX_BUILDERS: usize = 4;
/// Progress that is younger than this is not worth a new copy.
const FRESH: Duration = Duration::from_secs(1);
/// Progress that is older than this is not shown while a new copy is made.
const STALE: Duration = Duration::from_secs(6);

pub struct Cache {
    shelf: Mutex<Shelf>,
    builders: Semaphore,
    /// Replies that read a whole hill queue apart, so that they hold up no page.
    bulk_builder: Semaphore,
}

#[derive(Default)]
struct Shelf {
    slots: HashMap<String, Arc<Slot>>,
    /// Past the limit the whole shelf is cleared, since what is popular is soon back.
    bytes: usize,
}

#[derive(Default)]
struct Slot {
    copy: Mutex<Option<Arc<Copy>>>,
    /// Held by the one request that makes the next copy.
    building: Arc<tokio::sync::Mutex<()>>,
}

struct Copy {
    pulse: Pulse,
    made_at: Instant,
    headers: HeaderMap,
    plain: Bytes,
    gzipped: Option<Bytes>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            shelf: Mutex::default(),
            builders: Semaphore::new(MAX_BUILDERS),
            bulk_builder: Semaphore::new(1),
        }
    }
}

/// A layer for public routes that only read. It also compresses, and answers `If-None-Match`.
pub async fn cached(State(app): State<App>, request: Request, next: Next) -> Result<Response> {
    if !request.method().is_safe() {
        return Ok(next.run(request).await);
    }
    let pulse = app.read().await?.pulse().await?;
    let (cache, asked) = (app.cache, request.headers().clone());
    let slot = cache.slot(request.uri().to_string());
    if let Some(copy) = slot.usable(pulse) {
        if copy.pulse != pulse
            && copy.made_at.elapsed() > FRESH
            && let Ok(turn) = slot.building.clone().try_lock_owned()
        {
            tokio::spawn(async move { (cache.build(&slot, pulse, request, next).await, turn) });
        }
        return Ok(copy.reply(&asked));
    }
    let _turn = slot.building.lock().await;
    if let Some(copy) = slot.usable(pulse) {
        return Ok(copy.reply(&asked));
    }
    Ok(match cache.build(&slot, pulse, request, next).await {
        Ok(copy) => copy.reply(&asked),
        Err(response) => response,
    })
}

impl Cache {
    fn slot(&self, address: String) -> Arc<Slot> {
        const OVERHEAD: usize = 512;
        let mut shelf = lock(&self.shelf);
        if let Some(slot) = shelf.slots.get(&address) {
            return slot.clone();
        }
        if shelf.bytes > MAX_BYTES {
            *shelf = Shelf::default();
        }
        shelf.bytes += address.len() + OVERHEAD;
        shelf.slots.entry(address).or_default().clone()
    }

    /// Any reply but a 200 comes back as it is, and is not kept.
    async fn build(
        &self,
        slot: &Slot,
        pulse: Pulse,
        mut request: Request,
        next: Next,
    ) -> Result<Arc<Copy>, Response> {
        let lane = if is_bulk(request.uri().path()) { &self.bulk_builder } else { &self.builders };
        let _turn = lane.acquire().await;
        *request.method_mut() = axum::http::Method::GET;
        let response = next.run(request).await;
        if response.status() != StatusCode::OK {
            return Err(response);
        }
        let (parts, body) = response.into_parts();
        let plain = body::to_bytes(body, usize::MAX).await.map_err(failed)?;
        let copy = tokio::task::spawn_blocking(move || Copy::new(pulse, parts.headers, plain));
        let copy = Arc::new(copy.await.map_err(failed)?);
        let freed = lock(&slot.copy).replace(copy.clone()).map_or(0, |old| old.bytes());
        let mut shelf = lock(&self.shelf);
        shelf.bytes = (shelf.bytes + copy.bytes()).saturating_sub(freed);
        Ok(copy)
    }
}

impl Slot {
    fn usable(&self, pulse: Pulse) -> Option<Arc<Copy>> {
        lock(&self.copy).clone().filter(|copy| {
            copy.pulse == pulse
                || copy.pulse.edition == pulse.edition && copy.made_at.elapsed() < STALE
        })
    }
}

impl Copy {
    fn new(pulse: Pulse, mut headers: HeaderMap, plain: Bytes) -> Self {
        let mut hasher = DefaultHasher::new();
        plain.hash(&mut hasher);
        headers.extend(format!("W/\"{:x}\"", hasher.finish()).parse().map(|tag| (ETAG, tag)));
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        headers.insert(VARY, HeaderValue::from_static("accept-encoding"));
        let is_packed = headers.get(CONTENT_TYPE).is_some_and(|kind| kind == "application/gzip");
        let gzipped = if is_packed || plain.len() < 1024 { None } else { gzip(&plain) };
        Self { pulse, made_at: Instant::now(), headers, plain, gzipped }
    }

    fn bytes(&self) -> usize {
        self.plain.len() + self.gzipped.as_ref().map_or(0, Bytes::len)
    }

    fn reply(&self, asked: &HeaderMap) -> Response {
        let mut headers = self.headers.clone();
        if asked.get(IF_NONE_MATCH).is_some_and(|tag| Some(tag) == headers.get(ETAG)) {
            headers.remove(CONTENT_LENGTH);
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let codings =
            asked.get(ACCEPT_ENCODING).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let body = match &self.gzipped {
            Some(gzipped) if codings.split(',').any(|coding| coding.trim() == "gzip") => {
                headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
                gzipped
            }
            _ => &self.plain,
        };
        headers.insert(CONTENT_LENGTH, body.len().into());
        (headers, Body::from(body.clone())).into_response()
    }
}

fn is_bulk(path: &str) -> bool {
    let is_record = path.strip_prefix("/api/v1/runs/").is_some_and(|rest| !rest.contains('/'));
    is_record || path.contains("/reruns/") || path.ends_with(".gz") || path.ends_with(".csv")
}

fn gzip(plain: &[u8]) -> Option<Bytes> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(plain).ok()?;
    encoder.finish().ok().map(Bytes::from)
}

fn failed(cause: impl std::fmt::Display) -> Response {
    Error::fault(cause).into_response()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
