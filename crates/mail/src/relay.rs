//! Handing one mail to the relay, and what its refusal means.
//!
//! lettre's transport will not do: it does not say which command was refused, and has no time
//! limit for each.

use std::time::Duration;

use lettre::transport::smtp::{
    self,
    authentication::{Credentials, DEFAULT_MECHANISMS},
    client::AsyncSmtpConnection,
    commands::{Data, Mail, Rcpt},
    extension::{ClientId, Extension, MailBodyParameter, MailParameter},
};
use tokio::time::timeout;
use tournament::Delivery;

use crate::{Remote, Settings, remote::Security};

/// RFC 5321 asks for these. A relay that is left sooner may send the mail all the same.
const COMMAND_TIME: Duration = Duration::from_secs(5 * 60);
/// Three minutes for the text, and ten for the reply to it.
const MESSAGE_TIME: Duration = Duration::from_secs(13 * 60);
/// The verdict is known by then, and must be stored soon.
const QUIT_TIME: Duration = Duration::from_secs(1);

/// The codes of RFC 3463 and RFC 7505 for an address that takes no mail.
const BAD_RECIPIENT_CODES: [&str; 6] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"];
/// The same from a relay that gives no such codes.
const BAD_RECIPIENT_WORDS: [&str; 4] =
    ["no such user", "unknown user", "user unknown", "unrouteable address"];

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(" does not answer")]
    Silent,
    #[error(": it lacks {0}, which this mail needs")]
    Lacks(Extension),
    #[error(": {0}")]
    BadRecipient(smtp::Error),
    #[error(": {0}")]
    Other(#[from] smtp::Error),
}

/// Only a bad recipient is final. A quota, a login or the hill's own address is the operator's to
/// mend, and says nothing against the mail.
pub(crate) async fn send(settings: &Settings, relay: &Remote, mail: &lettre::Message) -> Delivery {
    let sent = async {
        let mut connection = connect(settings, relay).await?;
        let sent = transfer(&mut connection, mail).await;
        if !matches!(sent, Err(Failure::Silent)) {
            let _ = timeout(QUIT_TIME, connection.abort()).await;
        }
        sent
    };
    let cause = |failure| format!("the relay at {}:{}{failure}", relay.host, relay.port);
    match sent.await {
        Ok(()) => Delivery::Sent,
        Err(failure @ Failure::BadRecipient(_)) => Delivery::Refused(cause(failure)),
        Err(failure) => Delivery::Deferred(cause(failure)),
    }
}

async fn connect(settings: &Settings, relay: &Remote) -> Result<AsyncSmtpConnection, Failure> {
    let name = ClientId::Domain(settings.host());
    let tls = || settings.trust.for_relay(&relay.host);
    let wrapper = (relay.security == Security::Tls).then(tls).transpose()?;
    let server = (&*relay.host, relay.port);
    let connecting = AsyncSmtpConnection::connect_tokio1(server, None, &name, wrapper, None);
    let mut connection = within(COMMAND_TIME, connecting).await?;
    if relay.security == Security::StartTls {
        within(COMMAND_TIME, connection.starttls(tls()?, &name)).await?;
    }
    if !relay.user.is_empty() {
        let login = Credentials::new(relay.user.clone(), relay.password.clone());
        within(COMMAND_TIME, connection.auth(DEFAULT_MECHANISMS, &login)).await?;
    }
    Ok(connection)
}

async fn transfer(
    connection: &mut AsyncSmtpConnection,
    mail: &lettre::Message,
) -> Result<(), Failure> {
    let (envelope, text) = (mail.envelope(), mail.formatted());
    let mut addresses = envelope.to().iter().chain(envelope.from());
    let mut parameters = Vec::new();
    let mut require = |extension, parameter| {
        parameters.push(parameter);
        let is_offered = connection.server_info().supports_feature(extension);
        is_offered.then_some(()).ok_or(Failure::Lacks(extension))
    };
    if addresses.any(|address| !address.user().is_ascii()) {
        require(Extension::SmtpUtfEight, MailParameter::SmtpUtfEight)?;
    }
    if !text.is_ascii() {
        require(Extension::EightBitMime, MailParameter::Body(MailBodyParameter::EightBitMime))?;
    }

    let sender = Mail::new(envelope.from().cloned(), parameters);
    within(COMMAND_TIME, connection.command(sender)).await?;
    for to in envelope.to() {
        match within(COMMAND_TIME, connection.command(Rcpt::new(to.clone(), Vec::new()))).await {
            Err(Failure::Other(error)) if blames_recipient(&error) => {
                return Err(Failure::BadRecipient(error));
            }
            accepted => accepted?,
        };
    }
    within(COMMAND_TIME, connection.command(Data)).await?;
    within(MESSAGE_TIME, connection.message(&text)).await.map(drop)
}

/// Many relays keep a refusal of the client or the sender until they hear a recipient.
fn blames_recipient(error: &smtp::Error) -> bool {
    let reply = error.to_string().to_lowercase();
    let words = || reply.split_whitespace();
    let names_recipient = match words().find(|word| word.starts_with("5.")) {
        Some(code) => BAD_RECIPIENT_CODES.contains(&code),
        None => BAD_RECIPIENT_WORDS.iter().any(|known| reply.contains(known)),
    };
    error.is_permanent() && names_recipient && !words().any(|word| word == "sender")
}

async fn within<T>(
    time: Duration,
    step: impl Future<Output = Result<T, smtp::Error>>,
) -> Result<T, Failure> {
    Ok(timeout(time, step).await.map_err(|_| Failure::Silent)??)
}
