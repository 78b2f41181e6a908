//! Small warriors whose style is plain to see, and the house's families.

use hill::Fighter;
use style::{Behaviour, Figures, Style, Trait};

const DWARF: &str = "add #4, 3\n mov 2, @2\n jmp -2\n dat 0, 0";
const CLEAR: &str = "
wipe    mov     bomb, >gate
        jmp     wipe, >gate
bomb    dat     0, 0
gate    dat     0, 200";
const PAPER: &str = "
        spl     1
        spl     1
silk    spl     @0, 1231
        mov.i   }silk, >silk
        mov.i   {silk, <leap
leap    jmp     @0, 2903";

#[track_caller]
fn watch(source: &str) -> Behaviour {
    let check = hill::entry::draft(format!("{source}\n").as_bytes(), "test");
    let entry = check.entry.as_ref().unwrap_or_else(|| panic!("{}", check.render("test")));
    Behaviour::of(&Fighter::from(entry)).unwrap()
}

#[track_caller]
fn check(source: &str, style: Style, traits: &[Trait]) {
    let found = watch(source);
    assert_eq!((found.style, &*found.traits), (style, traits));
}

#[test]
fn the_plainest_warrior_of_each_style() {
    check(DWARF, Style::Stone, &[]);
    check(PAPER, Style::Paper, &[]);
    check(CLEAR, Style::Clear, &[]);
    check("mov 0, 1", Style::Imp, &[]);
    check("jmp 0", Style::Other, &[]);
    check("dat 0", Style::Other, &[]);
}

#[test]
fn a_vampire_throws_jumps_that_lead_to_its_pit() {
    let vampire = "
bite    add.f   step, fang
        mov.i   fang, @fang
        jmp     bite
fang    jmp     pit-100, 100
step    dat     -24, 24
pit     spl     0
        jmp     pit";
    check(vampire, Style::Vampire, &[]);
}

#[test]
fn a_scanner_that_never_looks_again_is_a_one_shot() {
    let scanner = |then: &str| {
        format!(
            "
look    add.ab  #10, aim
aim     jmz.f   look, 105
        mov.i   bomb, >aim
        jmp     {then}
bomb    dat     0, 0"
        )
    };
    check(&scanner("look"), Style::Scanner, &[]);
    check(&scanner("-1"), Style::Scanner, &[Trait::OneShot]);
}

#[test]
fn a_bomber_that_moves_away_is_still_a_stone() {
    let boot = "for 4\n mov.i <leap, {leap\n rof\n leap jmp 3000, 5";
    check(&format!("{boot}\n{DWARF}"), Style::Stone, &[Trait::Boots]);
}

#[test]
fn neither_words_nor_code_that_never_runs_count() {
    let disguised = format!(";name Paper\n;strategy A silk paper\n{DWARF}\n{PAPER}");
    check(&disguised, Style::Stone, &[]);
}

#[test]
fn a_switcher_is_found_even_if_no_partner_would_beat_it() {
    let with_choice = |then: &str| {
        format!(";redcode-PW\n ldp.ab #0, #0\n jmz.b {then}, -1\npaper {PAPER}\nstone {DWARF}")
    };
    assert_eq!(watch(&with_choice("stone")).traits, [Trait::Switcher]);
    check(&with_choice("paper"), Style::Paper, &[]);
}

#[test]
fn the_figures_count_what_a_round_saw() {
    let source = "spl 1\n mov.ab #1, 40\n mov.ab #1, 50\n dat 0";
    let figures = Figures { processes_made: 1, cells_written: 2, cycles_survived: 7 };
    assert_eq!(watch(source).figures, figures);
}

/// Hills redo their styles only when the version rises, so it must rise with these numbers.
#[test]
fn a_known_warrior_has_the_figures_of_this_version() {
    let figures = Figures { processes_made: 3806, cells_written: 1166, cycles_survived: 71471 };
    assert_eq!((style::VERSION, watch(DWARF).figures), (1, figures));
}

#[test]
fn the_house_families_have_the_styles_that_they_were_written_in() {
    let pool = forge::pool(50);
    assert_eq!(pool.len(), 50);
    for entry in pool {
        let line = entry.strategy.lines().next().unwrap().to_lowercase();
        let family = line.split(", with").next().unwrap();
        let words = [
            ("switcher", None),
            ("paper", Some(Style::Paper)),
            ("scanner", Some(Style::Scanner)),
            ("one-shot", Some(Style::Scanner)),
            ("stone", Some(Style::Stone)),
            ("bomber", Some(Style::Stone)),
            ("dwarf", Some(Style::Stone)),
            ("clear", Some(Style::Clear)),
            ("vampire", Some(Style::Vampire)),
            ("imp", Some(Style::Imp)),
        ];
        let (_, style) = words.into_iter().find(|(word, _)| family.contains(word)).unwrap();
        let found = Behaviour::of(&Fighter::from(&entry)).unwrap();
        assert_eq!(found.traits.contains(&Trait::Switcher), style.is_none(), "{family}");
        let scans_first = family.contains("q^4") || family.contains("quick");
        assert_eq!(found.traits.contains(&Trait::Quickscan), scans_first, "{family}");
        assert!(style.is_none_or(|style| style == found.style), "{family}: {found:?}");
        let launches_imps = family.contains("and imps") || family.contains("imp paper");
        assert!(
            style.is_none() || found.traits.contains(&Trait::Imps) == launches_imps,
            "{family}"
        );
    }
}

#[test]
fn a_name_is_read_in_any_case_and_a_wrong_one_is_named() {
    for style in Style::ALL {
        assert_eq!(style.name().to_uppercase().parse::<Style>().unwrap(), style);
    }
    let error = "rock".parse::<Style>().unwrap_err().to_string();
    assert!(error.starts_with("`rock` is not a style; the styles are paper, "), "{error}");
}
