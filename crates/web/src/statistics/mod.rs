//! How evenly the categories fare, where the styles stand, and who has been King.

mod best_ranks;
mod span;
mod styles;

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, routing::get};
use hill::{Category, Segment};
use serde::Serialize;
use store::site::{Card, CategoryResult, FinishedRun, Share};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use self::{
    best_ranks::BestRanks,
    styles::{Chart, StyleHistory},
};
use crate::{
    app::{App, Snapshot},
    http::{Page, Paging, Rendered, Result, render},
    runs,
};

/// Enough to steady the figures, and few enough that they describe today's hill.
const RECENT_RUNS: i32 = 20;
const RUNS_OF_KINGS: u32 = 200;

/// The categories, compared.
#[derive(Serialize, ToSchema)]
struct Statistics {
    /// Of today's ranking.
    shares: Vec<Share>,
    /// The first and last run that `results` covers; null before any.
    runs: Option<[i32; 2]>,
    results: Vec<CategoryResult>,
}

#[derive(Template)]
#[template(path = "statistics.html")]
struct StatisticsPage {
    statistics: Statistics,
    best_ranks: Vec<best_ranks::Chart>,
    charts: Vec<Chart>,
    reigns: Vec<Reign>,
    kings: Page<FinishedRun>,
}

struct Reign {
    king: Card,
    runs: [i32; 2],
}

/// A part of a whole, for a table's cell.
pub struct Fraction {
    count: i64,
    of: i64,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/statistics", get(page))
        .routes(routes!(statistics))
        .merge(best_ranks::routes())
        .merge(styles::routes())
}

async fn page(mut snapshot: Snapshot, paging: Paging) -> Rendered {
    let runs = runs::list(&mut snapshot, paging, RUNS_OF_KINGS).await?;
    let reign = |runs: &[FinishedRun]| Reign {
        king: runs[0].king.clone(),
        runs: [runs[runs.len() - 1].run, runs[0].run],
    };
    let reigns = runs.items.chunk_by(|a, b| a.king.id == b.king.id).map(reign).collect();
    let statistics = Statistics::load(&mut snapshot).await?;
    let charts = StyleHistory::load(&mut snapshot, Default::default()).await?.charts();
    let best_ranks = BestRanks::load(&mut snapshot, Default::default()).await?.charts();
    render(&StatisticsPage { statistics, best_ranks, charts, reigns, kings: runs })
}

/// Each category's share of each segment, and its results against the others in the last 20 runs.
#[utoipa::path(get, path = "/api/v1/statistics",
    responses((status = 200, body = Statistics, description = "The figures")))]
async fn statistics(mut snapshot: Snapshot) -> Result<Json<Statistics>> {
    Ok(Json(Statistics::load(&mut snapshot).await?))
}

impl Statistics {
    async fn load(snapshot: &mut Snapshot) -> Result<Self> {
        let Some(latest) = snapshot.latest() else {
            return Ok(Self { shares: Vec::new(), runs: None, results: Vec::new() });
        };
        let (first, last) = ((latest.run() - RECENT_RUNS + 1).max(1), latest.run());
        let shares = snapshot.tx.shares(latest).await?;
        let results = snapshot.tx.category_results(first, last).await?;
        Ok(Self { shares, runs: Some([first, last]), results })
    }

    /// A category's warriors among those of a segment, or of the whole hill.
    fn share(&self, segment: Option<&Segment>, category: &Category) -> Fraction {
        let all = self.shares.iter().filter(|it| segment.is_none_or(|&one| one == it.segment));
        let sum = |sum, share: &Share| sum + i64::from(share.warriors);
        Fraction {
            count: all.clone().filter(|it| it.category == *category).fold(0, sum),
            of: all.fold(0, sum),
        }
    }

    /// A category's victories among its decided bouts against one other, or against all others.
    fn victories(&self, category: &Category, against: Option<&Category>) -> Fraction {
        let wins = |of: Category, over: Category| {
            let found =
                self.results.iter().find(|it| (it.category, it.opponent_category) == (of, over));
            found.map_or(0, |result| result.wins)
        };
        let is_meant =
            |other: &Category| other != category && against.is_none_or(|one| one == other);
        let others = Category::ALL.into_iter().filter(is_meant);
        let count = others.clone().map(|other| wins(*category, other)).sum();
        Fraction { count, of: count + others.map(|other| wins(other, *category)).sum::<i64>() }
    }
}

impl Fraction {
    fn percent(&self) -> i64 {
        (200 * self.count + self.of) / (2 * self.of).max(1)
    }

    /// A CSS class for how far a share of victories lies from a half.
    fn css_class(&self) -> &'static str {
        match self.percent() {
            ..35 => "far below",
            35..45 => "below",
            45..=55 => "",
            56..=65 => "above",
            66.. => "far above",
        }
    }
}
