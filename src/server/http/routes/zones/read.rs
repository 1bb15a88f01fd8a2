//! Gives one zone's definition, or its mesh.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::precondition::Precondition;
use super::{WorldParams, etag, example_definition, example_summary, find};
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;
use crate::zone::{Summary, WorldName, WorldPoint, WorldRing};

/// Printing a vertex and its triangle, and the memory that they take meanwhile.
const STEPS_PER_VERTEX: usize = 32;
const BYTES_PER_VERTEX: usize = 256;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ZoneParams {
    /// The default is `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// Adds the zone's outline.
    rings: Option<bool>,
}

fn example_zone() -> serde_json::Value {
    let mut zone = example_summary();
    zone["definition"] = example_definition();
    zone
}

/// Read a zone
#[utoipa::path(get, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        ZoneParams,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Answer only if the zone has this `ETag`."),
        ("If-None-Match" = Option<String>, Header, nullable = false, description = "An `ETag` that the caller has."),
    ),
    responses(
        (status = 200, description = "The summary, with `definition`.", body = Summary,
            headers(("ETag" = String)), example = json!(example_zone())),
        (status = 304, description = "The zone has the `ETag` in `If-None-Match`.", headers(("ETag" = String))),
        (status = 412, description = "`revision_mismatch`: the zone does not have the `ETag` in `If-Match`."),
    ))]
pub(super) async fn get_zone(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<ZoneParams>,
    precondition: Precondition,
) -> Result<Response> {
    let atlas = Arc::clone(&app.store.snapshot());
    let (world, zone) = find(&atlas, WorldName::or_default(&params.world), &id)?;
    let (etag, rings) = (etag(world, zone), params.rings.unwrap_or(false));
    if precondition.is_cached(&id, Some(world.revision_of(zone)))? {
        return Ok((StatusCode::NOT_MODIFIED, etag).into_response());
    }
    let (bytes, vertices) = (zone.definition_json().len(), if rings { zone.vertex_count() } else { 0 });
    let json = app.run(bytes / 4 + vertices * STEPS_PER_VERTEX, move |budget| {
        // The text is copied into the reply, and once more if it must name another world.
        budget.allocate(2 * bytes + vertices * BYTES_PER_VERTEX)?;
        let (world, zone) = find(&atlas, WorldName::or_default(&params.world), &id)?;
        Json::of(&world.summary(zone).with_rings(rings).with_definition())
    });
    Ok((etag, json.await?).into_response())
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "rings": [{"hole": false, "points": [{"x": 0, "y": 0}, {"x": 4, "y": 0}, {"x": 0, "y": 4}]}],
    "vertices": [{"x": 0, "y": 0}, {"x": 4, "y": 0}, {"x": 0, "y": 4}],
    "triangles": [0, 1, 2],
})))]
struct Mesh<'a> {
    /// The repaired outline. Each ring has the interior on its left, in the plane's axes.
    rings: Vec<WorldRing>,
    /// The points of all rings, in order.
    vertices: Vec<WorldPoint>,
    /// Three indices into `vertices` for each triangle, counter-clockwise in the plane's axes.
    triangles: &'a [u32],
}

/// Read a zone's outline and triangles
///
/// They are in world coordinates.
#[utoipa::path(get, path = "/zones/{id}/mesh", tag = "zones",
    params(("id" = String, Path, example = "pond"), WorldParams),
    responses((status = 200, description = "The mesh.", body = Mesh, headers(("ETag" = String)))))]
pub(super) async fn get_mesh(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<WorldParams>,
) -> Result<impl IntoResponse> {
    let atlas = Arc::clone(&app.store.snapshot());
    let (world, zone) = find(&atlas, WorldName::or_default(&params.world), &id)?;
    let zone = zone.clone();
    let (etag, memory) = (etag(world, &zone), app.reserve(zone.vertex_count() * BYTES_PER_VERTEX)?);
    let json = app.run(zone.vertex_count() * STEPS_PER_VERTEX, move |_| {
        let _memory = memory;
        let triangles = zone.region().triangles().as_flattened();
        Json::of(&Mesh { rings: zone.rings(), vertices: zone.vertices().collect(), triangles })
    });
    Ok((etag, json.await?))
}
