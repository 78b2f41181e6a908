//! A stretch of today's ranking as load files, for `dynahill benchmark` and `dynahill tune`.

use std::ops::RangeInclusive;

use askama::Template;
use axum::{http::StatusCode, response::Response};
use hill::{Layout, Segment};
use serde::Deserialize;
use serde_json::json;
use store::site::{Card, Order, Window};
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::archive::Archive;
use crate::{
    app::{App, Snapshot},
    http::{Error, Query, Rendered, Result, render},
    text::slug,
};

/// How many warriors a set has whose size is not given.
const USUAL_SIZE: u32 = 20;
const AT_A_TIME: usize = 250;

/// At most one of these is given.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// The best so many, or all if the hill has fewer. The default is the top 20.
    top: Option<u32>,
    /// A whole segment, in any letter case.
    segment: Option<String>,
    /// The 20 warriors nearest to this rank.
    around: Option<u32>,
}

#[derive(Template)]
#[template(path = "practice.html")]
struct PracticePage {
    layout: Layout,
    site: String,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(opponents))
}

/// The page that offers the sets.
pub async fn page(app: App, snapshot: Snapshot) -> Rendered {
    render(&PracticePage { layout: snapshot.layout, site: app.url("") })
}

/// A set of opponents from today's ranking.
///
/// The archive has one folder, with a load file `RANK-ID-NAME.red` for each warrior. Its `set.json`
/// gives the `run` that ranked them, the `rounds` of a bout, and for each of the `opponents` the
/// `rank`, `warrior` and `file`.
#[utoipa::path(get, path = "/api/v1/opponents.tar.gz", params(Choice),
    responses((status = 200, body = String, content_type = "application/gzip", description = "The set")))]
async fn opponents(
    app: App,
    Query(choice): Query<Choice>,
    mut snapshot: Snapshot,
) -> Result<Response> {
    let (title, ranks) = choice.ranks(snapshot.layout)?;
    let folder = format!("dynahill-{title}");
    let order = snapshot.latest().map_or(Order::Founding, Order::After);
    let all = Window { skip: 0, take: snapshot.layout.warriors.into() };
    let lines = snapshot.tx.lines(order, ranks.clone(), None, all).await?;
    // Names of one width sort by rank.
    let width = ranks.end().to_string().len();
    let ranked: Vec<_> = ranks.zip(lines).map(|(rank, line)| (rank, line.warrior)).collect();

    // Not the present time: a set keeps its bytes, and so its ETag, until it changes.
    let time = snapshot.status.latest.as_ref().and_then(|latest| latest.finished_at);
    let (mut archive, mut listed) = (Archive::new(time.unwrap_or_default()), Vec::new());
    for chunk in ranked.chunks(AT_A_TIME) {
        let ids: Vec<_> = chunk.iter().map(|(_, card)| card.id).collect();
        let (codes, mut files) = (snapshot.tx.codes(&ids).await?, Vec::new());
        for (rank, card) in chunk {
            let file = format!("{rank:0width$}-{}-{}.red", card.id, slug(&card.name));
            listed.push(json!({ "rank": rank, "warrior": card.id, "file": file }));
            files.push((format!("{folder}/{file}"), card.clone()));
        }
        let written = move |(path, Card { id, name, author, .. })| {
            (path, codes[&id].fighter.load_file(&name, &author))
        };
        archive = archive.with(files.into_iter().map(written)).await?;
    }
    let rounds = app.tournament.settings().rules.rounds;
    let index = json!({ "run": snapshot.latest_run(), "rounds": rounds, "opponents": listed });
    let archive = archive.with([(format!("{folder}/set.json"), format!("{index:#}\n"))]).await?;
    archive.download(&format!("{folder}.tar.gz"))
}

impl Choice {
    /// The set's name and its ranks.
    fn ranks(self, layout: Layout) -> Result<(String, RangeInclusive<u32>)> {
        let last = layout.warriors;
        if last == 0 {
            return Err(Error::new(
                StatusCode::CONFLICT,
                "conflict",
                "the hill has no ranking yet",
            ));
        }
        match (self.top, self.segment, self.around) {
            (Some(0), None, None) => Err(Error::invalid("`top` must be at least 1")),
            (top, None, None) => {
                let top = top.unwrap_or(USUAL_SIZE).min(last);
                Ok((format!("top-{top}"), 1..=top))
            }
            (None, Some(name), None) => {
                let segment = Segment::parse(&name).ok_or_else(|| {
                    let names = Segment::ALL.map(Segment::name).join(", ");
                    Error::invalid(format!("there is no such segment; they are {names}"))
                })?;
                let ranks = layout.ranks(segment).ok_or_else(|| {
                    let bottom = layout.bottom();
                    Error::invalid(format!("the hill ends with {bottom}, above {segment}"))
                })?;
                Ok((slug(segment.name()), ranks))
            }
            (None, None, Some(rank)) if (1..=last).contains(&rank) => {
                let end = (rank + USUAL_SIZE / 2).max(USUAL_SIZE).min(last);
                Ok((format!("around-{rank}"), end.saturating_sub(USUAL_SIZE) + 1..=end))
            }
            (None, None, Some(rank)) => {
                Err(Error::invalid(format!("there is no rank {rank}; the ranks are 1 to {last}")))
            }
            _ => Err(Error::invalid("give only one of `top`, `segment` and `around`")),
        }
    }
}
