//! The one scheduler for all work that clients cause, by the site or by mail.
//!
//! Each kind of work has its own places, so that short jobs never wait for long ones. No client can
//! hold all places of a kind whose jobs may be long.

mod client;
mod turns;

use tokio::sync::Semaphore;

use self::turns::{Shares, Ticket, Turns};
pub use self::{client::*, turns::Turn};
use crate::{
    Result, Tournament,
    threads::{Priority, Threads},
};

/// Nearly every real post and mail is smaller. The caps on connections are bound enough for those.
const SMALL_BODY_BYTES: usize = 64 << 10;

/// Work for the processor, which is done on threads of its own.
#[derive(Clone, Copy)]
pub enum Work {
    /// Assembling a source or reading a mail, which a hostile text can draw out for a second.
    Check,
    /// One slow hash of a password, which takes 19 MB.
    Hash,
    /// Trials, replays and calculations, which give way to all other work.
    Fight,
}

/// What a request holds for a while, and there is only so much of.
#[derive(Clone, Copy)]
pub enum Resource {
    /// Memory for a post or a mail that is large, until it is answered.
    LargeBody,
    /// A database connection to build a page with. Entries and the run always find one beside them.
    Page,
    /// The same, for a reply that reads the whole hill.
    Download,
    /// A database connection to wait for the hill's lock with.
    Change,
}

pub(crate) struct Scheduler {
    work: [(Turns, Threads); 3],
    resources: [Turns; 4],
}

/// One request's right to have jobs done. Long work is cut into jobs, which each wait their turn.
pub struct Jobs<'a> {
    ticket: Ticket,
    threads: &'a Threads,
}

impl Scheduler {
    /// `threads` is how many bouts the process fights at once in a run.
    pub fn new(threads: usize) -> Self {
        // The caps on a client's connections already bound how many of its requests wait.
        const ANY: usize = Semaphore::MAX_PERMITS;
        let work = |places, tickets_each, priority| {
            let shares = Shares { places, places_each: (places / 4).max(1), tickets_each };
            (Turns::new(shares), Threads::new(places, priority))
        };
        let resource =
            |places, places_each| Turns::new(Shares { places, places_each, tickets_each: ANY });
        // Both are in the order of their enums.
        Self {
            work: [
                work(4, ANY, Priority::Usual),
                work(1, ANY, Priority::Usual),
                work(threads.div_ceil(8).max(2), 8, Priority::Low),
            ],
            resources: [resource(ANY, 1), resource(4, 2), resource(2, 1), resource(2, 1)],
        }
    }

    #[cfg(test)]
    pub fn places(&self, work: Work) -> &Semaphore {
        &self.work[work as usize].0.places
    }
}

impl Tournament {
    /// Does one job when its client's turn has come. See [`Tournament::jobs`].
    pub async fn run_job<R: Send + 'static>(
        &self,
        client: &Client,
        work: Work,
        job: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R> {
        self.jobs(client, work)?.run(job).await
    }

    /// A client that has too much waiting gets [`Error::Overloaded`](crate::Error::Overloaded).
    pub fn jobs(&self, client: &Client, work: Work) -> Result<Jobs<'_>> {
        let (turns, threads) = &self.scheduler.work[work as usize];
        Ok(Jobs { ticket: turns.ticket(client)?, threads })
    }

    /// Waits until it is this client's turn to hold the resource.
    pub async fn turn(&self, client: &Client, resource: Resource) -> Result<Turn> {
        self.scheduler.resources[resource as usize].ticket(client)?.turn().await
    }

    /// The turn that a post or a mail of this length needs, if any.
    pub async fn turn_for_body(&self, client: &Client, length: usize) -> Result<Option<Turn>> {
        if length <= SMALL_BODY_BYTES {
            return Ok(None);
        }
        self.turn(client, Resource::LargeBody).await.map(Some)
    }
}

impl Jobs<'_> {
    /// A job that has begun keeps its place to its end, even if its client has gone.
    pub async fn run<R: Send + 'static>(
        &self,
        job: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R> {
        let turn = self.ticket.turn().await?;
        self.threads.run(move || (job(), turn).0).await
    }
}
