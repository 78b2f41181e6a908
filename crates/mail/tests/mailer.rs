//! The limits that need a database, from just inside and just outside.

use std::{
    net::SocketAddr,
    path::Path,
    process::Command,
    sync::{Arc, mpsc},
    time::Duration,
};

use futures_util::FutureExt;
use mail::{Inbox, Mailer, Remote, Settings, Trust};
use store::{IfMissing, Location, MailKind, Store};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    task, time,
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};
use tokio_util::sync::CancellationToken;
use tournament::{Delivery, Tournament};

const HEAD: &str = "From: author@example.org\nSubject: DynaHill\n";
const ENVELOPE: &str = "HELO test\r\nMAIL FROM:<author@example.org>\r\n";
const RECIPIENT: &str = "RCPT TO:<hill@example.org>\r\n";

/// An empty hill that listens for mail.
struct Hill {
    mailer: Mailer,
    tournament: Tournament,
    listener: SocketAddr,
    /// Its relay and its mailbox, which never say a word.
    silent: TcpListener,
    /// For looking behind the answers, and for doing damage.
    store: Store,
    _data: TempDir,
}

async fn new_hill() -> Hill {
    hill_that_trusts(Trust::default()).await
}

async fn hill_that_trusts(trust: Trust) -> Hill {
    let (data, rules) = (tempfile::tempdir().unwrap(), hill::Rules::default());
    let location = Location::Private(data.path().into());
    let hill = tournament::Settings { rules, ..Default::default() };
    let tournament = Tournament::open(&location, IfMissing::Create, hill).await.unwrap();
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let place = silent.local_addr().unwrap();
    let settings = Settings {
        addresses: vec!["hill@example.org".parse().unwrap()],
        public_url: "http://localhost".to_owned(),
        lmtp: false,
        identity: None,
        client_timeout: Duration::from_secs(3600),
        mailbox: Some(Remote::mailbox(&format!("imap://user:word@{place}")).unwrap()),
        poll_interval: Duration::from_secs(3600),
        relay: Some(Remote::relay(&format!("smtp://{place}")).unwrap()),
        folder: data.path().join("outbox"),
        postmaster_folder: data.path().join("postmaster"),
        postmaster: None,
        trust,
        daily_cap: 50,
    };
    let mailer = Mailer::new(tournament.clone(), settings);
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, listening) = (listener.local_addr().unwrap(), mailer.clone());
    tokio::spawn(async move { listening.listen(listener).await });
    #[expect(clippy::disallowed_methods, reason = "the tests write behind the tournament's back")]
    let store = Store::open(&location, IfMissing::Fail).await.unwrap();
    Hill { mailer, tournament, listener: address, silent, store, _data: data }
}

/// Stops the clock. While a blocking task runs it moves only when it is told to, so one runs for
/// as long as the result lives.
fn pause_clock() -> mpsc::Sender<()> {
    let (guard, dropped) = mpsc::channel();
    task::spawn_blocking(move || dropped.recv_timeout(Duration::from_secs(180)));
    time::pause();
    guard
}

/// A valid entry. Each `step` gives other code.
fn warrior(step: usize) -> String {
    format!(";redcode-94\n;name Same\n;author Test Author\n;assert 1\nmov 0, {step}\nend\n")
}

/// How many rows a statement finds or changes.
async fn rows(hill: &Hill, sql: &str) -> u64 {
    let query = sqlx::raw_sql(sqlx::AssertSqlSafe(sql.to_owned()));
    query.execute(hill.store.pool()).await.unwrap().rows_affected()
}

async fn receive(hill: &Hill, body: &str) {
    hill.mailer.receive(format!("{HEAD}\n{body}").into()).await.unwrap();
}

/// The text of the answer to a message, which counts as a new one.
async fn ask(hill: &Hill, body: &str) -> String {
    receive(hill, body).await;
    let mut text = String::new();
    let read = async |mail| {
        text = String::from_utf8(hill.mailer.compose(&mail).await?.unwrap().formatted()).unwrap();
        Ok(Delivery::Dropped)
    };
    assert!(hill.tournament.send_next_mail(1, read).await.unwrap());
    rows(hill, "DELETE FROM handled_messages").await;
    text
}

/// Copies of the first warrior fill the numbers up to `count`.
async fn grow(hill: &Hill, count: usize) {
    let same = "origin, state, category, name, author, strategy, source, code, length, submitter, \
        key_hash, password_hash";
    let sql = format!(
        "INSERT INTO warriors (id, md5, {same}) SELECT n, n, {same}
         FROM warriors, generate_series(1, {count}) n WHERE id = 1 ON CONFLICT DO NOTHING"
    );
    rows(hill, &sql).await;
}

#[tokio::test]
async fn a_remote_server_brings_200_warriors_a_day_whatever_its_senders() {
    let hill = &new_hill().await;
    let send = async |address: &str, sender: usize, warriors: usize| {
        let body: String = (0..warriors).map(|number| warrior(8 * sender + number)).collect();
        let mail = format!("From: author{sender}@example.org\nSubject: DynaHill\n\n{body}");
        hill.mailer.for_server(address.parse().unwrap()).receive(mail.into()).await.is_ok()
    };
    for sender in 0..25 {
        assert!(send("192.0.2.1", sender, 8).await && send("::1", sender, 8).await);
    }
    let later =
        [("192.0.2.1", 1, false), ("192.0.2.1", 0, true), ("192.0.2.2", 1, true), ("::1", 1, true)];
    for (sender, (address, warriors, is_taken)) in (25..).zip(later) {
        assert_eq!(send(address, sender, warriors).await, is_taken, "{address}");
    }
    assert_eq!(rows(hill, "SELECT FROM warriors").await, 202);
}

#[tokio::test]
async fn one_server_has_only_a_share_of_postmasters_folder() {
    let hill = &new_hill().await;
    let send = async |last: u8, number: u8| {
        hill.mailer
            .for_server([192, 0, 2, last].into())
            .keep_for_postmaster(&[number])
            .await
            .is_ok()
    };
    for number in 0..64 {
        assert!(send(1, number).await);
    }
    assert_eq!([send(1, 64).await, send(2, 64).await], [false, true]);
}

#[tokio::test]
async fn a_mail_holds_8_warriors_and_8_kills() {
    let hill = &new_hill().await;
    for (count, is_over) in [(8, false), (9, true)] {
        let answer = ask(hill, &(1..=count).map(warrior).collect::<String>()).await;
        assert_eq!(answer.contains("may hold 8 warriors"), is_over, "{answer}");
        assert_eq!(rows(hill, "DELETE FROM subscriptions").await, 8);
        rows(hill, "DELETE FROM warriors").await;

        let kills: String = (1..=count).map(|n| format!(";kill Old {n}\n")).collect();
        let answer = ask(hill, &kills).await;
        assert_eq!(answer.contains("may hold 8 ;kill lines"), is_over, "{answer}");
        assert_eq!(answer.matches("Not killed").count(), 8);
    }
}

#[tokio::test]
async fn a_mail_with_another_password_is_another_mail() {
    let hill = &new_hill().await;
    for request in [";kill Old", ";redcode\n;name N\n;author A\nmov 0, 1"] {
        for (header, password, is_new) in
            [("", "wrong", 1), ("Received: by relay\n", "wrong", 0), ("", "right", 1)]
        {
            let mail = format!("{header}Date: Monday\n{HEAD}\n{request}\n;password {password}\n");
            hill.mailer.receive(mail.into()).await.unwrap();
            assert_eq!(rows(hill, "DELETE FROM outbox").await, is_new, "{header}{request}");
        }
    }
}

#[tokio::test]
async fn one_mail_may_retire_a_warrior_and_enter_its_code_again() {
    let hill = &new_hill().await;
    let mail = format!(";password word\n{}", warrior(1));
    ask(hill, &mail).await;
    rows(hill, "UPDATE warriors SET state = 'fighting'").await;
    // The second time it withdraws the new entry, which gives the code back to the retired one.
    for killed in ["Warrior 1 is retired", "Warrior 2 is withdrawn"] {
        let answer = ask(hill, &format!(";kill Same\n{mail}")).await;
        assert!(answer.contains(killed) && answer.contains("Accepted: Same"), "{answer}");
    }
}

#[tokio::test]
async fn a_kill_tries_8_namesakes() {
    let hill = &new_hill().await;
    ask(hill, &format!(";password word\n{}", warrior(1))).await;
    for (count, is_found) in [(9, false), (8, true)] {
        grow(hill, 9).await;
        rows(hill, "UPDATE warriors SET password_hash = NULL WHERE id > 1").await;
        rows(hill, &format!("DELETE FROM warriors WHERE id > {count}")).await;
        let answer = ask(hill, ";kill Same\n;password word").await;
        assert_eq!(answer.contains("is withdrawn"), is_found, "{answer}");
    }
}

#[tokio::test]
async fn a_status_lists_1000_warriors() {
    let hill = &new_hill().await;
    ask(hill, &warrior(1)).await;
    for count in [1000, 1001] {
        grow(hill, count).await;
        let answer = ask(hill, ";status").await;
        assert_eq!(answer.matches("Same (94)").count(), 1000);
        assert_eq!(answer.contains("These are the newest 1000"), count > 1000);
    }
}

#[tokio::test]
async fn an_address_has_200_mails_waiting() {
    let hill = &new_hill().await;
    let mut tx = hill.store.write().await.unwrap();
    for kind in [[MailKind::Reply; 201].as_slice(), &[MailKind::Receipt]].concat() {
        tx.queue_mail("author@example.org", b"hash", kind, b"").await.unwrap();
    }
    tx.commit().await.unwrap();
    assert_eq!(rows(hill, "SELECT FROM outbox WHERE kind = 'reply'").await, 200);
    assert_eq!(rows(hill, "SELECT FROM outbox WHERE kind = 'receipt'").await, 1);
}

#[tokio::test]
async fn parked_mails_are_kept_30_days_and_digests_90() {
    let hill = &new_hill().await;
    receive(hill, ";help").await;
    for (sign, kept) in [('+', 2), ('-', 0)] {
        let ago = |days| format!("now() - interval '{days} days' {sign} interval '10 minutes'");
        rows(hill, &format!("UPDATE outbox SET parked_at = {}", ago(30))).await;
        rows(hill, &format!("UPDATE handled_messages SET at = {}", ago(90))).await;
        hill.tournament.forget_old_mail().await.unwrap();
        assert_eq!(rows(hill, "SELECT FROM outbox; SELECT FROM handled_messages").await, kept);
    }
}

/// Sends what is queued until `meanwhile` is done.
async fn sending<T>(hill: &Hill, meanwhile: impl Future<Output = T>) -> T {
    let stop = CancellationToken::new();
    tokio::select! {
        outcome = meanwhile => outcome,
        () = hill.mailer.send(&stop) => panic!("the sender has stopped"),
    }
}

#[tokio::test]
async fn a_mail_has_24_attempts() {
    let hill = &new_hill().await;
    receive(hill, ";help").await;
    for (attempt, parked) in [(23, 0), (24, 1)] {
        rows(hill, &format!("UPDATE outbox SET due_at = now(), attempts = {attempt} - 1")).await;
        let has_failed = format!("SELECT FROM outbox WHERE attempts = {attempt}");
        sending(hill, async {
            hill.silent.accept().await.unwrap().0.write_all(b"421 busy\r\n").await.unwrap();
            while rows(hill, &has_failed).await == 0 {}
        })
        .await;
        assert_eq!(rows(hill, "SELECT FROM outbox WHERE parked_at IS NOT NULL").await, parked);
    }
}

/// Says everything at once, and returns all that the listener answers.
async fn converse(listener: SocketAddr, words: &str) -> String {
    let (mut stream, mut answers) = (TcpStream::connect(listener).await.unwrap(), Vec::new());
    stream.write_all(format!("{words}QUIT\r\n").as_bytes()).await.unwrap();
    // A listener that leaves words unread resets the connection after its last answer.
    let _ = stream.read_to_end(&mut answers).await;
    String::from_utf8(answers).unwrap()
}

#[tokio::test]
async fn a_conversation_has_its_limits() {
    let hill = &new_hill().await;
    let data = |size: usize| {
        let start = "From: author@example.org\r\nPrecedence: bulk\r\n\r\n";
        format!(
            "{ENVELOPE}{RECIPIENT}DATA\r\n{start}{}\r\n.\r\n",
            "x".repeat(size - start.len() - 2)
        )
    };
    let cases: [(_, _, &dyn Fn(usize) -> String); 6] = [
        (2 << 20, "552 5.3.4 Refused: the message is over the limit of 2 MiB", &data),
        (2 << 20, "552 5.3.4", &|size| ENVELOPE.replace('>', &format!("> SIZE={size}"))),
        (10, "452 4.5.3", &|count| ENVELOPE.to_owned() + &RECIPIENT.repeat(count)),
        (2048, "The line is too long", &|size| format!("NOOP{}\r\n", " ".repeat(size - 6))),
        (19, "Too many errors", &|count| "WHAT\r\n".repeat(count)),
        // QUIT is the last of them.
        (500, "Too many commands", &|count| "NOOP\r\n".repeat(count - 1)),
    ];
    for (most, refusal, words) in cases {
        let inside = converse(hill.listener, &words(most)).await;
        assert!(inside.ends_with("Bye\r\n") && !inside.contains(refusal), "{inside}");
        let outside = converse(hill.listener, &words(most + 1)).await;
        assert!(outside.contains(refusal), "{outside}");
    }
}

/// What the silent peer hears after `seconds`, having heard nothing just before. Empty is a hang-up.
async fn heard_after(hill: &Hill, seconds: u64) -> String {
    heard_on(hill, hill.silent.accept().await.unwrap().0, seconds).await
}

async fn heard_on(hill: &Hill, mut stream: TcpStream, seconds: u64) -> String {
    let mut heard = [0; 100];
    time::advance(Duration::from_millis(1000 * seconds - 10)).await;
    // Anything that the clock has set off is done by the time that the database answers.
    rows(hill, "SELECT").await;
    assert!(stream.try_read(&mut heard).is_err(), "it came before {seconds} seconds were over");
    time::advance(Duration::from_millis(20)).await;
    let now = time::Instant::now();
    let length = stream.read(&mut heard).await.unwrap();
    assert_eq!(now, time::Instant::now(), "it came after {seconds} seconds");
    String::from_utf8_lossy(&heard[..length]).into_owned()
}

#[tokio::test]
async fn a_relay_has_5_minutes_for_its_greeting() {
    let (hill, _paused) = (&new_hill().await, pause_clock());
    receive(hill, ";help").await;
    assert_eq!(sending(hill, heard_after(hill, 300)).await, "");
}

/// Plays a relay that gives these replies, each after a wait just short of the 5 minutes, and then
/// falls silent.
async fn slow_relay(hill: &Hill, replies: &[&str]) -> TcpStream {
    let mut stream = BufReader::new(hill.silent.accept().await.unwrap().0);
    for reply in replies {
        // The greeting and the reply to EHLO share their time.
        if !reply.starts_with("220") {
            time::advance(Duration::from_secs(299)).await;
        }
        stream.write_all(format!("{reply}\r\n").as_bytes()).await.unwrap();
        let (mut heard, end) =
            (String::new(), if reply.starts_with("354") { "\r\n.\r\n" } else { "\n" });
        while !heard.ends_with(end) {
            assert_ne!(stream.read_line(&mut heard).await.unwrap(), 0, "it hung up after {reply}");
        }
    }
    stream.into_inner()
}

#[tokio::test]
async fn a_relay_has_5_minutes_for_a_command() {
    let (hill, _paused) = (&new_hill().await, pause_clock());
    receive(hill, ";help").await;
    let relay =
        async { heard_on(hill, slow_relay(hill, &["220 a", "250 a", "250 a"]).await, 300).await };
    assert_eq!(sending(hill, relay).await, "");
}

#[tokio::test]
async fn a_relay_has_13_minutes_for_the_message() {
    let (hill, _paused) = (&new_hill().await, pause_clock());
    receive(hill, ";help").await;
    let replies = ["220 a", "250 a", "250 a", "250 a", "354 a"];
    let relay = async { heard_on(hill, slow_relay(hill, &replies).await, 780).await };
    assert_eq!(sending(hill, relay).await, "");
}

#[tokio::test]
async fn a_mailbox_has_30_seconds_for_the_login() {
    let (hill, _paused) = (&new_hill().await, pause_clock());
    tokio::select! {
        heard = heard_after(hill, 30) => assert_eq!(heard, ""),
        () = hill.mailer.poll() => panic!("the polling has stopped"),
    }
}

/// Locks a table. The future that it gives lets go once someone has waited for so long.
async fn lock_table(hill: &Hill, table: &str, millis: u64) -> impl Future<Output = ()> {
    let mut tx = hill.store.pool().begin().await.unwrap();
    sqlx::raw_sql(sqlx::AssertSqlSafe(format!("LOCK {table}"))).execute(&mut *tx).await.unwrap();
    let waiting =
        format!("SELECT FROM pg_locks WHERE relation = '{table}'::regclass AND NOT granted");
    async move {
        while rows(hill, &waiting).await == 0 {}
        time::advance(Duration::from_millis(millis)).await;
        rows(hill, "SELECT").await;
        tx.commit().await.unwrap();
    }
}

/// Lets the poll log in, with the certificate in `folder`, and hears its SELECT.
async fn slow_mailbox(hill: &Hill, folder: &Path) -> TcpStream {
    async fn agree(stream: &mut (impl AsyncBufReadExt + AsyncWriteExt + Unpin)) {
        let mut command = String::new();
        stream.read_line(&mut command).await.unwrap();
        let reply = format!("{} OK done\r\n", command.split(' ').next().unwrap());
        stream.write_all(reply.as_bytes()).await.unwrap();
    }
    let chain = vec![CertificateDer::from_pem_file(folder.join("cert")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(folder.join("key")).unwrap();
    #[allow(deprecated, reason = "ring is the only provider in this build")]
    let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);

    let mut plain = BufReader::new(hill.silent.accept().await.unwrap().0);
    plain.write_all(b"* OK ready\r\n").await.unwrap();
    agree(&mut plain).await;
    let accepted = TlsAcceptor::from(Arc::new(config.unwrap())).accept(plain.into_inner()).await;
    let mut encrypted = BufReader::new(accepted.unwrap());
    agree(&mut encrypted).await;
    encrypted.read_line(&mut String::new()).await.unwrap();
    encrypted.into_inner().into_inner().0
}

#[tokio::test]
async fn a_poll_has_5_minutes() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "req -x509 -nodes -newkey rsa:2048 -keyout key -out cert -subj /CN=mailbox \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    Command::new("openssl").args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let trust = Trust::with_file(&folder.path().join("cert")).unwrap();
    let (hill, _paused) = (&hill_that_trusts(trust).await, pause_clock());
    let mailbox = async { heard_on(hill, slow_mailbox(hill, folder.path()).await, 300).await };
    tokio::select! {
        heard = mailbox => assert_eq!(heard, ""),
        () = hill.mailer.poll() => panic!("the polling has stopped"),
    }
}

#[tokio::test]
async fn trials_have_25_seconds() {
    let (hill, _paused) = (&new_hill().await, pause_clock());
    let test = format!(";test\n{}", warrior(2));
    for (millis, words) in [(24_990, "no ranking yet"), (25_010, "trials ran out")] {
        // No one statement may take that long, so two are held up.
        let first = lock_table(hill, "revisions", 12_000).await;
        let second = lock_table(hill, "founding", millis - 12_000).await;
        let (answer, ()) = tokio::join!(ask(hill, &test), first.then(|()| second));
        assert!(answer.contains(words), "{answer}");
    }
}
