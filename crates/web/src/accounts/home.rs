//! An author's own stable, with what happened since their last visit.

use askama::Template;
use axum::{Router, routing::get};
use serde::Deserialize;
use store::{
    LoggedAct, OwnSideWarrior, Time,
    site::{Honour, Stretch},
};
use tournament::{Draft, Resource};

use super::{HOME, identity::Author};
use crate::{
    app::App,
    entries::{Queued, queue},
    http::{Client, Paging, Query, Rendered, render},
    stables::{Stable, StableView},
};

const MOST_NEW_HONOURS: i64 = 30;

#[derive(Deserialize)]
struct Done {
    /// How many warriors were just claimed.
    claimed: Option<usize>,
}

#[derive(Template)]
#[template(path = "accounts/home.html")]
struct HomePage {
    name: String,
    view: StableView,
    waiting: Vec<Queued>,
    on_side_hills: Vec<OwnSideWarrior>,
    last_visit: Time,
    stretches: Vec<Stretch>,
    honours: Vec<Honour>,
    acts: Vec<LoggedAct>,
    drafts: Vec<Draft>,
    claimed: Option<usize>,
}

pub fn routes() -> Router<App> {
    Router::new().route(HOME, get(page))
}

async fn page(
    app: App,
    client: Client,
    Author(own): Author,
    Query(Done { claimed }): Query<Done>,
    paging: Paging,
) -> Rendered {
    let (id, name, client) = (own.account.id, own.account.name, client.visitor());
    let last_visit = app.tournament.visit(&client, id).await?;
    let _turn = app.tournament.turn(&client, Resource::Page).await?;
    let mut snapshot = app.snapshot().await?;
    let warriors = snapshot.tx.warriors_of(id).await?;
    let stable = Stable::load(&mut snapshot, (name.clone(), true), &warriors, &paging).await?;
    let view = StableView::load(&mut snapshot, stable, true).await?;
    let mut waiting = queue(&mut snapshot).await?;
    waiting.retain(|entry| warriors.contains(&entry.id));
    let tx = &mut snapshot.tx;
    let mut drafts = app.tournament.drafts(tx, id).await?;
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.edited));
    render(&HomePage {
        name,
        view,
        waiting,
        on_side_hills: tx.own_side_warriors((Some(id), None), false).await?,
        last_visit,
        stretches: tx.stretches(&warriors, last_visit).await?,
        honours: tx.honours_of(&warriors, Some(last_visit), MOST_NEW_HONOURS).await?,
        acts: tx.acts_on(&warriors, last_visit).await?,
        drafts,
        claimed,
    })
}

fn draft_name(draft: &Draft) -> &str {
    let line = redcode::directives(&draft.source).filter(|line| line.is("name")).last();
    let name =
        line.map(|line| line.setting()).filter(|name| !name.is_empty()).unwrap_or("Untitled");
    &name[..name.floor_char_boundary(200)]
}
