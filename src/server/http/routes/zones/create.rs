//! Creates one zone, or several at once.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::openapi::schema::{AnyOfBuilder, ArrayBuilder, ObjectBuilder};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::precondition::Precondition;
use super::{WorldParams, example_definition, example_summary, find, written_zone};
use crate::atlas::NewZones;
use crate::error::{Error, Result};
use crate::input;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::composed::Measurements;
use crate::server::http::extract::Params;
use crate::server::http::memory::Counted;
use crate::server::http::reply::{Json, Revision};
use crate::zone::{Patch, Summary, WorldName};

/// The summary; for `{"zones":[…]}`, the summaries in the same order.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Created<'a> {
    #[expect(dead_code, reason = "it stands in the spec for the reply that every write of one zone gives")]
    One(Box<Summary<'a>>),
    Many {
        zones: Vec<Summary<'a>>,
    },
}

/// Create zones
///
/// The body is one definition, or `{"zones":[…]}`, which creates all of them or none.
#[utoipa::path(post, path = "/zones", tag = "zones",
    params(WorldParams),
    request_body(content = NewZones, example = example_definition),
    responses(
        (status = 201, description = "Created.", body = Created, headers(
            ("Location" = String, description = "For one zone, where it is."),
            ("ETag" = String, description = "For one zone, its revision and a checksum."),
        ), example = json!(example_summary())),
        (status = 404, description = "`zone_not_found`: a step of `compose` names no zone."),
        (status = 409, description = "`zone_exists`, or `plane_mismatch`: the world's zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
pub(super) async fn create_zones(
    State(app): State<App>,
    Params(params): Params<WorldParams>,
    precondition: Precondition,
    body: Body,
) -> Result<Response> {
    precondition.check_collection()?;
    let (bytes, store) = (body.for_compiling(), app.store.clone());
    let new = app.compile(body.len(), move |budget| {
        let json = input::text(&bytes)?;
        let new = NewZones::compile(&store.snapshot(), &json, params.world.as_ref(), rand::random, budget)?;
        Ok(Counted::new(new, budget))
    });
    let new = Arc::new(new.await?);
    let planned = new.clone();
    let written = app.store.write(move |transaction| planned.create_in(transaction)).await?;

    if let (false, [zone]) = (new.is_list, &*new.zones) {
        return written_zone(&app, &written, zone.written_to().as_str(), zone.id().as_str()).await;
    }
    let mut composed = Measurements::after_write(&app, false);
    for zone in new.zones.iter().filter(|zone| zone.is_composed()) {
        let (world, zone) = find(&written.after, zone.written_to().as_str(), zone.id().as_str())?;
        composed.add(&app, world, zone).await?;
    }
    let revision = Revision(written.revision);
    // The zones are stored, so the reply is no longer a job that may be refused.
    let encode = tokio::task::spawn_blocking(move || {
        let stored = new.zones.iter().map(|zone| find(&written.after, zone.written_to().as_str(), zone.id().as_str()));
        let summaries = stored.map(|found| found.map(|(world, zone)| composed.summary(world, zone)));
        Json::of(&Created::Many { zones: summaries.collect::<Result<_>>()? })
    });
    Ok((StatusCode::CREATED, revision, encode.await.map_err(Error::internal)??).into_response())
}

impl PartialSchema for NewZones {
    fn schema() -> RefOr<Schema> {
        let definition = || Ref::from_schema_name(Patch::name());
        let bulk = ObjectBuilder::new().property("zones", ArrayBuilder::new().items(definition())).required("zones");
        let bulk = bulk.property("world", Ref::from_schema_name(WorldName::name()));
        Schema::AnyOf(AnyOfBuilder::new().item(definition()).item(bulk).build()).into()
    }
}

impl ToSchema for NewZones {}
