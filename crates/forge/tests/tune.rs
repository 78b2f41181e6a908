//! Templates, the benchmark, and the search that joins them.

use forge::{
    benchmark::{Benchmark, Tally},
    template::Template,
    tune::{Candidate, Finalist, HillSearch, Search},
};
use hill::{Category, Dice, Fighter, entry};
use mars::{Battle, Placement, Settings};
use redcode::{Options, Warrior};

const SMALL: Settings =
    Settings { core_size: 80, cycles: 400, max_processes: 80, min_distance: 5, pspace_size: 5 };

fn options() -> Options {
    Options { core_size: 80, ..Options::default() }
}

fn assemble(source: &str) -> Warrior {
    redcode::assemble(source, &options()).warrior.unwrap()
}

#[test]
fn a_template_fills_in_its_constants() {
    let text = "gap: equ 12  ;tune -5..40 ; cells\nstep EQU 4 ;tune mod 4\n; tune this later\n";
    let template = Template::parse(text, 80).unwrap();
    assert_eq!(template.written().to_string(), "gap=12 step=4");
    let constants = template.read_constants("step=-28").unwrap();
    assert_eq!(
        template.source(&constants),
        "gap: equ 12 ; cells\nstep EQU -28\n; tune this later\n"
    );
    assert_eq!(template.read_constants("hop=1"), None);
}

#[test]
fn a_template_with_other_constants_keeps_its_comments() {
    let text = "gap: equ 12  ;tune -5..40 ; cells\nstep EQU 4 ;tune mod 4\n";
    let template = Template::parse(text, 80).unwrap();
    let constants = template.read_constants("gap=-3 step=28").unwrap();
    assert_eq!(
        template.text_with(&constants),
        "gap: equ -3  ;tune -5..40 ; cells\nstep EQU 28 ;tune mod 4\n"
    );
}

#[test]
fn draws_and_variations_stay_in_their_domains() {
    let text = "a equ 0 ;tune -1..1\nb equ < ;tune one of < }\nc equ 20 ;tune mod 20";
    let template = Template::parse(text, 80).unwrap();
    let mut dice = Dice::new([1; 32]);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..100 {
        let drawn = template.draw(&mut dice);
        let both = format!("{drawn} {}", template.vary(&drawn, &mut dice));
        seen.extend(both.split(' ').map(str::to_owned));
    }
    assert_eq!(Vec::from_iter(seen), ["a=-1", "a=0", "a=1", "b=<", "b=}", "c=-20", "c=20"]);
}

#[test]
fn a_bad_declaration_names_its_line() {
    let cases = [
        ("dat 0 ;tune 1..2", "must follow `NAME equ VALUE`"),
        ("a equ 1 ;tune 9..2", "backwards"),
        ("a equ 1 ;tune -2147483648..2147483647", "too wide"),
        ("a equ 1 ;tune lots", "cannot read `lots`"),
        ("a equ 1 ;tune mod 3", "must divide the core size"),
    ];
    for (line, words) in cases {
        let message = Template::parse(&format!("\n{line}"), 80).unwrap_err().to_string();
        assert!(message.starts_with("line 2: ") && message.contains(words), "{message}");
    }
}

#[test]
fn a_benchmark_in_shares_is_one_battle() {
    let dwarf = assemble("add #4, 3\nmov 2, @2\njmp -2");
    let learner = assemble("ldp #0, #0\njmz 2, -1\njmp 0\nmov 0, 1");
    let opponents = [assemble("jmp 0"), learner];
    let benchmark = Benchmark { settings: SMALL, placement: Placement::Seed(30), rounds: 1201 };
    let whole = |opponent| {
        Tally::play(
            &mut Battle::new(SMALL, &[&dwarf, opponent], benchmark.placement).unwrap(),
            1201,
        )
    };
    assert_eq!(benchmark.run(&dwarf, &opponents, drop).unwrap(), opponents.each_ref().map(whole));
    assert_eq!(Tally { wins: 1, ties: 2, losses: 1 }.score(), 125.0);
}

fn search(text: &str, threads: usize) -> Vec<Candidate> {
    let (template, opponents) =
        (Template::parse(text, 80).unwrap(), [assemble("jmp 0"), assemble("jmp 1\njmp -1")]);
    let search = Search {
        template: &template,
        options: &options(),
        settings: SMALL,
        opponents: &opponents,
        budget: 8000,
        seed: 7,
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| search.run(|_, _| {})).unwrap()
}

#[test]
fn the_search_improves_a_standstill_alike_on_any_threads() {
    let dwarf = "step equ 0 ;tune 0..79\nadd #step, 3\nmov 2, @2\njmp -2";
    let best = search(dwarf, 1);
    assert!(best[0].tally.score() > 200.0, "{best:?}");
    assert_eq!(search(dwarf, 2), best);
}

#[test]
fn the_search_ends_when_every_allowed_value_is_tried() {
    let best = search("far equ 1 ;tune 1..9\n;assert far < 3\njmp 0, far", 1);
    assert_eq!(
        best.iter().map(|one| one.constants.to_string()).collect::<Vec<_>>(),
        ["far=1", "far=2"]
    );
}

/// Nanos in bouts of 20 rounds, and the rounds that the search says it played.
fn search_by_verdicts(text: &str, threads: usize) -> (Vec<Finalist>, u64) {
    let nano = |code| Fighter::from(&entry::import(code, "", Some(Category::Nano)).entry.unwrap());
    let opponents = [nano(b"jmp 0"), nano(b"jmp 1\njmp -1")];
    let template = Template::parse(text, 80).unwrap();
    let search = HillSearch::new(&template, Category::Nano, &opponents, 20);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut played = 0;
    let best = pool.install(|| search.run(6000, 7, |rounds, _| played = rounds)).unwrap();
    (best, played)
}

#[test]
fn the_search_by_verdicts_turns_ties_into_victories_alike_on_any_threads() {
    let dwarf = "step equ 0 ;tune 0..79\nadd #step, 3\nmov 2, @2\njmp -2";
    let (best, played) = search_by_verdicts(dwarf, 1);
    assert_eq!(best[0].score(), 100.0, "{best:?}");
    assert!((1..=6000).contains(&played), "{played} rounds");
    assert_eq!(search_by_verdicts(dwarf, 2).0, best);
}

#[test]
fn the_search_by_verdicts_counts_a_bout_of_ties_as_a_defeat() {
    let (best, _) = search_by_verdicts("far equ 1 ;tune 1..3\njmp 0, far", 1);
    assert_eq!(best.iter().map(Finalist::score).collect::<Vec<_>>(), [0.0; 3]);
}

#[test]
fn the_search_by_verdicts_plays_no_constants_that_fail_an_assertion() {
    let (best, _) = search_by_verdicts("far equ 5 ;tune 1..9\n;assert far < 3\njmp 0, far", 1);
    let mut tried: Vec<_> = best.iter().map(|one| one.constants.to_string()).collect();
    tried.sort();
    assert_eq!(tried, ["far=1", "far=2"]);
}
