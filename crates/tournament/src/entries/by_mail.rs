//! Doing what a mail asks, once however often it comes, and queueing its answer with it.

use std::{
    ops::{Deref, DerefMut},
    time::Duration,
};

use hill::entry::{Check, Entry};
use store::{Bookmark, Credentials, HillState, HillTx, KeyKind, SideHill};
use tokio::time::{Instant, timeout_at};

use super::{
    Kill, MailChallenge, Target, enter::Submission, kills::Search, retire::retire_in, submitter,
};
use crate::{
    Client, Compiled, Error, Event, Item, MailAddress, Resource, Result, Thread, Tournament,
    secrets,
    side_hills::{SideSubmission, withdraw_in},
    side_twin,
};

/// A sender waits for its 250 meanwhile, so all of a message's challenges and trials get this long.
const TRIAL_TIME: Duration = Duration::from_secs(25);

const WRONG_LINE: &str = "\
The ;account line of this mail is no account's. It may be mistyped, or
may have been replaced. Your account's page has the right one.";

/// What one mail asks for.
pub struct MailRequest<'a> {
    /// Who has delivered it.
    pub client: &'a Client,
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
    pub warriors: &'a [MailWarrior],
    /// A warrior that challenges is a test.
    pub challenges: &'a [MailChallenge],
    /// A retired twin's key, to enter its code again.
    pub key: Option<&'a String>,
    /// The secret of its `;account` line. Only this makes it an account's, and its sender never.
    pub account_key: Option<&'a str>,
    /// What the answer ends with.
    pub closing: Vec<Item>,
}

/// A warrior in a mail, judged by the rules of the hill that it is for.
#[derive(Clone)]
pub struct MailWarrior {
    pub check: Check,
    /// None is the DynaHill.
    pub hill: Option<SideHill>,
    /// The invitation code that came with the hill's name.
    pub code: Option<String>,
}

impl Deref for MailWarrior {
    type Target = Check;

    fn deref(&self) -> &Check {
        &self.check
    }
}

impl DerefMut for MailWarrior {
    fn deref_mut(&mut self) -> &mut Check {
        &mut self.check
    }
}

/// What two deliveries of a message have in common. It holds passwords, and so has no `Debug`.
#[derive(PartialEq)]
pub struct MessageIdentity {
    /// Its id or date. One without can only be told from its like by the hour in which it comes.
    pub name: Option<String>,
    pub parts: Vec<String>,
    pub secrets: Vec<String>,
}

/// One thing that a mail asks for, with all that is slow done before any lock is taken.
enum Step<'a> {
    Tell(Item),
    Kill(&'a Kill, Vec<Credentials>),
    Enter(Box<Submission<'a>>),
    EnterSideHill(Box<SideSubmission<'a>>),
}

impl Tournament {
    /// All that the mail causes is durable when this returns.
    pub async fn answer_mail(&self, mail: MailRequest<'_>) -> Result<()> {
        let hill = self.store.read().await?.hill().await?;
        let client = &mail.client.for_sender(mail.sender);
        let account = match mail.account_key {
            Some(key) => self.authenticate(KeyKind::Mail, key).await?.map(|it| it.account),
            None => None,
        };
        let account_id = account.as_ref().map(|account| account.id);
        let is_line_wrong = mail.account_key.is_some() && account.is_none();
        let mut steps =
            Vec::from_iter(is_line_wrong.then(|| Step::Tell(Item::Note(WRONG_LINE.to_owned()))));
        let mut search = Search::new(self, client, mail.sender.hash(&hill), account_id);
        // On a side hill a kill and a warrior are one step, so a refused version loses no member.
        let mut replaced = vec![None; mail.warriors.len()];
        for kill in mail.kills {
            let heir = heir_of(kill, mail.warriors).filter(|&index| replaced[index].is_none());
            match (or_refusal(search.find(kill).await)?, heir) {
                (Ok(fitted), Some(index)) => replaced[index] = fitted.into_iter().next(),
                (Ok(fitted), None) => steps.push(Step::Kill(kill, fitted)),
                (Err(why), _) => {
                    steps.push(Step::Tell(Item::Kill {
                        name: kill.name.clone(),
                        outcome: Err(why),
                    }));
                }
            }
        }
        let deadline = Instant::now() + TRIAL_TIME;
        for MailChallenge { warrior, words } in mail.challenges {
            let challenger = warrior.map(|index| &mail.warriors[index]);
            let outcome = match challenger.map(|it| &it.entry) {
                Some(_) if challenger.is_some_and(|it| it.hill.is_some()) => {
                    Err("its challenger is for a side hill, whose test follows".to_owned())
                }
                Some(None) => Err("its challenger is refused, as told below".to_owned()),
                draft => {
                    let draft = draft.and_then(Option::as_ref);
                    in_time(deadline, self.challenge_by_mail(client, draft, words))
                        .await?
                        .map(Box::new)
                }
            };
            steps.push(Step::Tell(Item::Challenge { words: words.clone(), outcome }));
        }
        for (MailWarrior { check, hill, code }, predecessor) in mail.warriors.iter().zip(replaced) {
            steps.push(match (&check.entry, hill) {
                (None, _) => Step::Tell(refused(check, check.render("warrior"))),
                (Some(entry), None) if check.test => {
                    Step::Tell(self.test(client, entry, check, deadline).await?)
                }
                (Some(entry), Some(hill)) if check.test => {
                    Step::Tell(self.side_test(client, (hill, entry), check, deadline).await?)
                }
                // Its author did not mean it to be published as nobody's.
                (Some(_), _) if is_line_wrong => {
                    let cause = "error: it was not entered, since the ;account line is wrong\n";
                    Step::Tell(refused(check, cause.to_owned()))
                }
                (Some(_), None) => {
                    let submission = self.prepare(client, check, mail.aliases, mail.key).await?;
                    Step::Enter(submission.of(account.as_ref()).into())
                }
                (Some(entry), Some(hill)) => {
                    let submission = self.prepare_text(client, check, mail.aliases).await?;
                    let (submission, code) = (submission.of(account.as_ref()), code.as_deref());
                    let mut side =
                        SideSubmission { submission, hill, code, predecessor, warning: None };
                    if side.predecessor.is_none() {
                        let secrets = mail.key.into_iter().chain(&entry.password).cloned();
                        side.follow_line(&mut search, secrets.collect()).await?;
                    }
                    Step::EnterSideHill(side.into())
                }
            });
        }

        let digest = self.digest(client, &hill, mail.identity).await?;

        let _turn = self.turn(client, Resource::Change).await?;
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
        items.extend(mail.closing.into_iter().map(|item| match (item, account_id) {
            (Item::Status, Some(id)) => Item::Stable(id),
            (item, _) => item,
        }));
        let answer = Event::Answer { thread: Some(mail.thread.clone()), items };
        answer.queue(&mut tx, mail.sender).await?;
        tx.commit().await?;
        self.wake_side_hills.notify_one();
        Ok(())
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

    async fn test(
        &self,
        client: &Client,
        entry: &Entry,
        check: &Check,
        deadline: Instant,
    ) -> Result<Item> {
        let twin = self.store.read().await?.twin(&entry.md5).await?;
        let obstacle = twin.map(|twin| Error::Twin(Box::new(twin)).to_string());
        let trial = in_time(deadline, self.trial(client, entry.into(), drop)).await?.map(Box::new);
        let relatives = match self.relatives_of_draft(client, entry.into()).await {
            Err(Error::Overloaded) => Vec::new(),
            found => found?,
        };
        Ok(Item::Tested { warrior: Compiled::new(entry, check), obstacle, trial, relatives })
    }

    async fn side_test(
        &self,
        client: &Client,
        (hill, entry): (&SideHill, &Entry),
        check: &Check,
        deadline: Instant,
    ) -> Result<Item> {
        let twin = side_twin(&mut self.store.read().await?, hill, entry).await?;
        Ok(Item::SideTested {
            hill: hill.name.clone(),
            warrior: Compiled::new(entry, check),
            obstacle: twin.map(|twin| Error::SideTwin(Box::new(twin)).to_string()),
            outcome: in_time(deadline, self.test_on_side_hill(client, hill, entry.into()))
                .await?
                .map(Box::new),
        })
    }

    /// Slow if there are secrets: what is stored must not make a password cheaper to guess.
    async fn digest(
        &self,
        client: &Client,
        hill: &HillState,
        identity: MessageIdentity,
    ) -> Result<[u8; 32]> {
        let name = identity.name.unwrap_or_else(|| (hill.now.timestamp() / 3600).to_string());
        let text = format!("{name}\0{}", identity.parts.join("\0"));
        let digest = hill::keyed_hash(&hill.pepper, text.as_bytes());
        match identity.secrets.is_empty() {
            true => Ok(digest),
            false => self.hasher(client).hash_with_salt(&identity.secrets.join("\0"), digest).await,
        }
    }

    async fn take_step(&self, tx: &mut HillTx, step: Step<'_>, from: &MailAddress) -> Result<Item> {
        match step {
            Step::Tell(item) => Ok(item),
            Step::Kill(Kill { name, target, .. }, fitted) => {
                let hill = if let Target::SideHill(hill) = target { Some(hill) } else { None };
                let mut retired = Vec::new();
                for credentials in fitted {
                    let outcome = or_refusal(match hill {
                        Some(hill) => withdraw_in(tx, hill, &credentials).await,
                        None => retire_in(tx, &credentials, None).await,
                    })?;
                    retired.push(outcome.map(|retirement| (credentials.warrior, retirement)));
                }
                let outcome: Result<Vec<_>, _> = retired.into_iter().collect();
                Ok(match (hill.cloned(), outcome) {
                    (Some(hill), Ok(gone)) => {
                        let warriors = gone.into_iter().map(|(id, _)| id).collect();
                        Item::SideKilled { hill, name: name.clone(), warriors }
                    }
                    (_, outcome) => Item::Kill { name: name.clone(), outcome },
                })
            }
            Step::EnterSideHill(side) => {
                let sender = submitter::of_sender(&tx.hill().await?, from);
                Ok(match or_refusal(side.enter_in(tx, sender, secrets::new_key()).await)? {
                    Ok(entered) => side.receipt(entered),
                    Err(cause) => refused(side.submission.check, format!("error: {cause}\n")),
                })
            }
            Step::Enter(submission) => {
                let submitter = submitter::of_sender(&tx.hill().await?, from);
                match or_refusal(
                    self.enter_in(tx, &submission, submitter, secrets::new_key()).await,
                )? {
                    Ok(entered) => submission.receipt(tx, entered, from).await,
                    Err(cause) => Ok(refused(submission.check, format!("error: {cause}\n"))),
                }
            }
        }
    }
}

/// The warrior that a side hill's kill makes room for: the one that it stands in, or else one of
/// the killed one's name, or else the only one for that hill.
fn heir_of(kill: &Kill, warriors: &[MailWarrior]) -> Option<usize> {
    let Target::SideHill(name) = &kill.target else { return None };
    let is_there =
        |it: &MailWarrior| !it.test && it.hill.as_ref().is_some_and(|hill| hill.name == *name);
    let there: Vec<_> = (0..warriors.len()).filter(|&index| is_there(&warriors[index])).collect();
    let wanted = kill.within.as_ref().unwrap_or(&kill.name);
    let namesake = there.iter().find(|&&index| warriors[index].name.as_ref() == Some(wanted));
    namesake.or(there.first().filter(|_| there.len() == 1)).copied()
}

/// A mail is answered even if its bouts cannot be fought now.
async fn in_time<T>(
    deadline: Instant,
    bouts: impl Future<Output = Result<T>>,
) -> Result<Result<T, String>> {
    match timeout_at(deadline, bouts).await {
        Ok(Err(busy @ Error::Overloaded)) => Ok(Err(busy.to_string())),
        Ok(outcome) => or_refusal(outcome),
        Err(_) => Ok(Err("the time for this mail's challenges and trials ran out".to_owned())),
    }
}

fn refused(check: &Check, problems: String) -> Item {
    Item::Refused { name: check.name.clone(), problems }
}

/// Parts a refusal, which the sender is told of, from a failure.
fn or_refusal<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Err(error) if error.is_refusal() && !error.is_temporary() => Ok(Err(error.to_string())),
        outcome => outcome.map(Ok),
    }
}
