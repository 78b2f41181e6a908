//! A stable's Atom feed, with an entry for each of the latest runs that it fought in.

use askama::Template;
use axum::response::Response;
use store::{
    Time,
    site::{FinishedRun, Honour, RunResult},
};

use super::{Which, find};
use crate::{
    app::{App, Snapshot},
    http::{Path, Query, Result},
    runs::atom,
    text::{author_feed_url, author_url},
};

const RUNS: i64 = 20;
const WARRIORS_A_RUN: i64 = 20;
const HONOURS: i64 = 1000;

#[derive(Template)]
#[template(path = "stable_feed.xml")]
struct Feed {
    site: String,
    name: String,
    page: String,
    own_address: String,
    updated: Time,
    entries: Vec<Entry>,
}

struct Entry {
    run: FinishedRun,
    /// The best first. There is at least one.
    results: Vec<RunResult>,
    honours: Vec<Honour>,
}

pub(super) async fn feed(
    app: App,
    mut snapshot: Snapshot,
    Path(name): Path<String>,
    Query(which): Query<Which>,
) -> Result<Response> {
    let (latest_run, tx) = (snapshot.latest_run(), &mut snapshot.tx);
    let ((name, verified), warriors) = find(tx, name, which).await?;
    let (mut honours, mut entries) = (tx.honours_of(&warriors, None, HONOURS).await?, Vec::new());
    for run in tx.runs_back_from(latest_run.into(), RUNS).await? {
        let results = tx.best_in_run((&name, verified), run.run, WARRIORS_A_RUN).await?;
        let honours = honours.extract_if(.., |honour| honour.run == run.run).collect();
        entries.extend((!results.is_empty()).then_some(Entry { run, results, honours }));
    }
    atom(&Feed {
        site: app.url(""),
        page: app.url(&author_url(&name, &verified)),
        own_address: app.url(&author_feed_url(&name, &verified)),
        name,
        updated: entries.iter().map(|entry| entry.run.finished_at).max().unwrap_or_default(),
        entries,
    })
}
