//! Keeps the replies that depend on nothing but their address and the state of the hill.
//!
//! A reply is never served once the hill's edition has changed, so an entry, a new ranking or an
//! admin's act shows at once. Only a run's progress may lag, by a few seconds.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use axum::{
    body::{self, Bytes},
    extract::Request,
    http::{Extensions, HeaderMap, HeaderValue, Method, StatusCode, Version, header::*},
    middleware::Next,
    response::{IntoResponse, Response},
};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use moka::{ops::compute::Op, policy::EvictionPolicy};
use store::site::Freshness;
use tokio::{runtime::Handle, task::spawn_blocking};
use tower_http::compression::{
    CompressionLayer, CompressionLevel, Predicate,
    predicate::{NotForContentType, SizeAbove},
};

use tournament::Resource;

use super::{Client, Error, Result};
use crate::app::App;

const MAX_BYTES: u64 = 32 << 20;
/// About what a reply takes beside its key and its body.
const OVERHEAD_BYTES: usize = 1024;
/// Progress that is younger than this is not worth a new reply.
const FRESH: Duration = Duration::from_secs(1);
/// Progress that is older than this is not shown while a new reply is made.
const STALE: Duration = Duration::from_secs(6);

/// Clones share everything.
#[derive(Clone)]
pub struct Cache {
    /// By address and `Accept-Encoding`, so that each reply is compressed once.
    replies: moka::future::Cache<String, Arc<CachedReply>>,
}

struct CachedReply {
    freshness: Freshness,
    made_at: Instant,
    /// Whether a request has begun to make its successor.
    is_being_replaced: AtomicBool,
    tag: ETag,
    headers: HeaderMap,
    body: Bytes,
}

/// The layer to put inside [`cached`]. Errors stay plain, since the gate gives them another body.
pub fn compression() -> CompressionLayer<impl Predicate> {
    let is_ok = |status, _: Version, _: &HeaderMap, _: &Extensions| status == StatusCode::OK;
    let is_worth_it = SizeAbove::new(1024).and(NotForContentType::new("application/gzip"));
    CompressionLayer::new()
        .quality(CompressionLevel::Precise(2))
        .compress_when(is_worth_it.and(is_ok))
}

/// A layer for public routes that only read. It also answers `If-None-Match`.
pub async fn cached(app: App, client: Client, request: Request, next: Next) -> Result<Response> {
    if !request.method().is_safe() {
        return Ok(next.run(request).await);
    }
    let now = app.read().await?.freshness().await?;
    let condition = request.headers().typed_get::<IfNoneMatch>();
    let encodings = Vec::from_iter(request.headers().get_all(ACCEPT_ENCODING));
    let key = format!("{} {encodings:?}", request.uri());
    let usable = app.cache.replies.get(&key).await.filter(|reply| reply.is_usable(now));
    // The turn comes before the key's lock, so that nobody waits there for another client's turn.
    let renewal = async move {
        let is_bulk = is_bulk(request.uri().path());
        let resource = if is_bulk { Resource::Download } else { Resource::Page };
        let turn = app.tournament.turn(&client.visitor(), resource).await;
        let _turn = turn.map_err(|refusal| Error::from(refusal).into_response())?;
        app.cache.renew(key, now, request, next).await
    };
    let reply = match usable {
        Some(reply)
            if !reply.lags(now) || reply.is_being_replaced.swap(true, Ordering::Relaxed) =>
        {
            reply
        }
        Some(reply) => {
            tokio::spawn(renewal);
            reply
        }
        None => match renewal.await {
            Ok(reply) => reply,
            Err(response) => return Ok(response),
        },
    };
    Ok(match condition {
        Some(condition) if !condition.precondition_passes(&reply.tag) => {
            (StatusCode::NOT_MODIFIED, reply.headers.clone()).into_response()
        }
        _ => (reply.headers.clone(), reply.body.clone()).into_response(),
    })
}

impl Cache {
    pub fn new() -> Self {
        let bytes = |key: &String, reply: &Arc<CachedReply>| {
            u32::try_from(key.len() + reply.body.len() + OVERHEAD_BYTES).unwrap_or(u32::MAX)
        };
        let replies = moka::future::Cache::builder().max_capacity(MAX_BYTES).weigher(bytes);
        Self { replies: replies.eviction_policy(EvictionPolicy::lru()).build() }
    }

    /// Requests for one key take turns here, so the first builds the reply for all. Any reply but
    /// a 200 may be meant for one client alone, and comes back as it is.
    async fn renew(
        &self,
        key: String,
        now: Freshness,
        request: Request,
        next: Next,
    ) -> Result<Arc<CachedReply>, Response> {
        let mut outcome = Err(Response::default());
        let renewal = self.replies.entry(key).and_compute_with(async |old| {
            let old = old.map(moka::Entry::into_value);
            outcome = match old.filter(|old| old.is_usable(now) && !old.lags(now)) {
                Some(reply) => Ok(reply),
                None => Self::build(now, request, next).await.map(Arc::new),
            };
            outcome.as_ref().map_or(Op::Nop, |reply| Op::Put(reply.clone()))
        });
        renewal.await;
        // By itself the cache evicts only now and then, which large replies could outrun.
        self.replies.run_pending_tasks().await;
        outcome
    }

    async fn build(
        freshness: Freshness,
        mut request: Request,
        next: Next,
    ) -> Result<CachedReply, Response> {
        *request.method_mut() = Method::GET;
        let response = next.run(request).await;
        if response.status() != StatusCode::OK {
            return Err(response);
        }
        // Reading the body compresses it, which takes too long for an async thread.
        let reply = spawn_blocking(move || {
            Handle::current().block_on(CachedReply::read(freshness, response))
        });
        reply.await.map_err(Error::fault).flatten().map_err(Error::into_response)
    }
}

impl CachedReply {
    async fn read(freshness: Freshness, response: Response) -> Result<Self> {
        let (parts, body) = response.into_parts();
        let body = body::to_bytes(body, usize::MAX).await.map_err(Error::fault)?;
        let (mut headers, mut hasher) = (parts.headers, DefaultHasher::new());
        body.hash(&mut hasher);
        let tag: ETag = format!("W/\"{:x}\"", hasher.finish()).parse().map_err(Error::fault)?;
        headers.typed_insert(tag.clone());
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        headers.insert(VARY, HeaderValue::from_static("accept-encoding"));
        headers.remove(CONTENT_LENGTH);
        let is_being_replaced = false.into();
        Ok(Self { freshness, made_at: Instant::now(), is_being_replaced, tag, headers, body })
    }

    fn is_usable(&self, now: Freshness) -> bool {
        self.freshness == now
            || self.freshness.edition == now.edition && self.made_at.elapsed() < STALE
    }

    fn lags(&self, now: Freshness) -> bool {
        self.freshness != now && self.made_at.elapsed() > FRESH
    }
}

/// Replies that read a whole hill queue apart, so that they hold up no page.
fn is_bulk(path: &str) -> bool {
    let is_record = path.strip_prefix("/api/v1/runs/").is_some_and(|rest| !rest.contains('/'));
    is_record || path.contains("/reruns/") || path.ends_with(".gz") || path.ends_with(".csv")
}
