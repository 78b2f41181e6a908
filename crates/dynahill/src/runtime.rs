//! What every command on a hill begins and ends with.

use std::{io, net::SocketAddr, time::Duration};

use anyhow::{Context, Result, bail};
use store::IfMissing;
use tokio::{
    net::{TcpListener, TcpSocket},
    signal::unix::{SignalKind, signal},
};
use tokio_util::sync::CancellationToken;
use tournament::{Error, Tournament};

use crate::settings::{Flags, Settings};

/// After a signal, work in hand gets this long. With the cluster's stop it stays under 10 seconds.
const GRACE: Duration = Duration::from_secs(4);

/// The exit code of a command that a signal stopped while it fought.
pub const INTERRUPTED: u8 = 130;

/// Runs async work to its end, and then lets go of the database.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new().context("cannot start the program's threads")?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(Duration::from_secs(5));
    outcome
}

/// Listens with a long backlog. One client's burst overflows the usual 128, and then every other
/// client's connection is a second late.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Connects to the hill that the settings name.
pub async fn open(settings: &Settings, if_missing: IfMissing) -> Result<Tournament> {
    match Tournament::open(&settings.location, if_missing, settings.tournament.clone()).await {
        Err(Error::Store(error @ store::Error::File { .. })) => {
            bail!("{error}; the setting `data` names the data folder")
        }
        opened => Ok(opened?),
    }
}

/// Runs a short command on the hill that the flags lead to.
pub fn with_hill<T>(
    flags: &Flags,
    if_missing: IfMissing,
    work: impl AsyncFnOnce(Tournament) -> Result<T>,
) -> Result<T> {
    let settings = flags.load()?;
    settings.logging.quieter().start();
    block_on(async { work(open(&settings, if_missing).await?).await })
}

/// Holds a conductor and a worker until `watch` ends. It gives nothing if `stop` comes first.
pub async fn fight_during<T>(
    tournament: &Tournament,
    stop: &CancellationToken,
    watch: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    let watching = async {
        let _guard = stop.drop_guard_ref();
        stop.run_until_cancelled(watch).await.transpose()
    };
    tokio::join!(watching, tournament.conduct(stop.clone())).0
}

/// Runs `work` with a token that SIGTERM or Ctrl-C cancels. Work that outstays its grace is
/// dropped, which loses nothing: whatever was acknowledged has been committed.
pub async fn until_signal<T>(
    work: impl AsyncFnOnce(CancellationToken) -> Result<T>,
) -> Result<Option<T>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let stop = CancellationToken::new();
    let overdue = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            () = stop.cancelled() => {}
        }
        tracing::info!("stopping");
        stop.cancel();
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        outcome = work(stop.clone()) => outcome.map(Some),
        () = overdue => Ok(None),
    }
}
