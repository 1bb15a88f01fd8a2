//! The allowed point that is closest to any point.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::ground::{Ground, ReplyPoint};
use super::job::{Job, Results};
use super::request::{NearestBatch, NearestParams, Request};
use crate::error::Result;
use crate::geometry::{Budget, MoveError};
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;
use crate::zone::{Place, WorldPoint};

#[derive(Serialize, ToSchema)]
pub struct NearestPoint {
    #[schema(value_type = WorldPoint)]
    point: ReplyPoint,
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
    answer(&app, &id, params.into_request()).await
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
    answer(&app, &id, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: &str, request: Request<1>) -> Result<Json> {
    let job = Job::new(app, id, request).await?;
    job.run(|job, budget| Json::of(&job.answers(budget, |_, [place], budget| nearest(&job.ground, place, budget))?))
        .await
}

fn nearest(ground: &Ground, place: Place, budget: &mut Budget) -> Result<NearestPoint> {
    let found = ground.area.nearest(place.point, ground.precision, budget)?.ok_or(MoveError::NoPointFits)?;
    let (across, up) = (if found.inside { 0.0 } else { found.boundary_distance }, ground.height_gap(place));
    let (range, mut landing) = (ground.zone.height(), ground.zone.place(found.point, budget)?);
    // Where the vertices give no ground to stand on, the nearest height is the point's own.
    if !ground.zone.is_sloped() && landing.height == range.min.or(range.max) {
        landing.height = place.height.map(|height| range.clamp(height)).or(landing.height);
    }
    Ok(NearestPoint {
        point: ground.place(landing)?,
        distance: if up > 0.0 { libm::hypot(across, up) } else { across },
        inside: found.inside && up == 0.0,
        boundary_distance: found.boundary_distance,
    })
}
