//! The families of the pool: a template from `pool/`, its tuned constants, and a head count.

use hill::Category;

pub(crate) struct Family {
    /// The name of its template's file, without the ending.
    pub file: &'static str,
    pub template: &'static str,
    /// Each line has a score, and the constants that `dynahill evolve` found.
    pub tuned: &'static str,
    pub members: usize,
    /// Whether its members stand behind a Q^4 scan.
    pub quickscan: bool,
    /// The category that they fight in, where that is not the template's.
    pub category: Option<Category>,
}

macro_rules! family {
    ($file:literal, $members:literal) => {
        family!($file, $file, None, $members)
    };
    ($file:literal as $category:ident from $tuned:literal, $members:literal) => {
        family!($file, $tuned, Some(Category::$category), $members)
    };
    ($file:literal, $tuned:literal, $category:expr, $members:literal) => {
        Family {
            file: $file,
            template: include_str!(concat!("../../../pool/", $file, ".red")),
            tuned: include_str!(concat!("../../../pool/tuned/", $tuned, ".txt")),
            members: $members,
            quickscan: false,
            category: $category,
        }
    };
}

impl Family {
    const fn behind_quickscan(self) -> Self {
        Self { quickscan: true, ..self }
    }
}

/// The first eight are of the eight categories, so that even a tiny hill has them all.
pub(crate) const FAMILIES: &[Family] = &[
    family!("one-shot", 130),
    family!("scan-switcher", 60),
    family!("scanner-88", 90),
    family!("bombing-paper", 70),
    family!("paper-switcher", 90),
    family!("icpc-paper", 70),
    family!("paper-switcher" as IcpcPspace from "paper-switcher-DN", 70),
    family!("nano-clear", 40),
    family!("imp", 60),
    family!("spiral", 60),
    family!("dwarf", 90),
    family!("stone", 90),
    family!("bomber", 100),
    family!("clear", 70),
    family!("vampire", 130),
    family!("b-scanner", 130),
    family!("carpet-scanner", 120),
    family!("hop-scanner", 110),
    family!("creeper", 140),
    family!("paper", 80),
    family!("imp-paper", 50),
    family!("stone-imp", 70),
    family!("stone-paper", 60),
    family!("swarm-paper", 60),
    family!("switcher", 70),
    family!("three-way", 70),
    family!("stone-switcher", 40),
    family!("stone-switcher" as LimitedPspace from "stone-switcher-lp", 50),
    family!("stone-switcher" as IcpcPspace from "stone-switcher-DN", 40),
    family!("stone-88", 90),
    family!("stone-imp-88", 60),
    family!("quick-stone-88", 120),
    family!("paper-88", 60),
    family!("paper-imp-88", 120),
    family!("ln-paper", 70),
    family!("ln-scanner", 60),
    family!("ln-bomber", 70),
    family!("lp-switcher", 80),
    family!("icpc-shot", 100),
    family!("icpc-switcher", 80),
    family!("nano-paper", 35),
    family!("nano-stone", 35),
    family!("paper", 130).behind_quickscan(),
    family!("imp-paper", 60).behind_quickscan(),
    family!("stone-imp", 110).behind_quickscan(),
    family!("stone-paper", 90).behind_quickscan(),
    family!("paper" as Limited from "paper-ln", 60).behind_quickscan(),
    family!("paper" as Icpc from "paper-DS", 50).behind_quickscan(),
    family!("stone-switcher", 110).behind_quickscan(),
    family!("paper-switcher" as IcpcPspace from "paper-switcher-DN", 100).behind_quickscan(),
];
