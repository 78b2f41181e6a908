//! The IMAP commands that the library does not get right by itself.

use anyhow::{Context, Result, ensure};
use async_imap::{
    error::Error,
    imap_proto::{MailboxDatum, Response, Status},
    types::Mailbox,
};
use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

use super::Session;

/// Opens a folder by its name as people write it, or else as the server does.
pub(super) async fn select(session: &mut Session, name: &str) -> Result<Mailbox> {
    let encoded = modified_utf7(name);
    let selected = match session.select(&encoded).await {
        Err(Error::No(_)) if name.is_ascii() && name != encoded => session.select(name).await,
        selected => selected,
    };
    selected.with_context(|| format!("cannot open the folder {name}"))
}

/// The UIDs that match, in order. The library would show a refusal or a lost connection as none.
pub(super) async fn search(session: &mut Session, query: &str) -> Result<Vec<u32>> {
    let id = session.run_command(format!("UID SEARCH {query}")).await?;
    let mut uids = Vec::new();
    loop {
        let response = session.read_response().await?.context("the server hung up in a search")?;
        match response.parsed() {
            Response::MailboxData(MailboxDatum::Search(found)) => uids.extend(found),
            Response::Done { tag, status, outcome } if *tag == id => {
                let cause = outcome.information.as_deref().unwrap_or_default();
                ensure!(*status == Status::Ok, "the server refuses a search: {cause}");
                uids.sort_unstable();
                uids.dedup();
                return Ok(uids);
            }
            _ => {}
        }
    }
}

/// The form of RFC 3501, section 5.1.3.
fn modified_utf7(name: &str) -> String {
    const BASE64: GeneralPurpose = GeneralPurpose::new(&alphabet::IMAP_MUTF7, NO_PAD);
    let is_plain = |unit: &u16| (0x20..0x7f).contains(unit);
    let units: Vec<u16> = name.encode_utf16().collect();
    let encode = |run: &[u16]| match is_plain(&run[0]) {
        true => String::from_utf16_lossy(run).replace('&', "&-"),
        false => {
            let bytes: Vec<u8> = run.iter().flat_map(|unit| unit.to_be_bytes()).collect();
            format!("&{}-", BASE64.encode(bytes))
        }
    };
    units.chunk_by(|one, next| is_plain(one) == is_plain(next)).map(encode).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn folder_names_are_encoded_as_the_rfc_shows() {
        for (name, encoded) in [
            ("~peter/mail/台北/日本語", "~peter/mail/&U,BTFw-/&ZeVnLIqe-"),
            ("R&D", "R&-D"),
            ("😀", "&2D3eAA-"),
        ] {
            assert_eq!(super::modified_utf7(name), encoded);
        }
    }
}
