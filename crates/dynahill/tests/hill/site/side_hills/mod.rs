//! Side hills and contests.

mod browser;
mod challenges;
mod contests;
mod matches;
mod organising;
mod practice;

use serde_json::Value;

use super::list;

/// A warrior that dies by itself after `life` cycles and harms nobody, so the longer life wins.
fn candle(name: &str, life: u32) -> String {
    format!(";redcode-94\n;name {name}\n;author Author of {name}\n;assert 1\ndjn 0, #{life}\n")
}

/// One member of each line of a hill's table.
fn column(hill: &Value, name: &str) -> Value {
    list(&hill["table"]).iter().map(|line| line[name].clone()).collect()
}
