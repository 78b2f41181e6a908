//! The stylesheets, scripts and icon, which are compiled in.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

use axum::{http::header, response::IntoResponse, routing::get};
use utoipa_axum::router::OpenApiRouter;

use crate::{
    app::App,
    http::{Error, Path, Result},
};

macro_rules! join {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../assets/", $file))),+) };
}

macro_rules! scripts {
    ($($file:literal),+ $(,)?) => { &[$(($file, join!($file))),+] };
}

/// Name and content.
const FILES: &[(&str, &str)] = &[
    ("icon.svg", join!("icon.svg")),
    (
        "site.css",
        join!(
            "base.css",
            "forms.css",
            "ranking.css",
            "warrior.css",
            "pages.css",
            "hills.css",
            "stable.css",
            "editor.css",
            "trials.css",
            "viewer.css"
        ),
    ),
];

const SCRIPTS: &[(&str, &str)] = scripts![
    "account.js",
    "autopsy.js",
    "breakpoints.js",
    "controls.js",
    "core.js",
    "corner.js",
    "desk.js",
    "dom.js",
    "drafts.js",
    "editor.js",
    "fights.js",
    "forecasts.js",
    "kanji.js",
    "kept.js",
    "live.js",
    "once.js",
    "opponents.js",
    "panels.js",
    "patch.js",
    "player.js",
    "redcode.js",
    "replay.js",
    "rounds.js",
    "rules.js",
    "search.js",
    "source.js",
    "storage.js",
    "submit.js",
    "tape.js",
    "trials.js",
    "viewer.js",
    "workbench.js",
];

/// Part of every asset's address, so that browsers may keep them for good.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    (FILES, SCRIPTS).hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
});

pub fn routes() -> OpenApiRouter<App> {
    const ROBOTS: &str = "User-agent: *\nDisallow: /account\nDisallow: /api/\nDisallow: /bouts/\nDisallow: /challenges/\nDisallow: /hills/*/matches/\nDisallow: /*?\n";
    OpenApiRouter::new()
        .route("/assets/{version}/{name}", get(asset))
        .route("/robots.txt", get(ROBOTS))
}

pub fn url(name: &str) -> String {
    format!("/assets/{}/{name}", *VERSION)
}

async fn asset(Path((version, name)): Path<(String, String)>) -> Result<impl IntoResponse> {
    let found = FILES.iter().chain(SCRIPTS).find(|asset| asset.0 == name);
    let &(_, content) = found.ok_or_else(|| Error::not_found("there is no such file"))?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let keep = if version == *VERSION { "max-age=31536000, immutable" } else { "no-cache" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, keep)], content))
}
