//! The limits that need a database. They share one, since it takes seconds to make.

use std::{net::SocketAddr, sync::mpsc, time::Duration};

use futures_util::FutureExt;
use store::{IfMissing, Location, MailKind, Store};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task, time,
};
use tokio_util::sync::CancellationToken;
use tournament::Tournament;

use super::{HEAD, warrior};
use crate::{PostOffice, Remote, Settings, Trust};

const ENVELOPE: &str = "HELO test\r\nMAIL FROM:<author@example.org>\r\n";
const RECIPIENT: &str = "RCPT TO:<hill@example.org>\r\n";

#[tokio::test]
async fn the_limits_that_need_a_database() {
    let data = tempfile::tempdir().unwrap();
    let store = Store::open(&Location::Private(data.path().into()), IfMissing::Create).await;
    let rules = hill::Rules::default();
    let hill =
        tournament::Settings { rules, interval: None, seed: None, threads: 1, builtin_pool: 0 };
    let tournament = Tournament::open(store.unwrap(), hill).await.unwrap();
    // A relay and a mailbox that never say a word.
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
        trust: Trust::default(),
        daily_cap: 50,
    };
    let office = PostOffice::new(tournament, settings);
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, listening) = (listener.local_addr().unwrap(), office.clone());
    tokio::spawn(async move { listening.listen(listener).await });

    a_mail_holds_8_warriors_and_8_kills(&office).await;
    a_kill_tries_8_namesakes(&office).await;
    a_status_lists_100_warriors(&office).await;
    an_address_has_200_mails_waiting(&office).await;
    parked_mails_are_kept_30_days_and_digests_90(&office).await;
    a_mail_has_24_attempts(&office, &silent).await;
    a_conversation_has_its_limits(address).await;

    // While a blocking task runs, a paused clock moves only when it is told to.
    let (_until_the_end, end) = mpsc::channel::<()>();
    task::spawn_blocking(move || end.recv_timeout(Duration::from_secs(180)));
    time::pause();
    a_relay_has_60_seconds_and_a_mailbox_30(&office, &silent).await;
    a_poll_has_5_minutes(&office, &silent).await;
    trials_have_25_seconds(&office).await;
    the_database_has_90_seconds_for_a_message(&office, address).await;
}

/// How many rows a statement finds or changes.
async fn rows(office: &PostOffice, sql: &str) -> u64 {
    let query = sqlx::raw_sql(sqlx::AssertSqlSafe(sql.to_owned()));
    query.execute(office.tournament.store().pool()).await.unwrap().rows_affected()
}

/// The text of the answer to a new message.
async fn ask(office: &PostOffice, body: &str) -> String {
    rows(office, "DELETE FROM outbox; DELETE FROM handled_messages").await;
    office.receive(format!("{HEAD}\n{body}").into()).await.unwrap();
    let mut tx = office.tournament.store().write().await.unwrap();
    let mail = tx.claim_mail().await.unwrap().unwrap();
    tx.commit().await.unwrap();
    String::from_utf8(office.compose(&mail).await.unwrap().unwrap().formatted()).unwrap()
}

/// Copies of the first warrior fill the numbers up to `count`.
async fn grow(office: &PostOffice, count: usize) {
    let sql = format!(
        "INSERT INTO warriors SELECT (jsonb_populate_record(w, jsonb_build_object('id', n, 'md5', n))).*
         FROM warriors w, generate_series(1, {count}) n WHERE id = 1 ON CONFLICT DO NOTHING"
    );
    rows(office, &sql).await;
}

async fn a_mail_holds_8_warriors_and_8_kills(office: &PostOffice) {
    for (count, is_over) in [(8, false), (9, true)] {
        let answer = ask(office, &(1..=count).map(warrior).collect::<String>()).await;
        assert_eq!(answer.contains("may hold 8 warriors"), is_over, "{answer}");
        assert_eq!(rows(office, "DELETE FROM subscriptions").await, 8);
        rows(office, "DELETE FROM warriors").await;

        let kills: String = (1..=count).map(|n| format!(";kill Old {n}\n")).collect();
        let answer = ask(office, &kills).await;
        assert_eq!(answer.contains("may hold 8 ;kill lines"), is_over, "{answer}");
        assert_eq!(answer.matches("Not killed").count(), 8);
    }
}

async fn a_kill_tries_8_namesakes(office: &PostOffice) {
    ask(office, &format!(";password word\n{}", warrior(1))).await;
    for (count, is_found) in [(9, false), (8, true)] {
        grow(office, 9).await;
        rows(office, "UPDATE warriors SET password_hash = NULL WHERE id > 1").await;
        rows(office, &format!("DELETE FROM warriors WHERE id > {count}")).await;
        let answer = ask(office, ";kill Same\n;password word").await;
        assert_eq!(answer.contains("is withdrawn"), is_found, "{answer}");
    }
}

async fn a_status_lists_100_warriors(office: &PostOffice) {
    for count in [100, 101] {
        grow(office, count).await;
        assert_eq!(ask(office, ";status").await.matches("Same (94)").count(), 100);
    }
}

async fn an_address_has_200_mails_waiting(office: &PostOffice) {
    rows(office, "DELETE FROM outbox").await;
    let mut tx = office.tournament.store().write().await.unwrap();
    for kind in [[MailKind::Reply; 201].as_slice(), &[MailKind::Receipt]].concat() {
        tx.queue_mail("author@example.org", b"hash", kind, b"").await.unwrap();
    }
    tx.commit().await.unwrap();
    assert_eq!(rows(office, "SELECT FROM outbox WHERE kind = 'reply'").await, 200);
    assert_eq!(rows(office, "SELECT FROM outbox WHERE kind = 'receipt'").await, 1);
}

async fn parked_mails_are_kept_30_days_and_digests_90(office: &PostOffice) {
    ask(office, ";help").await;
    for (sign, kept) in [('+', 2), ('-', 0)] {
        let ago = |days| format!("now() - interval '{days} days' {sign} interval '10 minutes'");
        rows(office, &format!("UPDATE outbox SET parked_at = {}", ago(30))).await;
        rows(office, &format!("UPDATE handled_messages SET at = {}", ago(90))).await;
        let mut tx = office.tournament.store().write().await.unwrap();
        tx.forget_old_mail().await.unwrap();
        tx.commit().await.unwrap();
        assert_eq!(rows(office, "SELECT FROM outbox; SELECT FROM handled_messages").await, kept);
    }
}

/// Sends what is queued until `meanwhile` is done.
async fn sending<T>(office: &PostOffice, meanwhile: impl Future<Output = T>) -> T {
    let stop = CancellationToken::new();
    tokio::select! {
        outcome = meanwhile => outcome,
        () = office.send(&stop) => panic!("the sender has stopped"),
    }
}

async fn a_mail_has_24_attempts(office: &PostOffice, relay: &TcpListener) {
    ask(office, ";help").await;
    for (attempt, parked) in [(23, 0), (24, 1)] {
        rows(office, &format!("UPDATE outbox SET due_at = now(), attempts = {attempt} - 1")).await;
        let has_failed = format!("SELECT FROM outbox WHERE attempts = {attempt}");
        sending(office, async {
            relay.accept().await.unwrap().0.write_all(b"421 busy\r\n").await.unwrap();
            while rows(office, &has_failed).await == 0 {}
        })
        .await;
        assert_eq!(rows(office, "SELECT FROM outbox WHERE parked_at IS NOT NULL").await, parked);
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

async fn a_conversation_has_its_limits(listener: SocketAddr) {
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
        let inside = converse(listener, &words(most)).await;
        assert!(inside.ends_with("Bye\r\n") && !inside.contains(refusal), "{inside}");
        let outside = converse(listener, &words(most + 1)).await;
        assert!(outside.contains(refusal), "{outside}");
    }
}

/// What a peer hears after `seconds`, having heard nothing just before. Empty is a hang-up.
async fn heard_after(office: &PostOffice, seconds: u64, stream: &mut TcpStream) -> String {
    let mut heard = [0; 100];
    time::advance(Duration::from_millis(1000 * seconds - 10)).await;
    // Anything that the clock has set off is done by the time that the database answers.
    rows(office, "SELECT").await;
    assert!(stream.try_read(&mut heard).is_err(), "it came before {seconds} seconds were over");
    time::advance(Duration::from_millis(20)).await;
    let now = time::Instant::now();
    let length = stream.read(&mut heard).await.unwrap();
    assert_eq!(now, time::Instant::now(), "it came after {seconds} seconds");
    String::from_utf8_lossy(&heard[..length]).into_owned()
}

async fn a_relay_has_60_seconds_and_a_mailbox_30(office: &PostOffice, silent: &TcpListener) {
    let waiting =
        async |seconds| heard_after(office, seconds, &mut silent.accept().await.unwrap().0).await;
    ask(office, ";help").await;
    assert_eq!(sending(office, waiting(60)).await, "");
    tokio::select! {
        heard = waiting(30) => assert_eq!(heard, ""),
        () = office.poll() => panic!("the polling has stopped"),
    }
}

/// Locks a table. The future that it gives lets go once someone has waited for so long.
async fn jam(office: &PostOffice, table: &str, millis: u64) -> impl Future<Output = ()> {
    let mut tx = office.tournament.store().pool().begin().await.unwrap();
    sqlx::raw_sql(sqlx::AssertSqlSafe(format!("LOCK {table}"))).execute(&mut *tx).await.unwrap();
    let waiting =
        format!("SELECT FROM pg_locks WHERE relation = '{table}'::regclass AND NOT granted");
    async move {
        while rows(office, &waiting).await == 0 {}
        time::advance(Duration::from_millis(millis)).await;
        rows(office, "SELECT").await;
        tx.commit().await.unwrap();
    }
}

async fn a_poll_has_5_minutes(office: &PostOffice, mailbox: &TcpListener) {
    for (millis, goes_on) in [(299_990, true), (300_010, false)] {
        let jam = jam(office, "mailboxes", millis).await;
        let has_connected = async {
            jam.await;
            // This waits for the poll's transaction, which ends just before it would connect.
            rows(office, "BEGIN; LOCK mailboxes; COMMIT").await;
            rows(office, "SELECT").await;
            mailbox.accept().now_or_never().is_some()
        };
        tokio::select! {
            has_connected = has_connected => assert_eq!(has_connected, goes_on),
            () = office.poll() => panic!("the polling has stopped"),
        }
    }
}

async fn trials_have_25_seconds(office: &PostOffice) {
    let test = format!(";test\n{}", warrior(2));
    for (millis, words) in [(24_990, "no ranking yet"), (25_010, "trials ran out")] {
        let jam = jam(office, "founding", millis).await;
        let (answer, ()) = tokio::join!(ask(office, &test), jam);
        assert!(answer.contains(words), "{answer}");
    }
}

async fn the_database_has_90_seconds_for_a_message(office: &PostOffice, listener: SocketAddr) {
    for (millis, reply) in [(89_990, "250 2.0.0 Taken"), (90_010, "451 4.3.0")] {
        let jam = jam(office, "handled_messages", millis).await;
        let words = format!("{ENVELOPE}{RECIPIENT}DATA\r\n{HEAD}\n;help\r\n.\r\n");
        let (answers, ()) = tokio::join!(converse(listener, &words), jam);
        assert!(answers.contains(reply), "{answers}");
    }
}
