//! Long lists, a page at a time.

use std::num::NonZeroU32;

use askama::Template;
use axum::{extract::FromRequestParts, http::request::Parts};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use store::site::Window;
use utoipa::{IntoParams, ToSchema};

use super::{Error, Query};

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Which page, from 1.
    #[param(value_type = Option<u32>, minimum = 1)]
    #[serde(default, deserialize_with = "page_number")]
    page: Option<NonZeroU32>,
    /// The rest of the query, which the links to other pages keep.
    #[serde(skip)]
    rest: String,
}

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Its number, from 1.
    pub page: u32,
    /// The next page's number, if there is more.
    pub next_page: Option<u32>,
    #[serde(skip)]
    rest: String,
}

/// Links to the pages before and after.
#[derive(Template)]
#[template(path = "pager.html")]
pub struct Pager {
    page: u32,
    previous: Option<String>,
    next: Option<String>,
}

fn page_number<'de, D: Deserializer<'de>>(query: D) -> Result<Option<NonZeroU32>, D::Error> {
    let rule = |_| D::Error::custom(format!("it must be a whole number from 1 to {}", u32::MAX));
    String::deserialize(query)?.parse().map(Some).map_err(rule)
}

impl<S: Send + Sync> FromRequestParts<S> for Paging {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        let Query(paging) = Query::<Self>::from_request_parts(parts, state).await?;
        let pairs = parts.uri.query().unwrap_or_default().split('&');
        let rest = pairs.filter(|pair| !pair.is_empty() && !pair.starts_with("page="));
        Ok(Self { rest: rest.flat_map(|pair| [pair, "&"]).collect(), ..paging })
    }
}

impl Paging {
    fn number(&self) -> u32 {
        self.page.map_or(1, NonZeroU32::get)
    }

    /// The rows to read for pages of `size`: one more, to know whether a next page exists.
    pub fn window(&self, size: u32) -> Window {
        Window { skip: i64::from(self.number() - 1) * i64::from(size), take: i64::from(size) + 1 }
    }

    /// The page, from the rows of its [`Paging::window`].
    pub fn cut<T>(&self, size: u32, mut items: Vec<T>) -> Page<T> {
        let next_page = (items.len() > size as usize).then(|| self.number().saturating_add(1));
        items.truncate(size as usize);
        Page { items, page: self.number(), next_page, rest: self.rest.clone() }
    }
}

impl<T> Page<T> {
    /// The same page with other items.
    pub fn with<U>(self, items: Vec<U>) -> Page<U> {
        Page { items, page: self.page, next_page: self.next_page, rest: self.rest }
    }

    pub fn pager(&self) -> Pager {
        let link = |page| format!("?{}page={page}", self.rest);
        let previous = (self.page > 1).then(|| link(self.page - 1));
        Pager { page: self.page, previous, next: self.next_page.map(link) }
    }
}

impl askama::filters::HtmlSafe for Pager {}
