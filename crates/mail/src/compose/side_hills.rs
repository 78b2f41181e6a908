//! The words for entries to side hills, their results and their tests.

use store::{ReadTx, SideState, WarriorId};
use tournament::{Result, SideResult, counted, in_utc, side_result, table_in_text};

use super::{Context, cell};

/// An infinite hill has far more, and its page shows them all.
const MOST_ROWS: usize = 50;

/// What has become of an entry by now.
pub(super) async fn fate(tx: &mut ReadTx, name: &str, id: WarriorId) -> Result<String> {
    let Some(hill) = tx.side_hill(name).await? else { return Ok(String::new()) };
    if let Some(decided) = side_result(tx, &hill, id).await? {
        return Ok(result(&decided, ["took", "pushed"]));
    }
    let state = tx.side_card(hill.id, id).await?.map(|card| card.state);
    Ok(match (state, hill.deadline) {
        (Some(SideState::Waiting), Some(at)) => format!(
            "It stays sealed until the deadline, {}. Until then\n\
             the public sees only its name and author.\n",
            in_utc(at)
        ),
        (Some(SideState::Waiting), None) => {
            "Its challenge still waits. Its page will have the result.\n".to_owned()
        }
        (Some(SideState::Member), _) => {
            "The contest is decided. Its page has the result.\n".to_owned()
        }
        _ => "It has left the hill since.\n".to_owned(),
    })
}

/// The `verbs` are "take" and "push" in the tense that fits.
pub(super) fn result(result: &SideResult, [take, push]: [&str; 2]) -> String {
    let SideResult { rank, score, stays, pushed_off, duels, table } = result;
    let mut text = format!("It {take} rank {rank}, with a score of {score:.1}");
    text += &match pushed_off {
        Some(name) => format!(", and {push} off {name}.\n"),
        None if *stays => ".\n".to_owned(),
        None => ", which is too low to stay.\n".to_owned(),
    };
    text += &format!("\n{}", table_in_text(table, MOST_ROWS));
    if !duels.is_empty() {
        text += &format!("\n  {}   Won  Lost  Tied   Score\n", cell("Opponent", 32));
    }
    for duel in duels.iter().take(MOST_ROWS) {
        let (name, [wins, losses, ties]) =
            (cell(&duel.name, 32), [duel.wins, duel.losses, duel.ties]);
        text += &format!("  {name} {wins:5} {losses:5} {ties:5}  {:6.1}\n", duel.score);
    }
    if duels.len() > MOST_ROWS {
        text += &format!("  and {}\n", counted(duels.len() - MOST_ROWS, "more opponent"));
    }
    text
}

/// The part of `;status` that is about side hills, if there are any.
pub(super) async fn status(
    tx: &mut ReadTx,
    context: &Context<'_>,
    account: Option<store::AccountId>,
) -> Result<String> {
    let hills = tx.side_hills().await?;
    if hills.is_empty() {
        return Ok(String::new());
    }
    let own = tx.own_side_warriors((account, Some(&context.mail.address_hash)), false).await?;
    let mut text = super::heading("Side hills") + "\n";
    for warrior in own.iter().take(10 * MOST_ROWS) {
        let place = warrior.rank.map_or("waiting".to_owned(), |rank| format!("rank {rank}"));
        let link = context.side_link(&warrior.hill, warrior.id);
        text += &format!("  {} on {}: {place}\n    {link}\n", warrior.name, warrior.hill);
    }
    let open = tournament::open_side_hills(&hills);
    Ok(text + &format!("A line ;hill NAME sends a warrior to one, and {open}.\n"))
}
