//! Taking connections. axum's own loop would take any number, and keep a silent one for ever.

use std::{collections::VecDeque, io::Write, net::SocketAddr, pin::pin, time::Duration};

use axum::{Router, extract::ConnectInfo, http::Request, serve::Listener};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpListener,
    task::JoinHandle,
};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tournament::network;

use super::{
    Proxies,
    open_connections::{Busy, OpenConnections, Room, most_in_all},
};

const HEAD_TIMEOUT: Duration = Duration::from_secs(30);
/// Longer than the usual proxies keep an idle connection, so that none is closed as they use it.
const PROXY_HEAD_TIMEOUT: Duration = Duration::from_secs(180);
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);
/// Room for the longest address, and 16 KiB of headers.
const MAX_HEAD_BYTES: usize = 80 << 10;
/// Connections that were told to close, and may still hold a file descriptor. Waiting for each in
/// turn would leave new connections in the backlog while the machine is busy.
const MAX_CLOSING: usize = 40;

const NO_ROOM: &[u8] =
    b"HTTP/1.1 429 Too Many Requests\r\nretry-after: 5\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

#[derive(Clone, Copy)]
struct Peer {
    address: SocketAddr,
    is_proxy: bool,
}

/// Serves `site` until `stop`, and then finishes the replies in hand.
pub async fn accept(
    mut listener: TcpListener,
    site: Router,
    proxies: Proxies,
    stop: CancellationToken,
) {
    let mut open = OpenConnections::<JoinHandle<()>>::new(most_in_all());
    let mut closing = VecDeque::new();
    // Unlike the listener's own `accept`, this one waits out a lack of file descriptors.
    while let Some((stream, address)) =
        stop.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        let (client, is_proxy) = (network(address.ip()), proxies.trusts(address.ip()));
        open.forget(JoinHandle::is_finished);
        match open.make_room(client, is_proxy) {
            Room::Free => {}
            Room::AfterClosing(idle) => {
                idle.abort();
                closing.push_back(idle);
                if closing.len() > MAX_CLOSING
                    && let Some(oldest) = closing.pop_front()
                {
                    let _ = oldest.await;
                }
            }
            Room::None => {
                // A new socket's buffer is empty, so this does not wait for the client.
                let _ = stream.into_std().and_then(|mut stream| stream.write_all(NO_ROOM));
                continue;
            }
        }
        let _ = stream.set_nodelay(true);
        let (peer, busy) = (Peer { address, is_proxy }, Busy::default());
        let task = converse(stream, peer, busy.clone(), site.clone(), stop.clone());
        open.add(client, busy, tokio::spawn(task));
    }
    drop(listener);
    for task in open.into_handles() {
        let _ = task.await;
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite,
    peer: Peer,
    busy: Busy,
    site: Router,
    stop: CancellationToken,
) {
    let site = TowerToHyperService::new(site);
    let answer = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer.address));
        request.extensions_mut().insert(busy.clone());
        site.call(request)
    });
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(WRITE_TIMEOUT));
    let mut http = http1::Builder::new();
    let head_timeout = if peer.is_proxy { PROXY_HEAD_TIMEOUT } else { HEAD_TIMEOUT };
    http.timer(TokioTimer::new()).header_read_timeout(head_timeout).max_buf_size(MAX_HEAD_BYTES);
    // Otherwise hyper may copy a reply, which would then no longer count against its client.
    http.writev(true);
    let mut connection = pin!(http.serve_connection(TokioIo::new(Box::pin(stream)), answer));
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}

#[cfg(test)]
mod tests {
    use axum::routing::get;
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt, DuplexStream},
        time::sleep,
    };

    use super::*;

    fn connect(is_proxy: bool) -> DuplexStream {
        let (client, server) = tokio::io::duplex(1024);
        let peer = Peer { address: ([127, 0, 0, 1], 1).into(), is_proxy };
        let site = Router::new().route("/", get(async || "x".repeat(5000) + "end"));
        tokio::spawn(converse(server, peer, Busy::default(), site, CancellationToken::new()));
        client
    }

    /// That there is an end also shows that an idle connection is closed.
    async fn gets_whole_reply(mut client: DuplexStream) -> bool {
        let mut reply = String::new();
        client.read_to_string(&mut reply).await.unwrap();
        reply.ends_with("end")
    }

    #[tokio::test(start_paused = true)]
    async fn a_requests_head_may_take_30_seconds_and_a_proxys_three_minutes() {
        for (is_proxy, seconds, is_served) in
            [(false, 29, true), (false, 31, false), (true, 179, true), (true, 181, false)]
        {
            let mut client = connect(is_proxy);
            client.write_all(b"GET / HTTP/1.1\r\n").await.unwrap();
            sleep(Duration::from_secs(seconds)).await;
            let _ = client.write_all(b"\r\n").await;
            assert_eq!(gets_whole_reply(client).await, is_served, "{seconds}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_reply_may_go_unread_for_a_minute() {
        for (seconds, is_served) in [(59, true), (61, false)] {
            let mut client = connect(false);
            client.write_all(b"GET / HTTP/1.1\r\n\r\n").await.unwrap();
            sleep(Duration::from_secs(seconds)).await;
            assert_eq!(gets_whole_reply(client).await, is_served);
        }
    }
}
