//! Emptying the outbox: whose turn it is, and what becomes of a mail that fails.

use std::time::Duration;

use sha2::{Digest, Sha256};
use store::{DueMail, MailId, MailKind, ReadTx};

use crate::{Event, MailAddress, Result, Tournament, secrets};

/// With delays that double from 2 seconds up to the longest, these span about two days.
const MAX_ATTEMPTS: i32 = 24;
const LONGEST_DELAY: Duration = Duration::from_secs(4 * 3600);

/// A mail whose turn has come.
pub struct Outgoing {
    pub id: MailId,
    /// Names it for good, so that one that is sent twice after a crash is known as the same.
    pub tag: String,
    pub to: MailAddress,
    /// What is stored of that address.
    pub address_hash: Vec<u8>,
    pub event: Event,
    /// The secret in the links that turn the recipient's reports on and off.
    pub report_token: String,
    /// Whether the recipient has confirmed that it wants reports.
    pub gets_reports: bool,
}

/// What became of an attempt to send a mail.
pub enum Delivery {
    Sent,
    /// It is no longer wanted.
    Dropped,
    /// It should be tried again, for this reason.
    Deferred(String),
    /// Another try would not help, for this reason.
    Refused(String),
}

impl Tournament {
    /// Hands the next mail to `deliver`, and says whether there was one. Its row stays locked
    /// meanwhile, which keeps it from other processes, and a crash frees it.
    pub async fn send_next_mail(
        &self,
        daily_cap: u32,
        deliver: impl AsyncFnOnce(Outgoing) -> Result<Delivery>,
    ) -> Result<bool> {
        let mut tx = self.store.write().await?;
        let Some(mail) = tx.claim_mail().await? else { return Ok(false) };
        // Anyone can use up an address's mails, which must not keep its author out of an account.
        if mail.sent_today as u32 >= daily_cap && mail.kind != MailKind::Recovery {
            tracing::info!(mail = mail.id.0, "an address has had its mails for today");
            // A receipt is the only copy of its keys.
            match mail.kind {
                MailKind::Receipt => tx.postpone_mail(mail.id).await?,
                _ => tx.drop_mail(mail.id).await?,
            }
        } else {
            let delivery = match async { deliver(open(&mut tx, &mail).await?).await }.await {
                Err(error) if !error.is_temporary() => Delivery::Refused(error.to_string()),
                delivery => delivery?,
            };
            let attempts = mail.attempts + 1;
            let delay = (attempts < MAX_ATTEMPTS && matches!(delivery, Delivery::Deferred(_)))
                .then(|| Duration::from_secs(1 << attempts).min(LONGEST_DELAY));
            match delivery {
                Delivery::Sent => tx.mail_sent(&mail).await?,
                Delivery::Dropped => tx.drop_mail(mail.id).await?,
                Delivery::Deferred(cause) | Delivery::Refused(cause) => {
                    let next = if delay.is_some() { "will be tried again" } else { "is parked" };
                    let logged = hill::entry::without_address(&cause, &mail.address);
                    tracing::warn!(mail = mail.id.0, "a mail {next}: {logged}");
                    tx.mail_failed(mail.id, &cause, delay).await?;
                }
            }
        }
        tx.commit().await?;
        Ok(true)
    }

    /// Queues a copy of a mail that came for `postmaster`.
    pub async fn pass_on_mail(&self, operator: &MailAddress, base64: String) -> Result<()> {
        let mut tx = self.store.write().await?;
        Event::Postmaster { base64 }.queue(&mut tx, operator).await?;
        Ok(tx.commit().await?)
    }

    /// Deletes what is kept of mail for only some days.
    pub async fn forget_old_mail(&self) -> Result<()> {
        let mut tx = self.store.write().await?;
        tx.forget_old_mail().await?;
        Ok(tx.commit().await?)
    }
}

async fn open(tx: &mut ReadTx, mail: &DueMail) -> Result<Outgoing> {
    let (hill, to) = (tx.hill().await?, mail.address.parse::<MailAddress>()?);
    let report_token = to.report_token(&hill);
    Ok(Outgoing {
        id: mail.id,
        tag: hex::encode(&Sha256::digest(&mail.sealed)[..10]),
        to,
        address_hash: mail.address_hash.clone(),
        event: Event::open(&hill, &mail.sealed)?,
        gets_reports: tx.is_confirmed(&secrets::hash_key(&report_token)).await? == Some(true),
        report_token,
    })
}
