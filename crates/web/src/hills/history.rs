//! A side hill's challenges and Kings.

use std::collections::HashMap;

use askama::Template;
use axum::{Json, routing::get};
use serde::Serialize;
use store::{ReadTx, Reign, SideCard, SideEvent, SideHill, WarriorId, site::Window};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::read;
use crate::{
    app::App,
    http::{Page, Paging, Path, Rendered, Result, render},
};

const EVENTS_A_PAGE: u32 = 100;
const MOST_KINGS: i64 = 100;

/// A stretch of a hill's history, with the warriors that it names.
pub struct History {
    pub events: Vec<SideEvent>,
    pub kings: Vec<Reign>,
    cards: HashMap<WarriorId, SideCard>,
}

/// A page of a side hill's history.
#[derive(Serialize, ToSchema)]
#[schema(as = SideHistory)]
struct HistoryView {
    /// The newest first.
    #[serde(flatten)]
    #[schema(inline)]
    events: Page<SideEvent>,
    /// The latest 100 Kings, the newest first.
    kings: Vec<Reign>,
    /// Everyone whom those name, by number.
    warriors: Vec<SideCard>,
}

#[derive(Template)]
#[template(path = "hills/history.html")]
struct HistoryPage {
    name: String,
    history: History,
    page: Page<SideEvent>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/hills/{name}/history", get(page)).routes(routes!(history))
}

impl History {
    pub async fn load(
        tx: &mut ReadTx,
        hill: &SideHill,
        window: Window,
        kings: i64,
    ) -> Result<Self> {
        let (events, kings) =
            (tx.side_events(hill.id, window).await?, tx.reigns(hill.id, kings).await?);
        let named =
            events.iter().flat_map(SideEvent::warriors).chain(kings.iter().map(|it| it.warrior));
        let cards = tx.side_cards(hill.id, &named.collect::<Vec<_>>()).await?;
        Ok(Self { events, kings, cards })
    }

    pub fn name(&self, id: &WarriorId) -> &str {
        self.cards.get(id).map_or("", |card| &card.name)
    }

    pub fn author(&self, id: &WarriorId) -> &str {
        self.cards.get(id).map_or("", |card| &card.author)
    }
}

async fn load(app: &App, name: &str, paging: &Paging) -> Result<HistoryPage> {
    let (mut tx, hill) = read(app, name).await?;
    let mut history =
        History::load(&mut tx, &hill, paging.window(EVENTS_A_PAGE), MOST_KINGS).await?;
    let page = paging.cut(EVENTS_A_PAGE, history.events);
    history.events = page.items.clone();
    Ok(HistoryPage { name: hill.name, history, page })
}

async fn page(app: App, Path(name): Path<String>, paging: Paging) -> Rendered {
    render(&load(&app, &name, &paging).await?)
}

/// A side hill's challenges and Kings.
#[utoipa::path(get, path = "/api/v1/hills/{name}/history", operation_id = "side_history",
    params(("name" = String, Path), Paging),
    responses((status = 200, body = HistoryView, description = "A page of its history")))]
async fn history(app: App, Path(name): Path<String>, paging: Paging) -> Result<Json<HistoryView>> {
    let HistoryPage { history, page, .. } = load(&app, &name, &paging).await?;
    let mut warriors: Vec<_> = history.cards.into_values().collect();
    warriors.sort_by_key(|card| card.id);
    Ok(Json(HistoryView { events: page, kings: history.kings, warriors }))
}
