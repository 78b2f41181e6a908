//! Entering a warrior.

use std::net::IpAddr;

use anyhow::Context;
use hill::entry::{Check, Entry, Verbosity};
use serde::{Deserialize, Serialize};
use store::{Credentials, HillTx, NewWarrior, Origin, ReadTx, Submitter, WarriorId, WarriorState};

use super::{Ticket, submitter, ticket::earlier_answer};
use crate::{
    Client, Compiled, Error, Event, Item, MailAddress, Resource, Result, Tournament,
    notifications::subscribe, secrets,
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

impl Tournament {
    /// Puts the entry that `check` accepted in the queue. It is durable when this returns.
    /// `email` is sent a receipt that offers reports, and is never published.
    pub async fn enter(
        &self,
        check: &Check,
        address: IpAddr,
        email: Option<&MailAddress>,
    ) -> Result<Entered> {
        self.enter_once(check, address, email, None).await
    }

    /// The same. A repeat with the same `ticket` changes nothing, and gets the same answer.
    pub async fn enter_once(
        &self,
        check: &Check,
        address: IpAddr,
        email: Option<&MailAddress>,
        ticket: Option<&Ticket>,
    ) -> Result<Entered> {
        let client = &Client::visitor(address);
        let submission = self.prepare(client, check, email, None).await?;
        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        let hill = tx.hill().await?;
        let key =
            ticket.map_or_else(secrets::new_key, |it| it.key(&hill, &submission.entry, email));
        if ticket.is_some()
            && let Some(entered) = earlier_answer(&mut tx, &key).await?
        {
            return Ok(entered);
        }
        let submitter = submitter::of_visitor(&hill, address);
        let entered = self.enter_in(&mut tx, &submission, submitter, key).await?;
        if ticket.is_some() {
            tx.keep_receipt(entered.id, entered.place as i32, entered.run).await?;
        }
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
        client: &Client,
        check: &'a Check,
        addresses: impl IntoIterator<Item = &MailAddress>,
        key: Option<&String>,
    ) -> Result<Submission<'a>> {
        let mut entry = check.entry.clone().context("a refused warrior was to be entered")?;
        addresses.into_iter().for_each(|address| entry.hide_address(address.as_str()));
        let secrets: Vec<_> = key.into_iter().chain(&entry.password).cloned().collect();
        let twins = self.store.read().await?.credentials_of_twins(&entry.md5).await?;
        let (hasher, mut own_twins) = (self.hasher(client), Vec::new());
        for twin in twins {
            if hasher.fits(&twin, &secrets).await? {
                own_twins.push(twin);
            }
        }
        let password_hash = match &entry.password {
            Some(password) => Some(hasher.hash_password(password.trim()).await?),
            None => None,
        };
        Ok(Submission { check, entry, password_hash, own_twins })
    }

    /// A refusal changes nothing, so the transaction may go on.
    pub(super) async fn enter_in(
        &self,
        tx: &mut HillTx,
        submission: &Submission<'_>,
        submitter: Submitter,
        key: String,
    ) -> Result<Entered> {
        let predecessor = submission.predecessor(tx).await?;
        self.check_room(tx, &submitter).await?;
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
        let password_hash = submission.password_hash.clone();
        let key_hash = Some(secrets::hash_key(&key));
        tx.set_credentials(&Credentials { warrior: id, key_hash, password_hash }).await?;
        let place = tx.queue().await?.iter().take_while(|entry| entry.id != id).count() as u32 + 1;
        tracing::info!(warrior = id.0, category = %submission.entry.category, "entered");
        Ok(Entered { id, key, place, run: self.status_in(tx).await?.run_for_place(place) })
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
