//! Challenges: whole bouts between any two warriors, unranked and unstored.

use std::{ops::BitOr, time::Instant};

use hill::{
    Fighter,
    challenge::{Challenge, Challenging, Playing},
};
use rayon::prelude::*;

use super::survey::{JOB_TIME, LONGEST};
use crate::{Client, Error, Result, Tournament, Work};

/// The longest melee of so many rounds takes some seconds.
const MOST_ROUNDS: u32 = 1000;

/// What a challenge is drawn from, and how long it is.
#[derive(Clone, Copy, PartialEq)]
pub struct Terms {
    pub seed: u64,
    pub rounds: u32,
}

impl Tournament {
    /// By default seed 1, as in `dynahill trace`, and the rounds of the hill's bouts.
    pub fn terms(&self, seed: Option<u64>, rounds: Option<u32>) -> Result<Terms> {
        let usual = self.settings.rules.rounds;
        let (rounds, most) = (rounds.unwrap_or(usual), MOST_ROUNDS.max(usual));
        if hill::Rules::check_rounds(rounds).is_err() || rounds > most {
            let cause = format!("the rounds must be an even number from 2 to {most}, not {rounds}");
            return Err(Error::Invalid(cause));
        }
        Ok(Terms { seed: seed.unwrap_or(1), rounds })
    }

    /// Fights the first of the pair against the second, as `dynahill bout` does.
    pub async fn challenge(
        &self,
        client: &Client,
        pair: [&Fighter; 2],
        terms: Terms,
    ) -> Result<Challenge> {
        let (jobs, began) = (self.jobs(client, Work::Fight)?, Instant::now());
        let mut challenging = Challenging::new(pair, terms.seed, terms.rounds)?;
        while began.elapsed() < LONGEST {
            let goes_on;
            (challenging, goes_on) = jobs.run(move || play_some(challenging)).await?;
            if !goes_on {
                return Ok(challenging.finish());
            }
        }
        Err(Error::TooLong(LONGEST))
    }
}

/// Also tells whether rounds may be left. An idle thread takes a melee's second series.
fn play_some(mut challenging: Challenging) -> (Challenging, bool) {
    let began = Instant::now();
    let play = |series: &mut Playing| {
        while series.play_round() {
            if began.elapsed() > JOB_TIME {
                return true;
            }
        }
        false
    };
    let goes_on = challenging.series().par_iter_mut().map(play).reduce(|| false, BitOr::bitor);
    (challenging, goes_on)
}
