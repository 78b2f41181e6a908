//! A warrior's page, and its files.

mod bouts;
mod chart;
mod opponents;
mod profile;

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, response::Response, routing::get};
use hill::{Layout, Segment};
use store::{
    WarriorId,
    site::{CareerStep, Honour},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use self::{
    bouts::{RunChoice, RunOfWarrior},
    profile::Profile,
};
pub use self::{
    chart::Chart,
    opponents::{Meeting, OpponentQuery, choose_opponent},
    profile::{public, source_file},
};
use crate::{
    app::App,
    http::{Error, Page, Paging, Path, Query, Rendered, Result, render},
    ranking::sheet_url,
    relatives::RelativesView,
    runs::downloads::download,
    text::slug,
};

const TEXT: &str = "text/plain; charset=utf-8";
const CAREER_PAGE_SIZE: u32 = 500;
const LATEST_HONOURS: i64 = 6;

#[derive(Template)]
#[template(path = "warrior.html")]
struct WarriorPage {
    warrior: Profile,
    chart: Option<Chart>,
    run: Option<RunOfWarrior>,
    /// The runs that it fought in before and after that one.
    neighbours: [Option<i32>; 2],
    place: Option<Place>,
    latest_honours: Vec<Honour>,
    relatives: Option<RelativesView>,
}

/// Where a warrior stands on the sheets, which during a run are in that run's order.
struct Place {
    rank: i32,
    segment: Segment,
    /// The run under way, if it fights in it.
    run: Option<i32>,
    /// None if it has left the sheets with that run's intake.
    sheet_url: Option<String>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/warriors/{id}", get(page))
        .route("/warriors/{id}/source", get(source))
        .route("/load/{file}", get(load_file))
        .routes(routes!(warrior))
        .routes(routes!(career))
        .merge(bouts::routes())
}

async fn page(app: App, Path(id): Path<WarriorId>, Query(choice): Query<RunChoice>) -> Rendered {
    let (warrior, career, mut snapshot) = Profile::load(&app, id).await?;
    let run = RunOfWarrior::load(&mut snapshot, id, choice, &career).await?;
    let live = match snapshot.live().cloned() {
        Some(live) => snapshot.tx.lines_of(live.plan.id, &[id]).await?.pop().map(|it| (live, it)),
        None => None,
    };
    let runs = career.iter().map(|step| step.run);
    let runs = runs.chain(live.as_ref().map(|(live, _)| live.plan.id.run()));
    let shown = run.as_ref().map_or(0, |run| run.run);
    let neighbours = [runs.clone().rfind(|&it| it < shown), runs.clone().find(|&it| it > shown)];
    let place = |layout: Layout, rank: i32, run: Option<i32>| Place {
        rank,
        segment: layout.segment_of(rank as u32),
        run,
        sheet_url: (run.is_some() || snapshot.live().is_none()).then(|| sheet_url(layout, rank)),
    };
    let place = match live {
        Some((live, line)) => Some(place(live.layout(), line.rank, Some(live.plan.id.run()))),
        None => warrior.rank.map(|rank| place(snapshot.layout, rank, None)),
    };
    let chart = Chart::of(&[career], snapshot.layout);
    let latest_honours = snapshot.tx.honours_of(&[id], None, LATEST_HONOURS).await?;
    let fighter = snapshot.tx.fighters(&[id]).await?.remove(0);
    drop(snapshot);
    let relatives =
        RelativesView::load(&app, (&warrior.card.name, fighter), &warrior.relatives).await?;
    render(&WarriorPage { warrior, chart, run, neighbours, place, latest_honours, relatives })
}

async fn source(app: App, Path(id): Path<WarriorId>) -> Result<Response> {
    let mut tx = app.read().await?;
    let warrior = profile::public(&mut tx, id).await?;
    let source = source_file(&mut tx, &warrior).await?;
    Ok(download(TEXT, &format!("{id}-{}.red", slug(&warrior.name)), source))
}

/// `17.red`, or a nano's `17-80.red`, as `dynahill export` names them.
async fn load_file(app: App, Path(file): Path<String>) -> Result<Response> {
    let missing = || Error::not_found("there is no such load file");
    let stem = file.strip_suffix(".red").ok_or_else(missing)?;
    let (number, is_nano) = stem.strip_suffix("-80").map_or((stem, false), |it| (it, true));
    let mut tx = app.read().await?;
    let warrior = profile::public(&mut tx, number.parse().map_err(|_| missing())?).await?;
    let (large, nano) = profile::load_files(&mut tx, &warrior).await?;
    Ok(download(TEXT, &file, if is_nano { nano.ok_or_else(missing)? } else { large }))
}

/// A warrior: its texts, code, rank and records.
#[utoipa::path(get, path = "/api/v1/warriors/{id}", params(("id" = i32, Path)),
    responses((status = 200, body = Profile, description = "The warrior")))]
async fn warrior(app: App, Path(id): Path<WarriorId>) -> Result<Json<Profile>> {
    Ok(Json(Profile::load(&app, id).await?.0))
}

/// A warrior's rank and record in each finished run, the latest first.
#[utoipa::path(get, path = "/api/v1/warriors/{id}/career", params(("id" = i32, Path), Paging),
    responses((status = 200, body = Page<CareerStep>, description = "A page of its runs")))]
async fn career(
    app: App,
    Path(id): Path<WarriorId>,
    paging: Paging,
) -> Result<Json<Page<CareerStep>>> {
    let mut tx = app.read().await?;
    profile::public(&mut tx, id).await?;
    let mut career = tx.career(id).await?;
    career.reverse();
    Ok(Json(paging.cut(CAREER_PAGE_SIZE, paging.window(CAREER_PAGE_SIZE).of(&career).to_vec())))
}

impl WarriorPage {
    /// The length of a round against its own category.
    fn cycles(&self) -> u32 {
        hill::Format::of([self.warrior.card.category; 2]).settings(1).cycles
    }

    /// Its `;url`, if that is an address on the web.
    fn link(&self) -> Option<&str> {
        self.warrior.texts.as_ref()?.url.as_deref().filter(|url| {
            let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
            matches!(scheme.as_deref(), Some("http" | "https"))
        })
    }
}
