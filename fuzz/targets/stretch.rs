//! Lets a short input stand for a long one, so that limits are met and slow growth shows.

use std::time::{Duration, Instant};

use libfuzzer_sys::Corpus;

/// It occurs in no UTF-8 text.
const MARK: u8 = 0xf5;
/// An input that takes longer is checked, but breeds no others.
const QUICK: Duration = Duration::from_millis(15);

/// Checks the bytes that an input stands for. `limit` is the most that their reader takes.
pub fn run(input: &[u8], limit: usize, check: impl FnOnce(&[u8])) -> Corpus {
    let start = Instant::now();
    check(&stretch(input, limit));
    if start.elapsed() < QUICK { Corpus::Keep } else { Corpus::Reject }
}

/// Between two marks, a byte and a piece stand for that many copies of the piece. In one input of
/// 512, all pieces grow together instead, to between 70% and 110% of the limit.
fn stretch(input: &[u8], limit: usize) -> Vec<u8> {
    let parts: Vec<_> = input.split(|&byte| byte == MARK).collect();
    let sum: usize = input.iter().map(|&byte| usize::from(byte)).sum();
    let size = sum.is_multiple_of(512).then_some(limit / 10 * (7 + input.len() % 5));
    let mut bytes = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            [copies, piece @ ..] if index % 2 == 1 && !piece.is_empty() => {
                let share = size.map(|size| size / (parts.len() / 2) / piece.len());
                bytes.extend(piece.repeat(share.unwrap_or((*copies).into())));
            }
            _ => bytes.extend(*part),
        }
    }
    bytes
}
