//! The allowed point that is closest to any point.

use serde::Serialize;
use utoipa::ToSchema;

use super::batch::{Batch, Results};
use super::request::{MoverOptions, PointQuery, Queries, QueryList};
use crate::api::plan::Plan;
use crate::api::read::{Axes, InWorld, Request, fields};
use crate::api::route::{Route, route};
use crate::area::Nearest;
use crate::budget::Budget;
use crate::error::Result;
use crate::zone::WorldPoint;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, find_nearest), route!(Query, find_nearest_in_batch), route!(Query, find_nearest_across_zones)]
}

fields! {
    struct OneNearest {
        point: Axes as flatten,
        options: MoverOptions as flatten,
    }

    /// All but `queries` and `avoid` may also be given in the query string.
    struct NearestBatch {
        #[schema(value_type = Vec<PointQuery>)]
        queries: QueryList<PointQuery>,
        options: MoverOptions as flatten,
    }
}

#[derive(Serialize, ToSchema)]
pub struct NearestPoint {
    point: WorldPoint,
    /// From the given point to the allowed area: 0 inside it.
    distance: f64,
    /// Whether the given point is in the allowed area.
    inside: bool,
    /// From the given point to the allowed area's boundary, in the plane. It is never negative.
    boundary_distance: f64,
}

/// The nearest allowed point
///
/// It is the given point if that is allowed, and it always passes `contains`. A point above or below the zone's
/// `height` is not `inside`, and that gap counts in `distance`. With `height=keep`, or where no vertex has a height, it
/// keeps its own height, clamped to that range. With no height, on a mesh, it takes the top floor.
#[utoipa::path(get, path = "/zones/{id}/nearest", tag = "movement",
    params(("id" = String, Path, example = "pond"), OneNearest),
    responses(
        (status = 200, description = "The point.", body = NearestPoint,
            example = json!({
                "point": {"x": 10.0, "y": 3.0}, "distance": 2.0, "inside": false, "boundary_distance": 2.0})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
fn find_nearest(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let OneNearest { point, options } = request.query()?;
    plan(request, Queries::one_point(&point), options, budget)
}

/// The nearest allowed point to each of many
#[utoipa::path(post, path = "/zones/{id}/nearest", tag = "movement",
    params(("id" = String, Path, example = "pond"), InWorld),
    request_body(content = NearestBatch, example = json!({"margin": 0.5, "queries": [{"point": [12, 3]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<NearestPoint>),
            example = json!({"results": [
                {"point": {"x": 9.5, "y": 3.0}, "distance": 2.5, "inside": false, "boundary_distance": 2.5}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
fn find_nearest_in_batch(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let NearestBatch { queries, options } = request.query_and_json(budget)?;
    plan(request, Queries::of_points(queries)?, options, budget)
}

/// The nearest allowed point to each of many, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/nearest", tag = "movement",
    params(InWorld),
    request_body(content = NearestBatch,
        example = json!({"queries": [{"zone": "pond", "point": [12, 3]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<NearestPoint>),
            example = json!({"results": [
                {"point": {"x": 10.0, "y": 3.0}, "distance": 2.0, "inside": false, "boundary_distance": 2.0}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
fn find_nearest_across_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    find_nearest_in_batch(request, budget)
}

fn plan(request: &Request, queries: Queries<1>, options: MoverOptions, budget: &mut Budget) -> Result<Plan> {
    let setup = options.setup().without_uniform_height()?;
    Batch::new(queries, setup).plan(request, budget, |batch, scope, budget| {
        batch.answers(scope, budget, |mover, _, [point], budget| {
            let Nearest { point, distance, inside, boundary_distance } = mover.nearest(point, budget)?;
            Ok(NearestPoint { point: batch.point(point), distance, inside, boundary_distance })
        })
    })
}
