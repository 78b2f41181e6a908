//! Taking a warrior back.

use serde::{Deserialize, Serialize};
use store::{AccountId, Credentials, HillTx, WarriorId, WarriorState};

use crate::{Client, Error, Resource, Result, Tournament};

/// What became of a warrior that its author took back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Retirement {
    /// It has left the queue.
    Withdrawn,
    /// It leaves the hill at the next intake.
    Retired,
    /// It had left before.
    AlreadyGone,
}

impl Retirement {
    /// What taking back a warrior in this state comes to.
    pub fn of(state: WarriorState, is_disqualified: bool) -> Self {
        match state {
            // A cancelled run can put a disqualified warrior back, and its code must stay barred.
            WarriorState::Waiting if !is_disqualified => Self::Withdrawn,
            WarriorState::Waiting | WarriorState::Fighting | WarriorState::Reserve => Self::Retired,
            WarriorState::Retired | WarriorState::Withdrawn | WarriorState::Rejected => {
                Self::AlreadyGone
            }
        }
    }
}

impl Tournament {
    /// Withdraws a waiting entry or retires a fighting one, given its key or password.
    pub async fn retire(&self, client: &Client, id: WarriorId, secret: &str) -> Result<Retirement> {
        self.retire_as(client, id, secret, None).await
    }

    /// The same, but refused if a run has made it another act than the `expected` one.
    pub async fn retire_as(
        &self,
        client: &Client,
        id: WarriorId,
        secret: &str,
        expected: Option<Retirement>,
    ) -> Result<Retirement> {
        let fitted = self.fit(client, id, secret).await?;
        self.retire_fitted(client, &fitted, expected).await
    }

    /// The same for one of an account's warriors, which needs no secret.
    pub async fn retire_own(
        &self,
        client: &Client,
        account: AccountId,
        id: WarriorId,
        expected: Option<Retirement>,
    ) -> Result<Retirement> {
        let credentials = self.own_credentials(account, id).await?;
        self.retire_fitted(client, &credentials, expected).await
    }

    /// The credentials of a warrior, if it is this account's.
    pub async fn own_credentials(&self, account: AccountId, id: WarriorId) -> Result<Credentials> {
        let credentials =
            Some(self.credentials(id).await?).filter(|it| it.account == Some(account));
        credentials.ok_or_else(|| Error::NotYours(format!("warrior {id} is not in your stable")))
    }

    /// The credentials of a warrior, if this is its key or password.
    pub(crate) async fn fit(
        &self,
        client: &Client,
        id: WarriorId,
        secret: &str,
    ) -> Result<Credentials> {
        let credentials = self.credentials(id).await?;
        let fits = self.hasher(client).fits(&credentials, &[secret.to_owned()]).await?;
        if fits { Ok(credentials) } else { Err(Error::WrongSecret) }
    }

    async fn credentials(&self, id: WarriorId) -> Result<Credentials> {
        self.store.read().await?.credentials(id).await?.ok_or_else(|| Error::no_warrior(id))
    }

    async fn retire_fitted(
        &self,
        client: &Client,
        fitted: &Credentials,
        expected: Option<Retirement>,
    ) -> Result<Retirement> {
        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        let retirement = retire_in(&mut tx, fitted, expected).await?;
        tx.commit().await?;
        Ok(retirement)
    }
}

/// Takes back the warrior whose credentials a secret or an account has fitted, unless it has new ones by now.
/// A refusal changes nothing, so the transaction may go on.
pub(super) async fn retire_in(
    tx: &mut HillTx,
    fitted: &Credentials,
    expected: Option<Retirement>,
) -> Result<Retirement> {
    let id = fitted.warrior;
    if tx.credentials(id).await?.as_ref() != Some(fitted) {
        return Err(Error::WrongSecret);
    }
    let warrior = tx.warrior(id).await?.ok_or_else(|| Error::no_warrior(id))?;
    let outcome = Retirement::of(warrior.state, warrior.disqualified);
    let is_unexpected = expected.is_some_and(|expected| expected != outcome);
    let refusal = |cause: &str| Err(Error::Conflict(format!("nothing was done: {cause}")));
    match outcome {
        Retirement::Withdrawn if is_unexpected => {
            return refusal("the warrior is in the queue, so it can only be withdrawn");
        }
        Retirement::Retired if is_unexpected => {
            return refusal("the warrior has left the queue, so it can only be retired");
        }
        Retirement::Withdrawn => tx.withdraw(id).await?,
        Retirement::Retired => tx.set_state(&[id], WarriorState::Retired).await?,
        Retirement::AlreadyGone => {}
    }
    Ok(outcome)
}
