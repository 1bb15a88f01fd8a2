//! The shortest way between two points.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::job::{Job, Results};
use super::parameters::{MoveBatch, MoveParams};
use super::request::Request;
use super::trail::{Trail, Trails};
use crate::area::Purpose;
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;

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
/// Both ends are first moved to the nearest allowed point. Parts that touch at one point are islands.
#[utoipa::path(get, path = "/zones/{id}/path", tag = "movement",
    params(("id" = String, Path, example = "pond"), MoveParams,
        ("partial" = Option<bool>, Query,
            description = "Leads to the closest point that can be reached, if the goal cannot.")),
    responses(
        (status = 200, description = "The path.", body = FoundPath,
            example = json!({"found": true, "points": [{"x": 1.0, "y": 1.0}, {"x": 4.0, "y": 1.0}], "length": 3.0})),
        (status = 422, description = "`outside_zone`, or `no_room`: there is no allowed area.")))]
pub async fn find_path(State(app): State<App>, PathId(id): PathId, Params(params): Params<MoveParams>) -> Result<Json> {
    answer(&app, Some(&id), params.into_request()).await
}

/// The shortest path for each of many movers
#[utoipa::path(post, path = "/zones/{id}/path", tag = "movement",
    params(("id" = String, Path, example = "pond"), ("world" = Option<String>, Query)),
    request_body(content = MoveBatch, example = json!({"margin": 0.5, "queries": [{"from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<FoundPath>),
            example = json!({"results": [
                {"found": true, "points": [{"x": 1.0, "y": 5.0}, {"x": 9.0, "y": 5.0}], "length": 8.0}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
pub async fn find_paths(
    State(app): State<App>,
    PathId(id): PathId,
    Params(query): Params<MoveBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, Some(&id), query.with(body.json(&app).await?)?).await
}

/// The shortest path for each of many movers, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/path", tag = "movement",
    params(("world" = Option<String>, Query)),
    request_body(content = MoveBatch,
        example = json!({"queries": [{"zone": "pond", "from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<FoundPath>),
            example = json!({"results": [
                {"found": true, "points": [{"x": 1.0, "y": 5.0}, {"x": 9.0, "y": 5.0}], "length": 8.0}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
pub async fn find_paths_across_zones(
    State(app): State<App>,
    Params(query): Params<MoveBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, None, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: Option<&str>, request: Request<2>) -> Result<Json> {
    let limit = app.limits.points;
    Job::run(app, id, request.without_uniform_height()?, Purpose::Move, move |job, scope, budget| {
        let mut trails = Trails::new(limit);
        Json::of(&job.answers(scope, budget, |mover, _, [from, to], budget| {
            let path = mover.path(from, to, budget)?;
            Ok(FoundPath { found: path.found, goal_moved: path.goal_moved, trail: trails.of(job, path, budget)? })
        })?)
    })
    .await
}
