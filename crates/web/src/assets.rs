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

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Name, content type and content.
const ASSETS: &[(&str, &str, &str)] = &[
    ("site.css", CSS, join!("base.css", "forms.css", "ranking.css", "warrior.css", "pages.css")),
    ("icon.svg", "image/svg+xml", join!("icon.svg")),
    ("kanji.js", SCRIPT, join!("kanji.js")),
    ("live.js", SCRIPT, join!("live.js")),
    ("replay.js", SCRIPT, join!("replay.js")),
    ("core.js", SCRIPT, join!("core.js")),
    ("tape.js", SCRIPT, join!("tape.js")),
];

/// Part of every asset's address, so that browsers may keep them for good.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    ASSETS.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
});

pub fn routes() -> OpenApiRouter<App> {
    const ROBOTS: &str = "User-agent: *\nDisallow: /api/\nDisallow: /bouts/\nDisallow: /*?\n";
    OpenApiRouter::new()
        .route("/assets/{version}/{name}", get(asset))
        .route("/robots.txt", get(ROBOTS))
}

pub fn url(name: &str) -> String {
    format!("/assets/{}/{name}", *VERSION)
}

async fn asset(Path((version, name)): Path<(String, String)>) -> Result<impl IntoResponse> {
    let found = ASSETS.iter().find(|asset| asset.0 == name);
    let &(_, kind, content) = found.ok_or_else(|| Error::not_found("there is no such file"))?;
    let keep = if version == *VERSION { "max-age=31536000, immutable" } else { "no-cache" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, keep)], content))
}
