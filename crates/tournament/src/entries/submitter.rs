//! Whose an entry is, and whether the queue has room for it.

use std::{net::IpAddr, time::Duration};

use hill::{INTAKE, MAX_WAITING, MAX_WAITING_FIRST_ENTRIES, MAX_WAITING_PER_SUBMITTER};
use store::{HillState, ReadTx, Submitter};

use crate::{Error, MailAddress, Result, Tournament, network};

/// A withdrawn entry keeps its row and its number, so there must be an end to them.
pub(crate) const MAX_WITHDRAWN_A_DAY: usize = 100;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// What is stored of a visitor who submits an entry.
pub(super) fn of_visitor(hill: &HillState, address: IpAddr) -> Submitter {
    let name = match network(address) {
        IpAddr::V4(address) => format!("client {address}"),
        IpAddr::V6(address) => format!("client {:016x}/64", address.to_bits() >> 64),
    };
    Submitter { hash: hill::keyed_hash(&hill.pepper, name.as_bytes()), untagged: None }
}

/// What is stored of the sender of an entry.
pub(super) fn of_sender(hill: &HillState, sender: &MailAddress) -> Submitter {
    let untagged = Some(sender.untagged()).filter(|untagged| untagged != sender);
    Submitter { hash: sender.hash(hill), untagged: untagged.map(|it| it.hash(hill)) }
}

impl MailAddress {
    /// `me@example.org` for `me+tag@example.org`.
    pub(crate) fn untagged(&self) -> Self {
        let (user, host) = self.parts();
        let name = user.split('+').next().unwrap_or(user);
        format!("{name}@{host}").parse().unwrap_or_else(|_| self.clone())
    }
}

impl Tournament {
    /// Refuses another entry of this submitter, with the time until one would be taken.
    pub(super) async fn check_room(&self, tx: &mut ReadTx, submitter: &Submitter) -> Result<()> {
        let (status, queue) = (self.status_in(tx).await?, tx.queue().await?);
        let until_joined = |place: usize| status.time_to_intake((place / INTAKE) as u32);
        let own: Vec<usize> =
            (0..queue.len()).filter(|&at| queue[at].submitter == submitter.in_queue()).collect();
        match own.last() {
            _ if own.len() >= MAX_WAITING_PER_SUBMITTER => {
                return Err(Error::TooManyWaiting(until_joined(own[0])));
            }
            Some(&last) if queue.len() >= MAX_WAITING => {
                return Err(Error::QueueLong(until_joined(last.min(queue.len() - MAX_WAITING))));
            }
            _ if queue.len() >= MAX_WAITING_FIRST_ENTRIES => {
                return Err(Error::QueueFull(until_joined(0)));
            }
            _ => {}
        }
        let withdrawn = tx.withdrawn_since(submitter, status.now - DAY).await?;
        match withdrawn.get(MAX_WITHDRAWN_A_DAY - 1) {
            Some(&oldest) => {
                let wait = (oldest + DAY - status.now).to_std().unwrap_or_default();
                Err(Error::TooManyWithdrawn(wait))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tag_begins_at_the_first_plus_after_a_name() {
        for (address, untagged) in [("me+a+b@x.org", "me@x.org"), ("+1@x.org", "+1@x.org")] {
            let address: crate::MailAddress = address.parse().unwrap();
            assert_eq!(address.untagged().as_str(), untagged);
        }
    }
}
