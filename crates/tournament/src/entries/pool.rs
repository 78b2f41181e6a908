//! Stocking the pool, with the house's warriors and with imports.

use std::{
    fmt,
    sync::{Arc, atomic::AtomicUsize},
};

use anyhow::Context;
use hill::{
    Category, Fighter, INTAKE, Segment,
    entry::{self, Check, Entry, MAX_SOURCE_BYTES, Severity},
    side,
};
use serde::Serialize;
use store::{HillTx, NewWarrior, Origin, WarriorId};

use crate::{Reason, Result, Tournament, admin::act, counted};

/// One warrior of a file to import, checked against the rules for imports.
pub struct ImportFile {
    pub(crate) path: String,
    pub(crate) entry: Result<Entry, String>,
}

/// What an import did.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Imported {
    /// How many warriors were added.
    pub added: usize,
    /// Their numbers, in the order given.
    #[schema(value_type = Vec<i32>)]
    pub warriors: Vec<WarriorId>,
    /// The twins that were waiting in the reserve, and are now to be seated too.
    #[schema(value_type = Vec<i32>)]
    pub seated_twins: Vec<WarriorId>,
    /// The other files, in the order given.
    pub skipped: Vec<Skipped>,
    /// When the added ones will enter.
    pub admission: Admission,
}

/// A file that was not imported.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Skipped {
    /// Its path as given, and which of its warriors is meant if it has several.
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
    /// Checks each warrior of a file. `category` is the operator's choice, or else its folder's.
    pub fn check(path: String, bytes: &[u8], category: Option<Category>) -> Vec<Self> {
        Self::each(path, bytes, |bytes, file_name| entry::import(bytes, file_name, category))
    }

    /// The same for a side hill.
    pub fn for_side_hill(path: String, bytes: &[u8], rules: &side::Rules) -> Vec<Self> {
        Self::each(path, bytes, |bytes, file_name| entry::side_import(bytes, file_name, rules))
    }

    /// Each `;redcode` line begins a warrior.
    fn each(path: String, bytes: &[u8], judge: impl Fn(&[u8], &str) -> Check) -> Vec<Self> {
        let file_name = path.rsplit('/').next().unwrap_or_default();
        let is_text = bytes.len() <= MAX_SOURCE_BYTES && redcode::document_kind(bytes).is_none();
        let text = if is_text { redcode::decode(bytes) } else { String::new() };
        let numbered = |(number, part): (u32, &&str)| {
            Self::judged(format!("{path}, warrior {number}"), judge(part.as_bytes(), file_name))
        };
        match &redcode::split(&text)[..] {
            [_] => vec![Self::judged(path.clone(), judge(bytes, file_name))],
            parts => (1..).zip(parts).map(numbered).collect(),
        }
    }

    fn judged(path: String, check: Check) -> Self {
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
        if !self.seated_twins.is_empty() {
            let twins = counted(self.seated_twins.len(), "twin");
            write!(f, " Found {twins} in the reserve to seat.")?;
        }
        if self.entering() > 0 { write!(f, "\n{}", self.admission) } else { Ok(()) }
    }
}

impl Imported {
    /// How many warriors the admission is about.
    pub fn entering(&self) -> usize {
        self.added + self.seated_twins.len()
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
                 earliest. To place them at once, import them again and have them seated."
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
        let (mut warriors, mut seated_twins, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for (place, ImportFile { path, entry }) in (front..).zip(files) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    skipped.push(Skipped { path, cause, twin: None });
                    continue;
                }
            };
            let score = scores.next();
            if let Some(id) = add_to_reserve(&mut tx, &entry, Origin::Import, place, score).await? {
                warriors.push(id);
            } else if let Some(score) = score
                && let Some(id) = tx.seat_from_reserve(&entry.md5, score).await?
            {
                seated_twins.push(id);
            } else {
                let twin = tx.twin(&entry.md5).await?.context("a twin has vanished")?;
                let cause =
                    format!("a twin of warrior {}, {} by {}", twin.id, twin.name, twin.author);
                skipped.push(Skipped { path, cause, twin: Some(twin.id) });
            }
        }
        let added = warriors.len();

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
        let imported = Imported { added, warriors, seated_twins, skipped, admission };
        if imported.entering() > 0 {
            let [new, old] =
                [added, imported.seated_twins.len()].map(|it| counted(it, "pool warrior"));
            let summary = match imported.seated_twins.is_empty() {
                true if is_seated => format!("Imported {new}, to be seated"),
                true => format!("Imported {new}"),
                false if added == 0 => format!("Took {old} from the reserve, to be seated"),
                false => format!("Imported {new} and took {old} from the reserve, to be seated"),
            };
            tx.log(&act("import", summary, reason)).await?;
            tx.commit().await?;
            self.wake_conductor.notify_one();
        }
        Ok(imported)
    }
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
