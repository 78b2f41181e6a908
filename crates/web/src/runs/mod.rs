//! The runs: their list, their feed, and each one's news.

pub mod archive;
pub mod downloads;
mod opponents;

use std::borrow::Borrow;

use askama::Template;
use axum::{
    Json,
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Serialize;
use store::{
    Plan, ReadTx, Revision, RevisionState, Time,
    site::{Card, FinishedRun, Line, Order},
};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::{App, Snapshot},
    http::{Page, Paging, Path, Query, Rendered, Result, render},
    progress::Activity,
    ranking::{RevisionChoice, RevisionInfo, Row, public_revision, rows, top},
};

const PAGE_SIZE: u32 = 50;
const CLIMBERS: i64 = 7;
/// An import may seat thousands at once.
const MOST_NEWCOMERS: usize = 20;

/// The news of one run.
#[derive(Serialize, ToSchema)]
pub struct Summary {
    #[serde(flatten)]
    pub info: RevisionInfo,
    /// The top of its new ranking, the King first. While it is live, of the order it is fought in.
    pub top: Vec<Row>,
    /// The best record in each segment; the higher rank breaks a tie.
    pub winners: Vec<Row>,
    /// Those who gained the most places.
    pub climbers: Vec<Row>,
    /// The last 20 who joined for it.
    newcomers: Vec<Row>,
    /// Those who left before it, and those whom a rerun took out of it.
    leavers: Vec<Card>,
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage {
    summary: Summary,
    layout: hill::Layout,
    activity: Activity,
}

#[derive(Template)]
#[template(path = "runs.html")]
struct RunsPage {
    runs: Page<FinishedRun>,
    activity: Activity,
}

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed {
    site: String,
    updated: Time,
    runs: Vec<FinishedRun>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/runs", get(list_page))
        .route("/runs/{run}", get(page))
        .route("/feed.xml", get(feed))
        .route("/opponents", get(opponents::page))
        .routes(routes!(runs))
        .routes(routes!(summary))
}

impl Summary {
    pub async fn load(snapshot: &mut Snapshot, revision: &Revision) -> Result<Self> {
        let info = RevisionInfo::load(snapshot, revision).await?;
        let (tx, id, layout) = (&mut snapshot.tx, revision.plan.id, revision.layout());
        let (mut order, mut winners, mut climbers) = (Order::During(id), Vec::new(), Vec::new());
        if revision.state == RevisionState::Finished {
            order = Order::After(id);
            winners = tx.segment_winners(id).await?;
            climbers = tx.climbers(id, CLIMBERS).await?;
        }
        Ok(Self {
            info,
            top: top(tx, order, layout).await?,
            winners: rows(tx, order, layout, winners).await?,
            climbers: rows(tx, order, layout, climbers).await?,
            newcomers: newcomers(tx, revision).await?,
            leavers: leavers(tx, revision).await?,
        })
    }
}

/// Who joined for a run, and how they fared in it.
pub async fn newcomers(tx: &mut ReadTx, revision: &Revision) -> Result<Vec<Row>> {
    let id = revision.plan.id;
    let joiners = tx.intake(id.run()).await?.joiners;
    let ids: Vec<_> = joiners.iter().rev().take(MOST_NEWCOMERS).map(|it| it.warrior).collect();
    let lines = tx.lines_of(id, &ids).await?;
    rows(tx, Order::During(id), revision.layout(), lines).await
}

/// Who stood in the ranking before a revision, or joined for it, and is not in it.
async fn leavers(tx: &mut ReadTx, revision: &Revision) -> Result<Vec<Card>> {
    let Plan { id, parent, rerun, .. } = revision.plan;
    let intake = tx.intake(id.run()).await?;
    let mut ids = [intake.retired, intake.disqualified].concat();
    if let Some(rerun) = rerun {
        ids.extend(tx.rerun(rerun).await?.into_iter().flat_map(|rerun| rerun.without));
    }
    ids.sort();
    ids.dedup();
    let numbers = |lines: Vec<Line>| Vec::from_iter(lines.iter().map(|line| line.warrior.id));
    let mut before = match parent {
        Some(parent) => numbers(tx.lines_of(parent, &ids).await?),
        None => tx.order_after(None).await?,
    };
    before.extend(intake.joiners.iter().map(|joiner| joiner.warrior));
    // A rerun may have given a reinstated warrior this run back.
    let stayed = numbers(tx.lines_of(id, &ids).await?);
    ids.retain(|id| before.contains(id) && !stayed.contains(id));
    Ok(tx.cards(&ids).await?)
}

/// The finished runs, the latest first.
pub async fn list(snapshot: &mut Snapshot, paging: Paging, size: u32) -> Result<Page<FinishedRun>> {
    let (window, latest) = (paging.window(size), i64::from(snapshot.latest_run()));
    Ok(paging.cut(size, snapshot.tx.runs_back_from(latest - window.skip, window.take).await?))
}

async fn list_page(mut snapshot: Snapshot, paging: Paging) -> Rendered {
    let runs = list(&mut snapshot, paging, PAGE_SIZE).await?;
    render(&RunsPage { runs, activity: Activity::from(&snapshot.status) })
}

async fn page(
    mut snapshot: Snapshot,
    Path(run): Path<i32>,
    Query(choice): Query<RevisionChoice>,
) -> Rendered {
    let revision = public_revision(&mut snapshot, run, choice).await?;
    let summary = Summary::load(&mut snapshot, &revision).await?;
    render(&RunPage { summary, layout: revision.layout(), activity: (&snapshot.status).into() })
}

async fn feed(app: App) -> Result<Response> {
    let runs = list(&mut app.snapshot().await?, Paging::default(), PAGE_SIZE).await?.items;
    let updated = runs.iter().map(|run| run.finished_at).max().unwrap_or_default();
    atom(&Feed { site: app.url(""), updated, runs })
}

pub fn atom(feed: &impl Template) -> Result<Response> {
    let mut feed = render(feed)?.0;
    // XML has no way to write these, not even escaped.
    feed.retain(
        |letter| !matches!(letter, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
    );
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], feed).into_response())
}

/// The finished runs with their Kings, the latest first.
#[utoipa::path(get, path = "/api/v1/runs", params(Paging),
    responses((status = 200, body = Page<FinishedRun>, description = "A page of runs")))]
async fn runs(mut snapshot: Snapshot, paging: Paging) -> Result<Json<Page<FinishedRun>>> {
    Ok(Json(list(&mut snapshot, paging, PAGE_SIZE).await?))
}

/// A run's King, segment winners, climbers and newcomers.
#[utoipa::path(get, path = "/api/v1/runs/{run}/summary", params(("run" = i32, Path), RevisionChoice),
    responses((status = 200, body = Summary, description = "The news of the run")))]
async fn summary(
    mut snapshot: Snapshot,
    Path(run): Path<i32>,
    Query(choice): Query<RevisionChoice>,
) -> Result<Json<Summary>> {
    let revision = public_revision(&mut snapshot, run, choice).await?;
    Ok(Json(Summary::load(&mut snapshot, &revision).await?))
}
