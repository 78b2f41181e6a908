//! Cutting a text into warriors, and what stands around them.

use hill::entry::{account_key, is_password};
use redcode::{Directive, directives};

use super::prose;

/// The text before the first warrior, and then each warrior from its tag on. Lines such as `;name`
/// or `;test` that stand right above a tag go with it, unless they continue the warrior before.
pub(super) fn sections(text: &str) -> Vec<&str> {
    let mut cuts = vec![0];
    let (mut at, mut block, mut follows_gap) = (0, None, true);
    for line in text.split_inclusive('\n') {
        let directive = directives(line).next();
        match &directive {
            Some(tag) if tag.is_tag() => cuts.push(block.take().unwrap_or(at)),
            Some(line) if cuts.len() == 1 && is_for_all(line) => block = None,
            Some(_) if follows_gap || cuts.len() == 1 => block = block.or(Some(at)),
            Some(_) => {}
            None => block = None,
        }
        follows_gap = line.trim().is_empty();
        at += line.len();
    }
    cuts.push(text.len());
    cuts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

/// Above the first warrior, these speak for the whole message.
fn is_for_all(line: &Directive) -> bool {
    line.is("test")
        || line.touching && line.is("hill")
        || is_challenge(line)
        || is_password(line)
        || account_key(line).is_some()
}

/// Other hills want a tag above every command.
pub(super) fn is_commands_only(section: &str) -> bool {
    let is_command = |line: Directive| {
        asks_for_test(&line)
            || is_challenge(&line)
            || account_key(&line).is_some()
            || ["help", "status", "kill"].iter().any(|word| line.is(word))
    };
    directives(section).any(is_command) && !section.lines().any(prose::is_instruction)
}

pub(super) fn asks_for_test(line: &Directive) -> bool {
    let says_test = line.value.split_whitespace().any(|word| word.eq_ignore_ascii_case("test"));
    line.is("test") && line.value.trim().is_empty() || line.is_tag() && says_test
}

pub(super) fn is_challenge(line: &Directive) -> bool {
    line.touching && line.is("challenge") && !line.setting().is_empty()
}

/// It will be refused, but with the reason.
pub(super) fn is_untagged_warrior(text: &str, file_name: Option<&str>) -> bool {
    let instructions = text.lines().filter(|line| prose::is_instruction(line)).count();
    let is_declared = file_name.is_some_and(|name| name.to_lowercase().ends_with(".red"))
        || directives(text).any(|line| line.is("name") || line.is("author"));
    instructions >= if is_declared { 1 } else { 3 }
}
