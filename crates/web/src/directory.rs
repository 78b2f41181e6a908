//! Authors, and the search for warriors.

use askama::Template;
use axum::{Json, routing::get};
use hill::Layout;
use serde::Deserialize;
use store::site::{Among, Author, Ranked};
use style::Style;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::{App, Snapshot},
    http::{Page, Paging, Query, Rendered, Result, render},
};

const PAGE_SIZE: u32 = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Words of a name or an author, whatever their case, accents and punctuation; or a whole number or md5.
    q: Option<String>,
    /// Only this author's warriors.
    author: Option<String>,
    /// Only warriors of this style.
    style: Option<Style>,
}

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    search: Search,
    found: Page<Ranked>,
    layout: Layout,
}

#[derive(Template)]
#[template(path = "authors.html")]
struct AuthorsPage {
    authors: Page<Author>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/search", get(search_page))
        .route("/authors", get(authors_page))
        .routes(routes!(warriors))
        .routes(routes!(authors))
}

async fn find(snapshot: &mut Snapshot, search: &Search, paging: Paging) -> Result<Page<Ranked>> {
    let words = search.q.as_deref().unwrap_or_default().trim();
    let among = Some(Among { author: search.author.as_deref(), style: search.style });
    let found =
        snapshot.tx.search(snapshot.latest(), words, among, paging.window(PAGE_SIZE)).await?;
    Ok(paging.cut(PAGE_SIZE, found))
}

async fn search_page(
    mut snapshot: Snapshot,
    Query(search): Query<Search>,
    paging: Paging,
) -> Rendered {
    let found = find(&mut snapshot, &search, paging).await?;
    render(&SearchPage { search, found, layout: snapshot.layout })
}

async fn authors_page(snapshot: Snapshot, paging: Paging) -> Rendered {
    render(&AuthorsPage { authors: authors(snapshot, paging).await?.0 })
}

/// Warriors in the order of today's ranking, and then those outside it.
#[utoipa::path(get, path = "/api/v1/warriors", params(Search, Paging),
    responses((status = 200, body = Page<Ranked>, description = "A page of warriors")))]
async fn warriors(
    mut snapshot: Snapshot,
    Query(search): Query<Search>,
    paging: Paging,
) -> Result<Json<Page<Ranked>>> {
    Ok(Json(find(&mut snapshot, &search, paging).await?))
}

/// The authors, by their best warriors.
#[utoipa::path(get, path = "/api/v1/authors", params(Paging),
    responses((status = 200, body = Page<Author>, description = "A page of authors")))]
async fn authors(mut snapshot: Snapshot, paging: Paging) -> Result<Json<Page<Author>>> {
    let authors = snapshot.tx.authors(snapshot.latest(), paging.window(PAGE_SIZE)).await?;
    Ok(Json(paging.cut(PAGE_SIZE, authors)))
}

impl SearchPage {
    /// The style that the words name, since the box on every page has no field for one.
    fn named_style(&self) -> Option<Style> {
        let words = self.search.q.as_deref().filter(|_| self.search.style.is_none())?.trim();
        let is_named = |name: &str| name.eq_ignore_ascii_case(words);
        Style::ALL.into_iter().find(|style| is_named(style.name()) || is_named(style.plural()))
    }

    fn segment(&self, rank: &i32) -> hill::Segment {
        self.layout.segment_of(*rank as u32)
    }
}
