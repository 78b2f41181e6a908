//! The answer to `;status`.

use store::{AccountId, ReadTx, WarriorState};
use tournament::{Result, Status, Timer, in_words};

use super::{Context, cell, heading};

const MOST_OWN: usize = 1000;
const TOP: usize = 10;

pub(super) async fn write(
    tx: &mut ReadTx,
    context: &Context<'_>,
    status: &Status,
    account: Option<AccountId>,
) -> Result<String> {
    let latest = status.latest.as_ref();
    let (address, revision) = (&context.mail.address_hash, latest.map(|it| it.plan.id));
    let own = tx.warriors_of_address(address, account, revision, MOST_OWN as i64 + 1).await?;
    let ids: Vec<_> = own.iter().map(|&(id, _)| id).take(MOST_OWN).collect();
    let queue = tx.queue().await?;
    let mut text = heading("Your warriors") + "\n";
    if own.is_empty() {
        text += match account {
            Some(_) => "Your stable has none.\n",
            None => "This address has entered none. An ;account line lists an account's stable.\n",
        };
    }
    for (&(id, rank), warrior) in own.iter().zip(tx.cards(&ids).await?) {
        let place = (1..).zip(&queue).find(|(_, entry)| entry.id == id).map(|(place, _)| place);
        let state = match (warrior.state, place, rank.zip(latest)) {
            _ if warrior.disqualified => "disqualified".to_owned(),
            (_, Some(place), _) => {
                format!("waiting in place {place}, for run {}", status.run_for_place(place))
            }
            (WarriorState::Retired, ..) => "retired".to_owned(),
            (WarriorState::Withdrawn, ..) => "withdrawn".to_owned(),
            (WarriorState::Rejected, ..) => "rejected".to_owned(),
            (_, _, Some((rank, latest))) => {
                format!("rank {rank}, in {}", latest.layout().segment_of(rank as u32).name())
            }
            (WarriorState::Reserve, ..) => "in the reserve".to_owned(),
            _ => "in its first run".to_owned(),
        };
        let link = context.warrior_link(id);
        text += &format!("  {} ({}): {state}\n    {link}\n", warrior.name, warrior.category);
    }
    if own.len() > MOST_OWN {
        text += &format!("These are the newest {MOST_OWN}.\n");
    }

    text += "\n\n";
    match latest {
        None => text += "The hill has not finished its first run yet.\n",
        Some(latest) => {
            let run = latest.plan.id.run();
            text += &(heading(&format!("The top of {} warriors after run {run}", latest.warriors))
                + "\n");
            let order = tx.order_after(Some(latest.plan.id)).await?;
            for (rank, it) in (1..).zip(tx.cards(&order[..TOP.min(order.len())]).await?) {
                let (name, author) = (cell(&it.name, 32), cell(&it.author, 28));
                text += &format!("{rank:4}  {name}  {author}  {}\n", it.category);
            }
        }
    }
    if let Some(progress) = status.progress() {
        text += &format!("\nRun {} is under way, on day {}.\n", progress.id().run(), progress.day);
    } else if let Timer::On { due, .. } = status.timer {
        let wait = in_words((due - status.now).to_std().unwrap_or_default());
        text += &format!("\nRun {} starts in {wait}.\n", status.next_run);
    }
    Ok(text)
}
