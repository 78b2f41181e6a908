//! `dynahill style`: what kind of warrior each file holds.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use serde_json::json;
use style::{Behaviour, Figures};

use crate::terminal::{self, plain};

/// Tell each warrior's style from what it does in the core
///
/// The styles are paper, scanner, stone, imp, clear, vampire and other. A file that cannot fight is
/// reported and passed over, and the exit code is then 1.
#[derive(clap::Args)]
pub struct Args {
    /// The warriors' sources; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a JSON object for each warrior, one to a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for file in &args.files {
        match line(file, args.json) {
            Ok(line) => writeln!(io::stdout(), "{line}")?,
            Err(error) => {
                terminal::print_error(&error);
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

fn line(file: &Path, as_json: bool) -> Result<String> {
    let (program, shown) = (super::bout::load(file)?, file.display().to_string());
    let behaviour =
        Behaviour::of(&program.fighter).with_context(|| format!("{shown} cannot fight"))?;
    if as_json {
        let mut object = json!(behaviour);
        object["file"] = json!(shown);
        object["name"] = json!(program.name);
        object["category"] = json!(program.fighter.category);
        return Ok(object.to_string());
    }
    let Behaviour { style, traits, figures } = behaviour;
    let Figures { processes_made, cells_written, cycles_survived } = figures;
    let traits: Vec<_> = traits.iter().map(|it| it.name()).collect();
    let traits =
        if traits.is_empty() { String::new() } else { format!(" ({})", traits.join(", ")) };
    Ok(format!(
        "{}: {style}{traits}; processes made {processes_made}, cells written {cells_written}, \
         cycles survived {cycles_survived}",
        plain(&shown)
    ))
}
