//! Checking, trying, entering and retiring a warrior, by form and by API.

mod api;
mod fields;
mod form;
mod retire;
mod signature;
mod texts;

use axum::{http::StatusCode, routing::get};
use hill::{
    Category,
    entry::{self, Check, Entry, MAX_SOURCE_BYTES, Supplied},
};
use serde::{Deserialize, Serialize};
use store::{Account, WarriorId, site::Card};
use tournament::{Entered, Entrant, MailAddress, Relative, Ticket, Trial, Work};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;

pub use self::{
    api::{Queued, Source, queue},
    form::send_back,
    retire::RetirePage,
};
use crate::{
    app::App,
    http::{Client, Error, Result},
    trials::{self, Watch},
};

/// Where the submit page is, and posts to.
pub const FORM: &str = "/submit";

/// What comes with a source.
#[derive(Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EntryOptions {
    /// Used if the source has no tag of this hill.
    category: Option<Category>,
    /// Used if the source has no `;name`.
    name: Option<String>,
    /// Used if the source has no `;author`.
    author: Option<String>,
    /// A mail address for an entry's receipt, which has a link that turns on reports.
    email: Option<String>,
}

/// A source that has been through the entry rules.
struct Checked {
    check: Check,
    twin: Option<Card>,
    /// Where its receipt goes.
    email: Option<MailAddress>,
    /// Whose it would be.
    account: Option<Account>,
    /// Once they have been looked for.
    relatives: Option<Vec<Relative>>,
}

/// The verdict on a source, as `dynahill check --json` prints it.
#[derive(Serialize, ToSchema)]
#[schema(as = Check)]
struct CheckBody {
    /// Whether it meets the entry rules.
    accepted: bool,
    category: Option<Category>,
    name: Option<String>,
    author: Option<String>,
    /// How many instructions it has.
    length: Option<usize>,
    /// Its fingerprint.
    md5: Option<String>,
    /// Whether it is marked `test`, and so is never entered.
    test: bool,
    problems: Vec<Problem>,
    /// The warrior that already has this code.
    twin: Option<Card>,
    /// The warriors that it most resembles, the closest first. Only a check has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    relatives: Option<Vec<Relative>>,
}

/// Something that is wrong with a source, or worth knowing.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    /// `error`, `warning` or `note`.
    #[schema(value_type = String)]
    severity: entry::Severity,
    /// From 1; null for the source as a whole.
    line: Option<u32>,
    message: String,
    /// How to mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
}

impl From<&entry::Problem> for Problem {
    fn from(problem: &entry::Problem) -> Self {
        let entry::Problem { severity, line, message, help, .. } = problem.clone();
        Self { severity, line, message, help }
    }
}

pub fn routes() -> OpenApiRouter<App> {
    api::routes().merge(retire::routes()).route(FORM, get(form::empty).post(form::submit))
}

async fn check_source(
    app: &App,
    client: Client,
    source: Vec<u8>,
    options: EntryOptions,
    account: Option<Account>,
) -> Result<Checked> {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!("the source is over the limit of {} KiB", MAX_SOURCE_BYTES / 1024);
        return Err(Error::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message));
    }
    let email = MailAddress::unless_blank(&options.email.unwrap_or_default())?;
    let supplied =
        Supplied { category: options.category, name: options.name, author: options.author };
    let name = account.as_ref().map(|account| account.name.clone());
    let check = move || match name {
        Some(name) => check_for(name, &source, supplied),
        None => entry::check(&source, &supplied),
    };
    let check = app.tournament.run_job(&client.visitor(), Work::Check, check).await?;
    let twin = match &check.entry {
        Some(entry) => app.read().await?.twin(&entry.md5).await?.as_ref().map(Card::from),
        None => None,
    };
    Ok(Checked { check, twin, email, account, relatives: None })
}

/// An account's entry is credited to its name, and so needs no `;author`.
fn check_for(account: String, source: &[u8], supplied: Supplied) -> Check {
    let mut check = entry::check(source, &supplied);
    match check.author.replace(account.clone()) {
        None => check = entry::check(source, &Supplied { author: Some(account), ..supplied }),
        Some(signed) if signed != account => {
            let [signed, account] = [signed, account].map(|name| redcode::quote(&name));
            let note =
                format!("it is credited to your account {account}, and shown as signed {signed}");
            check.problems.push(entry::Problem::new(entry::Severity::Note, note));
        }
        Some(_) => {}
    }
    check
}

impl Checked {
    fn entry(&self) -> Result<&Entry> {
        self.check.entry.as_ref().ok_or_else(|| {
            let first = self.check.problems.first().map_or("", |problem| &problem.message);
            let message = format!("the warrior is refused: {first}");
            Error::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", message)
        })
    }

    async fn find_relatives(&mut self, app: &App, client: Client) -> Result<()> {
        self.relatives = Some(match &self.check.entry {
            Some(entry) => {
                app.tournament.relatives_of_draft(&client.visitor(), entry.into()).await?
            }
            None => Vec::new(),
        });
        Ok(())
    }

    async fn trial(&self, app: &App, client: Client, watch: Watch) -> Result<Trial> {
        let entry = self.entry()?;
        app.limiters.heavy.admit(client)?;
        trials::trial(app, client, entry.into(), watch).await
    }

    /// Enters the warrior, unless it is a `test`.
    async fn enter(
        &mut self,
        app: &App,
        client: Client,
        ticket: Option<&Ticket>,
        succeeds: Option<WarriorId>,
    ) -> Result<Option<Entered>> {
        self.entry()?;
        if self.check.test {
            return Ok(None);
        }
        let (account, email) = (self.account.as_ref(), self.email.as_ref());
        let entrant = Entrant { address: client.0, account, email, ticket, succeeds };
        let entered = app.tournament.enter(&self.check, entrant).await;
        // The twin may have come a moment ago, or be the author's own retired warrior.
        self.twin = match &entered {
            Err(tournament::Error::Twin(twin)) => Some(Card::from(&**twin)),
            _ => None,
        };
        let entered = entered?;
        self.check.problems.extend(entered.warning.clone().map(entry::Problem::warning));
        Ok(Some(entered))
    }

    fn body(&self) -> CheckBody {
        let Check { entry, test, problems, category, name, author, .. } = &self.check;
        CheckBody {
            accepted: entry.is_some(),
            category: *category,
            name: name.clone(),
            author: author.clone(),
            length: entry.as_ref().map(|entry| entry.warrior.code.len()),
            md5: entry.as_ref().map(|entry| entry.md5.clone()),
            test: *test,
            problems: problems.iter().map(Problem::from).collect(),
            twin: self.twin.clone(),
            relatives: self.relatives.clone(),
        }
    }
}

/// The secret link that withdraws or retires an entry.
fn retire_url(app: &App, entered: &Entered) -> String {
    app.url(&format!("/warriors/{}/retire?key={}", entered.id, entered.key))
}
