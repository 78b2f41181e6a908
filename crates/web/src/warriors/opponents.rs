//! Choosing a second warrior for a page about two.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use store::{
    WarriorId,
    site::{Card, Ranked},
};

use super::profile::public;
use crate::{
    app::App,
    http::{Page, Paging, Result, render},
};

const PAGE_SIZE: u32 = 50;

/// What the opponent is wanted for.
#[derive(Clone, Copy)]
pub enum Meeting {
    HeadToHead,
    Challenge,
}

#[derive(Deserialize)]
pub struct OpponentQuery {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "opponents.html")]
struct OpponentsPage {
    warrior: Card,
    words: String,
    found: Page<Ranked>,
    /// An opponent's number completes it.
    path: String,
    action: &'static str,
}

/// Lists those that fit the words, or goes on with the only one.
pub async fn choose_opponent(
    app: &App,
    meeting: Meeting,
    id: WarriorId,
    OpponentQuery { q: words }: OpponentQuery,
    paging: Paging,
) -> Result<Response> {
    let (path, action) = match meeting {
        Meeting::HeadToHead => (format!("/warriors/{id}/versus/"), "Head-to-head"),
        Meeting::Challenge => (format!("/challenges/{id}/"), "Challenge"),
    };
    let mut snapshot = app.snapshot().await?;
    let warrior = Card::from(&public(&mut snapshot.tx, id).await?);
    let (latest, window) = (snapshot.latest(), paging.window(PAGE_SIZE));
    let found =
        paging.cut(PAGE_SIZE, snapshot.tx.search(latest, words.trim(), None, window).await?);
    if let ([only], 1) = (&found.items[..], found.page) {
        return Ok(Redirect::to(&format!("{path}{}", only.card.id)).into_response());
    }
    Ok(render(&OpponentsPage { warrior, words, found, path, action })?.into_response())
}
