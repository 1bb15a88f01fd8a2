//! Is this point inside? One point, a JSON batch, or a packed one.

mod packed;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, Type};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::area::{Area, AreaSpec, Purpose, Tester};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::Location;
use crate::position::Position;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::lanes::{INLINE_STEPS, Lane};
use crate::server::http::options::{Width, either};
use crate::server::http::packed::{Format, Layout};
use crate::server::http::reply::{Json, typed};
use crate::zone::{Place, WorldName};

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
    /// Counts points in these zones as outside, whatever their height.
    exclude: Option<Vec<String>>,
    /// Counts points in the world's other zones with any of these tags as outside.
    exclude_tag: Option<Vec<String>>,
    /// Counts points closer than this to the boundary, to holes or to excluded zones as outside, as movement does.
    margin: Option<f64>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"inside": true, "location": "interior"})))]
struct Containment {
    /// True on the boundary too.
    inside: bool,
    /// `interior`, `boundary` or `exterior`.
    #[schema(schema_with = location_schema)]
    location: &'static str,
    /// With `method=angle`, the size of the sum in degrees: 360 inside, 0 outside. Absent on the boundary.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    angle: Option<f64>,
}

fn location_schema() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["interior", "boundary", "exterior"]))
}

/// Test one point
///
/// The answer is exact, with no tolerance, for the rings that `/mesh` returns with the same exclusions and margin.
#[utoipa::path(get, path = "/zones/{id}/contains", tag = "queries",
    params(("id" = String, Path, example = "pond"), PointParams),
    responses((status = 200, description = "Where the point lies.", body = Containment)))]
async fn test_point(State(app): State<App>, PathId(id): PathId, Params(params): Params<PointParams>) -> Result<Json> {
    answer(&app, &id, params).await
}

pub async fn answer(app: &App, id: &str, params: PointParams) -> Result<Json> {
    let PointParams { x, y, z, method, exclude, exclude_tag, margin, world } = params;
    let (position, method) = (Position::named(x, y, z), method.unwrap_or_default());
    if method == Method::Grid && exclude.is_none() && exclude_tag.is_none() && margin.is_none() {
        let atlas = app.store.snapshot();
        let zone = atlas.zone(WorldName::or_default(&world), id)?;
        if !zone.is_composed() && zone.region().locate_cost() <= INLINE_STEPS {
            return Ok(located(zone.locate(zone.plane().resolve(&position)?)));
        }
    }
    let area = app.area(&world, spec(id, [exclude, None], [exclude_tag, None], margin))?;
    let place = area.plane().resolve(&position)?;
    // Boxed, so that the plain request's future stays small.
    let answer = Box::pin(app.ask(area, Purpose::Contains, Lane::Inline, move |area, budget| {
        let tester = area.tester(budget)?;
        let json = match method {
            Method::Grid => budget.spend(tester.cost(1)).map(|()| located(tester.locate(place)))?,
            Method::Angle => by_angle(&tester, place, budget)?,
        };
        Ok(json.with_warnings(&area.warnings()))
    }));
    answer.await
}

/// From the lists of the query string and of the body.
fn spec(id: &str, ids: [Option<Vec<String>>; 2], tags: [Option<Vec<String>>; 2], margin: Option<f64>) -> AreaSpec {
    let [ids, tags] = [ids, tags].map(|lists| lists.into_iter().flatten().flatten());
    AreaSpec::zone(id).exclude(ids).exclude_tag(tags).margin(margin.unwrap_or(0.0))
}

/// What tests the points of a batch, and the warnings for its reply.
async fn tester(app: &App, world: &Option<WorldName>, spec: AreaSpec) -> Result<(Tester, Vec<String>)> {
    let find = |area: &Area, budget: &mut Budget| Ok((area.tester(budget)?, area.warnings()));
    app.ask(app.area(world, spec)?, Purpose::Contains, Lane::Inline, find).await
}

/// The commonest replies of all, ready encoded.
fn located(location: Location) -> Json {
    Json(Bytes::from_static(match location {
        Location::Interior => br#"{"inside":true,"location":"interior"}"#,
        Location::Boundary => br#"{"inside":true,"location":"boundary"}"#,
        Location::Exterior => br#"{"inside":false,"location":"exterior"}"#,
    }))
}

fn by_angle(tester: &Tester, place: Place, budget: &mut Budget) -> Result<Json> {
    budget.spend(tester.region.outline().vertices().len() * STEPS_PER_ANGLE)?;
    let (location, angle) = tester.angle_sum(place);
    let name = match location {
        Location::Interior => "interior",
        Location::Boundary => "boundary",
        Location::Exterior => "exterior",
    };
    Json::of(&Containment { inside: location.is_inside(), location: name, angle })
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
    /// Counts points in these zones as outside, whatever their height.
    exclude: Option<Vec<String>>,
    /// Counts points in the world's other zones with any of these tags as outside.
    exclude_tag: Option<Vec<String>>,
    /// Counts points closer than this to the boundary, to holes or to excluded zones as outside, as movement does.
    margin: Option<f64>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct ContainsRequest {
    points: Vec<Position>,
    /// Counts points in these zones as outside, whatever their height.
    exclude: Option<Vec<String>>,
    /// Counts points in the world's other zones with any of these tags as outside.
    exclude_tag: Option<Vec<String>>,
    /// Counts points closer than this to the boundary, to holes or to excluded zones as outside, as movement does.
    margin: Option<f64>,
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
    if params.method == Some(Method::Angle) {
        return Err(Error::invalid("method", "method=angle is for single points; leave it out for the same answers"));
    }
    if let Some(layout) = Layout::of(params.format, params.precision, params.dims)? {
        let spec = spec(&id, [params.exclude, None], [params.exclude_tag, None], params.margin);
        let answers = packed::contains(&app, tester(&app, &params.world, spec).await?.0, layout, &body).await?;
        return Ok(typed("application/octet-stream", answers));
    }
    let ContainsRequest { points, exclude, exclude_tag, margin, world } = body.json(&app).await?;
    let margin = either("margin", params.margin, margin)?;
    let spec = spec(&id, [params.exclude, exclude], [params.exclude_tag, exclude_tag], margin);
    let (tester, warnings) = tester(&app, &WorldName::agreed(world, params.world.as_ref())?, spec).await?;
    let steps = tester.cost(points.len());
    app.budget().spend(steps)?;
    let json = app.run(steps, move |budget| Ok(listed(&tester, &points, budget)?.with_warnings(&warnings)));
    Ok(json.await?.into_response())
}

fn listed(tester: &Tester, points: &[Position], budget: &mut Budget) -> Result<Json> {
    let plane = tester.plane;
    let check = |first: usize, run: &[Position]| {
        run.iter().zip(first..).try_for_each(|(point, index)| {
            plane.resolve(point).map(drop).map_err(|error| error.within(format_args!("points[{index}]")))
        })
    };
    let inside = tester.contains_each(points, check, |point| plane.resolve(point).unwrap_or_default(), budget)?;
    Json::of(&ContainsReply { inside })
}
