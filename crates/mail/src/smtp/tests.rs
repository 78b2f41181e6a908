//! The listener's limits that need no hill, with the clock paused.

use std::time::Duration;

use tokio::{
    io::{AsyncWriteExt, duplex},
    time::sleep,
};

use super::{
    connection::{Connection, Hangup},
    has_room,
    session::in_time,
};

/// How many of the lines are heard, each sent after a pause of so many milliseconds.
async fn heard(pauses: Vec<u64>) -> usize {
    let (ours, mut theirs) = duplex(64);
    let mut connection = Connection::new(ours, Duration::from_secs(30));
    tokio::spawn(async move {
        for pause in pauses {
            sleep(Duration::from_millis(pause)).await;
            let _ = theirs.write_all(b"NOOP\r\n").await;
        }
        sleep(Duration::from_secs(3600)).await;
    });
    let mut lines = 0;
    loop {
        match connection.command().await {
            Ok(_) => lines += 1,
            Err(Hangup::Say("421 4.4.2 Timed out")) => return lines,
            Err(_) => panic!("the connection did not time out"),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_line_has_its_time_and_a_connection_ten_times_that() {
    assert_eq!([heard(vec![29_990]).await, heard(vec![30_010]).await], [1, 0]);
    let ending_at = |millis: u64| [vec![29_000; 10], vec![millis - 290_000]].concat();
    assert_eq!([heard(ending_at(299_950)).await, heard(ending_at(300_050)).await], [11, 10]);
}

#[tokio::test(start_paused = true)]
async fn a_message_has_90_seconds_to_be_stored() {
    let reply = |millis| {
        in_time(async move {
            sleep(Duration::from_millis(millis)).await;
            Ok("250".to_owned())
        })
    };
    assert_eq!([&reply(89_990).await[..3], &reply(90_010).await[..3]], ["250", "451"]);
}

#[test]
fn there_are_32_connections_4_for_a_remote_client_and_24_for_a_local_one() {
    let client = |address: &str| address.parse().unwrap();
    let joins = |new, old, count| has_room(client(new), vec![client(old); count].iter());
    assert_eq!([3, 4].map(|count| joins("2001:db8::1", "2001:db8::2", count)), [true, false]);
    assert_eq!([3, 4].map(|count| joins("192.0.2.1", "192.0.2.1", count)), [true, false]);
    assert_eq!([31, 32].map(|count| joins("192.0.2.1", "127.0.0.1", count)), [true, false]);
    assert_eq!([23, 24].map(|count| joins("127.0.0.1", "127.0.0.1", count)), [true, false]);
}
