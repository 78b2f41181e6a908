use hill::{
    Bonus, Bout, Category, Dice, Fighter, Format, Length, Scoring, Seed, Verdict, founding,
};
use proptest::prelude::*;
use redcode::Warrior;

const IDLE: &str = "JMP.B $0, $0";
const DOOMED: &str = "DAT.F $0, $0";
const SWEEP: &str = "SPL.B #0, #9\nMOV.I $2, >-1\nJMP.B $-1, $0";
const BOMBER: &str = "ADD.AB #12, $3\nMOV.I $2, @2\nJMP.B $-2, $0\nDAT.F #0, #0";

fn fighter(category: Category, code: &str) -> Fighter {
    let load = |core: u32| {
        let code =
            code.replace("-1", &(core - 1).to_string()).replace("-2", &(core - 2).to_string());
        Warrior::from_canonical(&format!("ORG 0\n{code}"), core).unwrap()
    };
    Fighter { category, warrior: load(8000), nano: (category == Category::Nano).then(|| load(80)) }
}

fn fight(pair: [&Fighter; 2], rounds: u32, length: Length, seed: u8) -> Bout {
    Bout::fight(pair, rounds, length, Dice::new([seed; 32])).unwrap()
}

fn with_88_first(of_rounds: u32, of_wins: u32) -> Scoring {
    let bonus = Some(Bonus { of_rounds, of_wins });
    Scoring { categories: [Category::Icws88, Category::Draft94], bonus, scheduled: 250 }
}

#[test]
fn the_88_bonus_is_not_rounded() {
    // 100 × 1.12 + 250 × 0.07 = 129.5
    let scoring = with_88_first(7, 12);
    assert_eq!(scoring.verdict([100, 129]), Verdict::Ahead(0));
    assert_eq!(scoring.verdict([100, 130]), Verdict::Ahead(1));
    assert_eq!(with_88_first(8, 10).verdict([100, 130]), Verdict::Level);
}

#[test]
fn an_88_warrior_loses_on_all_ties_but_wins_with_one_loss() {
    assert_eq!(with_88_first(5, 5).verdict([0, 0]), Verdict::AllTied);
    assert_eq!(with_88_first(5, 5).verdict([0, 1]), Verdict::Ahead(0));
    assert!(!with_88_first(15, 15).is_certain([0, 0], 1));
}

#[test]
fn both_lose_a_bout_of_ties() {
    let pair = [Category::Icws88, Category::Limited].map(|category| fighter(category, IDLE));
    let bout = fight(pair.each_ref(), 4, Length::UntilCertain, 0);
    assert_eq!((bout.winner, bout.series[0].ties), (None, 4));
}

#[test]
fn a_coin_settles_equal_wins() {
    // Whoever opens a round dies first, and each opens half of them.
    let doomed = fighter(Category::Draft94, DOOMED);
    let bouts: Vec<_> = (0..40).map(|seed| fight([&doomed; 2], 10, Length::Full, seed)).collect();
    assert!(bouts.iter().all(|bout| bout.wins() == [5, 5] && bout.winner.is_some()));
    assert!((10..30).contains(&bouts.iter().filter(|bout| bout.winner == Some(0)).count()));
}

#[test]
fn a_nano_meets_a_larger_warrior_as_6_and_then_15_copies() {
    let (nano, larger) = (fighter(Category::Nano, IDLE), fighter(Category::Icpc, DOOMED));
    let pair = Format::load_order([&nano, &larger], |fighter| fighter.category);
    let played = |length| -> Vec<_> {
        let series = fight(pair, 10, length, 0).series;
        series.iter().map(|series| (series.copies, series.rounds, series.wins)).collect()
    };
    assert_eq!(played(Length::Full), [(6, 5, [0, 5]), (15, 5, [0, 5])]);
    assert_eq!(played(Length::UntilCertain), [(6, 5, [0, 5]), (15, 1, [0, 1])]);
}

#[test]
fn the_process_limits_follow_the_matrix() {
    let limits = |one: &str, other: &str| {
        let [one, other]: [Category; 2] = [one, other].map(|code| code.parse().unwrap());
        assert_eq!(one.processes_against(other), other.processes_against(one));
        one.processes_against(other)
    };
    assert_eq!([limits("94", "88"), limits("PW", "NW")], [2000..=8000, 2000..=8000]);
    assert_eq!([limits("94", "DS"), limits("DN", "DS")], [120..=400, 120..=400]);
    assert_eq!([limits("88", "lp"), limits("ln", "NW")], [80..=160, 80..=160]);
    assert_eq!([limits("DS", "ln"), limits("NW", "NW")], [16..=120, 16..=120]);
    assert_eq!([limits("lp", "ln"), limits("DN", "NW")], [8..=8, 120..=400]);
}

#[test]
fn the_gauntlet_puts_the_stronger_first() {
    let opponents = [fighter(Category::Draft94, IDLE)];
    let score = |category, code| {
        founding::gauntlet(&fighter(category, code), &opponents, Seed([3; 32])).unwrap()
    };
    assert!(score(Category::Draft94, SWEEP) > score(Category::Draft94, IDLE));
    assert_eq!(score(Category::Icws88, IDLE), 0);
    assert_eq!(score(Category::Draft94, DOOMED), -400);
    assert_eq!(score(Category::Nano, DOOMED), -400);
}

fn any_fighter() -> impl Strategy<Value = Fighter> {
    let code = prop::sample::select(vec![IDLE, DOOMED, SWEEP, BOMBER]);
    (prop::sample::select(Category::ALL.to_vec()), code).prop_map(|(one, code)| fighter(one, code))
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn stopping_early_never_changes_the_verdict(one in any_fighter(), other in any_fighter(), seed: u8) {
        let pair = Format::load_order([&one, &other], |fighter| fighter.category);
        let full = fight(pair, 12, Length::Full, seed);
        let short = fight(pair, 12, Length::UntilCertain, seed);
        prop_assert_eq!(full.rounds(), 12);
        prop_assert_eq!(full.winner, short.winner);
        prop_assert!(one.category.processes_against(other.category).contains(&full.max_processes));
        prop_assert_eq!(full.bonus.is_some(), pair.iter().any(|w| w.category == Category::Icws88));
    }

    #[test]
    fn a_verdict_is_certain_when_every_ending_gives_it(
        first in 0u32..110, second in 0u32..110, left in 0u32..30, of_rounds in 5u32..=15,
    ) {
        let scoring = with_88_first(of_rounds, 9);
        let now = scoring.verdict([first, second]);
        let unchanged = (0..=left)
            .flat_map(|won| (0..=left - won).map(move |lost| [first + won, second + lost]))
            .all(|wins| scoring.verdict(wins) == now);
        let certain = unchanged && matches!(now, Verdict::Ahead(_));
        prop_assert_eq!(scoring.is_certain([first, second], left), certain);
    }
}
