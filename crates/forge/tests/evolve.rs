//! What an evolution promises: progress, entries, judges that it never met, and the same result again.

use std::collections::HashSet;

use forge::{
    arena::{Arena, Choices},
    evolve::{Error, Evolution, Finalist, Ground, Heading, Setup},
};
use hill::{Category, Fighter, entry, side::Preset};

const HEADING: Heading = Heading { name: "Child", author: "Tester", strategy: "One\nTwo" };
/// It bombs its own loop at once, unless its step changes.
const DWARF: &str = ";redcode-94\n;name Dwarf\n;password secret\n;assert 1\nstep equ 7997 ; the pace\n\
    top add #step, bomb\n mov bomb, @bomb\n jmp top\nbomb dat 0, 0\n";

fn nanos() -> Vec<Fighter> {
    let nanos = forge::pool(400).into_iter().filter(|entry| entry.category == Category::Nano);
    nanos.map(|entry| Fighter::from(&entry)).collect()
}

fn nano_setup(seed: u64) -> Setup {
    Setup::new(Ground::hill(Category::Nano, 20).unwrap(), nanos(), seed)
}

/// Warriors that die after some thousand cycles, so that rounds are short.
fn timers() -> Vec<Fighter> {
    let timer = |life| forge::candidate::fighter(format!("djn 0, #{life}\n").as_bytes()).unwrap();
    (1000..1008).map(timer).collect()
}

fn stepped(mut evolution: Evolution, generations: u64) -> Evolution {
    while evolution.progress().generation < generations {
        assert!(evolution.step().unwrap());
    }
    evolution
}

fn evolved(setup: Setup, generations: u64) -> Evolution {
    stepped(Evolution::new(setup).unwrap(), generations)
}

#[track_caller]
fn entry_of(evolution: &Evolution, finalist: &Finalist) -> entry::Entry {
    let source = evolution.source(finalist, HEADING);
    let check = entry::check(source.as_bytes(), &Default::default());
    assert!(!check.problems.iter().any(entry::Problem::is_error), "{source}{}", check.render(""));
    check.entry.unwrap()
}

#[test]
fn random_code_becomes_nanos_of_several_kinds_that_beat_judges_they_never_met() {
    let first = evolved(nano_setup(1), 1).finalists(1).unwrap()[0].score;
    let evolution = evolved(nano_setup(1), 150);
    let finalists = evolution.finalists(8).unwrap();
    assert!(first < 20.0 && finalists[0].score > 50.0, "{first}, then {}", finalists[0].score);
    assert!(finalists.iter().map(|it| it.style).collect::<HashSet<_>>().len() > 1);
    let Setup { opponents, judges, .. } = evolution.setup();
    assert_eq!(judges.len(), nanos().len().div_ceil(4));
    assert!(judges.iter().all(|judge| !opponents.contains(judge)));
}

#[test]
fn an_opponent_that_is_also_a_given_judge_is_only_a_judge() {
    let mut setup = nano_setup(1);
    setup.judges = nanos()[..3].to_vec();
    assert_eq!(Evolution::new(setup).unwrap().setup().opponents, nanos()[3..]);
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_threads() {
    let checkpoint = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| evolved(nano_setup(seed), 25).checkpoint(""))
    };
    assert!(checkpoint(1, 7) == checkpoint(5, 7));
    let members = |text: String| text.split_once("\"members\"").unwrap().1.to_owned();
    assert!(members(checkpoint(2, 7)) != members(checkpoint(2, 8)));
}

#[test]
fn a_resumed_evolution_goes_on_as_if_it_had_never_stopped() {
    let mut setup = nano_setup(3);
    setup.parents = vec![include_str!("../../../pool/nano-clear.red").to_owned()];
    let (resumed, note) = Evolution::resume(&evolved(setup.clone(), 8).checkpoint("mine")).unwrap();
    assert!(stepped(resumed, 16).checkpoint(&note) == evolved(setup, 16).checkpoint("mine"));
}

#[test]
fn a_checkpoint_that_is_cut_short_or_changed_is_refused() {
    let whole = evolved(nano_setup(1), 2).checkpoint("");
    let changed = whole.replace("\"generation\":2", "\"generation\":3");
    for text in ["", "{}", &whole[..whole.len() / 2], &changed] {
        assert!(matches!(Evolution::resume(text), Err(Error::Checkpoint(_))));
    }
}

#[test]
fn each_category_gets_entries_with_the_very_code_that_was_bred() {
    for category in Category::ALL {
        let evolution = evolved(Setup::new(Ground::hill(category, 4).unwrap(), timers(), 1), 3);
        for finalist in evolution.finalists(3).unwrap() {
            let entry = entry_of(&evolution, &finalist);
            assert_eq!((Fighter::from(&entry), entry.category), (finalist.fighter, category));
            assert_eq!(
                (entry.evolver.unwrap(), entry.strategy),
                ("dynahill evolve".into(), "One\nTwo".into())
            );
        }
    }
}

#[test]
fn entries_for_a_presets_core_pass_the_check_and_mean_the_same_there() {
    for (preset, category) in [("nano", Category::Nano), ("tiny", Category::Draft94)] {
        let mut choices = Choices::default();
        choices.preset = Some(Preset::named(preset).unwrap());
        let arena = Arena::new(&choices, 2).unwrap();
        let assembled =
            |source: &str| redcode::assemble(source, &arena.options(2, 1)).warrior.unwrap();
        let imp = Fighter { category, warrior: assembled("mov 0, 1\n"), nano: None };
        let evolution =
            evolved(Setup::new(Ground::arena(category, arena).unwrap(), vec![imp], 1), 4);
        let best = &evolution.finalists(1).unwrap()[0];
        assert_eq!(assembled(&entry_of(&evolution, best).source), best.fighter.warrior);
    }
}

#[test]
fn a_given_warriors_numbers_are_varied_in_its_own_source_less_its_password() {
    let mut setup = Setup::new(Ground::hill(Category::Limited, 4).unwrap(), timers(), 1);
    (setup.parents, setup.constants_only) = (vec![DWARF.to_owned()], true);
    let evolution = evolved(setup, 3);
    let best = &evolution.finalists(1).unwrap()[0];
    let step = best.constants.as_ref().unwrap().to_string().replace("step=", "");
    assert!(step != "7997" && best.score > 90.0, "{best:?}");
    let source = evolution.source(best, HEADING);
    assert!(
        source.starts_with(";redcode-ln\n;name Child\n") && !source.contains("secret"),
        "{source}"
    );
    assert!(
        source.contains(&format!("step equ {step} ; the pace\ntop add #step, bomb")),
        "{source}"
    );
}

#[test]
fn a_search_ends_when_a_template_has_no_other_constants() {
    let mut setup = Setup::new(Ground::hill(Category::Draft94, 4).unwrap(), timers(), 1);
    (setup.parents, setup.constants_only) =
        (vec!["n equ 0 ;tune 0..1\njmp 0, n\n".to_owned()], true);
    let mut evolution = Evolution::new(setup).unwrap();
    assert!((0..5).any(|_| !evolution.step().unwrap()));
    assert_eq!(evolution.finalists(8).unwrap().len(), 2);
}

#[test]
fn a_parent_that_the_category_does_not_allow_is_named() {
    let refusal = |category, parent: &str| {
        let mut setup = Setup::new(Ground::hill(category, 4).unwrap(), timers(), 1);
        setup.parents = vec![
            "ldp 0, 1\n".repeat(usize::from(category == Category::LimitedPspace)) + "jmp 0\n",
            parent.to_owned(),
        ];
        Evolution::new(setup).err().unwrap().to_string()
    };
    assert_eq!(
        refusal(Category::LimitedPspace, DWARF),
        "parent 2: its use of p-space makes it a warrior of ln, not of lp"
    );
    assert!(refusal(Category::Icws88, "mov.i 0, 1\n").contains("ICWS '88 has no modifiers"));
}
