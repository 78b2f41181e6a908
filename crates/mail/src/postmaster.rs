//! Mail for `postmaster`, which every mail server must take. It is for the operator, so the hill
//! neither reads nor answers it.

use anyhow::{Context, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::sync::Mutex;
use tournament::{MailAddress, Result};

use crate::{Mailer, Settings, folder, read::has_looped};

/// Anyone may write to this address, and must not fill the disk.
const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 64 << 20;
/// One client's share of that. Counting each mail as at least so much also limits its files.
pub(crate) const BYTES_A_DAY: usize = 4 << 20;
const LEAST_BYTES: usize = 64 << 10;

/// Keeps the folder's count true until the next file is written.
static WRITING: Mutex<()> = Mutex::const_new(());

impl Settings {
    /// Whether it is `postmaster`, bare or at one of the hill's domains.
    pub(crate) fn is_postmaster(&self, recipient: &str) -> bool {
        let is_at = |host| {
            let postmaster = format!("postmaster@{host}").parse::<MailAddress>();
            postmaster.is_ok_and(|postmaster| recipient.parse().is_ok_and(|to| postmaster == to))
        };
        recipient.eq_ignore_ascii_case("postmaster")
            || self.addresses.iter().any(|address| is_at(address.parts().1))
    }
}

impl Mailer {
    /// The file is the copy that lasts, since the outbox drops a flood.
    pub(crate) async fn pass_to_operator(&self, raw: &[u8]) -> Result<()> {
        let (settings, _turn) = (&self.settings, WRITING.lock().await);
        let cost = raw.len().max(LEAST_BYTES);
        if !self.postmaster_bytes.covers(&self.client, cost) {
            return Err(anyhow!("its server has sent postmaster enough for today").into());
        }
        let (path, shown) = (&settings.postmaster_folder, settings.postmaster_folder.display());
        let (files, bytes) =
            folder::usage(path).await.context("cannot read postmaster's folder")?;
        if files >= MAX_FILES || bytes + raw.len() as u64 > MAX_BYTES {
            return Err(anyhow!("{shown} is full; read and delete the mail in it").into());
        }
        // A second delivery replaces the first.
        let name = hex::encode(&hill::keyed_hash(&[0; 32], raw)[..10]);
        let written = folder::write(path, &name, raw).await;
        written.with_context(|| format!("cannot write into {shown}"))?;
        self.postmaster_bytes.spend(&self.client, cost);
        tracing::warn!("a mail for postmaster waits in {shown}/{name}.eml");
        if let Some(operator) = &settings.postmaster
            && !has_looped(raw, &settings.addresses)
        {
            self.tournament.pass_on_mail(operator, BASE64_STANDARD.encode(raw)).await?;
            self.wake_sender.notify_one();
        }
        Ok(())
    }
}
