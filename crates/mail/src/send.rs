//! Emptying the outbox, into a relay or into files.

use std::{io, time::Duration};

use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor,
    transport::smtp::{self, authentication::Credentials, client::Tls, extension::ClientId},
};
use tokio::{fs, io::AsyncWriteExt, time::Instant};
use tokio_util::sync::CancellationToken;
use tournament::{Delivery, Outgoing, Result, Trouble};

use crate::{Mailer, Remote, remote::Security};

const LOOK_INTERVAL: Duration = Duration::from_millis(500);
const TIDY_INTERVAL: Duration = Duration::from_secs(3600);
const RELAY_TIME: Duration = Duration::from_secs(60);
/// After a stop, a mail in hand gets this long, so that it is seldom sent twice.
const GRACE: Duration = Duration::from_secs(2);

impl Mailer {
    /// Sends what is queued until `stop`.
    pub async fn send(&self, stop: &CancellationToken) {
        let sending = async {
            let (mut trouble, mut next_tidy) = (Trouble::default(), Instant::now());
            while !stop.is_cancelled() {
                let sent = self.send_next(&mut next_tidy).await;
                trouble.note("sending mail", sent.as_ref().err().map(ToString::to_string));
                if !sent.unwrap_or(false) {
                    let pause = tokio::time::timeout(LOOK_INTERVAL, self.wake_sender.notified());
                    stop.run_until_cancelled(pause).await;
                }
            }
        };
        tokio::select! {
            () = sending => {}
            () = async { stop.cancelled().await; tokio::time::sleep(GRACE).await } => {}
        }
    }

    /// Says whether there was a mail.
    async fn send_next(&self, next_tidy: &mut Instant) -> Result<bool> {
        if Instant::now() >= *next_tidy {
            *next_tidy = Instant::now() + TIDY_INTERVAL;
            self.tournament.forget_old_mail().await?;
        }
        let deliver = async |mail| match self.compose(&mail).await? {
            Some(message) => Ok(self.deliver(&mail, message).await),
            None => Ok(Delivery::Dropped),
        };
        self.tournament.send_next_mail(self.settings.daily_cap, deliver).await
    }

    async fn deliver(&self, mail: &Outgoing, message: lettre::Message) -> Delivery {
        let Some(relay) = &self.settings.relay else {
            let folder = self.settings.folder.display();
            return match self.write_file(mail, &message.formatted()).await {
                Ok(()) => Delivery::Sent,
                Err(error) => Delivery::Deferred(format!("cannot write into {folder}: {error}")),
            };
        };
        let place = format!("the relay at {}:{}", relay.host, relay.port);
        // A refused login is the operator's to mend, and says nothing against the mail.
        let is_login =
            |it: &smtp::Error| it.status().is_some_and(|code| u16::from(code) / 10 == 53);
        match tokio::time::timeout(RELAY_TIME, self.relay(relay, message)).await {
            Ok(Ok(())) => Delivery::Sent,
            Ok(Err(error)) if error.is_permanent() && !is_login(&error) => {
                Delivery::Refused(format!("{place}: {error}"))
            }
            Ok(Err(error)) => Delivery::Deferred(format!("{place}: {error}")),
            Err(_) => Delivery::Deferred(format!("{place} does not answer")),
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
    async fn write_file(&self, mail: &Outgoing, bytes: &[u8]) -> io::Result<()> {
        let folder = &self.settings.folder;
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).await?;
        let name = format!("{:06}-{}", mail.id, mail.tag);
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
