//! Entering a warrior, and taking it back.

use std::net::IpAddr;

use hill::{INTAKE, MAX_WAITING, MAX_WAITING_PER_SUBMITTER, entry::Entry};
use serde::{Deserialize, Serialize};
use store::{Credentials, HillState, NewWarrior, Origin, Tx, WarriorId, WarriorState};

use crate::{Error, Result, Tournament, secrets};

/// Who sends an entry. Only a keyed hash of it is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Submitter {
    /// A mail address.
    Mail(String),
    /// A web client's address.
    Client(IpAddr),
}

/// An entry that has passed [`hill::entry::check`], and is no `test`.
pub struct Submission {
    /// The warrior.
    pub entry: Entry,
    /// Who sends it.
    pub submitter: Submitter,
    /// A retired twin's key, to enter its code again. The `;password` is tried as one too.
    pub key: Option<String>,
}

/// An entry that is in the queue.
#[derive(Clone, Serialize)]
pub struct Entered {
    /// Its number for good.
    pub id: WarriorId,
    /// What withdraws or retires it. It cannot be shown again.
    pub key: String,
    /// Its place in the queue, from 1.
    pub place: u32,
    /// The run that it should join.
    pub run: i32,
}

/// What became of a warrior that its author took back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Retirement {
    /// It has left the queue.
    Withdrawn,
    /// It leaves the hill at the next intake.
    Retired,
    /// It had left before.
    AlreadyGone,
}

impl Submitter {
    /// What is stored. A mail address ignores case; an IPv6 client is its /64.
    pub fn hash(&self, hill: &HillState) -> [u8; 32] {
        let name = match self {
            Self::Mail(address) => format!("mail {}", address.trim().to_lowercase()),
            Self::Client(address) => match address.to_canonical() {
                IpAddr::V4(address) => format!("client {address}"),
                IpAddr::V6(address) => format!("client {:016x}/64", address.to_bits() >> 64),
            },
        };
        hill::keyed_hash(&hill.pepper, name.as_bytes())
    }
}

impl Tournament {
    /// Puts an entry in the queue. It is durable when this returns.
    pub async fn enter(&self, submission: &Submission) -> Result<Entered> {
        let _turn = self.counter.acquire().await;
        let mut tx = self.store.write().await?;
        let entered = self.enter_in(&mut tx, submission).await?;
        tx.commit().await?;
        Ok(entered)
    }

    /// [`Tournament::enter`] as part of a larger change. A refusal changes nothing.
    pub async fn enter_in(&self, tx: &mut Tx, submission: &Submission) -> Result<Entered> {
        let entry = &submission.entry;
        let key = secrets::new_key();
        let password_hash = match &entry.password {
            Some(password) => Some(secrets::hash_password(password.trim()).await?),
            None => None,
        };
        let credentials = Credentials { key_hash: Some(secrets::hash_key(&key)), password_hash };

        let hill = tx.lock_hill().await?;
        let submitter = submission.submitter.hash(&hill);
        let predecessor = predecessor(tx, submission).await?;
        let status = self.status_in(tx).await?;
        let queue = tx.queue().await?;
        let own: Vec<usize> =
            (0..queue.len()).filter(|&at| queue[at].submitter == submitter).collect();
        if own.len() >= MAX_WAITING_PER_SUBMITTER {
            return Err(Error::TooManyWaiting(status.time_to_intake((own[0] / INTAKE) as u32)));
        }
        if queue.len() >= MAX_WAITING {
            return Err(Error::QueueFull(status.time_to_intake(0)));
        }

        if let Some(id) = predecessor {
            tx.free_fingerprint(id).await?;
        }
        let new = NewWarrior {
            entry,
            origin: Origin::Entry,
            reserve_place: None,
            seat_score: None,
            submitter: Some(&submitter),
            credentials: &credentials,
            predecessor,
        };
        let Some(id) = tx.add_warrior(new).await? else {
            return Err(Error::Fault("a twin was added without the hill's lock".to_owned()));
        };
        let place = tx.queue().await?.iter().take_while(|entry| entry.id != id).count() as u32 + 1;
        tracing::info!(warrior = id, category = %entry.category, "entered");
        Ok(Entered { id, key, place, run: status.run_for_place(place) })
    }

    /// Withdraws a waiting entry or retires a fighting one, given its key or password.
    pub async fn retire(&self, id: WarriorId, secret: &str) -> Result<Retirement> {
        let _turn = self.counter.acquire().await;
        let mut tx = self.store.write().await?;
        let retirement = self.retire_in(&mut tx, id, secret).await?;
        tx.commit().await?;
        Ok(retirement)
    }

    /// [`Tournament::retire`] as part of a larger change. A refusal changes nothing.
    pub async fn retire_in(&self, tx: &mut Tx, id: WarriorId, secret: &str) -> Result<Retirement> {
        let credentials = tx.credentials(id).await?.ok_or_else(|| Error::no_warrior(id))?;
        if !secrets::opens(&credentials, secret).await? {
            return Err(Error::WrongSecret);
        }
        tx.lock_hill().await?;
        let warrior = tx.warrior(id).await?.ok_or_else(|| Error::no_warrior(id))?;
        match warrior.state {
            // A cancelled run can put a disqualified warrior back, and its code must stay barred.
            WarriorState::Waiting if !warrior.disqualified => {
                tx.leave_queue(id, WarriorState::Withdrawn).await?;
                Ok(Retirement::Withdrawn)
            }
            WarriorState::Waiting | WarriorState::Fighting | WarriorState::Reserve => {
                tx.set_state(&[id], WarriorState::Retired).await?;
                Ok(Retirement::Retired)
            }
            WarriorState::Retired | WarriorState::Withdrawn | WarriorState::Rejected => {
                Ok(Retirement::AlreadyGone)
            }
        }
    }
}

/// The retired twin whose code the submitter may enter again. Any other twin is a refusal.
async fn predecessor(tx: &mut Tx, submission: &Submission) -> Result<Option<WarriorId>> {
    let Some(twin) = tx.twin(&submission.entry.md5).await? else { return Ok(None) };
    if twin.state == WarriorState::Retired && !twin.disqualified {
        let credentials = tx.credentials(twin.id).await?.unwrap_or_default();
        for secret in [&submission.key, &submission.entry.password].into_iter().flatten() {
            if secrets::opens(&credentials, secret).await? {
                return Ok(Some(twin.id));
            }
        }
    }
    Err(Error::Twin(Box::new(twin)))
}
