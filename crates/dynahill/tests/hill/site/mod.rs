//! The site and its API, through the built program.

mod accessibility;
mod accounts;
mod both_lost;
mod bouts;
mod breeding;
mod browser;
mod caching;
mod challenges;
mod debugging;
mod desk;
mod entries;
mod finding;
mod forecasts;
mod form;
mod guards;
mod honours;
mod limits;
mod live;
mod llms;
mod opponents;
mod rankings;
mod relatives;
mod repeats;
mod sessions;
mod shares;
mod side_hills;
mod styles;
mod webdriver;
mod workbench;

use serde_json::Value;

use crate::support::{Server, http::Reply};

const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");
const MULTIPART: (&str, &str) = ("content-type", "multipart/form-data; boundary=cut");

impl Reply {
    #[track_caller]
    fn parsed(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    /// The status, and the code of the error.
    #[track_caller]
    fn refusal(&self) -> String {
        format!("{} {}", self.status, self.parsed()["code"].as_str().unwrap_or("without a code"))
    }

    #[track_caller]
    fn header_text(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}

/// The text of a page that must exist.
#[track_caller]
fn page(server: &Server, path: &str) -> String {
    let reply = server.get(path);
    assert_eq!(reply.status, 200, "{path}: {}", reply.text);
    reply.text
}

#[track_caller]
fn api(server: &Server, path: &str) -> Value {
    serde_json::from_str(&page(server, &format!("/api/v1{path}"))).unwrap()
}

/// Posts as curl does, which calls everything a form.
#[track_caller]
fn post(server: &Server, path: &str, body: impl AsRef<[u8]>) -> Reply {
    server.request("POST", path, &[FORM], body.as_ref()).unwrap()
}

/// Enters a source that must be accepted, and returns the receipt.
#[track_caller]
fn enter(server: &Server, source: &str) -> Value {
    let reply = post(server, "/api/v1/entries", source);
    assert_eq!(reply.status, 201, "{}", reply.text);
    reply.parsed()
}

/// A form as a browser sends it, under [`MULTIPART`].
fn multipart(fields: &[(&str, &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, value) in fields {
        let head = format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
        body.extend([head.as_bytes(), value, b"\r\n"].concat());
    }
    [&body, b"--cut--\r\n".as_slice()].concat()
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}
