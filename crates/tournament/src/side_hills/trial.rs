//! A test: a whole challenge of a side hill, of which nothing is stored.

use std::{collections::HashMap, time::Instant};

use anyhow::Context;
use hill::{
    Seed,
    entry::Entry,
    side::{Change, Lineup, Match, Matches, Playing, Rules, Table},
};
use rayon::prelude::*;
use redcode::Warrior;
use store::SideHill;

use super::{Duel, SideResult, decide::decide, duels, fighting::loaded, results::Members};
use crate::{
    Client, Error, Jobs, Result, Tournament, Work,
    entries::{JOB_TIME, LONGEST},
};

/// It counts as the latest entry, which is loaded first and loses a tie of scores.
const TESTED: u32 = i32::MAX as u32;
/// The hill's own would let an author foresee the positions of a real challenge.
const PUBLIC_SEED: Seed = Seed([0; 32]);
/// Each match under way holds a core in memory.
const MATCHES_AT_ONCE: usize = 8;

/// A warrior that is assembled for a side hill.
#[derive(Clone, Copy)]
pub struct Challenger<'a> {
    pub name: &'a str,
    pub author: &'a str,
    pub code: &'a Warrior,
}

impl<'a> From<&'a Entry> for Challenger<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self { name: &entry.name, author: &entry.author, code: &entry.warrior }
    }
}

impl Tournament {
    /// How a warrior would fare as a side hill's next challenger. The same table gives the same answer.
    pub async fn test_on_side_hill(
        &self,
        client: &Client,
        hill: &SideHill,
        challenger: Challenger<'_>,
    ) -> Result<SideResult> {
        if hill.is_sealed() {
            let cause =
                format!("the entries of {} are sealed, so there is nobody to fight", hill.name);
            return Err(Error::Conflict(cause));
        }
        let (jobs, began) = (self.jobs(client, Work::Fight)?, Instant::now());
        let mut tx = self.store.read().await?;
        let (mut table, members) =
            (tx.side_table(hill).await?, Members::load(&mut tx, hill).await?);
        if hill.rules.contest {
            // A contest pushes nobody off, and so has kept no room in its melee for one more.
            let mut rules = hill.rules.clone();
            if rules.melee && rules.settings().check(table.rows().len() + 1).is_err() {
                return Err(Error::Conflict(format!(
                    "the melee of {} has no room for one more",
                    hill.name
                )));
            }
            rules.size = None;
            table = Table::new(&rules, table.rows().to_vec());
        }
        let (change, mut known) =
            (Change { joining: vec![TESTED], leaving: vec![] }, Matches::new());
        let decision = loop {
            let missing = match decide(&mut tx, hill, (&table, &change), &mut known).await? {
                Ok(decision) => break decision,
                Err(missing) => missing,
            };
            let mut codes = tx.side_codes(hill, &missing).await?;
            codes.insert(TESTED, challenger.code.clone());
            drop(tx);
            let play = |lineup: &Lineup| Ok((lineup.clone(), begin(&hill.rules, lineup, &codes)?));
            known.extend(fight(&jobs, missing.iter().map(play), began).await?);
            tx = self.store.read().await?;
        };

        let shown = decision.table_of(TESTED);
        let mut table = members.standings(shown);
        let (rank, _) = shown.find(TESTED).expect("a challenger is in its own table");
        let own = &mut table[rank as usize - 1];
        (own.name, own.author) = (challenger.name.to_owned(), challenger.author.to_owned());
        let (score, stays) = (own.score, decision.pushed_off != Some(TESTED));
        let lowest =
            decision.pushed_off.filter(|_| stays).and(members.standings(&decision.together).pop());
        let duels = duels(&mut tx, hill, TESTED, &known).await?;
        Ok(SideResult { rank, score, stays, pushed_off: lowest.map(|it| it.name), duels, table })
    }

    /// One duel under a side hill's settings, unranked and unstored, as the first of the pair sees it.
    pub async fn side_duel(
        &self,
        client: &Client,
        (rules, position_seed): (&Rules, u32),
        pair: [&Warrior; 2],
    ) -> Result<Duel> {
        let duel = || Ok(((), Playing::new(rules, &pair, position_seed)?));
        let jobs = self.jobs(client, Work::Fight)?;
        let (_, fought) = fight(&jobs, std::iter::once(duel()), Instant::now()).await?.remove(0);
        let duel = Duel::of(rules, TESTED, (&Lineup::new([TESTED, 0]), &fought));
        Ok(duel.context("a duel was asked for under the rules of a melee")?)
    }
}

fn begin(rules: &Rules, lineup: &Lineup, codes: &HashMap<u32, Warrior>) -> Result<Playing> {
    Ok(Playing::new(rules, &loaded(lineup, codes)?, lineup.position_seed(rules, PUBLIC_SEED))?)
}

/// Plays matches in short jobs, between which other clients have their turns.
async fn fight<K: Send + 'static>(
    jobs: &Jobs<'_>,
    mut waiting: impl Iterator<Item = Result<(K, Playing)>>,
    began: Instant,
) -> Result<Vec<(K, Match)>> {
    let (mut playing, mut fought) = (Vec::new(), Vec::new());
    loop {
        while playing.len() < MATCHES_AT_ONCE
            && let Some(next) = waiting.next()
        {
            playing.push(next?);
        }
        if playing.is_empty() {
            return Ok(fought);
        } else if began.elapsed() > LONGEST {
            return Err(Error::TooLong(LONGEST));
        }
        playing = jobs.run(move || play_some(playing)).await?;
        let done = playing.extract_if(.., |(_, one)| one.is_done());
        fought.extend(done.map(|(key, one)| (key, one.finish())));
    }
}

fn play_some<K: Send>(mut playing: Vec<(K, Playing)>) -> Vec<(K, Playing)> {
    let began = Instant::now();
    playing.par_iter_mut().with_max_len(1).for_each(|(_, one)| {
        while !one.is_done() && began.elapsed() < JOB_TIME {
            one.play_round();
        }
    });
    playing
}
