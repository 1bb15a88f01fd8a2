//! Which zones does each of these shapes touch?

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::answer;
use super::locate::{LocateReply, batch_reply};
use crate::atlas::{LocateOptions, OverlapShape, ShapeFields};
use crate::error::Result;
use crate::input;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::options::either;
use crate::zone::WorldName;

pub fn router() -> Routes {
    Routes::new().read(routes!(overlap_shapes))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BatchParams {
    /// Adds to the body's `tag`.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// As in the body.
    #[param(minimum = 1)]
    limit: Option<usize>,
    /// As in the body.
    details: Option<bool>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct OverlapRequest {
    #[schema(value_type = Vec<ShapeFields>)]
    shapes: Vec<OverlapShape>,
    /// Only zones with any of these tags.
    #[serde(default)]
    tag: Vec<String>,
    /// The most zones to name for each shape.
    #[schema(minimum = 1)]
    limit: Option<usize>,
    /// Adds `details`: the summary of each zone named, once.
    details: Option<bool>,
    /// It must agree with the `world` parameter, if both are given.
    world: Option<WorldName>,
}

/// Find the zones that each of many shapes touches
///
/// All the shapes are answered from one snapshot.
#[utoipa::path(post, path = "/overlap", tag = "tracking", params(BatchParams),
    request_body(content = OverlapRequest, example = json!({"shapes": [
        {"circle": {"center": [48, 42], "radius": 6}},
        {"sector": {"center": [5, 22], "radius": 10, "direction": 0, "angle": 60}}
    ]})),
    responses((status = 200, description = "The zones of each shape.", body = LocateReply,
        example = json!({"results": [{"zones": ["barn", "meadow", "ground"]}, {"zones": ["pond", "ground"]}]})),
        (status = 422, description = "`invalid_geometry`: a polygon has fewer than 3 distinct points.")))]
async fn overlap_shapes(State(app): State<App>, Params(params): Params<BatchParams>, body: Body) -> Result<Response> {
    answer(&app, body.len(), move |atlas, limits, budget| {
        let request: OverlapRequest = input::from_json(&body, limits)?;
        let options = LocateOptions {
            tags: request.tag.into_iter().chain(params.tag.iter().cloned()).collect(),
            limit: either("limit", params.limit, request.limit)?,
        };
        let details = either("details", params.details, request.details)?;
        let name = WorldName::agreed(request.world, params.world.as_ref())?;
        let world = atlas.world_or_empty(WorldName::or_default(&name));

        Ok(batch_reply(world, &world.overlap_all(&request.shapes, &options, budget)?, details, budget)?
            .with_warnings(&atlas.warnings(&name, &options.tags)))
    })
    .await
}
