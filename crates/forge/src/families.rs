//! The families of the pool: a template from `pool/`, its tuned constants, and a head count.

pub(crate) struct Family {
    /// The name of its two files, without their endings.
    pub file: &'static str,
    pub template: &'static str,
    /// What `dynahill tune` printed.
    pub tuned: &'static str,
    pub members: usize,
    /// Whether its members stand behind a Q^4 scan.
    pub quickscan: bool,
}

macro_rules! family {
    ($file:literal, $members:literal) => {
        Family {
            file: $file,
            template: include_str!(concat!("../../../pool/", $file, ".red")),
            tuned: include_str!(concat!("../../../pool/tuned/", $file, ".txt")),
            members: $members,
            quickscan: false,
        }
    };
    ($file:literal, $members:literal, quickscan) => {
        Family { quickscan: true, ..family!($file, $members) }
    };
}

/// The first eight are of the eight categories, so that even a tiny hill has them all.
pub(crate) const FAMILIES: &[Family] = &[
    family!("one-shot", 180),
    family!("switcher", 130),
    family!("scanner-88", 130),
    family!("ln-paper", 110),
    family!("lp-switcher", 130),
    family!("icpc-paper", 150),
    family!("icpc-switcher", 130),
    family!("nano-clear", 100),
    family!("imp", 60),
    family!("spiral", 60),
    family!("dwarf", 90),
    family!("stone", 110),
    family!("bomber", 110),
    family!("clear", 70),
    family!("vampire", 130),
    family!("b-scanner", 140),
    family!("carpet-scanner", 140),
    family!("hop-scanner", 130),
    family!("creeper", 170),
    family!("paper", 100),
    family!("imp-paper", 60),
    family!("stone-imp", 90),
    family!("stone-paper", 70),
    family!("three-way", 130),
    family!("stone-88", 90),
    family!("stone-imp-88", 110),
    family!("paper-88", 90),
    family!("ln-scanner", 60),
    family!("ln-bomber", 90),
    family!("icpc-shot", 140),
    family!("nano-paper", 100),
    family!("nano-stone", 80),
    family!("paper", 200, quickscan),
    family!("imp-paper", 70, quickscan),
    family!("stone-imp", 130, quickscan),
    family!("stone-paper", 120, quickscan),
];
