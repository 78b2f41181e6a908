//! Careers as lines through the segments. Positions are percentages, so that it fits any width.

use hill::{Layout, Segment};
use store::site::CareerStep;

/// Beyond this many runs, dots would hide the line.
const MOST_DOTS: usize = 60;
/// The share of the width that is kept free at either end.
const MARGIN: f64 = 2.0;

pub struct Chart {
    pub bands: Vec<Band>,
    /// The SVG points of each line, which begins where its warrior joined.
    pub lines: Vec<String>,
    /// One short career has a dot for each run. Otherwise each line has one at its end.
    pub dots: Vec<Dot>,
    pub runs: [i32; 2],
}

pub struct Band {
    pub segment: Segment,
    pub first_rank: u32,
    pub top: f64,
    pub height: f64,
}

pub struct Dot {
    pub step: CareerStep,
    pub x: f64,
    pub y: f64,
}

impl Chart {
    /// It spans the segments that the warriors have stood in, with today's borders.
    pub fn of(careers: &[Vec<CareerStep>], today: Layout) -> Option<Self> {
        let places = |career: &Vec<CareerStep>| {
            let start = career.first().map(|first| (first.run - 1, first.rank as u32));
            let later = career.iter().map(|step| (step.run, step.next_rank as u32));
            start.into_iter().chain(later).collect::<Vec<_>>()
        };
        let lines: Vec<_> = careers.iter().map(places).collect();
        let (runs, ranks): (Vec<_>, Vec<_>) = lines.iter().flatten().copied().unzip();
        let (first, last) = (runs.iter().min()? + 1, *runs.iter().max()?);
        let (best, worst) = (*ranks.iter().min()?, *ranks.iter().max()?);
        let layout = Layout { warriors: today.warriors.max(worst), ..today };
        let visited = |(_, ranks): &(_, std::ops::RangeInclusive<u32>)| {
            best <= *ranks.end() && *ranks.start() <= worst
        };
        let segments: Vec<_> = layout.segments().filter(visited).collect();
        let (top, bottom) = (*segments.first()?.1.start(), *segments.last()?.1.end());

        let per_rank = 100.0 / f64::from(bottom - top + 1);
        let per_run = (100.0 - 2.0 * MARGIN) / f64::from(last - first + 1);
        let x = |run: i32| round(MARGIN + f64::from(run - first + 1) * per_run);
        let y = |rank: u32| round((f64::from(rank - top) + 0.5) * per_rank);
        let bands = segments.into_iter().map(|(segment, ranks)| Band {
            segment,
            first_rank: *ranks.start(),
            top: round(f64::from(ranks.start() - top) * per_rank),
            height: round(ranks.count() as f64 * per_rank),
        });
        let dot = |&step: &CareerStep| Dot { step, x: x(step.run), y: y(step.next_rank as u32) };
        let dots = match careers {
            [career] if career.len() <= MOST_DOTS => career.iter().map(dot).collect(),
            _ => careers.iter().filter_map(|career| career.last()).map(dot).collect(),
        };
        let points = |places: &Vec<(i32, u32)>| {
            places.iter().map(|&(run, rank)| format!("{},{} ", x(run), y(rank))).collect()
        };
        Some(Self {
            bands: bands.collect(),
            lines: lines.iter().map(points).collect(),
            dots,
            runs: [first, last],
        })
    }

    /// Where the dot at the end of a career's line is.
    pub fn end_of(&self, line: &usize) -> Option<&Dot> {
        if self.lines.len() == 1 { self.dots.last() } else { self.dots.get(*line) }
    }
}

fn round(percent: f64) -> f64 {
    (percent * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_runs_through_the_segments_that_were_visited() {
        let step = |run, rank, next_rank| CareerStep {
            run,
            rank,
            segment: Segment::Juryo,
            wins: 9,
            next_rank,
        };
        let layout = Layout { warriors: 200, segment_size: 50 };
        let chart = Chart::of(&[vec![step(7, 150, 100), step(8, 100, 51)]], layout).unwrap();
        assert_eq!(chart.lines, ["2,99.5 50,49.5 98,0.5 "]);
        let bands: Vec<_> = chart.bands.iter().map(|it| (it.segment, it.top, it.height)).collect();
        assert_eq!(bands, [(Segment::Juryo, 0.0, 50.0), (Segment::Makushita, 50.0, 50.0)]);

        let both = [vec![step(8, 51, 150)], vec![step(7, 150, 100), step(8, 100, 51)]];
        assert_eq!(Chart::of(&both, layout).unwrap().lines, ["50,0.5 98,99.5 ", &chart.lines[0]]);
    }
}
