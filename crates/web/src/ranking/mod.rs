//! The segments' ranking sheets: today's, the live one, and each past run's.

mod revision;
mod sheet;

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, RequestPartsExt, extract::FromRequestParts, http::request::Parts, routing::get};
use hill::{Category, Segment};
use serde::Deserialize;
use style::Style;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use self::sheet::Request;
pub use self::{
    revision::{RevisionChoice, RevisionInfo, public_revision, revision_query},
    sheet::{Row, Sheet, rows, sheet_url, top},
};
use crate::{
    app::{App, Snapshot},
    http::{Error, Paging, Path, Query, Rendered, Result, render},
    progress::Activity,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only warriors of this category.
    category: Option<Category>,
    /// Only warriors of this style.
    style: Option<Style>,
}

#[derive(Template)]
#[template(path = "segment.html")]
struct SegmentPage {
    sheet: Sheet,
    activity: Activity,
    /// The run in the page's address, which is then permanent.
    run: Option<i32>,
    choice: RevisionChoice,
    category: Option<Category>,
    style: Option<Style>,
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

impl FromRequestParts<App> for Request {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        let Path(Address { run, name }) = parts.extract().await?;
        let Query(Filter { category, style }) = parts.extract().await?;
        let (Query(choice), paging) = (parts.extract().await?, parts.extract().await?);
        let segment = Segment::parse(&name).ok_or_else(|| {
            let names = Segment::ALL.map(Segment::name).join(", ");
            Error::not_found(format!("there is no such segment; they are {names}"))
        })?;
        Ok(Self { run, choice, segment, filter: store::site::Filter { category, style }, paging })
    }
}

async fn page(request: Request, mut snapshot: Snapshot) -> Rendered {
    let Request { run, choice, filter, .. } = request;
    let sheet = Sheet::load(&mut snapshot, request).await?;
    let activity = Activity::from(&snapshot.status);
    drop(snapshot);
    render(&SegmentPage {
        sheet,
        activity,
        run,
        choice,
        category: filter.category,
        style: filter.style,
    })
}

/// A segment now.
///
/// During a run it is in the order of that run, with the results so far. Otherwise it is today's
/// ranking, with the results that led to it. A page has 400 warriors.
#[utoipa::path(get, path = "/api/v1/segments/{name}",
    params(("name" = Segment, Path, description = "In any letter case."), Filter, Paging),
    responses((status = 200, body = Sheet, description = "A page of the segment")))]
async fn segment(request: Request, mut snapshot: Snapshot) -> Result<Json<Sheet>> {
    Ok(Json(Sheet::load(&mut snapshot, request).await?))
}

/// A segment as it was fought in one run.
#[utoipa::path(get, path = "/api/v1/runs/{run}/segments/{name}",
    params(("run" = i32, Path), ("name" = Segment, Path), RevisionChoice, Filter, Paging),
    responses((status = 200, body = Sheet, description = "A page of the segment")))]
async fn run_segment(request: Request, snapshot: Snapshot) -> Result<Json<Sheet>> {
    segment(request, snapshot).await
}

impl SegmentPage {
    fn is_live(&self) -> bool {
        self.sheet.run.as_ref().is_some_and(|run| run.live)
    }

    /// This page for another segment, category or style.
    fn link(
        &self,
        segment: &Segment,
        category: Option<&Category>,
        style: Option<&Style>,
    ) -> String {
        sheet_link((self.run, self.choice.revision), segment, category, style)
    }

    /// This page for another run, or without one for today.
    fn step(&self, run: Option<&i32>, revision: &Option<i32>) -> String {
        let (category, style) = (self.category.as_ref(), self.style.as_ref());
        sheet_link((run.copied(), *revision), &self.sheet.segment, category, style)
    }

    /// The whole ranking that this page is a part of, or that its run led to.
    fn csv(&self) -> Option<String> {
        match (&self.sheet.run, self.run) {
            (_, None) => self.sheet.ranks.map(|_| "/api/v1/ranking.csv".to_owned()),
            (Some(info), Some(run)) if !info.live => {
                Some(format!("/api/v1/runs/{run}/ranking.csv{}", info.query()))
            }
            _ => None,
        }
    }
}

fn sheet_link(
    (run, revision): (Option<i32>, Option<i32>),
    segment: &Segment,
    category: Option<&Category>,
    style: Option<&Style>,
) -> String {
    let run = run.map(|run| format!("/runs/{run}")).unwrap_or_default();
    let revision = revision.map(|revision| format!("revision={revision}"));
    let category = category.map(|category| format!("category={category}"));
    let style = style.map(|style| format!("style={style}"));
    let query = revision.into_iter().chain(category).chain(style).collect::<Vec<_>>().join("&");
    let mark = if query.is_empty() { "" } else { "?" };
    format!("{run}/segments/{}{mark}{query}", segment.name().to_lowercase())
}
