//! What two deliveries of a message have in common, whatever servers did to it on the way.

use tournament::{MessageIdentity, Target};

use crate::read::{Content, Letter};

/// All that a message asks for is part of it, since some programs reuse a `Message-ID`.
pub(crate) fn identity(Letter { head, content }: &Letter) -> MessageIdentity {
    let mut parts = vec![head.sender.as_str().to_lowercase(), head.thread.subject.clone()];
    let mut secrets = Vec::new();
    if let Content::Requests(requests) = content {
        let (kills, warriors) = (requests.kills.iter(), requests.warriors.iter());
        parts.push(format!("{} {}", requests.help, requests.status));
        parts.extend(kills.clone().map(|kill| format!("{} {}", kill.name, kill.test)));
        parts.extend(warriors.clone().map(|it| format!("{} {}", it.text.trim(), it.test)));
        parts.extend(requests.challenges.iter().map(|it| format!("{:?} {}", it.warrior, it.words)));
        parts.extend(kills.clone().filter_map(|kill| match &kill.target {
            Target::SideHill(name) => Some(name.clone()),
            _ => None,
        }));
        parts.extend(warriors.clone().filter_map(|it| Some(it.hill.as_ref()?.name.clone())));
        secrets.extend(warriors.clone().filter_map(|it| it.code.clone()));
        // The key is random, so it needs no slow hash.
        parts.extend(requests.account_key.clone());
        secrets.extend(requests.secrets.clone());
        secrets.extend(kills.flat_map(|kill| kill.secrets.clone()));
        secrets.extend(warriors.filter_map(|it| it.entry.as_ref()?.password.clone()));
    }
    MessageIdentity { name: head.thread.id.clone().or_else(|| head.date.clone()), parts, secrets }
}
