//! Lines and messages on a connection, within limits of size and time.

use std::{io, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    time::Instant,
};
use tokio_rustls::TlsAcceptor;

use crate::MAX_MESSAGE_BYTES;

const LONGEST_COMMAND: u64 = 2048;
/// A message that is too large is read to its end, so that the refusal is heard. But not for ever.
const MOST_DISCARDED: usize = 32 * MAX_MESSAGE_BYTES;
/// A whole connection may last this many time-outs, however lively its client is.
const TIMEOUTS_PER_CONNECTION: u32 = 10;

pub(super) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

/// Why a connection ends before its QUIT.
pub(super) enum Hangup {
    Gone,
    /// With these last words.
    Say(&'static str),
}

pub(super) struct Connection {
    stream: BufReader<Box<dyn Stream>>,
    timeout: Duration,
    end: Instant,
}

impl Connection {
    pub fn new(stream: impl Stream + 'static, timeout: Duration) -> Self {
        let end = Instant::now() + timeout * TIMEOUTS_PER_CONNECTION;
        Self { stream: BufReader::new(Box::new(stream)), timeout, end }
    }

    fn deadline(&self) -> Instant {
        self.end.min(Instant::now() + self.timeout)
    }

    pub async fn say(&mut self, reply: &str) -> Result<(), Hangup> {
        within(Instant::now() + self.timeout, async {
            self.stream.write_all(format!("{reply}\r\n").as_bytes()).await?;
            self.stream.flush().await
        })
        .await
        .map_err(|_| Hangup::Gone)
    }

    /// A line with its end, or the first `limit` bytes of a longer one.
    async fn piece(&mut self, limit: u64) -> Result<Vec<u8>, Hangup> {
        let (mut piece, deadline) = (Vec::new(), self.deadline());
        match within(deadline, (&mut self.stream).take(limit).read_until(b'\n', &mut piece)).await?
        {
            length if piece.ends_with(b"\n") || length as u64 == limit => Ok(piece),
            _ => Err(Hangup::Gone),
        }
    }

    pub async fn command(&mut self) -> Result<String, Hangup> {
        let line = self.piece(LONGEST_COMMAND).await?;
        match line.ends_with(b"\n") {
            true => Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned()),
            false => Err(Hangup::Say("500 5.5.2 The line is too long")),
        }
    }

    /// What follows DATA, or nothing if that is too large.
    pub async fn message(&mut self) -> Result<Option<Vec<u8>>, Hangup> {
        let (mut message, mut length) = (Vec::new(), 0);
        let (mut last_two, mut has_crlf) = (*b"\r\n", false);
        loop {
            // Lines come from a buffer, so a million short ones would otherwise hold the thread.
            tokio::task::coop::consume_budget().await;
            let piece = self.piece(64 * 1024).await?;
            let (at_crlf, at_line_start) = (last_two == *b"\r\n", last_two[1] == b'\n');
            // A dot between bare line feeds may be text that a relay passed on, and what follows it
            // must not become commands. It ends only the message of a client that never sends CR.
            if at_crlf && piece == b".\r\n" || at_line_start && !has_crlf && piece == b".\n" {
                return Ok((length <= MAX_MESSAGE_BYTES).then_some(message));
            }
            last_two = piece.last_chunk().copied().unwrap_or([last_two[1], piece[0]]);
            has_crlf |= last_two == *b"\r\n";
            let text = piece.strip_prefix(b".").filter(|_| at_line_start).unwrap_or(&piece);
            length += text.len();
            match length {
                0..=MAX_MESSAGE_BYTES => message.extend(text),
                MOST_DISCARDED.. => return Err(Hangup::Say("552 5.3.4 The message is too large")),
                _ => message = Vec::new(),
            }
        }
    }

    /// What the client sent ahead of the handshake is dropped with the buffer.
    pub async fn start_tls(self, acceptor: TlsAcceptor) -> Result<Self, Hangup> {
        let stream = within(self.deadline(), acceptor.accept(self.stream.into_inner())).await?;
        Ok(Self { stream: BufReader::new(Box::new(stream)), timeout: self.timeout, end: self.end })
    }

    pub async fn close(mut self) {
        let _ = within(Instant::now() + self.timeout, self.stream.shutdown()).await;
    }
}

async fn within<T>(
    deadline: Instant,
    work: impl Future<Output = io::Result<T>>,
) -> Result<T, Hangup> {
    match tokio::time::timeout_at(deadline, work).await {
        Ok(done) => done.map_err(|_| Hangup::Gone),
        Err(_) => Err(Hangup::Say("421 4.4.2 Timed out")),
    }
}
