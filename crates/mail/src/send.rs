//! Emptying the outbox, into a relay or into files.

use std::{io, time::Duration};

use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor,
    transport::smtp::{self, authentication::Credentials, client::Tls, extension::ClientId},
};
use store::{DueMail, MailKind};
use tokio::{fs, io::AsyncWriteExt, time::Instant};
use tokio_util::sync::CancellationToken;
use tournament::{Result, Trouble};

use crate::{PostOffice, Remote, remote::Security};

const LOOK_INTERVAL: Duration = Duration::from_millis(500);
const TIDY_INTERVAL: Duration = Duration::from_secs(3600);
const RELAY_TIME: Duration = Duration::from_secs(60);
/// After a stop, a mail in hand gets this long, so that it is seldom sent twice.
const GRACE: Duration = Duration::from_secs(2);
/// With delays that double from 2 seconds up to the longest, these span about two days.
const MAX_ATTEMPTS: i32 = 24;
const LONGEST_DELAY: Duration = Duration::from_secs(4 * 3600);

struct Failure {
    cause: String,
    is_final: bool,
}

impl PostOffice {
    pub(crate) async fn send(&self, stop: &CancellationToken) {
        let sending = async {
            let (mut trouble, mut next_tidy) = (Trouble::default(), Instant::now());
            while !stop.is_cancelled() {
                let sent = self.send_next(&mut next_tidy).await;
                trouble.note("sending mail", sent.as_ref().err().map(ToString::to_string));
                if !sent.unwrap_or(false) {
                    let pause = tokio::time::timeout(LOOK_INTERVAL, self.nudge.notified());
                    stop.run_until_cancelled(pause).await;
                }
            }
        };
        tokio::select! {
            () = sending => {}
            () = async { stop.cancelled().await; tokio::time::sleep(GRACE).await } => {}
        }
    }

    /// Says whether there was a mail. Its row stays locked while it is sent, which keeps it from
    /// other processes, and a crash frees it.
    async fn send_next(&self, next_tidy: &mut Instant) -> Result<bool> {
        let mut tx = self.tournament.store().write().await?;
        if Instant::now() >= *next_tidy {
            *next_tidy = Instant::now() + TIDY_INTERVAL;
            tx.forget_old_mail().await?;
            tx.commit().await?;
            return Ok(true);
        }
        let Some(mail) = tx.claim_mail().await? else { return Ok(false) };
        if mail.sent_today as u32 >= self.settings.daily_cap {
            tracing::info!(mail = mail.id, "an address has had its mails for today");
            // A receipt is the only copy of its keys.
            match mail.kind {
                MailKind::Receipt => tx.postpone_mail(mail.id).await?,
                MailKind::Reply | MailKind::Report => tx.drop_mail(mail.id).await?,
            }
        } else {
            let outcome = match self.compose(&mail).await {
                Ok(Some(message)) => self.deliver(&mail, message).await.map(|()| true),
                Ok(None) => Ok(false),
                Err(error) if error.is_passing() => return Err(error),
                Err(error) => Err(Failure { cause: error.to_string(), is_final: true }),
            };
            match outcome {
                Ok(true) => tx.mail_sent(&mail).await?,
                Ok(false) => tx.drop_mail(mail.id).await?,
                Err(Failure { cause, is_final }) => {
                    let delay = delay_after(mail.attempts + 1).filter(|_| !is_final);
                    let fate = if delay.is_some() { "will be tried again" } else { "is parked" };
                    let logged = hill::entry::without_address(&cause, &mail.address);
                    tracing::warn!(mail = mail.id, "a mail {fate}: {logged}");
                    tx.mail_failed(mail.id, &cause, delay).await?;
                }
            }
        }
        tx.commit().await?;
        Ok(true)
    }

    async fn deliver(&self, mail: &DueMail, message: lettre::Message) -> Result<(), Failure> {
        let passing = |cause| Failure { cause, is_final: false };
        let Some(relay) = &self.settings.relay else {
            let folder = self.settings.folder.display();
            let written = self.write_file(mail, &message.formatted()).await;
            return written
                .map_err(|error| passing(format!("cannot write into {folder}: {error}")));
        };
        let place = format!("the relay at {}:{}", relay.host, relay.port);
        match tokio::time::timeout(RELAY_TIME, self.relay(relay, message)).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(error)) => {
                // A refused login is the operator's to mend, and says nothing against the mail.
                let is_login = error.status().is_some_and(|code| u16::from(code) / 10 == 53);
                let is_final = error.is_permanent() && !is_login;
                Err(Failure { cause: format!("{place}: {error}"), is_final })
            }
            Err(_) => Err(passing(format!("{place} does not answer"))),
        }
    }

    async fn relay(&self, relay: &Remote, message: lettre::Message) -> Result<(), smtp::Error> {
        let tls = match relay.security {
            Security::Tls => Tls::Wrapper(self.settings.trust.for_relay(&relay.host)?),
            Security::StartTls => Tls::Required(self.settings.trust.for_relay(&relay.host)?),
            Security::Plain => Tls::None,
        };
        let mut transport = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&relay.host)
            .port(relay.port)
            .tls(tls)
            .hello_name(ClientId::Domain(self.settings.host().to_owned()));
        if !relay.user.is_empty() {
            let login = Credentials::new(relay.user.clone(), relay.password.clone());
            transport = transport.credentials(login);
        }
        transport.build::<Tokio1Executor>().send(message).await.map(drop)
    }

    /// Only the hill's user may read the file, since a receipt holds keys.
    async fn write_file(&self, mail: &DueMail, bytes: &[u8]) -> io::Result<()> {
        let folder = &self.settings.folder;
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).await?;
        let name = format!("{:06}-{}", mail.id, crate::compose::tag(mail));
        let draft = folder.join(format!(".{name}"));
        let mut options = fs::OpenOptions::new();
        let mut file =
            options.write(true).create(true).truncate(true).mode(0o600).open(&draft).await?;
        file.write_all(bytes).await?;
        file.flush().await?;
        file.sync_all().await?;
        fs::rename(draft, folder.join(name + ".eml")).await
    }
}

/// The wait after so many failures, unless that was the last attempt.
fn delay_after(attempts: i32) -> Option<Duration> {
    (attempts < MAX_ATTEMPTS).then(|| Duration::from_secs(1 << attempts).min(LONGEST_DELAY))
}
