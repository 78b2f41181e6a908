//! Trials and comparisons, as the submit page, the workbench and the API show them.

mod progress;

use askama::Template;
use axum::Json;
use hill::Fighter;
use serde::Deserialize;
use store::SideHill;
use style::StyleRecord;
use tournament::{Challenger, Comparison, SideResult, Trial, TrialBout, TrialProgress};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

pub use self::progress::{Watch, Watched, routes};
use crate::{
    app::App,
    contender::Contender,
    http::{Client, ErrorBody, JsonBody, Query, Result},
    text::digest,
};

/// The two to compare.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Drafts {
    first: Contender,
    second: Contender,
}

#[derive(Template)]
#[template(path = "forecast.html")]
pub struct TrialView {
    trial: Trial,
    tried: Tried,
}

#[derive(Template)]
#[template(path = "comparison.html")]
pub struct ComparisonView {
    comparison: Comparison,
    names: [String; 2],
    tried: [Tried; 2],
}

/// A source that the page's script keeps in the browser, so that a link can lead to its bouts.
struct Tried {
    key: String,
    source: String,
}

/// Those that fight.
pub fn heavy_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(compare))
}

pub async fn trial(app: &App, client: Client, warrior: Fighter, watch: Watch) -> Result<Trial> {
    Ok(app.tournament.trial(&client.visitor(), warrior, watch.begin(app, client)).await?)
}

/// A side hill's test is over in seconds, and so tells only that it has begun.
pub async fn side_test(
    app: &App,
    client: Client,
    (hill, warrior): (&SideHill, Challenger<'_>),
    watch: Watch,
) -> Result<SideResult> {
    let report = watch.begin(app, client);
    report(TrialProgress::default());
    Ok(app.tournament.test_on_side_hill(&client.visitor(), hill, warrior).await?)
}

/// Try two drafts against the same opponents with the same draws, and tell which is better.
///
/// Either may also be a published warrior. Nothing is ranked or stored.
#[utoipa::path(post, path = "/api/v1/compare", params(Watch), request_body = Drafts,
    responses((status = 200, body = Comparison, description = "How they fared"),
        (status = 409, body = ErrorBody, description = "The hill has no ranking yet"),
        (status = 422, body = ErrorBody, description = "A draft does not assemble")))]
async fn compare(
    app: App,
    client: Client,
    Query(watch): Query<Watch>,
    JsonBody(drafts): JsonBody<Drafts>,
) -> Result<Json<Comparison>> {
    Ok(Json(ComparisonView::fight(&app, client, drafts, watch).await?.comparison))
}

impl TrialView {
    pub fn new(trial: Trial, source: &str) -> Self {
        Self { trial, tried: Tried::new(source) }
    }

    fn segments(&self) -> impl Iterator<Item = &[TrialBout]> {
        self.trial.bouts.chunk_by(|one, next| one.segment == next.segment)
    }
}

impl askama::filters::HtmlSafe for TrialView {}

impl ComparisonView {
    pub async fn fight(app: &App, client: Client, drafts: Drafts, watch: Watch) -> Result<Self> {
        let first = drafts.first.load(app, client, "the first draft").await?.program;
        let second = drafts.second.load(app, client, "the second draft").await?.program;
        let names = match first.name == second.name {
            true => ["first", "second"].map(|place| format!("The {place} {}", first.name)),
            false => [first.name, second.name],
        };
        let drafts = ([first.fighter, second.fighter], names.each_ref().map(String::as_str));
        let report = watch.begin(app, client);
        let comparison = app.tournament.compare(&client.visitor(), drafts, report).await?;
        Ok(Self {
            comparison,
            names,
            tried: [first.source, second.source].map(|it| Tried::new(&it)),
        })
    }

    fn against_styles(&self) -> impl Iterator<Item = (&StyleRecord, &StyleRecord)> {
        let [first, second] = &self.comparison.trials;
        first.against_styles.iter().zip(&second.against_styles)
    }

    /// The pairs of bouts in which only one of the two won.
    fn differing(&self) -> Vec<[&TrialBout; 2]> {
        let [first, second] = &self.comparison.trials;
        let pairs = first.bouts.iter().zip(&second.bouts).map(<[_; 2]>::from);
        pairs.filter(|[one, other]| one.won != other.won).collect()
    }
}

impl Tried {
    fn new(source: &str) -> Self {
        Self { key: digest(source), source: source.to_owned() }
    }
}

/// Such as "12–7".
fn record(bouts: &[TrialBout]) -> String {
    let won = bouts.iter().filter(|bout| bout.won).count();
    format!("{won}–{}", bouts.len() - won)
}

fn percent(share: &f64) -> String {
    format!("{:.1}", 100.0 * share)
}
