//! How far a straight step gets.

use serde::Serialize;
use utoipa::ToSchema;

use super::batch::{Batch, Results};
use super::request::{Ends, MoveBatch, OneMove, PathOptions, Queries, Setup, WalkerOptions};
use crate::api::plan::Plan;
use crate::api::read::{InWorld, Request};
use crate::api::route::{Route, route};
use crate::area::Raycast;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::zone::WorldPoint;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, cast_ray), route!(Query, cast_rays), route!(Query, cast_rays_across_zones)]
}

#[derive(Serialize, ToSchema)]
pub struct Step {
    /// Whether the boundary stopped it. Sliding along the boundary is no hit.
    hit: bool,
    /// Where it ends.
    point: WorldPoint,
    /// With a hit, the boundary's unit normal there, pointing inward. In a corner, it is the mean of the walls in the
    /// way.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    normal: Option<WorldPoint>,
    /// How much of the step was taken, from 0 to 1.
    fraction: f64,
    /// How far the start was moved to reach the allowed area. Present only if that is more than `snap`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    start_moved: Option<f64>,
}

/// How far a straight step gets
///
/// The start is first moved to the nearest allowed point. The goal may be anywhere.
///
/// Floating-point numbers can seldom lie exactly on a slanted wall, so there is one tolerance: a step within about a
/// degree of parallel to a wall still slides if it crosses the wall by no more than a rounding error of `precision`. A
/// step at exactly `margin` from a wall slides too.
#[utoipa::path(get, path = "/zones/{id}/raycast", tag = "movement",
    params(("id" = String, Path, example = "pond"), Ends, WalkerOptions),
    responses(
        (status = 200, description = "The step.", body = Step,
            example = json!({
                "hit": true, "point": {"x": 4.0, "y": 5.0}, "normal": {"x": -1.0, "y": 0.0}, "fraction": 0.375})),
        (status = 422, description = "`outside_zone`, `needs_height`, or `no_room`: there is no allowed area.")))]
fn cast_ray(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let OneMove { ends, options } = request.query()?;
    plan(request, Queries::one_move(ends), options, budget)
}

/// How far each of many steps gets
#[utoipa::path(post, path = "/zones/{id}/raycast", tag = "movement",
    params(("id" = String, Path, example = "pond"), InWorld),
    request_body(content = MoveBatch, example = json!({"margin": 0.5, "queries": [{"from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<Step>),
            example = json!({"results": [{"hit": false, "point": {"x": 9.0, "y": 5.0}, "fraction": 1.0}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
fn cast_rays(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let MoveBatch { queries, options } = request.query_and_json(budget)?;
    plan(request, Queries::of_moves(queries)?, options, budget)
}

/// How far each of many steps gets, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/raycast", tag = "movement",
    params(InWorld),
    request_body(content = MoveBatch,
        example = json!({"queries": [{"zone": "pond", "from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<Step>),
            example = json!({"results": [{"hit": false, "point": {"x": 9.0, "y": 5.0}, "fraction": 1.0}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
fn cast_rays_across_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    cast_rays(request, budget)
}

pub fn setup(options: PathOptions) -> Result<Setup> {
    if options.partial.is_some() {
        return Err(Error::invalid("partial", "partial is for path; a raycast always goes as far as it can"));
    } else if options.route.max_length.is_some() {
        return Err(Error::invalid("max_length", "max_length is for path and wander; give a raycast a nearer goal"));
    } else if options.route.links.tags().is_some() {
        return Err(Error::invalid("links", "links are for path and wander; a raycast goes straight"));
    } else if !(options.costs.is_empty() && options.cost.is_empty()) {
        return Err(Error::invalid("costs", "costs are for path; a raycast goes straight"));
    }
    options.route.setup()?.without_uniform_height()
}

fn plan(request: &Request, queries: Queries<2>, options: PathOptions, budget: &mut Budget) -> Result<Plan> {
    Batch::new(queries, setup(options)?).plan(request, budget, |batch, scope, budget| {
        batch.answers(scope, budget, |mover, _, [from, to], budget| {
            let Raycast { hit, point, normal, fraction, start_moved } = mover.raycast(from, to, budget)?;
            let (point, normal) = (batch.point(point), normal.map(|normal| batch.point(normal)));
            Ok(Step { hit, point, normal, fraction, start_moved })
        })
    })
}
