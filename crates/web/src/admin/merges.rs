//! Merging two spellings of an author's name: the preview, the act and its undoing.

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use tournament::MergePreview;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    channel::{Arguments, Channel, Done, reason},
    forms::Sent,
};
use crate::{
    app::App,
    http::{Query, Result},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Spellings {
    /// The spelling to give up.
    spelling: String,
    /// The one to keep.
    author: String,
}

/// Two spellings of one author's name.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Merger {
    /// For the public log.
    reason: Option<String>,
    /// The spelling to give up.
    spelling: String,
    /// The one to keep.
    author: String,
    /// The `expected` of its preview. If that has changed, the merge is refused as `changed`.
    expected: Option<String>,
}

/// A merge to undo.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Unmerger {
    /// For the public log.
    reason: Option<String>,
    /// The spelling that was given up.
    spelling: String,
}

#[derive(Serialize, Template)]
#[serde(transparent)]
#[template(path = "admin/merge.html")]
struct Preview {
    preview: MergePreview,
    #[serde(skip)]
    sent: Sent,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(preview_merge, merge_authors)).routes(routes!(unmerge))
}

/// Which warriors a merge would credit to another name.
#[utoipa::path(get, path = "/authors/merge", params(Spellings),
    responses((status = 200, body = MergePreview, description = "What it would do")))]
async fn preview_merge(
    app: App,
    channel: Channel,
    sent: Sent,
    Query(Spellings { spelling, author }): Query<Spellings>,
) -> Result<Response> {
    channel.show(Preview { preview: app.tournament.preview_merge(&spelling, &author).await?, sent })
}

/// Credit the warriors of one spelling of a name to another, now and in future.
#[utoipa::path(post, path = "/authors/merge", request_body = Merger,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn merge_authors(
    app: App,
    channel: Channel,
    Arguments(Merger { reason: given, spelling, author, expected }): Arguments<Merger>,
) -> Result<Response> {
    let (names, expected) = ([&*spelling, &author], expected.as_deref());
    Ok(channel.done(app.tournament.merge_authors(names, expected, &reason(given)?).await?))
}

/// Undo a merge: give a spelling its own warriors back.
#[utoipa::path(post, path = "/authors/unmerge", request_body = Unmerger,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn unmerge(
    app: App,
    channel: Channel,
    Arguments(Unmerger { reason: given, spelling }): Arguments<Unmerger>,
) -> Result<Response> {
    Ok(channel.done(app.tournament.unmerge_authors(&spelling, &reason(given)?).await?))
}
