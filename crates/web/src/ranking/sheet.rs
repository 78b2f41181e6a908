//! A stretch of the ranking with its stars.

use std::collections::{HashMap, HashSet};

use hill::{DAYS, Layout, Segment};
use serde::Serialize;
use store::{
    BoutId, ReadTx, WarriorId,
    site::{Card, Filter, Line, Order, Window},
};
use style::Style;
use utoipa::ToSchema;

use super::{RevisionChoice, RevisionInfo, public_revision};
use crate::{
    app::Snapshot,
    http::{Page, Paging, Result},
};

const PAGE_SIZE: u32 = 400;
const TOP: u32 = 10;

pub struct Request {
    /// None for the hill as it is now.
    pub run: Option<i32>,
    pub choice: RevisionChoice,
    pub segment: Segment,
    pub filter: Filter,
    pub paging: Paging,
}

/// One page of one segment.
#[derive(Serialize, ToSchema)]
pub struct Sheet {
    pub segment: Segment,
    /// The run whose results are shown; null for the founding order.
    pub run: Option<RevisionInfo>,
    /// Whether the order is the ranking after that run, and not the one that it was fought in.
    pub after_run: bool,
    /// The segment's first and last rank; null if the hill does not reach down to it.
    pub ranks: Option<[u32; 2]>,
    #[serde(flatten)]
    #[schema(inline)]
    pub rows: Page<Row>,
    /// In a ranking after a run, those whom the run took out of this segment. They have no stars.
    pub departed: Vec<Row>,
}

/// One warrior in one run.
#[derive(Clone, Serialize, ToSchema)]
pub struct Row {
    /// Its place in the order of this list.
    pub place: i32,
    pub warrior: Card,
    /// Its style, once the hill has worked that out.
    pub style: Option<Style>,
    /// The place that it fought this run from. `place` and `next_rank` have where it stands after it.
    pub rank: i32,
    /// The segment of that place.
    pub segment: Segment,
    /// Its place in the new ranking, once there is one.
    pub next_rank: Option<i32>,
    pub next_segment: Option<Segment>,
    pub wins: u32,
    pub losses: u32,
    /// Its 15 bouts in order; null for one that is still to be fought.
    pub stars: Vec<Option<Star>>,
}

/// One bout as one of its warriors sees it.
#[derive(Clone, Serialize, ToSchema)]
pub struct Star {
    pub bout: BoutId,
    pub day: i16,
    pub won: bool,
    #[schema(value_type = i32)]
    pub opponent: WarriorId,
    pub opponent_name: String,
}

impl Sheet {
    pub async fn load(snapshot: &mut Snapshot, request: Request) -> Result<Self> {
        let Request { run, choice, segment, filter, paging } = request;
        let (revision, after_run) = match (run, snapshot.live()) {
            (Some(run), _) => (Some(public_revision(snapshot, run, choice).await?), false),
            (None, Some(live)) => (Some(live.clone()), false),
            (None, None) => (snapshot.status.latest.clone(), snapshot.status.latest.is_some()),
        };
        let (order, layout, run) = match &revision {
            None => (Order::Founding, snapshot.layout, None),
            Some(revision) => {
                let order = if after_run { Order::After } else { Order::During };
                let info = RevisionInfo::load(snapshot, revision).await?;
                (order(revision.plan.id), revision.layout(), Some(info))
            }
        };
        let tx = &mut snapshot.tx;
        let ranks = layout.ranks(segment).filter(|ranks| !ranks.is_empty());
        let (mut lines, mut departed) = (Vec::new(), Vec::new());
        if let Some(ranks) = &ranks {
            lines = tx.lines(order, ranks.clone(), Some(filter), paging.window(PAGE_SIZE)).await?;
            if let Order::After(id) = order {
                let lines = tx.departures(id, ranks.clone()).await?;
                let styles = styles_of(tx, &lines).await?;
                let row = |line| Row::new(line, order, layout, &styles, vec![]);
                departed = lines.into_iter().map(row).filter(|row| row.passes(filter)).collect();
            }
        }
        let mut lines = paging.cut(PAGE_SIZE, lines);
        let items = rows(tx, order, layout, std::mem::take(&mut lines.items)).await?;
        Ok(Self {
            segment,
            run,
            after_run,
            ranks: ranks.map(|ranks| [*ranks.start(), *ranks.end()]),
            rows: lines.with(items),
            departed,
        })
    }

    /// The rows in pairs of East and West, each pair with its line's number in the segment.
    pub fn pairs(&self) -> impl Iterator<Item = (i32, &[Row])> {
        let first = self.ranks.map_or(1, |ranks| ranks[0] as i32);
        let line = move |row: &Row| (row.place - first) / 2 + 1;
        self.rows.items.chunk_by(move |a, b| line(a) == line(b)).map(move |it| (line(&it[0]), it))
    }
}

/// The address of a rank on the sheet that shows the hill now.
pub fn sheet_url(layout: Layout, rank: i32) -> String {
    let segment = layout.segment_of(rank as u32);
    let page = match (rank as u32 - 1 - segment as u32 * layout.segment_size) / PAGE_SIZE {
        0 => String::new(),
        before => format!("?page={}", before + 1),
    };
    format!("/segments/{}{page}#r{rank}", segment.name().to_lowercase())
}

/// The first few of an order.
pub async fn top(tx: &mut ReadTx, order: Order, layout: Layout) -> Result<Vec<Row>> {
    let lines = tx.lines(order, 1..=TOP, None, Window { skip: 0, take: TOP.into() }).await?;
    rows(tx, order, layout, lines).await
}

/// Gives lines their styles and stars.
pub async fn rows(
    tx: &mut ReadTx,
    order: Order,
    layout: Layout,
    lines: Vec<Line>,
) -> Result<Vec<Row>> {
    let styles = styles_of(tx, &lines).await?;
    let (Order::During(revision) | Order::After(revision)) = order else {
        let row = |line| Row::new(line, order, layout, &styles, vec![]);
        return Ok(lines.into_iter().map(row).collect());
    };
    let mut indexes: Vec<i32> = lines.iter().flat_map(|line| line.bouts.iter().copied()).collect();
    indexes.sort_unstable();
    indexes.dedup();
    let ids: Vec<_> = indexes.into_iter().map(|index| BoutId::new(revision, index)).collect();
    let meetings = tx.bout_summaries(&ids).await?;
    let met: HashSet<_> = meetings.iter().flat_map(|bout| [bout.first, bout.second]).collect();
    let cards = tx.cards(&Vec::from_iter(met)).await?;
    let names: HashMap<_, _> = cards.into_iter().map(|card| (card.id, card.name)).collect();
    let meetings: HashMap<_, _> = meetings.into_iter().map(|it| (it.id.index(), it)).collect();
    let row = |line: Line| {
        let own = line.warrior.id;
        let star = |index| {
            let bout = meetings.get(index)?;
            let opponent = if bout.first == own { bout.second } else { bout.first };
            let (won, opponent_name) = (bout.winner == Some(own), names.get(&opponent)?.clone());
            Some(Star { bout: bout.id, day: bout.day, won, opponent, opponent_name })
        };
        let stars = line.bouts.iter().map(star).collect();
        Row::new(line, order, layout, &styles, stars)
    };
    Ok(lines.into_iter().map(row).collect())
}

async fn styles_of(tx: &mut ReadTx, lines: &[Line]) -> Result<HashMap<WarriorId, Style>> {
    Ok(tx.styles(&Vec::from_iter(lines.iter().map(|line| line.warrior.id))).await?)
}

impl Row {
    fn new(
        line: Line,
        order: Order,
        layout: Layout,
        styles: &HashMap<WarriorId, Style>,
        stars: Vec<Option<Star>>,
    ) -> Self {
        let Line { warrior, rank, next_rank, .. } = line;
        let so_far = |won| stars.iter().flatten().filter(|star| star.won == won).count() as u32;
        let (wins, losses) = match line.wins {
            Some(wins) => (wins as u32, DAYS - wins as u32),
            None => (so_far(true), so_far(false)),
        };
        let segment_of = |rank: i32| layout.segment_of(rank as u32);
        Self {
            place: next_rank.filter(|_| matches!(order, Order::After(_))).unwrap_or(rank),
            style: styles.get(&warrior.id).copied(),
            warrior,
            rank,
            segment: segment_of(rank),
            next_rank,
            next_segment: next_rank.map(segment_of),
            wins,
            losses,
            stars,
        }
    }

    fn passes(&self, Filter { category, style }: Filter) -> bool {
        category.is_none_or(|it| it == self.warrior.category)
            && style.is_none_or(|it| Some(it) == self.style)
    }

    /// Segments begin at odd ranks, so East is always odd.
    pub fn is_east(&self) -> bool {
        self.place % 2 == 1
    }

    /// Places gained, once that is known.
    pub fn climb(&self) -> Option<i32> {
        self.next_rank.map(|next| self.rank - next)
    }

    /// The segment that the run took it to, if that is another.
    pub fn new_segment(&self) -> Option<Segment> {
        self.next_segment.filter(|&next| next != self.segment)
    }
}
