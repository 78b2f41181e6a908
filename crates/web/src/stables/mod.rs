//! An author's page: all their warriors, one chart of their careers, and their honours.

mod feed;

use askama::Template;
use axum::{Json, routing::get};
use hill::Layout;
use serde::{Deserialize, Serialize};
use store::{
    Account, ReadTx, WarriorId,
    site::{Honour, HonourCount, Member},
};
use tournament::AccountName;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::{App, Snapshot},
    http::{Error, Page, Paging, Path, Query, Rendered, Result, render},
    warriors::Chart,
};

const PAGE_SIZE: u32 = 100;
const LATEST_HONOURS: i64 = 10;
/// More lines than this could not be told apart.
const MOST_CHARTED: usize = 24;
/// About two months at the usual pace.
const CHARTED_RUNS: i32 = 250;
/// So many lines have a colour of their own.
const COLOURS: usize = 8;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Which {
    /// With `false`, the warriors that are only signed with the name, even if an account has it.
    verified: Option<bool>,
}

/// The warriors of an account, of The House, or of everyone else who signs with one name.
#[derive(Serialize, ToSchema)]
pub struct Stable {
    pub name: String,
    /// Whether it is an account's, or The House's.
    pub verified: bool,
    /// By today's rank, and then the newest.
    pub warriors: Page<Member>,
    pub honours: Vec<HonourCount>,
    pub latest_honours: Vec<Honour>,
}

/// The part of the page that its author's own page has too.
#[derive(Template)]
#[template(path = "stable_view.html")]
pub struct StableView {
    pub stable: Stable,
    layout: Layout,
    latest_run: i32,
    chart: Option<Chart>,
    /// The warriors of the chart's lines, in their order.
    charted: Vec<(WarriorId, String)>,
    /// Whether its author is looking, and may act.
    is_own: bool,
}

#[derive(Template)]
#[template(path = "stable.html")]
struct StablePage {
    view: StableView,
    /// How many warriors it has in all.
    count: usize,
    /// The account or The House, if these warriors are only signed like that.
    namesake: Option<String>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/authors/{name}", get(page))
        .route("/authors/{name}/feed.xml", get(feed::feed))
        .routes(routes!(stable))
}

async fn page(
    mut snapshot: Snapshot,
    Path(name): Path<String>,
    Query(which): Query<Which>,
    paging: Paging,
) -> Rendered {
    let (whose, warriors) = find(&mut snapshot.tx, name, which).await?;
    let namesake = if whose.1 { None } else { verified_name(&mut snapshot.tx, &whose.0).await? };
    let stable = Stable::load(&mut snapshot, whose, &warriors, &paging).await?;
    let view = StableView::load(&mut snapshot, stable, false).await?;
    render(&StablePage { view, count: warriors.len(), namesake })
}

/// An author's stable, with each warrior's rank and last run, and its honours.
#[utoipa::path(get, path = "/api/v1/authors/{name}", params(("name" = String, Path), Which, Paging),
    responses((status = 200, body = Stable, description = "The stable")))]
async fn stable(
    mut snapshot: Snapshot,
    Path(name): Path<String>,
    Query(which): Query<Which>,
    paging: Paging,
) -> Result<Json<Stable>> {
    let (whose, warriors) = find(&mut snapshot.tx, name, which).await?;
    Ok(Json(Stable::load(&mut snapshot, whose, &warriors, &paging).await?))
}

/// The stable's name, whether that is verified, and its warriors. Only an account's may have none.
async fn find(
    tx: &mut ReadTx,
    name: String,
    which: Which,
) -> Result<((String, bool), Vec<WarriorId>)> {
    let verified =
        if which.verified == Some(false) { None } else { verified_name(tx, &name).await? };
    let unknown = || Error::not_found("there is no such author");
    let name = match verified {
        Some(name) => name,
        None => match tx.stable(&name, false).await? {
            // Those who follow an archive's author go on to the account that has the warriors now.
            warriors if warriors.is_empty() => tx.handed_to(&name).await?.ok_or_else(unknown)?,
            _ if which.verified == Some(true) => return Err(unknown()),
            warriors => return Ok(((name, false), warriors)),
        },
    };
    let warriors = tx.stable(&name, true).await?;
    Ok(((name, true), warriors))
}

/// The name of the account, or that of The House, for any spelling of it. An account whose author
/// is hidden on all its warriors has none.
async fn verified_name(tx: &mut ReadTx, name: &str) -> Result<Option<String>> {
    if name.parse().is_ok_and(|name: AccountName| name.reserved() == Some(forge::HOUSE)) {
        return Ok(Some(forge::HOUSE.to_owned()));
    }
    let Some(Account { name, .. }) = AccountName::find(tx, name).await? else { return Ok(None) };
    let is_hidden =
        tx.has_hidden_warriors(&name).await? && tx.stable(&name, true).await?.is_empty();
    Ok((!is_hidden).then_some(name))
}

impl Stable {
    pub async fn load(
        snapshot: &mut Snapshot,
        (name, verified): (String, bool),
        warriors: &[WarriorId],
        paging: &Paging,
    ) -> Result<Self> {
        let (latest, tx) = (snapshot.latest(), &mut snapshot.tx);
        let members = tx.members(latest, warriors, paging.window(PAGE_SIZE)).await?;
        Ok(Self {
            name,
            verified,
            warriors: paging.cut(PAGE_SIZE, members),
            honours: tx.honour_counts(warriors).await?,
            latest_honours: tx.honours_of(warriors, None, LATEST_HONOURS).await?,
        })
    }
}

impl StableView {
    pub async fn load(snapshot: &mut Snapshot, stable: Stable, is_own: bool) -> Result<Self> {
        let last_run = |member: &Member| member.last_run.map(|step| step.run);
        let members = stable.warriors.items.iter();
        let first_run =
            (members.clone().filter_map(last_run).max().unwrap_or(0) - CHARTED_RUNS + 1).max(1);
        let fought = members.filter(|member| last_run(member) >= Some(first_run));
        let (mut charted, mut careers) = (Vec::new(), Vec::new());
        for Member { card, .. } in fought.take(MOST_CHARTED) {
            charted.push((card.id, card.name.clone()));
            careers.push(snapshot.tx.career_from(card.id, first_run).await?);
        }
        let (layout, latest_run) = (snapshot.layout, snapshot.latest_run());
        Ok(Self { chart: Chart::of(&careers, layout), stable, layout, latest_run, charted, is_own })
    }

    /// The number of a warrior's line, if that has a colour.
    fn colour(&self, id: &WarriorId) -> Option<usize> {
        self.charted.iter().take(COLOURS).position(|(charted, _)| charted == id)
    }

    fn is_chart_cut(&self) -> bool {
        let warriors = &self.stable.warriors;
        let fought = warriors.items.iter().filter(|member| member.last_run.is_some()).count();
        fought > self.charted.len() || warriors.page > 1 || warriors.next_page.is_some()
    }

    fn segment(&self, rank: &i32) -> hill::Segment {
        self.layout.segment_of(*rank as u32)
    }
}

impl askama::filters::HtmlSafe for StableView {}
