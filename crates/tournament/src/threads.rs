//! The threads that compute, apart from those that serve.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use anyhow::Context;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder, prelude::*};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    Usual,
    /// Pages and the database go first.
    Low,
}

/// Threads start on first use, so that a command that only reads starts none.
pub(crate) struct Threads {
    count: usize,
    priority: Priority,
    pool: OnceLock<Result<ThreadPool, Arc<ThreadPoolBuildError>>>,
}

impl Threads {
    pub(crate) fn new(count: usize, priority: Priority) -> Self {
        Self { count, priority, pool: OnceLock::new() }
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
        self.run(move || items.into_par_iter().with_max_len(1).map(each).collect()).await?
    }

    /// A panic ends no more than this one piece of work.
    pub(crate) async fn run<R: Send + 'static>(
        &self,
        work: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R> {
        let (sender, receiver) = oneshot::channel();
        let pool = self.pool.get_or_init(|| self.start().map_err(Arc::new));
        let pool = pool.as_ref().map_err(Arc::clone).context("cannot start threads")?;
        pool.spawn_fifo(move || {
            if !sender.is_closed()
                && let Ok(result) = catch_unwind(AssertUnwindSafe(work))
            {
                let _ = sender.send(result);
            }
        });
        Ok(receiver.await.context("a thread panicked; see the log")?)
    }

    fn start(&self) -> Result<ThreadPool, ThreadPoolBuildError> {
        let is_low = self.priority == Priority::Low;
        let name = move |number| format!("{}-{number}", if is_low { "fight" } else { "job" });
        let pool = ThreadPoolBuilder::new().num_threads(self.count).thread_name(name);
        let pool = pool.start_handler(move |_| {
            // Only Linux keeps a priority for each thread.
            if is_low && cfg!(target_os = "linux") {
                let _ = rustix::process::nice(5);
            }
        });
        pool.build()
    }
}
