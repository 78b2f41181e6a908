//! What two deliveries of a message have in common, whatever servers did to it on the way.

use argon2::Argon2;
use tournament::{Error, Result};

use crate::read::{Content, Letter};

/// All that a message asks for is part of it, since some programs reuse a `Message-ID`.
pub(crate) struct Digest {
    public: [u8; 32],
    secrets: Vec<String>,
}

impl Digest {
    /// `now` is in seconds.
    pub fn new(pepper: &[u8], now: i64, Letter { head, content }: &Letter) -> Self {
        // A message without an id or a date can only be told from its like by when it comes.
        let hour = || (now / 3600).to_string();
        let name = head.thread.id.clone().or_else(|| head.date.clone()).unwrap_or_else(hour);
        let mut parts =
            vec![name, head.sender.as_str().to_lowercase(), head.thread.subject.clone()];
        let mut secrets = Vec::new();
        if let Content::Requests(requests) = content {
            let (kills, warriors) = (requests.kills.iter(), requests.warriors.iter());
            parts.push(format!("{} {}", requests.help, requests.status));
            parts.extend(kills.clone().map(|kill| format!("{} {}", kill.name, kill.test)));
            parts.extend(warriors.clone().map(|it| format!("{} {}", it.text.trim(), it.test)));
            secrets.extend(requests.secrets.clone());
            secrets.extend(kills.flat_map(|kill| kill.secrets.clone()));
            secrets.extend(warriors.filter_map(|it| it.entry.as_ref()?.password.clone()));
        }
        Self { public: hill::keyed_hash(pepper, parts.join("\0").as_bytes()), secrets }
    }

    /// Slow if there are secrets: what is stored must not make a password cheaper to guess.
    pub fn finish(self) -> Result<[u8; 32]> {
        let mut digest = self.public;
        if !self.secrets.is_empty() {
            Argon2::default()
                .hash_password_into(self.secrets.join("\0").as_bytes(), &self.public, &mut digest)
                .map_err(|error| Error::Fault(error.to_string()))?;
        }
        Ok(digest)
    }
}

#[cfg(test)]
mod tests {
    use super::Digest;
    use crate::Message;

    fn digest(header: &str, body: &str) -> [u8; 32] {
        let raw = format!("{header}From: a@example.org\nSubject: DynaHill\n\n{body}\n");
        let letter = Message::read(raw.as_bytes(), &[]).0.unwrap();
        Digest::new(b"pepper", 0, &letter).finish().unwrap()
    }

    #[test]
    fn a_mail_with_another_password_is_another_mail() {
        for request in [";kill Old", ";redcode\n;name N\n;author A\nmov 0, 1"] {
            let [first, second] = ["wrong", "right"].map(|it| format!("{request}\n;password {it}"));
            assert_eq!(digest("", &first), digest("Received: by relay\n", &first));
            assert_ne!(digest("", &first), digest("", &second));
        }
    }
}
