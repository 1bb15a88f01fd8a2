//! A walk to a random target.

use serde::Serialize;
use utoipa::ToSchema;

use super::batch::{Batch, Results};
use super::request::{PointQuery, Queries, QueryList, RouteOptions, Setup};
use super::trail::{Trail, Trails};
use crate::api::plan::Plan;
use crate::api::read::{Axes, InWorld, Request, Seeding, fields};
use crate::api::route::{Route, route};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Seed;
use crate::input::{SeedText, length};

pub fn routes() -> Vec<Route> {
    vec![route!(Query, wander_once), route!(Query, wander_in_batch), route!(Query, wander_across_zones)]
}

fields! {
    pub struct WanderOptions {
        route: RouteOptions as flatten,
        /// Keeps the target within this distance of the start, in a straight line.
        radius: Option<f64>,
        /// The same seed gives the same walks. The default is a new one.
        #[schema(value_type = Option<String>)]
        seed: Option<SeedText>,
    }

    struct OneWander {
        start: Axes as flatten,
        options: WanderOptions as flatten,
    }

    /// All but `queries` and `avoid` may also be given in the query string.
    struct WanderBatch {
        #[schema(value_type = Vec<PointQuery>)]
        queries: QueryList<PointQuery>,
        options: WanderOptions as flatten,
    }
}

#[derive(Serialize, ToSchema)]
pub struct Seeded<T> {
    /// The request's, or a new one. It gives this reply again.
    seed: String,
    #[serde(flatten)]
    #[schema(inline)]
    reply: T,
}

/// A walk to a random target
///
/// The target is uniform over the mover's own island, within `radius` if that is given, and the path is the shortest.
#[utoipa::path(get, path = "/zones/{id}/wander", tag = "movement",
    params(("id" = String, Path, example = "pond"), OneWander),
    responses(
        (status = 200, description = "The walk.", body = inline(Seeded<Trail>),
            example = json!({"seed": "cat", "points": [{"x": 1.0, "y": 5.0}, {"x": 1.0, "y": 7.5}], "length": 2.5})),
        (status = 422, description = "`outside_zone`, `needs_height`, or `no_room`: there is no allowed area.")))]
fn wander_once(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let OneWander { start, options } = request.query()?;
    plan(request, Queries::one_point(&start), options, budget)
}

/// A walk for each of many movers
///
/// Each query draws from the seed and its own index. The first draws as a `GET` does.
#[utoipa::path(post, path = "/zones/{id}/wander", tag = "movement",
    params(("id" = String, Path, example = "pond"), InWorld),
    request_body(content = WanderBatch,
        example = json!({"radius": 3, "queries": [{"point": [1, 5]}, {"point": [9, 2]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Seeded<Results<Trail>>),
            example = json!({"seed": "cats", "results": [
                {"points": [{"x": 1.0, "y": 5.0}, {"x": 1.0, "y": 7.5}], "length": 2.5}, {"error": "outside_zone"}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
fn wander_in_batch(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let WanderBatch { queries, options } = request.query_and_json(budget)?;
    plan(request, Queries::of_points(queries)?, options, budget)
}

/// A walk for each of many movers, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/wander", tag = "movement",
    params(InWorld),
    request_body(content = WanderBatch,
        example = json!({"radius": 3, "queries": [{"zone": "pond", "point": [1, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Seeded<Results<Trail>>),
            example = json!({"seed": "cats", "results": [
                {"points": [{"x": 1.0, "y": 5.0}, {"x": 1.0, "y": 7.5}], "length": 2.5}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
fn wander_across_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    wander_in_batch(request, budget)
}

/// It also gives the radius, and the text of the seed.
pub fn setup(options: WanderOptions, request: &Request) -> Result<(Setup, Option<f64>, String)> {
    let radius = options.radius.map(|radius| length("radius", radius)).transpose()?;
    Ok((options.route.setup()?, radius, Seeding::new(options.seed, request.host).text))
}

fn plan(request: &Request, queries: Queries<1>, options: WanderOptions, budget: &mut Budget) -> Result<Plan> {
    let ((setup, radius, text), limit) = (setup(options, request)?, request.limits().points);
    Batch::new(queries, setup).plan(request, budget, move |batch, scope, budget| {
        let (seed, mut trails) = (Seed::from_text(&text), Trails::new(limit));
        let reply = batch.answers(scope, budget, |mover, index, [from], budget| {
            trails.of(batch, mover.wander(from, radius, seed, index, budget)?, budget)
        })?;
        Ok(Seeded { seed: text.clone(), reply })
    })
}
