//! `dynahill mars`: a stand-in for pMARS, with its options, output and exit codes.
//!
//! Scripts start it once for each battle, so most of a short battle's time goes into mapping the
//! pages of code that it runs. As a crate of its own, that code lies together in the program.

/// As `eprintln!`, which would panic once a script has found its word and closed the pipe.
macro_rules! complain {
    ($($words:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

mod fight;
mod formula;
mod input;
mod options;
mod score;
mod warrior;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::anyhow;
use redcode::{Warrior, quote};

use self::input::StandardInput;
pub use self::options::MAX_THREADS;
use self::options::Options;
use self::warrior::Entrant;

/// What it does, in one line.
pub const ABOUT: &str = "Fight warriors as pMARS does, with the same options, output and results";
/// How it is called.
pub const USAGE: &str = "dynahill mars [OPTIONS] FILE...";
/// The rest of its help.
pub const HELP: &str = "\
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
  -A          Only assemble, and print load files in place of the listings
  -b          Leave out the listings
  -k          Print results in KotH format
  -o          Sort results by score
  -= FORMULA  Points for each of S survivors among W warriors [default: (W*W-1)/S]
  -@ FILE     Read more options and file names from FILE, where ; starts a comment
  -v N, -V    Accepted and ignored
  --preset P  Take the defaults of -s, -c, -p, -l and -8 from a side hill's preset: 94, 94nop,
              88, icws, 94x, 94m, 94xm, lp, tiny, nano or icpc
  -h, --help  Print help

Called through a link named pmars or pmars-server, the program is this command.

A long battle without p-space uses all cores, or as many as DYNAHILL_THREADS says.

Exits with 0 on success, 2 for a bad command line, and 3 if a file cannot be read or assembled.

Example:
  dynahill mars -b -r 250 -F 4000 mine.red theirs.red";

/// What scripts know pMARS by.
const NAMES: [&str; 2] = ["pmars", "pmars-server"];

enum Failure {
    CommandLine(anyhow::Error),
    /// Its cause has been printed.
    Warrior,
    Output(io::Error),
}

/// Runs the command if this process was started as `dynahill mars`, or under one of pMARS's names.
/// Returns its exit code.
pub fn run_if_called() -> Option<u8> {
    let mut words = std::env::args_os();
    let program = words.next()?;
    if !NAMES.iter().any(|name| Path::new(&program).file_stem() == Some(name.as_ref())) {
        words.next().filter(|command| command == "mars")?;
    }
    Some(run(words.collect()))
}

/// Runs the command with these arguments, and returns its exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    match simulate(words, &mut io::stdout().lock()) {
        Ok(()) => 0,
        Err(Failure::CommandLine(error)) => {
            complain!("error: {error:#}\n\nUsage: {USAGE}\n\nFor more information, try '--help'.");
            2
        }
        Err(Failure::Warrior) => 3,
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(Failure::Output(error)) => {
            complain!("error: cannot write to standard output: {error}");
            1
        }
    }
}

fn simulate(words: Vec<OsString>, output: &mut impl Write) -> Result<(), Failure> {
    let mut print = |text: String| output.write_all(text.as_bytes()).map_err(Failure::Output);
    if words.iter().any(|word| word == "-h" || word == "--help") {
        return print(format!("{ABOUT}\n\nUsage: {USAGE}\n\n{HELP}\n"));
    }
    let words: Result<_, _> = words.into_iter().map(OsString::into_string).collect();
    let words = words.map_err(|word| anyhow!("{} is not UTF-8", quote(&word.to_string_lossy())));
    let mut input = StandardInput::default();
    let options = words.and_then(|words| Options::parse(words, &mut input));
    let options = options.map_err(Failure::CommandLine)?;

    let mut entrants = Vec::new();
    for file in &options.files {
        let entrant = Entrant::read(file, &options, entrants.is_empty(), &mut input);
        let entrant = entrant.ok_or(Failure::Warrior)?;
        let (Entrant { warrior, metadata }, icws88) = (&entrant, options.arena.icws88);
        match (options.brief, options.assemble_only) {
            (true, _) => {}
            (false, true) => print(warrior.assembled_listing(icws88))?,
            (false, false) => print(warrior.listing(metadata, icws88))?,
        }
        entrants.push(entrant);
    }
    if options.rounds == 0 || options.assemble_only {
        return Ok(());
    }
    let warriors: Vec<&Warrior> = entrants.iter().map(|entrant| &entrant.warrior).collect();
    let results = mars::within_memory(|| fight::fight(&options, &warriors)).flatten();
    let results = results.map_err(|error| Failure::CommandLine(error.into()))?;
    print(score::report(&results, &options, &entrants))
}
