//! Taking a warrior off a side hill, by its author or by the organiser.

use store::{AccountId, Credentials, HillTx, ReadTx, SideCard, SideHill, SideState, WarriorId};

use super::{decide::advance, refuse_if_closed, side_hill_named};
use crate::{
    Client, Error, Reason, Resource, Result, Retirement, Tournament,
    admin::{act, log_and_commit},
};

impl Tournament {
    /// Withdraws a warrior for its account, or for whoever has its key or password.
    pub async fn withdraw_from_side_hill(
        &self,
        client: &Client,
        (name, id): (&str, WarriorId),
        (account, secret): (Option<AccountId>, &str),
    ) -> Result<Retirement> {
        let hill = side_hill_named(&mut self.store.read().await?, name).await?;
        let fitted = self.fit_on(client, (&hill, id), account, &[secret.to_owned()]).await?;
        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        let outcome = withdraw_in(&mut tx, name, &fitted).await?;
        tx.commit().await?;
        self.wake_side_hills.notify_one();
        Ok(outcome)
    }

    /// Takes a warrior off its hill, even a closed one, and hides its texts.
    pub async fn remove_from_side_hill(
        &self,
        (name, id): (&str, WarriorId),
        reason: &Reason,
    ) -> Result<String> {
        let mut tx = self.store.lock_hill().await?;
        let hill = side_hill_named(&mut tx, name).await?;
        let card = side_card(&mut tx, &hill, id).await?;
        if card.state == SideState::Removed {
            return Err(Error::Conflict(format!(
                "warrior {id} of {} is removed already",
                hill.name
            )));
        }
        leave(&mut tx, &hill, &card, SideState::Removed).await?;
        let summary = format!("Removed warrior {id} from the side hill {}", hill.name);
        let summary = log_and_commit(tx, act("remove-entry", summary, reason)).await?;
        self.wake_side_hills.notify_one();
        Ok(summary)
    }

    /// A warrior's credentials, if it is the account's or one of the secrets is its own.
    pub(super) async fn fit_on(
        &self,
        client: &Client,
        (hill, id): (&SideHill, WarriorId),
        account: Option<AccountId>,
        secrets: &[String],
    ) -> Result<Credentials> {
        let credentials = self.store.read().await?.side_credentials(hill.id, id).await?;
        let credentials = credentials.ok_or_else(|| no_warrior(hill, id))?;
        if account.is_some() && credentials.account == account {
            Ok(credentials)
        } else if secrets.iter().all(|secret| secret.trim().is_empty()) {
            Err(Error::NotYours(format!("warrior {id} needs its key, its password or its account")))
        } else if self.hasher(client).fits(&credentials, secrets).await? {
            Ok(credentials)
        } else {
            Err(Error::WrongSecret)
        }
    }
}

/// A refusal changes nothing, so the transaction may go on.
pub(crate) async fn withdraw_in(
    tx: &mut HillTx,
    name: &str,
    fitted: &Credentials,
) -> Result<Retirement> {
    let (hill, id) = (side_hill_named(tx, name).await?, fitted.warrior);
    if tx.side_credentials(hill.id, id).await?.as_ref() != Some(fitted) {
        return Err(Error::WrongSecret);
    }
    let card = side_card(tx, &hill, id).await?;
    if !matches!(card.state, SideState::Waiting | SideState::Member) {
        return Ok(Retirement::AlreadyGone);
    }
    refuse_if_closed(&hill)?;
    leave(tx, &hill, &card, SideState::Withdrawn).await?;
    Ok(Retirement::Withdrawn)
}

/// What the public may know of a warrior that must exist.
pub async fn side_card(tx: &mut ReadTx, hill: &SideHill, id: WarriorId) -> Result<SideCard> {
    tx.side_card(hill.id, id).await?.ok_or_else(|| no_warrior(hill, id))
}

async fn leave(tx: &mut HillTx, hill: &SideHill, card: &SideCard, state: SideState) -> Result<()> {
    match card.state {
        SideState::Waiting => tx.drop_side_entry(hill.id, card.id, state).await?,
        _ => tx.set_side_state(hill.id, card.id, state).await?,
    }
    advance(tx, hill).await
}

fn no_warrior(hill: &SideHill, id: WarriorId) -> Error {
    Error::NotFound(format!("the side hill {} has no warrior {id}", hill.name))
}
