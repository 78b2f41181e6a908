//! The whole hill in one reply: a run's record, a ranking as CSV, and all sources.

use axum::{
    Json,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::get,
};
use csv::{Terminator, WriterBuilder};
use hill::{DAYS, Layout};
use serde::{Deserialize, Serialize};
use store::{
    ReadTx, Warrior, WarriorId,
    site::{Card, Line, Order, Window},
};
use tokio::task::spawn_blocking;
use tournament::Record;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{archive::Archive, opponents};
use crate::{
    app::{App, Snapshot},
    http::{Error, Path, Query, Result},
    ranking::{RevisionChoice, public_revision},
    text::slug,
    warriors::source_file,
};

const CSV: &str = "text/csv; charset=utf-8";
const CSV_COLUMNS: &str = "rank,segment,warrior,name,author,category,wins,losses,previous_rank";

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CsvOptions {
    /// Begin with a byte order mark, without which Excel misreads names that are not ASCII.
    #[serde(default)]
    bom: bool,
}

impl CsvOptions {
    pub fn download(self, file_name: &str, table: &str) -> Response {
        download(CSV, file_name, format!("{}{table}", if self.bom { "\u{feff}" } else { "" }))
    }
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/sources.tar.gz", get(sources))
        .routes(routes!(record))
        .routes(routes!(ranking_csv))
        .routes(routes!(run_csv))
        .merge(opponents::routes())
}

/// A finished run's record, with every standing and bout.
#[utoipa::path(get, path = "/api/v1/runs/{run}", params(("run" = i32, Path), RevisionChoice),
    responses((status = 200, body = Record, description = "The record")))]
async fn record(
    app: App,
    Path(run): Path<i32>,
    Query(choice): Query<RevisionChoice>,
) -> Result<Response> {
    let record = app.tournament.record(run, choice.revision).await?;
    spawn_blocking(move || Json(record).into_response()).await.map_err(Error::fault)
}

/// Today's whole ranking as CSV.
#[utoipa::path(get, path = "/api/v1/ranking.csv", params(CsvOptions),
    responses((status = 200, body = String, content_type = "text/csv", description = "The ranking")))]
async fn ranking_csv(
    mut snapshot: Snapshot,
    Query(options): Query<CsvOptions>,
) -> Result<Response> {
    let order = snapshot.latest().map_or(Order::Founding, Order::After);
    Ok(options.download("ranking.csv", &as_csv(&mut snapshot.tx, order, snapshot.layout).await?))
}

/// The whole ranking after a finished run, as CSV.
#[utoipa::path(get, path = "/api/v1/runs/{run}/ranking.csv",
    params(("run" = i32, Path), RevisionChoice, CsvOptions),
    responses((status = 200, body = String, content_type = "text/csv", description = "The ranking")))]
async fn run_csv(
    mut snapshot: Snapshot,
    Path(run): Path<i32>,
    Query(choice): Query<RevisionChoice>,
    Query(options): Query<CsvOptions>,
) -> Result<Response> {
    let revision = public_revision(&mut snapshot, run, choice).await?;
    if revision.finished_at.is_none() {
        return Err(Error::not_found(format!("run {run} is still under way")));
    }
    let order = Order::After(revision.plan.id);
    let table = as_csv(&mut snapshot.tx, order, revision.layout()).await?;
    Ok(options.download(&format!("ranking-{run}.csv"), &table))
}

async fn as_csv(tx: &mut ReadTx, order: Order, layout: Layout) -> Result<String> {
    let all = Window { skip: 0, take: layout.warriors.into() };
    let row = |(rank, line): (u32, Line)| {
        let Card { id, name, author, category, .. } = line.warrior;
        let warrior = (rank, layout.segment_of(rank), id, guarded(name), guarded(author), category);
        let result = line.wins.map(|wins| [wins.into(), DAYS as i32 - i32::from(wins), line.rank]);
        (warrior, result.map_or([None; 3], |numbers| numbers.map(Some)))
    };
    let lines = tx.lines(order, 1..=layout.warriors, None, all).await?;
    csv_text(CSV_COLUMNS, (1..).zip(lines).map(row))
}

/// The `columns` have commas between them.
pub fn csv_text(columns: &str, rows: impl Iterator<Item = impl Serialize>) -> Result<String> {
    let mut table = WriterBuilder::new()
        .has_headers(false)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    table.write_record(columns.split(',')).map_err(Error::fault)?;
    for row in rows {
        table.serialize(row).map_err(Error::fault)?;
    }
    String::from_utf8(table.into_inner().map_err(Error::fault)?).map_err(Error::fault)
}

/// A text that no spreadsheet takes for a formula.
pub fn guarded(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text }
}

async fn sources(app: App) -> Result<Response> {
    const AT_A_TIME: i64 = 250;
    let (mut tx, mut last) = (app.read().await?, WarriorId(0));
    let mut archive = Archive::new(tx.hill().await?.now);
    loop {
        let mut sources = tx.published(last, AT_A_TIME).await?;
        let Some(source) = sources.last() else { break };
        last = source.id;
        for warrior in &mut sources {
            warrior.source = source_file(&mut tx, warrior).await?;
        }
        // The folders are named as `dynahill pool import` reads them.
        let file = |Warrior { id, name, category, source, .. }| {
            (format!("dynahill/{category}/{id}-{}.red", slug(&name)), source)
        };
        archive = archive.with(sources.into_iter().map(file)).await?;
    }
    archive.download("dynahill-sources.tar.gz")
}

/// `file_name` must be plain ASCII, as [`slug`] makes it.
pub fn download(kind: &str, file_name: &str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &disposition)], body).into_response()
}
