//! One bout: how it went, why it fell as it did, and how to fight it again.

pub mod account;
pub mod debugging;
pub mod replay;

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, routing::get};
use hill::{Bonus, Fighter, Format, Scoring};
use serde::{Deserialize, Serialize};
use store::{BoutId, ReadTx, Revision, StoredBout, WarriorId, site::Card};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use self::account::{Account, SeriesView, Side};
use crate::{
    app::App,
    http::{Error, Path, Query, Rendered, Result, render},
    ranking::RevisionInfo,
    text::count,
};

/// A bout. Every pair in it is in load order.
#[derive(Serialize, ToSchema)]
#[schema(as = Bout)]
struct BoutView {
    id: BoutId,
    run: RevisionInfo,
    day: i32,
    warriors: [Card; 2],
    core_size: u32,
    max_processes: u32,
    /// Null without an '88 warrior.
    bonus: Option<Bonus>,
    /// The series that were begun.
    series: Vec<SeriesView>,
    /// Rounds played, which are fewer than the run's if it stopped early.
    rounds: u32,
    /// Rounds won.
    wins: [u32; 2],
    /// What those count for with the bonus.
    worth: [f64; 2],
    /// Null when both lose.
    #[schema(value_type = Option<i32>)]
    winner: Option<WarriorId>,
    /// The warrior for whom it does not count.
    #[schema(value_type = Option<i32>)]
    filler: Option<WarriorId>,
    /// Why the verdict fell as it did.
    reason: String,
    /// The names of the two load files, which are served under `/load/`.
    load_files: [String; 2],
    #[serde(skip)]
    account: Account,
}

#[derive(Template)]
#[template(path = "bout.html")]
struct BoutPage {
    bout: BoutView,
}

#[derive(Template)]
#[template(path = "replay.html")]
pub struct ReplayPage {
    pub title: String,
    /// The bout's page, which has a route of the same path in the API.
    pub path: String,
    /// What that path needs to name the bout, if anything.
    pub query: String,
    pub run: Option<RevisionInfo>,
    /// Each side's name and page. A side hill's melee has only the warrior that is watched.
    pub warriors: Vec<(String, String)>,
    pub rounds: u32,
    pub round: u32,
}

#[derive(Deserialize)]
pub struct RoundChoice {
    round: Option<u32>,
}

impl ReplayPage {
    pub fn links(warriors: [Card; 2]) -> Vec<(String, String)> {
        warriors.map(|card| (card.name, format!("/warriors/{}", card.id))).into()
    }
}

impl RoundChoice {
    pub fn within(self, rounds: u32) -> Result<u32> {
        let round = self.round.unwrap_or(1);
        Some(round).filter(|it| (1..=rounds).contains(it)).ok_or_else(|| no_round(round, rounds))
    }
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/bouts/{id}", get(page))
        .route("/bouts/{id}/replay", get(replay_page))
        .routes(routes!(bout))
}

async fn page(app: App, Path(id): Path<BoutId>) -> Rendered {
    render(&BoutPage { bout: BoutView::load(&app, id).await? })
}

async fn replay_page(
    app: App,
    Path(id): Path<BoutId>,
    Query(choice): Query<RoundChoice>,
) -> Rendered {
    let BoutView { run, warriors, rounds, .. } = BoutView::load(&app, id).await?;
    let (title, path, query) = (format!("Bout {id}"), format!("/bouts/{id}"), String::new());
    let (round, warriors) = (choice.within(rounds)?, ReplayPage::links(warriors));
    render(&ReplayPage { title, path, query, run: Some(run), warriors, rounds, round })
}

/// A bout, with its verdict explained and the pMARS commands that reproduce it.
#[utoipa::path(get, path = "/api/v1/bouts/{id}", params(("id" = i64, Path)),
    responses((status = 200, body = BoutView, description = "The bout")))]
async fn bout(app: App, Path(id): Path<BoutId>) -> Result<Json<BoutView>> {
    Ok(Json(BoutView::load(&app, id).await?))
}

/// A bout that readers may see.
async fn public_bout(tx: &mut ReadTx, id: BoutId) -> Result<(StoredBout, Revision)> {
    let revision = tx.revision(id.revision()).await?.filter(Revision::is_public);
    let bout = tx.bout(id).await?;
    bout.zip(revision).ok_or_else(|| Error::not_found(format!("there is no bout {id}")))
}

/// A bout that this simulator fights as it was fought, and the code of its warriors.
async fn replayable_bout(tx: &mut ReadTx, id: BoutId) -> Result<(StoredBout, [Fighter; 2])> {
    let (bout, revision) = public_bout(tx, id).await?;
    check_simulator(revision.simulator_version)?;
    let codes = tx.codes(&bout.planned.warriors).await?;
    let pair = bout.planned.warriors.map(|id| codes[&id].fighter.clone());
    Ok((bout, pair))
}

/// Refuses to replay what another version of the simulator has fought.
pub fn check_simulator(version: i32) -> Result<()> {
    if version != hill::SIMULATOR_VERSION as i32 {
        let cause = "another version of the simulator fought this bout, so a replay might differ";
        return Err(tournament::Error::Conflict(cause.to_owned()).into());
    }
    Ok(())
}

fn no_round(round: u32, rounds: u32) -> Error {
    Error::not_found(format!("there is no round {round}; the bout had {}", count(rounds, "round")))
}

impl BoutView {
    async fn load(app: &App, id: BoutId) -> Result<Self> {
        let mut snapshot = app.snapshot().await?;
        let (bout, revision) = public_bout(&mut snapshot.tx, id).await?;
        let cards = snapshot.tx.cards(&bout.planned.warriors).await?.try_into();
        let warriors: [Card; 2] = cards.map_err(|_| Error::fault("a bout's warrior is missing"))?;
        let categories = warriors.each_ref().map(|warrior| warrior.category);
        let scoring =
            Scoring { categories, bonus: bout.result.bonus, scheduled: revision.plan.rules.rounds };
        let sides = warriors.each_ref().map(|warrior| Side {
            name: warrior.name.clone(),
            file: tournament::load_file_name(Some(warrior.id), Format::of(categories)),
            text: None,
        });
        let (winner, replay) = (bout.winner(), Some(format!("/bouts/{id}/replay?round=")));
        let account = Account { bout: bout.result, scoring, sides, replay, site: app.url("") };
        Ok(Self {
            id,
            run: RevisionInfo::load(&mut snapshot, &revision).await?,
            day: bout.planned.day,
            warriors,
            core_size: account.core_size(),
            max_processes: account.bout.max_processes,
            bonus: account.bout.bonus,
            series: account.series(),
            rounds: account.bout.rounds(),
            wins: account.bout.wins(),
            worth: account.worth(),
            winner,
            filler: bout.planned.filler,
            reason: account.reason(),
            load_files: account.sides.each_ref().map(|side| side.file.clone()),
            account,
        })
    }

    fn losses(&self, side: impl Borrow<usize>) -> u32 {
        self.wins[1 - side.borrow()]
    }
}
