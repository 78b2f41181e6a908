//! Encryption for what must be read back: keys on their way to an author, addresses and drafts.
//!
//! The key derives from the hill's pepper. That keeps them out of queries, logs and dumps of a
//! table, but not from someone who has the whole database.

use anyhow::Context;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use store::HillState;

use crate::{Result, secrets};

fn key(hill: &HillState) -> LessSafeKey {
    let bytes = hill::keyed_hash(&hill.pepper, b"seal");
    LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &bytes).expect("the key has 32 bytes"))
}

pub(crate) fn seal(hill: &HillState, mut text: Vec<u8>) -> Vec<u8> {
    let nonce: [u8; NONCE_LEN] = *secrets::random().first_chunk().expect("32 bytes hold a nonce");
    key(hill)
        .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut text)
        .expect("no text reaches the cipher's limit of 256 GiB");
    [&nonce, &text[..]].concat()
}

pub(crate) fn unseal(hill: &HillState, sealed: &[u8]) -> Result<Vec<u8>> {
    let opened = sealed.split_first_chunk().and_then(|(nonce, rest)| {
        let (nonce, mut text) = (Nonce::assume_unique_for_key(*nonce), rest.to_vec());
        Some(key(hill).open_in_place(nonce, Aad::empty(), &mut text).ok()?.to_vec())
    });
    Ok(opened.context("sealed data does not open with this hill's key")?)
}
