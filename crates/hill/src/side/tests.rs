use super::*;

fn rules(preset: &str, choices: &[(&str, &str)]) -> Rules {
    let choices = choices.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
    Rules::king_of_the_hill(preset, &choices.collect()).unwrap()
}

#[test]
fn the_presets_have_the_settings_of_their_hills() {
    let options = |preset: &Preset| {
        let rules = rules(preset.name, &[]);
        format!(
            "{} {:?} {} {}",
            preset.name,
            rules.size.unwrap(),
            rules.pspace,
            rules.pmars_options(1)
        )
    };
    let expected = [
        "94 20 true -b -r 250 -s 8000 -c 80000 -p 8000 -l 100 -d 100 -S 500 -F 1",
        "94nop 20 false -b -r 250 -s 8000 -c 80000 -p 8000 -l 100 -d 100 -S 500 -F 1",
        "88 20 false -b -r 250 -s 8000 -c 80000 -p 8000 -l 100 -d 100 -S 500 -8 -F 1",
        "icws 20 false -b -r 250 -s 8192 -c 100000 -p 8000 -l 300 -d 300 -S 512 -8 -F 1",
        "94x 20 true -b -r 250 -s 55440 -c 500000 -p 10000 -l 200 -d 200 -S 3465 -F 1",
        "94m 10 true -b -r 250 -s 8000 -c 80000 -p 8000 -l 100 -d 100 -S 500 -F 1",
        "94xm 10 true -b -r 250 -s 55440 -c 500000 -p 10000 -l 200 -d 200 -S 3465 -F 1",
        "lp 20 true -b -r 250 -s 8000 -c 80000 -p 8 -l 200 -d 200 -S 500 -F 1",
        "tiny 20 true -b -r 250 -s 800 -c 8000 -p 800 -l 20 -d 20 -S 50 -F 1",
        "nano 20 true -b -r 142 -s 80 -c 800 -p 80 -l 5 -d 5 -S 5 -P -F 1",
        "icpc 20 false -b -r 250 -s 8000 -c 80000 -p 200 -l 20 -d 20 -S 500 -F 1",
    ];
    assert_eq!(PRESETS.iter().map(options).collect::<Vec<_>>(), expected);
}

#[test]
fn rules_from_elsewhere_are_taken_only_if_a_hill_could_have_them() {
    for preset in PRESETS {
        let rules = Rules::contest(preset.name, &Choices::new()).unwrap();
        assert_eq!(rules.checked(), Ok(rules.clone()));
        assert!(Rules { core_size: 0, ..rules }.checked().is_err());
    }
}

#[test]
fn a_position_seed_depends_on_the_hill_and_the_match() {
    let seed = |hill, lineup: &str| {
        lineup.parse::<Lineup>().unwrap().position_seed(&rules("94", &[]), crate::Seed([hill; 32]))
    };
    // Stored hills verify only while this stays.
    let pinned = 30_413_158;
    assert_eq!([seed(1, "12-7"), seed(1, "7-12")], [pinned; 2]);
    assert!(seed(2, "12-7") != pinned && seed(1, "12-8") != pinned);
}

/// Makes up matches as they are asked for, and keeps them.
fn decide(table: &Table, change: &Change, known: &mut Matches, dice: &mut crate::Dice) -> Decision {
    loop {
        let Err(missing) = table.decide(change, known) else {
            return table.decide(change, known).unwrap();
        };
        for lineup in missing {
            let mut draw = || lineup.warriors().iter().map(|_| dice.below(4)).collect();
            let fought = Match { position_seed: 0, wins: draw(), losses: draw(), points: draw() };
            known.insert(lineup, fought);
        }
    }
}

#[test]
fn after_any_changes_the_table_is_that_of_its_members_matches_alone() {
    let mut dice = crate::Dice::new([16; 32]);
    for rules in [rules("94", &[("size", "5")]), rules("94m", &[("size", "5")])] {
        let (mut table, mut known) = (Table::new(&rules, Vec::new()), Matches::new());
        for number in 1..200 {
            let leaver = table.rows().get(dice.below(12) as usize).map(|row| row.warrior);
            let joining = Vec::from_iter((dice.below(5) > 0).then_some(number));
            let change = Change { joining, leaving: Vec::from_iter(leaver) };
            let decision = decide(&table, &change, &mut known, &mut dice);
            table = decision.table;

            let joining = table.rows().iter().map(|row| row.warrior).collect();
            let anew =
                Table::new(&rules, Vec::new()).decide(&Change { joining, leaving: vec![] }, &known);
            let ageless: Vec<_> = table.rows().iter().map(|row| Row { age: 0, ..*row }).collect();
            assert_eq!(anew.unwrap().table.rows(), ageless);
            let lowest = decision.together.rows().get(5).map(|row| row.warrior);
            assert_eq!((decision.pushed_off, table.rows().len() <= 5), (lowest, true));
        }
    }
}
