//! Doing what a mail asks, once however often it comes, and queueing its answer with it.

use std::time::Duration;

use hill::entry::{Check, Entry};
use store::{Bookmark, Credentials, HillState, HillTx};
use tokio::time::{Instant, timeout_at};

use super::{enter::Submission, retire::retire_in};
use crate::{Compiled, Error, Event, Item, MailAddress, Result, Thread, Tournament, secrets};

/// A sender waits for its 250 meanwhile, so all of a message's trials get this long.
const TRIAL_TIME: Duration = Duration::from_secs(25);
/// Each password costs a slow hash for each warrior of the name, so only so many are tried.
const MOST_NAMESAKES: i64 = 8;

/// What one mail asks for.
pub struct MailRequest<'a> {
    /// What tells it from other mails.
    pub identity: MessageIdentity,
    /// Who gets the answer, and counts as the submitter.
    pub sender: &'a MailAddress,
    /// Every address that the sender goes by, none of which is published.
    pub aliases: &'a [MailAddress],
    /// Where the answer goes.
    pub thread: &'a Thread,
    /// These come first, so that a new version of a warrior can have the old one's name.
    pub kills: &'a [Kill],
    /// Each is entered, tried or refused.
    pub warriors: &'a [Check],
    /// A retired twin's key, to enter its code again.
    pub key: Option<&'a String>,
    /// What the answer ends with.
    pub closing: Vec<Item>,
}

/// What two deliveries of a message have in common. It holds passwords, and so has no `Debug`.
#[derive(PartialEq)]
pub struct MessageIdentity {
    /// Its id or date. One without can only be told from its like by the hour in which it comes.
    pub name: Option<String>,
    pub parts: Vec<String>,
    pub secrets: Vec<String>,
}

#[derive(PartialEq)]
pub struct Kill {
    /// The exact name of the warriors to take back.
    pub name: String,
    pub secrets: Vec<String>,
    /// Whether it is part of a test, which changes nothing.
    pub test: bool,
}

/// One thing that a mail asks for, with all that is slow done before any lock is taken.
enum Step<'a> {
    Tell(Item),
    Kill(&'a str, Vec<Credentials>),
    Enter(Box<Submission<'a>>),
}

impl Tournament {
    /// All that the mail causes is durable when this returns.
    pub async fn answer_mail(&self, mail: MailRequest<'_>) -> Result<()> {
        let hill = self.store.read().await?.hill().await?;
        let mut steps = Vec::new();
        for kill in mail.kills {
            steps.push(match or_refusal(self.find_killed(kill, &mail.sender.hash(&hill)).await)? {
                Ok(fitted) => Step::Kill(&kill.name, fitted),
                Err(why) => Step::Tell(Item::Kill { name: kill.name.clone(), outcome: Err(why) }),
            });
        }
        let deadline = Instant::now() + TRIAL_TIME;
        for check in mail.warriors {
            steps.push(match &check.entry {
                None => Step::Tell(refused(check, check.render("warrior"))),
                Some(entry) if check.test => Step::Tell(self.test(entry, check, deadline).await?),
                Some(_) => Step::Enter(self.prepare(check, mail.aliases, mail.key).await?.into()),
            });
        }
        let digest = self.digest(&hill, mail.identity).await?;

        let changes_hill = steps.iter().any(|step| !matches!(step, Step::Tell(_)));
        let _permit = if changes_hill { Some(self.entry_permits.acquire().await) } else { None };
        let mut tx = self.store.write().await?;
        if !tx.claim_message(&digest).await? {
            tracing::info!("a mail was delivered again, and counts once");
            return Ok(());
        }
        let mut items = Vec::new();
        for step in steps {
            if let Step::Tell(item) = step {
                items.push(item);
            } else {
                let mut locked = tx.lock_hill().await?;
                items.push(self.take_step(&mut locked, step, mail.sender).await?);
                tx = locked.into();
            }
        }
        items.extend(mail.closing);
        let answer = Event::Answer { thread: Some(mail.thread.clone()), items };
        answer.queue(&mut tx, mail.sender).await?;
        Ok(tx.commit().await?)
    }

    /// How far the mailbox of this name has been read.
    pub async fn bookmark(&self, mailbox: &str) -> Result<Option<Bookmark>> {
        let mut tx = self.store.read().await?;
        let name_hash = hill::keyed_hash(&tx.hill().await?.pepper, mailbox.as_bytes());
        Ok(tx.bookmark(&name_hash).await?)
    }

    /// Notes how far the mailbox of this name has been read.
    pub async fn set_bookmark(&self, mailbox: &str, bookmark: Bookmark) -> Result<()> {
        let mut tx = self.store.write().await?;
        let name_hash = hill::keyed_hash(&tx.hill().await?.pepper, mailbox.as_bytes());
        tx.set_bookmark(&name_hash, bookmark).await?;
        Ok(tx.commit().await?)
    }

    /// The entries of the kill's name that its secrets fit. The sender only decides which are
    /// tried first.
    async fn find_killed(&self, kill: &Kill, sender: &[u8]) -> Result<Vec<Credentials>> {
        let refusal = |cause: &str| Err(Error::Invalid(cause.to_owned()));
        if kill.test {
            return refusal("it came with a test, and a test changes nothing");
        } else if kill.secrets.is_empty() {
            return refusal("it needs a ;password line with the warrior's password or key");
        }
        let hash = |secret: &String| secrets::hash_key(&secret.to_ascii_lowercase());
        let keys: Vec<_> = kill.secrets.iter().map(hash).collect();
        let namesakes = self
            .store
            .read()
            .await?
            .entries_named(&kill.name, &keys, sender, MOST_NAMESAKES)
            .await?;
        if namesakes.is_empty() {
            return refusal("no waiting or fighting entry has exactly that name");
        }
        let fitted = self.those_that_fit(namesakes, &kill.secrets).await?;
        if fitted.is_empty() { Err(Error::WrongSecret) } else { Ok(fitted) }
    }

    async fn test(&self, entry: &Entry, check: &Check, deadline: Instant) -> Result<Item> {
        let twin = self.store.read().await?.twin(&entry.md5).await?;
        let obstacle = twin.map(|twin| Error::Twin(Box::new(twin)).to_string());
        let trial = match timeout_at(deadline, self.trial(entry)).await {
            Ok(trial) => or_refusal(trial)?,
            Err(_) => Err("the time for this mail's trials ran out".to_owned()),
        };
        Ok(Item::Tested { warrior: Compiled::new(entry, check), obstacle, trial })
    }

    /// Slow if there are secrets: what is stored must not make a password cheaper to guess.
    async fn digest(&self, hill: &HillState, identity: MessageIdentity) -> Result<[u8; 32]> {
        let name = identity.name.unwrap_or_else(|| (hill.now.timestamp() / 3600).to_string());
        let text = format!("{name}\0{}", identity.parts.join("\0"));
        let digest = hill::keyed_hash(&hill.pepper, text.as_bytes());
        match identity.secrets.is_empty() {
            true => Ok(digest),
            false => self.hasher.hash_with_salt(&identity.secrets.join("\0"), digest).await,
        }
    }

    async fn take_step(&self, tx: &mut HillTx, step: Step<'_>, from: &MailAddress) -> Result<Item> {
        match step {
            Step::Tell(item) => Ok(item),
            Step::Kill(name, fitted) => {
                let mut retired = Vec::new();
                for credentials in fitted {
                    let outcome = or_refusal(retire_in(tx, &credentials).await)?;
                    retired.push(outcome.map(|retirement| (credentials.warrior, retirement)));
                }
                Ok(Item::Kill { name: name.to_owned(), outcome: retired.into_iter().collect() })
            }
            Step::Enter(submission) => {
                let submitter = from.hash(&tx.hill().await?);
                match or_refusal(self.enter_in(tx, &submission, submitter).await)? {
                    Ok(entered) => submission.receipt(tx, entered, from).await,
                    Err(cause) => Ok(refused(submission.check, format!("error: {cause}\n"))),
                }
            }
        }
    }
}

fn refused(check: &Check, problems: String) -> Item {
    Item::Refused { name: check.name.clone(), problems }
}

/// Parts a refusal, which the sender is told of, from a failure.
fn or_refusal<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Err(error) if error.is_refusal() => Ok(Err(error.to_string())),
        outcome => outcome.map(Ok),
    }
}
