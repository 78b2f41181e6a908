//! The events that are owed a mail. They are stored as sealed JSON, so a later release must still
//! read these shapes.

use anyhow::Context;
use hill::{
    Category,
    entry::{Check, Entry},
};
use serde::{Deserialize, Serialize};
use store::{AccountId, HillState, MailKind, RevisionId, WarriorId, WriteTx};

use super::seal::{seal, unseal};
use crate::{
    Challenged, Entered, Link, MailAddress, Relative, Result, Retirement, SideResult, Trial,
};

/// What one mail tells.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// What became of a mail, or of an entry on the site.
    Answer {
        /// The mail that is answered.
        thread: Option<Thread>,
        /// Each thing that it asked for.
        items: Vec<Item>,
    },
    /// How some warriors fared in a run.
    Report { revision: RevisionId, warriors: Vec<WarriorId> },
    /// A whole mail that came for `postmaster`.
    Postmaster { base64: String },
    /// A link for the account of this name.
    Link { link: Link, account: String, token: String },
}

/// What puts an answer in the thread of its question.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Thread {
    pub subject: String,
    /// Its `Message-ID`, without the angle brackets.
    pub id: Option<String>,
    /// The ids of the mails before it.
    pub references: Vec<String>,
}

/// One part of an answer.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// A warrior is in the queue.
    Entered {
        warrior: Compiled,
        #[serde(flatten)]
        entered: Entered,
        /// Whether its author wants no reports.
        quiet: bool,
    },
    /// A `test` passed the check.
    Tested {
        warrior: Compiled,
        /// Why it would be refused all the same.
        obstacle: Option<String>,
        /// Its trial, or why it had none.
        trial: Result<Box<Trial>, String>,
        #[serde(default)]
        relatives: Vec<Relative>,
    },
    /// A warrior waits on a side hill. How its challenge went is looked up when the mail is sent.
    SideEntered {
        hill: String,
        warrior: Compiled,
        entered: Entered,
        replaces: Option<WarriorId>,
    },
    /// A `test` for a side hill passed the check.
    SideTested {
        hill: String,
        warrior: Compiled,
        /// Why it would be refused all the same.
        obstacle: Option<String>,
        /// How it fared, or why it did not fight.
        outcome: Result<Box<SideResult>, String>,
    },
    /// A `;challenge` was tried.
    Challenge {
        /// What followed the command.
        words: String,
        /// Its bout, or why it had none.
        outcome: Result<Box<Challenged>, String>,
    },
    /// A warrior was refused.
    Refused {
        name: Option<String>,
        /// Why, as text with lines and carets.
        problems: String,
    },
    /// A `;kill` was tried.
    Kill {
        name: String,
        /// What it did to whom, or why it did nothing.
        outcome: Result<Vec<(WarriorId, Retirement)>, String>,
    },
    /// A `;kill` has withdrawn these warriors from a side hill.
    SideKilled {
        hill: String,
        name: String,
        warriors: Vec<WarriorId>,
    },
    /// `;status`, which is looked up when the mail is sent.
    Status,
    /// The same, from a mail that is this account's.
    Stable(AccountId),
    Help,
    /// The subject lacks the hill's name.
    WrongSubject,
    /// The mail holds no warrior and no command.
    Nothing,
    /// Something else that the sender should know.
    Note(String),
}

/// What a receipt shows of a warrior that passed the check.
#[derive(Clone, Serialize, Deserialize)]
pub struct Compiled {
    pub name: String,
    pub author: String,
    pub category: Category,
    pub md5: String,
    /// Its code as pMARS lists it.
    pub listing: String,
    /// Its warnings and notes, as text with lines and carets.
    pub problems: String,
}

impl Compiled {
    /// Describes the entry that `check` accepted.
    pub(crate) fn new(entry: &Entry, check: &Check) -> Self {
        let (name, author) = (entry.name.clone(), entry.author.clone());
        let metadata = redcode::Metadata { name: Some(name.clone()), author: Some(author.clone()) };
        let listing = entry.warrior.listing(&metadata, entry.category == Category::Icws88);
        let problems = check.render("warrior");
        Self { name, author, category: entry.category, md5: entry.md5.clone(), listing, problems }
    }
}

impl Event {
    /// Queues the mail as part of the change that causes it.
    pub(crate) async fn queue(&self, tx: &mut WriteTx, to: &MailAddress) -> Result<()> {
        let has_key = |item: &Item| matches!(item, Item::Entered { .. } | Item::SideEntered { .. });
        let kind = match self {
            // The site has shown the key already, and anyone can name any address there.
            Self::Answer { thread: Some(_), items } if items.iter().any(has_key) => {
                MailKind::Receipt
            }
            Self::Link { link: Link::Recovery, .. } => MailKind::Recovery,
            Self::Answer { .. } | Self::Postmaster { .. } | Self::Link { .. } => MailKind::Reply,
            Self::Report { .. } => MailKind::Report,
        };
        let hill = tx.hill().await?;
        let json = serde_json::to_vec(self).context("cannot store an event")?;
        let mail = tx.queue_mail(to.as_str(), &to.hash(&hill), kind, &seal(&hill, json)).await?;
        if let (Some(mail), Self::Answer { items, .. }) = (mail, self) {
            for item in items {
                if let Item::SideEntered { hill, entered, .. } = item {
                    tx.await_result(mail, hill, entered.id).await?;
                }
            }
        }
        Ok(())
    }

    /// Reads what [`Event::queue`] stored.
    pub(super) fn open(hill: &HillState, sealed: &[u8]) -> Result<Self> {
        // The parser's words could quote a key.
        let event = serde_json::from_slice(&unseal(hill, sealed)?).ok();
        Ok(event.context("this release cannot read the queued mail")?)
    }
}
