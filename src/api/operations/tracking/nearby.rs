//! Which zones are nearest to this point, or to each of these?

use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, Type};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Naming, with_details};
use crate::api::plan::Plan;
use crate::api::read::{Axes, Field, Request, Required, fields};
use crate::api::reply::Draft;
use crate::api::route::{Route, route};
use crate::atlas::{NearbyOptions, NearbyZone};
use crate::budget::Budget;
use crate::error::Result;
use crate::input::{List, cap};
use crate::position::Position;
use crate::zone::WorldPoint;

/// A guess at the bytes that a zone takes in a reply.
const ZONE_BYTES: usize = 112;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, find_nearby_zones), route!(Query, find_nearby_zones_of_points)]
}

fields! {
    struct Search {
        naming: Naming as flatten,
        /// Only zones whose `distance` is at most this.
        #[schema(minimum = 0)]
        radius: Option<f64>,
    }

    struct PointQuery {
        point: Axes as flatten,
        search: Search as flatten,
    }

    struct NearbyRequest {
        #[schema(value_type = Vec<Position>)]
        points: Required<List<Position, cap::Points>>,
        search: Search as flatten,
    }
}

impl Search {
    fn options(&self) -> NearbyOptions {
        NearbyOptions { tags: self.naming.zones.tag.to_vec(), limit: self.naming.limit, radius: self.radius }
    }
}

/// Find the zones nearest to a point
#[utoipa::path(get, path = "/nearby", tag = "tracking", params(PointQuery), responses(
    (status = 200, description = "The zones.", body = NearbyZones,
        example = json!({"zones": [{"id": "barn", "distance": 5.0, "point": {"x": 51.0, "y": 46.0}}]}))
))]
fn find_nearby_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let PointQuery { point, search } = request.query()?;
    let world = search.naming.zones.world(request);
    let found = world.nearby_places(&[world.resolve(&point.position())?], &search.options(), budget)?;
    let mut draft = Draft::with_capacity((1 + found.items().len()) * ZONE_BYTES);
    write_zones(&mut draft, found.items(), budget)?;
    search.naming.finish(request, draft, found.items().iter().map(|nearby| nearby.zone), budget)
}

/// Find the zones nearest to each of many points
///
/// All the points are answered from one snapshot.
#[utoipa::path(post, path = "/nearby", tag = "tracking", params(Search),
    request_body(content = NearbyRequest, example = json!({"points": [[48, 42]], "tag": ["building"]})),
    responses((status = 200, description = "The zones near each point.", body = NearbyReply,
        example = json!({"results": [{"zones": [{"id": "barn", "distance": 5.0, "point": {"x": 51.0, "y": 46.0}}]}]}))))]
fn find_nearby_zones_of_points(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let search: Search = request.query()?;
    let body: NearbyRequest = request.json(budget)?;
    let (points, search) = (body.points.called("points")?, search.joined(body.search)?);
    let world = search.naming.zones.world(request);
    let found = world.nearby_places(&world.resolve_all(&points)?, &search.options(), budget)?;

    let mut draft = Draft::with_capacity((1 + found.items().len()) * ZONE_BYTES);
    draft.raw(r#"{"results":["#);
    for zones in found.iter() {
        write_zones(&mut draft, zones, budget)?;
        draft.end_list();
        draft.raw("},");
        draft.count_bytes(budget)?;
    }
    search.naming.finish(request, draft, found.items().iter().map(|nearby| nearby.zone), budget)
}

/// Begins an object with a list of `zones`, and leaves that list open.
fn write_zones(draft: &mut Draft, zones: &[NearbyZone], budget: &mut Budget) -> Result<()> {
    draft.raw(r#"{"zones":["#);
    for nearby in zones {
        draft.raw(r#"{"id":"#);
        draft.id_items(&[nearby.zone]);
        draft.raw(r#""distance":"#);
        draft.number(nearby.distance);
        draft.raw(r#","point":"#);
        draft.point(nearby.point);
        draft.raw("},");
        draft.count_bytes(budget)?;
    }
    Ok(())
}

fn zones_schema() -> ObjectBuilder {
    let described = |kind, meaning| ObjectBuilder::new().schema_type(kind).description(Some(meaning));
    let zone = ObjectBuilder::new()
        .description(Some("A zone, and its closest point."))
        .property("id", ObjectBuilder::new().schema_type(Type::String))
        .property("distance", described(Type::Number, "0 inside. The gap to the zone's `height` counts too."))
        .property("point", Ref::from_schema_name(WorldPoint::name()));
    let zones = ArrayBuilder::new().items(zone.required("id").required("distance").required("point"));
    let zones = zones.description(Some("Nearest first, and those equally near in `/locate`'s order."));
    ObjectBuilder::new().property("zones", zones).required("zones")
}

/// Stands in the spec for the reply about one point.
struct NearbyZones;

impl PartialSchema for NearbyZones {
    fn schema() -> RefOr<Schema> {
        with_details(zones_schema())
    }
}

impl ToSchema for NearbyZones {}

/// Stands in the spec for the reply about many.
struct NearbyReply;

impl PartialSchema for NearbyReply {
    fn schema() -> RefOr<Schema> {
        let results = ArrayBuilder::new().items(zones_schema()).description(Some("One for each point, in order."));
        with_details(ObjectBuilder::new().property("results", results).required("results"))
    }
}

impl ToSchema for NearbyReply {}
