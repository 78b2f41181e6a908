//! All that is known of one warrior.

use hill::Segment;
use serde::Serialize;
use store::{
    ReadTx, Time, Warrior, WarriorId, WarriorState,
    site::{Card, CareerStep, CategoryRecord, HonourCount, Member, Rival, Window},
};
use style::{Behaviour, Figures, Style, StyleRecord, Trait};
use tournament::Relative;
use utoipa::ToSchema;

use crate::{
    app::{App, Snapshot},
    entries::{Queued, queue},
    http::{Error, Result},
};

const RIVALS: i64 = 6;
const VERSIONS: i64 = 100;

/// A warrior. One that was withdrawn or rejected has an empty name and author, and no texts.
#[derive(Serialize, ToSchema)]
#[schema(as = Warrior)]
pub struct Profile {
    #[serde(flatten)]
    pub card: Card,
    #[schema(value_type = String, format = DateTime)]
    pub entered_at: Time,
    pub texts: Option<Texts>,
    /// Its main way of fighting, once the hill has worked that out.
    pub style: Option<Style>,
    /// What else it does.
    pub traits: Vec<Trait>,
    /// Null for as long as `style` is.
    pub figures: Option<Figures>,
    /// Its place in today's ranking, which is the `next_rank` of the last finished run.
    pub rank: Option<i32>,
    pub segment: Option<Segment>,
    /// The first run that left it at its best rank.
    pub best: Option<CareerStep>,
    /// Its place in the queue, while it waits.
    pub queued: Option<Queued>,
    /// How many runs it has finished.
    pub runs: usize,
    /// Bouts won in them.
    pub wins: i32,
    /// Bouts lost in them, with those that both lost.
    pub losses: i32,
    /// Of those, the bouts in which every round was a tie.
    pub both_lost: i32,
    pub against_categories: Vec<CategoryRecord>,
    /// An opponent that has no style yet is left out, and so is a bout that both lost.
    pub against_styles: Vec<StyleRecord>,
    /// Such as "beats scanners, and loses to papers"; null if no record stands out.
    pub against_styles_in_words: Option<String>,
    /// The opponents that it fares worst against.
    pub nemeses: Vec<Rival>,
    /// The opponents that it fares best against.
    pub prey: Vec<Rival>,
    pub honours: Vec<HonourCount>,
    /// The earlier warriors that it most resembles, the closest first.
    pub relatives: Vec<Relative>,
    /// Its line of versions with itself, the oldest first; empty if it has no others.
    pub versions: Vec<Member>,
    /// The house warriors that it was bred from, the main one first; empty unless the House bred it.
    pub parents: Vec<Card>,
    /// The bred warrior for which the House retired it.
    pub replaced_by: Option<Card>,
}

/// What was published of a warrior.
#[derive(Serialize, ToSchema)]
pub struct Texts {
    /// Its `;author`, if that is not the name which an account has given it.
    pub signed_as: Option<String>,
    pub strategy: String,
    pub evolver: Option<String>,
    /// Its `;url` line, which may be any text.
    pub url: Option<String>,
    pub source: String,
    /// Its code for core 8000, as pMARS and exMARS read it.
    pub load_file: String,
    /// A nano's code for core 80.
    pub nano_load_file: Option<String>,
    pub length: i32,
    pub md5: String,
}

impl Profile {
    /// With its career, and the moment that both are of.
    pub async fn load(app: &App, id: WarriorId) -> Result<(Self, Vec<CareerStep>, Snapshot)> {
        // This may take a while, and so comes before a connection is held.
        let relatives = app.tournament.relatives(id).await?;
        let mut snapshot = app.snapshot().await?;
        let career = snapshot.tx.career(id).await?;
        Ok((Self::read(&mut snapshot, id, &career, relatives).await?, career, snapshot))
    }

    async fn read(
        snapshot: &mut Snapshot,
        id: WarriorId,
        career: &[CareerStep],
        relatives: Vec<Relative>,
    ) -> Result<Self> {
        let warrior =
            snapshot.tx.warrior(id).await?.ok_or_else(|| tournament::Error::no_warrior(id))?;
        let queued = match warrior.state {
            WarriorState::Waiting => queue(snapshot).await?.into_iter().find(|it| it.id == id),
            _ => None,
        };
        let (latest, tx) = (snapshot.latest(), &mut snapshot.tx);
        let (mut card, entered_at) = (Card::from(&warrior), warrior.entered_at);
        let texts = if is_published(&warrior) {
            let (load_file, nano_load_file) = load_files(tx, &warrior).await?;
            let source = source_file(tx, &warrior).await?;
            let Warrior { signed_as, strategy, evolver, url, length, md5, .. } = warrior;
            Some(Texts {
                signed_as,
                strategy,
                evolver,
                url,
                source,
                load_file,
                nano_load_file,
                length,
                md5,
            })
        } else {
            (card.name, card.author, card.verified) = Default::default();
            None
        };
        let (style, traits, figures) = match tx.behaviour(id).await?.filter(|_| texts.is_some()) {
            Some(Behaviour { style, traits, figures }) => (Some(style), traits, Some(figures)),
            None => Default::default(),
        };
        let against_styles = tx.style_records(id).await?;
        let rank = tx.rank(latest, id).await?;
        let against_categories = tx.category_records(id).await?;
        let line = Some(tx.versions(id, VERSIONS).await?).filter(|line| line.len() > 1);
        let whole = Window { skip: 0, take: VERSIONS };
        let mut versions = tx.members(latest, &line.unwrap_or_default(), whole).await?;
        versions.sort_by_key(|version| version.card.id);
        let descent = tx.descent(id).await?;
        Ok(Self {
            card,
            entered_at,
            texts,
            style,
            traits,
            figures,
            rank,
            segment: rank.map(|rank| snapshot.layout.segment_of(rank as u32)),
            best: career.iter().min_by_key(|step| step.next_rank).copied(),
            queued,
            runs: career.len(),
            wins: against_categories.iter().map(|record| record.wins).sum(),
            losses: against_categories.iter().map(|record| record.losses).sum(),
            both_lost: against_categories.iter().map(|record| record.both_lost).sum(),
            against_categories,
            against_styles_in_words: style::in_words(&against_styles),
            against_styles,
            nemeses: tx.nemeses(id, RIVALS).await?,
            prey: tx.prey(id, RIVALS).await?,
            honours: tx.honour_counts(&[id]).await?,
            relatives,
            versions,
            parents: tx.cards(&descent.parents).await?,
            replaced_by: tx.cards(descent.replaced_by.as_slice()).await?.pop(),
        })
    }
}

/// A warrior whose texts may be shown.
pub async fn public(tx: &mut ReadTx, id: WarriorId) -> Result<Warrior> {
    let warrior = tx.warrior(id).await?.ok_or_else(|| tournament::Error::no_warrior(id))?;
    let gone = || Error::not_found(format!("entry {id} has left the queue, and is not published"));
    Some(warrior).filter(is_published).ok_or_else(gone)
}

/// For core 8000, and a nano's for core 80.
pub async fn load_files(tx: &mut ReadTx, warrior: &Warrior) -> Result<(String, Option<String>)> {
    let codes = tx.codes(&[warrior.id]).await?;
    let fighter = &codes[&warrior.id].fighter;
    let Warrior { name, author, .. } = warrior;
    Ok((fighter.load_file(name, author), fighter.nano_load_file(name, author)))
}

/// Release 0.1.0 stored a load file with a bare tag in place of a hidden source.
pub async fn source_file(tx: &mut ReadTx, warrior: &Warrior) -> Result<String> {
    match hill::entry::is_tagged(&warrior.source, warrior.category) {
        true => Ok(warrior.source.clone()),
        false => Ok(load_files(tx, warrior).await?.0),
    }
}

fn is_published(warrior: &Warrior) -> bool {
    !matches!(warrior.state, WarriorState::Withdrawn | WarriorState::Rejected)
}
