//! The words of trials and challenges.

use std::collections::BTreeMap;

use tournament::{Challenged, Item, Side, Trial, counted};

use super::{Context, cell, heading};

/// A trial has hundreds of bouts, and the site shows them all.
const MOST_ROWS: usize = 42;

pub(super) fn trial(trial: &Trial) -> String {
    let Trial { rounds, bouts, rank, best_rank, worst_rank, segment, warriors, .. } = trial;
    let mut text = format!(
        "In a trial of {rounds} rounds a bout it won {} of {} bouts. It would settle near\n\
         rank {rank} of {warriors}, in {segment}.\n",
        bouts.iter().filter(|bout| bout.won).count(),
        bouts.len(),
    );
    // A trial that an earlier release queued has no range.
    if *best_rank > 0 {
        text += &format!(
            "Four times in five its mean rank lies from {best_rank} to {worst_rank}.\n\
             The climb should take {}.\n",
            counted(trial.runs as usize, "run"),
        );
    }
    if let Some(words) = style::in_words(&trial.against_styles) {
        text += &format!("It {words}.\n");
    }
    if !trial.against_styles.is_empty() {
        text += "\n  Against    Won Lost\n";
    }
    for record in &trial.against_styles {
        text += &format!("  {:9} {:4} {:4}\n", record.style.plural(), record.wins, record.losses);
    }
    let step = bouts.len().div_ceil(MOST_ROWS).max(1);
    if step > 1 {
        text += &format!("\nOne bout in {step}:\n");
    }
    text += &format!("\n  Rank  Segment    {}  Won Lost Tied\n", cell("Opponent", 28));
    for bout in bouts.iter().step_by(step) {
        text += &format!(
            "{:6}  {:9}  {} {:4} {:4} {:4}  {}\n",
            bout.rank,
            bout.segment.name(),
            cell(&bout.name, 28),
            bout.wins,
            bout.losses,
            bout.ties,
            if bout.won { "win" } else { "loss" },
        );
        text.extend(bout.explanation().map(|why| format!("{:21}({why})\n", "")));
    }
    text
}

pub(super) fn challenge(context: &Context, challenged: &Challenged) -> String {
    let Challenged { sides: [own, opponent], seed, wins, losses, ties, reason, .. } = challenged;
    let (site, rounds) = (context.site, wins + losses + ties);
    let who = |Side { id, name, author, .. }: &Side| match id {
        Some(id) => format!("{name} by {author}, {}", context.warrior_link(*id)),
        None => format!("{name} by {author}, from your mail"),
    };
    let mut text = format!(
        "{}\n  Warrior   {}\n  Opponent  {}\n  Rounds    {wins} won, {losses} lost, {ties} tied, \
         with seed {seed}\n  Verdict   {}\n\n  {reason}\n\n\
         The bout is not ranked. To fight it again in pMARS:\n\n",
        heading(&format!("Challenge: {} against {}", own.name, opponent.name)),
        who(own),
        who(opponent),
        if challenged.won { "victory" } else { "defeat" },
    );
    for Side { id, file, .. } in [own, opponent] {
        text += &match id {
            Some(_) => format!("  curl -O {site}/load/{file}\n"),
            None => format!("  (save the attached {file})\n"),
        };
    }
    text.extend(challenged.commands.iter().map(|command| format!("  {command}\n")));
    let terms = format!("seed={seed}&rounds={rounds}");
    text + &match (own.id, opponent.id) {
        (Some(own), Some(opponent)) => format!(
            "\nIts page, with the debugger and the autopsy:\n\n  \
             {site}/challenges/{own}/{opponent}?{terms}"
        ),
        (_, opponent) => format!(
            "\nA warrior that challenges is not entered. To enter it, send it without\n\
             the ;challenge line.\n\nFor the debugger and the autopsy, paste your warrior here:\n\n  \
             {site}/workbench?opponent={}&{terms}",
            opponent.map(|id| id.to_string()).unwrap_or_default(),
        ),
    }
}

/// The load files of the drafts that have challenged, by name. They are attached, since a reply
/// that quoted one could enter it.
pub(super) fn load_files(items: &[Item]) -> BTreeMap<String, String> {
    let file = |item: &Item| {
        let Item::Challenge { outcome: Ok(challenged), .. } = item else { return None };
        let Side { file, text, .. } = &challenged.sides[0];
        Some((file.clone(), text.clone()?))
    };
    items.iter().filter_map(file).collect()
}
