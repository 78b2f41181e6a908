//! A warrior's relatives, each with its code beside the warrior's own.

use askama::Template;
use hill::Fighter;
use relatives::Kind;
use tournament::{Compared, Relative};

use crate::{app::App, http::Result};

#[derive(Template)]
#[template(path = "relatives.html")]
pub struct RelativesView {
    /// What the warrior's own column is called.
    own_name: String,
    compared: Vec<Compared>,
}

struct Row {
    class: &'static str,
    /// So that no meaning rests on colour alone.
    mark: &'static str,
    /// Each side's offset and instruction.
    cells: [Option<(usize, String)>; 2],
}

impl RelativesView {
    /// Nothing, if the warrior has no relatives. The caller holds no transaction.
    pub async fn load(
        app: &App,
        (own_name, own): (&str, Fighter),
        found: &[Relative],
    ) -> Result<Option<Self>> {
        if found.is_empty() {
            return Ok(None);
        }
        let compared = app.tournament.compare_code(own, found.to_vec()).await?;
        Ok(Some(Self { own_name: own_name.to_owned(), compared }))
    }

    pub fn near_copy(&self) -> Option<&Compared> {
        self.compared.first().filter(|closest| closest.relative.is_near_copy())
    }
}

fn rows(compared: &Compared) -> Vec<Row> {
    let row = |row: &relatives::Row| {
        let (class, mark) = match row.kind {
            Kind::Same => ("same", "="),
            Kind::Retuned => ("retuned", "≈"),
            Kind::Different => ("different", "≠"),
            Kind::Unused => ("unused", "·"),
        };
        let cell = |side: usize| {
            let (offset, warrior) = (row.cells[side]?, &compared.code[side]);
            Some((offset, warrior.code[offset].signed(warrior.core_size)))
        };
        Row { class, mark, cells: [0, 1].map(cell) }
    };
    compared.rows.iter().map(row).collect()
}

impl askama::filters::HtmlSafe for RelativesView {}
