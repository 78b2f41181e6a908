//! The warrior that an entry names as its earlier version.

use hill::entry::{Entry, MAX_NAME_CHARS};
use store::{Account, ReadTx, WarriorId};

use crate::{Error, Result};

/// The warrior that an entry succeeds, and a warning if its `;succeeds` line counts for nothing.
///
/// One that is `chosen` must be the account's own. A line refuses no entry, since it was once a
/// mere comment.
pub(super) async fn earlier_version(
    tx: &mut ReadTx,
    entry: &Entry,
    account: Option<&Account>,
    chosen: Option<WarriorId>,
) -> Result<(Option<WarriorId>, Option<String>)> {
    let Some(words) = chosen.map(|id| id.to_string()).or_else(|| succeeds_line(entry)) else {
        return Ok((None, None));
    };
    let cause = match account {
        None => "only an account's entry can succeed another warrior".to_owned(),
        Some(account) => match tx.own_warrior(account.id, &words).await? {
            Some(id) if chosen.is_none_or(|chosen| chosen == id) => return Ok((Some(id), None)),
            _ => format!("your stable has no warrior {} to succeed", redcode::quote(&words)),
        },
    };
    match chosen {
        Some(_) => Err(Error::NotYours(cause)),
        None => Ok((None, Some(format!("the ;succeeds line is ignored: {cause}")))),
    }
}

/// The name or number in an entry's `;succeeds` line.
pub(crate) fn succeeds_line(entry: &Entry) -> Option<String> {
    let line = redcode::directives(&entry.source).find(|it| it.touching && it.is("succeeds"))?;
    Some(line.setting().chars().take(MAX_NAME_CHARS + 1).collect())
}
