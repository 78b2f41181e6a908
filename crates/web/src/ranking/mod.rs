//! The segments' ranking sheets: today's, the live one, and each past run's.

mod revision;
mod sheet;

use askama::Template;
use axum::{Json, extract::State, http::Uri, routing::get};
use hill::{Category, Segment};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use self::sheet::Request;
pub use self::{
    revision::{RevisionChoice, RevisionInfo, public_revision},
    sheet::{Row, Sheet, rows, sheet_url, top},
};
use crate::{
    app::App,
    http::{Error, Pager, Paging, Path, Query, Rendered, Result, render},
    progress::Activity,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only warriors of this category.
    category: Option<Category>,
}

#[derive(Template)]
#[template(path = "segment.html")]
struct SegmentPage {
    sheet: Sheet,
    activity: Activity,
    pager: Pager,
    /// The run in the page's address, which is then permanent.
    run: Option<i32>,
    choice: RevisionChoice,
    category: Option<Category>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/segments/{name}", get(page))
        .route("/runs/{run}/segments/{name}", get(page))
        .routes(routes!(segment))
        .routes(routes!(run_segment))
}

#[derive(Deserialize)]
struct Address {
    run: Option<i32>,
    name: String,
}

async fn page(
    State(app): State<App>,
    Path(Address { run, name }): Path<Address>,
    Query(choice): Query<RevisionChoice>,
    Query(Filter { category }): Query<Filter>,
    Query(paging): Query<Paging>,
    uri: Uri,
) -> Rendered {
    let mut snapshot = app.snapshot().await?;
    let request = Request { run, choice, segment: parse(&name)?, category, paging };
    let sheet = Sheet::load(&mut snapshot, request).await?;
    let (activity, pager) = (Activity::from(&snapshot.status), sheet.rows.pager(&uri));
    drop(snapshot);
    render(&SegmentPage { sheet, activity, pager, run, choice, category })
}

/// A segment now.
///
/// During a run it is in the order of that run, with the results so far. Otherwise it is today's
/// ranking, with the results that led to it. A page has 400 warriors.
#[utoipa::path(get, path = "/api/v1/segments/{name}",
    params(("name" = Segment, Path, description = "In any letter case."), Filter, Paging),
    responses((status = 200, body = Sheet, description = "A page of the segment")))]
async fn segment(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(Filter { category }): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Sheet>> {
    let (choice, segment) = (RevisionChoice::default(), parse(&name)?);
    let request = Request { run: None, choice, segment, category, paging };
    Ok(Json(Sheet::load(&mut app.snapshot().await?, request).await?))
}

/// A segment as it was fought in one run.
#[utoipa::path(get, path = "/api/v1/runs/{run}/segments/{name}",
    params(("run" = i32, Path), ("name" = Segment, Path), RevisionChoice, Filter, Paging),
    responses((status = 200, body = Sheet, description = "A page of the segment")))]
async fn run_segment(
    State(app): State<App>,
    Path((run, name)): Path<(i32, String)>,
    Query(choice): Query<RevisionChoice>,
    Query(Filter { category }): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Sheet>> {
    let request = Request { run: Some(run), choice, segment: parse(&name)?, category, paging };
    Ok(Json(Sheet::load(&mut app.snapshot().await?, request).await?))
}

fn parse(name: &str) -> Result<Segment> {
    Segment::parse(name).ok_or_else(|| {
        let names = Segment::ALL.map(Segment::name).join(", ");
        Error::not_found(format!("there is no such segment; they are {names}"))
    })
}

impl SegmentPage {
    fn is_live(&self) -> bool {
        self.sheet.run.as_ref().is_some_and(|run| run.live)
    }

    /// This page for another segment or category.
    fn link(&self, segment: &Segment, category: Option<&Category>) -> String {
        let run = self.run.map(|run| format!("/runs/{run}")).unwrap_or_default();
        let revision = self.choice.revision.map(|revision| format!("revision={revision}"));
        let category = category.map(|category| format!("category={category}"));
        let query = revision.into_iter().chain(category).collect::<Vec<_>>().join("&");
        let mark = if query.is_empty() { "" } else { "?" };
        format!("{run}/segments/{}{mark}{query}", segment.name().to_lowercase())
    }
}
