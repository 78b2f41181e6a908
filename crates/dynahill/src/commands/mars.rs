//! `dynahill mars`: a stand-in for pMARS, with its options, output and exit codes.

mod fight;
mod formula;
mod input;
mod options;
mod score;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use redcode::Warrior;

use self::input::{StandardInput, read_file};
use self::options::Options;
use self::score::Entrant;

const ABOUT: &str = "Fight warriors as pMARS does, with the same options, output and results";
const USAGE: &str = "dynahill mars [OPTIONS] FILE...";
const HELP: &str = "\
Options may stand anywhere, and flags combine: -bk, -br 100. The file - is standard input, which
may hold several warriors, each from its ;redcode line on.

Options:
  -r N        Rounds to play; 0 only assembles [default: 1]
  -s N        Size of the core [default: 8000]
  -c N        Cycles until a tie [default: 80000]
  -p N        Most processes for each warrior [default: 8000]
  -l N        Most instructions in a warrior [default: 100]
  -d N        Least distance between warriors [default: as -l]
  -S N        Size of p-space [default: about 1/16 of the core]
  -F N        Position of warrior 2 in the first round, and the seed of all others
  -f          Seed the positions from the warriors' code
  -P          Take every position and both openers; without -r, each once
  -8          Accept only ICWS '88
  -b          Leave out the listings
  -k          Print results in KotH format
  -o          Sort results by score
  -= FORMULA  Points for each of S survivors among W warriors [default: (W*W-1)/S]
  -@ FILE     Read more options and file names from FILE, where ; starts a comment
  --preset P  Take the defaults of -s, -c, -p, -l and -8 from a side hill's preset: 94, 94nop,
              88, icws, 94x, 94m, 94xm, lp, tiny, nano or icpc
  -h, --help  Print help

A long battle without p-space uses all cores, or as many as DYNAHILL_THREADS says.

Exits with 0 on success, 2 for a bad command line, and 3 if a file cannot be read or assembled.

Example:
  dynahill mars -b -r 250 -F 4000 mine.red theirs.red";

#[derive(clap::Args)]
#[command(about = ABOUT, override_usage = USAGE, after_help = HELP, help_template = "{about}\n\nUsage: {usage}{after-help}")]
pub struct Args {
    /// pMARS's grammar is not one that clap can express.
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, hide = true)]
    words: Vec<String>,
}

impl Args {
    /// The arguments, if this process was started as `dynahill mars`. Scripts do that thousands of
    /// times, and clap takes as long to describe the other commands as several rounds take to play.
    pub fn from_process() -> Option<Self> {
        let mut words = std::env::args_os().skip(1);
        words.next().filter(|command| command == "mars")?;
        Some(Self { words: words.map(|word| word.into_string().ok()).collect::<Option<_>>()? })
    }
}

enum Failure {
    CommandLine(anyhow::Error),
    /// Its cause has been printed.
    Warrior,
    Output(io::Error),
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match simulate(args.words, &mut io::stdout().lock()) {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(Failure::CommandLine(error)) => {
            eprintln!("error: {error:#}\n\nUsage: {USAGE}\n\nFor more information, try '--help'.");
            Ok(ExitCode::from(2))
        }
        Err(Failure::Warrior) => Ok(ExitCode::from(3)),
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            Ok(ExitCode::SUCCESS)
        }
        Err(Failure::Output(error)) => Err(error).context("cannot write to standard output"),
    }
}

fn simulate(words: Vec<String>, output: &mut impl Write) -> Result<(), Failure> {
    let mut print = |text: String| output.write_all(text.as_bytes()).map_err(Failure::Output);
    if words.iter().any(|word| word == "-h" || word == "--help") {
        return print(format!("{ABOUT}\n\nUsage: {USAGE}\n\n{HELP}\n"));
    }
    let mut input = StandardInput::default();
    let options = Options::parse(words, &mut input).map_err(Failure::CommandLine)?;
    let mut entrants = Vec::new();
    for file in &options.files {
        let entrant =
            assemble(file, &options, entrants.is_empty(), &mut input).ok_or(Failure::Warrior)?;
        if !options.brief {
            print(entrant.warrior.listing(&entrant.metadata, options.icws88))?;
        }
        entrants.push(entrant);
    }
    if options.rounds == 0 {
        return Ok(());
    }
    let warriors: Vec<&Warrior> = entrants.iter().map(|entrant| &entrant.warrior).collect();
    let tally =
        fight::fight(&options, &warriors).map_err(|error| Failure::CommandLine(error.into()))?;
    print(tally.report(&options, &entrants))
}

/// Prints whatever is wrong with the file.
fn assemble(
    file: &str,
    options: &Options,
    first_file: bool,
    input: &mut StandardInput,
) -> Option<Entrant> {
    let (text, name) = match file {
        "-" => (input.next_warrior(), "standard input"),
        _ => (read_file(file), file),
    };
    let text = text.inspect_err(|error| eprintln!("error: {error:#}")).ok()?;
    let assembly = redcode::assemble(&text, &options.for_assembler(first_file));
    eprint!("{}", assembly.render(&text, name));
    let warrior = assembly.warrior?;
    let has_pspace = options.preset.is_none_or(|preset| preset.pspace);
    let allowed = super::arena::check_pspace(&warrior, name, has_pspace);
    allowed.inspect_err(|error| eprintln!("error: {error:#}")).ok()?;
    Some(Entrant { warrior, metadata: assembly.metadata })
}
