//! The shortest way between two points.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::job::{Job, Results};
use super::request::{MoveBatch, MoveParams, Request};
use super::trail::{Trail, Trails};
use crate::area::Purpose;
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;

#[derive(Serialize, ToSchema)]
pub struct FoundPath {
    /// False between islands, where `points` is empty.
    found: bool,
    #[serde(flatten)]
    #[schema(inline)]
    trail: Trail,
}

/// The shortest path that stays inside
///
/// Both ends are first moved to the nearest allowed point. Parts that touch at one point are islands.
#[utoipa::path(get, path = "/zones/{id}/path", tag = "movement",
    params(("id" = String, Path, example = "pond"), MoveParams),
    responses(
        (status = 200, description = "The path.", body = FoundPath,
            example = json!({"found": true, "points": [{"x": 1.0, "y": 1.0}, {"x": 4.0, "y": 1.0}], "length": 3.0})),
        (status = 422, description = "`outside_zone`, or `no_room`: there is no allowed area.")))]
pub async fn find_path(State(app): State<App>, PathId(id): PathId, Params(params): Params<MoveParams>) -> Result<Json> {
    answer(&app, &id, params.into_request()).await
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
    answer(&app, &id, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: &str, request: Request<2>) -> Result<Json> {
    let limit = app.limits.points;
    Job::run(app, id, request, Purpose::Move, move |job, mover, budget| {
        let mut trails = Trails::new(limit);
        Json::of(&job.answers(budget, |_, [from, to], budget| {
            let path = mover.path(from, to, budget)?;
            Ok(FoundPath { found: path.found, trail: trails.of(job, path, budget)? })
        })?)
    })
    .await
}
