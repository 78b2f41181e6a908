//! Reports on runs: who wants them, and who is owed one.

use store::{HillState, HillTx, Revision, RevisionId, WarriorId};

use super::seal::{seal, unseal};
use crate::{Error, Event, MailAddress, Result, Tournament, secrets};

impl MailAddress {
    /// The secret in the links that turn its reports on and off.
    pub(crate) fn report_token(&self, hill: &HillState) -> String {
        let message = [b"reports ".as_slice(), &self.hash(hill)].concat();
        hex::encode(&hill::keyed_hash(&hill.pepper, &message)[..16])
    }
}

impl Tournament {
    /// Whether the address that was sent this token gets reports.
    pub async fn gets_reports(&self, token: &str) -> Result<bool> {
        let mut tx = self.store.read().await?;
        tx.is_confirmed(&secrets::hash_key(token.trim())).await?.ok_or_else(unknown_token)
    }

    /// Turns reports on or off for the address that was sent this token.
    pub async fn set_reports(&self, token: &str, wanted: bool) -> Result<()> {
        let mut tx = self.store.write().await?;
        if !tx.set_confirmed(&secrets::hash_key(token.trim()), wanted).await? {
            return Err(unknown_token());
        }
        Ok(tx.commit().await?)
    }
}

fn unknown_token() -> Error {
    Error::NotFound("this link is not one that the hill sent, or it is cut short".to_owned())
}

/// Lets an address follow a warrior. It gets no report until it has asked for them.
pub(crate) async fn subscribe(tx: &mut HillTx, to: &MailAddress, id: WarriorId) -> Result<()> {
    let hill = tx.hill().await?;
    let token_hash = secrets::hash_key(&to.report_token(&hill));
    Ok(tx.subscribe(&to.hash(&hill), &seal(&hill, to.as_str().into()), &token_hash, id).await?)
}

/// Queues one report for each address that has news from a run's first fighting.
pub(crate) async fn queue_reports(tx: &mut HillTx, id: RevisionId) -> Result<()> {
    let (hill, followed) = (tx.hill().await?, tx.followed(id).await?);
    let Some(revision) = tx.revision(id).await? else { return Ok(()) };
    let old_king = match revision.plan.parent {
        Some(parent) => tx.revision(parent).await?.and_then(|Revision { king, .. }| king),
        None => None,
    };
    for own in followed.chunk_by(|one, other| one.address_hash == other.address_hash) {
        let with_news = own.iter().filter(|it| {
            let is_crowned = it.next_rank == 1 && old_king != Some(it.warrior);
            let has_moved = revision.layout().segment_of(it.next_rank as u32) != it.segment;
            it.is_verbose || !it.reported || is_crowned || has_moved
        });
        let warriors: Vec<_> = with_news.map(|it| it.warrior).collect();
        if warriors.is_empty() {
            continue;
        }
        // One damaged row must not hold up the ranking.
        let address = unseal(&hill, &own[0].sealed_address);
        match address.and_then(|bytes| String::from_utf8_lossy(&bytes).parse()) {
            Ok(address) => {
                tx.mark_reported(&own[0].address_hash, &warriors).await?;
                Event::Report { revision: id, warriors }.queue(tx, &address).await?;
            }
            Err(error) => tracing::warn!("a report has no address: {error}"),
        }
    }
    Ok(())
}
