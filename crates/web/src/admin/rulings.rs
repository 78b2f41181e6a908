//! Acts on warriors and addresses.

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use store::{Texts, Warrior, WarriorId, WarriorState};
use tournament::{Error, Hidden};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    channel::{Act, Arguments, Channel, Done, Guarded, Why, reason},
    forms::Sent,
};
use crate::{
    app::App,
    http::{Path, Rendered, Result, render},
};

/// Which texts to hide. Those that are not named are shown.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Hiding {
    /// For the public log.
    reason: Option<String>,
    name: bool,
    author: bool,
    /// The strategy, evolver and url.
    text: bool,
    /// Such as `a warrior with nothing hidden`. If that has changed, the act is refused as `changed`.
    expected: Option<String>,
}

/// An address to forget.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Erasure {
    /// For the public log, so it should not name the address.
    reason: Option<String>,
    address: String,
}

/// A warrior's new key, which cannot be shown again.
#[derive(Serialize, ToSchema, Template)]
#[template(path = "admin/key.html")]
struct NewKey {
    #[schema(value_type = i32)]
    id: WarriorId,
    key: String,
}

#[derive(Template)]
#[template(path = "admin/warrior.html")]
struct WarriorPage {
    warrior: Warrior,
    hidden: Texts,
    /// The other waiting entries of its submitter.
    fellows: Vec<WarriorId>,
    sent: Sent,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(reject))
        .routes(routes!(reject_submitter))
        .routes(routes!(disqualify))
        .routes(routes!(reinstate))
        .routes(routes!(hide))
        .routes(routes!(new_key))
        .routes(routes!(erase_address))
}

pub async fn page(app: App, sent: Sent, Path(id): Path<WarriorId>) -> Rendered {
    let mut tx = app.read().await?;
    let warrior = tx.warrior(id).await?.ok_or_else(|| Error::no_warrior(id))?;
    let (hidden, fellows) = (tx.hidden_texts(id).await?, tx.fellow_entries(id).await?);
    render(&WarriorPage { warrior, hidden, fellows, sent })
}

impl WarriorPage {
    fn hiding(&self) -> Hidden {
        Hidden::from(&self.hidden)
    }

    fn entries(&self) -> String {
        tournament::expected_entries(self.warrior.id, &self.fellows)
    }
}

/// Take a waiting entry out of the queue.
#[utoipa::path(post, path = "/warriors/{id}/reject", params(("id" = i32, Path)),
    request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn reject(Path(id): Path<WarriorId>, act: Act) -> Result<Response> {
    Ok(act.channel.done(act.hill.reject(id, &act.reason).await?))
}

/// Take a waiting entry out of the queue, with all others of its submitter.
#[utoipa::path(post, path = "/warriors/{id}/reject-all", params(("id" = i32, Path)),
    request_body = Option<Guarded>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn reject_submitter(
    app: App,
    channel: Channel,
    Path(id): Path<WarriorId>,
    Arguments(order): Arguments<Guarded>,
) -> Result<Response> {
    let (expected, reason) = (order.expected.as_deref(), reason(order.reason)?);
    Ok(channel.done(app.tournament.reject_submitter(id, expected, &reason).await?))
}

/// Bar a warrior from the next intake on, and from reruns.
#[utoipa::path(post, path = "/warriors/{id}/disqualify", params(("id" = i32, Path)),
    request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn disqualify(Path(id): Path<WarriorId>, act: Act) -> Result<Response> {
    Ok(act.channel.done(act.hill.disqualify(id, &act.reason).await?))
}

/// Lift a disqualification.
#[utoipa::path(post, path = "/warriors/{id}/reinstate", params(("id" = i32, Path)),
    request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn reinstate(Path(id): Path<WarriorId>, act: Act) -> Result<Response> {
    Ok(act.channel.done(act.hill.reinstate(id, &act.reason).await?))
}

/// Hide texts of a warrior, or show them again.
#[utoipa::path(post, path = "/warriors/{id}/hide", params(("id" = i32, Path)),
    request_body = Hiding,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn hide(
    app: App,
    channel: Channel,
    Path(id): Path<WarriorId>,
    Arguments(hiding): Arguments<Hiding>,
) -> Result<Response> {
    let hidden = Hidden { name: hiding.name, author: hiding.author, text: hiding.text };
    let (expected, reason) = (hiding.expected.as_deref(), reason(hiding.reason)?);
    Ok(channel.done(app.tournament.hide(id, hidden, expected, &reason).await?))
}

/// Make a new key for a warrior's author. The old key and password stop working.
#[utoipa::path(post, path = "/warriors/{id}/key", params(("id" = i32, Path)),
    request_body = Option<Why>,
    responses((status = 200, body = NewKey, description = "The new key")))]
async fn new_key(Path(id): Path<WarriorId>, act: Act) -> Result<Response> {
    act.channel.show(NewKey { id, key: act.hill.new_key(id, &act.reason).await? })
}

/// Forget everything about a mail address. Its warriors stay.
#[utoipa::path(post, path = "/addresses/erase", request_body = Erasure,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn erase_address(
    app: App,
    channel: Channel,
    Arguments(erasure): Arguments<Erasure>,
) -> Result<Response> {
    Ok(channel
        .done(app.tournament.erase_address(&erasure.address, &reason(erasure.reason)?).await?))
}
