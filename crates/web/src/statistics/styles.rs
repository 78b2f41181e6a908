//! The styles' shares of each segment over the runs.

use axum::Json;
use hill::Segment;
use serde::Serialize;
use store::site::StyleShare;
use style::Style;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Fraction, span::Span};
use crate::{
    app::{App, Snapshot},
    http::{Query, Result},
};

/// Where the styles stood after each run.
#[derive(Serialize, ToSchema)]
pub struct StyleHistory {
    /// By run, segment and style. A run whose styles are still being counted is left out.
    shares: Vec<StyleShare>,
}

/// Layers that fill a square of 100 by 100, with the runs from left to right.
pub struct Chart {
    /// None for the whole hill.
    pub segment: Option<Segment>,
    pub runs: [i32; 2],
    pub layers: Vec<Layer>,
}

pub struct Layer {
    pub style: Style,
    /// The SVG points of a shape that reaches to the bottom. The next layer covers the part below.
    pub outline: String,
    /// Its share after the last run.
    pub latest: Fraction,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(style_shares))
}

/// Each style's share of each segment over the runs.
///
/// Of more than 60 runs it gives 60, evenly spaced from the first to the last.
#[utoipa::path(get, path = "/api/v1/statistics/styles", params(Span),
    responses((status = 200, body = StyleHistory, description = "The shares")))]
async fn style_shares(
    mut snapshot: Snapshot,
    Query(span): Query<Span>,
) -> Result<Json<StyleHistory>> {
    Ok(Json(StyleHistory::load(&mut snapshot, span).await?))
}

impl StyleHistory {
    pub async fn load(snapshot: &mut Snapshot, span: Span) -> Result<Self> {
        let runs = span.runs(snapshot)?;
        Ok(Self { shares: snapshot.tx.style_shares(&runs).await? })
    }

    /// One for each segment that has had warriors, and one for the whole hill.
    pub fn charts(&self) -> Vec<Chart> {
        let parts = Segment::ALL.into_iter().map(Some).chain([None]);
        parts.filter_map(|segment| self.chart(segment)).collect()
    }

    fn chart(&self, segment: Option<Segment>) -> Option<Chart> {
        let mut columns: Vec<(i32, [i64; Style::ALL.len()])> = Vec::new();
        for share in self.shares.iter().filter(|it| segment.is_none_or(|one| one == it.segment)) {
            if columns.last().is_none_or(|&(run, _)| run != share.run) {
                columns.push((share.run, Default::default()));
            }
            columns.last_mut()?.1[share.style as usize] += i64::from(share.warriors);
        }
        let (&(first, _), &(last, latest)) = (columns.first()?, columns.last()?);
        // A single run has no width of its own.
        if first == last {
            columns.push((last + 1, latest));
        }
        let layer = |style: Style| {
            let points = columns.iter().map(|(run, counts)| {
                let above: i64 = counts[..style as usize].iter().sum();
                let x = percent((run - first).into(), (last - first).max(1).into());
                format!("{x},{} ", percent(above, counts.iter().sum()))
            });
            let outline = points.collect::<String>() + "100,100 0,100";
            let latest = Fraction { count: latest[style as usize], of: latest.iter().sum() };
            Layer { style, outline, latest }
        };
        let was_seen = |style: &Style| columns.iter().any(|(_, it)| it[*style as usize] > 0);
        let layers = Style::ALL.into_iter().filter(was_seen).map(layer).collect();
        Some(Chart { segment, runs: [first, last], layers })
    }
}

fn percent(part: i64, whole: i64) -> f64 {
    (1000.0 * part as f64 / whole as f64).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layer_begins_where_those_above_it_end() {
        let shares = [(3, Style::Paper, 1), (3, Style::Stone, 3), (5, Style::Paper, 4)];
        let segment = Segment::Juryo;
        let shares =
            shares.map(|(run, style, warriors)| StyleShare { run, segment, style, warriors });
        let charts = StyleHistory { shares: shares.into() }.charts();
        assert_eq!(Vec::from_iter(charts.iter().map(|it| it.segment)), [Some(segment), None]);
        let layers = charts[0].layers.iter().map(|it| (it.style, &*it.outline, it.latest.count));
        assert_eq!(
            Vec::from_iter(layers),
            [
                (Style::Paper, "0,0 100,0 100,100 0,100", 4),
                (Style::Stone, "0,25 100,100 100,100 0,100", 0)
            ]
        );
    }
}
