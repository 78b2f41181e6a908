//! Assembles an entry under its category's rules.

use std::ops::Range;

use redcode::{Assembly, Diagnostic as Problem, Opcode, Options, Severity, Topic, Warrior};

use crate::{CORE_SIZE, Category, NANO_CORE_SIZE, side};

/// exMARS has no option to raise it.
const EXMARS_MAX_LENGTH: usize = 100;

/// Where a source comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Author,
    /// Another hill, whose settings the source may name.
    Archive,
}

pub(super) struct Code {
    pub warrior: Option<Warrior>,
    pub nano: Option<Warrior>,
    pub pspace_span: Option<Range<usize>>,
    pub extent: Range<usize>,
    pub problems: Vec<Problem>,
}

pub(super) fn assemble(text: &str, category: Category, origin: Origin) -> Code {
    let mut full = redcode::assemble(text, &options(category, origin, CORE_SIZE));
    let mut problems = std::mem::take(&mut full.diagnostics);
    let mut nano = None;
    if category == Category::Nano && problems.iter().all(|problem| problem.topic != Topic::Limit) {
        let small = redcode::assemble(text, &options(category, origin, NANO_CORE_SIZE));
        problems = merge(small.diagnostics, problems);
        full.pin_span = full.pin_span.or(small.pin_span);
        full.extent.end = full.extent.end.max(small.extent.end);
        nano = small.warrior;
    }
    if origin == Origin::Archive {
        problems
            .retain(|one| !matches!(one.topic, Topic::FalseAssertion | Topic::UncheckedAssertion));
    }
    refuse_false_assertions(&mut problems);
    let warnings = exmars_warnings(text, &full);
    let mut code = Code { nano, ..Code::new(text, full, problems) };
    code.problems.extend(warnings);
    code
}

/// Only an author's `;assert` must hold.
pub(super) fn assemble_for_side_hill(text: &str, rules: &side::Rules, origin: Origin) -> Code {
    let mut assembly =
        redcode::assemble(text, &Options { enforce_assertions: false, ..rules.options() });
    let mut problems = std::mem::take(&mut assembly.diagnostics);
    if origin == Origin::Author {
        refuse_false_assertions(&mut problems);
    }
    if let Some(span) = assembly.pspace_span.clone().filter(|_| !rules.pspace && !rules.icws88) {
        let problem = Problem::error("this hill has no p-space, so LDP and STP are not allowed");
        problems.push(problem.at(text, span));
    }
    Code::new(text, assembly, problems)
}

impl Code {
    /// Adds what no hill takes, although pMARS does.
    fn new(text: &str, assembly: Assembly, mut problems: Vec<Problem>) -> Self {
        let Assembly { warrior, pspace_span, pin_span, extent, .. } = assembly;
        for problem in &mut problems {
            if matches!(problem.topic, Topic::Empty | Topic::LoadOrder) {
                problem.severity = Severity::Error;
            }
        }
        if let Some(span) = pin_span {
            let help = "remove it: each warrior here has a p-space of its own";
            problems.push(Problem::error("PIN is not allowed").at(text, span).help(help));
        }
        Self { warrior, nano: None, pspace_span, extent, problems }
    }
}

fn refuse_false_assertions(problems: &mut [Problem]) {
    for problem in problems.iter_mut().filter(|it| it.topic == Topic::FalseAssertion) {
        problem.severity = Severity::Error;
    }
}

/// Whether the source would be accepted under `;redcode-88`, as far as its code goes.
pub(super) fn is_icws88(text: &str) -> bool {
    redcode::assemble(text, &options(Category::Icws88, Origin::Author, CORE_SIZE)).warrior.is_some()
}

/// The predefined variables have the values of the category's home hill.
pub(super) fn options(category: Category, origin: Origin, core_size: u32) -> Options {
    let (max_length, max_processes, max_cycles, pspace_size) = match category {
        Category::Draft94 | Category::Draft94Pspace | Category::Icws88 => (100, 8000, 80_000, 500),
        Category::Limited | Category::LimitedPspace => (200, 8, 80_000, 500),
        Category::Icpc | Category::IcpcPspace => (20, 200, 80_000, 500),
        Category::Nano => (5, 80, 800, 5),
    };
    Options {
        core_size,
        max_length,
        length_limit: Some(category.max_length()),
        max_processes,
        max_cycles,
        min_distance: max_length,
        pspace_size,
        warriors: 2,
        rounds: 250,
        icws88: category == Category::Icws88,
        first_file: false,
        core_variables_only: origin == Origin::Author,
        enforce_assertions: false,
    }
}

/// Joins the problems of a nano's two assemblies. An assertion need hold in only one of them.
fn merge(small: Vec<Problem>, full: Vec<Problem>) -> Vec<Problem> {
    let is_false = |problem: &Problem| problem.topic == Topic::FalseAssertion;
    let mut merged = Vec::new();
    for (own, other, core_size) in [(&small, &full, NANO_CORE_SIZE), (&full, &small, CORE_SIZE)] {
        for mut problem in own.iter().cloned() {
            if is_false(&problem) {
                if !other.iter().any(|twin| is_false(twin) && twin.span == problem.span) {
                    continue;
                }
                // A message that is the same in both cores names another cause.
                if !other.contains(&problem) {
                    problem.message =
                        "this `;assert` holds with neither core size, 80 or 8000".to_owned();
                }
            } else if !other.contains(&problem) {
                problem.message += &format!(" (with a core size of {core_size})");
            }
            if !merged.contains(&problem) {
                merged.push(problem);
            }
        }
    }
    merged
}

/// The assembler warns of what pMARS 0.9.2 misreads; exMARS has two limits more.
fn exmars_warnings(text: &str, assembly: &Assembly) -> Vec<Problem> {
    let Some(warrior) = &assembly.warrior else { return Vec::new() };
    let at = |offset: usize| assembly.opcode_spans[offset].clone();
    let first = |opcode| warrior.code.iter().position(|cell| cell.opcode == opcode);
    let mut warnings = Vec::new();
    if warrior.code.len() > EXMARS_MAX_LENGTH {
        let message = format!("exMARS takes at most {EXMARS_MAX_LENGTH} instructions");
        let help = "this hill takes them all, and so does pMARS with `-l 200`";
        warnings.push(Problem::warning(message).at(text, at(EXMARS_MAX_LENGTH)).help(help));
    }
    if let (Some(cmp), Some(_)) = (first(Opcode::Cmp), first(Opcode::Seq)) {
        let help = "here and in pMARS they act alike, but differ when whole cells are compared";
        warnings.push(Problem::warning("exMARS reads CMP as SEQ").at(text, at(cmp)).help(help));
    }
    warnings
}
