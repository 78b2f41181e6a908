//! Whose an entry is, and whether the queue has room for it.

use std::{net::IpAddr, time::Duration};

use hill::{INTAKE, MAX_WAITING, MAX_WAITING_FIRST_ENTRIES, MAX_WAITING_PER_SUBMITTER};
use store::{Account, HillState, ReadTx, Submitter};

use crate::{Error, MailAddress, Result, Tournament, network};

/// A withdrawn entry keeps its row and its number, so there must be an end to them.
const MAX_WITHDRAWN_A_DAY: usize = 100;
/// The same for all the accounts that one client has made.
const MAX_WITHDRAWN_OF_CLIENT: usize = 1000;
/// Four for each of a class of 30. It leaves the queue well short of taking only first entries.
const MAX_WAITING_OF_CLIENT: usize = 120;
/// Up to this, a classmate who has none waiting is not kept out by the others.
const MAX_WAITING_FIRST_OF_CLIENT: usize = 180;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// What is stored of a visitor who submits an entry.
pub(crate) fn of_visitor(hill: &HillState, address: IpAddr) -> Submitter {
    let name = match network(address) {
        IpAddr::V4(address) => format!("client {address}"),
        IpAddr::V6(address) => format!("client {:016x}/64", address.to_bits() >> 64),
    };
    Submitter {
        hash: hill::keyed_hash(&hill.pepper, name.as_bytes()),
        untagged: None,
        client: None,
    }
}

/// What is stored of an account that submits an entry. After a restore a number may be given again.
pub(super) fn of_account(hill: &HillState, account: &Account) -> Submitter {
    let name = format!("account {} {}", account.id, account.created_at.timestamp_micros());
    let hash = hill::keyed_hash(&hill.pepper, name.as_bytes());
    Submitter { hash, untagged: None, client: Some(account.client) }
}

/// What is stored of the sender of an entry.
pub(super) fn of_sender(hill: &HillState, sender: &MailAddress) -> Submitter {
    let untagged = Some(sender.untagged()).filter(|untagged| untagged != sender);
    Submitter { hash: sender.hash(hill), untagged: untagged.map(|it| it.hash(hill)), client: None }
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
        let start = status.now - DAY;
        let withdrawn = tx.withdrawn_since(submitter.in_queue(), start).await?;
        let cause =
            format!("you have entered and withdrawn {MAX_WITHDRAWN_A_DAY} warriors within a day");
        Error::past_limit(&withdrawn, MAX_WITHDRAWN_A_DAY, start, cause)?;

        let Some(client) = &submitter.client else { return Ok(()) };
        let waiting = tx.waiting_of_client(client).await?;
        let places: Vec<_> =
            (0..queue.len()).filter(|&at| waiting.contains(&queue[at].id)).collect();
        let most = if own.is_empty() { MAX_WAITING_FIRST_OF_CLIENT } else { MAX_WAITING_OF_CLIENT };
        if let Some(excess) = places.len().checked_sub(most) {
            return Err(Error::TooManyOfClient(most, until_joined(places[excess])));
        }
        let withdrawn = tx.withdrawn_by_accounts(client, start).await?;
        let cause = format!(
            "the accounts that were made from the same address as yours have entered and withdrawn \
             {MAX_WITHDRAWN_OF_CLIENT} warriors within a day"
        );
        Error::past_limit(&withdrawn, MAX_WITHDRAWN_OF_CLIENT, start, cause)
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
