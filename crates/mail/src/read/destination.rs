//! Which hill a warrior or a command in a mail is for.

use hill::entry::{self, Check, HillLine, Problem, Supplied};
use store::SideHill;
use tournament::{MailWarrior, Target, no_side_hill, open_side_hills};

const DYNAHILL: &str = "dynahill";
const SHARED: &str =
    "a ;hill line between two warriors could be for either; leave an empty line between them";
const HELP: &str = "a line `;hill NAME` names a warrior's hill; write a mere comment as `; hill`";

/// The hills that a mail can reach. The default is the DynaHill alone.
#[derive(Default)]
pub struct Hills {
    /// Open or not, so that a late entry is told why it is refused.
    pub side_hills: Vec<SideHill>,
    /// Whether the server has no DynaHill.
    pub side_hills_only: bool,
}

pub(super) enum Destination<'a> {
    DynaHill,
    SideHill {
        hill: &'a SideHill,
        code: Option<String>,
    },
    /// A `;hill` line gives a name that is no hill's.
    Unknown(String),
    /// The tag is not the DynaHill's, and is the preset of no open hill, or of several.
    Unclear,
    /// A `;hill` line touches both this warrior and its neighbour.
    Shared,
}

impl Hills {
    /// A text's `;hill` line, unless it is a mere comment. It was one before there were side hills.
    pub(super) fn line_in(&self, text: &str) -> Option<HillLine> {
        let mut lines = entry::hill_lines(text).filter(|_| !self.side_hills.is_empty());
        lines.find(|line| line.touching || self.named(&line.name).is_some())
    }

    /// Whether such a line stands among the last comments of a text, with no empty line after it.
    pub(super) fn ends_in_line(&self, text: &str) -> bool {
        let is_comment = |line: &&str| line.trim_start().starts_with(';');
        text.lines().rev().take_while(is_comment).any(|line| self.line_in(line).is_some())
    }

    /// A text's own `;hill` line comes first, then that of the whole mail, and then its tag.
    pub(super) fn destination(&self, text: &str, for_all: Option<&HillLine>) -> Destination<'_> {
        if let Some(HillLine { name, code, .. }) = self.line_in(text).or(for_all.cloned()) {
            let code = code.or(for_all.filter(|it| it.name == name).and_then(|it| it.code.clone()));
            return match self.named(&name) {
                Some(hill) => Destination::SideHill { hill, code },
                None if name == DYNAHILL => Destination::DynaHill,
                None => Destination::Unknown(name),
            };
        }
        let tag = entry::tag_of(text);
        let is_usual = tag.is_none() || entry::is_dynahill_tag(text) || self.side_hills.is_empty();
        if is_usual && !self.side_hills_only {
            return Destination::DynaHill;
        }
        let fits = |hill: &&SideHill| hill.is_open() && tag.as_ref() == Some(&hill.rules.preset);
        match self.side_hills.iter().filter(fits).collect::<Vec<_>>()[..] {
            [hill] => Destination::SideHill { hill, code: None },
            _ => Destination::Unclear,
        }
    }

    /// Judges a source by the rules of the hill that it is for.
    pub(super) fn judge(&self, source: &str, destination: &Destination) -> MailWarrior {
        let (bytes, supplied) = (source.as_bytes(), &Supplied::default());
        let refused = |cause: String| {
            let problem = Problem::error(cause).help(HELP);
            Check { entry: None, problems: vec![problem], ..entry::check(bytes, supplied) }
        };
        let check = match destination {
            Destination::SideHill { hill, code } => {
                let check = entry::side_check(bytes, supplied, &hill.rules);
                return MailWarrior { check, hill: Some((*hill).clone()), code: code.clone() };
            }
            Destination::Unknown(name) => refused(no_side_hill(name, &self.side_hills)),
            Destination::Shared => refused(SHARED.to_owned()),
            Destination::Unclear => {
                let open = open_side_hills(&self.side_hills);
                refused(match entry::tag_of(source).map(|tag| redcode::quote(&tag)) {
                    Some(tag) => format!(
                        "the tag {tag} is another hill's, and is not the preset of exactly one \
                         open hill here; {open}"
                    ),
                    None => format!("this server has side hills only; {open}"),
                })
            }
            Destination::DynaHill => entry::check(bytes, supplied),
        };
        MailWarrior { check, hill: None, code: None }
    }

    fn named(&self, name: &str) -> Option<&SideHill> {
        self.side_hills.iter().find(|hill| hill.name == name)
    }
}

impl Destination<'_> {
    pub fn target(&self) -> Target {
        match self {
            Self::DynaHill => Target::DynaHill,
            Self::SideHill { hill, .. } => Target::SideHill(hill.name.clone()),
            Self::Unknown(name) => Target::SideHill(name.clone()),
            Self::Unclear | Self::Shared => Target::Unclear,
        }
    }
}
