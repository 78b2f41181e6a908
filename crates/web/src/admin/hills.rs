//! An organiser's pages and acts.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    Json,
    extract::Multipart,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use hill::side::{PRESETS, SETTINGS, SWITCHES};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use store::{SideCard, WarriorId};
use tournament::{ImportFile, Opening, SideSummary, Stocked, Verified};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    channel::{Act, Arguments, Channel, Done, Why, reason},
    forms::Sent,
    import::{Parts, check_each},
};
use crate::{
    app::App,
    hills::read,
    http::{Client, Error, Path, Rendered, Result, render},
};

/// A side hill to open. Any member of `SideRules` but `contest` may be given too, in place of the
/// preset's; `size` may be `"infinite"`.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
struct HillOrder {
    /// For the public log.
    reason: Option<String>,
    /// Letters, digits and hyphens.
    #[schema(required)]
    name: String,
    #[schema(required)]
    preset: String,
    /// It makes the hill a contest: an RFC 3339 time, `2027-03-01 18:00` in UTC, or `14d` from now.
    deadline: Option<String>,
    /// By default 2 in a contest, and else any number.
    #[schema(value_type = Option<u32>)]
    entries_per_author: Value,
    /// An invitation code, without which no entry is taken.
    code: Option<String>,
    #[serde(flatten)]
    #[schema(ignore)]
    settings: BTreeMap<String, Value>,
}

/// Warriors for a side hill.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the parts")]
struct Stock {
    /// One part for each file.
    files: Option<Vec<String>>,
    /// How many house warriors to add, up to 100.
    house: Option<u32>,
    /// For the public log.
    reason: Option<String>,
}

/// A side hill that has been opened.
#[derive(Serialize, ToSchema)]
struct Opened {
    name: String,
    /// Its page.
    url: String,
    /// As the public log has it.
    summary: String,
}

#[derive(Template)]
#[template(path = "admin/hills.html")]
struct HillsPage {
    hills: Vec<SideSummary>,
    sent: Sent,
}

#[derive(Template)]
#[template(path = "admin/hill.html")]
struct HillPage {
    hill: SideSummary,
    /// The members, and then those that wait.
    warriors: Vec<SideCard>,
    site: String,
    sent: Sent,
}

#[derive(Serialize, Template)]
#[template(path = "admin/stocked.html")]
struct StockReport {
    #[serde(skip)]
    name: String,
    #[serde(flatten)]
    stocked: Stocked,
}

#[derive(Serialize, Template)]
#[template(path = "admin/verified.html")]
struct VerifyReport {
    #[serde(skip)]
    name: String,
    #[serde(flatten)]
    verified: Verified,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(open_hill))
        .routes(routes!(close_hill))
        .routes(routes!(stock_hill))
        .routes(routes!(remove_entry))
        .routes(routes!(verify_hill))
}

pub async fn list_page(app: App, sent: Sent) -> Rendered {
    let hills = SideSummary::all(&mut app.read().await?).await?;
    render(&HillsPage { hills, sent })
}

pub async fn page(app: App, sent: Sent, Path(name): Path<String>) -> Rendered {
    let (mut tx, hill) = read(&app, &name).await?;
    let mut warriors: Vec<_> =
        tx.side_members(hill.id).await?.into_iter().map(|(card, _)| card).collect();
    warriors.extend(tx.side_queue(hill.id).await?);
    render(&HillPage {
        hill: SideSummary::load(&mut tx, &hill).await?,
        warriors,
        site: app.url(""),
        sent,
    })
}

/// Open a King of the Hill, or with a deadline a contest.
#[utoipa::path(post, path = "/hills", request_body = HillOrder,
    responses((status = 201, body = Opened, description = "It is open, and logged")))]
async fn open_hill(
    app: App,
    channel: Channel,
    Arguments(order): Arguments<HillOrder>,
) -> Result<Response> {
    let opening = Opening {
        name: order.name,
        preset: order.preset,
        choices: order.settings.into_iter().map(|(name, value)| (name, text(&value))).collect(),
        deadline: order.deadline.unwrap_or_default(),
        entries_per_author: text(&order.entries_per_author),
        code: order.code.unwrap_or_default(),
    };
    let [name, summary] = app.tournament.open_side_hill(&opening, &reason(order.reason)?).await?;
    let path = format!("/hills/{name}");
    Ok(match channel {
        Channel::Page => channel.done_at(&path, summary),
        Channel::Api => {
            let url = app.url(&path);
            (StatusCode::CREATED, Json(Opened { name, url, summary })).into_response()
        }
    })
}

/// End a side hill's entries. A contest is then fought.
#[utoipa::path(post, path = "/hills/{name}/close", params(("name" = String, Path)), request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn close_hill(Path(name): Path<String>, act: Act) -> Result<Response> {
    let summary = act.hill.close_side_hill(&name, &act.reason).await?;
    Ok(act.channel.done_at(&format!("/hills/{name}"), summary))
}

/// Take a warrior off a side hill, and hide its texts.
#[utoipa::path(post, path = "/hills/{name}/warriors/{id}/remove",
    params(("name" = String, Path), ("id" = i32, Path)), request_body = Option<Why>,
    responses((status = 200, body = Done, description = "It is done, and logged")))]
async fn remove_entry(Path((name, id)): Path<(String, WarriorId)>, act: Act) -> Result<Response> {
    let summary = act.hill.remove_from_side_hill((&name, id), &act.reason).await?;
    Ok(act.channel.done_at(&format!("/hills/{name}"), summary))
}

/// Enter warriors from files or from the house. Bad files and twins are reported and skipped.
#[utoipa::path(post, path = "/hills/{name}/stock", params(("name" = String, Path)),
    request_body(content = Stock, content_type = "multipart/form-data"),
    responses((status = 200, body = Stocked, description = "What was added and what was skipped")))]
async fn stock_hill(
    app: App,
    client: Client,
    channel: Channel,
    Path(name): Path<String>,
    parts: Multipart,
) -> Result<Response> {
    let Parts { files, fields: [house, given] } = Parts::read(parts, ["house", "reason"]).await?;
    let house = house.map(|number| number.trim().parse()).transpose();
    let house =
        house.map_err(|_| Error::invalid("`house` must be a whole number from 0 to 100"))?;
    let ((_, hill), reason) = (read(&app, &name).await?, reason(given)?);
    let rules = hill.rules;
    let check = move |path, bytes: &[u8]| ImportFile::for_side_hill(path, bytes, &rules);
    let files = check_each(&app, client, files, check).await?;
    let stocked =
        app.tournament.stock_side_hill(&name, (files, house.unwrap_or(0)), &reason).await?;
    if channel == Channel::Page && stocked.skipped.is_empty() && stocked.lacking == 0 {
        return Ok(channel.done_at(&format!("/hills/{}", hill.name), stocked.to_string()));
    }
    channel.show(StockReport { name: hill.name, stocked })
}

/// Fight the matches between a side hill's members again, and compare them and its table.
#[utoipa::path(post, path = "/hills/{name}/verify", params(("name" = String, Path)), request_body = Option<Why>,
    responses((status = 200, body = Verified, description = "What differs; the outcome is logged")))]
async fn verify_hill(
    Path(name): Path<String>,
    Act { hill, channel, reason }: Act,
) -> Result<Response> {
    // It can outlast a proxy's patience, and its outcome should reach the log all the same.
    let verifying = tokio::spawn(async move {
        let verified = hill.verify_side_hill(&name, &reason, |_, _| {}).await?;
        Ok::<_, Error>(VerifyReport { name, verified })
    });
    channel.show(verifying.await.map_err(Error::fault)??)
}

/// A form sends every value as text, and JSON may send a number or a truth value.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
