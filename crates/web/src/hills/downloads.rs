//! A side hill in one reply: its results as CSV, all its sources, and its members as opponents.

use axum::{response::Response, routing::get};
use serde::Deserialize;
use serde_json::json;
use store::{Published, ReadTx, SideHill, WarriorId};
use tournament::{SideStanding, side_standings};
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{matches::MatchView, read};
use crate::{
    app::App,
    http::{Error, Path, Query, Result},
    runs::{
        archive::Archive,
        downloads::{CsvOptions, csv_text, guarded},
    },
    text::slug,
};

const RESULT_COLUMNS: &str =
    "rank,warrior,name,author,score,win_percent,loss_percent,tie_percent,age,twin";
const MATCH_COLUMNS: &str = "warriors,wins,ties,points,command";
const AT_A_TIME: usize = 250;
const USUAL_OPPONENTS: u32 = 100;
/// All those of the largest contest. The API pages through any number.
const MOST_MATCHES: usize = 125_000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// The best so many, or all if the hill has fewer. The default is 100.
    top: Option<u32>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/hills/{name}/results.csv", get(results))
        .route("/hills/{name}/sources.tar.gz", get(sources))
        .routes(routes!(opponents))
}

async fn results(
    app: App,
    Path(name): Path<String>,
    Query(options): Query<CsvOptions>,
) -> Result<Response> {
    let (mut tx, hill) = unsealed(&app, &name).await?;
    let (_, table) = side_standings(&mut tx, &hill).await?;
    Ok(options.download(&format!("{}-results.csv", hill.name), &results_csv(&table)?))
}

/// The results and the matches, with each member's source and load file.
async fn sources(app: App, Path(name): Path<String>) -> Result<Response> {
    let (mut tx, hill) = unsealed(&app, &name).await?;
    let (members, table) = side_standings(&mut tx, &hill).await?;
    let lineups: Vec<_> = members.lineups().take(MOST_MATCHES).collect();
    let matches = MatchView::all(&mut tx, &hill, &lineups).await?;
    let tables = [("results", results_csv(&table)?), ("matches", matches_csv(&matches)?)];
    let tables = tables.map(|(file, text)| (format!("{}/{file}.csv", hill.name), text));
    let mut archive = Archive::new(tx.hill().await?.now).with(tables).await?;
    for ids in numbers(&table).chunks(AT_A_TIME) {
        let folder = hill.name.clone();
        let files = move |warrior: Published| {
            let (id, name) = (warrior.card.id, slug(&warrior.card.name));
            let load_file = (format!("{folder}/load/{id}.red"), warrior.load_file());
            [load_file, (format!("{folder}/sources/{id}-{name}.red"), warrior.source)]
        };
        archive =
            archive.with(tx.side_published(&hill, ids).await?.into_iter().flat_map(files)).await?;
    }
    archive.download(&format!("{}.tar.gz", hill.name))
}

/// A side hill's best members as a set of opponents.
///
/// It is laid out as `/api/v1/opponents.tar.gz` is. Its `set.json` has the hill's `rules`, and no `run`.
#[utoipa::path(get, path = "/api/v1/hills/{name}/opponents.tar.gz", operation_id = "side_opponents",
    params(("name" = String, Path), Choice),
    responses((status = 200, body = String, content_type = "application/gzip", description = "The set")))]
async fn opponents(
    app: App,
    Path(name): Path<String>,
    Query(choice): Query<Choice>,
) -> Result<Response> {
    let (mut tx, hill) = unsealed(&app, &name).await?;
    let mut ids = numbers(&side_standings(&mut tx, &hill).await?.1);
    ids.truncate(choice.top.unwrap_or(USUAL_OPPONENTS) as usize);
    if choice.top == Some(0) {
        return Err(Error::invalid("`top` must be at least 1"));
    } else if ids.is_empty() {
        return Err(tournament::Error::Conflict(format!("{} has no members yet", hill.name)).into());
    }
    let (folder, width) = (format!("{}-top-{}", hill.name, ids.len()), ids.len().to_string().len());
    // Not the present time: a set keeps its bytes, and so its ETag, until it changes.
    let (mut archive, mut listed) = (Archive::new(hill.opened_at), Vec::new());
    for ids in ids.chunks(AT_A_TIME) {
        let mut files = Vec::new();
        for warrior in tx.side_published(&hill, ids).await? {
            let (rank, id) = (listed.len() + 1, warrior.card.id);
            let file = format!("{rank:0width$}-{id}-{}.red", slug(&warrior.card.name));
            listed.push(json!({ "rank": rank, "warrior": id, "file": file }));
            files.push((format!("{folder}/{file}"), warrior.load_file()));
        }
        archive = archive.with(files).await?;
    }
    let index = json!({ "rounds": hill.rules.rounds, "rules": hill.rules, "opponents": listed });
    let archive = archive.with([(format!("{folder}/set.json"), format!("{index:#}\n"))]).await?;
    archive.download(&format!("{folder}.tar.gz"))
}

async fn unsealed(app: &App, name: &str) -> Result<(ReadTx, SideHill)> {
    let (tx, hill) = read(app, name).await?;
    if hill.is_sealed() {
        let cause = format!("the entries of {} are sealed until it is decided", hill.name);
        return Err(tournament::Error::Conflict(cause).into());
    }
    Ok((tx, hill))
}

fn numbers(table: &[SideStanding]) -> Vec<WarriorId> {
    table.iter().filter_map(|line| line.warrior).collect()
}

fn results_csv(table: &[SideStanding]) -> Result<String> {
    let row = |line: &SideStanding| {
        let figures = [line.score, line.wins, line.losses, line.ties].map(|it| format!("{it:.3}"));
        let names = [&line.name, &line.author].map(|text| guarded(text.clone()));
        (line.rank, line.warrior, names, figures, line.age, line.twin)
    };
    csv_text(RESULT_COLUMNS, table.iter().map(row))
}

/// A list has blanks between its numbers, in load order.
fn matches_csv(matches: &[MatchView]) -> Result<String> {
    let list = |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let row = |it: &MatchView| {
        // A spreadsheet would take `12-7` for a date, and `-b` for a formula.
        let command = format!("pmars {}", it.pmars_options);
        (it.id.replace('-', " "), list(&it.wins), it.ties, list(&it.points), command)
    };
    csv_text(MATCH_COLUMNS, matches.iter().map(row))
}
