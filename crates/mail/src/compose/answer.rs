//! The words of receipts and other answers.

use tournament::{Compiled, Entered, Item, Relative, Retirement, Thread};

use super::{Context, bouts, heading, side_hills};

/// No line opens with a semicolon, so that a reply which repeats it gives no command.
const HELP: &str = include_str!("help.txt");

const WRONG_SUBJECT: &str = "\
Nothing was entered, because the subject of your mail does not contain
\"DynaHill\". Entries are published, so the hill reads only mail that is
clearly meant for it. To enter a warrior, send it again under the
subject DynaHill.
";

const NOTHING: &str = "\
Your mail holds no warrior and no command, so nothing was entered. A
warrior begins with a line such as ;redcode-94. Quoted text and
signatures are not read.
";

pub(super) fn subject(thread: Option<&Thread>, items: &[Item]) -> String {
    match (thread.map(|thread| &thread.subject), items) {
        (Some(subject), _) if subject.to_lowercase().starts_with("re:") => subject.clone(),
        (Some(subject), _) if subject.is_empty() => "Re: your mail".to_owned(),
        (Some(subject), _) => format!("Re: {subject}"),
        (None, [Item::Entered { warrior, .. } | Item::SideEntered { warrior, .. }]) => {
            format!("DynaHill: {} is entered", warrior.name)
        }
        (None, _) => "DynaHill".to_owned(),
    }
}

/// Each item has its `news`: what was looked up for it just now.
pub(super) fn write(context: &Context, items: &[Item], news: &[String]) -> String {
    let parts = items.iter().zip(news).map(|(item, news)| tell(context, item, news));
    let mut parts: Vec<String> = parts.collect();
    if items.iter().any(|item| matches!(item, Item::Entered { quiet: false, .. })) {
        let offer = match context.mail.gets_reports {
            true => "This address gets reports on its warriors. To stop them:",
            false => {
                "The hill can write to you after a warrior's first run, and when it changes\n\
                 segment or becomes King. It sends no reports until you ask for them here:"
            }
        };
        let link =
            context.reports_link(if context.mail.gets_reports { "unsubscribe" } else { "confirm" });
        parts.push(format!("{}\n{offer}\n\n  {link}", heading("Reports")));
    }
    // A listing may have a hundred lines, which would hide the link above.
    for item in items {
        if let Item::Entered { warrior, .. } = item
            && !warrior.listing.is_empty()
        {
            let heading = heading(&format!("Listing: {}", warrior.name));
            parts.push(format!("{heading}\n{}", listing(warrior)));
        }
    }
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n\n")
}

fn tell(context: &Context, item: &Item, news: &str) -> String {
    let help = || {
        let help = HELP.replace("{address}", context.hill_address.as_str());
        format!(
            "{}\n{}",
            heading("How to use the hill by mail"),
            help.replace("{site}", context.site)
        )
    };
    match item {
        Item::Entered { warrior, entered: Entered { id, key, place, run, warning }, .. } => {
            let link = context.warrior_link(*id);
            format!(
                "{}  Queue     place {place}; it should join run {run}\n  Page      {link}\n  \
                 Load file {}/load/{id}.red\n{}{}",
                facts("Accepted", warrior),
                context.site,
                key_and_warning(&link, key, warning),
                warrior.problems,
            )
        }
        Item::SideEntered { hill, warrior, entered, replaces } => {
            let link = context.side_link(hill, entered.id);
            let replaces = replaces.map(|id| format!("  Replaces  warrior {id}\n"));
            format!(
                "{}  Page      {link}\n{}{}A ;kill for it needs the line \";hill {hill}\" as well.\n\n{news}\n{}",
                side_facts("Accepted", hill, warrior),
                replaces.unwrap_or_default(),
                key_and_warning(&link, &entered.key, &entered.warning),
                code(warrior),
            )
        }
        Item::SideTested { hill, warrior, obstacle, outcome } => {
            let outcome = match outcome {
                Ok(result) => side_hills::result(result, ["would take", "push"]),
                Err(cause) => format!("It did not fight: {cause}.\n"),
            };
            let facts = side_facts("Tested", hill, warrior);
            format!("{facts}\n{}\n{outcome}\n{}", only_a_test(obstacle), code(warrior))
        }
        Item::SideKilled { hill, name, warriors } => {
            let lines = warriors.iter().map(|id| format!("Warrior {id} has left {hill}.\n"));
            format!("{}\n{}", heading(&format!("Killed: {name}")), lines.collect::<String>())
        }
        Item::Tested { warrior, obstacle, trial, relatives } => {
            format!(
                "{}\n{}\n{}\n{}{}",
                facts("Tested", warrior),
                only_a_test(obstacle),
                trial
                    .as_deref()
                    .map_or_else(|cause| format!("It had no trial: {cause}.\n"), bouts::trial),
                resemblances(context, relatives),
                code(warrior),
            )
        }
        Item::Challenge { outcome: Ok(challenged), .. } => bouts::challenge(context, challenged),
        Item::Challenge { words, outcome: Err(cause) } => {
            format!("{}\nNo bout was fought: {cause}.", heading(&format!("No challenge: {words}")))
        }
        Item::Refused { name, problems } => {
            let name = name.as_deref().unwrap_or("a warrior without a name");
            format!("{}\n{problems}", heading(&format!("Refused: {name}")))
        }
        Item::Kill { name, outcome: Err(cause) } => {
            format!("{}\nNothing was retired: {cause}.", heading(&format!("Not killed: {name}")))
        }
        Item::Kill { name, outcome: Ok(retired) } => {
            let lines = retired.iter().map(|(id, retirement)| match retirement {
                Retirement::Withdrawn => format!("Warrior {id} is withdrawn from the queue.\n"),
                Retirement::Retired => format!("Warrior {id} is retired, from the next run on.\n"),
                Retirement::AlreadyGone => format!("Warrior {id} had already left.\n"),
            });
            format!("{}\n{}", heading(&format!("Killed: {name}")), lines.collect::<String>())
        }
        Item::Status | Item::Stable(_) => news.to_owned(),
        Item::Help => help(),
        Item::WrongSubject => WRONG_SUBJECT.to_owned(),
        Item::Nothing => format!("{NOTHING}\n\n{}", help()),
        Item::Note(note) => note.clone(),
    }
}

fn facts(verdict: &str, Compiled { name, author, category, md5, .. }: &Compiled) -> String {
    let heading = heading(&format!("{verdict}: {name} by {author}"));
    format!("{heading}\n  Category  {category} ({})\n  md5       {md5}\n", category.title())
}

fn side_facts(verdict: &str, hill: &str, Compiled { name, author, md5, .. }: &Compiled) -> String {
    let heading = heading(&format!("{verdict}: {name} by {author}"));
    format!("{heading}\n  Hill      {hill}\n  md5       {md5}\n")
}

fn key_and_warning(link: &str, key: &str, warning: &Option<String>) -> String {
    let warning = warning.as_ref().map(|it| format!("warning: {it}\n\n")).unwrap_or_default();
    format!(
        "  Key       {key}\n\n\
         Keep the key secret: it withdraws or retires the warrior, and the hill\n\
         cannot send it again. Use it as the ;password of a ;kill, or by this link:\n\n  \
         {link}/retire?key={key}\n\n{warning}"
    )
}

fn only_a_test(obstacle: &Option<String>) -> String {
    let obstacle = obstacle.as_ref().map(|it| format!("As an entry it would be refused: {it}.\n"));
    format!("This was a test. Nothing was entered or published.\n{}", obstacle.unwrap_or_default())
}

fn resemblances(context: &Context, relatives: &[Relative]) -> String {
    let line = |it: &Relative| {
        let mark = if it.is_near_copy() { ", a near copy" } else { "" };
        format!("  {:3} %  {}{mark}\n", it.percent(), context.warrior_link(it.id))
    };
    match relatives.iter().map(line).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!("The earlier warriors that it most resembles:\n{lines}\n"),
    }
}

fn code(warrior: &Compiled) -> String {
    let (problems, listing) = (&warrior.problems, listing(warrior));
    if problems.is_empty() { listing } else { format!("{problems}\n{listing}") }
}

fn listing(warrior: &Compiled) -> String {
    warrior.listing.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
