//! One side hill: its settings, its table and its cross table.

use askama::Template;
use axum::{Json, routing::get};
use hill::side::{Lineup, Matches, Table};
use serde::Serialize;
use store::{ReadTx, SideCard, SideHill, SideHillState, site::Window};
use tournament::{Duel, SideStanding, SideSummary, side_standings};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{history::History, matches::MatchView, read};
use crate::{
    app::App,
    http::{Page, Paging, Path, Rendered, Result, render},
};

/// All the matches of a hill of 100.
const MATCHES_A_PAGE: u32 = 5000;
const ROWS_A_PAGE: u32 = 100;
/// A wider cross table could not be read. Each warrior's page has all of its matches.
const MOST_CROSSED: usize = 32;
const LATEST_EVENTS: i64 = 12;
const LATEST_KINGS: i64 = 12;

/// A side hill.
#[derive(Serialize, ToSchema)]
#[schema(as = SideHill)]
struct HillView {
    #[serde(flatten)]
    summary: SideSummary,
    /// Its members, the best first. That of a contest is empty until it is decided.
    table: Vec<SideStanding>,
    /// The challengers that wait, or a contest's sealed entries, in order of arrival.
    entries: Vec<SideCard>,
    /// A page of the matches between its members: the King's first, and then each next member's.
    matches: Vec<MatchView>,
    /// The number of that page, from 1.
    page: u32,
    /// The next page's number, if there are more matches.
    next_page: Option<u32>,
}

#[derive(Template)]
#[template(path = "hills/hill.html")]
struct HillPage {
    hill: SideSummary,
    table: Page<SideStanding>,
    entries: Vec<SideCard>,
    /// The first members, each with its duels against all of those.
    cross: Vec<(SideStanding, Vec<Option<Cell>>)>,
    /// The one match of a melee.
    melee: Option<Lineup>,
    history: History,
    site: String,
}

struct Cell {
    lineup: Lineup,
    duel: Duel,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/hills/{name}", get(page)).routes(routes!(hill))
}

/// A side hill's settings, its table, and the matches that the table is made of.
#[utoipa::path(get, path = "/api/v1/hills/{name}", operation_id = "side_hill",
    params(("name" = String, Path), Paging),
    responses((status = 200, body = HillView, description = "The side hill")))]
async fn hill(app: App, Path(name): Path<String>, paging: Paging) -> Result<Json<HillView>> {
    let (mut tx, hill) = read(&app, &name).await?;
    let (members, table) = side_standings(&mut tx, &hill).await?;
    let Window { skip, take } = paging.window(MATCHES_A_PAGE);
    let lineups = members.lineups().skip(skip as usize).take(take as usize).collect();
    let Page { items: lineups, page, next_page, .. } = paging.cut(MATCHES_A_PAGE, lineups);
    Ok(Json(HillView {
        summary: SideSummary::load(&mut tx, &hill).await?,
        table,
        entries: tx.side_queue(hill.id).await?,
        matches: MatchView::all(&mut tx, &hill, &lineups).await?,
        page,
        next_page,
    }))
}

async fn page(app: App, Path(name): Path<String>, paging: Paging) -> Rendered {
    let (mut tx, hill) = read(&app, &name).await?;
    let (members, table) = side_standings(&mut tx, &hill).await?;
    let crossed =
        if hill.rules.melee || table.len() < 2 { 0 } else { table.len().min(MOST_CROSSED) };
    let latest = Window { skip: 0, take: LATEST_EVENTS };
    render(&HillPage {
        cross: cross_table(&mut tx, &hill, (&members, &table[..crossed])).await?,
        melee: members.lineups().next().filter(|_| hill.rules.melee),
        table: paging.cut(ROWS_A_PAGE, paging.window(ROWS_A_PAGE).of(&table).to_vec()),
        entries: tx.side_queue(hill.id).await?,
        history: History::load(&mut tx, &hill, latest, LATEST_KINGS).await?,
        hill: SideSummary::load(&mut tx, &hill).await?,
        site: app.url(""),
    })
}

async fn cross_table(
    tx: &mut ReadTx,
    hill: &SideHill,
    (members, first): (&Table, &[SideStanding]),
) -> Result<Vec<(SideStanding, Vec<Option<Cell>>)>> {
    let rows = &members.rows()[..first.len()];
    let lineups: Vec<_> = Table::new(&hill.rules, rows.to_vec()).lineups().collect();
    let matches: Matches = tx.side_matches(hill.id, &lineups).await?;
    let cells = |own: u32| {
        let cell = |(other, standing): (&hill::side::Row, &SideStanding)| {
            let lineup = Lineup::new([own, other.warrior]);
            let duel = Duel::of(&hill.rules, own, (&lineup, matches.get(&lineup)?))?;
            Some(Cell { lineup, duel: Duel { name: standing.name.clone(), ..duel } })
        };
        rows.iter().zip(first).map(cell).collect()
    };
    Ok(first.iter().cloned().zip(rows.iter().map(|row| cells(row.warrior))).collect())
}
