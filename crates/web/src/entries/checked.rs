//! A source that has been through the entry rules, and what the form and the API do with one.

use axum::http::StatusCode;
use hill::{
    Category,
    entry::{self, Check, Entry, MAX_SOURCE_BYTES, Supplied},
    side,
};
use serde::{Deserialize, Serialize};
use store::{Account, SideCard, SideHill, WarriorId, site::Card};
use tournament::{
    Entered, Entrant, MailAddress, Relative, SidePass, SideResult, Ticket, Trial, Work, side_twin,
};
use utoipa::{IntoParams, ToSchema};

use crate::{
    app::App,
    http::{Client, Error, Result},
    trials::{self, Watch},
};

/// What comes with a source.
#[derive(Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EntryOptions {
    /// Used if the source has no tag of this hill.
    pub category: Option<Category>,
    /// Used if the source has no `;name`.
    pub name: Option<String>,
    /// Used if the source has no `;author`.
    pub author: Option<String>,
    /// A mail address for an entry's receipt, which has a link that turns on reports.
    pub email: Option<String>,
}

/// A source that has been through the entry rules.
pub struct Checked {
    pub check: Check,
    /// The side hill whose rules those were, or none for the DynaHill's.
    pub hill: Option<SideHill>,
    pub twin: Option<Card>,
    pub side_twin: Option<SideCard>,
    /// How it fared on its side hill, once it has been tested.
    pub result: Option<SideResult>,
    /// Where its receipt goes.
    pub email: Option<MailAddress>,
    /// Whose it would be.
    account: Option<Account>,
    /// Once they have been looked for.
    pub relatives: Option<Vec<Relative>>,
}

/// The verdict on a source, as `dynahill check --json` prints it.
#[derive(Serialize, ToSchema)]
#[schema(as = Check)]
pub struct CheckBody {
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
    /// The warrior that already has this code. A side hill's is a `SideCard`.
    #[schema(value_type = Option<Card>)]
    twin: Option<Twin>,
    /// How it would fare as a challenger. Only a test on a side hill has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<SideResult>,
    /// The warriors that it most resembles, the closest first. Only a check has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    relatives: Option<Vec<Relative>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Twin {
    DynaHill(Card),
    SideHill(SideCard),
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

impl CheckBody {
    /// For a source that was not entered after all.
    pub fn refused(self) -> Self {
        Self { accepted: false, ..self }
    }
}

impl From<&entry::Problem> for Problem {
    fn from(problem: &entry::Problem) -> Self {
        let entry::Problem { severity, line, message, help, .. } = problem.clone();
        Self { severity, line, message, help }
    }
}

/// Judges a source by a side hill's rules, or else by the DynaHill's.
pub fn judge(source: &[u8], supplied: &Supplied, rules: Option<&side::Rules>) -> Check {
    match rules {
        Some(rules) => entry::side_check(source, supplied, rules),
        None => entry::check(source, supplied),
    }
}

pub async fn check_source(
    app: &App,
    client: Client,
    source: Vec<u8>,
    options: EntryOptions,
    (account, hill): (Option<Account>, Option<SideHill>),
) -> Result<Checked> {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!("the source is over the limit of {} KiB", MAX_SOURCE_BYTES / 1024);
        return Err(Error::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message));
    }
    let email = MailAddress::unless_blank(&options.email.unwrap_or_default())?;
    let supplied =
        Supplied { category: options.category, name: options.name, author: options.author };
    let name = account.as_ref().map(|account| account.name.clone());
    let rules = hill.as_ref().map(|hill| hill.rules.clone());
    let check = move || match name {
        Some(name) => check_for(name, &source, supplied, rules.as_ref()),
        None => judge(&source, &supplied, rules.as_ref()),
    };
    let check = app.tournament.run_job(&client.visitor(), Work::Check, check).await?;
    let mut checked = Checked {
        check,
        hill,
        twin: None,
        side_twin: None,
        result: None,
        email,
        account,
        relatives: None,
    };
    checked.look_up(app).await?;
    Ok(checked)
}

/// An account's entry is credited to its name, and so needs no `;author`.
fn check_for(
    account: String,
    source: &[u8],
    supplied: Supplied,
    rules: Option<&side::Rules>,
) -> Check {
    let mut check = judge(source, &supplied, rules);
    match check.author.replace(account.clone()) {
        None => check = judge(source, &Supplied { author: Some(account), ..supplied }, rules),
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
    pub fn entry(&self) -> Result<&Entry> {
        self.check.entry.as_ref().ok_or_else(|| {
            let first = self.check.problems.first().map_or("", |problem| &problem.message);
            let message = format!("the warrior is refused: {first}");
            Error::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", message)
        })
    }

    /// Finds its twin, and warns of a `;hill` line that names another hill than it would enter.
    async fn look_up(&mut self, app: &App) -> Result<()> {
        let Some(entry) = &self.check.entry else { return Ok(()) };
        let mut tx = app.read().await?;
        match &self.hill {
            Some(hill) => self.side_twin = side_twin(&mut tx, hill, entry).await?,
            None => self.twin = tx.twin(&entry.md5).await?.as_ref().map(Card::from),
        }
        let own = self.hill.as_ref().map_or("the DynaHill", |hill| &hill.name);
        let named: Vec<_> = entry::hill_lines(&self.check.text).map(|line| line.name).collect();
        let hills = if named.is_empty() { Vec::new() } else { tx.side_hills().await? };
        if let Some(other) =
            hills.iter().find(|hill| hill.name != own && named.contains(&hill.name))
        {
            let message = format!(
                "only a mail follows the ;hill line; this is for {own}, not {}",
                other.name
            );
            let warning =
                entry::Problem::warning(message).help(format!("use /hills/{}/submit", other.name));
            self.check.problems.push(entry::Problem { topic: redcode::Topic::Dropped, ..warning });
        }
        Ok(())
    }

    /// Has it challenge its side hill, without entering it.
    pub async fn test(&mut self, app: &App, client: Client, watch: Watch) -> Result<()> {
        let (entry, Some(hill)) = (self.entry()?, &self.hill) else { return Ok(()) };
        app.limiters.heavy.admit(client)?;
        self.result = Some(trials::side_test(app, client, (hill, entry.into()), watch).await?);
        Ok(())
    }

    /// All that a source which is marked `test` is told in place of a receipt.
    pub async fn tell_of_test(&mut self, app: &App, client: Client) -> Result<()> {
        match &self.hill {
            Some(hill) if !hill.is_sealed() => self.test(app, client, Watch::default()).await,
            _ => self.find_relatives(app, client).await,
        }
    }

    /// Only the DynaHill's warriors have them.
    pub async fn find_relatives(&mut self, app: &App, client: Client) -> Result<()> {
        if self.hill.is_some() {
            return Ok(());
        }
        self.relatives = Some(match &self.check.entry {
            Some(entry) => {
                app.tournament.relatives_of_draft(&client.visitor(), entry.into()).await?
            }
            None => Vec::new(),
        });
        Ok(())
    }

    pub async fn trial(&self, app: &App, client: Client, watch: Watch) -> Result<Trial> {
        let entry = self.entry()?;
        app.limiters.heavy.admit(client)?;
        trials::trial(app, client, entry.into(), watch).await
    }

    /// Enters the warrior, unless it is a `test`.
    pub async fn enter(
        &mut self,
        app: &App,
        client: Client,
        ticket: Option<&Ticket>,
        (succeeds, pass): (Option<WarriorId>, SidePass<'_>),
    ) -> Result<Option<Entered>> {
        self.entry()?;
        if self.check.test {
            return Ok(None);
        }
        let (account, email) = (self.account.as_ref(), self.email.as_ref());
        let entrant = Entrant { address: client.0, account, email, ticket, succeeds };
        let entered = match &self.hill {
            Some(hill) => app.tournament.enter_side_hill(hill, &self.check, (entrant, pass)).await,
            None => app.tournament.enter(&self.check, entrant).await,
        };
        // The twin may have come a moment ago, or be the author's own retired warrior.
        (self.twin, self.side_twin) = match &entered {
            Err(tournament::Error::Twin(twin)) => (Some(Card::from(&**twin)), None),
            Err(tournament::Error::SideTwin(twin)) => (None, Some((**twin).clone())),
            _ => (None, None),
        };
        let entered = entered?;
        self.check.problems.extend(entered.warning.clone().map(entry::Problem::warning));
        Ok(Some(entered))
    }

    pub fn body(&self) -> CheckBody {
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
            twin: self
                .twin
                .clone()
                .map(Twin::DynaHill)
                .or(self.side_twin.clone().map(Twin::SideHill)),
            result: self.result.clone(),
            relatives: self.relatives.clone(),
        }
    }

    /// The path of an entry's page.
    pub fn page_of(&self, entered: &Entered) -> String {
        let hill = self.hill.as_ref().map(|hill| format!("/hills/{}", hill.name));
        format!("{}/warriors/{}", hill.unwrap_or_default(), entered.id)
    }

    /// The secret link that withdraws or retires an entry.
    pub fn retire_url(&self, app: &App, entered: &Entered) -> String {
        app.url(&format!("{}/retire?key={}", self.page_of(entered), entered.key))
    }
}
