//! The admin's pages and API. Each act has one handler, which is mounted under both.
//!
//! No handler checks credentials: [`guard`] does, for every path under [`PAGES`] and [`API`].

mod access;
mod accounts;
mod channel;
mod desk;
mod forms;
mod hills;
mod import;
mod merges;
mod rulings;
mod runs;
mod session;
#[cfg(test)]
mod tests;

use axum::{Router, middleware::from_fn_with_state, routing::get};
use utoipa::openapi::{
    OpenApi,
    security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

pub use self::{
    access::{Access, guard, is_form},
    forms::{Outcomes, take as take_form},
    import::MAX_UPLOAD_BYTES,
};
use crate::app::App;

const PAGES: &str = "/admin";
const API: &str = "/api/v1/admin";
const SIGN_IN: &str = "/admin/sign-in";

pub fn routes(app: &App) -> OpenApiRouter<App> {
    let acts = runs::routes()
        .merge(rulings::routes())
        .merge(merges::routes())
        .merge(import::routes())
        .merge(accounts::routes())
        .merge(hills::routes());
    let mut api = acts.clone().routes(routes!(desk::status));
    describe_access(api.get_openapi_mut());
    let pages = Router::from(acts)
        .route("/hills", get(hills::list_page))
        .route("/hills/{name}", get(hills::page))
        .route("/find", get(desk::find))
        .route("/warriors/{id}", get(rulings::page))
        .route("/outcomes/{id}", get(forms::outcome_page))
        .route_layer(from_fn_with_state(app.clone(), forms::back_to_the_desk))
        .route("/", get(desk::page))
        .merge(session::routes());
    OpenApiRouter::new().nest(API, api).nest(PAGES, pages.into())
}

/// Adds what holds for all of the admin's routes to their description.
fn describe_access(document: &mut OpenApi) {
    let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("admin_token", scheme);
    for path in document.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post].into_iter().flatten() {
            operation.security = Some(vec![SecurityRequirement::new("admin_token", [""; 0])]);
            operation.operation_id = operation.operation_id.take().map(|id| format!("admin_{id}"));
        }
    }
}
