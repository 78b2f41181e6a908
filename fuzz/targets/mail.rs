//! Any bytes as a message, read as `dynahill mail ingest --dry-run` reads them.

#![no_main]

mod lines;
mod stretch;
mod verdict;

use libfuzzer_sys::Corpus;
use mail::{MAX_MESSAGE_BYTES, Message};

const MAX_WARRIORS: usize = 8;
/// The password of the seeds and the dictionary.
const PASSWORD: &str = "hunter2";

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    stretch::run(input, MAX_MESSAGE_BYTES, check)
});

fn check(input: &[u8]) {
    // Few mutations leave headers whole, so an input may ask for sound ones by its first byte.
    let raw = &match input {
        [kind @ 0..3, body @ ..] => {
            let kind = ["plain", "plain; format=flowed", "html"][usize::from(*kind)];
            let head =
                format!("From: a@example.org\nSubject: DynaHill\nContent-Type: text/{kind}\n\n");
            [head.as_bytes(), body].concat()
        }
        _ => input.to_vec(),
    };
    let message = Message::read(raw, &["hill@example.org".parse().unwrap()]);
    let (checks, printed) = (message.checks(), serde_json::to_value(&message).unwrap());
    assert!(checks.len() <= MAX_WARRIORS);
    assert!(checks.is_empty() || printed["reply"] == true, "an entry would get no receipt");
    assert!(checks.is_empty() || raw.len() <= MAX_MESSAGE_BYTES);
    checks.iter().for_each(|warrior| verdict::examine(warrior));

    let mut entries = checks.iter().filter_map(|check| check.entry.as_ref());
    if entries.any(|entry| entry.source.contains(PASSWORD)) {
        assert!(!is_plainly_secret(raw), "a password is published");
    }
}

/// Whether the password stands only on `;password` lines, in a message whose lines are those that
/// its writer saw.
fn is_plainly_secret(raw: &[u8]) -> bool {
    let text = String::from_utf8_lossy(raw).to_lowercase();
    let is_plain = raw.iter().all(|&byte| matches!(byte, b'\n' | b' '..=b'~'))
        && !["html", "encoding", "charset", "delsp"].iter().any(|word| text.contains(word));
    let is_secret = |line| redcode::directives(line).any(|directive| directive.is("password"));
    is_plain && text.lines().filter(|line| line.contains(PASSWORD)).all(is_secret)
}
