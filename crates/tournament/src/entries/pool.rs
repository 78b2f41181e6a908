//! Stocking the pool, with the house's warriors and with imports.

use std::{
    fmt,
    sync::{Arc, atomic::AtomicUsize},
};

use anyhow::Context;
use hill::{
    Category, Fighter, INTAKE, Segment,
    entry::{self, Check, Entry, Severity},
    side,
};
use serde::Serialize;
use store::{HillTx, NewWarrior, Origin, WarriorId};

use crate::{Reason, Result, Tournament, admin::act, counted};

/// A file to import, checked against the rules for imports.
pub struct ImportFile {
    pub(crate) path: String,
    pub(crate) entry: Result<Entry, String>,
}

/// What an import did.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Imported {
    /// How many warriors were added.
    pub added: usize,
    /// The files that were not, in the order given.
    pub skipped: Vec<Skipped>,
    /// When the added ones will enter.
    pub admission: Admission,
}

/// A file that was not imported.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Skipped {
    /// Its path as given.
    pub path: String,
    /// Why.
    pub cause: String,
    /// The warrior that already has its code, if that is why.
    #[schema(value_type = Option<i32>)]
    pub twin: Option<WarriorId>,
}

/// When imported warriors enter the hill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(tag = "way", rename_all = "lowercase")]
pub enum Admission {
    /// The hill has had no run, and is founded on imports first.
    Founding {
        /// How many warriors the founding takes.
        places: usize,
    },
    /// At their gauntlet's places, all at once.
    Seated {
        /// The run that they join.
        run: i32,
    },
    /// From the front of the reserve, as the intakes have room.
    Reserve {
        /// The earliest run that the first can join.
        first_run: i32,
        /// The earliest that the last can.
        last_run: i32,
    },
}

impl ImportFile {
    /// Checks a file's bytes. `category` is the operator's choice, or else its folder's.
    pub fn check(path: String, bytes: &[u8], category: Option<Category>) -> Self {
        Self::judged(path, |file_name| entry::import(bytes, file_name, category))
    }

    /// The same for a side hill.
    pub fn for_side_hill(path: String, bytes: &[u8], rules: &side::Rules) -> Self {
        Self::judged(path, |file_name| entry::side_import(bytes, file_name, rules))
    }

    fn judged(path: String, judge: impl FnOnce(&str) -> Check) -> Self {
        let check = judge(path.rsplit('/').next().unwrap_or_default());
        let errors = check.problems.iter().filter(|problem| problem.severity == Severity::Error);
        let causes = errors.take(3).map(|problem| match problem.line {
            Some(line) => format!("line {line}: {}", problem.message),
            None => problem.message.clone(),
        });
        let cause = causes.collect::<Vec<_>>().join("; ");
        Self { path, entry: check.entry.ok_or(cause) }
    }

    /// A file that could not be read, to be reported with the rest.
    pub fn unreadable(path: String, cause: String) -> Self {
        Self { path, entry: Err(cause) }
    }
}

/// The counts, and when the added warriors enter.
impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let twins = self.skipped.iter().filter(|skipped| skipped.twin.is_some()).count();
        let (added, bad) =
            (counted(self.added, "warrior"), counted(self.skipped.len() - twins, "bad file"));
        write!(f, "Imported {added}; skipped {} and {bad}.", counted(twins, "twin"))?;
        if self.added > 0 { write!(f, "\n{}", self.admission) } else { Ok(()) }
    }
}

impl fmt::Display for Admission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Founding { places } => write!(
                f,
                "They enter at the founding, before run 1, which takes up to {places} warriors, \
                 imports first. Any beyond that wait at the front of the reserve."
            ),
            Self::Seated { run } => write!(f, "They take their seats at the intake of run {run}."),
            Self::Reserve { first_run, last_run } if first_run == last_run => write!(
                f,
                "They wait at the front of the reserve, and join at the bottom in run {first_run}, \
                 unless new entries take their places."
            ),
            Self::Reserve { first_run, last_run } => write!(
                f,
                "They wait at the front of the reserve, and join at the bottom, up to {INTAKE} a run \
                 after the waiting entries: from run {first_run} until run {last_run} at the \
                 earliest. Importing them again with --seat places them at once."
            ),
        }
    }
}

impl Tournament {
    /// Gives a hill that is not yet founded the house's warriors. A founded one keeps what it has.
    pub async fn stock_pool(&self) -> Result<()> {
        let wanted = if self.settings.side_hills_only { 0 } else { self.settings.builtin_pool };
        let mut tx = self.store.write().await?;
        let is_new = tx.hill().await?.founding_seed().is_none();
        if !is_new || tx.count_warriors(Origin::BuiltIn).await? >= wanted as i64 {
            return Ok(());
        }
        let pool = self.threads.map(vec![wanted], |count| Ok(forge::pool(count))).await?.concat();
        let mut tx = tx.lock_hill().await?;
        for (place, entry) in (0..).zip(&pool) {
            add_to_reserve(&mut tx, entry, Origin::BuiltIn, place, None).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Adds files to the pool, all or none, skipping the bad ones and the twins. With `seat`, it
    /// first puts each through the gauntlet, and counts them in `progress`.
    pub async fn import(
        &self,
        files: Vec<ImportFile>,
        seat: bool,
        reason: &Reason,
        progress: Arc<AtomicUsize>,
    ) -> Result<Imported> {
        self.refuse_without_dynahill()?;
        let mut scores = Vec::new();
        if seat && self.status().await?.next_run > 1 {
            let entries = files.iter().filter_map(|file| file.entry.as_ref().ok());
            scores = self.seat_scores(entries.map(Fighter::from).collect(), progress).await?;
        }
        let is_seated = !scores.is_empty();
        let mut scores = scores.into_iter();

        let mut tx = self.store.lock_hill().await?;
        let front = tx.reserve_front().await? - files.len() as i32;
        let (mut added, mut skipped) = (0, Vec::new());
        for (place, ImportFile { path, entry }) in (front..).zip(files) {
            let (cause, twin) = match entry {
                Err(cause) => (cause, None),
                Ok(entry) if add_import(&mut tx, &entry, place, scores.next()).await? => {
                    added += 1;
                    continue;
                }
                Ok(entry) => {
                    let twin = tx.twin(&entry.md5).await?.context("a twin has vanished")?;
                    let cause =
                        format!("a twin of warrior {}, {} by {}", twin.id, twin.name, twin.author);
                    (cause, Some(twin.id))
                }
            };
            skipped.push(Skipped { path, cause, twin });
        }

        let status = self.status_in(&mut tx).await?;
        let admission = if status.next_run == 1 {
            tx.unfound().await?;
            Admission::Founding {
                places: Segment::ALL.len() * self.settings.rules.segment_size as usize,
            }
        } else if is_seated {
            Admission::Seated { run: status.next_run }
        } else {
            let waiting = tx.queue().await?.len() as u32;
            let [first_run, last_run] =
                [1, added as u32].map(|n| status.run_for_place(waiting + n));
            Admission::Reserve { first_run, last_run }
        };
        if added > 0 {
            let seated = if is_seated { ", to be seated" } else { "" };
            let summary = format!("Imported {}{seated}", counted(added, "pool warrior"));
            tx.log(&act("import", summary, reason)).await?;
            tx.commit().await?;
            self.wake_conductor.notify_one();
        }
        Ok(Imported { added, skipped, admission })
    }
}

/// Whether it was added. A twin is not, but one that waits in the reserve can still be seated.
async fn add_import(
    tx: &mut HillTx,
    entry: &Entry,
    place: i32,
    seat_score: Option<i32>,
) -> Result<bool> {
    Ok(match (add_to_reserve(tx, entry, Origin::Import, place, seat_score).await?, seat_score) {
        (None, Some(score)) => tx.seat_from_reserve(&entry.md5, score).await?,
        (added, _) => added.is_some(),
    })
}

/// Nothing, if it is a twin.
pub(crate) async fn add_to_reserve(
    tx: &mut HillTx,
    entry: &Entry,
    origin: Origin,
    place: i32,
    seat_score: Option<i32>,
) -> Result<Option<WarriorId>> {
    let reserve_place = Some(place);
    let new =
        NewWarrior { entry, origin, reserve_place, seat_score, submitter: None, predecessor: None };
    Ok(tx.add_warrior(new).await?)
}
