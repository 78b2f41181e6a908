//! How far a trial has come, for the page that waits for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use axum::Json;
use serde::Deserialize;
use tournament::TrialProgress;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Client, Path},
};

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Watch {
    /// A number of your choice, under which `/trials/{progress}` tells how far the bouts have come.
    progress: Option<u64>,
}

/// The trials that are watched. Each is forgotten with its request.
#[derive(Clone, Default)]
pub struct Watched(Arc<Mutex<Trials>>);

type Trials = HashMap<(Client, u64), Weak<Mutex<TrialProgress>>>;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(progress))
}

/// How far a trial or a comparison of yours has come.
///
/// Both numbers are 0 before its first bout and after its end.
#[utoipa::path(get, path = "/api/v1/trials/{progress}", operation_id = "trial_progress",
    params(("progress" = u64, Path, description = "The number that it was given.")),
    responses((status = 200, body = TrialProgress, description = "How far it has come")))]
async fn progress(app: App, client: Client, Path(number): Path<u64>) -> Json<TrialProgress> {
    let found = locked(&app.watched.0).get(&(client, number)).and_then(Weak::upgrade);
    Json(found.map(|progress| *locked(&progress)).unwrap_or_default())
}

impl Watch {
    /// What a trial reports its progress to.
    pub(super) fn begin(self, app: &App, client: Client) -> impl Fn(TrialProgress) + use<> {
        let progress = Arc::new(Mutex::default());
        if let Some(number) = self.progress {
            let mut all = locked(&app.watched.0);
            all.retain(|_, progress| progress.strong_count() > 0);
            all.insert((client, number), Arc::downgrade(&progress));
        }
        move |now| *locked(&progress) = now
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
