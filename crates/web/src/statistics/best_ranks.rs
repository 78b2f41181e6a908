//! Each category's best rank over the runs.

use axum::Json;
use hill::Category;
use serde::Serialize;
use store::site::{BestRank, Card};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::span::Span;
use crate::{
    app::{App, Snapshot},
    http::{Query, Result},
};

/// The share of a chart's width and height that is kept free at each edge.
const MARGIN: f64 = 6.0;

/// How high each category stood after each run.
#[derive(Serialize, ToSchema)]
pub struct BestRanks {
    /// By run and category. A category without a warrior on the hill is left out.
    best_ranks: Vec<BestRank>,
    /// Each category's best warrior after the last of those runs, the highest first.
    champions: Vec<Card>,
}

/// A line in a square of 100 by 100. All charts have the same scale, on which each tenfold rank
/// is one step down.
pub struct Chart {
    pub category: Category,
    pub runs: [i32; 2],
    /// The SVG points of the line.
    pub line: String,
    /// Ranks 1, 10, 100 and so on, each with its height.
    pub marks: Vec<(i32, f64)>,
    /// Where the line ends.
    pub end: [f64; 2],
    /// The category's best warrior after the last run, and its rank.
    pub champion: Option<(Card, i32)>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(best_ranks))
}

/// Each category's best rank over the runs.
///
/// Of more than 60 runs it gives 60, evenly spaced from the first to the last.
#[utoipa::path(get, path = "/api/v1/statistics/best-ranks", params(Span),
    responses((status = 200, body = BestRanks, description = "The ranks")))]
async fn best_ranks(mut snapshot: Snapshot, Query(span): Query<Span>) -> Result<Json<BestRanks>> {
    Ok(Json(BestRanks::load(&mut snapshot, span).await?))
}

impl BestRanks {
    pub async fn load(snapshot: &mut Snapshot, span: Span) -> Result<Self> {
        let runs = span.runs(snapshot)?;
        let best_ranks = snapshot.tx.best_ranks(&runs).await?;
        let champions = snapshot.tx.champions(runs.last().copied().unwrap_or(0)).await?;
        Ok(Self { best_ranks, champions })
    }

    /// One for each category that has had a warrior on the hill.
    pub fn charts(&self) -> Vec<Chart> {
        Category::ALL.into_iter().filter_map(|category| self.chart(category)).collect()
    }

    fn chart(&self, category: Category) -> Option<Chart> {
        let (first, last) = (self.best_ranks.first()?.run, self.best_ranks.last()?.run);
        let lowest = self.best_ranks.iter().map(|it| it.rank).max()?.max(10);
        let place = |share: f64| (10.0 * (MARGIN + share * (100.0 - 2.0 * MARGIN))).round() / 10.0;
        let x = |run: i32| place(1.0 - f64::from(last - run) / f64::from((last - first).max(1)));
        let y = |rank: i32| place(f64::from(rank).ln() / f64::from(lowest).ln());
        let own = self.best_ranks.iter().filter(|it| it.category == category);
        let latest = own.clone().next_back()?;
        let champion = self.champions.iter().find(|card| card.category == category);
        Some(Chart {
            category,
            runs: [first, last],
            line: own.map(|it| format!("{},{} ", x(it.run), y(it.rank))).collect(),
            marks: (0..=lowest.ilog10())
                .map(|n| 10_i32.pow(n))
                .map(|rank| (rank, y(rank)))
                .collect(),
            end: [x(latest.run), y(latest.rank)],
            champion: champion.map(|card| (card.clone(), latest.rank)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tenfold_rank_is_one_step_down() {
        let ranks = [
            (3, Category::Nano, 100),
            (4, Category::Nano, 10),
            (4, Category::Icws88, 3),
            (5, Category::Nano, 1),
        ];
        let best_ranks = ranks.map(|(run, category, rank)| BestRank { run, category, rank }).into();
        let charts = BestRanks { best_ranks, champions: Vec::new() }.charts();
        assert_eq!(
            Vec::from_iter(charts.iter().map(|it| it.category)),
            [Category::Icws88, Category::Nano]
        );
        assert_eq!(charts[1].line, "6,94 50,50 94,6 ");
        assert_eq!(charts[1].marks, [(1, 6.0), (10, 50.0), (100, 94.0)]);
    }
}
