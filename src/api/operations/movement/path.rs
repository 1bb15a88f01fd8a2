//! The shortest way between two points.

use serde::Serialize;
use utoipa::ToSchema;

use super::batch::{Batch, Results};
use super::request::{MoveBatch, OneMove, PathOptions, Queries, Setup};
use super::trail::{Trail, Trails};
use crate::api::plan::Plan;
use crate::api::read::{InWorld, Request, entries};
use crate::api::route::{Route, route};
use crate::area::{Cost, Purpose};
use crate::budget::Budget;
use crate::error::Result;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, find_path), route!(Query, find_paths), route!(Query, find_paths_across_zones)]
}

#[derive(Serialize, ToSchema)]
pub struct FoundPath {
    /// False if the goal cannot be reached. `points` is then empty, unless `partial` was asked for.
    found: bool,
    #[serde(flatten)]
    #[schema(inline)]
    trail: Trail,
    /// How far the goal was moved to reach the allowed area. Present only if that is more than `snap`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    goal_moved: Option<f64>,
}

/// The shortest path that stays inside
///
/// With `links` or `costs` it is the cheapest. Both ends are first moved to the nearest allowed point. Parts that touch at one point are islands.
#[utoipa::path(get, path = "/zones/{id}/path", tag = "movement",
    params(("id" = String, Path, example = "pond"), OneMove),
    responses(
        (status = 200, description = "The path.", body = FoundPath,
            example = json!({"found": true, "points": [{"x": 1.0, "y": 1.0}, {"x": 4.0, "y": 1.0}], "length": 3.0})),
        (status = 422, description = "`outside_zone`, `needs_height`, or `no_room`: there is no allowed area.")))]
fn find_path(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let OneMove { ends, options } = request.query()?;
    plan(request, Queries::one_move(ends), options, budget)
}

/// The shortest path for each of many movers
#[utoipa::path(post, path = "/zones/{id}/path", tag = "movement",
    params(("id" = String, Path, example = "pond"), InWorld),
    request_body(content = MoveBatch, example = json!({"margin": 0.5, "queries": [{"from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<FoundPath>),
            example = json!({"results": [
                {"found": true, "points": [{"x": 1.0, "y": 5.0}, {"x": 9.0, "y": 5.0}], "length": 8.0}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
fn find_paths(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let MoveBatch { queries, options } = request.query_and_json(budget)?;
    plan(request, Queries::of_moves(queries)?, options, budget)
}

/// The shortest path for each of many movers, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/path", tag = "movement",
    params(InWorld),
    request_body(content = MoveBatch,
        example = json!({"queries": [{"zone": "pond", "from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<FoundPath>),
            example = json!({"results": [
                {"found": true, "points": [{"x": 1.0, "y": 5.0}, {"x": 9.0, "y": 5.0}], "length": 8.0}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
fn find_paths_across_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    find_paths(request, budget)
}

pub fn setup(options: PathOptions) -> Result<Setup> {
    let mut setup = options.route.setup()?.without_uniform_height()?;
    setup.options = setup.options.partial(options.partial.unwrap_or(false));
    setup.costs = entries("cost", options.costs.into(), &options.cost, Cost::from_text)?;
    if !setup.costs.is_empty() {
        setup.purpose = Purpose::path_in(setup.precision);
    }
    Ok(setup)
}

fn plan(request: &Request, queries: Queries<2>, options: PathOptions, budget: &mut Budget) -> Result<Plan> {
    let (setup, limit) = (setup(options)?, request.limits().points);
    Batch::new(queries, setup).plan(request, budget, move |batch, scope, budget| {
        let mut trails = Trails::new(limit);
        batch.answers(scope, budget, |mover, _, [from, to], budget| {
            let path = mover.path(from, to, budget)?;
            Ok(FoundPath { found: path.found, goal_moved: path.goal_moved, trail: trails.of(batch, path, budget)? })
        })
    })
}
