//! Worlds: listing them, copying one for a match, and deleting one now or when its time runs out.

mod rfc3339;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::zones::precondition::Precondition;
use crate::atlas::{MAX_TTL_SECONDS, World};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::{Json, Revision};
use crate::zone::{Plane, WorldBounds, WorldName};

/// What a world takes in a list, in work and in memory.
const STEPS_PER_WORLD: usize = 64;
const BYTES_PER_WORLD: usize = 384;

pub fn router() -> Routes {
    Routes::new().read(routes!(list_worlds)).read(routes!(get_world)).write(routes!(put_world, delete_world))
}

#[derive(Deserialize)]
struct NoParams {}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "name": "match-42", "plane": "xy", "zone_count": 1, "bounds": {"min": {"x": 0, "y": 0}, "max": {"x": 10, "y": 10}},
    "copy_of": "default", "expires_at": "2030-01-31T12:02:00.000Z"
})))]
struct WorldSummary<'a> {
    name: &'a WorldName,
    plane: Plane,
    zone_count: usize,
    /// Around all of its zones. It is the origin alone if there are none.
    bounds: WorldBounds,
    /// The world that it was copied from, which may have changed or gone since.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    copy_of: Option<&'a WorldName>,
    /// When it will be deleted, by the store's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, format = DateTime)]
    expires_at: Option<String>,
}

impl<'a> WorldSummary<'a> {
    fn of(world: &'a World) -> Self {
        let bounds = Some(world.bounds()).filter(|&bounds| bounds != Bounds::EMPTY);
        Self {
            name: world.name(),
            plane: world.plane(),
            zone_count: world.len(),
            bounds: world.plane().to_world_bounds(bounds.unwrap_or(Bounds::around([Point::default()]))),
            copy_of: world.copy_of(),
            expires_at: world.expires_at().map(rfc3339::format),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"worlds": [
    {"name": "default", "plane": "xy", "zone_count": 1, "bounds": {"min": {"x": 0, "y": 0}, "max": {"x": 10, "y": 10}}}
]})))]
struct WorldList<'a> {
    worlds: Vec<WorldSummary<'a>>,
}

/// List the worlds
///
/// A world exists while it has a zone, is a copy, or has a time to expire.
#[utoipa::path(get, path = "/worlds", tag = "worlds",
    responses((status = 200, description = "Every world, by name.", body = WorldList)))]
async fn list_worlds(State(app): State<App>, _: Params<NoParams>) -> Result<Json> {
    let atlas = Arc::clone(&app.store.snapshot());
    app.run(atlas.world_count() * STEPS_PER_WORLD, move |budget| {
        budget.allocate(atlas.world_count() * BYTES_PER_WORLD)?;
        Json::of(&WorldList { worlds: atlas.worlds().map(WorldSummary::of).collect() })
    })
    .await
}

/// Read a world
#[utoipa::path(get, path = "/worlds/{name}", tag = "worlds",
    params(("name" = String, Path, example = "default")),
    responses(
        (status = 200, description = "Its summary.", body = WorldSummary),
        (status = 404, description = "`world_not_found`."),
    ))]
async fn get_world(State(app): State<App>, PathId(name): PathId, _: Params<NoParams>) -> Result<Json> {
    Json::of(&WorldSummary::of(app.store.snapshot().existing_world(&name)?))
}

/// It needs at least one of the two fields.
#[derive(Deserialize, ToSchema)]
struct WorldRequest {
    /// The world whose zones a new world starts with.
    copy_of: Option<WorldName>,
    /// In how many seconds the world is deleted. 0 means never. Absent: as before, or never for a new world.
    #[schema(minimum = 0, maximum = 315_360_000)]
    ttl: Option<f64>,
}

/// Copy a world, or set its time
///
/// With `copy_of`, it makes a new world with the zones that the other has now. They share memory, and later writes to
/// either leave the other alone. On a world that was made from that `copy_of`, only the time starts again, so one call
/// both starts a match and serves as its heartbeat. With `ttl` alone, it sets the time of a world that exists.
#[utoipa::path(put, path = "/worlds/{name}", tag = "worlds",
    params(("name" = String, Path, example = "match-42")),
    request_body(content = WorldRequest, example = json!({"copy_of": "default", "ttl": 120})),
    responses(
        (status = 200, description = "The world was there already.", body = WorldSummary),
        (status = 201, description = "Copied.", body = WorldSummary),
        (status = 404, description = "`world_not_found`: there is no world to copy, or none to set the time of."),
        (status = 409, description = "`world_exists`: a world of this name was not made from `copy_of`."),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
    ))]
async fn put_world(
    State(app): State<App>,
    PathId(name): PathId,
    _: Params<NoParams>,
    precondition: Precondition,
    body: Body,
) -> Result<(StatusCode, Revision, Json)> {
    precondition.check_collection()?;
    let name = WorldName::parse(&name)?;
    let WorldRequest { copy_of, ttl } = body.json(&app).await?;
    let ttl = ttl.map(time_to_live).transpose()?;
    if copy_of.is_none() && ttl.is_none() {
        return Err(Error::invalid("copy_of", "give copy_of, to copy a world, or ttl, to set its time, or both"));
    }
    let world = name.clone();
    let written = app.store.write_at(move |transaction, now| {
        if let Some(original) = copy_of {
            transaction.copy_world(&world, &original)?;
        }
        ttl.map_or(Ok(()), |ttl| transaction.set_expiry(&world, (!ttl.is_zero()).then(|| now + ttl)))
    });
    let (written, ()) = written.await?;
    let is_new = written.before.world(name.as_str()).is_none();
    // Removing the time of a world that has no zones, and is no copy, ends it.
    let world = written.after.world(name.as_str()).or_else(|| written.before.world(name.as_str()));
    let summary = world.map(WorldSummary::of).ok_or_else(|| Error::internal("the world was not stored"))?;
    let summary = WorldSummary { expires_at: summary.expires_at.filter(|_| ttl != Some(Duration::ZERO)), ..summary };
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Revision(written.revision), Json::of(&summary)?))
}

/// Rounded up to the millisecond, which is what a store keeps.
fn time_to_live(seconds: f64) -> Result<Duration> {
    if (0.0..=MAX_TTL_SECONDS).contains(&seconds) {
        return Ok(Duration::from_millis((seconds * 1000.0).ceil() as u64));
    }
    Err(Error::invalid("ttl", format!("ttl is {seconds:?}; give seconds, up to {MAX_TTL_SECONDS}, or 0 for no limit")))
}

/// Delete a world
///
/// Its copies stay as they are. On a world that has expired, it frees the name for other writes.
#[utoipa::path(delete, path = "/worlds/{name}", tag = "worlds",
    params(("name" = String, Path, example = "match-42")),
    responses(
        (status = 204, description = "Deleted, with all of its zones."),
        (status = 404, description = "`world_not_found`."),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
    ))]
async fn delete_world(
    State(app): State<App>,
    PathId(name): PathId,
    _: Params<NoParams>,
    precondition: Precondition,
) -> Result<(StatusCode, Revision, ())> {
    precondition.check_collection()?;
    let written = app.store.write(move |transaction| transaction.delete_world(&name)).await?;
    Ok((StatusCode::NO_CONTENT, Revision(written.free_elsewhere()), ()))
}
