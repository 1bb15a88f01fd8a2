//! Random points, from one zone or from all the zones with a tag.

mod draw;
mod reply;
mod request;

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use self::reply::{Sampled, SampledByTag};
use self::request::SampleRequest;
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::{Params, PathId};

pub fn router() -> Routes {
    Routes::new().read(routes!(sample_zone, sample_zone_by_post)).read(routes!(sample_tag, sample_tag_by_post))
}

/// Random points in a zone
///
/// They are uniform over what the constraints leave, and every one passes `contains`. If the room runs out before `n`,
/// `complete` is false.
#[utoipa::path(get, path = "/zones/{id}/sample", tag = "queries",
    params(("id" = String, Path, example = "pond"), SampleRequest), responses(Sampled))]
async fn sample_zone(
    State(app): State<App>,
    PathId(id): PathId,
    Params(request): Params<SampleRequest>,
) -> Result<Response> {
    answer(&app, &id, request).await
}

pub async fn answer(app: &App, id: &str, request: SampleRequest) -> Result<Response> {
    draw::from_zone(app, id, request.check(&app.limits)?).await
}

/// Random points in a zone, with weights or things to avoid
#[utoipa::path(post, path = "/zones/{id}/sample", tag = "queries",
    params(("id" = String, Path, example = "pond"), ("world" = Option<String>, Query)),
    request_body(content = SampleRequest,
        example = json!({"n": 3, "margin": 0.5, "min_distance": 1, "avoid": [{"point": [2, 2], "radius": 3}]})),
    responses(Sampled))]
async fn sample_zone_by_post(
    State(app): State<App>,
    PathId(id): PathId,
    Params(query): Params<SampleRequest>,
    body: Body,
) -> Result<Response> {
    answer(&app, &id, query.with(body.json(&app).await?)?).await
}

/// Random points in the zones with a tag
///
/// They are uniform over the union: an overlap counts once, and `margin` is from the union's boundary.
#[utoipa::path(get, path = "/sample", tag = "queries",
    params(
        ("tag" = Option<Vec<String>>, Query, description = "Any of these. The default is all of the world's zones.",
            example = json!(["water"])),
        SampleRequest,
    ),
    responses(SampledByTag))]
async fn sample_tag(State(app): State<App>, Params(request): Params<SampleRequest>) -> Result<Response> {
    draw::from_tags(&app, request.check(&app.limits)?).await
}

/// Random points in the zones with a tag, with weights or things to avoid
#[utoipa::path(post, path = "/sample", tag = "queries",
    params(("tag" = Option<Vec<String>>, Query), ("world" = Option<String>, Query)),
    request_body(content = SampleRequest,
        example = json!({"tag": ["water"], "n": 3, "avoid": [{"point": [2, 2], "radius": 3}]})),
    responses(SampledByTag))]
async fn sample_tag_by_post(
    State(app): State<App>,
    Params(query): Params<SampleRequest>,
    body: Body,
) -> Result<Response> {
    draw::from_tags(&app, query.with(body.json(&app).await?)?.check(&app.limits)?).await
}
