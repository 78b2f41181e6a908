//! A side hill's table, and how a challenger fared, as every door shows them.

use std::collections::HashMap;

use hill::side::{Lineup, Match, Matches, Rules, Table};
use serde::{Deserialize, Serialize};
use store::{ReadTx, SideCard, SideHill, WarriorId};
use style::Style;

use crate::Result;

/// One line of a side hill's table.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct SideStanding {
    /// From 1.
    pub rank: u32,
    /// Its number on this hill. Only the warrior of a test has none.
    #[schema(value_type = Option<i32>)]
    pub warrior: Option<WarriorId>,
    pub name: String,
    pub author: String,
    /// Whether that is its account, or really The House.
    pub verified: bool,
    /// Null until it is worked out.
    pub style: Option<Style>,
    /// Points per 100 rounds, as the mean over its matches.
    pub score: f64,
    /// The percentage of its rounds that it alone survived.
    pub wins: f64,
    /// The percentage in which it died.
    pub losses: f64,
    /// The percentage that it survived with others.
    pub ties: f64,
    /// The successful challenges that it has survived.
    pub age: u32,
    /// The earliest other member with the same code, which only a contest can have.
    #[schema(value_type = Option<i32>)]
    pub twin: Option<WarriorId>,
}

/// How a challenger fared.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct SideResult {
    /// From 1.
    pub rank: u32,
    pub score: f64,
    /// Whether that is enough to join the hill.
    pub stays: bool,
    /// The name of the member that it pushes off.
    pub pushed_off: Option<String>,
    /// Its duels, the best result first. A melee has none.
    pub duels: Vec<Duel>,
    /// The table with it, or for a challenge that is past, the table of today.
    pub table: Vec<SideStanding>,
}

/// A match of two, as one of them sees it.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = SideDuel)]
pub struct Duel {
    #[schema(value_type = i32)]
    pub opponent: WarriorId,
    /// The opponent's.
    pub name: String,
    /// Rounds won.
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
    /// Points per 100 rounds.
    pub score: f64,
    /// What pMARS plays it with. The later entry is loaded first.
    pub pmars_options: String,
}

/// The members of a table, and the twin of each that has one.
pub(super) struct Members(HashMap<WarriorId, (SideCard, Option<WarriorId>)>);

impl Duel {
    /// Nothing, if it is no duel of this warrior's. The opponent's name is left empty.
    pub fn of(rules: &Rules, own: u32, (lineup, fought): (&Lineup, &Match)) -> Option<Self> {
        let side = lineup.warriors().iter().position(|&it| it == own).filter(|_| !rules.melee)?;
        let (wins, losses) = (fought.wins[side], fought.losses[side]);
        Some(Self {
            opponent: lineup.warriors()[1 - side].into(),
            name: String::new(),
            wins,
            losses,
            ties: rules.rounds.saturating_sub(wins + losses),
            score: 100.0 * f64::from(fought.points[side]) / f64::from(rules.rounds),
            pmars_options: rules.pmars_options(fought.position_seed),
        })
    }
}

impl Members {
    pub async fn load(tx: &mut ReadTx, hill: &SideHill) -> Result<Self> {
        Ok(Self(tx.side_members(hill.id).await?.into_iter().map(|it| (it.0.id, it)).collect()))
    }

    /// A row that is no member's has no number, name or author.
    pub fn standings(&self, table: &Table) -> Vec<SideStanding> {
        let standing = |(rank, row): (u32, &hill::side::Row)| {
            let (card, twin) = self.0.get(&row.warrior.into()).map(|it| (&it.0, it.1)).unzip();
            let [wins, losses, ties] = table.shares(row);
            SideStanding {
                rank,
                warrior: card.map(|card| card.id),
                name: card.map(|card| card.name.clone()).unwrap_or_default(),
                author: card.map(|card| card.author.clone()).unwrap_or_default(),
                verified: card.is_some_and(|card| card.verified),
                style: card.and_then(|card| card.style),
                score: table.score(row),
                wins,
                losses,
                ties,
                age: row.age,
                twin: twin.flatten(),
            }
        };
        (1..).zip(table.rows()).map(standing).collect()
    }
}

/// A hill's table, and its lines.
pub async fn side_standings(
    tx: &mut ReadTx,
    hill: &SideHill,
) -> Result<(Table, Vec<SideStanding>)> {
    let table = tx.side_table(hill).await?;
    let standings = Members::load(tx, hill).await?.standings(&table);
    Ok((table, standings))
}

/// How a warrior's challenge went, once it is decided.
pub async fn side_result(
    tx: &mut ReadTx,
    hill: &SideHill,
    id: WarriorId,
) -> Result<Option<SideResult>> {
    let Some(event) = tx.challenge_of(hill.id, id).await? else { return Ok(None) };
    let pushed_off = match event.pushed_off.filter(|&lowest| lowest != id) {
        Some(lowest) => tx.side_card(hill.id, lowest).await?.map(|card| card.name),
        None => None,
    };
    let lineups =
        if hill.rules.melee { Vec::new() } else { tx.lineups_led_by(hill.id, id).await? };
    let matches = tx.side_matches(hill.id, &lineups).await?;
    Ok(Some(SideResult {
        rank: event.rank.unwrap_or_default() as u32,
        score: event.score.unwrap_or_default(),
        stays: event.pushed_off != Some(id),
        pushed_off,
        duels: duels(tx, hill, id.number(), &matches).await?,
        table: side_standings(tx, hill).await?.1,
    }))
}

/// Those of these matches that are duels of one warrior, the best result first.
pub async fn duels(
    tx: &mut ReadTx,
    hill: &SideHill,
    own: u32,
    matches: &Matches,
) -> Result<Vec<Duel>> {
    let duel = |fought| Duel::of(&hill.rules, own, fought);
    let mut duels: Vec<_> = matches.iter().filter_map(duel).collect();
    duels.sort_by(|one, other| {
        other.score.total_cmp(&one.score).then(one.opponent.cmp(&other.opponent))
    });
    let opponents: Vec<_> = duels.iter().map(|duel| duel.opponent).collect();
    let mut cards = tx.side_cards(hill.id, &opponents).await?;
    for duel in &mut duels {
        duel.name = cards.remove(&duel.opponent).map(|card| card.name).unwrap_or_default();
    }
    Ok(duels)
}

/// The first lines of a table as plain text, for a mail or a terminal.
pub fn table_in_text(table: &[SideStanding], most: usize) -> String {
    let plain = |text: &str| text.replace(char::is_control, " ");
    let mut text =
        format!("Rank  {:>11}  {:24}  {:16}   Score  Age\n", "%W/ %L/ %T", "Name", "Author");
    for SideStanding { rank, name, author, score, wins, losses, ties, age, .. } in
        table.iter().take(most)
    {
        let (name, author) = (plain(name), plain(author));
        text += &format!(
            "{rank:4}  {wins:3.0}/{losses:3.0}/{ties:3.0}  {name:24.24}  {author:16.16}  {score:6.1}  {age:3}\n"
        );
    }
    if table.len() > most {
        text += &format!("      and {} more\n", table.len() - most);
    }
    text
}
