//! Walks the site's real router, so that a new route is covered without being listed.

use std::net::IpAddr;

use axum::{Router, http::StatusCode};
use serde_json::json;
use store::{Account, KeyKind};
use tempfile::TempDir;
use tournament::{Client, Draft, Entrant, NewKey, Tournament};

use crate::{
    router,
    testing::{app, empty_hill, paths, send},
};

const PASSWORD: &str = "the same for both";
const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");
const HERE: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);
/// The pages that are for those who are not signed in.
const OPEN: [&str; 6] = ["sign-in", "sign-up", "sign-out", "recover", "new-password", "confirm"];

/// A hill whose account "Owner" has one of everything.
struct Site {
    _data: TempDir,
    hill: Tournament,
    router: Router,
    owner: Account,
    cookie: String,
    /// What only the owner may read.
    secrets: Vec<String>,
    /// The numbers of the owner's warrior and keys.
    ids: Vec<i64>,
}

impl Site {
    async fn new() -> Self {
        let (_data, hill) = empty_hill().await;
        let (address, browser) =
            ("owner@example.org".parse().unwrap(), NewKey::Session("OwnersBrowser"));
        let (_, session) =
            hill.sign_up(HERE, ("Owner", PASSWORD), Some(&address), browser).await.unwrap();
        let owner = hill.account_named("Owner").await.unwrap();
        hill.add_token(&Client::LOCAL, owner.id, "OwnersToken").await.unwrap();
        let (key, source) = ("draft".to_owned(), ";name OwnersDraft".to_owned());
        let draft = Draft { key, version: 0, source, edited: 1, step: None };
        hill.save_draft(&Client::LOCAL, owner.id, draft).await.unwrap();
        let source = b";redcode-94\n;name Imp\n;author Owner\nmov 0, 1\n";
        let check = hill::entry::check(source, &Default::default());
        let entered =
            hill.enter(&check, Entrant { account: Some(&owner), ..HERE.into() }).await.unwrap();

        let mut tx = hill.read().await.unwrap();
        let mut secrets = ["owner@example.org", "OwnersBrowser", "OwnersToken", "OwnersDraft"]
            .map(String::from)
            .to_vec();
        secrets.extend(hill.mail_key(&mut tx, owner.id).await.unwrap());
        let mut ids = vec![entered.id.0.into()];
        for kind in [KeyKind::Session, KeyKind::Token] {
            ids.push(tx.live_keys(owner.id, kind).await.unwrap()[0].id.0);
        }
        let (router, cookie) = (router(app(&hill, None)), format!("dynahill_session={session}"));
        Self { _data, hill, router, owner, cookie, secrets, ids }
    }

    /// Every route but the admin's, aimed at the owner in its path and its query.
    fn addresses(&self) -> Vec<String> {
        let aimed = |id: &i64| {
            let fill =
                |part: &str| if part == "{name}" { "Owner".to_owned() } else { id.to_string() };
            paths(&self.router, fill)
        };
        let mut all: Vec<_> =
            self.ids.iter().flat_map(aimed).filter(|it| !it.contains("admin")).collect();
        all.sort();
        all.dedup();
        let query = format!("?account={}&succeeds=1&warrior=1&name=Owner", super::tag(&self.owner));
        all.into_iter().map(|path| path + &query).collect()
    }

    /// A form and a JSON body that would change something of the owner's, if they were let.
    fn bodies() -> [String; 2] {
        let form = format!(
            "password={PASSWORD}&new_password={PASSWORD}&remove=true&token_name=Another&reports=none\
             &account=Owner&warrior=1&succeeds=1&expect=withdrawn"
        );
        let draft = json!({"key": "draft", "version": 1, "source": "", "edited": 2});
        [form, draft.to_string()]
    }

    /// All that the owner sees of the account.
    async fn owners_view(&self) -> String {
        let mut view = String::new();
        for page in ["/account/settings", "/account/data.json"] {
            let reply = send(&self.router, ("GET", page), &[("cookie", &self.cookie)], "").await;
            assert_eq!(reply.status(), StatusCode::OK);
            view += reply.body();
        }
        view
    }

    /// Tries everything with the header that `credentials` gives anew for each request.
    async fn assert_untouchable(&self, credentials: impl AsyncFn() -> (&'static str, String)) {
        let before = self.owners_view().await;
        assert!(self.secrets.iter().all(|secret| before.contains(secret)), "{before}");
        let [form, json] = Self::bodies();
        for address in self.addresses() {
            for (method, body) in [("GET", ""), ("POST", ""), ("POST", &form), ("POST", &json)] {
                let (name, value) = credentials().await;
                let reply =
                    send(&self.router, (method, &address), &[(name, &value), FORM], body).await;
                assert!(!reply.status().is_server_error(), "{method} {address}");
                for secret in &self.secrets {
                    assert!(!reply.body().contains(secret), "{method} {address} shows {secret}");
                }
            }
        }
        assert_eq!(self.owners_view().await, before);
    }

    /// A key of the account "Other". The walk signs it out and deletes it, so both are redone.
    async fn other(&self, kind: KeyKind, kept: &std::sync::Mutex<String>) -> String {
        let secret = kept.lock().unwrap().clone();
        if self.hill.authenticate(kind, &secret).await.unwrap().is_some() {
            return secret;
        }
        let key = if kind == KeyKind::Token { NewKey::Token("Own") } else { NewKey::Session("") };
        let secret = match self.hill.account_named("Other").await {
            Ok(other) => self.hill.sign_in(&Client::LOCAL, &other, PASSWORD, "").await.unwrap(),
            Err(_) => self.hill.sign_up(HERE, ("Other", PASSWORD), None, key).await.unwrap().1,
        };
        kept.lock().unwrap().clone_from(&secret);
        secret
    }

    /// The routes that are for an account, by their addresses.
    fn own_routes(&self) -> Vec<String> {
        let is_own = |path: &String| {
            let is_open = OPEN.iter().any(|page| *path == format!("/account/{page}"));
            !is_open
                && (path.contains("/account")
                    || path.contains("/v1/me")
                    || path.ends_with("/claim"))
        };
        let mut own: Vec<_> =
            paths(&self.router, |_| "1".to_owned()).into_iter().filter(is_own).collect();
        own.retain(|path| !path.contains("admin") && path != "/api/v1/accounts");
        for known in ["/account", "/account/tokens/1/revoke", "/api/account/drafts", "/api/v1/me"] {
            assert!(own.iter().any(|path| path == known), "{known} is not in {own:?}");
        }
        own
    }
}

#[tokio::test]
async fn another_accounts_browser_reads_and_changes_nothing() {
    let (site, kept) = (Site::new().await, Default::default());
    let cookie = async || {
        ("cookie", format!("dynahill_session={}", site.other(KeyKind::Session, &kept).await))
    };
    site.assert_untouchable(cookie).await;
}

#[tokio::test]
async fn another_accounts_token_reads_and_changes_nothing() {
    let (site, kept) = (Site::new().await, Default::default());
    let bearer =
        async || ("authorization", format!("Bearer {}", site.other(KeyKind::Token, &kept).await));
    site.assert_untouchable(bearer).await;
}

#[tokio::test]
async fn a_browser_that_has_signed_out_reads_and_changes_nothing() {
    let site = Site::new().await;
    let session = site.hill.sign_in(&Client::LOCAL, &site.owner, PASSWORD, "").await.unwrap();
    let cookie = format!("dynahill_session={session}");
    let ask =
        async |request| send(&site.router, request, &[("cookie", &cookie)], "").await.status();
    assert_eq!(ask(("GET", "/account")).await, StatusCode::OK);
    assert_eq!(ask(("POST", "/account/sign-out")).await, StatusCode::SEE_OTHER);
    site.assert_untouchable(async || ("cookie", cookie.clone())).await;
}

#[tokio::test]
async fn a_key_serves_only_in_its_own_place() {
    let site = Site::new().await;
    let token = site.hill.add_token(&Client::LOCAL, site.owner.id, "Misplaced").await.unwrap();
    let (session, mail_key) =
        (site.cookie.split_once('=').unwrap().1, site.secrets.last().unwrap());
    let wrong = [
        ("accept", "*/*".to_owned()),
        ("cookie", format!("dynahill_session={token}")),
        ("cookie", format!("dynahill_session={mail_key}")),
        ("authorization", format!("Bearer {session}")),
        ("authorization", format!("Bearer {mail_key}")),
    ];
    for path in site.own_routes() {
        // The API takes no cookie, so that no form can reach it, and a page takes no token.
        let elsewhere = match path.starts_with("/api/v1/") {
            true => ("cookie", site.cookie.clone()),
            false => ("authorization", format!("Bearer {token}")),
        };
        for ((name, value), method) in
            wrong.iter().chain([&elsewhere]).flat_map(|it| [(it, "GET"), (it, "POST")])
        {
            let reply = send(&site.router, (method, &path), &[(name, value), FORM], "").await;
            let sent_to = reply.headers().get("location").map_or("", |it| it.to_str().unwrap());
            let is_refused =
                matches!(reply.status().as_u16(), 401 | 405) || sent_to.starts_with(super::SIGN_IN);
            assert!(is_refused, "{method} {path} with {name}: {}", reply.status());
        }
    }
}

#[tokio::test]
async fn no_form_is_taken_from_another_site() {
    let site = Site::new().await;
    let (before, [form, _]) = (site.owners_view().await, Site::bodies());
    let form = form + "&action=enter&name=Dwarf&category=94&source=jmp+0";
    let pages = site.own_routes().into_iter().filter(|path| !path.starts_with("/api/v1/"));
    for path in
        pages.chain(OPEN.map(|page| format!("/account/{page}"))).chain(["/submit".to_owned()])
    {
        for foreign in [("origin", "http://other.example"), ("sec-fetch-site", "same-site")] {
            let reply = send(
                &site.router,
                ("POST", &path),
                &[("cookie", &site.cookie), foreign, FORM],
                &form,
            )
            .await;
            assert_eq!(reply.status(), StatusCode::FORBIDDEN, "{path}");
        }
    }
    assert_eq!(site.owners_view().await, before);
}
