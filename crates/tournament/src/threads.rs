//! The threads that fight, apart from those that serve.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use anyhow::Context;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder, prelude::*};
use tokio::sync::{Semaphore, oneshot};
use tokio_util::sync::CancellationToken;

use crate::{Error, Result, Tournament};

/// Trials and replays that may run or wait at once.
const SIDE_QUEUE: usize = 8;

type Pool = Result<ThreadPool, Arc<ThreadPoolBuildError>>;

/// Threads start on first use, so that a command that only reads starts none.
pub(crate) struct Threads {
    count: usize,
    main: OnceLock<Pool>,
    side: OnceLock<Pool>,
    side_places: Arc<Semaphore>,
}

impl Threads {
    pub(crate) fn new(count: usize) -> Self {
        let side_places = Arc::new(Semaphore::new(SIDE_QUEUE));
        Self { count, main: OnceLock::new(), side: OnceLock::new(), side_places }
    }

    /// Does `work` for each item on all threads, and keeps the order. Dropping the future stops it.
    pub(crate) async fn map<T: Send + 'static, R: Send + 'static>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<R> + Send + Sync + 'static,
    ) -> Result<Vec<R>> {
        let dropped = CancellationToken::new();
        let _guard = dropped.clone().drop_guard();
        let each =
            move |item| if dropped.is_cancelled() { Err(Error::Overloaded) } else { work(item) };
        // Bouts differ a thousandfold in length, so each is its own unit of work.
        let all = move || items.into_par_iter().with_max_len(1).map(each).collect();
        run(self.main.get_or_init(|| start(self.count)), all).await?
    }
}

impl Tournament {
    /// Runs a visitor's work, such as a trial or a replay, on a small share of the machine.
    /// It is refused with [`Error::Overloaded`] when too much is waiting.
    pub async fn run_side_job<R: Send + 'static>(
        &self,
        work: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R> {
        let Threads { count, side, side_places, .. } = &*self.threads;
        let place = side_places.clone().try_acquire_owned().map_err(|_| Error::Overloaded)?;
        run(side.get_or_init(|| start(count.div_ceil(8))), move || (work(), place).0).await
    }
}

fn start(threads: usize) -> Pool {
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|n| format!("fight-{n}"));
    let pool = pool.start_handler(|_| {
        // Pages and the database go first. Only Linux keeps a priority for each thread.
        if cfg!(target_os = "linux") {
            let _ = rustix::process::nice(5);
        }
    });
    pool.build().map_err(Arc::new)
}

async fn run<R: Send + 'static>(
    pool: &Pool,
    work: impl FnOnce() -> R + Send + 'static,
) -> Result<R> {
    let (sender, receiver) = oneshot::channel();
    let pool = pool.as_ref().map_err(Arc::clone).context("cannot start the fighting threads")?;
    pool.spawn_fifo(move || {
        if !sender.is_closed()
            && let Ok(result) = catch_unwind(AssertUnwindSafe(work))
        {
            let _ = sender.send(result);
        }
    });
    Ok(receiver.await.context("a fighting thread panicked; see the log")?)
}
