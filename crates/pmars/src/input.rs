//! Reading files and standard input.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result, anyhow};

/// More than the assembler takes, so that an endless input is refused too.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_file(path: &str) -> Result<String> {
    File::open(path).and_then(read_text).with_context(|| format!("cannot read {path}"))
}

fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(1 << 14);
    if source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "it is over the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(redcode::decode(&bytes))
}

/// Standard input may hold options, and then one warrior after another.
#[derive(Default)]
pub struct StandardInput(Option<String>);

impl StandardInput {
    /// What has not been used yet.
    pub fn rest(&mut self) -> Result<&mut String> {
        let text = self.0.take().map_or_else(|| read_text(io::stdin()), Ok);
        Ok(self.0.insert(text.context("cannot read standard input")?))
    }

    pub fn next_warrior(&mut self) -> Result<String> {
        let rest = self.rest()?;
        match redcode::split(rest)[0].len() {
            0 => Err(anyhow!("standard input has no warrior left for the file `-`")),
            length => Ok(rest.drain(..length).collect()),
        }
    }
}
