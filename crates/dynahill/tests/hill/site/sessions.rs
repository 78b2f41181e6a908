//! The admin's sessions.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use super::{FORM, post};
use crate::support::{Hill, Server, assert_says};

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2")
}

/// Sets a new password, and returns what signs in with it and gives the `Set-Cookie` header.
fn signing_in(hill: &Hill, server: &Server) -> impl Fn() -> String {
    let form = format!("password={}", hill.ok(&["admin", "reset-password"]).trim());
    move || post(server, "/admin/sign-in", &form).header_text("set-cookie").to_owned()
}

/// The status of a request by the browser that was sent this `Set-Cookie`.
fn status(server: &Server, method: &str, path: &str, set_cookie: &str) -> u16 {
    let cookie = ("cookie", set_cookie.split(';').next().unwrap());
    server.request(method, path, &[cookie, FORM], b"").unwrap().status
}

#[test]
fn signing_out_ends_that_session_on_every_server_and_no_other() {
    let hill = small_hill();
    let (server, second) = (hill.serve(), hill.serve());
    let sign_in = signing_in(&hill, &server);
    let (ended, kept) = (sign_in(), sign_in());
    assert_eq!(status(&second, "GET", "/admin", &ended), 200);
    assert_eq!(status(&server, "POST", "/admin/sign-out", &ended), 303);
    for server in [&server, &second] {
        assert_eq!(status(server, "POST", "/admin/runs", &ended), 401);
        assert_eq!(status(server, "GET", "/admin", &kept), 200);
    }
}

#[test]
fn a_session_lasts_12_hours() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let cookie = signing_in(&hill, &server)();
    assert!(cookie.split("; ").any(|attribute| attribute == "Max-Age=43200"), "{cookie}");
    // The database's clock cannot be moved, so the session is made older.
    let desk_after = |time: &str| {
        database.query(&format!(
            "UPDATE admin_sessions SET expires_at = expires_at - interval '{time}'"
        ));
        status(&server, "GET", "/admin", &cookie)
    };
    assert_eq!(["11 hours 57 minutes", "3 minutes"].map(desk_after), [200, 303]);
}

#[test]
fn a_neighbours_cookie_of_any_bytes_signs_nobody_out() {
    let hill = small_hill();
    let server = hill.serve();
    let set_cookie = signing_in(&hill, &server)();
    let own = set_cookie.split(';').next().unwrap().as_bytes();
    for neighbour in ["city=Zürich".as_bytes(), b"city=Z\xfcrich", b"bare", br#"json={"a": 1}"#] {
        for cookies in [[neighbour, own], [own, neighbour]] {
            let head = b"GET /admin HTTP/1.1\r\nhost: test\r\nconnection: close\r\ncookie: ";
            let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
            stream.write_all(&[head, &cookies.join(&b"; "[..])[..], b"\r\n\r\n"].concat()).unwrap();
            let mut reply = String::new();
            stream.read_to_string(&mut reply).unwrap();
            assert_says(&reply, "HTTP/1.1 200 OK");
        }
    }
}

#[test]
fn a_restore_brings_no_ended_session_back() {
    let hill = small_hill();
    let server = hill.serve();
    let cookie = signing_in(&hill, &server)();
    hill.ok(&["backup", "signed-in"]);
    assert_eq!(status(&server, "POST", "/admin/sign-out", &cookie), 303);
    hill.ok(&["restore", "signed-in", "--replace"]);
    assert_eq!(status(&server, "GET", "/admin", &cookie), 303);
}
