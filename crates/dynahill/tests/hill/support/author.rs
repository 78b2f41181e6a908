//! An author with an account, as a program and as a browser.

use serde_json::{Value, json};

use super::{Server, http::Reply};

pub const PASSWORD: &str = "ten letters or more";

pub struct Author<'a> {
    server: &'a Server,
    pub name: String,
    pub token: String,
    /// The header of its first session.
    pub cookie: String,
}

impl Server {
    pub fn try_sign_up(&self, name: &str, password: &str) -> Reply {
        let body = json!({"name": name, "password": password}).to_string();
        self.request("POST", "/api/v1/accounts", &[], body.as_bytes()).unwrap()
    }

    /// Makes an account by the API, and signs it in.
    #[track_caller]
    pub fn sign_up(&self, name: &str) -> Author<'_> {
        let reply = self.try_sign_up(name, PASSWORD);
        assert_eq!(reply.status, 201, "{}", reply.text);
        let token = reply.text.parse::<Value>().unwrap()["token"].as_str().unwrap().to_owned();
        Author {
            server: self,
            name: name.to_owned(),
            token,
            cookie: self.sign_in(name, PASSWORD).cookie(),
        }
    }

    pub fn sign_in(&self, name: &str, password: &str) -> Reply {
        self.form("/account/sign-in", "", &[("name", name), ("password", password)])
    }

    /// Sends a page's form with this cookie.
    pub fn form(&self, path: &str, cookie: &str, fields: &[(&str, &str)]) -> Reply {
        let body =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let headers = [("cookie", cookie), ("content-type", "application/x-www-form-urlencoded")];
        self.request("POST", path, &headers, body.as_bytes()).unwrap()
    }

    pub fn is_signed_in(&self, cookie: &str) -> bool {
        self.request("GET", "/account", &[("cookie", cookie)], b"").unwrap().status == 200
    }
}

impl Reply {
    /// The cookie that it sets, as a browser sends it back.
    #[track_caller]
    pub fn cookie(&self) -> String {
        let set = self.headers.get("set-cookie").unwrap_or_else(|| panic!("no cookie in {self:?}"));
        set.to_str().unwrap().split(';').next().unwrap().to_owned()
    }
}

impl Author<'_> {
    /// Calls a route under `/api/v1` with its token.
    pub fn call(&self, method: &str, route: &str, body: &str) -> Reply {
        let bearer = format!("Bearer {}", self.token);
        let (path, headers) = (format!("/api/v1{route}"), [("authorization", &*bearer)]);
        self.server.request(method, &path, &headers, body.as_bytes()).unwrap()
    }

    /// Enters a source that must be accepted, and returns its number.
    #[track_caller]
    pub fn enter(&self, source: &str) -> i64 {
        let reply = self.call("POST", "/entries", source);
        assert_eq!(reply.status, 201, "{}", reply.text);
        reply.text.parse::<Value>().unwrap()["id"].as_i64().unwrap()
    }

    /// The numbers of its warriors, in order.
    #[track_caller]
    pub fn stable(&self) -> Vec<i64> {
        let me: Value = self.call("GET", "/me", "").text.parse().unwrap();
        let warriors = me["warriors"].as_array().unwrap_or_else(|| panic!("{me}"));
        let mut ids: Vec<_> = warriors.iter().map(|it| it["id"].as_i64().unwrap()).collect();
        ids.sort();
        ids
    }

    /// The text of a page that its browser must be shown.
    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        let reply = self.server.request("GET", path, &[("cookie", &self.cookie)], b"").unwrap();
        assert_eq!(reply.status, 200, "{path}: {}", reply.text);
        reply.text
    }

    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.server.form(path, &self.cookie, fields)
    }

    /// The secret line for its mails.
    pub fn mail_line(&self) -> String {
        let page = self.page("/account/settings");
        page[page.find(";account ").unwrap()..].split('<').next().unwrap().to_owned()
    }
}
