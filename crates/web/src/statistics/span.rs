//! The runs that a history covers.

use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::Snapshot,
    http::{Error, Result},
};

/// A longer history is thinned out, so that its length costs nothing.
const MOST_RUNS: u32 = 60;

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Span {
    /// The first run; by default run 1.
    from: Option<u32>,
    /// The last run; by default the latest.
    to: Option<u32>,
}

impl Span {
    pub fn runs(self, snapshot: &Snapshot) -> Result<Vec<i32>> {
        let Self { from, to } = self;
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from > to) {
            return Err(Error::invalid(format!("`from` is {from}, which is after `to`, {to}")));
        }
        let last = to.unwrap_or(u32::MAX).min(snapshot.latest_run() as u32);
        Ok(spaced_runs(from.unwrap_or(1).max(1), last))
    }
}

fn spaced_runs(first: u32, last: u32) -> Vec<i32> {
    let Some(span) = last.checked_sub(first) else { return Vec::new() };
    let steps = span.min(MOST_RUNS - 1);
    (0..=steps).map(|step| (first + span * step / steps.max(1)) as i32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_is_thinned_out_and_keeps_its_ends() {
        assert_eq!([spaced_runs(1, 0), spaced_runs(4, 4)], [vec![], vec![4]]);
        assert_eq!(spaced_runs(1, 60), Vec::from_iter(1..=60));
        let runs = spaced_runs(1, 1000);
        assert_eq!((runs.len(), runs[0], runs[1], runs[59]), (60, 1, 17, 1000));
    }
}
