//! Doing what a message asks, and queueing its answer in the same transaction.

use std::time::Duration;

use hill::entry::{Check, Entry};
use store::WarriorId;
use tokio::{sync::Semaphore, time::Instant};
use tournament::{
    Error, Result, Submission, Submitter,
    outbox::{Compiled, Event, Item},
};

use crate::{
    Inbox, Message, PostOffice,
    digest::Digest,
    read::{Content, Head, Letter, MAX_KILLS, MAX_WARRIORS, Requests},
};

/// A sender waits for its 250 meanwhile, so all of a message's trials get this long.
const TRIAL_TIME: Duration = Duration::from_secs(25);

/// A message in hand takes memory and a core, so a flood waits its turn.
static READING: Semaphore = Semaphore::const_new(2);

/// One thing that a message asks for, with all that is slow done before any lock is taken.
enum Step<'a> {
    Tell(Item),
    Kill(&'a str, Vec<(WarriorId, String)>),
    Enter(Box<Submission>, &'a Check),
}

impl Inbox for PostOffice {
    async fn read(&self, raw: Vec<u8>, envelope: Option<String>) -> Result<Message> {
        let settings = self.settings.clone();
        in_turn(move || Message::read_with_envelope(&raw, envelope.as_deref(), &settings.addresses))
            .await
    }

    async fn keep(&self, message: &Message) -> Result<()> {
        match &message.0 {
            Ok(letter) => self.answer(letter).await,
            Err(silence) => {
                tracing::info!("a mail is not answered: {silence}");
                Ok(())
            }
        }
    }
}

impl PostOffice {
    /// Takes one message. All that it causes is durable when this returns.
    pub async fn receive(&self, raw: Vec<u8>) -> Result<()> {
        self.keep(&self.read(raw, None).await?).await
    }

    pub(crate) async fn answer(&self, letter: &Letter) -> Result<()> {
        let Letter { head, content } = letter;
        let steps = match content {
            Content::Requests(requests) => self.prepare(head, requests).await?,
            Content::WrongSubject => vec![Step::Tell(Item::WrongSubject)],
            Content::Excess(excess) => {
                vec![Step::Tell(Item::Note(format!("Nothing was entered: {excess}.")))]
            }
        };
        let hill = self.tournament.store().read().await?.hill().await?;
        let digest = Digest::new(&hill.pepper, hill.now.timestamp(), letter);
        let digest = in_turn(move || digest.finish()).await??;
        let mut tx = self.tournament.store().write().await?;
        if !tx.claim_message(&digest).await? {
            tracing::info!("a mail was delivered again, and counts once");
            return Ok(());
        }
        let mut items = Vec::new();
        for step in steps {
            items.push(match step {
                Step::Tell(item) => item,
                Step::Kill(name, opened) => {
                    let mut retired = Vec::new();
                    for (id, secret) in opened {
                        let outcome = self.tournament.retire_in(&mut tx, id, &secret).await;
                        retired.push(or_refusal(outcome)?.map(|retirement| (id, retirement)));
                    }
                    Item::Kill { name: name.to_owned(), outcome: retired.into_iter().collect() }
                }
                Step::Enter(submission, check) => {
                    let entered =
                        self.tournament.enter_for(&mut tx, &submission, check, &head.sender);
                    match or_refusal(entered.await)? {
                        Ok((_, item)) => item,
                        Err(cause) => refused(check, format!("error: {cause}\n")),
                    }
                }
            });
        }
        Event::Answer { thread: Some(head.thread.clone()), items }
            .queue(&mut tx, &head.sender)
            .await?;
        tx.commit().await?;
        self.nudge.notify_one();
        Ok(())
    }

    /// Kills come first, so that a new version of a warrior can have the old one's name.
    async fn prepare<'a>(&self, head: &Head, requests: &'a Requests) -> Result<Vec<Step<'a>>> {
        let mut steps = Vec::new();
        for kill in &requests.kills {
            let opened = if kill.test {
                Err("it came with a test, and a test changes nothing".to_owned())
            } else if kill.secrets.is_empty() {
                Err("it needs a ;password line with the warrior's password or key".to_owned())
            } else {
                or_refusal(
                    self.tournament.opened_by(&kill.name, &kill.secrets, &head.sender).await,
                )?
            };
            steps.push(match opened {
                Ok(opened) => Step::Kill(&kill.name, opened),
                Err(cause) => {
                    Step::Tell(Item::Kill { name: kill.name.clone(), outcome: Err(cause) })
                }
            });
        }
        let deadline = Instant::now() + TRIAL_TIME;
        for check in &requests.warriors {
            steps.push(match check.entry.clone() {
                None => Step::Tell(refused(check, check.render("warrior"))),
                Some(entry) if check.test => Step::Tell(self.test(&entry, check, deadline).await?),
                Some(mut entry) => {
                    head.aliases.iter().for_each(|alias| entry.hide_address(alias.as_str()));
                    let submitter = Submitter::Mail(head.sender.to_string());
                    let key = requests.secrets.first().cloned();
                    Step::Enter(Box::new(Submission { entry, submitter, key }), check)
                }
            });
        }

        let mut items = Vec::new();
        if requests.has_more_warriors {
            let note = format!("A mail may hold {MAX_WARRIORS} warriors. The rest were not read.");
            items.push(Item::Note(note));
        }
        if requests.has_more_kills {
            let note = format!("A mail may hold {MAX_KILLS} ;kill lines. The rest were not read.");
            items.push(Item::Note(note));
        }
        items.extend(requests.status.then_some(Item::Status));
        items.extend(requests.help.then_some(Item::Help));
        if steps.is_empty() && items.is_empty() {
            if !requests.unread.is_empty() {
                let names = requests.unread.join(", ");
                items.push(Item::Note(format!("No Redcode in plain text was found in {names}.")));
            }
            items.push(Item::Nothing);
        }
        steps.extend(items.into_iter().map(Step::Tell));
        Ok(steps)
    }

    async fn test(&self, entry: &Entry, check: &Check, deadline: Instant) -> Result<Item> {
        let twin = self.tournament.store().read().await?.twin(&entry.md5).await?;
        let obstacle = twin.map(|twin| Error::Twin(Box::new(twin)).to_string());
        let trial = match tokio::time::timeout_at(deadline, self.tournament.trial(entry)).await {
            Ok(trial) => or_refusal(trial)?,
            Err(_) => Err("the time for this mail's trials ran out".to_owned()),
        };
        Ok(Item::Tested { warrior: Compiled::new(entry, check), obstacle, trial })
    }
}

/// Works off the async threads, where even a panic ends no more than this one message.
async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let turn = READING.acquire().await;
    let done = tokio::task::spawn_blocking(move || (work(), turn).0).await;
    done.map_err(|_| Error::Fault("reading a message panicked; see the log".to_owned()))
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
