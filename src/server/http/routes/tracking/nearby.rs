//! Which zones are nearest to this point, or to each of these?

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, Type};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use utoipa_axum::routes;

use super::answer;
use super::draft::Draft;
use super::locate::{finish, with_details};
use crate::atlas::{NearbyOptions, NearbyZone};
use crate::budget::Budget;
use crate::error::Result;
use crate::input;
use crate::position::Position;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::options::either;
use crate::zone::{WorldName, WorldPoint};

/// A guess at the bytes that a zone takes in a reply.
const ZONE_BYTES: usize = 112;

pub fn router() -> Routes {
    Routes::new().read(routes!(find_nearby_zones, find_nearby_zones_of_points))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PointParams {
    /// The two axes of the world's plane are required. Height plays no part.
    #[param(example = 48)]
    x: Option<f64>,
    #[param(example = 42)]
    y: Option<f64>,
    z: Option<f64>,
    /// Only zones with this tag. It may repeat, for zones with any of them.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// The most zones to name. The default is 1.
    #[param(minimum = 1)]
    limit: Option<usize>,
    /// Only zones that are no farther than this.
    #[param(minimum = 0)]
    radius: Option<f64>,
    /// Adds `details`: the summary of each zone named.
    details: Option<bool>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

/// Find the zones nearest to a point
#[utoipa::path(get, path = "/nearby", tag = "tracking", params(PointParams), responses(
    (status = 200, description = "The zones.", body = NearbyZones,
        example = json!({"zones": [{"id": "barn", "distance": 5.0, "point": {"x": 51.0, "y": 46.0}}]}))
))]
async fn find_nearby_zones(State(app): State<App>, Params(params): Params<PointParams>) -> Result<Response> {
    let PointParams { x, y, z, tag, limit, radius, details, world: name } = params;
    let options = NearbyOptions { tags: tag, limit, radius };
    answer(&app, 0, move |atlas, _, budget| {
        let world = atlas.world_or_empty(WorldName::or_default(&name));
        let found = world.nearby_places(&[world.resolve(&Position::named(x, y, z))?], &options, budget)?;
        let mut draft = Draft::with_capacity((1 + found.items().len()) * ZONE_BYTES);
        write_zones(&mut draft, found.items(), budget)?;
        Ok(finish(draft, world, found.items().iter().map(|nearby| nearby.zone), details, budget)?
            .with_warnings(&atlas.warnings(&name, &options.tags)))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BatchParams {
    /// Adds to the body's `tag`.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// As in the body.
    #[param(minimum = 1)]
    limit: Option<usize>,
    /// As in the body.
    #[param(minimum = 0)]
    radius: Option<f64>,
    /// As in the body.
    details: Option<bool>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct NearbyRequest {
    points: Vec<Position>,
    /// Only zones with any of these tags.
    #[serde(default)]
    tag: Vec<String>,
    /// The most zones to name for each point. The default is 1.
    #[schema(minimum = 1)]
    limit: Option<usize>,
    /// Only zones that are no farther than this.
    #[schema(minimum = 0)]
    radius: Option<f64>,
    /// Adds `details`: the summary of each zone named, once.
    details: Option<bool>,
    /// It must agree with the `world` parameter, if both are given.
    world: Option<WorldName>,
}

/// Find the zones nearest to each of many points
///
/// All the points are answered from one snapshot.
#[utoipa::path(post, path = "/nearby", tag = "tracking", params(BatchParams),
    request_body(content = NearbyRequest, example = json!({"points": [[48, 42]], "tag": ["building"]})),
    responses((status = 200, description = "The zones near each point.", body = NearbyReply,
        example = json!({"results": [{"zones": [{"id": "barn", "distance": 5.0, "point": {"x": 51.0, "y": 46.0}}]}]}))))]
async fn find_nearby_zones_of_points(
    State(app): State<App>,
    Params(params): Params<BatchParams>,
    body: Body,
) -> Result<Response> {
    answer(&app, body.len(), move |atlas, limits, budget| {
        let request: NearbyRequest = input::from_json(&body, limits)?;
        let options = NearbyOptions {
            tags: request.tag.into_iter().chain(params.tag.iter().cloned()).collect(),
            limit: either("limit", params.limit, request.limit)?,
            radius: either("radius", params.radius, request.radius)?,
        };
        let details = either("details", params.details, request.details)?;
        let name = WorldName::agreed(request.world, params.world.as_ref())?;
        let world = atlas.world_or_empty(WorldName::or_default(&name));

        let found = world.nearby_places(&world.resolve_all(&request.points)?, &options, budget)?;
        let mut draft = Draft::with_capacity((1 + found.items().len()) * ZONE_BYTES);
        draft.raw(r#"{"results":["#);
        for zones in found.iter() {
            write_zones(&mut draft, zones, budget)?;
            draft.end_list();
            draft.raw("},");
            draft.count_bytes(budget)?;
        }
        Ok(finish(draft, world, found.items().iter().map(|nearby| nearby.zone), details, budget)?
            .with_warnings(&atlas.warnings(&name, &options.tags)))
    })
    .await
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
        .property("distance", described(Type::Number, "In the plane, and 0 inside."))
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
