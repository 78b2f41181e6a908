//! `dynahill hills open`, with a flag for each setting of a side hill.

use std::{process::ExitCode, time::SystemTime};

use anyhow::Result;
use clap::{Arg, ArgMatches, Command, FromArgMatches};
use hill::side::{Choices, PRESETS, SETTINGS, SWITCHES};
use store::IfMissing;
use tournament::{Opening, Reason};

use crate::{runtime, settings::Flags};

/// The server's settings have a flag of this name already, which serves for both.
const ROUNDS: &str = "rounds";

/// Open a King of the Hill, or with --deadline a contest; its settings never change
#[derive(clap::Args)]
#[command(mut_arg(ROUNDS, |arg| {
    let help = "Rounds in a match [default: 250; for nano, all 142 openings]";
    arg.help(help).help_heading(HEADING).hide_short_help(false)
}))]
pub struct Args {
    /// Its name, of letters, digits and hyphens
    name: String,
    #[arg(long, value_name = "P", help = presets())]
    preset: String,
    /// When a contest's entries end: `2027-03-01 18:00` in UTC, an RFC 3339 time, or `14d` from now
    #[arg(long, value_name = "TIME")]
    deadline: Option<String>,
    /// How many warriors one author may have on it [default: 2 in a contest, or else any number]
    #[arg(long, value_name = "N")]
    entries_per_author: Option<String>,
    /// An invitation code, without which no entry is taken
    #[arg(long, value_name = "TEXT")]
    code: Option<String>,
    /// Why, for the public log
    #[arg(long, value_name = "TEXT")]
    reason: Reason,
    #[command(flatten)]
    chosen: Chosen,
    #[command(flatten)]
    flags: Flags,
}

const HEADING: &str = "The hill's settings, in place of the preset's";

/// They are kept as text, so that every door refuses a bad one in the same words.
struct Chosen(Choices);

pub fn run(mut args: Args) -> Result<ExitCode> {
    let mut choices = args.chosen.0;
    choices.extend(args.flags.take(ROUNDS).map(|rounds| (ROUNDS.to_owned(), rounds)));
    let [deadline, entries_per_author, code] =
        [args.deadline, args.entries_per_author, args.code].map(Option::unwrap_or_default);
    let opening = Opening {
        name: args.name,
        preset: args.preset,
        choices,
        deadline,
        entries_per_author,
        code,
    };
    // A mistake must not leave a new database behind.
    opening.check(SystemTime::now().into())?;

    let settings = args.flags.load()?;
    let [name, summary] = runtime::with_hill(&args.flags, IfMissing::Create, async |hills| {
        Ok(hills.open_side_hill(&opening, &args.reason).await?)
    })?;
    super::print(&format!(
        "{summary}.\nIts page is {}/hills/{name}",
        settings.public_url(settings.listen)
    ))
}

fn presets() -> String {
    let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
    format!("What its settings start from: {}", names.join(", "))
}

fn own_flags() -> impl Iterator<Item = (&'static str, &'static str)> {
    SETTINGS.iter().copied().filter(|(name, _)| *name != ROUNDS)
}

impl clap::Args for Chosen {
    fn augment_args(command: Command) -> Command {
        command.args(own_flags().map(|(name, help)| {
            let arg = Arg::new(name).long(name.replace('_', "-")).help(help).help_heading(HEADING);
            match SWITCHES.contains(&name) {
                true => arg.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
                false => arg.value_name("N").allow_negative_numbers(true),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Chosen {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(name, _): (&str, _)| Some((name.to_owned(), matches.get_one(name).cloned()?));
        Ok(Self(own_flags().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|chosen| *self = chosen)
    }
}
