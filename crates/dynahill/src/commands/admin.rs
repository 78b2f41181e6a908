//! `dynahill admin`: what the admin's pages do, for whoever can reach the database.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use store::{IfMissing, WarriorId};
use tournament::{Hidden, MergePreview, Reason, Tournament, secrets};

use crate::{runtime, settings::Flags, terminal::plain};

/// Steer runs and the timer, and rule on warriors and accounts; each act goes into the public log
#[derive(clap::Subcommand)]
pub enum Command {
    /// Show progress, workers, speed, the queue, and what is parked
    Status(Flags),
    /// Print the public log, the newest act first
    Log(Flags),
    /// Start a run now, under this command's settings, for the server's workers to fight
    Start(ReasonArgs),
    /// Cancel the run or rerun under way; a run's intake goes back to the queue
    Cancel {
        /// Refuse unless this is what is under way, such as "run 5" or "rerun 2"
        #[arg(long, value_name = "WHAT")]
        expected: Option<String>,
        #[command(flatten)]
        why: ReasonArgs,
    },
    /// Pause the timer; a run under way goes on
    Pause(ReasonArgs),
    /// Resume the timer
    Resume(ReasonArgs),
    /// Try the parked batches and mails again
    Retry(ReasonArgs),
    /// Take a waiting entry out of the queue
    Reject {
        /// Also reject every other waiting entry of its submitter
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        ruling: Ruling,
    },
    /// Bar a warrior from the next intake on, and from reruns
    Disqualify(Ruling),
    /// Lift a disqualification
    Reinstate(Ruling),
    /// Hide texts of a warrior; its load file then stands in for its source
    Hide {
        /// What to hide; what is not named is shown
        #[arg(long, value_enum, value_delimiter = ',', required = true)]
        what: Vec<Part>,
        #[command(flatten)]
        ruling: Ruling,
    },
    /// Show a warrior's hidden texts again
    Show(Ruling),
    /// Print a new key for a warrior's author; the old key and password stop working
    NewKey(Ruling),
    /// Credit the warriors of one spelling of an author's name to another, now and in future
    MergeAuthors {
        /// The spelling to give up
        spelling: String,
        /// The one to keep
        author: String,
        /// Only list the warriors that it would credit anew
        #[arg(long)]
        dry_run: bool,
        /// Why, for the public log
        #[arg(long, value_name = "TEXT", required_unless_present = "dry_run")]
        reason: Option<Reason>,
        #[command(flatten)]
        flags: Flags,
    },
    /// Undo a merge: give a spelling its own warriors back
    UnmergeAuthors {
        /// The spelling that was given up
        spelling: String,
        #[command(flatten)]
        why: ReasonArgs,
    },
    /// Give an account the imported warriors of one author
    HandOver {
        /// The author that they were imported with
        author: String,
        #[command(flatten)]
        to: NamedAccount,
    },
    /// Print a new password for an author's account; its sessions, tokens, mail line and address end
    ResetAccount(NamedAccount),
    /// Delete an author's account and free its name; its warriors stay
    DeleteAccount(NamedAccount),
    /// Forget everything about a mail address; its warriors stay
    EraseAddress {
        /// The address, which the log will not name
        address: String,
        #[command(flatten)]
        why: ReasonArgs,
    },
    /// Make and print a new password for /admin, which signs every browser out
    ResetPassword {
        /// Read the new password from standard input
        #[arg(long)]
        stdin: bool,
        #[command(flatten)]
        flags: Flags,
    },
}

#[derive(clap::Args)]
pub struct ReasonArgs {
    /// Why, for the public log
    #[arg(long, value_name = "TEXT")]
    reason: Reason,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct Ruling {
    /// The warrior's number
    id: WarriorId,
    #[command(flatten)]
    why: ReasonArgs,
}

#[derive(clap::Args)]
pub struct NamedAccount {
    /// The account's name
    account: String,
    #[command(flatten)]
    why: ReasonArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// Its name
    Name,
    /// Its author
    Author,
    /// Its strategy, evolver and url
    Text,
}

pub fn run(command: Command) -> Result<ExitCode> {
    let answer = runtime::with_hill(command.flags(), IfMissing::Fail, async |hill| {
        command.act(&hill).await
    })?;
    writeln!(io::stdout(), "{answer}")?;
    Ok(ExitCode::SUCCESS)
}

impl Command {
    fn flags(&self) -> &Flags {
        match self {
            Self::Status(flags)
            | Self::Log(flags)
            | Self::ResetPassword { flags, .. }
            | Self::MergeAuthors { flags, .. } => flags,
            Self::Start(why)
            | Self::Cancel { why, .. }
            | Self::Pause(why)
            | Self::Resume(why)
            | Self::Retry(why)
            | Self::EraseAddress { why, .. }
            | Self::UnmergeAuthors { why, .. } => &why.flags,
            Self::Reject { ruling, .. }
            | Self::Disqualify(ruling)
            | Self::Reinstate(ruling)
            | Self::Show(ruling)
            | Self::NewKey(ruling)
            | Self::Hide { ruling, .. } => &ruling.why.flags,
            Self::HandOver { to: named, .. }
            | Self::ResetAccount(named)
            | Self::DeleteAccount(named) => &named.why.flags,
        }
    }

    async fn act(&self, hill: &Tournament) -> Result<String> {
        let done = match self {
            Self::Status(_) => return super::status::describe(hill).await,
            Self::Log(_) => return log(hill).await,
            Self::ResetPassword { stdin, .. } => return reset_password(hill, *stdin).await,
            Self::NewKey(Ruling { id, why }) => return Ok(hill.new_key(*id, &why.reason).await?),
            Self::ResetAccount(NamedAccount { account, why }) => {
                let [_, password] = hill.reset_account(account, &why.reason).await?;
                return Ok(password);
            }
            Self::DeleteAccount(named) => {
                hill.remove_account(&named.account, &named.why.reason).await
            }
            Self::HandOver { author, to } => {
                hill.hand_over(author, &to.account, &to.why.reason).await
            }
            Self::Start(why) => {
                hill.start_run(None, &why.reason).await.map(|run| format!("Started run {run}"))
            }
            Self::Cancel { expected, why } => hill.cancel(expected.as_deref(), &why.reason).await,
            Self::Pause(why) => hill.pause_timer(true, &why.reason).await,
            Self::Resume(why) => hill.pause_timer(false, &why.reason).await,
            Self::Retry(why) => hill.retry_parked(&why.reason).await,
            Self::Reject { all: false, ruling } => hill.reject(ruling.id, &ruling.why.reason).await,
            Self::Reject { ruling, .. } => {
                hill.reject_submitter(ruling.id, None, &ruling.why.reason).await
            }
            Self::Disqualify(Ruling { id, why }) => hill.disqualify(*id, &why.reason).await,
            Self::Reinstate(Ruling { id, why }) => hill.reinstate(*id, &why.reason).await,
            Self::Show(Ruling { id, why }) => {
                hill.hide(*id, Hidden::default(), None, &why.reason).await
            }
            Self::Hide { what, ruling: Ruling { id, why } } => {
                let [name, author, text] =
                    [Part::Name, Part::Author, Part::Text].map(|it| what.contains(&it));
                hill.hide(*id, Hidden { name, author, text }, None, &why.reason).await
            }
            Self::EraseAddress { address, why } => hill.erase_address(address, &why.reason).await,
            Self::MergeAuthors {
                spelling, author, dry_run: false, reason: Some(reason), ..
            } => hill.merge_authors([spelling, author], None, reason).await,
            Self::MergeAuthors { spelling, author, .. } => {
                return merge_preview(hill, spelling, author).await;
            }
            Self::UnmergeAuthors { spelling, why } => {
                hill.unmerge_authors(spelling, &why.reason).await
            }
        };
        Ok(done? + ".")
    }
}

async fn merge_preview(hill: &Tournament, spelling: &str, author: &str) -> Result<String> {
    let MergePreview { merge, expected, warriors, count, .. } =
        hill.preview_merge(spelling, author).await?;
    let mut text =
        format!("This would credit {expected} of “{}” to “{}”:", merge.spelling, merge.author);
    text.extend(warriors.iter().map(|card| format!("\n{:6}  {}", card.id.0, plain(&card.name))));
    if count > warriors.len() {
        text += &format!("\nAnd {} more.", count - warriors.len());
    }
    Ok(text)
}

async fn log(hill: &Tournament) -> Result<String> {
    let acts = hill.read().await?.admin_log(0, i64::MAX).await?;
    let lines = acts.iter().map(|it| {
        plain(&format!("{:.19}  {}: {}", it.at.to_string(), it.act.summary, it.act.reason))
    });
    Ok(lines.reduce(|log, line| log + "\n" + &line).unwrap_or("The log is empty.".to_owned()))
}

async fn reset_password(hill: &Tournament, from_stdin: bool) -> Result<String> {
    if from_stdin {
        let line = io::stdin().lines().next().transpose()?.unwrap_or_default();
        hill.set_admin_password(&line).await?;
        return Ok("The password is set.".to_owned());
    }
    let password = secrets::new_key();
    hill.set_admin_password(&password).await?;
    Ok(password)
}
