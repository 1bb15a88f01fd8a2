//! Gives one zone's summary and definition.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use super::entity_tag::EntityTag;
use super::precondition::Precondition;
use super::{example_definition, example_summary, find};
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::composed::Measurements;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;
use crate::zone::{Summary, WorldName};

/// Printing a vertex, and the memory that it takes meanwhile.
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
    let (tag, rings) = (EntityTag::of(world, zone), params.rings.unwrap_or(false));
    // A composed zone's summary changes with its parts, though its revision does not.
    if precondition.is_cached(&id, Some(tag))? && !zone.is_composed() {
        return Ok((StatusCode::NOT_MODIFIED, tag.header()).into_response());
    }
    let mut composed = Measurements::for_read(&app, rings);
    let vertices = composed.add(&app, world, zone).await?.ring_points;
    let bytes = zone.definition_json().len();
    let reply = app.run(bytes / 4 + vertices * STEPS_PER_VERTEX, move |budget| {
        // The text is copied into the reply, and once more if it must name another world.
        budget.allocate(2 * bytes + vertices * BYTES_PER_VERTEX)?;
        let (world, zone) = find(&atlas, WorldName::or_default(&params.world), &id)?;
        let json = Json::of(&composed.summary(world, zone).with_definition())?;
        let tag = if zone.is_composed() { tag.with_reply(&json.0) } else { tag };
        Ok((tag.header(), json))
    });
    Ok(reply.await?.into_response())
}
