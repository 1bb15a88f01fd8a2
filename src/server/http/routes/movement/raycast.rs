//! How far a straight step gets.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::job::{Job, Results};
use super::request::{MoveBatch, MoveParams, Request};
use crate::area::{Purpose, Raycast};
use crate::error::Result;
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
    answer(&app, &id, params.into_request()).await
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
    answer(&app, &id, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: &str, request: Request<2>) -> Result<Json> {
    Job::run(app, id, request, Purpose::Move, |job, mover, budget| {
        Json::of(&job.answers(budget, |_, [from, to], budget| {
            let Raycast { hit, point, normal, fraction } = mover.raycast(from, to, budget)?;
            Ok(Step { hit, point: job.point(point), normal: normal.map(|normal| job.point(normal)), fraction })
        })?)
    })
    .await
}
