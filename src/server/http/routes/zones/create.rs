//! Creates one zone, or several at once.

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::openapi::schema::{AnyOfBuilder, ArrayBuilder, ObjectBuilder};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::precondition::Precondition;
use super::{WorldParams, etag, example_definition, example_summary, location};
use crate::atlas::Atlas;
use crate::error::{Code, Error, Result};
use crate::geometry::Budget;
use crate::input;
use crate::limits::Limits;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::Params;
use crate::server::http::reply::{Json, Revision};
use crate::server::store::Change;
use crate::zone::{Definition, Definitions, Patch, Summary, WorldName, Zone};

/// The zones of one request, compiled.
#[derive(Clone)]
struct NewZones {
    zones: Arc<[Zone]>,
    is_bulk: bool,
}

/// The summary; for `{"zones":[…]}`, the summaries in the same order.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Created<'a> {
    One(Box<Summary<'a>>),
    Many { zones: Vec<Summary<'a>> },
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
            ("ETag" = String, description = "For one zone, its revision."),
        ), example = json!(example_summary())),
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
    let (bytes, limits) = (body.clone(), app.limits.clone());
    let stored = app.store.snapshot().totals().vertices;
    let compile = move |budget: &mut Budget| NewZones::compile(&bytes, params.world.as_ref(), stored, &limits, budget);
    let new = app.compile(body.len(), compile).await?;
    let planned = new.clone();
    let written = app.store.write(move |atlas| planned.plan(atlas)).await?;

    let head = (StatusCode::CREATED, Revision(written.revision));
    if let (false, [zone]) = (new.is_bulk, &*new.zones) {
        let zone = zone.with_revision(written.revision);
        let summary = Json::of(&Created::One(Box::new(zone.summary())))?;
        return Ok((head.0, head.1, location(&zone), etag(&zone), summary).into_response());
    }
    // The zones are stored, so the reply is no longer a job that may be refused.
    let encode = tokio::task::spawn_blocking(move || {
        let zones: Vec<_> = new.zones.iter().map(|zone| zone.with_revision(written.revision)).collect();
        Json::of(&Created::Many { zones: zones.iter().map(Zone::summary).collect() })
    });
    let summaries = encode.await.map_err(Error::internal)??;
    Ok((head.0, head.1, summaries).into_response())
}

impl NewZones {
    /// Stops as soon as the new vertices and the `stored` ones pass the limit, before the rest take memory.
    fn compile(
        body: &[u8],
        world: Option<&WorldName>,
        stored: usize,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Result<Self> {
        let text = input::text(body)?;
        let (definitions, in_body) = Definitions::split(&text, limits)?;
        let world = WorldName::agreed(in_body, world)?;
        let (mut vertices, mut names) = (stored, HashSet::new());
        let zones = definitions.try_map(|json| {
            let definition = Definition::from_json(json, Some(limits))?.in_world(world.as_ref())?;
            let zone = Zone::compile(definition.or_new_id(rand::random), limits, budget)?;
            vertices += zone.vertex_count();
            limits.total_vertices.check(vertices)?;
            if !names.insert((zone.world().clone(), zone.id().clone())) {
                let detail = format!("an earlier zone of this request has the id \"{}\" too", zone.id());
                return Err(Error::new(Code::ZoneExists, detail).at("id"));
            }
            Ok(zone)
        })?;
        Ok(Self { zones: zones.into(), is_bulk: matches!(definitions, Definitions::Many(_)) })
    }

    fn plan(&self, atlas: &Atlas) -> Result<Vec<Change>> {
        let is_taken = |(_, zone): &(usize, &Zone)| atlas.get(zone.world().as_str(), zone.id().as_str()).is_some();
        let Some((index, zone)) = self.zones.iter().enumerate().find(is_taken) else {
            return Ok(self.zones.iter().cloned().map(Change::Put).collect());
        };
        let (id, world) = (zone.id(), zone.world());
        let detail = format!("world \"{world}\" has a zone \"{id}\" already; use another id, or PUT to replace it");
        let error = Error::new(Code::ZoneExists, detail).at("id");
        Err(if self.is_bulk { Definitions::blame(index, error) } else { error })
    }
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
