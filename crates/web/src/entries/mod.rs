//! Checking, trying, entering and retiring a warrior, by form and by API.

mod api;
mod checked;
mod fields;
mod form;
mod retire;
mod side_api;
mod side_form;
mod signature;
mod texts;

use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;

use self::checked::{CheckBody, Checked, EntryOptions, check_source};
pub use self::{
    api::{Queued, Source, queue},
    checked::{Problem, judge},
    fields::Fields,
    form::send_back,
    retire::{RetirePage, Retired, Secret},
};
use crate::app::App;

/// Where the DynaHill's submit page is, and posts to. A side hill's is under its own page.
const FORM: &str = "/submit";

pub fn routes() -> OpenApiRouter<App> {
    let form = get(form::empty).post(form::submit);
    let routes = api::routes().merge(side_api::routes()).merge(retire::routes());
    routes.route(FORM, form.clone()).route("/hills/{name}/submit", form)
}

/// Whether this is the path of a submit page.
pub fn is_form(path: &str) -> bool {
    path == FORM || side_form::hill_in(path).is_some()
}
