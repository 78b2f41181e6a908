//! The warriors and commands in a message's texts.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use hill::entry::{self, HillLine, Problem, Severity, account_key, is_password, key_in};
use redcode::{Directive, directives, quote};
use tournament::{Kill, MailChallenge, MailWarrior, Target};

use super::{
    destination::{Destination, Hills},
    intent::Intent,
    mime::Tree,
    prose,
    quotations::own_words,
    sections::{asks_for_test, is_challenge, is_commands_only, is_untagged_warrior, sections},
};

pub(crate) const MAX_WARRIORS: usize = 8;
pub(crate) const MAX_KILLS: usize = 8;
pub(crate) const MAX_CHALLENGES: usize = 8;
/// Enough for each warrior as plain text, as HTML and as a file.
const MAX_CHECKS: usize = 3 * MAX_WARRIORS + 1;
/// Copies are not assembled again, but each is compared with the warriors before it.
const MAX_COPIES: usize = 100;
/// Each one may cost a slow hash for each `;kill`.
const MAX_SECRETS: usize = 4;
const MAX_UNREAD: usize = 5;

/// What a message asks for. It holds passwords, and so has no `Debug`.
#[derive(Default)]
pub(crate) struct Requests {
    pub warriors: Vec<MailWarrior>,
    pub has_more_warriors: bool,
    pub kills: Vec<Kill>,
    pub has_more_kills: bool,
    pub challenges: Vec<MailChallenge>,
    pub has_more_challenges: bool,
    /// The passwords and keys that stand outside any warrior or `;kill`.
    pub secrets: Vec<String>,
    /// The secret of its first `;account` line, which holds for the whole message.
    pub account_key: Option<String>,
    /// Whether it has such a line anywhere, even one that is quoted, wrapped or in a signature.
    pub mentions_account: bool,
    pub help: bool,
    pub status: bool,
    /// The attachments in which there was nothing to find.
    pub unread: Vec<String>,
    /// How many warriors were left out as quotations.
    pub quoted: usize,
    /// A `;test` outside any warrior holds for them all.
    test: bool,
    /// So does a `;password`, for those that have none.
    password: Option<String>,
    /// And so does a `;hill` line of the mail's own text.
    hill_line: Option<HillLine>,
    /// The hills that its warriors are for.
    targets: Vec<Target>,
    /// The `;challenge` lines, before they are given to their warriors.
    challenge_lines: Vec<ChallengeLine>,
}

struct ChallengeLine {
    /// The warrior that it stands in. Outside any, it holds for them all.
    within: Option<Arc<MailWarrior>>,
    words: String,
}

struct Reader<'a> {
    hills: &'a Hills,
    /// The `;hill` line of the whole message, once that is known.
    hill_line: Option<HillLine>,
    /// The hill of its warriors, once that is known. A kill that names no hill follows them.
    target: Option<Target>,
    /// The verdict on each source for each hill so far, since a message often holds the same one twice.
    verdicts: HashMap<(String, Target), MailWarrior>,
    copies: usize,
}

impl Requests {
    pub(super) fn read(tree: &Tree, intent: Intent, hills: &Hills) -> Self {
        let read = |hill_line, target| {
            Reader { hills, hill_line, target, verdicts: HashMap::new(), copies: 0 }
                .tree(tree, intent)
        };
        // What decides the hill of a warrior or a kill may come after it.
        let mut requests = read(None, None);
        match &requests.targets[..] {
            _ if requests.hill_line.is_some() => requests = read(requests.hill_line, None),
            _ if requests.kills.is_empty() => {}
            [] | [Target::DynaHill] => {}
            [one] => requests = read(None, Some(one.clone())),
            _ => requests = read(None, Some(Target::Unclear)),
        }
        requests.has_more_warriors |= requests.warriors.len() > MAX_WARRIORS;
        requests.warriors.truncate(MAX_WARRIORS);
        requests.has_more_kills = requests.kills.len() > MAX_KILLS;
        requests.kills.truncate(MAX_KILLS);
        requests.unread.truncate(MAX_UNREAD);
        requests.secrets.truncate(MAX_SECRETS);
        requests.assign_challenges();
        // A test that a mail program has mangled still speaks for its whole copy in a file.
        let mangled = requests.warriors.iter().filter(|it| it.test && it.entry.is_none());
        let tested: Vec<_> = mangled.map(|check| check.name.clone()).collect();
        for check in &mut requests.warriors {
            check.test |= requests.test || tested.contains(&check.name);
            if let Some(entry) = &mut check.entry {
                entry.password = entry.password.take().or_else(|| requests.password.clone());
            }
        }
        let passwords =
            requests.warriors.iter().filter_map(|it| it.entry.as_ref()?.password.clone());
        let shared: Vec<_> = requests.secrets.iter().cloned().chain(passwords).collect();
        let all_are_tests =
            !requests.warriors.is_empty() && requests.warriors.iter().all(|it| it.test);
        for kill in &mut requests.kills {
            kill.test |= requests.test || all_are_tests;
            shared.iter().for_each(|secret| add_once(&mut kill.secrets, secret.clone()));
            kill.secrets.truncate(MAX_SECRETS);
        }
        requests
    }

    /// Whoever sends a challenge may not mean to publish, so each challenger becomes a test.
    fn assign_challenges(&mut self) {
        for ChallengeLine { within, words } in &self.challenge_lines {
            let challenge = |warrior| MailChallenge { warrior, words: words.clone() };
            if self.warriors.is_empty() {
                self.challenges.push(challenge(None));
            }
            for (index, check) in self.warriors.iter_mut().enumerate() {
                if within.as_ref().is_none_or(|within| is_same(check, within)) {
                    check.test = true;
                    add_once(&mut self.challenges, challenge(Some(index)));
                }
            }
        }
        self.has_more_challenges = self.challenges.len() > MAX_CHALLENGES;
        self.challenges.truncate(MAX_CHALLENGES);
    }

    fn is_empty(&self) -> bool {
        let has_command = self.help || self.status || !self.challenge_lines.is_empty();
        self.warriors.is_empty() && self.kills.is_empty() && !has_command
    }

    fn merge(mut self, other: Self) -> Self {
        other.warriors.into_iter().for_each(|check| self.add_warrior(check));
        other.kills.into_iter().for_each(|kill| add_once(&mut self.kills, kill));
        other.secrets.into_iter().for_each(|secret| add_once(&mut self.secrets, secret));
        self.challenge_lines.extend(other.challenge_lines);
        self.unread.extend(other.unread);
        self.password = self.password.or(other.password);
        self.account_key = self.account_key.or(other.account_key);
        self.hill_line = self.hill_line.or(other.hill_line);
        other.targets.into_iter().for_each(|target| add_once(&mut self.targets, target));
        self.has_more_warriors |= other.has_more_warriors;
        self.quoted += other.quoted;
        self.mentions_account |= other.mentions_account;
        self.help |= other.help;
        self.status |= other.status;
        self.test |= other.test;
        self
    }

    /// Of two copies the better one stays: a body's may be wrapped where a file's is whole.
    fn add_warrior(&mut self, new: MailWarrior) {
        let Some(old) = self.warriors.iter_mut().find(|old| is_same(old, &new)) else {
            return self.warriors.push(new);
        };
        let test = old.test || new.test;
        if old.entry.is_none() {
            *old = new;
        }
        old.test = test;
    }

    /// Which of a message's forms to believe. A quotation may be marked in only one of them,
    /// but in a new mail such a mark is more likely an indent.
    fn preference(&self, intent: Intent) -> impl Ord + use<> {
        let accepted = self.warriors.iter().filter(|check| check.entry.is_some()).count();
        (
            if intent == Intent::New { 0 } else { self.quoted },
            accepted,
            self.warriors.len(),
            !self.is_empty(),
        )
    }

    /// Takes the commands in one warrior, or in text that holds none.
    fn commands(&mut self, text: &str, warrior: Option<&MailWarrior>, target: Target) {
        let mut secrets = Vec::new();
        for line in directives(text).filter(|line| is_password(line) || is_key_line(line)) {
            if warrior.is_none() && is_password(&line) && !line.setting().is_empty() {
                self.password = Some(line.setting().to_owned());
            }
            // A stored password from `;password=x` may be `=x`, so that is tried as well.
            for secret in [line.setting(), line.text()] {
                if warrior.is_none() {
                    add_once(&mut self.secrets, secret.to_owned());
                }
                add_once(&mut secrets, secret.to_owned());
            }
        }
        let (mut named, mut challenged) = (Vec::new(), Vec::new());
        for line in directives(text) {
            let value = line.setting();
            self.help |= line.is("help") && value.is_empty();
            self.status |= line.is("status") && value.is_empty();
            self.test |= warrior.is_none() && asks_for_test(&line);
            self.account_key = self.account_key.take().or(account_key(&line).map(str::to_owned));
            if is_challenge(&line) {
                add_once(&mut challenged, value);
            }
            if line.touching && line.is("kill") && !value.is_empty() {
                let with_key = value.rsplit_once([' ', '\t']);
                let with_key = with_key.and_then(|(name, last)| Some((name, key_in(last)?)));
                let name = with_key.map_or(value, |(name, _)| name.trim());
                add_once(&mut named, (name, with_key.map(|(_, key)| key)));
            }
        }
        // Only now that they are few does each get its copy of the secrets, which may be long.
        for (name, key) in named {
            let name = name.chars().take(entry::MAX_NAME_CHARS + 1).collect();
            let secrets = key.map(str::to_owned).into_iter().chain(secrets.clone()).collect();
            let test = warrior.is_some_and(|check| check.test || !challenged.is_empty());
            let within = warrior.filter(|it| it.hill.is_some()).and_then(|it| it.name.clone());
            add_once(&mut self.kills, Kill { name, secrets, test, target: target.clone(), within });
        }
        let within = warrior.filter(|_| !challenged.is_empty()).cloned().map(Arc::new);
        self.challenge_lines.extend(challenged.into_iter().map(|words| ChallengeLine {
            within: within.clone(),
            words: words.chars().take(2 * entry::MAX_NAME_CHARS + " vs. ".len()).collect(),
        }));
    }
}

impl Reader<'_> {
    fn tree(&mut self, tree: &Tree, intent: Intent) -> Requests {
        match tree {
            Tree::Body(text) => {
                let words = own_words(text, intent);
                let mentions_account = mentions_account(text);
                Requests { quoted: words.quoted, mentions_account, ..self.text(&words.text, None) }
            }
            // A mail program may attach the mail that is answered, in place of quoting it.
            Tree::Mail(inner, mail) if intent == Intent::Reply => {
                let left_out = self.tree(mail, *inner);
                Requests { quoted: left_out.warriors.len(), ..Requests::default() }
            }
            Tree::Mail(inner, mail) => self.tree(mail, *inner),
            Tree::File { name, text } => {
                let mut requests = self.text(text, Some(name));
                if requests.is_empty() {
                    requests.unread.push(quote(name));
                }
                requests
            }
            Tree::All(parts) => {
                let each = parts.iter().map(|part| self.tree(part, intent));
                each.fold(Requests::default(), Requests::merge)
            }
            Tree::OneOf(forms) => {
                let each = forms.iter().map(|form| self.tree(form, intent));
                each.min_by_key(|requests| Reverse(requests.preference(intent))).unwrap_or_default()
            }
        }
    }

    fn text(&mut self, text: &str, file_name: Option<&str>) -> Requests {
        let mut requests = Requests::default();
        let is_tagged = directives(text).any(|line| line.is_tag());
        let sections = sections(text);
        // A line above the first warrior holds for this text, and from a file for no other.
        let opening = self.hills.line_in(sections[0]);
        let for_all = opening.clone().or(self.hill_line.clone());
        let ends_in_line = |index: usize| {
            (1..sections.len() - 1).contains(&index) && self.hills.ends_in_line(sections[index])
        };
        let shared: Vec<_> = (0..sections.len()).map(ends_in_line).collect();
        for (index, &section) in sections.iter().enumerate() {
            let is_warrior = match is_tagged {
                true => index > 0 && !is_commands_only(section),
                false => is_untagged_warrior(section, file_name),
            };
            let is_shared = [index.saturating_sub(1), index].iter().any(|&at| shared[at]);
            let destination = match is_shared {
                true => Destination::Shared,
                false => self.hills.destination(section, for_all.as_ref()),
            };
            let check = is_warrior.then(|| self.check(section, &destination, file_name.is_none()));
            let mut target = destination.target();
            let names_no_hill = for_all.is_none() && self.hills.line_in(section).is_none();
            if is_warrior {
                add_once(&mut requests.targets, target.clone());
            } else if names_no_hill && !matches!(target, Target::SideHill(_)) {
                target = self.target.clone().unwrap_or(target);
            } else if index == 0 && file_name.is_none() {
                requests.hill_line = opening.clone();
            }
            let is_full = requests.warriors.len() > MAX_WARRIORS;
            if is_full || matches!(check, Some(None)) {
                requests.has_more_warriors = true;
                break;
            }
            let check = check.flatten();
            requests.commands(section, check.as_ref(), target);
            check.into_iter().for_each(|check| requests.add_warrior(check));
        }
        requests
    }

    /// Nothing, if too many have been checked already.
    fn check(
        &mut self,
        section: &str,
        destination: &Destination,
        is_typed: bool,
    ) -> Option<MailWarrior> {
        let (source, closing) =
            if is_typed { prose::without_closing(section) } else { (section.to_owned(), None) };
        let lines = source.trim_start_matches('\n').lines();
        let source: String = lines.flat_map(|line| [line, "\n"]).collect();
        let key = (source, destination.target());
        let is_copy = self.verdicts.contains_key(&key);
        self.copies += usize::from(is_copy);
        if self.copies > MAX_COPIES || !is_copy && self.verdicts.len() >= MAX_CHECKS {
            return None;
        }
        let assemble = |(source, _): &(String, _)| self.hills.judge(source, destination);
        let mut check = self.verdicts.entry(key).or_insert_with_key(assemble).clone();
        if is_typed {
            prose::point_out_wrapping(&mut check);
        }
        if let Some(line) = closing {
            let message = format!("the text from {} on is not read as code", quote(line));
            check.problems.push(Problem::new(Severity::Note, message));
        }
        Some(check)
    }
}

/// Whether these are two copies of one warrior.
fn is_same(one: &MailWarrior, other: &MailWarrior) -> bool {
    let hill = |warrior: &MailWarrior| warrior.hill.as_ref().map(|hill| hill.id);
    match (&one.entry, &other.entry) {
        _ if hill(one) != hill(other) => false,
        (Some(one), Some(other)) => one.md5 == other.md5 && one.name == other.name,
        _ => one.text.split_whitespace().eq(other.text.split_whitespace()),
    }
}

fn mentions_account(text: &str) -> bool {
    let is_gap = |c: char| !c.is_ascii_alphanumeric();
    let text = text.to_ascii_lowercase();
    let mut rests = text.split(";account").skip(1);
    rests
        .any(|rest| rest.trim_start_matches(is_gap).split(is_gap).next().is_some_and(entry::is_key))
}

fn is_key_line(line: &Directive) -> bool {
    line.is("key") && key_in(line.setting()).is_some()
}

/// Keeps a list free of repeats, and no longer than it takes to see that a limit is passed.
fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() <= MAX_KILLS && !list.contains(&item) {
        list.push(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mail_whose_warriors_are_all_tests_kills_nothing() {
        let is_test = |tag: &str| {
            let body = format!(";kill Old\n;password pw\n{tag}\n;name New\n;author Me\nmov 0, 1\n");
            Requests::read(&Tree::Body(body), Intent::New, &Hills::default()).kills[0].test
        };
        assert_eq!([";redcode-94 test", ";redcode-94"].map(is_test), [true, false]);
    }

    #[test]
    fn a_kill_takes_a_password_behind_a_sign_and_a_secret_link_behind_its_name() {
        let key = "0123456789abcdef".repeat(2);
        let link = format!("https://hill.example.org/warriors/7/retire?key={key}");
        let body = format!(";kill Old One {link}\n;password=word\n");
        let kills = Requests::read(&Tree::Body(body), Intent::New, &Hills::default()).kills;
        let secrets = vec![key, "word".to_owned(), "=word".to_owned()];
        assert!(
            kills
                == [Kill {
                    name: "Old One".to_owned(),
                    secrets,
                    test: false,
                    target: Default::default(),
                    within: None
                }]
        );
    }

    #[test]
    fn a_flood_of_kills_with_a_long_password_is_one_kill() {
        let password = "p".repeat(1 << 20);
        let body = format!(";password {password}\n{}", ";kill Old\n".repeat(100_000));
        let kills = Requests::read(&Tree::Body(body), Intent::New, &Hills::default()).kills;
        assert!(
            kills
                == [Kill {
                    name: "Old".to_owned(),
                    secrets: vec![password],
                    test: false,
                    target: Default::default(),
                    within: None
                }]
        );
    }

    #[test]
    fn a_mail_has_eight_challenges_and_a_comment_is_none() {
        let read = |lines: String| {
            let body = format!(";redcode-94\n;name New\n;author Me\n{lines}mov 0, 1\n");
            let requests = Requests::read(&Tree::Body(body), Intent::New, &Hills::default());
            (requests.challenges.len(), requests.has_more_challenges, requests.warriors[0].test)
        };
        let lines = |count| (0..count).map(|number| format!(";challenge {number}\n")).collect();
        assert_eq!([8, 9].map(lines).map(read), [(8, false, true), (8, true, true)]);
        assert_eq!(read("; challenge accepted\n;challenge\n".to_owned()), (0, false, false));
    }

    #[test]
    fn copies_of_a_warrior_are_read_up_to_a_limit() {
        let read = |copies: usize| {
            let body = ";redcode\nmov 0, 1\n".repeat(1 + copies);
            let requests = Requests::read(&Tree::Body(body), Intent::New, &Hills::default());
            (requests.warriors.len(), requests.has_more_warriors)
        };
        assert_eq!([MAX_COPIES, MAX_COPIES + 1].map(read), [(1, false), (1, true)]);
    }
}
