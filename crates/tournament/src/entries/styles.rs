//! Giving each warrior its style, and each run its shares of them, while the hill goes on.

use std::time::Duration;

use anyhow::Context;
use store::{Published, SideHillId, Unstyled, UnstyledMember, WarriorId};
use style::Behaviour;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{Client, Error, Result, Tournament, Trouble, Work};

const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// Each batch makes the site build its pages anew, so one should last a while.
const BATCH_TIME: Duration = Duration::from_secs(3);
const BATCH_WARRIORS: i64 = 500;
/// How many rows of standings one transaction sums, unless a single run has more.
const BATCH_STANDINGS: i32 = 50_000;
const BATCH_RUNS: i64 = 100;

/// What this process knows of the work that is left.
#[derive(Default)]
struct Progress {
    /// The edition at which there was none.
    done_at: Option<i64>,
    /// Warriors that cannot be watched, and must not hold up the rest.
    failed: Vec<WarriorId>,
    failed_members: Vec<(SideHillId, WarriorId)>,
}

impl Tournament {
    /// Classifies each warrior that has no style or an outdated one, until `stop`. It takes its
    /// turns as any client does, one warrior at a time. Any number of processes may do so at once.
    pub async fn keep_styles(&self, stop: CancellationToken) {
        let steps = async {
            let (mut trouble, mut progress) = (Trouble::default(), Progress::default());
            loop {
                let step = self.style_step(&mut progress).await;
                let goes_on = matches!(step, Ok(true));
                trouble.note("finding styles", step.err().map(|error| error.to_string()));
                if !goes_on {
                    sleep(LOOK_INTERVAL).await;
                }
            }
        };
        stop.run_until_cancelled(steps).await;
    }

    /// Does one batch, and says whether the next may follow at once.
    async fn style_step(&self, progress: &mut Progress) -> Result<bool> {
        let mut tx = self.store.read().await?;
        let edition = tx.freshness().await?.edition;
        if progress.done_at == Some(edition) {
            return Ok(false);
        }
        let unstyled = tx.unstyled(&progress.failed, BATCH_WARRIORS).await?;
        let is_summed = tx.unsummed_runs(1).await?.is_empty();
        let mut members = tx.unstyled_members(BATCH_WARRIORS).await?;
        members.retain(|it| !progress.failed_members.contains(&(it.hill, it.id)));
        drop(tx);
        if !members.is_empty() {
            self.classify_members(members, &mut progress.failed_members).await?;
            return Ok(true);
        }
        if !unstyled.is_empty() {
            self.classify(unstyled, &mut progress.failed).await?;
            return Ok(true);
        }
        if is_summed {
            progress.done_at = Some(edition);
        } else {
            self.sum_styles(&progress.failed).await?;
        }
        Ok(false)
    }

    async fn classify(&self, unstyled: Vec<Unstyled>, failed: &mut Vec<WarriorId>) -> Result<()> {
        let (start, mut found) = (Instant::now(), Vec::new());
        for warrior in unstyled.into_iter().take_while(|_| start.elapsed() < BATCH_TIME) {
            match self.watch(warrior.id).await {
                Ok(behaviour) => found.push((warrior, behaviour)),
                Err(error) if is_lasting(&error) => {
                    tracing::warn!("warrior {} gets no style: {error}", warrior.id);
                    failed.push(warrior.id);
                }
                Err(error) => return Err(error),
            }
        }
        let mut tx = self.store.lock_hill().await?;
        for (warrior, behaviour) in &found {
            tx.set_behaviour(warrior, behaviour).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn watch(&self, id: WarriorId) -> Result<Behaviour> {
        let fighters = self.store.read().await?.fighters(&[id]).await?;
        Ok(self.run_job(&Client::LOCAL, Work::Fight, move || Behaviour::of(&fighters[0])).await??)
    }

    async fn classify_members(
        &self,
        unstyled: Vec<UnstyledMember>,
        failed: &mut Vec<(SideHillId, WarriorId)>,
    ) -> Result<()> {
        let (start, mut found) = (Instant::now(), Vec::new());
        for member in unstyled.into_iter().take_while(|_| start.elapsed() < BATCH_TIME) {
            match self.watch_member(&member).await {
                Ok(watched) => found.push((member.hill, watched)),
                Err(error) if is_lasting(&error) => {
                    tracing::warn!("a side hill's warrior {} gets no style: {error}", member.id);
                    failed.push((member.hill, member.id));
                }
                Err(error) => return Err(error),
            }
        }
        let mut tx = self.store.lock_hill().await?;
        for (hill, (warrior, behaviour)) in &found {
            tx.set_member_style(*hill, warrior, behaviour.as_ref()).await?;
        }
        Ok(tx.commit().await?)
    }

    /// A core that has no room for the sparring partners gives no behaviour.
    async fn watch_member(
        &self,
        member: &UnstyledMember,
    ) -> Result<(Published, Option<Behaviour>)> {
        let mut tx = self.store.read().await?;
        let hill = tx.side_hill_with_id(member.hill).await?.context("its hill is gone")?;
        let warrior = tx.side_published(&hill, &[member.id]).await?.pop().context("it is gone")?;
        drop(tx);
        let watch = move || {
            let behaviour = Behaviour::on_side_hill(&warrior.fighter.warrior, &hill.rules).ok();
            (warrior, behaviour)
        };
        self.run_job(&Client::LOCAL, Work::Fight, watch).await
    }

    async fn sum_styles(&self, failed: &[WarriorId]) -> Result<()> {
        let mut tx = self.store.write().await?;
        // In this order, no run that is listed has a warrior that came after the second look.
        let runs = tx.unsummed_runs(BATCH_RUNS).await?;
        if !tx.unstyled(failed, 1).await?.is_empty() {
            return Ok(());
        }
        let mut standings = 0;
        for (revision, warriors) in runs {
            tx.allow_time_for(warriors as usize).await?;
            tx.sum_styles(revision).await?;
            standings += warriors;
            if standings >= BATCH_STANDINGS {
                break;
            }
        }
        // The lock only raises the edition, so it is taken last and holds up nobody.
        Ok(tx.lock_hill().await?.commit().await?)
    }
}

/// Whether another try at the same warrior would fail in the same way.
fn is_lasting(error: &Error) -> bool {
    matches!(error, Error::Fault(_) | Error::Store(store::Error::DamagedCode(_)))
}
