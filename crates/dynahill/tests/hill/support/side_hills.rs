//! Opening side hills, entering them, and waiting for their tables.

use serde_json::Value;

use super::{Hill, Server, http::Reply, wait_for};

impl Hill {
    /// A server without a DynaHill, which has nothing else to do.
    pub fn of_a_club() -> Self {
        Self::new().with("SIDE_HILLS_ONLY", "true")
    }

    /// Runs `hills` with these words, and a reason.
    #[track_caller]
    pub fn organise(&self, words: &str) -> String {
        self.ok(&organiser(words))
    }

    /// The same, for a command that must fail.
    #[track_caller]
    pub fn fails_to_organise(&self, words: &str) -> String {
        self.fails(&organiser(words))
    }
}

fn organiser(words: &str) -> Vec<&str> {
    ["hills"].into_iter().chain(words.split(' ')).chain(["--reason", "For a test"]).collect()
}

impl Server {
    /// Posts a source to a route under `/api/v1/hills/`.
    pub fn send_to_hill(&self, route: &str, source: &str) -> Reply {
        self.request("POST", &format!("/api/v1/hills/{route}"), &[], source.as_bytes()).unwrap()
    }

    /// Enters a source that must be accepted, and returns the receipt.
    #[track_caller]
    pub fn challenge(&self, hill: &str, source: &str) -> Value {
        let reply = self.send_to_hill(&format!("{hill}/entries"), source);
        assert_eq!(reply.status, 201, "{}", reply.text);
        reply.text.parse().unwrap()
    }

    /// A side hill as the API gives it, once nothing waits there.
    #[track_caller]
    pub fn decided(&self, hill: &str) -> Value {
        wait_for("a side hill's table", || {
            let view: Value = self.get(&format!("/api/v1/hills/{hill}")).text.parse().unwrap();
            (view["waiting"] == 0).then_some(view)
        })
    }
}
