//! The allowed point that is closest to any point.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::job::{Job, Results};
use super::parameters::{NearestBatch, NearestParams};
use super::request::Request;
use crate::area::{Nearest, Purpose};
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;
use crate::zone::WorldPoint;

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
/// It is the given point if that is allowed, and it always passes `contains`.
#[utoipa::path(get, path = "/zones/{id}/nearest", tag = "movement",
    params(("id" = String, Path, example = "pond"), NearestParams),
    responses(
        (status = 200, description = "The point.", body = NearestPoint,
            example = json!({
                "point": {"x": 10.0, "y": 3.0}, "distance": 2.0, "inside": false, "boundary_distance": 2.0})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
pub async fn find_nearest(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<NearestParams>,
) -> Result<Json> {
    answer(&app, Some(&id), params.into_request()).await
}

/// The nearest allowed point to each of many
#[utoipa::path(post, path = "/zones/{id}/nearest", tag = "movement",
    params(("id" = String, Path, example = "pond"), ("world" = Option<String>, Query)),
    request_body(content = NearestBatch, example = json!({"margin": 0.5, "queries": [{"point": [12, 3]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<NearestPoint>),
            example = json!({"results": [
                {"point": {"x": 9.5, "y": 3.0}, "distance": 2.5, "inside": false, "boundary_distance": 2.5}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
pub async fn find_nearest_in_batch(
    State(app): State<App>,
    PathId(id): PathId,
    Params(query): Params<NearestBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, Some(&id), query.with(body.json(&app).await?)?).await
}

/// The nearest allowed point to each of many, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/nearest", tag = "movement",
    params(("world" = Option<String>, Query)),
    request_body(content = NearestBatch,
        example = json!({"queries": [{"zone": "pond", "point": [12, 3]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<NearestPoint>),
            example = json!({"results": [
                {"point": {"x": 10.0, "y": 3.0}, "distance": 2.0, "inside": false, "boundary_distance": 2.0}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
pub async fn find_nearest_across_zones(
    State(app): State<App>,
    Params(query): Params<NearestBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, None, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: Option<&str>, request: Request<1>) -> Result<Json> {
    Job::run(app, id, request.without_uniform_height()?, Purpose::Nearest, |job, scope, budget| {
        Json::of(&job.answers(scope, budget, |mover, _, [point], budget| {
            let Nearest { point, distance, inside, boundary_distance } = mover.nearest(point, budget)?;
            Ok(NearestPoint { point: job.point(point), distance, inside, boundary_distance })
        })?)
    })
    .await
}
