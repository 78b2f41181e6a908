//! All that the hill holds of an account, as one file.

use axum::{Json, Router, response::Response, routing::get};
use serde::Serialize;
use serde_json::{Value, json};
use store::{Account, AccountKey, KeyKind, OwnSideWarrior, ReadTx, Warrior, WarriorId};
use tournament::Resource;

use super::identity::Author;
use crate::{
    app::App,
    http::{Client, Result},
    runs::downloads::download,
};

pub fn routes() -> Router<App> {
    let page = async |app, client, Author(own): Author| file(app, client, own.account).await;
    Router::new().route("/account/data.json", get(page))
}

/// It holds no secret of the account's, since a file gets passed around.
pub async fn file(app: App, client: Client, account: Account) -> Result<Response> {
    app.limiters.heavy.admit(client)?;
    let _turn = app.tournament.turn(&client.visitor(), Resource::Download).await?;
    let (mut tx, id) = (app.read().await?, account.id);
    let addresses = app.tournament.addresses_of(&mut tx, &account).await?;
    let [address, unconfirmed_address] = addresses.map(|it| it.map(|address| address.to_string()));
    let mut warriors = Vec::new();
    for id in tx.warriors_of(id).await? {
        warriors.push(warrior(&mut tx, id).await?);
    }
    let side_warrior = |OwnSideWarrior {
                            hill, id, name, state, rank, source, entered_at, ..
                        }| {
        json!({
            "hill": hill, "id": id, "name": name, "state": state, "rank": rank, "source": source,
            "entered_at": entered_at,
        })
    };
    let on_side_hills = tx.own_side_warriors((Some(id), None), true).await?;
    let data = json!({
        "name": account.name,
        "created_at": account.created_at,
        "address": address,
        "unconfirmed_address": unconfirmed_address,
        "reports": account.reports,
        "sessions": keys(tx.live_keys(id, KeyKind::Session).await?, "browser"),
        "tokens": keys(tx.live_keys(id, KeyKind::Token).await?, "name"),
        "drafts": app.tournament.drafts(&mut tx, id).await?,
        "warriors": warriors,
        "side_warriors": Vec::from_iter(on_side_hills.into_iter().map(side_warrior)),
    });
    Ok(download("application/json", "dynahill-account.json", Json(data)))
}

fn keys(keys: Vec<AccountKey>, label: &str) -> impl Serialize {
    Vec::from_iter(
        keys.into_iter().map(|key| json!({label: key.label, "created_at": key.created_at})),
    )
}

/// What the admin has hidden from the public is still its author's.
async fn warrior(tx: &mut ReadTx, id: WarriorId) -> Result<Value> {
    let warrior = tx.warrior(id).await?.ok_or_else(|| tournament::Error::no_warrior(id))?;
    let Warrior { name, source, category, state, disqualified, md5, succeeds, .. } = warrior;
    let (hidden, honours) =
        (tx.hidden_texts(id).await?, tx.honours_of(&[id], None, i64::MAX).await?);
    let honours =
        honours.iter().map(|it| json!({"kind": it.kind, "run": it.run, "segment": it.segment}));
    Ok(json!({
        "id": id,
        "name": hidden.name.unwrap_or(name),
        "category": category,
        "state": state,
        "disqualified": disqualified,
        "md5": md5,
        "entered_at": warrior.entered_at,
        "succeeds": succeeds,
        "source": hidden.source.unwrap_or(source),
        "honours": Vec::from_iter(honours),
        "career": tx.career(id).await?,
    }))
}
