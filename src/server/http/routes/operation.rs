//! What an operator's tools ask: alive, ready, and the metrics.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::error::{Code, Error, Result};
use crate::server::http::App;
use crate::server::http::app::max_followers;
use crate::server::http::declare::Routes;
use crate::server::http::metrics::{write_counter, write_gauge};
use crate::server::http::reply::{Json, typed};

pub fn router() -> Routes {
    Routes::new().public(routes!(get_health)).public(routes!(get_ready)).read(routes!(get_metrics))
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    status: &'static str,
    /// The release of zonekeeper.
    version: &'static str,
}

pub const HEALTH: Health = Health { status: "ok", version: env!("CARGO_PKG_VERSION") };

/// Is the server alive?
#[utoipa::path(get, path = "/health", tag = "operation", responses(
    (status = 200, description = "It is.", body = Health, example = json!({"status": "ok", "version": "0.1.0"}))
))]
async fn get_health() -> Result<Json> {
    Json::of(&HEALTH)
}

#[derive(Serialize, ToSchema)]
struct Readiness {
    /// Always `ready`.
    status: &'static str,
    /// The store's revision, as this server has it.
    revision: u64,
}

/// Can the server answer queries?
///
/// A 503 `not_ready` while it loads its zones, and once it has been told to stop. It stays ready while its store is
/// away, since queries go on.
#[utoipa::path(get, path = "/ready", tag = "operation", responses(
    (status = 200, description = "It can.", body = Readiness, example = json!({"status": "ready", "revision": 42}))
))]
async fn get_ready(State(app): State<App>) -> Result<Json> {
    if app.stopping.is_cancelled() {
        return Err(Error::new(Code::NotReady, "the server is stopping"));
    }
    Json::of(&Readiness { status: "ready", revision: app.store.snapshot().revision() })
}

/// Prometheus metrics
#[utoipa::path(get, path = "/metrics", tag = "operation", responses(
    (status = 200, description = "The text format.", content_type = "text/plain", body = String,
        example = "# TYPE zonekeeper_zones gauge\nzonekeeper_zones 12\n")
))]
async fn get_metrics(State(app): State<App>) -> Result<Response> {
    let mut text = String::new();
    write_metrics(&app, &mut text).map_err(Error::internal)?;
    Ok(typed("text/plain; version=0.0.4; charset=utf-8", text))
}

fn write_metrics(app: &App, out: &mut String) -> fmt::Result {
    app.metrics.write(out)?;
    let (atlas, store) = (app.store.snapshot(), app.store.health());
    write_gauge(out, "zonekeeper_zones", "Zones in all worlds. A shared one counts once.", atlas.totals().zones)?;
    write_gauge(out, "zonekeeper_copies", "Worlds that are copies.", atlas.totals().copies)?;
    write_gauge(out, "zonekeeper_vertices", "Vertices in all zones.", atlas.totals().vertices)?;
    write_gauge(out, "zonekeeper_definition_bytes", "The size of all definitions.", atlas.totals().bytes)?;
    write_gauge(out, "zonekeeper_revision", "The store's revision, as this server has it.", atlas.revision())?;
    write_gauge(out, "zonekeeper_store_available", "1 if the store last worked, else 0.", u8::from(store.available))?;
    let staleness = store.staleness.as_secs_f64();
    write_gauge(out, "zonekeeper_store_staleness_seconds", "Time since this replica was known current.", staleness)?;
    write_counter(out, "zonekeeper_store_commits_total", "Commits by this server.", store.commits)?;
    let followers = max_followers(&app.load) - app.followers.available_permits();
    write_gauge(out, "zonekeeper_followers", "Requests that wait on /changes.", followers)?;
    write_gauge(out, "zonekeeper_connections", "Open connections.", app.metrics.connections.load(Relaxed))?;
    let areas = &app.areas;
    write_gauge(out, "zonekeeper_area_cache_bytes", "Bytes counted against --area-cache.", areas.cache.bytes())?;
    write_counter(out, "zonekeeper_area_builds_total", "Areas built.", areas.built.load(Relaxed))?;
    let help = "Areas too large for --area-cache or for --max-work.";
    write_counter(out, "zonekeeper_areas_too_large_total", help, areas.too_large.load(Relaxed))?;
    write_gauge(out, "zonekeeper_jobs", "Heavy jobs, running or waiting.", app.jobs.admitted())?;
    write_gauge(out, "zonekeeper_in_flight_bytes", "Bytes counted against --max-in-flight.", app.memory.held())
}
