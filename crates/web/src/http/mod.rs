//! What all routes have in common: errors, arguments, limits, headers and the cache.

mod cache;
mod client;
mod connections;
mod credentials;
mod error;
mod extract;
mod gate;
mod in_hand;
mod limiter;
mod open_connections;
mod paging;
#[cfg(test)]
mod tests;

use askama::Template;
use axum::response::Html;

pub use self::{
    cache::{Cache, cached, compression},
    client::{Client, Proxies},
    connections::accept,
    credentials::{SessionCookie, bearer, is_from_this_site, refuse_other_sites},
    error::{Error, ErrorBody, Result},
    extract::{JsonBody, Path, Query, ignored, read_pairs},
    gate::gate,
    in_hand::InHand,
    limiter::{Limiter, heavy},
    paging::{Page, Paging},
};

/// What a page's handler returns.
pub type Rendered = Result<Html<String>>;

pub fn render(page: &impl Template) -> Rendered {
    page.render().map(Html).map_err(Error::fault)
}
