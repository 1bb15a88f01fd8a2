//! What an operator's tools ask: alive, ready, and the metrics.

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::declare::Routes;
use crate::error::{Code, Error, Result};
use crate::server::app::App;
use crate::server::metrics;
use crate::server::net::reply::{Json, typed};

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
    (status = 200, description = "It is.", body = Health, example = json!({"status": "ok", "version": "0.2.0"}))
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
    Ok(typed(metrics::CONTENT_TYPE, metrics::text(&app).map_err(Error::internal)?))
}
