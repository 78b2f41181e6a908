//! The scripts' way to an account and its drafts. These routes are the pages' own, and no part of the
//! promised API.

use axum::{
    Json, Router,
    routing::{get, post},
};
use serde::Deserialize;
use store::{Account, AccountId};
use tournament::{Draft, Resource, SignedIn};

use super::identity::Author;
use crate::{
    app::App,
    http::{Client, Error, JsonBody, Query, Result},
};

const DRAFTS: &str = "/api/account/drafts";
const SMALL_SAVE_BYTES: usize = 16 << 10;

/// The account that the page was opened for.
#[derive(Deserialize)]
struct Opened {
    account: String,
}

#[derive(Deserialize)]
struct Deletion {
    key: String,
    version: i32,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/account/session", get(session))
        .route(DRAFTS, get(list).post(save))
        .route("/api/account/drafts/delete", post(delete))
}

/// What a page knows an account by. After a restore a number alone may be another's.
pub fn tag(account: &Account) -> String {
    format!("{}-{}", account.id, account.created_at.timestamp_millis())
}

impl Opened {
    /// A page that was left open must not put its drafts into the next author's account.
    fn check(&self, own: &SignedIn) -> Result<AccountId> {
        let refusal = || Error::unauthorized("another account is signed in now");
        (self.account == tag(&own.account)).then_some(own.account.id).ok_or_else(refusal)
    }
}

/// Such a post comes with each pause in typing, and must not use up the posts of a whole class.
pub fn is_small_save(path: &str, length: usize) -> bool {
    path == DRAFTS && length <= SMALL_SAVE_BYTES
}

/// Whether the page's account is still signed in.
async fn session(Author(own): Author, Query(opened): Query<Opened>) -> Result<Json<()>> {
    opened.check(&own).map(|_| Json(()))
}

async fn list(
    app: App,
    client: Client,
    Author(own): Author,
    Query(opened): Query<Opened>,
) -> Result<Json<Vec<Draft>>> {
    let _turn = app.tournament.turn(&client.visitor(), Resource::Page).await?;
    Ok(Json(app.tournament.drafts(&mut app.read().await?, opened.check(&own)?).await?))
}

/// Answers with the draft's new version.
async fn save(
    app: App,
    client: Client,
    Author(own): Author,
    Query(opened): Query<Opened>,
    JsonBody(draft): JsonBody<Draft>,
) -> Result<Json<i32>> {
    Ok(Json(app.tournament.save_draft(&client.visitor(), opened.check(&own)?, draft).await?))
}

async fn delete(
    app: App,
    client: Client,
    Author(own): Author,
    Query(opened): Query<Opened>,
    JsonBody(Deletion { key, version }): JsonBody<Deletion>,
) -> Result<Json<()>> {
    Ok(Json(
        app.tournament
            .delete_draft(&client.visitor(), opened.check(&own)?, (&key, version))
            .await?,
    ))
}
