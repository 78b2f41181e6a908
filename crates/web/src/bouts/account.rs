//! What any bout's page tells: its series, its bonus and its pMARS commands.

use std::{borrow::Borrow, ops::RangeInclusive};

use askama::Template;
use hill::{Bout, Category, Format, Scoring, Series};
use serde::Serialize;
use utoipa::ToSchema;

/// Every pair in it is in load order.
#[derive(Template)]
#[template(path = "account.html")]
pub struct Account {
    pub bout: Bout,
    pub scoring: Scoring,
    pub sides: [Side; 2],
    /// The address of a round's replay, less the round's number.
    pub replay: Option<String>,
    pub site: String,
}

pub struct Side {
    pub name: String,
    /// The name of its load file.
    pub file: String,
    /// A draft's load file, which the site does not serve.
    pub text: Option<String>,
}

/// A series, and how to play it in pMARS.
#[derive(Serialize, ToSchema)]
#[schema(as = SeriesAccount)]
pub struct SeriesView {
    #[serde(flatten)]
    series: Series,
    /// The bout's round that it begins with, from 1.
    first_round: u32,
    stopped_early: bool,
    command: String,
}

impl Account {
    pub fn series(&self) -> Vec<SeriesView> {
        let (Self { bout, scoring, .. }, format) = (self, self.format());
        let per_series = scoring.scheduled / format.copies().len() as u32;
        let files = self.sides.each_ref().map(|side| &*side.file);
        let view = |(index, &series): (u32, &Series)| SeriesView {
            series,
            first_round: 1 + index * per_series,
            stopped_early: index as usize + 1 == bout.series.len()
                && bout.rounds() < scoring.scheduled,
            command: series.pmars_command(format, bout.max_processes, files),
        };
        (0..).zip(&bout.series).map(view).collect()
    }

    pub fn reason(&self) -> String {
        tournament::reason(self.scoring, &self.bout, self.sides.each_ref().map(|it| &*it.name))
    }

    pub fn core_size(&self) -> u32 {
        self.format().settings(self.bout.max_processes).core_size
    }

    /// What each side's wins count for with the bonus.
    pub fn worth(&self) -> [f64; 2] {
        [0, 1].map(|side| f64::from(self.scoring.worth(side, self.bout.wins()[side])) / 100.0)
    }

    fn format(&self) -> Format {
        Format::of(self.scoring.categories)
    }

    fn process_range(&self) -> RangeInclusive<u32> {
        self.scoring.categories[0].processes_against(self.scoring.categories[1])
    }

    fn has_bonus(&self, side: impl Borrow<usize>) -> bool {
        self.scoring.categories[*side.borrow()] == Category::Icws88
    }

    fn has_published(&self) -> bool {
        self.sides.iter().any(|side| side.text.is_none())
    }
}

impl askama::filters::HtmlSafe for Account {}
