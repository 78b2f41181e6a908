//! A side hill's table, and how it changes as warriors come and go.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Lineup, Matches, Rules};

/// A member, with its sums over the matches between the members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Its number. An earlier entry has a lower one.
    pub warrior: u32,
    /// The sum of its scores, as pMARS prints them.
    pub points: u64,
    /// The rounds that it alone survived.
    pub wins: u64,
    /// The rounds in which it died.
    pub losses: u64,
    /// The successful challenges that it has survived.
    pub age: u32,
}

/// The members of a hill, the best first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    rules: Rules,
    rows: Vec<Row>,
}

/// Who comes and who goes in one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// A challenger, or all of a contest's entries.
    pub joining: Vec<u32>,
    /// They fight none of those who join.
    pub leaving: Vec<u32>,
}

/// What came of a change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// All scored together, before anyone was pushed off.
    pub together: Table,
    /// The lowest of those, if the hill was over its size.
    pub pushed_off: Option<u32>,
    /// The hill afterwards.
    pub table: Table,
}

impl Table {
    /// Ranks the rows. Of equal scores the earlier entry stands higher.
    pub fn new(rules: &Rules, mut rows: Vec<Row>) -> Self {
        rows.sort_by_key(|row| (Reverse(row.points), row.warrior));
        Self { rules: rules.clone(), rows }
    }

    /// The best first.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A member's rank, from 1, and its row.
    pub fn find(&self, warrior: u32) -> Option<(u32, &Row)> {
        (1..).zip(&self.rows).find(|(_, row)| row.warrior == warrior)
    }

    /// How many rounds each member's sums are of.
    pub fn rounds_each(&self) -> u64 {
        let others = self.rows.len().saturating_sub(1) as u64;
        u64::from(self.rules.rounds) * if self.rules.melee { others.min(1) } else { others }
    }

    /// A member's points per 100 rounds.
    pub fn score(&self, row: &Row) -> f64 {
        self.per_hundred(row.points)
    }

    /// A member's wins, losses and ties in percent.
    pub fn shares(&self, row: &Row) -> [f64; 3] {
        let ties = self.rounds_each().saturating_sub(row.wins + row.losses);
        [row.wins, row.losses, ties].map(|rounds| self.per_hundred(rounds))
    }

    /// The matches that the table is made of: the King's first, and then each next member's.
    pub fn lineups(&self) -> impl Iterator<Item = Lineup> {
        let members = || self.rows.iter().map(|row| row.warrior);
        let melee = (self.rules.melee && self.rows.len() > 1).then(|| Lineup::new(members()));
        let duellists = members().enumerate().filter(|_| !self.rules.melee);
        let duels = duellists.flat_map(move |(place, one)| {
            members().skip(place + 1).map(move |other| Lineup::new([one, other]))
        });
        melee.into_iter().chain(duels)
    }

    /// Those of them that have this member in them.
    pub fn lineups_of(&self, warrior: u32) -> Vec<Lineup> {
        if self.rules.melee {
            return self.lineups().collect();
        }
        let others = self.rows.iter().filter(|row| row.warrior != warrior);
        others.map(|other| Lineup::new([warrior, other.warrior])).collect()
    }

    /// Makes a change, and pushes the lowest off a hill that is then over its size.
    ///
    /// The error lists matches that it needs and `known` lacks. With those at hand it may ask for
    /// more, since who is lowest is known only then.
    pub fn decide(&self, change: &Change, known: &Matches) -> Result<Decision, Vec<Lineup>> {
        let together = self.changed(change, known)?;
        let is_over = self.rules.size.is_some_and(|size| together.rows.len() > size as usize);
        let pushed_off = together.rows.last().filter(|_| is_over).map(|lowest| lowest.warrior);
        let mut table = match pushed_off {
            Some(lowest) => {
                together.changed(&Change { joining: vec![], leaving: vec![lowest] }, known)?
            }
            None => together.clone(),
        };
        if change.joining.iter().any(|&challenger| pushed_off != Some(challenger)) {
            let survivors =
                table.rows.iter_mut().filter(|it| !change.joining.contains(&it.warrior));
            survivors.for_each(|row| row.age += 1);
        }
        Ok(Decision { together, pushed_off, table })
    }

    /// A duel hill adds and takes away only the matches of those who come and go, so that a large
    /// one never reads them all. A melee is scored anew.
    fn changed(&self, change: &Change, known: &Matches) -> Result<Self, Vec<Lineup>> {
        let newcomers = change.joining.iter().map(|&warrior| Row { warrior, ..Row::default() });
        let staying = self.rows.iter().filter(|row| !change.leaving.contains(&row.warrior));
        let mut next =
            Self { rules: self.rules.clone(), rows: staying.copied().chain(newcomers).collect() };
        let (added, dropped) = if self.rules.melee {
            next.rows.iter_mut().for_each(|row| (row.points, row.wins, row.losses) = (0, 0, 0));
            (next.lineups().collect(), Vec::new())
        } else {
            (next.lineups_of_any(&change.joining), self.lineups_of_any(&change.leaving))
        };
        let missing = added.iter().chain(&dropped).filter(|lineup| !known.contains_key(lineup));
        let missing: Vec<_> = missing.cloned().collect();
        if !missing.is_empty() {
            return Err(missing);
        }

        let mut rows: BTreeMap<_, _> = next.rows.iter().map(|row| (row.warrior, *row)).collect();
        for (lineups, sign) in [(added, 1), (dropped, -1)] {
            let count = |sum: &mut u64, more: u32| {
                *sum = sum.saturating_add_signed(sign * i64::from(more));
            };
            for lineup in lineups {
                let fought = &known[&lineup];
                for (place, warrior) in lineup.warriors().iter().enumerate() {
                    let Some(row) = rows.get_mut(warrior) else { continue };
                    count(&mut row.points, fought.points[place]);
                    count(&mut row.wins, fought.wins[place]);
                    count(&mut row.losses, fought.losses[place]);
                }
            }
        }
        Ok(Self::new(&self.rules, rows.into_values().collect()))
    }

    fn lineups_of_any(&self, warriors: &[u32]) -> Vec<Lineup> {
        let mut lineups: Vec<_> = warriors.iter().flat_map(|&one| self.lineups_of(one)).collect();
        lineups.sort_unstable();
        lineups.dedup();
        lineups
    }

    fn per_hundred(&self, sum: u64) -> f64 {
        100.0 * sum as f64 / self.rounds_each().max(1) as f64
    }
}

impl Decision {
    /// The table that shows how a challenger fared: the new one, unless it is not in that.
    pub fn table_of(&self, challenger: u32) -> &Table {
        if self.pushed_off == Some(challenger) { &self.together } else { &self.table }
    }
}
