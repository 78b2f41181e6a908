//! Fighting the bouts of a trial or a comparison, in short jobs.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use hill::{
    Fighter, Layout,
    challenge::Challenge,
    forecast::{Form, Survey},
    trial::ROUNDS,
};
use rayon::prelude::*;
use serde::Serialize;
use store::{RevisionId, WarriorId, site::Card};
use style::Style;

use super::TrialBout;
use crate::{Client, Error, Result, Tournament, Work};

/// A job begins no bout after this, so that other clients soon have their turn.
pub(crate) const JOB_TIME: Duration = Duration::from_millis(60);
/// For all the jobs of one request, with the waits for their turns.
pub(crate) const LONGEST: Duration = Duration::from_secs(60);

/// How far a trial or a comparison has come.
#[derive(Clone, Copy, Debug, Default, Serialize, utoipa::ToSchema)]
pub struct TrialProgress {
    /// How many opponents have been fought.
    pub fought: usize,
    /// How many there will be. A warrior whose bouts are long meets fewer, so it may change.
    pub planned: usize,
}

/// A finished survey, with each warrior's bouts from the top of the hill down.
pub(super) struct Surveyed {
    pub survey: Survey,
    pub layout: Layout,
    pub bouts: Vec<Vec<TrialBout>>,
}

struct Opponent {
    rank: u32,
    card: Card,
    style: Option<Style>,
    form: Form,
    fighter: Fighter,
}

/// An opponent, and each warrior's bout against it.
type Fought = (Opponent, Vec<Challenge>);

impl Tournament {
    /// Fights each of `warriors` against the same opponents, with the same draws.
    pub(super) async fn survey(
        &self,
        client: &Client,
        warriors: Vec<Fighter>,
        report: impl Fn(TrialProgress),
    ) -> Result<Surveyed> {
        let (jobs, began) = (self.jobs(client, Work::Fight)?, Instant::now());
        let mut tx = self.store.read().await?;
        let latest = tx.latest_revision().await?.map(|latest| latest.plan);
        let revision = latest.as_ref().map(|plan| plan.id);
        let order = tx.order_after(revision).await?;
        drop(tx);
        if order.len() < hill::MIN_WARRIORS as usize {
            let cause = "the hill has no ranking yet to try a warrior against";
            return Err(Error::Conflict(cause.to_owned()));
        }
        let rules = latest.map_or(self.settings.rules, |plan| plan.rules);
        let layout = Layout { warriors: order.len() as u32, segment_size: rules.segment_size };
        let mut survey = Survey::new(layout, rules.rounds, warriors.len());
        let (mut bouts, shared) = (vec![Vec::new(); warriors.len()], Arc::new(warriors));
        loop {
            let ranks = survey.next_wave();
            if ranks.is_empty() {
                bouts.iter_mut().for_each(|own| own.sort_by_key(|bout: &TrialBout| bout.rank));
                return Ok(Surveyed { survey, layout, bouts });
            }
            let mut waiting = self.opponents(revision, &order, &ranks).await?;
            while !waiting.is_empty() {
                if began.elapsed() > LONGEST {
                    return Err(Error::TooLong(LONGEST));
                }
                let warriors = Arc::clone(&shared);
                let (fought, rest) = jobs.run(move || fight_some(&warriors, waiting)).await??;
                waiting = rest;
                for (opponent, challenges) in fought {
                    survey.add(opponent.form, &challenges);
                    for (own, challenge) in bouts.iter_mut().zip(&challenges) {
                        own.push(opponent.row(layout, challenge));
                    }
                }
                report(TrialProgress { fought: bouts[0].len(), planned: survey.planned() });
            }
        }
    }

    /// `order` is the ranking after `revision`.
    async fn opponents(
        &self,
        revision: Option<RevisionId>,
        order: &[WarriorId],
        ranks: &[u32],
    ) -> Result<Vec<Opponent>> {
        let ids: Vec<_> = ranks.iter().map(|&rank| order[rank as usize - 1]).collect();
        let mut tx = self.store.read().await?;
        let forms = match revision {
            Some(revision) => tx.forms(revision, &ids).await?,
            None => HashMap::new(),
        };
        let (styles, cards) = (tx.styles(&ids).await?, tx.cards(&ids).await?);
        let all = ranks.iter().zip(cards).zip(tx.fighters(&ids).await?);
        let opponents = all.map(|((&rank, card), fighter)| {
            let untried = Form { rank: rank.into(), victories: 0.5 };
            let form = forms.get(&card.id).copied().unwrap_or(untried);
            Opponent { rank, style: styles.get(&card.id).copied(), card, form, fighter }
        });
        Ok(opponents.collect())
    }
}

/// Fights the first opponents, and gives back the rest. Threads that no other client needs help.
fn fight_some(
    warriors: &[Fighter],
    mut opponents: Vec<Opponent>,
) -> Result<(Vec<Fought>, Vec<Opponent>)> {
    let began = Instant::now();
    let in_time = |&(index, _): &(usize, _)| index == 0 || began.elapsed() < JOB_TIME;
    let fight = |(index, opponent): (usize, &Opponent)| {
        // A rank as the seed tells nothing of a run's, and lets an author fight the bout again.
        let (other, seed) = (&opponent.fighter, opponent.rank.into());
        let bouts = warriors.iter().map(|own| Challenge::fight([own, other], seed, ROUNDS));
        Ok((index, bouts.collect::<Result<_, _>>()?))
    };
    let begun = opponents.iter().enumerate().take_while(in_time).fuse();
    let fought: BTreeMap<_, _> = begun.par_bridge().map(fight).collect::<Result<_>>()?;
    let rest = opponents.split_off(fought.len());
    Ok((opponents.into_iter().zip(fought.into_values()).collect(), rest))
}

impl Opponent {
    fn row(&self, layout: Layout, challenge: &Challenge) -> TrialBout {
        TrialBout {
            opponent: self.card.id,
            name: self.card.name.clone(),
            category: self.card.category,
            style: self.style,
            rank: self.rank,
            segment: layout.segment_of(self.rank),
            seed: challenge.seed,
            wins: challenge.wins(),
            losses: challenge.losses(),
            ties: challenge.ties(),
            worth: challenge.worth(),
            won: challenge.is_won(),
            decided_by: challenge.decided_by(),
        }
    }
}
