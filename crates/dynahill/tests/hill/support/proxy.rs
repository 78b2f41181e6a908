//! A way to a hill's database that can fall silent, as a network does.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream, UnixStream},
    runtime::Runtime,
};

use super::{Hill, wait_for};

/// Which connections fall silent. They stay open on both sides, and pass nothing more.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    ThatConnection,
    /// New connections work, as after a firewall has forgotten the old ones.
    OpenConnections,
    Everything,
}

pub struct Proxy {
    pub url: String,
    state: Arc<State>,
    _runtime: Runtime,
}

#[derive(Default)]
struct State {
    trigger: Mutex<Option<(&'static str, Loss)>>,
    connections: AtomicUsize,
    /// The connections with a lower number are silent.
    silent_below: AtomicUsize,
}

impl Proxy {
    /// It falls silent when `words` are first sent, in either direction.
    pub fn to(hill: &Hill, words: &'static str, loss: Loss) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("postgres://dynahill@{}/postgres", listener.local_addr().unwrap());
        let state = Arc::new(State { trigger: Some((words, loss)).into(), ..State::default() });
        let (shared, socket) = (state.clone(), hill.path("data/postgres/.s.PGSQL.5432"));
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(connect(client, socket.clone(), shared.clone()));
            }
        });
        Self { url, state, _runtime: runtime }
    }

    #[track_caller]
    pub fn wait_for_silence(&self) {
        wait_for("the proxy's words", || {
            self.state.trigger.lock().unwrap().is_none().then_some(())
        });
    }
}

async fn connect(mut client: TcpStream, socket: PathBuf, state: Arc<State>) {
    let number = state.connections.fetch_add(1, Ordering::SeqCst);
    client.set_nodelay(true).unwrap();
    let Ok(mut server) = UnixStream::connect(socket).await else { return };
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let is_silenced = tokio::select! {
        is_silenced = pass(from_client, to_server, number, &state) => is_silenced,
        is_silenced = pass(from_server, to_client, number, &state) => is_silenced,
    };
    if is_silenced {
        std::future::pending().await
    }
}

/// Passes bytes on until the connection ends or falls silent, and says whether it is the latter.
async fn pass(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    number: usize,
    state: &State,
) -> bool {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = from.read(&mut buffer).await.unwrap_or(0);
        let text = String::from_utf8_lossy(&buffer[..length]);
        let fired = state.trigger.lock().unwrap().take_if(|(words, _)| text.contains(*words));
        let below = match fired {
            Some((_, Loss::OpenConnections)) => state.connections.load(Ordering::SeqCst),
            Some((_, Loss::Everything)) => usize::MAX,
            _ => 0,
        };
        if number < state.silent_below.fetch_max(below, Ordering::SeqCst) || fired.is_some() {
            return true;
        }
        if length == 0 || to.write_all(&buffer[..length]).await.is_err() {
            return false;
        }
    }
}
