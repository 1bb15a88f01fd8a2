//! Is this point inside? One point, a JSON batch, or a packed one.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa::openapi::schema::{ObjectBuilder, Type};

use crate::api::plan::{INLINE_STEPS, Lane, Plan};
use crate::api::read::packed::{self, Layout, Packing, single};
use crate::api::read::{AreaOptions, Axes, Demand, Field, Request, Required, Width, fields};
use crate::api::reply::{Body, JSON, PACKED, PerPoint, Reply};
use crate::api::route::{Route, route};
use crate::area::{Area, AreaSpec, Purpose, Tester};
use crate::budget::{Budget, Exhausted};
use crate::error::{Error, Result};
use crate::geometry::Location;
use crate::input::{List, cap};
use crate::position::Position;
use crate::zone::WorldName;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, test_point), route!(Query, test_points)]
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Method {
    Grid,
    Angle,
}

fields! {
    struct PointQuery {
        point: Axes as flatten,
        /// `angle` sums the angles that the edges span as seen from the point. It gives the same answer, more slowly.
        #[schema(inline)]
        method: Option<Method>,
        area: AreaOptions as flatten,
    }

    struct BatchQuery {
        packing: Packing as flatten,
        /// `angle` is for single points only.
        #[schema(inline)]
        method: Option<Method>,
        area: AreaOptions as flatten,
    }

    struct ContainsRequest {
        #[schema(value_type = Vec<Position>)]
        points: Required<List<Position, cap::Points>>,
        area: AreaOptions as flatten,
    }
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
    params(("id" = String, Path, example = "pond"), PointQuery),
    responses((status = 200, description = "Where the point lies.", body = Containment)))]
fn test_point(request: &Request, _: &mut Budget) -> Result<Plan> {
    let id = request.id()?;
    let PointQuery { point, method, area: options } = request.query()?;
    let by_angle = method == Some(Method::Angle);
    if !by_angle && options.take_nothing_away() {
        let zone = request.atlas().zone(WorldName::or_default(options.world()), &id)?;
        if zone.is_place() && zone.footprint().ground().is_none() && zone.region().locate_cost() <= INLINE_STEPS {
            return Ok(Plan::Reply(ready_made(zone.locate(zone.plane().resolve(&point.position())?))));
        }
    }
    let area = request.snapshot.area(options.world(), options.of(AreaSpec::zone(id)))?;
    let place = area.plane().resolve(&point.position())?;
    Ok(Plan::in_area(area, Purpose::Contains, Lane::Inline, move |area, budget| {
        let tester = area.tester(budget)?;
        let (location, angle) = if by_angle {
            tester.angle_sum(place, budget)?
        } else {
            budget.spend(tester.cost(1))?;
            (tester.locate(place, budget)?, None)
        };
        let name = match location {
            Location::Interior => "interior",
            Location::Boundary => "boundary",
            Location::Exterior => "exterior",
        };
        Reply::answer(&Containment { inside: location.is_inside(), location: name, angle }, &area.warnings())
    }))
}

/// The commonest replies of all.
fn ready_made(location: Location) -> Reply {
    let json: &[u8] = match location {
        Location::Interior => br#"{"inside":true,"location":"interior"}"#,
        Location::Boundary => br#"{"inside":true,"location":"boundary"}"#,
        Location::Exterior => br#"{"inside":false,"location":"exterior"}"#,
    };
    Reply::new(JSON, Body::Whole(json.into()))
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"inside": [true, false]})))]
struct ContainsReply {
    /// One answer for each point, in order.
    inside: Vec<bool>,
}

/// Test many points
///
/// With `format=binary`, the body is the points, and the reply is one byte for each: 1 or 0.
#[utoipa::path(post, path = "/zones/{id}/contains", tag = "queries",
    params(("id" = String, Path, example = "pond"), BatchQuery),
    request_body(content(
        (ContainsRequest = "application/json", example = json!({"points": [[1, 1], {"x": 5, "y": 5}]})),
        ("application/octet-stream"),
    )),
    responses((status = 200, description = "Whether each point is inside or on the boundary.",
        content((ContainsReply = "application/json"), ("application/octet-stream")))))]
fn test_points(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let zone = AreaSpec::zone(request.id()?);
    let BatchQuery { packing, method, area: options } = request.query()?;
    if method == Some(Method::Angle) {
        return Err(Error::invalid("method", "method=angle is for single points; leave it out for the same answers"));
    }
    let max_work = request.limits().work.max;
    if let Some(layout) = packing.layout()? {
        let area = request.snapshot.area(options.world(), options.of(zone))?;
        let count = layout.count(request.body.len())?;
        request.limits().points.check(count).map_err(|error| error.at("points"))?;
        return Ok(Plan::in_area(area, Purpose::Contains, Lane::Inline, move |area, budget| {
            Ok(test_packed(tester_for(count, area, max_work, budget)?, layout, count))
        }));
    }
    let body: ContainsRequest = request.json(budget)?;
    let (points, options) = (body.points.called("points")?, options.joined(body.area)?);
    request.host.note(Demand::Points(points.len()));
    let area = request.snapshot.area(options.world(), options.of(zone))?;
    Ok(Plan::in_area(area, Purpose::Contains, Lane::Inline, move |area, budget| {
        let inside = test_listed(&tester_for(points.len(), area, max_work, budget)?, &points, budget)?;
        Reply::answer(&ContainsReply { inside }, &area.warnings())
    }))
}

/// Refuses at once, if `count` points would take too much work.
fn tester_for(count: usize, area: &Area, max_work: usize, budget: &mut Budget) -> Result<Tester> {
    let tester = area.tester(budget)?;
    if tester.cost(count) > max_work { Err(Exhausted::Work.into()) } else { Ok(tester) }
}

fn test_listed(tester: &Tester, points: &[Position], budget: &mut Budget) -> Result<Vec<bool>> {
    budget.end_trial_unless_left(tester.cost(points.len()))?;
    let plane = tester.plane;
    let check = |first: usize, run: &[Position]| {
        run.iter().zip(first..).try_for_each(|(point, index)| {
            plane.resolve(point).map(drop).map_err(|error| error.within(format_args!("points[{index}]")))
        })
    };
    tester.contains_each(points, check, |point| plane.resolve(point).unwrap_or_default(), budget)
}

/// The points are tested straight from the body's bytes.
fn test_packed(tester: Tester, layout: Layout, count: usize) -> Reply {
    let steps_each = tester.cost(1);
    let answer = move |body: &[u8], range: Range<usize>, budget: &mut Budget| match (layout.width, layout.has_height) {
        (Width::F64, false) => test_range::<8, 2>(&tester, body, range, f64::from_le_bytes, budget),
        (Width::F64, true) => test_range::<8, 3>(&tester, body, range, f64::from_le_bytes, budget),
        (Width::F32, false) => test_range::<4, 2>(&tester, body, range, single, budget),
        (Width::F32, true) => test_range::<4, 3>(&tester, body, range, single, budget),
    };
    Reply::new(PACKED, Body::PerPoint(PerPoint { count, steps_each, answer: Arc::new(answer) }))
}

fn test_range<const WIDTH: usize, const DIMS: usize>(
    tester: &Tester,
    body: &[u8],
    range: Range<usize>,
    number: impl Fn([u8; WIDTH]) -> f64 + Copy,
    budget: &mut Budget,
) -> Result<Vec<u8>> {
    let (first, plane) = (range.start, tester.plane);
    let points = body.as_chunks::<WIDTH>().0.as_chunks::<DIMS>().0.get(range).unwrap_or_default();
    let check = |start: usize, run: &[[[u8; WIDTH]; DIMS]]| {
        packed::check(run, number, |index| format!("points[{}]", first + start + index))
    };
    tester.contains_each(points, check, |point| packed::place(point, number, plane), budget)
}
