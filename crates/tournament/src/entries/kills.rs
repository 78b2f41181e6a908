//! Finding the entries that a mail's `;kill` lines mean, with a bounded number of slow hashes.

use std::collections::HashMap;

use store::{AccountId, Credentials};

use crate::{Client, Error, Result, Tournament, secrets, side_hill_named};

/// Each password costs a slow hash for each warrior of the name, so only so many are tried.
const MOST_NAMESAKES: i64 = 8;
/// Enough for eight kills with four passwords each.
const MOST_HASHES: usize = 32;

#[derive(PartialEq)]
pub struct Kill {
    /// The exact name of the warriors to take back.
    pub name: String,
    pub secrets: Vec<String>,
    /// Whether it is part of a test, which changes nothing.
    pub test: bool,
    pub target: Target,
    /// The name of the side hill's warrior that it stands in, which then replaces the killed one.
    pub within: Option<String>,
}

/// The hill that a kill is for.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    DynaHill,
    SideHill(String),
    /// The mail could mean more than one.
    Unclear,
}

/// The search for all that one mail kills.
pub(crate) struct Search<'a> {
    tournament: &'a Tournament,
    client: &'a Client,
    /// The sender's hash, which only decides which entries are tried first.
    sender: [u8; 32],
    /// The account that the mail speaks for. Its own warriors need no secret.
    account: Option<AccountId>,
    /// Whether each password that was tried fits each stored hash.
    tried: HashMap<[String; 2], bool>,
}

impl<'a> Search<'a> {
    pub fn new(
        tournament: &'a Tournament,
        client: &'a Client,
        sender: [u8; 32],
        account: Option<AccountId>,
    ) -> Self {
        Self { tournament, client, sender, account, tried: HashMap::new() }
    }

    /// The entries of the kill's name that its secrets fit.
    pub async fn find(&mut self, kill: &Kill) -> Result<Vec<Credentials>> {
        let refusal = |cause: &str| Err(Error::Invalid(cause.to_owned()));
        if kill.test {
            return refusal("it came with a test, and a test changes nothing");
        } else if kill.secrets.is_empty() && self.account.is_none() {
            return refusal("it needs a ;password line with the warrior's password or key");
        }
        let hash = |secret: &String| secrets::hash_of_key_in(secret);
        let keys: Vec<_> = kill.secrets.iter().filter_map(hash).collect();
        let mut tx = self.tournament.read().await?;
        let own = (self.account, &self.sender[..]);
        let namesakes = match &kill.target {
            Target::Unclear => {
                return refusal(
                    "it is not clear which hill it is for; add a line `;hill NAME`, or `;hill dynahill`",
                );
            }
            Target::SideHill(name) => {
                let hill = side_hill_named(&mut tx, name).await?.id;
                tx.side_entries_named((hill, &kill.name), &keys, own, MOST_NAMESAKES).await?
            }
            Target::DynaHill => tx.entries_named(&kill.name, &keys, own, MOST_NAMESAKES).await?,
        };
        drop(tx);
        if namesakes.is_empty() {
            return refusal("no waiting or fighting entry has exactly that name");
        }
        let (mut fitted, mut is_cut_short) = (Vec::new(), false);
        for credentials in namesakes {
            match self.fits(&credentials, &kill.secrets).await? {
                Some(true) => fitted.push(credentials),
                Some(false) => {}
                None => is_cut_short = true,
            }
        }
        match fitted.is_empty() {
            false => Ok(fitted),
            true if is_cut_short => refusal(&format!(
                "a mail has {MOST_HASHES} tries of a password, and they are used up; send this \
                 ;kill by itself, or with the warrior's key"
            )),
            true if kill.secrets.is_empty() => refusal("no warrior of that name is in your stable"),
            true => Err(Error::WrongSecret),
        }
    }

    /// Nothing, if the mail's hashes ran out first.
    async fn fits(&mut self, entry: &Credentials, secrets: &[String]) -> Result<Option<bool>> {
        let is_own = self.account.is_some() && entry.account == self.account
            || secrets.iter().any(|secret| secrets::is_key(entry, secret));
        let (false, Some(hash)) = (is_own, &entry.password_hash) else { return Ok(Some(is_own)) };
        for password in secrets.iter().map(|secret| secret.trim()) {
            let pair = [hash.clone(), password.to_owned()];
            let fits = match self.tried.get(&pair) {
                Some(&fits) => fits,
                None if self.tried.len() == MOST_HASHES => return Ok(None),
                None => {
                    self.tournament.hasher(self.client).is_password(password, Some(hash)).await?
                }
            };
            self.tried.insert(pair, fits);
            if fits {
                return Ok(Some(true));
            }
        }
        Ok(Some(false))
    }
}
