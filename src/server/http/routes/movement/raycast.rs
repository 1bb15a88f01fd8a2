//! How far a straight step gets.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::job::{Job, Results};
use super::parameters::{MoveBatch, MoveParams};
use super::request::Request;
use crate::area::{Purpose, Raycast};
use crate::error::{Error, Result};
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;
use crate::zone::WorldPoint;

#[derive(Serialize, ToSchema)]
pub struct Step {
    /// Whether the boundary stopped it. Sliding along the boundary is no hit.
    hit: bool,
    /// Where it ends.
    point: WorldPoint,
    /// With a hit, the boundary's unit normal there, pointing inward.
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
#[utoipa::path(get, path = "/zones/{id}/raycast", tag = "movement",
    params(("id" = String, Path, example = "pond"), MoveParams),
    responses(
        (status = 200, description = "The step.", body = Step,
            example = json!({
                "hit": true, "point": {"x": 4.0, "y": 5.0}, "normal": {"x": -1.0, "y": 0.0}, "fraction": 0.375})),
        (status = 422, description = "`outside_zone`, or `no_room`: there is no allowed area.")))]
pub async fn cast_ray(State(app): State<App>, PathId(id): PathId, Params(params): Params<MoveParams>) -> Result<Json> {
    answer(&app, Some(&id), params.into_request()).await
}

/// How far each of many steps gets
#[utoipa::path(post, path = "/zones/{id}/raycast", tag = "movement",
    params(("id" = String, Path, example = "pond"), ("world" = Option<String>, Query)),
    request_body(content = MoveBatch, example = json!({"margin": 0.5, "queries": [{"from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<Step>),
            example = json!({"results": [{"hit": false, "point": {"x": 9.0, "y": 5.0}, "fraction": 1.0}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
pub async fn cast_rays(
    State(app): State<App>,
    PathId(id): PathId,
    Params(query): Params<MoveBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, Some(&id), query.with(body.json(&app).await?)?).await
}

/// How far each of many steps gets, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/raycast", tag = "movement",
    params(("world" = Option<String>, Query)),
    request_body(content = MoveBatch,
        example = json!({"queries": [{"zone": "pond", "from": [1, 5], "to": [9, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Results<Step>),
            example = json!({"results": [{"hit": false, "point": {"x": 9.0, "y": 5.0}, "fraction": 1.0}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
pub async fn cast_rays_across_zones(
    State(app): State<App>,
    Params(query): Params<MoveBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, None, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: Option<&str>, request: Request<2>) -> Result<Json> {
    if request.options.partial.is_some() {
        return Err(Error::invalid("partial", "partial is for path; a raycast always goes as far as it can"));
    }
    Job::run(app, id, request.without_uniform_height()?, Purpose::Move, |job, scope, budget| {
        Json::of(&job.answers(scope, budget, |mover, _, [from, to], budget| {
            let Raycast { hit, point, normal, fraction, start_moved } = mover.raycast(from, to, budget)?;
            Ok(Step {
                hit,
                point: job.point(point),
                normal: normal.map(|normal| job.point(normal)),
                fraction,
                start_moved,
            })
        })?)
    })
    .await
}
