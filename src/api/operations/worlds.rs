//! Worlds: listing them, copying one for a match, and deleting one now or when its time runs out.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::plan::{Plan, Report, Write, Written};
use crate::api::read::Request;
use crate::api::reply::Reply;
use crate::api::route::{Route, route};
use crate::atlas::{MAX_TTL_SECONDS, World};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::zone::{Plane, WorldBounds, WorldName};

/// What a world takes in a list, in work and in memory.
const STEPS_PER_WORLD: usize = 64;
const BYTES_PER_WORLD: usize = 384;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, list_worlds), route!(Query, get_world), route!(Write, put_world), route!(Write, delete_world)]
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
            expires_at: world.expires_at().map(|time| humantime::format_rfc3339_millis(time).to_string()),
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
fn list_worlds(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let (NoParams {}, atlas) = (request.query()?, request.atlas());
    budget.end_trial_unless_left(atlas.world_count() * STEPS_PER_WORLD)?;
    budget.allocate(atlas.world_count() * BYTES_PER_WORLD)?;
    Reply::json(&WorldList { worlds: atlas.worlds().map(WorldSummary::of).collect() }).map(Plan::Reply)
}

/// Read a world
#[utoipa::path(get, path = "/worlds/{name}", tag = "worlds",
    params(("name" = String, Path, example = "default")),
    responses(
        (status = 200, description = "Its summary.", body = WorldSummary),
        (status = 404, description = "`world_not_found`."),
    ))]
fn get_world(request: &Request, _: &mut Budget) -> Result<Plan> {
    let (name, NoParams {}) = (request.id()?, request.query()?);
    Reply::json(&WorldSummary::of(request.atlas().existing_world(&name)?)).map(Plan::Reply)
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
fn put_world(request: &Request, budget: &mut Budget) -> Result<Write> {
    let (name, NoParams {}) = (WorldName::parse(&request.id()?)?, request.query()?);
    request.precondition.check_collection()?;
    let WorldRequest { copy_of, ttl } = request.json(budget)?;
    let ttl = ttl.map(time_to_live).transpose()?;
    if copy_of.is_none() && ttl.is_none() {
        return Err(Error::invalid("copy_of", "give copy_of, to copy a world, or ttl, to set its time, or both"));
    }
    Ok(Write::new(move |transaction, now| {
        if let Some(original) = copy_of {
            transaction.copy_world(&name, &original)?;
        }
        if let Some(ttl) = ttl {
            transaction.set_expiry(&name, (!ttl.is_zero()).then(|| now + ttl))?;
        }
        Ok(Report::new(move |written, _| summary_after(written, name.as_str())))
    }))
}

fn summary_after(Written { before, after, .. }: &Written, name: &str) -> Result<Reply> {
    let summary = match (before.world(name), after.world(name)) {
        (_, Some(world)) => WorldSummary::of(world),
        // Removing the time of a world that has no zones, and is no copy, ends it.
        (Some(ended), None) => WorldSummary { expires_at: None, ..WorldSummary::of(ended) },
        (None, None) => return Err(Error::internal("the world was not stored")),
    };
    Ok(Reply::json(&summary)?.with_status(if before.world(name).is_none() { 201 } else { 200 }))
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
fn delete_world(request: &Request, _: &mut Budget) -> Result<Write> {
    let (name, NoParams {}) = (request.id()?.into_owned(), request.query()?);
    request.precondition.check_collection()?;
    Ok(Write::new(move |transaction, _| {
        transaction.delete_world(&name)?;
        Ok(Report::new(|_, _| Ok(Reply::empty(204))).slow())
    }))
}
