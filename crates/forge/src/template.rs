//! A warrior whose constants are declared free to vary.
//!
//! A constant is an EQU with a `;tune` comment, so a template is valid Redcode as it stands:
//!
//! ```text
//! gap   equ  12    ;tune 5..40
//! step  equ  3044  ;tune mod 4 5
//! mode  equ  <     ;tune one of < > { }
//! ```

use std::{fmt, ops::Range};

use hill::Dice;
use redcode::quote;

use crate::optima;

/// A parsed template.
#[derive(Clone, Debug)]
pub struct Template {
    text: String,
    constants: Vec<Constant>,
}

/// One value for each constant of a template. It prints as `gap=12 step=3044`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constants(Vec<(String, String)>);

/// A `;tune` comment that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    line: usize,
    cause: String,
}

#[derive(Clone, Debug)]
struct Constant {
    name: String,
    /// The value as written, and the comment after it.
    value: Range<usize>,
    comment_end: usize,
    domain: Domain,
}

#[derive(Clone, Debug)]
enum Domain {
    /// Both ends included.
    Between(i32, i32),
    /// A list is drawn first, then one of its words.
    Lists(Vec<Vec<String>>),
}

const FORMS: &str = "write `;tune 5..40`, `;tune mod 4` or `;tune one of 3 7 11`";

impl Template {
    /// Reads the declarations in `text`. Steps are chosen for `core_size`.
    pub fn parse(text: &str, core_size: u32) -> Result<Self, Error> {
        let (mut constants, mut start) = (Vec::new(), 0);
        for (index, line) in text.split('\n').enumerate() {
            let constant = Constant::parse(line, start, core_size);
            constants.extend(constant.map_err(|cause| Error { line: index + 1, cause })?);
            start += line.len() + 1;
        }
        Ok(Self { text: text.to_owned(), constants })
    }

    /// The same, but a text without any `;tune` comment has each EQU of a plain number as a constant.
    pub(crate) fn parse_or_infer(text: &str, core_size: u32) -> Result<Self, Error> {
        let mut template = Self::parse(text, core_size)?;
        if template.is_fixed() {
            let mut start = 0;
            for line in text.split('\n') {
                let is_new =
                    |new: &Constant| template.constants.iter().all(|it| it.name != new.name);
                template.constants.extend(Constant::infer(line, start, core_size).filter(is_new));
                start += line.len() + 1;
            }
        }
        Ok(template)
    }

    /// Whether it declares no constant.
    pub fn is_fixed(&self) -> bool {
        self.constants.is_empty()
    }

    /// The values that stand in the text.
    pub fn written(&self) -> Constants {
        self.constants_from(|constant| self.text[constant.value.clone()].to_owned())
    }

    /// Reads values as [`Constants`] prints them. Those not named stay as written.
    pub fn read_constants(&self, words: &str) -> Option<Constants> {
        let mut constants = self.written();
        for word in words.split_whitespace() {
            let (name, value) = word.split_once('=')?;
            constants.0.iter_mut().find(|(known, _)| known == name)?.1 = value.to_owned();
        }
        Some(constants)
    }

    /// Draws every constant afresh.
    pub fn draw(&self, dice: &mut Dice) -> Constants {
        self.constants_from(|constant| constant.domain.draw(dice))
    }

    /// Changes one constant of `parent`, and sometimes more.
    pub fn vary(&self, parent: &Constants, dice: &mut Dice) -> Constants {
        let mut child = parent.clone();
        while !self.is_fixed() {
            let index = dice.below(self.constants.len() as u32) as usize;
            child.0[index].1 = self.constants[index].domain.vary(&child.0[index].1, dice);
            if dice.below(5) < 3 {
                break;
            }
        }
        child
    }

    /// Takes each constant from one of two sets.
    pub(crate) fn cross(&self, pair: [&Constants; 2], dice: &mut Dice) -> Constants {
        Constants(
            (0..self.constants.len()).map(|index| pick(&pair, dice).0[index].clone()).collect(),
        )
    }

    /// The warrior with these constants, and without the `;tune` comments.
    pub fn source(&self, constants: &Constants) -> String {
        self.filled(constants, |constant| constant.comment_end)
    }

    /// The template itself with these constants, ready to be tuned again.
    pub fn text_with(&self, constants: &Constants) -> String {
        self.filled(constants, |constant| constant.value.end)
    }

    /// Each value replaces the text from the written one up to `end`.
    fn filled(&self, constants: &Constants, end: fn(&Constant) -> usize) -> String {
        let (mut source, mut kept) = (String::with_capacity(self.text.len()), 0);
        for (constant, (_, value)) in self.constants.iter().zip(&constants.0) {
            source.extend([&self.text[kept..constant.value.start], value]);
            kept = end(constant);
        }
        source + &self.text[kept..]
    }

    fn constants_from(&self, mut value: impl FnMut(&Constant) -> String) -> Constants {
        Constants(self.constants.iter().map(|one| (one.name.clone(), value(one))).collect())
    }
}

impl fmt::Display for Constants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
        f.pad(&words.join(" "))
    }
}

impl Constant {
    /// The constant that `line`, which begins at byte `start`, declares.
    fn parse(line: &str, start: usize, core_size: u32) -> Result<Option<Self>, String> {
        let Some((code, comment)) = line.split_once(';') else { return Ok(None) };
        let declaration = comment.split(';').next().unwrap_or(comment);
        let words: Vec<_> = declaration.split_whitespace().collect();
        let (["tune", domain @ ..], true) = (&words[..], comment.starts_with("tune")) else {
            return Ok(None);
        };
        let (name, value) = equate(code, start)
            .ok_or("`;tune` must follow `NAME equ VALUE`, with no blank in the value")?;
        let comment_end = start + code.len() + 1 + declaration.trim_end().len();
        Ok(Some(Self { name, value, comment_end, domain: Domain::parse(domain, core_size)? }))
    }

    /// The same for a line without a declaration, which must equate a name with a number.
    fn infer(line: &str, start: usize, core_size: u32) -> Option<Self> {
        let (name, value) = equate(line.split(';').next()?, start)?;
        let number = line[value.start - start..value.end - start].parse().ok()?;
        Some(Self {
            name,
            comment_end: value.end,
            value,
            domain: Domain::around(number, core_size),
        })
    }
}

/// The name in `NAME equ VALUE`, and the bytes of the value in a text where `code` begins at `start`.
fn equate(code: &str, start: usize) -> Option<(String, Range<usize>)> {
    let [name, equ, value] = code.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let end = start + code.trim_end().len();
    let name = name.trim_end_matches(':').to_owned();
    equ.eq_ignore_ascii_case("equ").then_some((name, end - value.len()..end))
}

impl Domain {
    /// A small number is taken for a count or a gap, and stays small. A large one may be a step,
    /// which keeps its mod, or else any place in the core.
    fn around(number: i32, core_size: u32) -> Self {
        const SMALL: u32 = 40;
        if number.unsigned_abs() <= SMALL {
            let reach = number.abs() / 2 + 2;
            return Self::Between(number - reach, number + reach);
        }
        let modulus = optima::Step::new(core_size, number.into()).map_or(1, |step| step.modulus);
        match (2..=10).contains(&modulus).then(|| good_steps(core_size, modulus)) {
            Some(Ok(steps)) => Self::Lists(vec![steps]),
            _ if number < 0 => Self::Between(1 - core_size as i32, -1),
            _ => Self::Between(1, core_size as i32 - 1),
        }
    }

    fn parse(words: &[&str], core_size: u32) -> Result<Self, String> {
        let unreadable = || format!("cannot read {}; {FORMS}", quote(&words.join(" ")));
        match words {
            ["one", "of", choices @ ..] if !choices.is_empty() => {
                Ok(Self::Lists(vec![choices.iter().map(|&word| word.to_owned()).collect()]))
            }
            ["mod", moduli @ ..] if !moduli.is_empty() => {
                let steps =
                    |word: &&str| good_steps(core_size, word.parse().map_err(|_| unreadable())?);
                moduli.iter().map(steps).collect::<Result<_, _>>().map(Self::Lists)
            }
            [range] => {
                let (low, high) = range.split_once("..").ok_or_else(unreadable)?;
                let (low, high) = low.parse().ok().zip(high.parse().ok()).ok_or_else(unreadable)?;
                if !(0..i64::from(i32::MAX)).contains(&(i64::from(high) - i64::from(low))) {
                    return Err(format!("the range {low}..{high} is backwards or too wide"));
                }
                Ok(Self::Between(low, high))
            }
            _ => Err(unreadable()),
        }
    }

    fn draw(&self, dice: &mut Dice) -> String {
        match self {
            Self::Between(low, high) => {
                (low + dice.within(0..=low.abs_diff(*high)) as i32).to_string()
            }
            Self::Lists(lists) => {
                let list: &Vec<String> = pick(lists, dice);
                pick(list, dice).clone()
            }
        }
    }

    /// Half the time a number moves only a little, since its neighbours may be alike.
    fn vary(&self, value: &str, dice: &mut Dice) -> String {
        match (self, value.parse::<i32>()) {
            (&Self::Between(low, high), Ok(value)) if dice.below(2) == 0 => {
                let reach = (low.abs_diff(high) / 20).max(2);
                let shift = dice.within(1..=reach) as i32 * pick(&[-1, 1], dice);
                value.saturating_add(shift).clamp(low, high).to_string()
            }
            _ => self.draw(dice),
        }
    }
}

/// The better third of the steps of one modulus, in both directions.
fn good_steps(core_size: u32, modulus: u32) -> Result<Vec<String>, String> {
    let steps = optima::best_steps(core_size, modulus).map_err(|error| error.to_string())?;
    let good = &steps[..steps.len().div_ceil(3)];
    Ok(good.iter().flat_map(|good| [good.step.to_string(), format!("-{}", good.step)]).collect())
}

/// One of `items`, which must not be empty.
pub(crate) fn pick<'a, T>(items: &'a [T], dice: &mut Dice) -> &'a T {
    &items[dice.below(items.len() as u32) as usize]
}
