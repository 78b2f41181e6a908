//! What a watchdog and Prometheus ask.

use std::fmt::Write;

use axum::{
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};
use tournament::Timer;
use utoipa_axum::router::OpenApiRouter;

use crate::{
    app::{App, Snapshot},
    http::Result,
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/healthz", get(health)).route("/metrics", get(metrics))
}

async fn health(app: App) -> (StatusCode, &'static str) {
    match app.tournament.status().await {
        Ok(_) if app.tournament.is_conductor_stuck() => {
            (StatusCode::SERVICE_UNAVAILABLE, "the conductor is stuck, so no run moves on\n")
        }
        Ok(_) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database is away\n"),
    }
}

/// Every figure is read from the database, so all servers of a hill give the same.
async fn metrics(mut snapshot: Snapshot) -> Result<impl IntoResponse> {
    let (latest_run, warriors) = (snapshot.latest_run(), snapshot.layout.warriors);
    let (tx, status) = (&mut snapshot.tx, &snapshot.status);
    let (progress, workers) = (status.progress(), tx.workers().await?);
    let of_run = |figure: fn(&tournament::Progress) -> f64| progress.map_or(0.0, figure);
    let finished_at = status.latest.as_ref().and_then(|latest| latest.finished_at);
    let finished_at = finished_at.map_or(0.0, |at| at.timestamp() as f64);
    let speed = of_run(|it| it.bouts_per_second().unwrap_or(0.0));
    let threads: i32 = workers.iter().map(|worker| worker.threads).sum();
    let is_paused = status.timer == Timer::Paused;
    let parked = tx.parked_batches().await?.len() + tx.parked_matches().await?.len();
    let gauges: [(&str, &str, f64); 15] = [
        ("warriors", "Warriors in today's ranking", warriors.into()),
        ("waiting_entries", "Entries in the queue", tx.queue().await?.len() as f64),
        ("latest_run", "The number of the last finished run", latest_run.into()),
        ("last_run_finished_seconds", "When it ended, in Unix time", finished_at),
        ("running_run", "The run being fought or rerun, or 0", of_run(|it| it.id().run().into())),
        ("run_bouts", "Its bouts", of_run(|it| it.revision.bouts.into())),
        ("run_bouts_done", "Those that are stored", of_run(|it| it.revision.bouts_done.into())),
        ("run_bouts_per_second", "Its speed so far", speed),
        ("timer_paused", "1 while the admin has paused the timer", is_paused.into()),
        ("workers", "Living workers", workers.len() as f64),
        ("worker_threads", "Their threads", threads.into()),
        ("parked_batches", "Batches that kept failing", parked as f64),
        (
            "side_matches_planned",
            "Side hills' matches to fight",
            tx.planned_matches(None).await? as f64,
        ),
        ("outbox_mails", "Mails that wait to be sent", tx.outbox_length().await? as f64),
        ("parked_mails", "Mails that kept failing", tx.parked_mails().await?.len() as f64),
    ];
    let mut text = String::new();
    for (name, help, value) in gauges {
        let name = format!("dynahill_{name}");
        let _ = writeln!(text, "# HELP {name} {help}\n# TYPE {name} gauge\n{name} {value}");
    }
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}
