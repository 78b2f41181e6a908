//! The submit page. Whatever goes wrong, the form comes back with the author's text in it.

use std::collections::{BTreeMap, HashMap};

use askama::Template;
use axum::{
    Form,
    extract::{FromRequest, Multipart, Request, State},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use hill::{
    Category,
    entry::{Entry, Problem, Severity},
};
use tournament::{Entered, Trial};

use super::{Extras, Judged, judge, retire_url};
use crate::{
    app::App,
    http::{Client, Error, Rendered, Result, render},
};

/// What a browser's multipart form or a script's plain one has sent.
pub struct Fields(HashMap<String, Vec<u8>>);

#[derive(Default, Template)]
#[template(path = "submit.html")]
struct SubmitPage {
    source: String,
    extras: Extras,
    judged: Option<Judged>,
    trial: Option<Trial>,
    error: Option<Error>,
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

pub async fn submit(State(app): State<App>, client: Client, fields: Fields) -> Result<Response> {
    let source = fields.bytes("file").or(fields.bytes("source")).unwrap_or_default();
    let extras = Extras {
        category: fields.text("category").and_then(|code| code.parse().ok()),
        name: fields.text("name"),
        author: fields.text("author"),
        email: fields.text("email"),
    };
    let mut page = SubmitPage { source: redcode::decode(source), extras, ..SubmitPage::default() };
    match act(&app, client, &fields, source.to_vec(), &mut page).await {
        Ok(Some(entered)) => Ok(entered),
        Ok(None) => Ok(render(&page)?.into_response()),
        Err(error) => {
            page.error = Some(error.clone());
            Ok(error.with(render(&page)?))
        }
    }
}

/// Does what the button asked, and notes the findings on `page`. An entry gets a page of its own.
async fn act(
    app: &App,
    client: Client,
    fields: &Fields,
    source: Vec<u8>,
    page: &mut SubmitPage,
) -> Result<Option<Response>> {
    let judged = page.judged.insert(judge(app, source, page.extras.clone()).await?);
    match fields.text("action").as_deref() {
        Some("enter") => {
            let Some(entered) = judged.enter(app, client).await? else { return Ok(None) };
            let (entry, problems) = (judged.entry()?, &judged.check.problems[..]);
            let page = EnteredPage {
                entry,
                problems,
                retire_url: retire_url(app, &entered),
                entered,
                has_receipt: judged.email.is_some(),
            };
            return Ok(Some((StatusCode::CREATED, render(&page)?).into_response()));
        }
        Some("trial") => page.trial = Some(judged.trial(app, client).await?),
        _ => drop(judged.entry()?),
    }
    Ok(None)
}

impl SubmitPage {
    fn findings(&self) -> Vec<Finding<'_>> {
        let Some(Judged { check, .. }) = &self.judged else { return Vec::new() };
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

impl Fields {
    fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice).filter(|bytes| !bytes.is_empty())
    }

    fn text(&self, name: &str) -> Option<String> {
        self.bytes(name).map(redcode::decode)
    }
}

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let kind = request.headers().get(CONTENT_TYPE);
        if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            let form = Form::<Vec<(String, String)>>::from_request(request, state).await;
            let pairs = form.map_err(Error::invalid)?.0.into_iter();
            return Ok(Self(pairs.map(|(name, value)| (name, value.into())).collect()));
        }
        let mut parts = Multipart::from_request(request, state).await.map_err(Error::invalid)?;
        let mut fields = HashMap::new();
        while let Some(part) = parts.next_field().await.map_err(Error::invalid)? {
            let name = part.name().unwrap_or_default().to_owned();
            fields.insert(name, part.bytes().await.map_err(Error::invalid)?.into());
        }
        Ok(Self(fields))
    }
}
