//! A warrior's bouts: those of one run, and those against one opponent.

use askama::Template;
use axum::{Json, response::Response, routing::get};
use hill::Segment;
use serde::{Deserialize, Serialize};
use store::{
    BoutId, ReadTx, StoredBout, WarriorId,
    site::{Card, CareerStep},
};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Meeting, OpponentQuery, choose_opponent, profile::public};
use crate::{
    app::{App, Snapshot},
    http::{Error, Page, Paging, Path, Query, Rendered, Result, render},
    ranking::{RevisionChoice, public_revision, sheet_url},
};

const PAGE_SIZE: u32 = 50;

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RunChoice {
    /// By default the last that it has taken part in, which may be under way.
    run: Option<i32>,
}

/// One warrior's run.
#[derive(Serialize, ToSchema)]
pub struct RunOfWarrior {
    pub run: i32,
    /// The place that it fought from in this run, which is not its rank today.
    pub rank: i32,
    pub segment: Segment,
    /// Null while the run is under way.
    pub next_rank: Option<i32>,
    pub wins: usize,
    pub losses: usize,
    /// Those that count for it and have been fought.
    pub bouts: Vec<OwnBout>,
    #[serde(skip)]
    pub sheet_url: String,
}

/// A bout as one of its warriors sees it.
#[derive(Serialize, ToSchema)]
pub struct OwnBout {
    pub id: BoutId,
    pub run: i32,
    pub day: i32,
    pub opponent: Card,
    /// Whether the verdict is a victory.
    pub won: bool,
    /// Whether every round was a tie, which is a defeat for both.
    pub both_lost: bool,
    /// False if it fought as the filler.
    pub counts: bool,
    /// Rounds won.
    pub wins: u32,
    /// Rounds lost.
    pub losses: u32,
    /// Rounds tied.
    pub ties: u32,
}

/// All finished runs' bouts between two warriors, as the first sees them.
#[derive(Serialize, ToSchema)]
struct HeadToHead {
    warrior: Card,
    opponent: Card,
    /// Victories that counted for it.
    wins: i32,
    /// The opponent's victories, in the bouts that counted for the first.
    losses: i32,
    /// The bouts in which every round was a tie. They are among neither's wins or losses here.
    both_lost: i32,
    #[serde(flatten)]
    #[schema(inline)]
    bouts: Page<OwnBout>,
}

#[derive(Template)]
#[template(path = "versus.html")]
struct VersusPage {
    pair: HeadToHead,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/warriors/{id}/versus", get(choose))
        .route("/warriors/{id}/versus/{opponent}", get(versus_page))
        .routes(routes!(bouts))
        .routes(routes!(versus))
}

impl RunOfWarrior {
    /// Nothing, if no run is chosen and it has had none.
    pub async fn load(
        snapshot: &mut Snapshot,
        id: WarriorId,
        choice: RunChoice,
        career: &[CareerStep],
    ) -> Result<Option<Self>> {
        if let Some(run) = choice.run {
            let absent = || Error::not_found(format!("warrior {id} had no part in run {run}"));
            return Self::in_run(snapshot, id, run).await?.ok_or_else(absent).map(Some);
        }
        let live = snapshot.live().map(|live| live.plan.id.run());
        for run in live.into_iter().chain(career.last().map(|step| step.run)) {
            if let Some(found) = Self::in_run(snapshot, id, run).await? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    async fn in_run(snapshot: &mut Snapshot, id: WarriorId, run: i32) -> Result<Option<Self>> {
        let revision = public_revision(snapshot, run, RevisionChoice::default()).await?;
        let tx = &mut snapshot.tx;
        let Some(line) = tx.lines_of(revision.plan.id, &[id]).await?.pop() else { return Ok(None) };
        let ids: Vec<_> = line.bouts.iter().map(|&at| BoutId::new(revision.plan.id, at)).collect();
        let stored = tx.bouts_among(&ids).await?;
        let bouts = own_bouts(tx, id, stored).await?;
        let wins = bouts.iter().filter(|bout| bout.won).count();
        let (rank, next_rank, losses) = (line.rank, line.next_rank, bouts.len() - wins);
        let segment = revision.layout().segment_of(rank as u32);
        let sheet_url = format!("/runs/{run}{}", sheet_url(revision.layout(), rank));
        Ok(Some(Self { run, rank, segment, next_rank, wins, losses, bouts, sheet_url }))
    }
}

async fn own_bouts(tx: &mut ReadTx, id: WarriorId, bouts: Vec<StoredBout>) -> Result<Vec<OwnBout>> {
    let side = |bout: &StoredBout| usize::from(bout.planned.warriors[1] == id);
    let opponents: Vec<_> =
        bouts.iter().map(|bout| bout.planned.warriors[1 - side(bout)]).collect();
    let own = bouts.iter().zip(tx.cards(&opponents).await?).map(|(bout, opponent)| {
        let (wins, losses) = (bout.result.wins()[side(bout)], bout.result.wins()[1 - side(bout)]);
        OwnBout {
            id: bout.id,
            run: bout.id.revision().run(),
            day: bout.planned.day,
            opponent,
            won: bout.winner() == Some(id),
            both_lost: bout.winner().is_none(),
            counts: bout.planned.filler != Some(id),
            wins,
            losses,
            ties: bout.result.rounds() - wins - losses,
        }
    });
    Ok(own.collect())
}

impl HeadToHead {
    async fn load(app: &App, (id, other): (WarriorId, WarriorId), paging: Paging) -> Result<Self> {
        let mut tx = app.read().await?;
        let warrior = Card::from(&public(&mut tx, id).await?);
        let opponent = Card::from(&public(&mut tx, other).await?);
        let record = tx.rival(id, other).await?.map(|it| [it.wins, it.losses, it.both_lost]);
        let [wins, losses, both_lost] = record.unwrap_or_default();
        let stored = tx.bouts_between([id, other], paging.window(PAGE_SIZE)).await?;
        let bouts = paging.cut(PAGE_SIZE, own_bouts(&mut tx, id, stored).await?);
        Ok(Self { warrior, opponent, wins, losses, both_lost, bouts })
    }
}

async fn versus_page(
    app: App,
    Path(ids): Path<(WarriorId, WarriorId)>,
    paging: Paging,
) -> Rendered {
    render(&VersusPage { pair: HeadToHead::load(&app, ids, paging).await? })
}

async fn choose(
    app: App,
    Path(id): Path<WarriorId>,
    Query(words): Query<OpponentQuery>,
    paging: Paging,
) -> Result<Response> {
    choose_opponent(&app, Meeting::HeadToHead, id, words, paging).await
}

/// A warrior's bouts in one run.
#[utoipa::path(get, path = "/api/v1/warriors/{id}/bouts", params(("id" = i32, Path), RunChoice),
    responses((status = 200, body = RunOfWarrior, description = "Its run")))]
async fn bouts(
    mut snapshot: Snapshot,
    Path(id): Path<WarriorId>,
    Query(choice): Query<RunChoice>,
) -> Result<Json<RunOfWarrior>> {
    public(&mut snapshot.tx, id).await?;
    let career = snapshot.tx.career(id).await?;
    let run = RunOfWarrior::load(&mut snapshot, id, choice, &career).await?;
    run.map(Json).ok_or_else(|| Error::not_found(format!("warrior {id} has not fought yet")))
}

/// The bouts between two warriors, the latest first.
#[utoipa::path(get, path = "/api/v1/warriors/{id}/versus/{opponent}",
    params(("id" = i32, Path), ("opponent" = i32, Path), Paging),
    responses((status = 200, body = HeadToHead, description = "Their record, and a page of bouts")))]
async fn versus(
    app: App,
    Path(ids): Path<(WarriorId, WarriorId)>,
    paging: Paging,
) -> Result<Json<HeadToHead>> {
    Ok(Json(HeadToHead::load(&app, ids, paging).await?))
}
