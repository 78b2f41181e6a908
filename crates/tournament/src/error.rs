//! Why something could not be done.

use std::{fmt, time::Duration};

use hill::{
    BEHAVIOUR_VERSION, MAX_WAITING, MAX_WAITING_FIRST_ENTRIES, MAX_WAITING_PER_SUBMITTER,
    MIN_WARRIORS,
};
use store::{SideCard, Time, Warrior, WarriorState};

use crate::in_words;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, in words for whoever asked, or a failure. After a refusal a transaction may go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Another warrior has the same code.
    #[error("{}", twin_message(.0))]
    Twin(Box<Warrior>),
    /// A member or challenger of the side hill has the same code.
    #[error("this code is a twin of warrior {} of this hill, {} by {}", .0.id, .0.name, .0.author)]
    SideTwin(Box<SideCard>),
    /// The hill takes no entries, or no more.
    #[error("{0}")]
    Closed(String),
    /// A side hill's invitation code is missing or wrong.
    #[error("{0}")]
    WrongCode(String),
    /// An author or a contest has all the entries that it may have.
    #[error("{0}")]
    TooManyEntries(String),
    /// The submitter has too many entries waiting. It holds the time until one joins.
    #[error(
        "you have {MAX_WAITING_PER_SUBMITTER} entries waiting, which is the limit; try again {0}"
    )]
    TooManyWaiting(Wait),
    /// The queue takes only first entries. It holds the time until it takes this submitter's next.
    #[error(
        "{MAX_WAITING} entries or more are waiting, and one is yours, so the queue is full for \
         you; try again {0}"
    )]
    QueueLong(Wait),
    /// The queue is full. It holds the time until the next intake.
    #[error("the queue is full, with {MAX_WAITING_FIRST_ENTRIES} entries; try again {0}")]
    QueueFull(Wait),
    /// The accounts of one client have so many entries waiting. It holds the time until one joins.
    #[error(
        "the accounts that were made from the same address as yours have {0} entries waiting, which \
         is the limit; try again {1}"
    )]
    TooManyOfClient(usize, Wait),
    /// What has been done too often, and the time until the oldest of that no longer counts.
    #[error("{}, which is the limit; try again in {}", .0, in_words(*.1))]
    TooOften(String, Duration),
    #[error("the name “{0}” is taken, or looks too much like one that is")]
    NameTaken(String),
    #[error("that is not the account's password")]
    WrongPassword,
    /// It concerns what is not the account's.
    #[error("{0}")]
    NotYours(String),
    #[error("this link {0}")]
    DeadLink(&'static str),
    #[error("that is neither the warrior's key nor its password")]
    WrongSecret,
    #[error("{0}")]
    NotFound(String),
    #[error("{0}; only one run or rerun can be under way at a time")]
    Busy(String),
    /// A run would have this many warriors, which is too few.
    #[error(
        "a run needs at least {MIN_WARRIORS} warriors, and would have {0}; before the founding \
         every entry counts, and the admin can import and seat others at any time"
    )]
    TooFewWarriors(u32),
    /// It makes no sense as things stand, such as cancelling when nothing runs.
    #[error("{0}")]
    Conflict(String),
    /// An act was meant for something that has changed since it was shown.
    #[error("this was meant for {expected}, but now it would concern {now}, so nothing was done")]
    Changed { expected: String, now: String },
    #[error("{0}")]
    Invalid(String),
    /// The client has too much waiting for its turn, or has waited too long.
    #[error("too much of your work is waiting for its turn; try again in a few seconds")]
    Overloaded,
    /// Unranked bouts have passed this limit, with the waits for their turns.
    #[error(
        "the bouts were not done within the limit of {} seconds; try again when the hill is less busy",
        .0.as_secs()
    )]
    TooLong(Duration),
    /// This process would not fight as the hill does.
    #[error(
        "this program has behaviour version {BEHAVIOUR_VERSION}, but {0}; results would differ"
    )]
    OtherBehaviour(String),
    /// A fault of this program.
    #[error("{0:#}")]
    Fault(#[from] anyhow::Error),
    /// A failure of the database. Its words are for the log.
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// How long it is until an intake.
#[derive(Clone, Copy, Debug)]
pub enum Wait {
    For(Duration),
    /// No timer says when this run begins.
    UntilRun(i32),
}

impl Wait {
    /// When a program should ask again.
    pub fn retry_after(self) -> Duration {
        match self {
            Self::For(time) => time,
            Self::UntilRun(_) => Duration::from_secs(3600),
        }
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::For(time) => write!(f, "in {}", in_words(time)),
            Self::UntilRun(run) => write!(f, "once the admin has started run {run}"),
        }
    }
}

impl Error {
    /// Whether this is an answer to the request, fit to show to anyone, and not a failure.
    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::OtherBehaviour(_) | Self::Fault(_) | Self::Store(_))
    }

    /// Whether the hill is busy, or its database away or out of space, so that a later try may succeed.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Overloaded)
            || matches!(self, Self::Store(error) if error.is_temporary())
    }

    /// Refuses what has been done `most` times since `start`. Its `times` are the newest first.
    pub(crate) fn past_limit(
        times: &[Time],
        most: usize,
        start: Time,
        cause: String,
    ) -> Result<()> {
        match times.get(most - 1) {
            Some(&oldest) => {
                Err(Self::TooOften(cause, (oldest - start).to_std().unwrap_or_default()))
            }
            None => Ok(()),
        }
    }

    pub fn no_warrior(id: store::WarriorId) -> Self {
        Self::NotFound(format!("there is no warrior {id}"))
    }
}

impl From<hill::side::BadSetting> for Error {
    fn from(refusal: hill::side::BadSetting) -> Self {
        Self::Invalid(refusal.to_string())
    }
}

impl From<mars::Error> for Error {
    fn from(error: mars::Error) -> Self {
        anyhow::Error::new(error).context("the simulator refused a bout").into()
    }
}

fn twin_message(twin: &Warrior) -> String {
    let Warrior { id, name, author, md5, .. } = twin;
    let advice = match twin.state {
        WarriorState::Retired if !twin.disqualified => {
            "; it has retired, and its author may enter it again with its key as the ;password"
        }
        _ => "",
    };
    format!("this code is a twin of warrior {id}, {name} by {author} (md5 {md5}){advice}")
}
