//! Why a warrior lost: the wounds of all its lost rounds, added up by line.

mod examination;
mod summary;
mod wound;

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use utoipa::ToSchema;

pub use self::examination::{Examination, Examined};
use self::wound::{Cause, Event};
use crate::{Program, RoundResult};

/// Why a warrior lost. Each lost round has one wound, or else is self-inflicted.
#[derive(Serialize, ToSchema)]
pub struct Autopsy {
    /// The warrior's name.
    pub name: String,
    /// The text that its line numbers count in.
    pub source: String,
    /// The rounds of all the bouts.
    pub rounds: usize,
    /// How many of them it lost.
    pub lost: usize,
    /// Lost rounds in which it executed and used nothing of its own that the enemy had changed.
    pub self_inflicted: usize,
    /// The findings in a few sentences.
    pub summary: Vec<Sentence>,
    /// The lines that were wounded, in order.
    pub lines: Vec<Hits>,
    /// The wounds to cells that came from none of its lines, such as a pointer outside its code.
    pub outside: Option<Hits>,
    /// One for each opponent, in the order given.
    pub bouts: Vec<BoutResults>,
}

/// A finding, with an example.
#[derive(Serialize, ToSchema)]
pub struct Sentence {
    /// The words.
    pub text: String,
    /// Null if there is nothing to show.
    pub moment: Option<Moment>,
}

/// The wounds to one line, wherever its copies stood.
#[derive(Serialize, ToSchema)]
pub struct Hits {
    /// From 1.
    pub line: Option<u32>,
    /// How many lost rounds began here.
    pub wounds: usize,
    /// The cycle of the earliest.
    pub first_cycle: u32,
    /// The cycle of the latest.
    pub last_cycle: u32,
    /// The wound at the median cycle.
    pub moment: Moment,
    /// The enemy lines that made them, the most frequent first.
    pub attackers: Vec<Attacker>,
}

/// An enemy's line, and the wounds that it made on one of the warrior's.
#[derive(Serialize, ToSchema)]
pub struct Attacker {
    /// The enemy's name.
    pub name: String,
    /// Null if the enemy executed a cell that came from none of its own lines.
    pub line: Option<u32>,
    /// What that line says.
    pub text: String,
    /// How many.
    pub wounds: usize,
    /// The wound at the median cycle.
    pub moment: Moment,
}

/// A turn that the debugger can open.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Moment {
    /// A place in `bouts`, from 0.
    pub bout: usize,
    /// From 1.
    pub round: u32,
    /// How many turns come before it in the round.
    pub turn: u32,
    /// From 1.
    pub cycle: u32,
    /// The cell that it hits or, in a self-inflicted death, executes.
    pub address: u32,
}

/// How one bout went.
#[derive(Serialize, ToSchema)]
pub struct BoutResults {
    /// Null for a warrior that was alone.
    pub opponent: Option<String>,
    /// Rounds that the examined warrior won.
    pub wins: usize,
    /// Rounds that it lost.
    pub losses: usize,
    /// Who won each round.
    pub results: Vec<RoundResult>,
}

/// A wound or a self-inflicted death, in terms of lines.
#[derive(Clone, Copy)]
struct Finding {
    moment: Moment,
    line: Option<u32>,
    enemy: usize,
    enemy_line: Option<u32>,
}

impl Autopsy {
    /// Adds up the bouts of one warrior.
    pub fn of(warrior: &Program, bouts: &[Examined]) -> Self {
        let (mut wounds, mut deaths) = (Vec::new(), Vec::new());
        for (index, bout) in bouts.iter().enumerate() {
            for (round, cause) in &bout.causes {
                match cause {
                    Cause::Wound(event) => wounds.push(bout.finding(index, *round, event)),
                    Cause::SelfInflicted(event) => deaths.push(bout.finding(index, *round, event)),
                }
            }
        }
        let by_line = grouped(&wounds, |wound| wound.line).into_iter();
        let mut lines: Vec<_> = by_line.map(|wounds| Hits::of(&wounds, bouts)).collect();
        let outside =
            lines.first().is_some_and(|hits| hits.line.is_none()).then(|| lines.remove(0));
        let mut autopsy = Self {
            name: warrior.name.clone(),
            source: warrior.source.to_string(),
            rounds: bouts.iter().map(|bout| bout.results.len()).sum(),
            lost: wounds.len() + deaths.len(),
            self_inflicted: deaths.len(),
            summary: Vec::new(),
            lines,
            outside,
            bouts: bouts.iter().map(Examined::results).collect(),
        };
        autopsy.summary = summary::of(&autopsy, &deaths);
        autopsy
    }
}

impl Examined {
    fn finding(&self, bout: usize, round: u32, event: &Event) -> Finding {
        let Event { turn, cycle, address, cell, by, side: enemy } = *event;
        let line = |origin, wanted| {
            let (side, origin) = self.fight.line_of(origin)?;
            (side == wanted).then_some(origin.line)
        };
        let moment = Moment { bout, round, turn, cycle, address };
        Finding { moment, line: line(cell, self.side), enemy, enemy_line: line(by, enemy) }
    }

    fn results(&self) -> BoutResults {
        let won = [RoundResult::First, RoundResult::Second][self.side];
        BoutResults {
            opponent: match &self.fight.sides[..] {
                [_] => None,
                pair @ [_, _] => Some(pair[1 - self.side].name.clone()),
                all => Some(format!("{} others", all.len() - 1)),
            },
            wins: self.results.iter().filter(|&&result| result == won).count(),
            losses: self.causes.len(),
            results: self.results.clone(),
        }
    }
}

impl Hits {
    /// The wounds are of one line, and in the order of their cycles.
    fn of(wounds: &[Finding], bouts: &[Examined]) -> Self {
        let attacker = |wounds: Vec<Finding>| {
            let Finding { moment, enemy, enemy_line: line, .. } = median(&wounds);
            let enemy = bouts[moment.bout].fight.program(enemy);
            let text = line.map_or("", |line| enemy.text_of(line)).chars().take(120).collect();
            Attacker { name: enemy.name.clone(), line, text, wounds: wounds.len(), moment }
        };
        let by_attacker =
            grouped(wounds, |wound| (wound.moment.bout, wound.enemy, wound.enemy_line));
        let mut attackers: Vec<_> = by_attacker.into_iter().map(attacker).collect();
        attackers.sort_by_key(|attacker| Reverse(attacker.wounds));
        Self {
            line: wounds[0].line,
            wounds: wounds.len(),
            first_cycle: wounds[0].moment.cycle,
            last_cycle: wounds[wounds.len() - 1].moment.cycle,
            moment: median(wounds).moment,
            attackers,
        }
    }
}

/// Groups in the order of their keys, each in the order of its cycles.
fn grouped<K: Ord>(findings: &[Finding], key: impl Fn(&Finding) -> K) -> Vec<Vec<Finding>> {
    let mut groups: BTreeMap<K, Vec<Finding>> = BTreeMap::new();
    findings.iter().for_each(|finding| groups.entry(key(finding)).or_default().push(*finding));
    groups.values_mut().for_each(|group| group.sort_by_key(|finding| finding.moment.cycle));
    groups.into_values().collect()
}

fn median(findings: &[Finding]) -> Finding {
    findings[(findings.len() - 1) / 2]
}
