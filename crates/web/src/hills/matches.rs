//! One match of a side hill, and how to fight it again.

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, routing::get};
use hill::side::{Lineup, Match, Rules};
use serde::{Deserialize, Serialize};
use store::{Published, ReadTx, SideCard, SideHill, SideState, WarriorId};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::read;
use crate::{
    app::App,
    bouts::{ReplayPage, RoundChoice},
    http::{Error, Path, Query, Rendered, Result, render},
};

/// A match. Each list in it is in load order.
#[derive(Serialize, ToSchema)]
#[schema(as = SideMatch)]
pub struct MatchView {
    /// Its name in an address, such as `12-7`.
    pub id: String,
    /// Their load files are at `/hills/NAME/load/ID.red`.
    #[schema(value_type = Vec<i32>)]
    pub warriors: Vec<WarriorId>,
    /// The rounds that each alone survived.
    pub wins: Vec<u32>,
    /// The rounds in which each died.
    pub losses: Vec<u32>,
    /// The rounds that more than one survived.
    pub ties: u32,
    /// Each one's score, as pMARS prints it.
    pub points: Vec<u32>,
    /// What `pmars` plays it with. The load files follow.
    pub pmars_options: String,
}

/// A match that everyone may see, with its warriors in load order.
pub struct PublicMatch {
    pub hill: SideHill,
    pub lineup: Lineup,
    pub fought: Match,
    pub warriors: Vec<Published>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Watched {
    /// In a melee, the warrior that is side 0, against all others. By default it is the first.
    #[param(value_type = Option<i32>)]
    warrior: Option<WarriorId>,
}

#[derive(Template)]
#[template(path = "hills/match.html")]
struct MatchPage {
    name: String,
    rounds: u32,
    view: MatchView,
    warriors: Vec<SideCard>,
    site: String,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/hills/{name}/matches/{lineup}", get(page))
        .route("/hills/{name}/matches/{lineup}/replay", get(replay_page))
        .routes(routes!(one_match))
}

impl MatchView {
    fn new(rules: &Rules, lineup: &Lineup, fought: Match) -> Self {
        let Match { position_seed, wins, losses, points } = fought;
        Self {
            id: lineup.to_string(),
            warriors: lineup.warriors().iter().copied().map(WarriorId::from).collect(),
            ties: rules.rounds.saturating_sub(wins.iter().sum()),
            wins,
            losses,
            points,
            pmars_options: rules.pmars_options(position_seed),
        }
    }

    /// These matches between a hill's members, in the order given.
    pub async fn all(tx: &mut ReadTx, hill: &SideHill, lineups: &[Lineup]) -> Result<Vec<Self>> {
        let mut stored = tx.side_matches(hill.id, lineups).await?;
        let view = |lineup| Some(Self::new(&hill.rules, lineup, stored.remove(lineup)?));
        Ok(lineups.iter().filter_map(view).collect())
    }
}

impl PublicMatch {
    /// A match that is fought and not public yet gets the same answer as one that never was.
    pub async fn load(app: &App, (name, lineup): (&str, &str)) -> Result<(ReadTx, Self)> {
        let (mut tx, hill) = read(app, name).await?;
        let lineup: Lineup = lineup.parse().map_err(Error::not_found)?;
        let ids: Vec<_> = lineup.warriors().iter().copied().map(WarriorId::from).collect();
        let mut warriors = tx.side_published(&hill, &ids).await?;
        warriors.retain(|warrior| warrior.card.state != SideState::Waiting);
        let fought = tx.side_matches(hill.id, std::slice::from_ref(&lineup)).await?.remove(&lineup);
        let fought = fought.filter(|_| warriors.len() == ids.len());
        let missing = || Error::not_found(format!("{} has no match {lineup}", hill.name));
        let fought = fought.ok_or_else(missing)?;
        Ok((tx, Self { hill, lineup, fought, warriors }))
    }

    /// The place in the load order of the warrior that is side 0.
    pub fn place_of(&self, Watched { warrior }: &Watched) -> Result<usize> {
        let Some(id) = warrior.filter(|_| self.warriors.len() > 2) else { return Ok(0) };
        let place = self.warriors.iter().position(|it| it.card.id == id);
        place.ok_or_else(|| Error::not_found(format!("warrior {id} is not in this match")))
    }
}

async fn page(app: App, Path((name, lineup)): Path<(String, String)>) -> Rendered {
    let (_, PublicMatch { hill, lineup, fought, warriors }) =
        PublicMatch::load(&app, (&name, &lineup)).await?;
    render(&MatchPage {
        view: MatchView::new(&hill.rules, &lineup, fought),
        warriors: warriors.into_iter().map(|warrior| warrior.card).collect(),
        name: hill.name,
        rounds: hill.rules.rounds,
        site: app.url(""),
    })
}

async fn replay_page(
    app: App,
    Path((name, lineup)): Path<(String, String)>,
    Query(watched): Query<Watched>,
    Query(choice): Query<RoundChoice>,
) -> Rendered {
    let (_, public) = PublicMatch::load(&app, (&name, &lineup)).await?;
    let (name, rounds, own) =
        (&public.hill.name, public.hill.rules.rounds, public.place_of(&watched)?);
    let is_melee = public.warriors.len() > 2;
    let shown = &public.warriors[if is_melee { own..=own } else { 0..=1 }];
    let link = |Published { card, .. }: &Published| {
        (card.name.clone(), format!("/hills/{name}/warriors/{}", card.id))
    };
    render(&ReplayPage {
        title: format!("A match on {name}"),
        path: format!("/hills/{name}/matches/{}", public.lineup),
        query: if is_melee { format!("?warrior={}", shown[0].card.id) } else { String::new() },
        run: None,
        warriors: shown.iter().map(link).collect(),
        rounds,
        round: choice.within(rounds)?,
    })
}

/// One match of a side hill, also of warriors that have left it.
#[utoipa::path(get, path = "/api/v1/hills/{name}/matches/{lineup}", operation_id = "side_match",
    params(("name" = String, Path), ("lineup" = String, Path, description = "Its warriors' numbers, such as `12-7`.")),
    responses((status = 200, body = MatchView, description = "The match")))]
async fn one_match(
    app: App,
    Path((name, lineup)): Path<(String, String)>,
) -> Result<Json<MatchView>> {
    let (_, public) = PublicMatch::load(&app, (&name, &lineup)).await?;
    Ok(Json(MatchView::new(&public.hill.rules, &public.lineup, public.fought)))
}

impl MatchPage {
    /// Each warrior with its place in the load order, the best first.
    fn by_points(&self) -> Vec<(usize, &SideCard)> {
        let mut all: Vec<_> = self.warriors.iter().enumerate().collect();
        all.sort_by_key(|&(place, card)| (std::cmp::Reverse(self.view.points[place]), card.id));
        all
    }

    fn has_lost(&self, place: impl Borrow<usize>) -> bool {
        self.view.losses[*place.borrow()] > 0
    }

    fn files(&self) -> Vec<String> {
        self.warriors.iter().map(|card| format!("{}.red", card.id)).collect()
    }
}
