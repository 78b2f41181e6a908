//! The submit page. Whatever goes wrong, the form comes back with the author's text in it.

use std::{borrow::Borrow, collections::BTreeMap};

use askama::Template;
use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderName, StatusCode, Uri, header::CACHE_CONTROL, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use hill::{
    Category,
    entry::{Entry, Problem, Severity, Verbosity},
};
use redcode::Topic;
use serde::Deserialize;
use store::{SideHill, WarriorId, WarriorState};
use tournament::{Entered, SidePass, Ticket};

use super::{
    Checked, EntryOptions, check_source, fields::Fields, side_form::SideForm, signature::Signature,
    texts::Texts,
};
use crate::{
    app::App,
    hills::{self, TestView},
    http::{Client, Error, Query, Result, is_from_this_site, refuse_other_sites, render},
    relatives::RelativesView,
    text::digest,
    trials::{TrialView, Watch},
};

/// Back shows a page with its edits or its key only if the browser may keep it. Nobody else may.
const KEEP_FOR_BACK: [(HeaderName, &str); 1] = [(CACHE_CONTROL, "private, no-cache")];

#[derive(Template)]
#[template(path = "submit.html")]
struct SubmitPage {
    side: Option<SideForm>,
    texts: Texts,
    options: EntryOptions,
    signature: Signature,
    ticket: Ticket,
    /// The [doubts](Self::doubts) that the author has chosen to enter with.
    seen: Option<String>,
    checked: Option<Checked>,
    trial: Option<TrialView>,
    test: Option<TestView>,
    relatives: Option<RelativesView>,
    error: Option<Error>,
    /// Whether the end of the form never came, or was not read.
    is_cut: bool,
    /// Whether what was judged is a file that has not taken the place of the typed text.
    is_file_apart: bool,
}

#[derive(Template)]
#[template(path = "entered.html")]
struct EnteredPage<'a> {
    entry: &'a Entry,
    problems: &'a [Problem],
    hill: Option<&'a SideHill>,
    retire_url: String,
    entered: Entered,
    has_receipt: bool,
    signature: &'a Signature,
}

#[derive(Deserialize)]
pub struct Start {
    succeeds: Option<WarriorId>,
    /// An organiser's link to a side hill's form may hold its invitation code.
    code: Option<String>,
    /// That of the side hill's warrior to replace, from its secret link.
    key: Option<String>,
}

/// A line of the source with the part at fault set apart, and what is wrong with it.
struct Finding<'a> {
    line: Option<u32>,
    parts: [&'a str; 3],
    problems: Vec<&'a Problem>,
}

/// The empty form, or one that starts from a warrior of the author's.
pub async fn empty(
    app: App,
    client: Client,
    headers: HeaderMap,
    uri: Uri,
    Query(Start { succeeds, code, key }): Query<Start>,
) -> Result<Response> {
    let mut page = SubmitPage::filled(uri.path(), &Fields::default(), None);
    if let Some(side) = &mut page.side {
        let account = page.signature.refresh(&app, client, &headers).await?;
        let hill = side.refresh(&app, account.map(|account| account.id)).await?;
        [side.code, side.key] = [code, key].map(Option::unwrap_or_default);
        if let Some(id) = succeeds {
            side.replaces = id.to_string();
            // A sealed entry's text is not given out, so its author brings their own.
            let earlier = hills::published(&mut app.read().await?, &hill, id).await;
            page.texts.source = earlier.map(|warrior| warrior.source).unwrap_or_default();
        }
        return page.show();
    } else if app.tournament.settings().side_hills_only {
        return Ok(Redirect::to("/hills").into_response());
    }
    page.signature.succeeds = succeeds;
    // The form opens even while the database is away, and a post finds out who is signed in.
    if page.signature.refresh(&app, client, &headers).await.is_ok()
        && let Some(id) = page.signature.succeeds
    {
        let mut tx = app.read().await?;
        page.texts.source = crate::warriors::public(&mut tx, id).await?.source;
    }
    page.show()
}

pub async fn submit(
    app: App,
    client: Client,
    watch: Result<Query<Watch>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response> {
    let fields = Fields::read(&headers, body).await?;
    // A faulty address must not cost the author's text.
    let watch = watch.map(|Query(watch)| watch).unwrap_or_default();
    let mut page = SubmitPage::filled(uri.path(), &fields, ticket(&app, &headers, &fields));
    match act(&app, client, (&headers, &fields), watch, &mut page).await {
        Ok(Some(entered)) => Ok(entered),
        Ok(None) => page.show(),
        Err(error) => page.refuse(error),
    }
}

/// The form for a post that the gate has refused, with as much as it read of the `body`.
pub async fn send_back(
    app: &App,
    Parts { uri, headers, .. }: &Parts,
    body: Bytes,
    is_cut: bool,
    error: Error,
) -> Result<Response> {
    let fields = match is_cut {
        true => Fields::salvage(headers, body).await,
        false => Fields::read(headers, body).await.unwrap_or_default(),
    };
    SubmitPage { is_cut, ..SubmitPage::filled(uri.path(), &fields, ticket(app, headers, &fields)) }
        .refuse(error)
}

/// Another site that could choose the ticket would later get the author's key with it.
fn ticket(app: &App, headers: &HeaderMap, fields: &Fields) -> Option<Ticket> {
    fields.text("ticket").filter(|_| is_from_this_site(app, headers))?.parse().ok()
}

/// Does what the button asked, and notes the findings on `page`. An entry gets a page of its own.
async fn act(
    app: &App,
    client: Client,
    (headers, fields): (&HeaderMap, &Fields),
    watch: Watch,
    page: &mut SubmitPage,
) -> Result<Option<Response>> {
    let action = fields.text("action").unwrap_or_default();
    let is_exchange = action.starts_with("aside");
    let source = if is_exchange {
        page.texts.bring_back(fields, &action);
        page.texts.source.clone().into_bytes()
    } else {
        fields.source().unwrap_or_default()
    };
    let promised = page.signature.account.clone();
    let account = page.signature.refresh(app, client, headers).await?;
    let is_accounts = account.is_some();
    let hill = match &mut page.side {
        Some(side) => Some(side.refresh(app, account.as_ref().map(|account| account.id)).await?),
        None => None,
    };
    let checked = check_source(app, client, source, page.options.clone(), (account, hill)).await?;
    if fields.has_file() && !is_exchange {
        if checked.check.entry.is_some() {
            page.texts.take_file(fields);
        }
        page.is_file_apart = fields.file_text().as_ref() != Some(&page.texts.source);
    }
    let is_held = doubts(&checked).is_some_and(|doubts| page.seen != Some(doubts));
    let checked = page.checked.insert(checked);
    match &*action {
        "enter" if is_held => {
            let message = "part of the source is not taken as you may have meant it";
            return Err(Error::new(StatusCode::UNPROCESSABLE_ENTITY, "second_look", message));
        }
        "enter" => {
            page.signature.check(promised.as_deref())?;
            if is_accounts {
                refuse_other_sites(app, headers)?;
            }
            let proof = match &page.side {
                Some(side) => side.proof()?,
                None => (page.signature.succeeds, SidePass::default()),
            };
            let entered = checked.enter(app, client, Some(&page.ticket), proof).await;
            // The ticket's entry has left the hill, and only a new post can enter it again.
            if entered.as_ref().is_err_and(|error| error.code == "conflict") {
                page.ticket = Ticket::random();
            }
            let Some(entered) = entered? else {
                if checked.hill.is_some() {
                    checked.tell_of_test(app, client).await?;
                    page.test = test_view(checked);
                }
                return Ok(None);
            };
            let (entry, problems) = (checked.entry()?, &checked.check.problems[..]);
            let (retire_url, has_receipt) =
                (checked.retire_url(app, &entered), checked.email.is_some());
            let (signature, hill) = (&page.signature, checked.hill.as_ref());
            let page =
                EnteredPage { entry, problems, hill, retire_url, entered, has_receipt, signature };
            return Ok(Some((StatusCode::CREATED, KEEP_FOR_BACK, render(&page)?).into_response()));
        }
        "trial" if checked.hill.is_some() => {
            checked.test(app, client, watch).await?;
            page.test = test_view(checked);
        }
        "trial" => {
            let trial = checked.trial(app, client, watch).await?;
            page.trial = Some(TrialView::new(trial, &checked.entry()?.source));
        }
        _ => {
            checked.find_relatives(app, client).await?;
            let (entry, found) =
                (checked.entry()?, checked.relatives.as_deref().unwrap_or_default());
            page.relatives = RelativesView::load(app, (&entry.name, entry.into()), found).await?;
        }
    }
    Ok(None)
}

fn test_view(checked: &Checked) -> Option<TestView> {
    Some(TestView { hill: checked.hill.as_ref()?.name.clone(), result: checked.result.clone()? })
}

/// A digest of the warnings that need a second look before an entry, if there are any. It changes
/// with them and the code, so that a tick holds only for what was shown.
fn doubts(Checked { check, .. }: &Checked) -> Option<String> {
    let entry = check.entry.as_ref().filter(|_| !check.test)?;
    let doubts = check.problems.iter().filter(|problem| problem.topic == Topic::Dropped);
    let messages: Vec<_> = doubts.map(|problem| &problem.message).collect();
    (!messages.is_empty()).then(|| digest((&entry.md5, messages)))
}

impl EnteredPage<'_> {
    fn offers_reports(&self) -> bool {
        self.hill.is_none() && self.entry.verbosity != Verbosity::Quiet
    }
}

impl SubmitPage {
    fn filled(path: &str, fields: &Fields, ticket: Option<Ticket>) -> Self {
        let options = EntryOptions {
            category: fields.text("category").and_then(|code| code.parse().ok()),
            name: fields.text("name"),
            author: fields.text("author"),
            email: fields.text("email"),
        };
        Self {
            side: SideForm::read(path, fields),
            texts: Texts::read(fields),
            options,
            signature: Signature::read(fields),
            ticket: ticket.unwrap_or_else(Ticket::random),
            seen: fields.text("seen"),
            checked: None,
            trial: None,
            test: None,
            relatives: None,
            error: None,
            is_cut: false,
            is_file_apart: false,
        }
    }

    /// What comes before `/submit` in its address, and before `/check` in the API.
    fn base(&self) -> String {
        self.side.as_ref().map(|side| format!("/hills/{}", side.name)).unwrap_or_default()
    }

    fn is_sealed(&self) -> bool {
        self.side.as_ref().is_some_and(SideForm::is_sealed)
    }

    fn show(&self) -> Result<Response> {
        Ok((KEEP_FOR_BACK, render(self)?).into_response())
    }

    fn refuse(self, error: Error) -> Result<Response> {
        Ok(error.with(Self { error: Some(error.clone()), ..self }.show()?))
    }

    /// What the script files this page's edits under. It is the same when the page comes again.
    fn sent(&self) -> String {
        let EntryOptions { category, name, author, email } = &self.options;
        let slots: Vec<_> = self.texts.slots().collect();
        digest((
            self.base(),
            &self.texts.source,
            slots,
            category.map(Category::code),
            name,
            author,
            email,
        ))
    }

    fn doubts(&self) -> Option<String> {
        doubts(self.checked.as_ref()?)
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
