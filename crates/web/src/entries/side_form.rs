//! What the submit page has besides when it is a side hill's.

use store::{AccountId, OwnSideWarrior, SideHill, WarriorId};
use tournament::SidePass;

use super::fields::Fields;
use crate::{
    app::App,
    hills,
    http::{Error, Result},
};

pub struct SideForm {
    /// As the address has it.
    pub name: String,
    /// A form that comes back while the database is away lacks it.
    pub hill: Option<SideHill>,
    pub code: String,
    /// The number of the warrior that it replaces, as typed.
    pub replaces: String,
    pub key: String,
    /// The signed-in account's members and entries on this hill.
    pub own: Vec<OwnSideWarrior>,
}

/// The name in the path of a side hill's submit page.
pub fn hill_in(path: &str) -> Option<&str> {
    path.strip_prefix("/hills/")?.strip_suffix("/submit").filter(|name| !name.contains('/'))
}

impl SideForm {
    /// Nothing for the DynaHill's form.
    pub fn read(path: &str, fields: &Fields) -> Option<Self> {
        let [code, replaces, key] =
            ["code", "replaces", "key"].map(|it| fields.text(it).unwrap_or_default());
        Some(Self {
            name: hill_in(path)?.to_owned(),
            hill: None,
            code,
            replaces,
            key,
            own: Vec::new(),
        })
    }

    pub async fn refresh(&mut self, app: &App, account: Option<AccountId>) -> Result<SideHill> {
        let (mut tx, hill) = hills::read(app, &self.name).await?;
        if account.is_some() {
            self.own = tx.own_side_warriors((account, None), false).await?;
            self.own.retain(|warrior| warrior.hill == hill.name);
        }
        Ok(self.hill.insert(hill).clone())
    }

    pub fn proof(&self) -> Result<(Option<WarriorId>, SidePass<'_>)> {
        let number = Some(self.replaces.trim()).filter(|text| !text.is_empty()).map(str::parse);
        let wanted = |_| Error::invalid("the warrior to replace must be given by its number");
        let pass = SidePass { code: Some(&self.code), key: Some(&self.key) };
        Ok((number.transpose().map_err(wanted)?, pass))
    }

    pub fn is_sealed(&self) -> bool {
        self.hill.as_ref().is_some_and(SideHill::is_sealed)
    }

    pub fn wants_code(&self) -> bool {
        self.hill.as_ref().is_none_or(|hill| hill.code_hash.is_some())
    }
}
