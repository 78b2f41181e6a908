//! Assembles one file, and says what is wrong with it. Scripts ignore the exit code and look for
//! pMARS's words, so those follow the assembler's own messages.

use anyhow::anyhow;
use forge::arena::Refusal;
use redcode::{Metadata, Topic, Warrior};

use crate::input::{StandardInput, read_file};
use crate::options::Options;

pub struct Entrant {
    pub warrior: Warrior,
    pub metadata: Metadata,
}

impl Entrant {
    pub fn read(
        file: &str,
        options: &Options,
        first_file: bool,
        input: &mut StandardInput,
    ) -> Option<Self> {
        let (text, name) = match file {
            "-" => (input.next_warrior(), "standard input"),
            _ => (read_file(file), file),
        };
        let text = text.inspect_err(refuse).ok()?;
        let assembly = redcode::assemble(&text, &options.for_assembler(first_file));
        if !assembly.diagnostics.is_empty() {
            complain!("{}", assembly.render(&text, name).trim_end_matches('\n'));
        }
        if assembly.diagnostics.iter().any(|problem| problem.topic == Topic::Empty) {
            complain!("Warning:\n        No instructions");
        }
        let Some(warrior) = assembly.warrior else {
            let errors = || assembly.diagnostics.iter().filter(|problem| problem.is_error());
            for error in errors() {
                let place = error.line.map(|line| format!(" in line {line}")).unwrap_or_default();
                complain!("Error{place}: {}", error.message);
            }
            complain!("Number of errors: {}", errors().count());
            return None;
        };
        if !options.arena.pspace && warrior.uses_pspace() {
            refuse(&anyhow!("{name} {}", Refusal::PSpace));
            return None;
        }
        Some(Self { warrior, metadata: assembly.metadata })
    }
}

fn refuse(error: &anyhow::Error) {
    complain!("Error: {error:#}");
}
