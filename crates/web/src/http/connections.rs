//! Taking connections. axum's own loop would keep a silent one for ever.

use std::{net::SocketAddr, pin::pin, time::Duration};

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
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

/// Longer than the usual proxies keep an idle connection, so that none is closed as they use it.
const HEAD_TIMEOUT: Duration = Duration::from_secs(180);

/// Serves `site` until `stop`, and then finishes the replies in hand.
pub async fn accept(mut listener: TcpListener, site: Router, stop: CancellationToken) {
    let mut connections = JoinSet::new();
    // Unlike the listener's own `accept`, this one waits out a lack of file descriptors.
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        let _ = stream.set_nodelay(true);
        connections.spawn(converse(stream, peer, site.clone(), stop.clone()));
        while connections.try_join_next().is_some() {}
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    peer: SocketAddr,
    site: Router,
    stop: CancellationToken,
) {
    let site = TowerToHyperService::new(site);
    let answer = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        site.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), answer));
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_requests_head_may_take_three_minutes() {
        for (seconds, expected) in [(179, "HTTP/1.1 404 Not Found"), (181, "")] {
            let (mut client, server) = tokio::io::duplex(1024);
            let peer = SocketAddr::from(([127, 0, 0, 1], 1));
            tokio::spawn(converse(server, peer, Router::new(), CancellationToken::new()));
            client.write_all(b"GET / HTTP/1.1\r\n").await.unwrap();
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            let _ = client.write_all(b"\r\n").await;
            // The reply's end shows that an idle connection is closed too.
            let mut reply = String::new();
            client.read_to_string(&mut reply).await.unwrap();
            assert_eq!(reply.lines().next().unwrap_or_default(), expected);
        }
    }
}
