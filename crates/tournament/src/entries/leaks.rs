//! Keeping an account's keys out of what is published, however their line was mistyped or wrapped.

use hill::entry::Entry;
use store::ReadTx;

use crate::{Error, Result, secrets};

const KEY_LENGTH: usize = 32;

/// The hash of each word in an entry that has the form of a key.
pub(super) fn key_like_words(entry: &Entry) -> Vec<Vec<u8>> {
    let source = entry.source.to_ascii_lowercase();
    let runs = source.split(|c: char| !c.is_ascii_hexdigit()).filter(|run| run.len() >= KEY_LENGTH);
    // A key may touch a word that begins or ends with letters from a to f.
    let words = runs.flat_map(|run| [&run[..KEY_LENGTH], &run[run.len() - KEY_LENGTH..]]);
    words.map(secrets::hash_key).collect()
}

pub(crate) async fn refuse_keys(tx: &mut ReadTx, hashes: &[Vec<u8>]) -> Result<()> {
    if hashes.is_empty() || !tx.has_account_key(hashes).await? {
        return Ok(());
    }
    let cause = "the source holds a secret key of an account, which would be published; take it \
        out, or in a mail write `;account KEY` on one line";
    Err(Error::Invalid(cause.to_owned()))
}
