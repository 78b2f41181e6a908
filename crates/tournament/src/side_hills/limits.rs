//! Whether a side hill has room for an entry.

use std::time::Duration;

use store::{AccountId, Present, ReadTx, SideHill, SideState, Time, WarriorId, author_key};

use crate::{Error, Result, counted};

/// Enough for a class behind one address to challenge at once.
const MOST_WAITING_EACH: usize = 32;
/// Past this, only those who have no challenger waiting get in, up to twice as many.
const MOST_WAITING: usize = 250;
/// Four for each of a class of 30, so that one address cannot fill a contest of the usual size.
const MOST_SEALED_EACH: usize = 120;
/// Each entry keeps its row and its matches for good. It holds for each hill by itself, so that
/// one member's practice keeps no classmate out of a contest.
const ENTRIES_A_DAY: usize = 500;
const DAY: Duration = Duration::from_secs(24 * 3600);
/// About how long a challenge takes.
const SOON: Duration = Duration::from_secs(10);

/// Whose a new entry is.
pub(super) struct Applicant<'a> {
    pub account: Option<AccountId>,
    pub author: &'a str,
    pub submitter: &'a [u8],
    /// It makes room for the entry.
    pub replaces: Option<WarriorId>,
}

pub(super) fn is_full(contest: &SideHill, entries: usize) -> bool {
    contest.rules.size.is_some_and(|size| entries >= size as usize)
}

pub(super) async fn check_room(
    tx: &mut ReadTx,
    (hill, present): (&SideHill, &[Present]),
    applicant: &Applicant<'_>,
    now: Time,
) -> Result<()> {
    let stays = |one: &&Present| {
        let is_replaced =
            |it: &Present| it.state == SideState::Waiting && it.replaces == Some(one.id);
        matches!(one.state, SideState::Waiting | SideState::Member)
            && applicant.replaces != Some(one.id)
            && !present.iter().any(is_replaced)
    };
    check_author(hill, present.iter().filter(stays), applicant)?;

    let waiting = present.iter().filter(|one| one.state == SideState::Waiting);
    // A contest's replaced entry leaves at once. A challenger is fought all the same.
    let waiting = waiting.filter(|one| !hill.rules.contest || applicant.replaces != Some(one.id));
    let is_own = |one: &&Present| one.submitter.as_deref() == Some(applicant.submitter);
    let (all, own) = (waiting.clone().count(), waiting.filter(is_own).count());
    if hill.rules.contest && is_full(hill, all) {
        return Err(Error::TooManyEntries(format!("the contest is full, with {all} entries")));
    } else if hill.rules.contest && own >= MOST_SEALED_EACH {
        let cause = format!("{own} entries have come from your address, which is the limit");
        return Err(Error::TooManyEntries(cause));
    } else if !hill.rules.contest && own >= MOST_WAITING_EACH {
        return Err(Error::TooOften(format!("{own} challengers from your address wait"), SOON));
    } else if !hill.rules.contest && all >= MOST_WAITING * if own == 0 { 2 } else { 1 } {
        return Err(Error::TooOften(format!("{all} challengers wait"), SOON));
    }

    let recent = tx.side_entries_since(hill.id, applicant.submitter, now - DAY).await?;
    let cause = format!("your address has sent this hill {ENTRIES_A_DAY} entries within a day");
    Error::past_limit(&recent, ENTRIES_A_DAY, now - DAY, cause)
}

/// Anyone can sign with any name, so an account's entries are counted by the account alone.
fn check_author<'a>(
    hill: &SideHill,
    staying: impl Iterator<Item = &'a Present>,
    applicant: &Applicant<'_>,
) -> Result<()> {
    let Some(most) = hill.entries_per_author else { return Ok(()) };
    let key = author_key(applicant.author);
    let own = staying.filter(|one| match applicant.account {
        Some(account) => one.account == Some(account),
        None => one.author_key == key,
    });
    let own: Vec<_> = own.map(|one| one.id.to_string()).collect();
    if own.len() < most as usize {
        return Ok(());
    }
    Err(Error::TooManyEntries(format!(
        "an author may have {} on {}, and {} has number {}; replace or withdraw one",
        counted(most as usize, "warrior"),
        hill.name,
        redcode::quote(applicant.author),
        own.join(" and "),
    )))
}
