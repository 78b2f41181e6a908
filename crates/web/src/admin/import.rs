//! Importing uploaded files into the pool.

use askama::Template;
use axum::{body::Bytes, extract::Multipart, response::Response};
use hill::Category;
use serde::Serialize;
use tournament::{ImportFile, Imported, Work};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::channel::{Channel, reason};
use crate::{
    app::App,
    http::{Client, Error, Result},
};

/// Several times the largest archive known.
pub const MAX_UPLOAD_BYTES: usize = 32 << 20;
const FIELDS: &str = "files, category, seat and reason";
const NOT_A_BOOL: &str = "`seat` must be true or false";

/// Files for the pool.
#[derive(Default, ToSchema)]
struct Upload {
    /// One part for each file. A folder in its file name may give its category.
    #[schema(value_type = Vec<String>)]
    files: Vec<(String, Bytes)>,
    /// The category of them all.
    category: Option<Category>,
    /// Place them by the founding's gauntlet at the next intake.
    seat: Option<bool>,
    /// For the public log.
    reason: Option<String>,
}

#[derive(Serialize, Template)]
#[serde(transparent)]
#[template(path = "admin/imported.html")]
struct Report {
    imported: Imported,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(import))
}

/// Add files to the pool. Bad files and twins are reported and skipped.
#[utoipa::path(post, path = "/pool/import",
    request_body(content = Upload, content_type = "multipart/form-data"),
    responses((status = 200, body = Imported, description = "What was added and what was skipped")))]
async fn import(app: App, client: Client, channel: Channel, parts: Multipart) -> Result<Response> {
    let Upload { mut files, category, seat, reason: given } = read(parts).await?;
    let reason = reason(given)?;
    if files.is_empty() {
        return Err(Error::invalid("no file was sent; each goes in a part named `files`"));
    }
    files.sort_by(|one, other| one.0.split('/').cmp(other.0.split('/')));
    let check = move |(path, bytes): (String, Bytes)| {
        let of_folder = path.rsplit('/').skip(1).find_map(|folder| folder.parse().ok());
        ImportFile::check(path, &bytes, category.or(of_folder))
    };
    // A gauntlet can outlast a proxy's patience, and the import should not end with the request.
    let importing = tokio::spawn(async move {
        let (jobs, mut checked) =
            (app.tournament.jobs(&client.visitor(), Work::Check)?, Vec::new());
        for file in files {
            checked.push(jobs.run(move || check(file)).await?);
        }
        app.tournament.import(checked, seat == Some(true), &reason, Default::default()).await
    });
    channel.show(Report { imported: importing.await.map_err(Error::fault)?? })
}

async fn read(mut parts: Multipart) -> Result<Upload> {
    let mut upload = Upload::default();
    while let Some(part) = parts.next_field().await.map_err(Error::invalid)? {
        let name = part.name().unwrap_or_default().to_owned();
        let path = part.file_name().unwrap_or_default().to_owned();
        let bytes = part.bytes().await.map_err(Error::invalid)?;
        let text = || String::from_utf8_lossy(&bytes).into_owned();
        match name.as_str() {
            // This is how a form sends a field that was left alone.
            _ if bytes.is_empty() && path.is_empty() => {}
            "files" => upload.files.push((path, bytes)),
            "category" => upload.category = Some(text().parse().map_err(Error::invalid)?),
            "seat" => upload.seat = Some(text().parse().map_err(|_| Error::invalid(NOT_A_BOOL))?),
            "reason" => upload.reason = Some(text()),
            _ => return Err(Error::invalid(format!("`{name}` is not one of {FIELDS}"))),
        }
    }
    Ok(upload)
}
