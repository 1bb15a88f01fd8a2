//! Is this point inside? One point, a JSON batch, or a packed one.

mod packed;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use self::packed::Layout;
use crate::error::{Error, Result};
use crate::geometry::{Budget, Location};
use crate::input::Position;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::lanes::SPOT_STEPS;
use crate::server::http::options::Width;
use crate::server::http::reply::{Json, typed};
use crate::zone::{Place, WorldName, Zone};

/// An arctangent costs about this many edge tests.
const STEPS_PER_ANGLE: usize = 8;

pub fn router() -> Routes {
    Routes::new().read(routes!(test_point, test_points))
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Grid,
    Angle,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PointParams {
    /// The two axes of the zone's plane are required. The third is the height.
    #[param(example = 1.5)]
    x: Option<f64>,
    #[param(example = 2)]
    y: Option<f64>,
    z: Option<f64>,
    /// `angle` sums the angles that the edges span as seen from the point. It gives the same answer, more slowly.
    #[param(inline)]
    method: Option<Method>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"inside": true, "location": "interior"})))]
struct Containment {
    /// True on the boundary too.
    inside: bool,
    /// `interior`, `boundary` or `exterior`.
    location: &'static str,
    /// With `method=angle`, the size of the sum in degrees: 360 inside, 0 outside. Absent on the boundary.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    angle: Option<f64>,
}

/// Test one point
///
/// The answer is exact, with no tolerance, for the rings that `/mesh` returns.
#[utoipa::path(get, path = "/zones/{id}/contains", tag = "queries",
    params(("id" = String, Path, example = "pond"), PointParams),
    responses((status = 200, description = "Where the point lies.", body = Containment)))]
async fn test_point(State(app): State<App>, PathId(id): PathId, Params(params): Params<PointParams>) -> Result<Json> {
    answer(&app, &id, params).await
}

pub async fn answer(app: &App, id: &str, params: PointParams) -> Result<Json> {
    let method = params.method.unwrap_or_default();
    let (zone, place) = {
        let atlas = app.store.snapshot();
        let zone = atlas.zone(WorldName::or_default(&params.world), id)?;
        let place = zone.plane().resolve(&Position::named(params.x, params.y, params.z))?;
        if method == Method::Grid && zone.contains_cost(1) <= SPOT_STEPS {
            return Ok(located(zone.locate(place)));
        }
        (zone.clone(), place)
    };
    let steps = match method {
        Method::Grid => zone.contains_cost(1),
        Method::Angle => zone.vertex_count() * STEPS_PER_ANGLE,
    };
    app.run(steps, move |budget| {
        budget.spend(steps)?;
        if method == Method::Grid { Ok(located(zone.locate(place))) } else { by_angle(&zone, place) }
    })
    .await
}

/// The commonest replies of all, ready encoded.
fn located(location: Location) -> Json {
    Json(Bytes::from_static(match location {
        Location::Interior => br#"{"inside":true,"location":"interior"}"#,
        Location::Boundary => br#"{"inside":true,"location":"boundary"}"#,
        Location::Exterior => br#"{"inside":false,"location":"exterior"}"#,
    }))
}

fn by_angle(zone: &Zone, place: Place) -> Result<Json> {
    let (location, angle) = if zone.height().admits(place.height) {
        zone.region().angle_sum(place.point)
    } else {
        (Location::Exterior, Some(0.0))
    };
    let name = match location {
        Location::Interior => "interior",
        Location::Boundary => "boundary",
        Location::Exterior => "exterior",
    };
    Json::of(&Containment { inside: location.is_inside(), location: name, angle })
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Binary,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BatchParams {
    /// With `binary`, the body is packed little-endian numbers, and the reply is one byte for each point: 1 or 0.
    #[param(inline)]
    format: Option<Format>,
    /// The size of a packed number. The default is `f64`.
    #[param(inline)]
    precision: Option<Width>,
    /// The numbers in a packed point: 2 (the default) for the plane's axes, or 3 for x, y and z.
    #[param(minimum = 2, maximum = 3)]
    dims: Option<u32>,
    /// `angle` is for single points only.
    #[param(inline)]
    method: Option<Method>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct ContainsRequest {
    points: Vec<Position>,
    /// It must agree with the `world` parameter, if both are given.
    world: Option<WorldName>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"inside": [true, false]})))]
struct ContainsReply {
    /// One answer for each point, in order.
    inside: Vec<bool>,
}

/// Test many points
#[utoipa::path(post, path = "/zones/{id}/contains", tag = "queries",
    params(("id" = String, Path, example = "pond"), BatchParams),
    request_body(content(
        (ContainsRequest = "application/json", example = json!({"points": [[1, 1], {"x": 5, "y": 5}]})),
        ("application/octet-stream"),
    )),
    responses((status = 200, description = "Whether each point is inside or on the boundary.",
        content((ContainsReply = "application/json"), ("application/octet-stream")))))]
async fn test_points(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<BatchParams>,
    body: Body,
) -> Result<Response> {
    let find = |world: &Option<WorldName>| app.store.snapshot().zone(WorldName::or_default(world), &id).cloned();
    if params.method == Some(Method::Angle) {
        return Err(Error::invalid("method", "method=angle is for single points; leave it out for the same answers"));
    }
    if params.format == Some(Format::Binary) {
        let layout = Layout::new(params.precision, params.dims)?;
        let answers = packed::contains(&app, find(&params.world)?, layout, &body).await?;
        return Ok(typed("application/octet-stream", answers));
    }
    if let Some(field) = params.dims.map(|_| "dims").or(params.precision.map(|_| "precision")) {
        return Err(Error::invalid(field, format!("{field} describes a packed body; add format=binary")));
    }
    let ContainsRequest { points, world } = body.json(&app).await?;
    let zone = find(&WorldName::agreed(world, params.world.as_ref())?)?;
    let steps = zone.contains_cost(points.len());
    app.budget().spend(steps)?;
    Ok(app.run(steps, move |budget| listed(&zone, &points, budget)).await?.into_response())
}

fn listed(zone: &Zone, points: &[Position], budget: &mut Budget) -> Result<Json> {
    let plane = zone.plane();
    let check = |first: usize, run: &[Position]| {
        run.iter().zip(first..).try_for_each(|(point, index)| {
            plane.resolve(point).map(drop).map_err(|error| error.within(format_args!("points[{index}]")))
        })
    };
    let inside = zone.contains_each(points, check, |point| plane.resolve(point).unwrap_or_default(), budget)?;
    Json::of(&ContainsReply { inside })
}
