//! A client of the site and the mail, with an address of its own on this machine.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpSocket, TcpStream},
};

#[derive(Clone, Copy)]
pub struct Client {
    pub address: Ipv4Addr,
    pub site: SocketAddr,
    pub mail: SocketAddr,
}

impl Client {
    pub async fn connect(self, to: SocketAddr) -> io::Result<TcpStream> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((self.address, 0).into())?;
        socket.connect(to).await
    }

    /// A reply's status and body. A request with a body is a POST.
    pub async fn ask(self, path: &str, body: &str) -> io::Result<(u16, String)> {
        self.ask_as(None, path, body).await
    }

    async fn ask_as(
        self,
        token: Option<&str>,
        path: &str,
        body: &str,
    ) -> io::Result<(u16, String)> {
        let mut stream = self.connect(self.site).await?;
        let (method, length) = (if body.is_empty() { "GET" } else { "POST" }, body.len());
        let mut head = format!("{method} {path} HTTP/1.0\r\ncontent-length: {length}\r\n");
        head.extend(token.map(|token| format!("authorization: Bearer {token}\r\n")));
        if !path.starts_with("/api/") {
            head += "content-type: application/x-www-form-urlencoded\r\n";
        }
        let request = format!("{head}\r\n{body}");
        stream.write_all(request.as_bytes()).await?;
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).await?;
        let reply = String::from_utf8_lossy(&reply);
        let (head, body) = reply.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok((head[9..12].parse().map_err(io::Error::other)?, body.to_owned()))
    }

    /// Enters a source, and returns its number and key.
    pub async fn enter(self, source: &str) -> io::Result<(u64, String)> {
        self.enter_as(None, source).await
    }

    pub async fn enter_as(self, token: Option<&str>, source: &str) -> io::Result<(u64, String)> {
        let (status, body) = self.ask_as(token, "/api/v1/entries", source).await?;
        let receipt: serde_json::Value = serde_json::from_str(&body)?;
        let entered = receipt["id"].as_u64().zip(receipt["key"].as_str().map(str::to_owned));
        entered.ok_or_else(|| io::Error::other(format!("{status}: {:.200}", receipt["message"])))
    }

    /// Makes an account, and returns its token.
    pub async fn sign_up(self, name: &str, password: &str) -> io::Result<String> {
        let fields = serde_json::json!({"name": name, "password": password}).to_string();
        let (status, body) = self.ask("/api/v1/accounts", &fields).await?;
        let account: serde_json::Value = serde_json::from_str(&body)?;
        let token = account["token"].as_str().map(str::to_owned);
        token.ok_or_else(|| io::Error::other(format!("{status}: {:.200}", account["message"])))
    }

    pub async fn sign_in(self, name: &str, password: &str) -> io::Result<()> {
        match self.ask("/account/sign-in", &format!("name={name}&password={password}")).await? {
            (303, _) => Ok(()),
            (status, _) => Err(io::Error::other(format!("signing in gave {status}"))),
        }
    }

    pub async fn withdraw(self, (id, key): (u64, String)) -> io::Result<()> {
        let path = format!("/api/v1/warriors/{id}/retire");
        self.ask(&path, &format!("{{\"key\": \"{key}\"}}")).await.map(drop)
    }

    /// Delivers a mail by SMTP. `id` tells it from others with the same text.
    pub async fn send(self, sender: &str, id: u32, text: &str) -> io::Result<()> {
        let head = format!("From: {sender}\nSubject: DynaHill\nMessage-ID: <{id}@example.org>");
        let message = format!("{head}\n\n{text}\n.").replace('\n', "\r\n");
        let from = format!("MAIL FROM:<{sender}>");
        let mut stream = BufReader::new(self.connect(self.mail).await?);
        for line in ["HELO bench", &from, "RCPT TO:<dynahill@localhost>", "DATA", &message, "QUIT"]
        {
            let mut reply = String::new();
            stream.read_line(&mut reply).await?;
            if !reply.starts_with(['2', '3']) {
                return Err(io::Error::other(reply));
            }
            stream.write_all(format!("{line}\r\n").as_bytes()).await?;
        }
        Ok(())
    }
}
