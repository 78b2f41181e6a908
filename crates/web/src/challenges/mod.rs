//! Challenges: whole bouts under the hill's rules, which are fought on request and never stored.

mod api;
mod pages;

use hill::{Format, challenge::Challenge};
use serde::Deserialize;
use store::WarriorId;
use tournament::{Terms, load_file_name};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

pub use self::pages::choosing_routes;
use crate::{
    app::App,
    bouts::account::{Account, Side},
    contender::Loaded,
    http::{Client, Result},
};

/// A challenger and its opponent, both published.
type Ids = (WarriorId, WarriorId);

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TermsQuery {
    /// What the process limit, the bonus and the positions are drawn from; by default 1.
    seed: Option<u64>,
    /// An even number up to 1,000; by default that of the hill's bouts.
    rounds: Option<u32>,
}

pub struct Fought {
    /// The challenger, and then its opponent.
    pub pair: [Loaded; 2],
    pub challenge: Challenge,
    pub account: Account,
    terms: Terms,
}

/// Those that fight.
pub fn heavy_routes() -> OpenApiRouter<App> {
    api::routes().merge(pages::routes())
}

impl Fought {
    pub async fn new(app: &App, client: Client, pair: [Loaded; 2], terms: Terms) -> Result<Self> {
        let fighters = pair.each_ref().map(|one| &one.program.fighter);
        let challenge = app.tournament.challenge(&client.visitor(), fighters, terms).await?;
        let format = Format::of(challenge.scoring.categories);
        let side = |index: usize| {
            let (one @ Loaded { card, author, program }, name) =
                (&pair[index], &pair[index].program.name);
            let file = load_file_name(one.id(), format);
            let file = if index == 1 { file.replace("draft", "opponent") } else { file };
            let nano = || program.fighter.nano_load_file(name, author);
            let text = || {
                let nano = nano().filter(|_| format == Format::NanoDuel);
                nano.unwrap_or_else(|| program.fighter.load_file(name, author))
            };
            Side { name: name.clone(), file, text: card.is_none().then(text) }
        };
        let replay = |(own, other)| format!("{}/replay{}&round=", path((own, other)), query(terms));
        let account = Account {
            bout: challenge.bout.clone(),
            scoring: challenge.scoring,
            sides: [challenge.side, 1 - challenge.side].map(side),
            replay: pair[0].id().zip(pair[1].id()).map(replay),
            site: app.url(""),
        };
        Ok(Self { pair, challenge, account, terms })
    }

    async fn published(app: &App, client: Client, ids: Ids, query: TermsQuery) -> Result<Self> {
        let terms = query.checked(app)?;
        Self::new(app, client, load(app, client, ids).await?, terms).await
    }
}

impl TermsQuery {
    fn checked(self, app: &App) -> Result<Terms> {
        Ok(app.tournament.terms(self.seed, self.rounds)?)
    }
}

async fn load(app: &App, client: Client, (own, opponent): Ids) -> Result<[Loaded; 2]> {
    Ok([
        Loaded::published(app, client, own).await?,
        Loaded::published(app, client, opponent).await?,
    ])
}

fn path((own, opponent): Ids) -> String {
    format!("/challenges/{own}/{opponent}")
}

/// It names the rounds too, so that a shared address outlasts a change of the hill's settings.
fn query(Terms { seed, rounds }: Terms) -> String {
    format!("?seed={seed}&rounds={rounds}")
}
