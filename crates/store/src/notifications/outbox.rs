//! Mail that waits to be sent.

use std::time::Duration;

use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use crate::{MailId, ReadTx, Result, Time, WriteTx};

/// More for one address are a flood, and are not queued.
const MOST_WAITING_PER_ADDRESS: i64 = 200;
/// Longer than all the waits for a relay together. A shorter limit, such as the database's own,
/// would end the claim on a mail that is then sent twice.
const LONGEST_DELIVERY: Duration = Duration::from_secs(3600);

/// What a mail is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum MailKind {
    /// It carries the key of a new entry.
    Receipt,
    /// Any other answer.
    Reply,
    /// It tells of a run.
    Report,
    /// It brings a link for a new password.
    Recovery,
}

/// A mail whose turn has come.
#[derive(Clone)]
pub struct DueMail {
    pub id: MailId,
    pub address: String,
    pub address_hash: Vec<u8>,
    pub kind: MailKind,
    /// Its event, encrypted.
    pub sealed: Vec<u8>,
    pub attempts: i32,
    /// How many mails its address has been sent today.
    pub sent_today: i32,
}

/// A mail that has had its last attempt.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct ParkedMail {
    /// Its number.
    #[schema(value_type = i64)]
    pub id: MailId,
    /// Whom it is for.
    pub address: String,
    /// `receipt`, `reply`, `report` or `recovery`.
    pub kind: String,
    /// How often sending it has failed.
    pub attempts: i32,
    /// Why it failed last.
    pub error: String,
    /// When it was parked.
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
}

impl ReadTx {
    /// The parked mails, the newest first.
    pub async fn parked_mails(&mut self) -> Result<Vec<ParkedMail>> {
        let select = query_as!(
            ParkedMail,
            r#"SELECT id, address, kind AS "kind: String", attempts,
                coalesce(error, '') AS "error!", parked_at AS "at!"
             FROM outbox WHERE parked_at IS NOT NULL ORDER BY parked_at DESC, id DESC"#
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// How many mails wait to be sent, not counting the parked ones.
    pub async fn outbox_length(&mut self) -> Result<i64> {
        let count = query_scalar!("SELECT count(*) FROM outbox WHERE parked_at IS NULL");
        Ok(count.fetch_one(self.db()).await?.unwrap_or(0))
    }
}

impl WriteTx {
    /// Queues a mail, unless it is part of a flood. A receipt or a recovery is never that: entries
    /// and links have limits of their own.
    pub async fn queue_mail(
        &mut self,
        address: &str,
        address_hash: &[u8],
        kind: MailKind,
        sealed: &[u8],
    ) -> Result<Option<MailId>> {
        let insert = query_scalar! {
            "INSERT INTO outbox (address, address_hash, kind, sealed) SELECT $1, $2, $3, $4
             WHERE $3 IN ('receipt', 'recovery')
                OR (SELECT count(*) FROM outbox WHERE address_hash = $2) < $5
             RETURNING id",
            address, address_hash, kind as _, sealed, MOST_WAITING_PER_ADDRESS,
        };
        Ok(insert.fetch_optional(self.db()).await?)
    }

    /// The next mail to send, answers before reports. No other transaction gets it meanwhile.
    ///
    /// The answer to a side hill's challenger waits up to ten minutes for the result.
    pub async fn claim_mail(&mut self) -> Result<Option<DueMail>> {
        // After the clock is set back, a mail from the future would wait for its time to come
        // again. None is ever put off for more than a day.
        let mend = query!(
            "UPDATE outbox SET due_at = now(), created_at = least(created_at, now())
             WHERE id IN (SELECT id FROM outbox WHERE parked_at IS NULL
                AND (created_at > clock_timestamp() OR due_at > now() + interval '25 hours')
                FOR UPDATE SKIP LOCKED)"
        );
        self.run(mend).await?;
        let claim = query_as!(
            DueMail,
            r#"SELECT id, address, address_hash, kind, sealed, attempts, coalesce((
                SELECT mails FROM sent_counts WHERE address_hash = outbox.address_hash
                    AND day = (now() AT TIME ZONE 'UTC')::date), 0) AS "sent_today!"
             FROM outbox WHERE parked_at IS NULL AND due_at <= now()
                AND NOT EXISTS (SELECT FROM side_warriors WHERE answer = outbox.id
                    AND state = 'waiting' AND entered_at BETWEEN now() - interval '10 minutes' AND now())
             ORDER BY kind = 'report', due_at, id LIMIT 1 FOR UPDATE SKIP LOCKED"#
        );
        let mail = claim.fetch_optional(self.db()).await?;
        if mail.is_some() {
            self.end_when_silent_for(LONGEST_DELIVERY).await?;
            self.give_way_to_restore().await?;
        }
        Ok(mail)
    }

    /// Deletes a mail that was sent, and counts it.
    pub async fn mail_sent(&mut self, mail: &DueMail) -> Result<()> {
        let count = query!(
            "INSERT INTO sent_counts (address_hash, day, mails)
             VALUES ($1, (now() AT TIME ZONE 'UTC')::date, 1)
             ON CONFLICT (address_hash, day) DO UPDATE SET mails = sent_counts.mails + 1",
            mail.address_hash
        );
        self.run(count).await?;
        self.drop_mail(mail.id).await
    }

    pub async fn drop_mail(&mut self, id: MailId) -> Result<()> {
        self.run(query!("DELETE FROM outbox WHERE id = $1", id.0)).await
    }

    /// Puts a mail off until the next day, UTC.
    pub async fn postpone_mail(&mut self, id: MailId) -> Result<()> {
        let postpone = query!(
            "UPDATE outbox SET due_at = date_trunc('day', now(), 'UTC') + interval '24 hours'
             WHERE id = $1",
            id.0
        );
        self.run(postpone).await
    }

    /// Notes a failed attempt. The next comes after `delay`; with none, the mail is parked.
    pub async fn mail_failed(
        &mut self,
        id: MailId,
        error: &str,
        delay: Option<Duration>,
    ) -> Result<()> {
        let update = query! {
            "UPDATE outbox SET attempts = attempts + 1, error = $2,
                due_at = clock_timestamp() + make_interval(secs => coalesce($3::float8, 0)),
                parked_at = CASE WHEN $3 IS NULL THEN now() END
             WHERE id = $1",
            id.0, error.replace(char::is_control, " "), delay.map(|delay| delay.as_secs_f64()),
        };
        self.run(update).await
    }

    /// Gives the parked mails new attempts, and says how many they were.
    pub async fn retry_parked_mails(&mut self) -> Result<i64> {
        let retry = query!(
            "UPDATE outbox SET attempts = 0, due_at = now(), parked_at = NULL
             WHERE parked_at IS NOT NULL"
        );
        Ok(self.count(retry).await? as i64)
    }

    /// Deletes old counts, digests and parked mails.
    pub async fn forget_old_mail(&mut self) -> Result<()> {
        self.run(query!("DELETE FROM outbox WHERE parked_at < now() - interval '30 days'")).await?;
        self.run(query!("DELETE FROM sent_counts WHERE day < current_date - 2")).await?;
        self.run(query!("DELETE FROM handled_messages WHERE at < now() - interval '90 days'")).await
    }
}
