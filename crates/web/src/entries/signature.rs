//! What the submit form shows of an account: whose the entry will be, and what it could succeed.

use axum::http::HeaderMap;
use store::{
    Account, WarriorId,
    site::{Card, Window},
};
use tournament::Resource;

use super::fields::Fields;
use crate::{
    accounts::{signed_in, tag},
    app::App,
    http::{Client, Error, Result},
};

/// How many of an account's warriors the form offers.
const MOST_OFFERED: i64 = 500;

#[derive(Default)]
pub struct Signature {
    /// The name of the account that the form says it enters for.
    pub account: Option<String>,
    /// What the page's script knows that account by.
    pub tag: Option<String>,
    pub succeeds: Option<WarriorId>,
    /// The account's warriors, once they are looked up.
    pub stable: Vec<Card>,
}

impl Signature {
    /// As the form was when it was sent.
    pub fn read(fields: &Fields) -> Self {
        let succeeds = fields.text("succeeds").and_then(|number| number.parse().ok());
        Self {
            account: fields.text("account"),
            tag: fields.text("tag"),
            succeeds,
            stable: Vec::new(),
        }
    }

    /// Shows the account that is signed in now, and returns it.
    pub async fn refresh(
        &mut self,
        app: &App,
        client: Client,
        headers: &HeaderMap,
    ) -> Result<Option<Account>> {
        let Some(account) = signed_in(app, headers).await?.map(|own| own.account) else {
            *self = Self::default();
            return Ok(None);
        };
        let _turn = app.tournament.turn(&client.visitor(), Resource::Page).await?;
        let mut snapshot = app.snapshot().await?;
        let (latest, ids) = (snapshot.latest(), snapshot.tx.warriors_of(account.id).await?);
        let members =
            snapshot.tx.members(latest, &ids, Window { skip: 0, take: MOST_OFFERED }).await?;
        self.stable = members.into_iter().map(|member| member.card).collect();
        self.succeeds = self.succeeds.filter(|id| ids.contains(id));
        (self.account, self.tag) = (Some(account.name.clone()), Some(tag(&account)));
        Ok(Some(account))
    }

    /// Refuses an entry that would not be the account's that the form `promised`.
    pub fn check(&self, promised: Option<&str>) -> Result<()> {
        let cause = match (promised, &self.account) {
            (Some(_), None) => {
                "you have been signed out; sign in again in another tab, or enter it without an account"
            }
            (Some(promised), Some(now)) if promised != now => "another account is signed in now",
            _ => return Ok(()),
        };
        Err(Error::unauthorized(cause))
    }
}
