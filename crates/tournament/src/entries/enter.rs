//! Entering a warrior.

use std::net::IpAddr;

use anyhow::Context;
use hill::entry::{Check, Entry, Verbosity, hill_lines};
use serde::{Deserialize, Serialize};
use store::{
    Account, Credentials, HillTx, NewWarrior, Origin, ReadTx, Submitter, WarriorId, WarriorState,
};

use super::{Ticket, leaks, submitter, succession::earlier_version, ticket::earlier_answer};
use crate::{
    Client, Compiled, Error, Event, Item, MailAddress, Resource, Result, Tournament,
    accounts::locked, notifications::subscribe, secrets,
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
    /// The run that it should join, or 0 on a side hill.
    pub run: i32,
    /// What the author should know of how it was entered.
    #[serde(default)]
    pub warning: Option<String>,
}

/// Who enters a warrior on the site, and what they send with it.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub address: IpAddr,
    /// The warrior becomes this account's, which is then the submitter.
    pub account: Option<&'a Account>,
    /// It is sent a receipt that offers reports, and is never published.
    pub email: Option<&'a MailAddress>,
    /// A repeat with the same one changes nothing, and gets the same answer.
    pub ticket: Option<&'a Ticket>,
    /// The account's warrior of which this is a new version.
    pub succeeds: Option<WarriorId>,
}

/// An entry that is ready for the hill's lock: it names no address, and needs no more hashing.
pub(crate) struct Submission<'a> {
    pub check: &'a Check,
    pub entry: Entry,
    pub account: Option<&'a Account>,
    succeeds: Option<WarriorId>,
    pub password_hash: Option<String>,
    /// The twins whose key or password came with it.
    own_twins: Vec<Credentials>,
    pub key_like_words: Vec<Vec<u8>>,
}

impl From<IpAddr> for Entrant<'_> {
    fn from(address: IpAddr) -> Self {
        Self { address, account: None, email: None, ticket: None, succeeds: None }
    }
}

impl Tournament {
    /// Puts the entry that `check` accepted in the queue. It is durable when this returns.
    pub async fn enter(&self, check: &Check, entrant: Entrant<'_>) -> Result<Entered> {
        let Entrant { address, account, email, ticket, succeeds } = entrant;
        let client = &Client::visitor(address);
        let submission = self.prepare(client, check, email, None).await?;
        let submission = Submission { account, succeeds, ..submission };
        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        let hill = tx.hill().await?;
        let key =
            ticket.map_or_else(secrets::new_key, |it| it.key(&hill, &submission.entry, &entrant));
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
        let mut submission = self.prepare_text(client, check, addresses).await?;
        let entry = &submission.entry;
        let secrets: Vec<_> = key.into_iter().chain(&entry.password).cloned().collect();
        let twins = self.store.read().await?.credentials_of_twins(&entry.md5).await?;
        for twin in twins {
            if self.hasher(client).fits(&twin, &secrets).await? {
                submission.own_twins.push(twin);
            }
        }
        Ok(submission)
    }

    /// The part of that which an entry to any hill needs.
    pub(crate) async fn prepare_text<'a>(
        &self,
        client: &Client,
        check: &'a Check,
        addresses: impl IntoIterator<Item = &MailAddress>,
    ) -> Result<Submission<'a>> {
        let mut entry = check.entry.clone().context("a refused warrior was to be entered")?;
        addresses.into_iter().for_each(|address| entry.hide_address(address.as_str()));
        if hill_lines(&entry.source).next().is_some() {
            let hills = self.store.read().await?.side_hills().await?;
            entry.hide_hill_lines(|name| hills.iter().any(|hill| hill.name == name));
        }
        let password_hash = match &entry.password {
            Some(password) => Some(self.hasher(client).hash_password(password.trim()).await?),
            None => None,
        };
        let key_like_words = leaks::key_like_words(&entry);
        Ok(Submission {
            check,
            entry,
            account: None,
            succeeds: None,
            password_hash,
            own_twins: Vec::new(),
            key_like_words,
        })
    }

    /// A refusal changes nothing, so the transaction may go on. An account is its own `submitter`.
    pub(super) async fn enter_in(
        &self,
        tx: &mut HillTx,
        submission: &Submission<'_>,
        submitter: Submitter,
        key: String,
    ) -> Result<Entered> {
        self.refuse_without_dynahill()?;
        let Submission { entry, account, succeeds, .. } = submission;
        let submitter = match account {
            Some(account) => {
                submitter::of_account(&tx.hill().await?, &locked(tx, account.id).await?)
            }
            None => submitter,
        };
        leaks::refuse_keys(tx, &submission.key_like_words).await?;
        let predecessor = submission.predecessor(tx).await?;
        let (succeeds, warning) = earlier_version(tx, entry, *account, *succeeds).await?;
        self.check_room(tx, &submitter).await?;
        if let Some(id) = predecessor {
            tx.free_fingerprint(id).await?;
        }
        let new = NewWarrior {
            entry,
            origin: Origin::Entry,
            reserve_place: None,
            seat_score: None,
            submitter: Some(&submitter),
            predecessor,
        };
        let id = tx.add_warrior(new).await?.context("a twin was added without the hill's lock")?;
        tx.set_secrets(id, &secrets::hash_key(&key), submission.password_hash.as_deref()).await?;
        if let Some(account) = account {
            tx.give(&[id], account.id).await?;
        }
        if let Some(earlier) = succeeds {
            tx.set_succeeds(id, earlier).await?;
        }
        let place = tx.queue().await?.iter().take_while(|entry| entry.id != id).count() as u32 + 1;
        tracing::info!(warrior = id.0, category = %entry.category, "entered");
        Ok(Entered { id, key, place, run: self.status_in(tx).await?.run_for_place(place), warning })
    }
}

impl<'a> Submission<'a> {
    pub fn of(self, account: Option<&'a Account>) -> Self {
        Self { account, ..self }
    }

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
        let author = self.account.map_or(&self.entry.author, |account| &account.name).clone();
        let warrior = Compiled { author, ..Compiled::new(&self.entry, self.check) };
        Ok(Item::Entered { warrior, entered, quiet })
    }

    /// The retired twin whose code the submitter may enter again. Any other twin is a refusal.
    async fn predecessor(&self, tx: &mut ReadTx) -> Result<Option<WarriorId>> {
        let Some(twin) = tx.twin(&self.entry.md5).await? else { return Ok(None) };
        let is_own = tx.credentials(twin.id).await?.is_some_and(|now| {
            self.own_twins.iter().any(|fitted| now.has_secrets_of(fitted))
                || self.account.is_some_and(|account| now.account == Some(account.id))
        });
        match twin.state {
            WarriorState::Retired if is_own && !twin.disqualified => Ok(Some(twin.id)),
            _ => Err(Error::Twin(Box::new(twin))),
        }
    }
}
