//! Importing uploaded files into the pool.

use askama::Template;
use axum::{body::Bytes, extract::Multipart, response::Response};
use hill::Category;
use serde::Serialize;
use store::site::Card;
use tournament::{ImportFile, Imported, Work};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    channel::{Channel, reason},
    forms::OWN_FIELDS,
};
use crate::{
    app::App,
    http::{Client, Error, Result},
};

/// Several times the largest archive known.
pub const MAX_UPLOAD_BYTES: usize = 32 << 20;
const NOT_A_BOOL: &str = "`seat` must be true or false";

/// Files for the pool.
#[derive(ToSchema)]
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

/// A multipart form: its files in path order, and the texts of its other fields.
pub struct Parts<const N: usize> {
    pub files: Vec<(String, Bytes)>,
    pub fields: [Option<String>; N],
}

#[derive(Serialize, Template)]
#[serde(transparent)]
#[template(path = "admin/imported.html")]
struct Report {
    imported: Imported,
    /// The added warriors, and then the twins that are to be seated.
    #[serde(skip)]
    cards: Vec<Card>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(import))
}

/// Add files to the pool. Bad files and twins are reported and skipped.
#[utoipa::path(post, path = "/pool/import",
    request_body(content = Upload, content_type = "multipart/form-data"),
    responses((status = 200, body = Imported, description = "What was added and what was skipped")))]
async fn import(app: App, client: Client, channel: Channel, parts: Multipart) -> Result<Response> {
    let Upload { files, category, seat, reason: given } = read(parts).await?;
    let reason = reason(given)?;
    if files.is_empty() {
        return Err(Error::invalid("no file was sent; each goes in a part named `files`"));
    }
    let check = move |path: String, bytes: &[u8]| {
        let of_folder = path.rsplit('/').skip(1).find_map(|folder| folder.parse().ok());
        ImportFile::check(path, bytes, category.or(of_folder))
    };
    // A gauntlet can outlast a proxy's patience, and the import should not end with the request.
    let importing = tokio::spawn(async move {
        let checked = check_each(&app, client, files, check).await?;
        let seat = seat == Some(true);
        let imported = app.tournament.import(checked, seat, &reason, Default::default()).await?;
        let ids = [&imported.warriors[..], &imported.seated_twins].concat();
        Ok::<_, Error>(Report { cards: app.read().await?.cards(&ids).await?, imported })
    });
    channel.show(importing.await.map_err(Error::fault)??)
}

/// Each file is a job of its own, so that other clients have their turns.
pub async fn check_each(
    app: &App,
    client: Client,
    files: Vec<(String, Bytes)>,
    check: impl Fn(String, &[u8]) -> Vec<ImportFile> + Clone + Send + 'static,
) -> tournament::Result<Vec<ImportFile>> {
    let (jobs, mut checked) = (app.tournament.jobs(&client.visitor(), Work::Check)?, Vec::new());
    for (path, bytes) in files {
        let check = check.clone();
        checked.extend(jobs.run(move || check(path, &bytes)).await?);
    }
    Ok(checked)
}

async fn read(parts: Multipart) -> Result<Upload> {
    let Parts { files, fields: [category, seat, reason] } =
        Parts::read(parts, ["category", "seat", "reason"]).await?;
    let category = category.map(|text| text.parse()).transpose().map_err(Error::invalid)?;
    let seat = seat.map(|text| text.parse()).transpose().map_err(|_| Error::invalid(NOT_A_BOOL))?;
    Ok(Upload { files, category, seat, reason })
}

impl<const N: usize> Parts<N> {
    /// The last of the `names` is `reason`.
    pub async fn read(mut parts: Multipart, names: [&str; N]) -> Result<Self> {
        let (mut files, mut fields) = (Vec::new(), names.map(|_| None));
        while let Some(part) = parts.next_field().await.map_err(Error::invalid)? {
            let name = part.name().unwrap_or_default().to_owned();
            let path = part.file_name().unwrap_or_default().to_owned();
            let bytes = part.bytes().await.map_err(Error::invalid)?;
            match names.iter().position(|known| *known == name) {
                // This is how a form sends a field that was left alone.
                _ if bytes.is_empty() && path.is_empty() => {}
                Some(place) => fields[place] = Some(String::from_utf8_lossy(&bytes).into_owned()),
                None if OWN_FIELDS.contains(&&*name) => {}
                None if name == "files" => files.push((path, bytes)),
                None => {
                    let others = names[..N - 1].join(", ");
                    return Err(Error::invalid(format!(
                        "`{name}` is not one of files, {others} and reason"
                    )));
                }
            }
        }
        files.sort_by(|one, other| one.0.split('/').cmp(other.0.split('/')));
        Ok(Self { files, fields })
    }
}
