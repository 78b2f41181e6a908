//! Entering a side hill.

use anyhow::Context;
use hill::entry::{Check, Entry};
use store::{
    Credentials, HillState, HillTx, NewSideWarrior, Origin, Present, ReadTx, SideCard, SideHill,
    SideState, Submitter, WarriorId,
};

use super::{
    limits::{Applicant, check_room},
    opening::code_hash,
    refuse_if_closed,
};
use crate::{
    Client, Compiled, Entered, Entrant, Error, Event, Item, Kill, Resource, Result, Target,
    Tournament,
    accounts::locked,
    entries::{Search, Submission, leaks, submitter, succeeds_line},
    secrets,
};

/// What only an entry to a side hill brings.
#[derive(Clone, Copy, Default)]
pub struct SidePass<'a> {
    /// The hill's invitation code.
    pub code: Option<&'a str>,
    /// The key or password of the warrior that it replaces.
    pub key: Option<&'a str>,
}

/// An entry that is ready for the hill's lock.
pub(crate) struct SideSubmission<'a> {
    pub submission: Submission<'a>,
    pub hill: &'a SideHill,
    pub code: Option<&'a str>,
    /// The warrior that it replaces, which is proved to be its author's.
    pub predecessor: Option<Credentials>,
    pub warning: Option<String>,
}

impl Tournament {
    /// Has the entry that `check` accepted for this hill wait for its challenge, or for the
    /// deadline. It is durable when this returns. The entrant's `succeeds` is one that it replaces.
    pub async fn enter_side_hill(
        &self,
        hill: &SideHill,
        check: &Check,
        (entrant, pass): (Entrant<'_>, SidePass<'_>),
    ) -> Result<Entered> {
        let Entrant { address, account, email, ticket, succeeds } = entrant;
        let client = &Client::visitor(address);
        let submission = self.prepare_text(client, check, email).await?.of(account);
        let state = self.store.read().await?.hill().await?;
        let sender = submitter::of_visitor(&state, address);
        let key = match ticket {
            Some(ticket) => ticket.for_hill(&hill.name).key(&state, &submission.entry, &entrant),
            None => secrets::new_key(),
        };

        let secrets =
            pass.key.map(str::to_owned).into_iter().chain(submission.entry.password.clone());
        let secrets: Vec<_> = secrets.collect();
        let owner = account.map(|account| account.id);
        let mut entry =
            SideSubmission { submission, hill, code: pass.code, predecessor: None, warning: None };
        match succeeds {
            Some(id) => {
                entry.predecessor = Some(self.fit_on(client, (hill, id), owner, &secrets).await?)
            }
            None => {
                entry
                    .follow_line(&mut Search::new(self, client, sender.hash, owner), secrets)
                    .await?
            }
        }

        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        // A repeat is answered even after the deadline, since its entry was in time.
        if let Some(entered) = earlier_answer(&mut tx, hill, &key).await? {
            return Ok(entered);
        }
        let entered = entry.enter_in(&mut tx, sender, key).await?;
        if let Some(to) = email {
            let items = vec![entry.receipt(entered.clone())];
            Event::Answer { thread: None, items }.queue(&mut tx, to).await?;
        }
        tx.commit().await?;
        self.wake_side_hills.notify_one();
        Ok(entered)
    }
}

/// The member or challenger that has this code. A contest names none, since that would give a
/// sealed entry away.
pub async fn side_twin(
    tx: &mut ReadTx,
    hill: &SideHill,
    entry: &Entry,
) -> Result<Option<SideCard>> {
    if hill.rules.contest {
        return Ok(None);
    }
    let Some(twin) = tx.side_twin(hill.id, &entry.md5).await? else { return Ok(None) };
    Ok(tx.side_card(hill.id, twin).await?)
}

impl SideSubmission<'_> {
    /// Finds the warrior that its `;succeeds` line names. As on the DynaHill, that refuses no entry.
    pub async fn follow_line(
        &mut self,
        search: &mut Search<'_>,
        secrets: Vec<String>,
    ) -> Result<()> {
        let Some(name) = succeeds_line(&self.submission.entry) else { return Ok(()) };
        let target = Target::SideHill(self.hill.name.clone());
        let wanted = Kill { name, secrets, test: false, target, within: None };
        match search.find(&wanted).await {
            Ok(fitted) => self.predecessor = fitted.into_iter().next(),
            Err(error) if error.is_refusal() && !error.is_temporary() => {
                self.warning = Some(format!("the ;succeeds line is ignored: {error}"));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// A refusal changes nothing, so the transaction may go on.
    pub async fn enter_in(
        &self,
        tx: &mut HillTx,
        sender: Submitter,
        key: String,
    ) -> Result<Entered> {
        let Submission { entry, account, password_hash, key_like_words, .. } = &self.submission;
        let hill =
            tx.side_hill_with_id(self.hill.id).await?.filter(|it| it.rules == self.hill.rules);
        let hill = &hill.context("a restore has replaced the side hill")?;
        let state = tx.hill().await?;
        refuse_if_closed(hill)?;
        self.check_code(&state)?;
        leaks::refuse_keys(tx, key_like_words).await?;
        if let Some(twin) = side_twin(tx, hill, entry).await? {
            return Err(Error::SideTwin(Box::new(twin)));
        }

        // An account costs nothing, so its entries count against the address that made it.
        let submitter = match account {
            Some(account) => Submitter {
                hash: locked(tx, account.id).await?.client,
                untagged: None,
                client: None,
            },
            None => sender,
        };
        let present = tx.side_present(hill.id).await?;
        let replaces = self.replaces(&present)?;
        let (author, account) = (self.author(), account.map(|account| account.id));
        let applicant = Applicant { account, author, submitter: submitter.in_queue(), replaces };
        check_room(tx, (hill, &present), &applicant, state.now).await?;

        if let Some(earlier) = replaces.filter(|_| hill.rules.contest) {
            tx.drop_side_entry(hill.id, earlier, SideState::Replaced).await?;
        }
        let new = NewSideWarrior {
            entry,
            origin: Origin::Entry,
            author,
            account,
            submitter: Some(&submitter),
            replaces,
            key_hash: Some(secrets::hash_key(&key)),
            password_hash: password_hash.as_deref(),
        };
        let receipt = tx.add_side_warrior(hill, new).await?;
        tracing::info!(hill = hill.name, warrior = receipt.id.0, "entered");
        let warning = self.warning.clone();
        Ok(Entered { id: receipt.id, key, place: receipt.place as u32, run: 0, warning })
    }

    /// The warrior's part of a mail.
    pub fn receipt(&self, entered: Entered) -> Item {
        let compiled = Compiled::new(&self.submission.entry, self.submission.check);
        Item::SideEntered {
            hill: self.hill.name.clone(),
            warrior: Compiled { author: self.author().to_owned(), ..compiled },
            entered,
            replaces: self.predecessor.as_ref().map(|earlier| earlier.warrior),
        }
    }

    fn author(&self) -> &str {
        self.submission.account.map_or(&self.submission.entry.author, |account| &account.name)
    }

    fn check_code(&self, state: &HillState) -> Result<()> {
        let (name, given) = (&self.hill.name, self.code.filter(|code| !code.trim().is_empty()));
        Err(Error::WrongCode(match (&self.hill.code_hash, given) {
            (None, _) => return Ok(()),
            (Some(hash), Some(code)) if *hash == code_hash(state, code) => return Ok(()),
            (Some(_), Some(_)) => format!("that is not the invitation code of {name}"),
            (Some(_), None) => format!("{name} takes entries only with its invitation code"),
        }))
    }

    fn replaces(&self, present: &[Present]) -> Result<Option<WarriorId>> {
        let Some(id) = self.predecessor.as_ref().map(|it| it.warrior) else { return Ok(None) };
        let stands = |one: &Present| matches!(one.state, SideState::Waiting | SideState::Member);
        let heir =
            present.iter().find(|it| it.state == SideState::Waiting && it.replaces == Some(id));
        Err(Error::Conflict(match heir {
            Some(heir) => format!("warrior {} replaces warrior {id} already", heir.id),
            None if present.iter().any(|one| one.id == id && stands(one)) => return Ok(Some(id)),
            None => format!("warrior {id} has left {}, so it cannot be replaced", self.hill.name),
        }))
    }
}

/// The answer that the post with this key has had before.
async fn earlier_answer(tx: &mut ReadTx, hill: &SideHill, key: &str) -> Result<Option<Entered>> {
    let Some(receipt) = tx.side_receipt(hill.id, &secrets::hash_key(key)).await? else {
        return Ok(None);
    };
    let (id, place) = (receipt.id, receipt.place as u32);
    let fate = match receipt.state {
        SideState::Waiting | SideState::Member | SideState::PushedOff => {
            return Ok(Some(Entered { id, key: key.to_owned(), place, run: 0, warning: None }));
        }
        SideState::Replaced => "replaced",
        SideState::Withdrawn => "withdrawn",
        SideState::Removed => "removed",
    };
    // The reload of an old page must not enter again what has been taken back.
    Err(Error::Conflict(format!(
        "this repeats the post that entered warrior {id}, which has been {fate} since"
    )))
}
