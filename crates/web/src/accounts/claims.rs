//! Taking a warrior into one's stable, and taking one off the hill.

use askama::Template;
use axum::{
    Form, Router,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use serde::Deserialize;
use store::{AccountId, WarriorId};
use tournament::Retirement;

use super::{HOME, guesses::Subject, identity::Author};
use crate::{
    app::App,
    entries::RetirePage,
    http::{Client, Error, Path, Query, Rendered, Result, render},
};

/// It holds a secret, and so has no `Debug`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Claim {
    /// A number, which only a password needs.
    warrior: String,
    key: String,
}

#[derive(Template)]
#[template(path = "accounts/claim.html")]
struct ClaimPage {
    name: String,
    claim: Claim,
    error: Option<Error>,
}

#[derive(Deserialize)]
struct Confirmation {
    expect: Option<Retirement>,
}

pub fn routes() -> Router<App> {
    let ask = async |Author(own): Author, Query(claim)| {
        render(&ClaimPage { name: own.account.name, claim, error: None })
    };
    Router::new()
        .route("/account/claim", get(ask).post(claim))
        .route("/account/warriors/{id}/retire", get(ask_to_retire).post(retire))
}

/// Claims one warrior. A password may be weak, so its guesses are limited.
pub async fn claim_one(
    app: &App,
    client: Client,
    account: AccountId,
    (id, secret): (WarriorId, &str),
) -> Result<()> {
    let visitor = client.visitor();
    let claiming = app.tournament.claim(&visitor, account, id, secret);
    app.limiters.guesses.attempt(client, Subject::Warrior(id), claiming).await
}

async fn claim(
    app: App,
    client: Client,
    Author(own): Author,
    Form(claim): Form<Claim>,
) -> Result<Response> {
    let account = own.account.id;
    let claiming = async {
        if claim.warrior.trim().is_empty() {
            return Ok(app
                .tournament
                .claim_by_keys(&client.visitor(), account, &claim.key)
                .await?
                .len());
        }
        let id = claim.warrior.trim().parse();
        let id = id.map_err(|_| Error::invalid("a warrior's number has only digits"))?;
        claim_one(&app, client, account, (id, &claim.key)).await.map(|()| 1)
    };
    Ok(match claiming.await {
        Ok(count) => Redirect::to(&format!("{HOME}?claimed={count}")).into_response(),
        Err(error) => error.with(render(&ClaimPage {
            name: own.account.name,
            claim,
            error: Some(error.clone()),
        })?),
    })
}

async fn ask_to_retire(app: App, Author(own): Author, Path(id): Path<WarriorId>) -> Rendered {
    render(&own_page(&app, own.account.id, id).await?)
}

async fn retire(
    app: App,
    client: Client,
    Author(own): Author,
    Path(id): Path<WarriorId>,
    Form(Confirmation { expect }): Form<Confirmation>,
) -> Result<Response> {
    let page = own_page(&app, own.account.id, id).await?;
    Ok(match app.tournament.retire_own(&client.visitor(), own.account.id, id, expect).await {
        Ok(outcome) => render(&RetirePage { outcome: Some(outcome), ..page })?.into_response(),
        Err(error) => {
            let (error, page) = (Error::from(error), own_page(&app, own.account.id, id).await?);
            error.with(render(&RetirePage { error: Some(error.clone()), ..page })?)
        }
    })
}

async fn own_page(app: &App, account: AccountId, id: WarriorId) -> Result<RetirePage> {
    app.tournament.own_credentials(account, id).await?;
    Ok(RetirePage { is_own: true, ..RetirePage::ask(app, id).await? })
}
