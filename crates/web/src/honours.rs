//! The honours: what each means, who has won them, and the table of stables.

use askama::Template;
use axum::{Json, routing::get};
use serde::{Deserialize, Serialize};
use store::site::{Honour, HonourKind, StableScore};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::{App, Snapshot},
    http::{Error, Page, Paging, Query, Rendered, Result, render},
};

const PAGE_SIZE: u32 = 100;
const TITLE_HOLDERS: i64 = 20;
/// A run may give hundreds of one kind, and the page names so many.
const MOST_OF_A_KIND: usize = 30;

/// An honour as the site tells it.
pub struct Words {
    pub kind: HonourKind,
    /// Its place on the page of honours.
    pub anchor: &'static str,
    pub sumo: &'static str,
    pub kanji: &'static str,
    pub plain: &'static str,
    pub meaning: &'static str,
}

/// In the order of [`HonourKind`].
static WORDS: [Words; 7] = {
    const fn words(kind: HonourKind, names: [&'static str; 4], meaning: &'static str) -> Words {
        let [anchor, sumo, kanji, plain] = names;
        Words { kind, anchor, sumo, kanji, plain, meaning }
    }
    use HonourKind::*;
    [
        words(
            Yokozuna,
            ["yokozuna", "Yokozuna", "横綱", "grand champion"],
            "Among the first 3 of the hill after 5 runs in a row. The title is for good.",
        ),
        words(
            Ozeki,
            ["ozeki", "Ozeki", "大関", "champion"],
            "Among the first 10 of the hill after 3 runs in a row. The title is for good.",
        ),
        words(
            Yusho,
            ["yusho", "Yusho", "優勝", "championship"],
            "The best record of a segment in a run. The higher rank breaks a tie.",
        ),
        words(Zensho, ["zensho", "Zensho", "全勝", "perfect record"], "All 15 bouts of a run won."),
        words(
            Kinboshi,
            ["kinboshi", "Kinboshi", "金星", "gold star"],
            "A victory over the reigning King, who stood first after the run before.",
        ),
        words(
            Ginosho,
            ["ginosho", "Gino-sho", "技能賞", "best of its category"],
            "Sumo's prize for technique. Here it goes to the best-ranked warrior of each category after a run.",
        ),
        words(
            Shusse,
            ["shusse", "Shusse", "出世", "winning debut"],
            "Sumo's word for a novice's first step up. A newcomer earns it with 8 victories or more in its first run.",
        ),
    ]
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RunChoice {
    /// A finished run. By default the latest.
    run: Option<i32>,
}

/// What one run has given, and who holds the titles.
#[derive(Serialize, ToSchema)]
struct Honours {
    /// 0 before the first run has finished.
    run: i32,
    /// From the highest honour down.
    honours: Vec<Honour>,
    /// The latest 20 of each title, each with the first run that gave it.
    title_holders: Vec<Honour>,
}

#[derive(Template)]
#[template(path = "honours.html")]
struct HonoursPage {
    honours: Honours,
    latest_run: i32,
}

#[derive(Template)]
#[template(path = "stables.html")]
struct StablesPage {
    stables: Page<StableScore>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/honours", get(page))
        .route("/stables", get(stables_page))
        .routes(routes!(honours))
        .routes(routes!(stables))
}

pub fn words(kind: &HonourKind) -> &'static Words {
    &WORDS[*kind as usize]
}

/// A title is held, and is not won again and again.
pub fn is_title(kind: &HonourKind) -> bool {
    matches!(kind, HonourKind::Yokozuna | HonourKind::Ozeki)
}

/// The honours of a run, and the holders of the titles.
#[utoipa::path(get, path = "/api/v1/honours", params(RunChoice),
    responses((status = 200, body = Honours, description = "The honours")))]
async fn honours(mut snapshot: Snapshot, Query(choice): Query<RunChoice>) -> Result<Json<Honours>> {
    let (run, tx) = (choice.run.unwrap_or(snapshot.latest_run()), &mut snapshot.tx);
    let honours = match tx.current_revision(run).await? {
        Some(revision) => tx.honours_in(revision.plan.id).await?,
        None if choice.run.is_none() => Vec::new(),
        None => return Err(Error::not_found(format!("there is no finished run {run}"))),
    };
    let mut title_holders = tx.title_holders(HonourKind::Yokozuna, TITLE_HOLDERS).await?;
    title_holders.extend(tx.title_holders(HonourKind::Ozeki, TITLE_HOLDERS).await?);
    Ok(Json(Honours { run, honours, title_holders }))
}

/// The table of stables, by the ranks of each one's three best warriors today.
#[utoipa::path(get, path = "/api/v1/stables", params(Paging),
    responses((status = 200, body = Page<StableScore>, description = "A page of the table")))]
async fn stables(mut snapshot: Snapshot, paging: Paging) -> Result<Json<Page<StableScore>>> {
    let stables = match snapshot.latest() {
        Some(latest) => snapshot.tx.stables(latest, paging.window(PAGE_SIZE)).await?,
        None => Vec::new(),
    };
    Ok(Json(paging.cut(PAGE_SIZE, stables)))
}

async fn page(snapshot: Snapshot, choice: Query<RunChoice>) -> Rendered {
    let latest_run = snapshot.latest_run();
    render(&HonoursPage { honours: honours(snapshot, choice).await?.0, latest_run })
}

async fn stables_page(snapshot: Snapshot, paging: Paging) -> Rendered {
    render(&StablesPage { stables: stables(snapshot, paging).await?.0 })
}

impl HonoursPage {
    fn winners(&self, kind: &HonourKind) -> Vec<&Honour> {
        let Honours { honours, title_holders, .. } = &self.honours;
        let all = if is_title(kind) { title_holders } else { honours };
        all.iter().filter(|honour| honour.kind == *kind).collect()
    }
}

impl StablesPage {
    fn place(&self, index: &usize) -> u64 {
        u64::from(self.stables.page - 1) * u64::from(PAGE_SIZE) + *index as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_honour_has_its_own_words() {
        for own in &WORDS {
            assert_eq!(serde_json::json!(own.kind), words(&own.kind).anchor);
        }
    }
}
