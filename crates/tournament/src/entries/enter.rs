//! Entering a warrior.

use std::net::IpAddr;

use anyhow::Context;
use hill::{
    INTAKE, MAX_WAITING, MAX_WAITING_PER_SUBMITTER,
    entry::{Check, Entry, Verbosity},
};
use serde::{Deserialize, Serialize};
use store::{Credentials, HillState, HillTx, NewWarrior, Origin, ReadTx, WarriorId, WarriorState};

use crate::{
    Compiled, Error, Event, Item, MailAddress, Result, Tournament, notifications::subscribe,
    secrets,
};

/// An entry that is in the queue.
#[derive(Clone, Serialize, Deserialize)]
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

/// An entry that is ready for the hill's lock: it names no address, and needs no more hashing.
pub(super) struct Submission<'a> {
    pub check: &'a Check,
    entry: Entry,
    password_hash: Option<String>,
    /// The twins whose key or password came with it.
    own_twins: Vec<Credentials>,
}

/// Who a client is, wherever clients are counted. One IPv6 subscriber has a whole /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        address => address,
    }
}

/// What is stored of a client that submits an entry.
fn hash_client(hill: &HillState, client: IpAddr) -> [u8; 32] {
    let name = match network(client) {
        IpAddr::V4(address) => format!("client {address}"),
        IpAddr::V6(address) => format!("client {:016x}/64", address.to_bits() >> 64),
    };
    hill::keyed_hash(&hill.pepper, name.as_bytes())
}

impl Tournament {
    /// Puts the entry that `check` accepted in the queue. It is durable when this returns.
    /// `email` is sent a receipt that offers reports, and is never published.
    pub async fn enter(
        &self,
        check: &Check,
        client: IpAddr,
        email: Option<&MailAddress>,
    ) -> Result<Entered> {
        let submission = self.prepare(check, email, None).await?;
        let _permit = self.entry_permits.acquire().await;
        let mut tx = self.store.lock_hill().await?;
        let submitter = hash_client(&tx.hill().await?, client);
        let entered = self.enter_in(&mut tx, &submission, submitter).await?;
        if let Some(to) = email {
            let items = vec![submission.receipt(&mut tx, entered.clone(), to).await?];
            Event::Answer { thread: None, items }.queue(&mut tx, to).await?;
        }
        tx.commit().await?;
        Ok(entered)
    }

    /// Does all that is slow. `key` may be a retired twin's, and so may the entry's `;password`.
    pub(super) async fn prepare<'a>(
        &self,
        check: &'a Check,
        addresses: impl IntoIterator<Item = &MailAddress>,
        key: Option<&String>,
    ) -> Result<Submission<'a>> {
        let mut entry = check.entry.clone().context("a refused warrior was to be entered")?;
        addresses.into_iter().for_each(|address| entry.hide_address(address.as_str()));
        let secrets: Vec<_> = key.into_iter().chain(&entry.password).cloned().collect();
        let twins = self.store.read().await?.credentials_of_twins(&entry.md5).await?;
        let own_twins = self.those_that_fit(twins, &secrets).await?;
        let password_hash = match &entry.password {
            Some(password) => Some(self.hasher.hash_password(password.trim()).await?),
            None => None,
        };
        Ok(Submission { check, entry, password_hash, own_twins })
    }

    /// A refusal changes nothing, so the transaction may go on.
    pub(super) async fn enter_in(
        &self,
        tx: &mut HillTx,
        submission: &Submission<'_>,
        submitter: [u8; 32],
    ) -> Result<Entered> {
        let predecessor = submission.predecessor(tx).await?;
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
            entry: &submission.entry,
            origin: Origin::Entry,
            reserve_place: None,
            seat_score: None,
            submitter: Some(&submitter),
            predecessor,
        };
        let id = tx.add_warrior(new).await?.context("a twin was added without the hill's lock")?;
        let (key, password_hash) = (secrets::new_key(), submission.password_hash.clone());
        let key_hash = Some(secrets::hash_key(&key));
        tx.set_credentials(&Credentials { warrior: id, key_hash, password_hash }).await?;
        let place = tx.queue().await?.iter().take_while(|entry| entry.id != id).count() as u32 + 1;
        tracing::info!(warrior = id.0, category = %submission.entry.category, "entered");
        Ok(Entered { id, key, place, run: status.run_for_place(place) })
    }
}

impl Submission<'_> {
    /// The warrior's part of a receipt for `to`, which then follows it unless it is `quiet`.
    pub async fn receipt(
        &self,
        tx: &mut HillTx,
        entered: Entered,
        to: &MailAddress,
    ) -> Result<Item> {
        let quiet = self.entry.verbosity == Verbosity::Quiet;
        if !quiet {
            subscribe(tx, to, entered.id).await?;
        }
        Ok(Item::Entered { warrior: Compiled::new(&self.entry, self.check), entered, quiet })
    }

    /// The retired twin whose code the submitter may enter again. Any other twin is a refusal.
    async fn predecessor(&self, tx: &mut ReadTx) -> Result<Option<WarriorId>> {
        let Some(twin) = tx.twin(&self.entry.md5).await? else { return Ok(None) };
        let is_own = tx.credentials(twin.id).await?.is_some_and(|it| self.own_twins.contains(&it));
        match twin.state {
            WarriorState::Retired if is_own && !twin.disqualified => Ok(Some(twin.id)),
            _ => Err(Error::Twin(Box::new(twin))),
        }
    }
}
