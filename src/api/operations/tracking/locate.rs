//! Which zones hold this point, or each of these?

use std::sync::Arc;

use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::packed::{PackedPoints, Points};
use super::{Naming, id_lists_schema, with_details};
use crate::api::plan::Plan;
use crate::api::read::{Axes, Field, Request, Required, fields};
use crate::api::reply::{Draft, PackedLists};
use crate::api::route::{Route, route};
use crate::atlas::{Lists, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::prefetch;
use crate::input::{List, cap};
use crate::position::Position;
use crate::zone::{Place, Zone};

/// A guess at the bytes that a result, or an id in it, takes in a reply.
const ITEM_BYTES: usize = 16;

/// The ids of this many results are fetched together, so that their cache misses overlap.
const RUN: usize = 64;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, locate_point), route!(Query, locate_points)]
}

fields! {
    struct PointQuery {
        point: Axes as flatten,
        naming: Naming as flatten,
    }

    struct BatchQuery {
        packed: PackedPoints as flatten,
        naming: Naming as flatten,
    }

    struct LocateRequest {
        #[schema(value_type = Vec<Position>)]
        points: Required<List<Position, cap::Points>>,
        naming: Naming as flatten,
    }
}

/// Find the zones that hold a point
#[utoipa::path(get, path = "/locate", tag = "tracking", params(PointQuery), responses(
    (status = 200, description = "The zones.", body = Located, example = json!({"zones": ["pond", "meadow"]}))
))]
fn locate_point(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let PointQuery { point, naming } = request.query()?;
    let world = naming.zones.world(request);
    let found = locate(world, &[world.resolve(&point.position())?], &naming, budget)?;
    let mut draft = Draft::with_capacity((1 + found.items().len()) * ITEM_BYTES);
    draft.raw(r#"{"zones":["#);
    draft.id_items(found.get(0));
    naming.finish(request, draft, found.items().iter().copied(), budget)
}

/// Find the zones that hold each of many points
///
/// All the points are answered from one snapshot.
///
/// With `format=binary`, the body is the points. The reply is a `u32` for each, which counts its zones; then a `u32` for
/// each of those, an index into `ids`; then the JSON `{"ids": […]}`.
#[utoipa::path(post, path = "/locate", tag = "tracking", params(BatchQuery),
    request_body(content(
        (LocateRequest = "application/json", example = json!({"points": [[1, 1], {"x": 20, "y": 1}]})),
        ("application/octet-stream"),
    )),
    responses((status = 200, description = "The zones of each point.", content(
        (LocateReply = "application/json", example = json!({"results": [{"zones": ["pond", "meadow"]}, {"zones": []}]})),
        ("application/octet-stream"),
    ))))]
fn locate_points(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let BatchQuery { packed, naming } = request.query()?;
    if let Some(points) = packed.reader()? {
        return locate_packed(request, points, &naming, budget);
    }
    let body: LocateRequest = request.json(budget)?;
    let (points, naming) = (body.points.called("points")?, naming.joined(body.naming)?);
    let world = naming.zones.world(request);
    let found = locate(world, &world.resolve_all(&points)?, &naming, budget)?;
    reply_with_results(request, &found, &naming, budget)
}

fn locate_packed(request: &Request, points: Points, naming: &Naming, budget: &mut Budget) -> Result<Plan> {
    let world = naming.zones.world(request);
    let places = points.places(request.body, world, budget)?;
    let found = locate(world, &places, naming, budget)?;

    let mut lists = PackedLists::new(places.len(), world.len().min(found.items().len()), budget)?;
    found.iter().for_each(|zones| lists.add_length(zones.len()));
    lists.add_zones(found.items(), budget)?;
    naming.finish(request, lists.into_draft(budget)?, found.items().iter().copied(), budget)
}

/// For a host in the game's own process, whose request has only the options.
#[inline]
pub fn locate_plain<'a>(
    request: &Request<'a>,
    points: impl ExactSizeIterator<Item = Position>,
    budget: &mut Budget,
) -> Result<Lists<&'a Arc<Zone>>> {
    let naming: Naming = request.query_and_json(budget)?;
    request.limits().points.check(points.len()).map_err(|error| error.at("points"))?;
    let world = naming.zones.world(request);
    locate(world, &world.resolve_each(points)?, &naming, budget)
}

#[inline]
fn locate<'a>(
    world: &'a World,
    places: &[Place],
    naming: &Naming,
    budget: &mut Budget,
) -> Result<Lists<&'a Arc<Zone>>> {
    world.locate_places(places, &naming.zones.tags(), naming.limit, budget)
}

/// The reply that has a result for each list of `found`.
pub(super) fn reply_with_results(
    request: &Request,
    found: &Lists<&Arc<Zone>>,
    naming: &Naming,
    budget: &mut Budget,
) -> Result<Plan> {
    let count = found.iter().len();
    let mut draft = Draft::with_capacity((1 + count + found.items().len()) * ITEM_BYTES);
    draft.raw(r#"{"results":["#);
    for first in (0..count).step_by(RUN) {
        let run = first..count.min(first + RUN);
        found.items_of(run.clone()).iter().for_each(|zone| prefetch(zone.id().as_str()));
        for at in run {
            draft.raw(r#"{"zones":["#);
            draft.id_items(found.get(at));
            draft.end_list();
            draft.raw("},");
            draft.count_bytes(budget)?;
        }
    }
    naming.finish(request, draft, found.items().iter().copied(), budget)
}

fn zones_schema() -> ObjectBuilder {
    id_lists_schema(&[("zones", "Ids, by priority (highest first), then by area (smallest first), then by id.")])
}

/// Stands in the spec for the reply about one point.
struct Located;

impl PartialSchema for Located {
    fn schema() -> RefOr<Schema> {
        with_details(zones_schema())
    }
}

impl ToSchema for Located {}

/// Stands in the spec for the reply about many.
pub(super) struct LocateReply;

impl PartialSchema for LocateReply {
    fn schema() -> RefOr<Schema> {
        let results =
            ArrayBuilder::new().items(zones_schema()).description(Some("One for each point or shape, in order."));
        with_details(ObjectBuilder::new().property("results", results).required("results"))
    }
}

impl ToSchema for LocateReply {}
