//! `dynahill optima`: the best bombing steps.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use forge::optima::{self, Step};

/// List the best bombing steps, or score one
///
/// A step's score is the sum, over its bombs, of the widest gap left in the core, so lower is
/// better. The list has one `step score` a line, best first. A step and its negative score the
/// same, so only steps up to half the core are listed.
#[derive(clap::Args)]
pub struct Args {
    /// The core size
    #[arg(long, value_name = "N", default_value_t = 8000)]
    core: u32,
    /// List steps that hit every Mth cell; M must divide the core size
    #[arg(long = "mod", value_name = "M", default_value_t = 1)]
    modulus: u32,
    /// How many to list, with any that tie with the last; 0 lists all
    #[arg(long, value_name = "COUNT", default_value_t = 20)]
    top: usize,
    /// Print this step's score and imp partner instead
    #[arg(long, value_name = "K", allow_negative_numbers = true, conflicts_with_all = ["modulus", "top"])]
    step: Option<i64>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut out = io::BufWriter::new(io::stdout());
    if let Some(step) = args.step {
        let Step { step, score, modulus, imp_partner } = Step::new(args.core, step)?;
        writeln!(out, "{step} {score}")?;
        match imp_partner {
            Some(partner) => writeln!(out, "mod 1, imp partner {partner}")?,
            None => writeln!(out, "mod {modulus}, no imp partner")?,
        }
    } else {
        let steps = optima::best_steps(args.core, args.modulus)?;
        let worst = steps.iter().take(args.top).next_back().map_or(u64::MAX, |last| last.score);
        for step in steps.iter().take_while(|step| step.score <= worst) {
            writeln!(out, "{} {}", step.step, step.score)?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
