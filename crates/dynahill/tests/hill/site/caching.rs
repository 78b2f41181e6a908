//! Compression, and replies that need not be sent again.

use super::{enter, page};
use crate::support::{Hill, Server, assert_says, warrior};

fn after_a_run() -> (Hill, Server) {
    let hill = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    hill.ok(&["run"]);
    let server = hill.serve();
    hill.database().wait_for_styles();
    (hill, server)
}

#[test]
fn an_unchanged_page_is_not_sent_again_and_a_change_shows_at_once() {
    let (_hill, server) = after_a_run();
    let first = server.get("/");
    let again = || {
        server.request("GET", "/", &[("if-none-match", first.header_text("etag"))], b"").unwrap()
    };
    assert_eq!(again().status, 304);
    enter(&server, &warrior("Just In", 61));
    assert_says(&again().text, "Just In");
}

#[test]
fn different_browsers_share_a_cached_page() {
    let (hill, server) = after_a_run();
    let page_for =
        |browser, path| server.request("GET", path, &[("user-agent", browser)], b"").unwrap().text;
    let first = page_for("one", "/warriors/1");
    // This does not raise the edition, so only a page that is built anew shows it.
    hill.database().query("UPDATE warriors SET name = 'Renamed'");
    assert_eq!(page_for("another", "/warriors/1"), first);
    assert_says(&page_for("another", "/warriors/2"), "Renamed");
}

#[test]
fn a_tag_is_known_in_every_form() {
    let (_hill, server) = after_a_run();
    let tag = server.get("/runs").header_text("etag").to_owned();
    for (condition, status) in [
        (&*format!("\"other\", {tag}"), 304),
        (tag.trim_start_matches("W/"), 304),
        ("*", 304),
        ("\"other\", W/\"another\"", 200),
    ] {
        let reply = server.request("GET", "/runs", &[("if-none-match", condition)], b"").unwrap();
        assert_eq!(reply.status, status, "{condition}");
    }
}

#[test]
fn a_page_is_compressed_for_whoever_accepts_gzip_in_any_form() {
    let (_hill, server) = after_a_run();
    let plain = page(&server, "/runs");
    for (accepted, is_compressed) in [
        ("gzip", true),
        ("gzip;q=1.0", true),
        ("br, GZIP;q=0.5", true),
        ("*", true),
        ("gzip;q=0", false),
        ("br", false),
    ] {
        let reply = server.request("GET", "/runs", &[("accept-encoding", accepted)], b"").unwrap();
        assert_eq!(reply.headers.contains_key("content-encoding"), is_compressed, "{accepted}");
        assert_eq!(reply.text, plain, "{accepted}");
    }
}

#[test]
fn a_long_error_is_readable_for_a_client_that_accepts_gzip() {
    let (_hill, server) = after_a_run();
    let path = format!("/segments/makuuchi?category={}", "x".repeat(2000));
    let reply = server.request("GET", &path, &[("accept-encoding", "gzip")], b"").unwrap();
    assert_eq!(reply.status, 400);
    assert_says(&reply.text, "Back to the hill");
}
