//! The submit page. Whatever goes wrong, the form comes back with the author's text in it.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    body::Bytes,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use hill::{
    Category,
    entry::{Entry, Problem, Severity},
};
use tournament::{Entered, Trial};

use super::{Checked, EntryOptions, check_source, fields::Fields, retire_url};
use crate::{
    app::App,
    http::{Client, Error, Rendered, Result, render},
};

#[derive(Default, Template)]
#[template(path = "submit.html")]
struct SubmitPage {
    source: String,
    options: EntryOptions,
    checked: Option<Checked>,
    trial: Option<Trial>,
    error: Option<Error>,
    /// Whether the end of the form never came, or was not read.
    is_cut: bool,
}

#[derive(Template)]
#[template(path = "entered.html")]
struct EnteredPage<'a> {
    entry: &'a Entry,
    problems: &'a [Problem],
    retire_url: String,
    entered: Entered,
    has_receipt: bool,
}

/// A line of the source with the part at fault set apart, and what is wrong with it.
struct Finding<'a> {
    line: Option<u32>,
    parts: [&'a str; 3],
    problems: Vec<&'a Problem>,
}

pub async fn empty() -> Rendered {
    render(&SubmitPage::default())
}

pub async fn submit(app: App, client: Client, headers: HeaderMap, body: Bytes) -> Result<Response> {
    let fields = Fields::read(&headers, body).await?;
    let mut page = SubmitPage::filled(&fields);
    match act(&app, client, &fields, &mut page).await {
        Ok(Some(entered)) => Ok(entered),
        Ok(None) => Ok(render(&page)?.into_response()),
        Err(error) => page.refuse(error),
    }
}

/// The form for a post that the gate has refused, with as much as it read of the `body`.
pub async fn send_back(
    headers: &HeaderMap,
    body: Bytes,
    is_cut: bool,
    error: Error,
) -> Result<Response> {
    let fields = match is_cut {
        true => Fields::salvage(headers, body).await,
        false => Fields::read(headers, body).await.unwrap_or_default(),
    };
    SubmitPage { is_cut, ..SubmitPage::filled(&fields) }.refuse(error)
}

/// Does what the button asked, and notes the findings on `page`. An entry gets a page of its own.
async fn act(
    app: &App,
    client: Client,
    fields: &Fields,
    page: &mut SubmitPage,
) -> Result<Option<Response>> {
    let source = fields.source().unwrap_or_default();
    let checked =
        page.checked.insert(check_source(app, client, source, page.options.clone()).await?);
    match fields.text("action").as_deref() {
        Some("enter") => {
            let Some(entered) = checked.enter(app, client).await? else { return Ok(None) };
            let (entry, problems) = (checked.entry()?, &checked.check.problems[..]);
            let (retire_url, has_receipt) = (retire_url(app, &entered), checked.email.is_some());
            let page = EnteredPage { entry, problems, retire_url, entered, has_receipt };
            return Ok(Some((StatusCode::CREATED, render(&page)?).into_response()));
        }
        Some("trial") => page.trial = Some(checked.trial(app, client).await?),
        _ => drop(checked.entry()?),
    }
    Ok(None)
}

impl SubmitPage {
    fn filled(fields: &Fields) -> Self {
        let options = EntryOptions {
            category: fields.text("category").and_then(|code| code.parse().ok()),
            name: fields.text("name"),
            author: fields.text("author"),
            email: fields.text("email"),
        };
        Self { source: fields.editable().unwrap_or_default(), options, ..Self::default() }
    }

    fn refuse(self, error: Error) -> Result<Response> {
        Ok(error.with(render(&Self { error: Some(error.clone()), ..self })?))
    }

    fn findings(&self) -> Vec<Finding<'_>> {
        let Some(Checked { check, .. }) = &self.checked else { return Vec::new() };
        let mut lines: BTreeMap<_, Vec<&Problem>> = BTreeMap::new();
        for problem in &check.problems {
            lines.entry(problem.line).or_default().push(problem);
        }
        let finding = |(line, problems): (_, Vec<_>)| {
            let parts = parts(&check.text, problems[0]).unwrap_or_default();
            Finding { line, parts, problems }
        };
        lines.into_iter().map(finding).collect()
    }
}

/// The problem's line, before, at and after the fault.
fn parts<'a>(text: &'a str, problem: &Problem) -> Option<[&'a str; 3]> {
    const MARGIN: usize = 200;
    let span = problem.span.clone()?;
    let (before, rest) = text.split_at_checked(span.start)?;
    let (before, rest) = (before.rsplit('\n').next()?, rest.split('\n').next()?);
    let (fault, after) = rest.split_at(rest.floor_char_boundary(span.len().min(MARGIN)));
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MARGIN))..];
    Some([before, fault, &after[..after.floor_char_boundary(MARGIN)]])
}

fn severity(problem: &Problem) -> &'static str {
    match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}
