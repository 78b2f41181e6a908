//! What the editor asks as the author types.

use axum::{Json, body::Bytes};
use debugger::{Listing, Program};
use hill::{
    Format,
    entry::{self, Severity, Supplied},
    side,
};
use serde::{Deserialize, Serialize};
use tournament::Work;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    contender::{check_draft, program_of},
    entries::{Problem, judge},
    hills,
    http::{Client, Error, Query, Result},
};

/// What a draft assembles to.
#[derive(Serialize, ToSchema)]
struct Assembled {
    /// Null if it cannot fight. A nano's code is that for core 80.
    listing: Option<Listing>,
    /// What would only keep it from being entered, such as a missing `;name`, is a warning here.
    problems: Vec<Problem>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Target {
    /// The side hill to assemble it for, in place of the DynaHill.
    hill: Option<String>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(assemble)).routes(routes!(decode))
}

/// Assemble a draft, and tell which line each instruction came from.
#[utoipa::path(post, path = "/api/v1/workbench/assemble", params(Target),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = Assembled, description = "The code or the errors")))]
async fn assemble(
    app: App,
    client: Client,
    Query(Target { hill }): Query<Target>,
    source: Bytes,
) -> Result<Json<Assembled>> {
    let rules = match hill {
        Some(name) => Some(hills::read(&app, &name).await?.1.rules),
        None => None,
    };
    let assemble = move || Assembled::of(&source, rules.as_ref());
    Ok(Json(app.tournament.run_job(&client.visitor(), Work::Check, assemble).await?))
}

/// Read a file as the hill reads an entry, in any of its encodings.
#[utoipa::path(post, path = "/api/v1/workbench/decode",
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = String, content_type = "application/json", description = "Its text")))]
async fn decode(file: Bytes) -> Result<Json<String>> {
    match redcode::document_kind(&file) {
        Some(kind) => Err(Error::invalid(format!("this is {kind}, not Redcode"))),
        None => Ok(Json(redcode::decode(&file))),
    }
}

impl Assembled {
    fn of(source: &[u8], rules: Option<&side::Rules>) -> Self {
        let check = judge(source, &Supplied::default(), rules);
        let mut problems = check.problems.clone();
        let program = program_of(check, rules)
            .or_else(|_| program_of(check_draft(source, "Draft", rules), rules));
        for problem in problems.iter_mut().filter(|problem| problem.is_error()) {
            let is_same = |other: &entry::Problem| {
                other.is_error()
                    && other.span == problem.span
                    && (other.span.is_some() || other.message == problem.message)
            };
            if !program.as_ref().is_err_and(|draft| draft.problems.iter().any(is_same)) {
                problem.severity = Severity::Warning;
                problem.message.insert_str(0, "it cannot be entered yet: ");
            }
        }
        problems.sort_by_key(|problem| (problem.severity, problem.line));
        let listing = |program: Program| program.listing(Format::of([program.fighter.category; 2]));
        Self {
            listing: program.ok().map(listing),
            problems: problems.iter().map(Problem::from).collect(),
        }
    }
}
