//! Emptying the outbox, into a relay or into files.

use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tournament::{Delivery, Outgoing, Result, Trouble};

use crate::{Mailer, folder, relay};

const LOOK_INTERVAL: Duration = Duration::from_millis(500);
const TIDY_INTERVAL: Duration = Duration::from_secs(3600);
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
        if let Some(relay) = &self.settings.relay {
            return relay::send(&self.settings, relay, &message).await;
        }
        let (path, name) = (&self.settings.folder, format!("{:06}-{}", mail.id, mail.tag));
        match folder::write(path, &name, &message.formatted()).await {
            Ok(()) => Delivery::Sent,
            Err(error) => {
                Delivery::Deferred(format!("cannot write into {}: {error}", path.display()))
            }
        }
    }
}
