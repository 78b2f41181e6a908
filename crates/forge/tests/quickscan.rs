//! The solver against the figures of Jens Gutzeit's Q^4 article, and its code in the simulator.

use forge::quickscan::{Error, Layout, Quickscan};
use mars::{Battle, Observer, Placement, Settings};
use redcode::{Instruction, Options, Warrior};

const ARTICLE: Layout = Layout { core_size: 8000, found: 93, table1: 35, table2: 1, table3: 99 };

#[test]
fn the_articles_pair_scans_the_articles_cells() {
    let scan = ARTICLE.with(2108).unwrap();
    let cells = [
        693, 1401, 1557, 1645, 1697, 1889, 1941, 2201, 2802, 3202, 3289, 3342, 3509, 3586, 3665,
        3753, 3776, 3805, 3846, 3997, 4049, 4911, 5310, 5398, 5450, 5694, 5885, 7293,
    ];
    assert_eq!((scan.inverse, scan.least_distance, &scan.cells[..]), (243, 23, &cells[..]));
}

#[test]
fn ten_pairs_reach_the_widest_distance() {
    let ranked = ARTICLE.ranked().unwrap();
    assert_eq!((ranked[0].qm, ranked[0].inverse), (1212, 3891));
    assert_eq!(ranked.iter().take_while(|scan| scan.least_distance == 93).count(), 10);
    assert_eq!(ranked[..10].iter().filter(|scan| scan.sees_itself()).count(), 3);
}

/// The cells that the first warrior writes.
#[derive(Default)]
struct Writes(Vec<u32>);

impl Observer for Writes {
    fn written(&mut self, warrior: usize, address: u32, _: Instruction) {
        self.0.extend((warrior == 0).then_some(address));
    }
}

fn assemble(source: &str) -> Warrior {
    let assembly = redcode::assemble(source, &Options::default());
    assert_eq!(assembly.diagnostics, []);
    assembly.warrior.unwrap()
}

/// What the scan writes outside itself, with a one-line target at `cell`, and whether it wins.
fn attack(scan: &Quickscan, cell: u32) -> (Vec<u32>, bool) {
    let pair = [&assemble(&scan.source("start jmp 0")), &assemble(";assert 1\njmp 0")];
    let settings = Settings { cycles: 200, ..Settings::STANDARD };
    let mut writes = Writes::default();
    let survivors =
        Battle::new(settings, &pair, Placement::Seed(cell)).unwrap().watch_round(&mut writes);
    writes.0.retain(|address| *address >= 100);
    (writes.0, !survivors.contains(1))
}

#[test]
fn a_target_on_any_scanned_cell_gets_the_first_bomb() {
    let tables_last = Layout { found: 40, table1: 50, table2: 98, table3: 41, ..ARTICLE };
    for layout in [ARTICLE, Layout::STANDARD, tables_last] {
        let loadable = |scan: &Quickscan| scan.cells.iter().all(|cell| (100..=7900).contains(cell));
        let scan = layout.ranked().unwrap().into_iter().find(loadable).unwrap();
        for &cell in &scan.cells {
            assert_eq!(attack(&scan, cell), (vec![cell], true), "{layout:?}");
        }
        assert_eq!(attack(&scan, scan.cells[0] + 1), (vec![], false));
    }
}

#[test]
fn a_body_that_does_not_fit_is_refused() {
    let scan = Layout::STANDARD.with(108).unwrap();
    let fits = |length| {
        let body = format!("start i for {length}\njmp 0\nrof");
        redcode::assemble(&scan.source(&body), &Options::default()).warrior.is_some()
    };
    assert!(fits(59) && !fits(60));
}

#[test]
fn impossible_layouts_are_named() {
    assert_eq!(ARTICLE.with(3), Err(Error::NoInverse(3)));
    assert_eq!(Layout { table1: 3, ..ARTICLE }.ranked(), Err(Error::Overlap("table 2", "table 1")));
    let outside = Error::Outside { part: "table 2", first: -1, last: 1 };
    assert_eq!(Layout { table2: 0, ..ARTICLE }.ranked(), Err(outside));
}
