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
    family!("one-shot", 200),
    family!("switcher", 200),
    family!("paper-88", 100),
    family!("ln-scanner", 100),
    family!("lp-switcher", 150),
    family!("icpc-paper", 100),
    family!("icpc-switcher", 150),
    family!("nano-clear", 100),
    family!("imp", 100),
    family!("spiral", 100),
    family!("dwarf", 100),
    family!("stone", 150),
    family!("bomber", 150),
    family!("clear", 100),
    family!("vampire", 100),
    family!("b-scanner", 150),
    family!("carpet-scanner", 150),
    family!("hop-scanner", 150),
    family!("creeper", 150),
    family!("paper", 100),
    family!("imp-paper", 100),
    family!("stone-imp", 100),
    family!("stone-paper", 100),
    family!("stone-88", 100),
    family!("stone-imp-88", 100),
    family!("scanner-88", 100),
    family!("ln-paper", 100),
    family!("icpc-shot", 100),
    family!("nano-paper", 100),
    family!("nano-stone", 100),
    family!("paper", 100, quickscan),
    family!("imp-paper", 100, quickscan),
    family!("stone-imp", 100, quickscan),
    family!("stone-paper", 100, quickscan),
];
