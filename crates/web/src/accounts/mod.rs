//! Authors' accounts. A page knows one by its cookie, and the API by its bearer token.
//!
//! A handler that takes an [`identity::Author`] or an [`identity::Holder`] acts on that account
//! alone. No route names an account in its address.

mod api;
mod claims;
mod data;
mod drafts;
mod entrance;
mod guesses;
mod home;
mod identity;
mod links;
mod settings;
#[cfg(test)]
mod tests;

use axum::{
    Router,
    extract::Request,
    middleware::{Next, from_fn_with_state},
    response::Response,
};
use utoipa_axum::router::OpenApiRouter;

pub use self::{
    drafts::{is_small_save, tag},
    guesses::Guesses,
    identity::{Bearer, signed_in},
};
use crate::{
    app::App,
    http::{Result, refuse_other_sites},
};

const HOME: &str = "/account";
const SETTINGS: &str = "/account/settings";
const SIGN_IN: &str = "/account/sign-in";

pub fn routes(app: &App) -> OpenApiRouter<App> {
    let pages = Router::new()
        .merge(entrance::routes())
        .merge(links::routes())
        .merge(home::routes())
        .merge(claims::routes())
        .merge(settings::routes())
        .merge(data::routes())
        .merge(drafts::routes());
    api::routes().merge(pages.route_layer(from_fn_with_state(app.clone(), own_forms)).into())
}

/// It covers signing in too, or another site could sign a visitor in to an account of its own.
async fn own_forms(app: App, request: Request, next: Next) -> Result<Response> {
    if !request.method().is_safe() {
        refuse_other_sites(&app, request.headers())?;
    }
    Ok(next.run(request).await)
}
