//! From counts to words. `docs/styles.md` gives these rules in prose.

use crate::{
    Style, Trait,
    activity::{Activity, CalmRound},
};

/// How often a warrior must do a thing for it to be more than an accident.
struct Least {
    nests: u32,
    sites: u32,
    /// The per cent of its turns that a paper spends in its copies.
    moved: u32,
    fangs: u32,
    probes: u32,
    bombs: u32,
    sweeps: u32,
}

const LARGE: Least =
    Least { nests: 5, sites: 12, moved: 50, fangs: 3, probes: 25, bombs: 40, sweeps: 100 };
/// A paper with eight processes cannot start many copies.
const LEAN: Least = Least { sites: 4, ..LARGE };
/// A nano has no lines to spare for booting, so one that runs its copier in a copy is a paper.
const NANO: Least =
    Least { nests: 3, sites: 2, moved: 15, fangs: 3, probes: 3, bombs: 6, sweeps: 10 };

/// The style that the warrior showed for the most cycles, and its traits in the rounds of that style.
pub fn judge(rounds: &[CalmRound], switches: bool) -> (Style, Vec<Trait>) {
    let showing = |style| rounds.iter().filter(move |round| style_of(round) == style);
    // A round that a quickscan ends at once tells little, but a slow kill tells no more than a fast.
    let weight = |style| showing(style).map(|round| round.opening.turns).sum::<u32>();
    let definite = Style::ALL.into_iter().filter(|&it| it != Style::Other && weight(it) > 0);
    let style = definite.rev().max_by_key(|&style| weight(style)).unwrap_or(Style::Other);

    let any = |test: fn(&CalmRound) -> bool| showing(style).any(test);
    let traits = [
        (Trait::Quickscan, any(|round| round.opening.glances >= 6)),
        (Trait::Boots, !matches!(style, Style::Paper | Style::Imp) && any(boots)),
        (Trait::Imps, style != Style::Imp && any(|it| it.whole.imp_turns * 50 > it.whole.turns)),
        (Trait::Stuns, style != Style::Paper && any(stuns)),
        (Trait::OneShot, style == Style::Scanner && any(wipes) && !any(|it| it.whole.returns > 0)),
        (Trait::Switcher, switches),
    ];
    (style, traits.into_iter().filter_map(|(it, shown)| shown.then_some(it)).collect())
}

/// Whether two rounds that differ only in the p-space ran mostly different loops.
pub fn switches(series: &[CalmRound]) -> bool {
    let differ = |one: &CalmRound, other: &CalmRound| {
        let lines = || one.loops.iter().zip(&other.loops);
        let shared = lines().filter(|&(&one, &other)| one && other).count();
        lines().filter(|(one, other)| one != other).count() > shared
    };
    series.iter().any(|round| differ(&series[0], round))
}

/// The first rule that holds decides. A paper bombs too, and most scanners and stones end in a clear.
fn style_of(round: &CalmRound) -> Style {
    let (least, CalmRound { opening, whole, .. }) = (least(round), round);
    let own_turns = whole.turns - whole.imp_turns;
    let breeds = whole.nests >= least.nests && whole.offspring_turns * 5 >= own_turns;
    let spreads = whole.sites >= least.sites && whole.moved_turns * 100 >= own_turns * least.moved;
    let bites = |it: &Activity| it.fangs >= least.fangs && it.fangs * 5 >= it.bombs;
    let scans = |it: &Activity| it.probes >= least.probes && it.probes * 3 >= it.bombs;
    let bombs = |it: &Activity| {
        let hits = it.bombs.max(it.nicks);
        hits >= least.bombs && hits * 4 >= it.sweeps && hits * 40 >= it.imp_turns
    };
    // A bomber may move itself on and on, but only a paper lives in several copies at once.
    if whole.splits > 0 && (breeds || spreads) {
        Style::Paper
    } else if bites(opening) || bites(whole) {
        Style::Vampire
    } else if scans(opening) || scans(whole) {
        Style::Scanner
    } else if bombs(opening) || bombs(whole) {
        Style::Stone
    } else if whole.imp_turns * 6 >= whole.turns && whole.imp_turns >= whole.sweeps {
        Style::Imp
    } else if wipes(round) {
        Style::Clear
    } else {
        Style::Other
    }
}

fn least(round: &CalmRound) -> &'static Least {
    match round {
        CalmRound { is_nano: true, .. } => &NANO,
        CalmRound { is_lean: true, .. } => &LEAN,
        _ => &LARGE,
    }
}

fn boots(CalmRound { opening, .. }: &CalmRound) -> bool {
    opening.moved_turns * 2 > opening.turns - opening.imp_turns
}

fn stuns(round: &CalmRound) -> bool {
    round.whole.stuns >= least(round).sweeps / 10 + 2
}

fn wipes(round: &CalmRound) -> bool {
    round.whole.sweeps >= least(round).sweeps
}
