//! One bout: how it went, why it fell as it did, and how to fight it again.

pub mod debugging;
pub mod replay;

use std::borrow::Borrow;

use askama::Template;
use axum::{Json, routing::get};
use hill::{Bonus, Category, Fighter, Format, Scoring, Series, Verdict};
use serde::{Deserialize, Serialize};
use store::{BoutId, ReadTx, Revision, StoredBout, WarriorId, site::Card};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Error, Path, Query, Rendered, Result, render},
    ranking::RevisionInfo,
    text::count,
};

/// A bout. Every pair in it is in load order.
#[derive(Serialize, ToSchema)]
#[schema(as = Bout)]
struct BoutView {
    id: BoutId,
    run: RevisionInfo,
    day: i32,
    warriors: [Card; 2],
    core_size: u32,
    max_processes: u32,
    /// Null without an '88 warrior.
    bonus: Option<Bonus>,
    /// The series that were begun.
    series: Vec<SeriesView>,
    /// Rounds played, which are fewer than the run's if it stopped early.
    rounds: u32,
    /// Rounds won.
    wins: [u32; 2],
    /// What those count for with the bonus.
    worth: [f64; 2],
    /// Null when both lose.
    #[schema(value_type = Option<i32>)]
    winner: Option<WarriorId>,
    /// The warrior for whom it does not count.
    #[schema(value_type = Option<i32>)]
    filler: Option<WarriorId>,
    /// Why the verdict fell as it did.
    reason: String,
    /// The names of the two load files, which are served under `/load/`.
    load_files: [String; 2],
}

/// A series, and how to play it in pMARS.
#[derive(Serialize, ToSchema)]
#[schema(as = SeriesAccount)]
struct SeriesView {
    #[serde(flatten)]
    series: Series,
    /// The bout's round that it begins with, from 1.
    first_round: u32,
    stopped_early: bool,
    command: String,
}

#[derive(Template)]
#[template(path = "bout.html")]
struct BoutPage {
    bout: BoutView,
    site: String,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage {
    bout: BoutView,
    round: u32,
}

#[derive(Deserialize)]
struct RoundChoice {
    round: Option<u32>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .route("/bouts/{id}", get(page))
        .route("/bouts/{id}/replay", get(replay_page))
        .routes(routes!(bout))
}

async fn page(app: App, Path(id): Path<BoutId>) -> Rendered {
    render(&BoutPage { bout: BoutView::load(&app, id).await?, site: app.url("") })
}

async fn replay_page(
    app: App,
    Path(id): Path<BoutId>,
    Query(choice): Query<RoundChoice>,
) -> Rendered {
    let (bout, round) = (BoutView::load(&app, id).await?, choice.round.unwrap_or(1));
    if !(1..=bout.rounds).contains(&round) {
        return Err(no_round(round, bout.rounds));
    }
    render(&ReplayPage { bout, round })
}

/// A bout, with its verdict explained and the pMARS commands that reproduce it.
#[utoipa::path(get, path = "/api/v1/bouts/{id}", params(("id" = i64, Path)),
    responses((status = 200, body = BoutView, description = "The bout")))]
async fn bout(app: App, Path(id): Path<BoutId>) -> Result<Json<BoutView>> {
    Ok(Json(BoutView::load(&app, id).await?))
}

/// A bout that readers may see.
async fn public_bout(tx: &mut ReadTx, id: BoutId) -> Result<(StoredBout, Revision)> {
    let revision = tx.revision(id.revision()).await?.filter(Revision::is_public);
    let bout = tx.bout(id).await?;
    bout.zip(revision).ok_or_else(|| Error::not_found(format!("there is no bout {id}")))
}

/// A bout that this simulator fights as it was fought, and the code of its warriors.
async fn replayable_bout(tx: &mut ReadTx, id: BoutId) -> Result<(StoredBout, [Fighter; 2])> {
    let (bout, revision) = public_bout(tx, id).await?;
    if revision.simulator_version != hill::SIMULATOR_VERSION as i32 {
        let cause = "another version of the simulator fought this bout, so a replay might differ";
        return Err(tournament::Error::Conflict(cause.to_owned()).into());
    }
    let codes = tx.codes(&bout.planned.warriors).await?;
    let pair = bout.planned.warriors.map(|id| codes[&id].fighter.clone());
    Ok((bout, pair))
}

fn no_round(round: u32, rounds: u32) -> Error {
    Error::not_found(format!("there is no round {round}; the bout had {}", count(rounds, "round")))
}

impl BoutView {
    async fn load(app: &App, id: BoutId) -> Result<Self> {
        let mut snapshot = app.snapshot().await?;
        let (bout, revision) = public_bout(&mut snapshot.tx, id).await?;
        let cards = snapshot.tx.cards(&bout.planned.warriors).await?.try_into();
        let warriors: [Card; 2] = cards.map_err(|_| Error::fault("a bout's warrior is missing"))?;
        let categories = warriors.each_ref().map(|warrior| warrior.category);
        let (format, result) = (Format::of(categories), &bout.result);
        let scheduled = revision.plan.rules.rounds;
        let (scoring, wins) =
            (Scoring { categories, bonus: result.bonus, scheduled }, result.wins());

        let suffix = if format == Format::NanoDuel { "-80" } else { "" };
        let load_files = bout.planned.warriors.map(|id| format!("{id}{suffix}.red"));
        let per_series = scheduled / format.copies().len() as u32;
        let view = |(index, &series): (u32, &Series)| {
            let Series { position_seed, rounds, copies, .. } = series;
            let options = format.pmars_options(result.max_processes, position_seed, rounds);
            let others = format!(" {}", load_files[1]).repeat(copies as usize);
            SeriesView {
                series,
                first_round: 1 + index * per_series,
                stopped_early: index as usize + 1 == result.series.len()
                    && result.rounds() < scheduled,
                command: format!("pmars {options} {}{others}", load_files[0]),
            }
        };
        Ok(Self {
            id: bout.id,
            run: RevisionInfo::load(&mut snapshot, &revision).await?,
            day: bout.planned.day,
            core_size: format.settings(result.max_processes).core_size,
            max_processes: result.max_processes,
            bonus: result.bonus,
            series: (0..).zip(&result.series).map(view).collect(),
            rounds: result.rounds(),
            wins,
            worth: [0, 1].map(|side| f64::from(scoring.worth(side, wins[side])) / 100.0),
            winner: bout.winner(),
            filler: bout.planned.filler,
            reason: reason(scoring, result, warriors.each_ref().map(|warrior| &*warrior.name)),
            warriors,
            load_files,
        })
    }

    fn process_range(&self) -> std::ops::RangeInclusive<u32> {
        self.warriors[0].category.processes_against(self.warriors[1].category)
    }

    fn losses(&self, side: impl Borrow<usize>) -> u32 {
        self.wins[1 - side.borrow()]
    }

    fn is_melee(&self) -> bool {
        self.series.iter().any(|view| view.series.copies > 1)
    }
}

fn reason(scoring: Scoring, bout: &hill::Bout, names: [&str; 2]) -> String {
    let wins = bout.wins();
    let worth = |side| f64::from(scoring.worth(side, wins[side])) / 100.0;
    let counting = if bout.bonus.is_some() { ", counting the '88 bonus" } else { "" };
    let mut reason = match (scoring.verdict(wins), bout.winner) {
        (Verdict::AllTied, _) | (_, None) => "Every round was a tie, so both lose.".to_owned(),
        (Verdict::Level, Some(side)) => format!(
            "Wins were level at {}{counting}, and the seeded coin fell to {}.",
            worth(side),
            names[side]
        ),
        (Verdict::Ahead(_), Some(side)) => format!(
            "{} has more wins{counting}: {} to {}.",
            names[side],
            worth(side),
            worth(1 - side)
        ),
    };
    if let left @ 1.. = scoring.scheduled - bout.rounds() {
        let left = count(left, "round");
        reason += &format!(" The bout stopped early, as the {left} left could not change that.");
    }
    reason
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_verdict_is_explained() {
        let explain = |first, wins: [u32; 2], ties, winner| {
            let bonus = (first == Category::Icws88).then_some(Bonus { of_rounds: 7, of_wins: 12 });
            let rounds = wins[0] + wins[1] + ties;
            let series = vec![Series { copies: 1, position_seed: 300, rounds, wins, ties }];
            let scoring = Scoring { categories: [first, Category::Draft94], bonus, scheduled: 250 };
            reason(scoring, &hill::Bout { max_processes: 8, bonus, series, winner }, ["A", "B"])
        };
        assert_eq!(
            explain(Category::Icws88, [0, 0], 250, None),
            "Every round was a tie, so both lose."
        );
        assert_eq!(
            explain(Category::Icws88, [100, 120], 30, Some(0)),
            "A has more wins, counting the '88 bonus: 129.5 to 120."
        );
        assert_eq!(
            explain(Category::Draft94, [5, 5], 240, Some(1)),
            "Wins were level at 5, and the seeded coin fell to B."
        );
        assert_eq!(
            explain(Category::Draft94, [0, 126], 0, Some(1)),
            "B has more wins: 126 to 0. The bout stopped early, as the 124 rounds left could not \
             change that."
        );
    }
}
