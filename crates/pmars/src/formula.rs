//! The score formula of `-=`.

use anyhow::{Result, bail, ensure};
use redcode::quote;

/// What a survivor scores in a round with 1, 2, ... survivors.
pub fn points(formula: Option<&str>, warriors: usize) -> Result<Vec<i64>> {
    let warriors = warriors as i64;
    let points = |survivors| match formula {
        Some(formula) => evaluate(formula, warriors, survivors),
        None => Ok((warriors * warriors - 1) / survivors),
    };
    (1..=warriors).map(points).collect()
}

/// A formula is a Redcode expression, and PIN is where the assembler leaves one unreduced.
fn evaluate(formula: &str, warriors: i64, survivors: i64) -> Result<i64> {
    let bad = format!("bad score formula {}", quote(formula));
    ensure!(!formula.contains([';', '\n', '\r']), "{bad}: it must be one expression");
    let source = format!("W equ {warriors}\nw equ W\nS equ {survivors}\ns equ S\npin {formula}\n");
    let assembly = redcode::assemble(&source, &redcode::Options::default());
    if let Some(error) = assembly.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        bail!("{bad} for W = {warriors} and S = {survivors}: {}", error.message);
    }
    assembly.warrior.and_then(|warrior| warrior.pin).ok_or_else(|| anyhow::anyhow!(bad))
}
