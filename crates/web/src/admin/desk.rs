//! The admin's first page: how the hill is doing, and the forms that steer it.

use askama::Template;
use axum::{Json, response::Redirect};
use hill::Category;
use serde::{Deserialize, Serialize};
use store::{LoggedAct, Merge, ParkedMail, ParkedMatches, WarriorId, WorkerSeen, jobs::Parked};
use tournament::{Relative, Timer};
use utoipa::ToSchema;

use super::{PAGES, forms::Sent};
use crate::{
    app::App,
    entries::{Queued, queue},
    http::{Query, Rendered, Result, render},
    progress::Activity,
};

const RECENT_ACTS: i64 = 5;

/// How the hill is doing.
#[derive(Serialize, ToSchema)]
pub struct Overview {
    activity: Activity,
    /// What a cancel would give up, such as `run 5` or `rerun 2`.
    under_way: Option<String>,
    timer: Timer,
    /// The speed of the run under way.
    bouts_per_second: Option<f64>,
    workers: Vec<WorkerSeen>,
    queue: Vec<Queued>,
    /// The waiting entries that are near copies of another author's work.
    near_copies: Vec<NearCopy>,
    parked_batches: Vec<Parked>,
    parked_matches: Vec<ParkedMatches>,
    parked_mails: Vec<ParkedMail>,
    /// How many mails wait to be sent.
    outbox: i64,
    /// The spellings of authors' names that are credited to another.
    merges: Vec<Merge>,
}

/// A waiting entry, and the closest warrior of another author that it is a near copy of.
#[derive(Serialize, ToSchema)]
struct NearCopy {
    #[schema(value_type = i32)]
    entry: WarriorId,
    of: Relative,
}

#[derive(Template)]
#[template(path = "admin/desk.html")]
struct Desk {
    hill: Overview,
    acts: Vec<LoggedAct>,
    sent: Sent,
}

/// What a form without JavaScript cannot put into a path.
#[derive(Deserialize)]
pub struct FindQuery {
    run: Option<i32>,
    warrior: Option<WarriorId>,
}

/// Progress, workers, speed, the queue, and what is parked.
#[utoipa::path(get, path = "/status",
    responses((status = 200, body = Overview, description = "How the hill is doing")))]
pub async fn status(app: App) -> Result<Json<Overview>> {
    Ok(Json(load(&app).await?))
}

pub async fn page(app: App, sent: Sent) -> Rendered {
    let hill = load(&app).await?;
    let acts = app.read().await?.admin_log(0, RECENT_ACTS).await?;
    render(&Desk { hill, acts, sent })
}

pub async fn find(Query(wanted): Query<FindQuery>) -> Redirect {
    Redirect::to(&match (wanted.run, wanted.warrior) {
        (Some(run), _) => format!("{PAGES}/runs/{run}/rerun"),
        (_, Some(id)) => format!("{PAGES}/warriors/{id}"),
        _ => PAGES.to_owned(),
    })
}

impl Desk {
    fn parked(&self) -> usize {
        self.hill.parked_batches.len()
            + self.hill.parked_matches.len()
            + self.hill.parked_mails.len()
    }

    fn copied(&self, entry: &WarriorId) -> Option<&Relative> {
        self.hill.near_copies.iter().find(|copy| copy.entry == *entry).map(|copy| &copy.of)
    }
}

async fn load(app: &App) -> Result<Overview> {
    let near_copies = app.tournament.near_copies().await?;
    let mut snapshot = app.snapshot().await?;
    let queue = queue(&mut snapshot).await?;
    let (tx, status) = (&mut snapshot.tx, &snapshot.status);
    Ok(Overview {
        activity: status.into(),
        under_way: status.under_way(),
        timer: status.timer,
        bouts_per_second: status.progress().and_then(|progress| progress.bouts_per_second()),
        workers: tx.workers().await?,
        queue,
        near_copies: near_copies.into_iter().map(|(entry, of)| NearCopy { entry, of }).collect(),
        parked_batches: tx.parked_batches().await?,
        parked_matches: tx.parked_matches().await?,
        parked_mails: tx.parked_mails().await?,
        outbox: tx.outbox_length().await?,
        merges: tx.merges().await?,
    })
}
