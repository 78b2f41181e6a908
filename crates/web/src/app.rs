//! What every handler shares.

use std::{convert::Infallible, sync::Arc};

use axum::{extract::FromRequestParts, http::request::Parts};
use hill::Layout;
use store::{ReadTx, Revision, RevisionId};
use tournament::{Status, Tournament};

use crate::{
    Settings,
    accounts::Guesses,
    admin::Outcomes,
    http::{Cache, Error, InHand, Limiter, Result},
    trials::Watched,
};

const SIGN_INS_A_MINUTE: usize = 5;
const RETURNS_A_MINUTE: usize = 10;

/// The site's state. Clones share everything.
#[derive(Clone)]
pub struct App {
    pub tournament: Tournament,
    pub settings: Arc<Settings>,
    pub limiters: Arc<Limiters>,
    pub in_hand: InHand,
    pub cache: Cache,
    pub watched: Watched,
    pub outcomes: Outcomes,
}

pub struct Limiters {
    pub requests: Limiter,
    pub posts: Limiter,
    pub heavy: Limiter,
    /// The admin's.
    pub sign_ins: Limiter,
    pub guesses: Guesses,
    /// Forms that are past another limit, and are still read so that their text can go back.
    pub returns: Limiter,
}

/// The hill at the one moment that a page shows.
pub struct Snapshot {
    pub tx: ReadTx,
    pub status: Status,
    /// The borders of today's ranking, which has no warriors before the founding.
    pub layout: Layout,
}

impl App {
    pub fn new(tournament: Tournament, settings: Settings) -> Self {
        let limits = &settings.limits;
        let limiters = Limiters {
            requests: Limiter::per_minute(limits.requests, "requests from your address"),
            posts: Limiter::per_minute(limits.posts, "posts from your address"),
            heavy: Limiter::per_minute(
                limits.heavy,
                "trials, challenges, replays, autopsies and downloads from your address",
            ),
            sign_ins: Limiter::per_minute(
                SIGN_INS_A_MINUTE,
                "attempts to sign in from your address",
            ),
            guesses: Guesses::new(),
            returns: Limiter::per_minute(RETURNS_A_MINUTE, "refused forms from your address"),
        };
        let (settings, limiters) = (Arc::new(settings), Arc::new(limiters));
        let (in_hand, watched) = Default::default();
        let (cache, outcomes) = (Cache::new(), Outcomes::new());
        Self { tournament, settings, limiters, in_hand, cache, watched, outcomes }
    }

    pub async fn read(&self) -> Result<ReadTx> {
        Ok(self.tournament.read().await?)
    }

    pub async fn snapshot(&self) -> Result<Snapshot> {
        let mut tx = self.read().await?;
        let status = self.tournament.status_in(&mut tx).await?;
        let layout = match &status.latest {
            Some(latest) => latest.layout(),
            None => Layout {
                warriors: tx.count_founders().await? as u32,
                segment_size: self.tournament.settings().rules.segment_size,
            },
        };
        Ok(Snapshot { tx, status, layout })
    }

    /// The full address of a path on this site.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.settings.public_url)
    }
}

impl FromRequestParts<App> for App {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(app.clone())
    }
}

/// It holds a connection, so a handler that does slow work takes none.
impl FromRequestParts<App> for Snapshot {
    type Rejection = Error;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self> {
        app.snapshot().await
    }
}

impl Snapshot {
    /// The revision that gives today's ranking, or none for the founding order.
    pub fn latest(&self) -> Option<RevisionId> {
        self.status.latest.as_ref().map(|latest| latest.plan.id)
    }

    /// The number of the last finished run, or 0.
    pub fn latest_run(&self) -> i32 {
        self.latest().map_or(0, RevisionId::run)
    }

    /// The run that readers can watch. A rerun is never that.
    pub fn live(&self) -> Option<&Revision> {
        self.status.progress().map(|progress| &progress.revision).filter(|it| it.is_public())
    }
}
