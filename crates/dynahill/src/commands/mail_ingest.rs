//! `dynahill mail ingest`: one message from an alias or procmail.

use std::{
    io::{self, Read, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use mail::{MAX_MESSAGE_BYTES, Mailer, Message};
use store::IfMissing;

use crate::{runtime, settings::Flags, terminal};

/// What makes a mail server keep a message and try again.
const TRY_LATER: u8 = 75;
/// A mail server takes a closed pipe for a failure, so this much past the limit is still read.
const MOST_DISCARDED: u64 = 256 << 20;

/// Take one message on standard input
///
/// Exits with 0 once the message is dealt with for good, and with 75 if it should be delivered
/// again later. The answer is sent by `dynahill serve`.
#[derive(clap::Args)]
pub struct Args {
    /// Print what would be entered, as JSON, and need no database
    #[arg(long)]
    dry_run: bool,

    /// Take nothing, and exit with 0 if the subject names the hill, or else with 1
    #[arg(long, conflicts_with = "dry_run")]
    check_subject: bool,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.check_subject {
        let is_for_hill = Message::is_for_hill(&read_message()?);
        return Ok(if is_for_hill { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    if args.dry_run {
        let addresses = args.flags.load()?.mail.for_ingest().addresses;
        let message = Message::read(&read_message()?, &addresses);
        writeln!(io::stdout(), "{}", serde_json::to_string(&message)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    // Whatever fails here is the operator's to mend, and any other status would bounce the entry.
    Ok(ingest(&args.flags).map_or_else(
        |error| {
            terminal::print_error(&error);
            ExitCode::from(TRY_LATER)
        },
        |()| ExitCode::SUCCESS,
    ))
}

fn ingest(flags: &Flags) -> Result<()> {
    let raw = read_message()?;
    let settings = flags.load()?;
    settings.logging.quieter().start();
    runtime::block_on(async {
        let tournament = runtime::open(&settings, IfMissing::Fail).await?;
        Ok(Mailer::new(tournament, settings.mail.for_ingest()).receive(raw).await?)
    })
}

fn read_message() -> Result<Vec<u8>> {
    let mut raw = Vec::new();
    let read = io::stdin().take(MAX_MESSAGE_BYTES as u64 + 1).read_to_end(&mut raw);
    read.context("cannot read standard input")?;
    if raw.len() > MAX_MESSAGE_BYTES {
        let _ = io::copy(&mut io::stdin().take(MOST_DISCARDED), &mut io::sink());
    }
    Ok(raw)
}
