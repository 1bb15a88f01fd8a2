//! A walk to a random target.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::job::{Job, Results};
use super::parameters::{WanderBatch, WanderParams};
use super::request::Request;
use super::trail::{Trail, Trails};
use crate::area::{Purpose, length};
use crate::error::Result;
use crate::geometry::Seed;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::Json;
use crate::server::http::seeding::Seeding;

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
    params(("id" = String, Path, example = "pond"), WanderParams),
    responses(
        (status = 200, description = "The walk.", body = inline(Seeded<Trail>),
            example = json!({"seed": "cat", "points": [{"x": 1.0, "y": 5.0}, {"x": 1.0, "y": 7.5}], "length": 2.5})),
        (status = 422, description = "`outside_zone`, or `no_room`: there is no allowed area.")))]
pub async fn wander_once(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<WanderParams>,
) -> Result<Json> {
    answer(&app, Some(&id), params.into_request()).await
}

/// A walk for each of many movers
///
/// Each query draws from the seed and its own index. The first draws as a `GET` does.
#[utoipa::path(post, path = "/zones/{id}/wander", tag = "movement",
    params(("id" = String, Path, example = "pond"), ("world" = Option<String>, Query)),
    request_body(content = WanderBatch,
        example = json!({"radius": 3, "queries": [{"point": [1, 5]}, {"point": [9, 2]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Seeded<Results<Trail>>),
            example = json!({"seed": "cats", "results": [
                {"points": [{"x": 1.0, "y": 5.0}, {"x": 1.0, "y": 7.5}], "length": 2.5}, {"error": "outside_zone"}]})),
        (status = 422, description = "`no_room`: there is no allowed area.")))]
pub async fn wander_in_batch(
    State(app): State<App>,
    PathId(id): PathId,
    Params(query): Params<WanderBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, Some(&id), query.with(body.json(&app).await?)?).await
}

/// A walk for each of many movers, across zones
///
/// Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
#[utoipa::path(post, path = "/wander", tag = "movement",
    params(("world" = Option<String>, Query)),
    request_body(content = WanderBatch,
        example = json!({"radius": 3, "queries": [{"zone": "pond", "point": [1, 5]}]})),
    responses(
        (status = 200, description = "One result for each query.", body = inline(Seeded<Results<Trail>>),
            example = json!({"seed": "cats", "results": [
                {"points": [{"x": 1.0, "y": 5.0}, {"x": 1.0, "y": 7.5}], "length": 2.5}]})),
        (status = 404, description = "`zone_not_found`: a zone in `exclude` or `avoid`.")))]
pub async fn wander_across_zones(
    State(app): State<App>,
    Params(query): Params<WanderBatch>,
    body: Body,
) -> Result<Json> {
    answer(&app, None, query.with(body.json(&app).await?)?).await
}

async fn answer(app: &App, id: Option<&str>, mut request: Request<1>) -> Result<Json> {
    let radius = request.options.radius.map(|radius| length("radius", radius)).transpose()?;
    let (text, limit) = (Seeding::new(request.options.seed.take()).text, app.limits.points);
    Job::run(app, id, request, Purpose::Move, move |job, scope, budget| {
        let (seed, mut trails) = (Seed::from_text(&text), Trails::new(limit));
        let reply = job.answers(scope, budget, |mover, index, [from], budget| {
            trails.of(job, mover.wander(from, radius, seed, index, budget)?, budget)
        })?;
        Json::of(&Seeded { seed: text.clone(), reply })
    })
    .await
}
