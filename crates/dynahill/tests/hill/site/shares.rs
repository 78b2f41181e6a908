//! One client at its worst leaves the site to the others. `make bench-shares` measures how well.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use super::{enter, page};
use crate::support::{Hill, Server, assert_says, wait_for, warrior};

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2").with("TRUSTED_PROXIES", "127.0.0.1")
}

fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(server.url.trim_start_matches("http://")).unwrap()
}

/// A legal source that holds `text` again and again, up to nearly the limit.
fn padded(text: &str) -> String {
    let padding = format!("for 0\n{}\nrof\n     end", text.repeat(260_000 / text.len()));
    warrior("Large", text.len() as u32 + u32::from(text.as_bytes()[0]))
        .replace("     end", &padding)
}

#[test]
fn silent_connections_do_not_use_up_the_file_descriptors() {
    let hill = small_hill();
    let server = hill.serve_with_descriptors(256);
    let mut silent: Vec<_> = (0..300).map(|_| connect(&server)).collect();
    enter(&server, &warrior("Heard", 2364));
    assert_says(&page(&server, "/"), "Heard");
    // The oldest have made room, and the newest is still served.
    assert_eq!(silent[0].read(&mut [0]).unwrap_or(0), 0);
    let (mut newest, mut reply) = (silent.pop().unwrap(), String::new());
    newest.write_all(b"GET /healthz HTTP/1.0\r\n\r\n").unwrap();
    newest.read_to_string(&mut reply).unwrap();
    assert_says(&reply, "200 OK");
}

#[test]
fn no_source_makes_a_page_of_many_times_its_size() {
    let hill = small_hill();
    let server = hill.serve();
    for text in ["#1", "\n"] {
        let id = enter(&server, &padded(text))["id"].clone();
        let page = page(&server, &format!("/warriors/{id}"));
        assert!(page.len() < 300_000 && page.contains(&text.repeat(1000)), "{}", page.len());
    }
}

#[test]
fn a_client_that_reads_no_reply_is_refused_and_others_are_not() {
    let hill = small_hill();
    let server = hill.serve();
    // The system's buffers take some megabytes of each connection's replies.
    let path = format!("/warriors/{}", enter(&server, &padded("\""))["id"]);
    let request = format!("GET {path} HTTP/1.1\r\nx-forwarded-for: 192.0.2.1\r\n\r\n").repeat(20);
    let mut unread: Vec<_> = (0..30).map(|_| connect(&server)).collect();
    unread.iter_mut().for_each(|stream| stream.write_all(request.as_bytes()).unwrap());

    let ask = |client| server.request("GET", &path, &[("x-forwarded-for", client)], b"").unwrap();
    let refused = wait_for("a refusal", || Some(ask("192.0.2.1")).filter(|it| it.status != 200));
    assert_says(&refused.text, "has not yet read its earlier replies");
    assert_eq!((refused.status, ask("192.0.2.2").status), (429, 200));
    drop(unread);
    wait_for("the page", || (ask("192.0.2.1").status == 200).then_some(()));
}
