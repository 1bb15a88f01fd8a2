//! Which zones hold this point, or each of these?

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use utoipa_axum::routes;

use super::answer;
use super::draft::{Draft, id_lists_schema};
use super::packed::{PackedLists, Points};
use crate::atlas::{Atlas, Lists, Tags, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::prefetch;
use crate::input;
use crate::position::Position;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::options::{Width, either};
use crate::server::http::packed::{Format, Layout};
use crate::zone::{Plane, Summary, WorldName, Zone};

/// A guess at the bytes that a result, or an id in it, takes in a reply.
const ITEM_BYTES: usize = 16;

/// The ids of this many results are fetched together, so that their cache misses overlap.
const RUN: usize = 64;

pub fn router() -> Routes {
    Routes::new().read(routes!(locate_point, locate_points))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PointParams {
    /// The two axes of the world's plane are required. The third is the height.
    #[param(example = 1.5)]
    x: Option<f64>,
    #[param(example = 2)]
    y: Option<f64>,
    z: Option<f64>,
    /// Only zones with this tag. It may repeat, for zones with any of them.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// The most zones to name. 1 gives a shared boundary one owner.
    #[param(minimum = 1)]
    limit: Option<usize>,
    /// Adds `details`: the summary of each zone named.
    details: Option<bool>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

/// Find the zones that hold a point
#[utoipa::path(get, path = "/locate", tag = "tracking", params(PointParams), responses(
    (status = 200, description = "The zones.", body = Located, example = json!({"zones": ["pond", "meadow"]}))
))]
async fn locate_point(State(app): State<App>, Params(params): Params<PointParams>) -> Result<Response> {
    let PointParams { x, y, z, tag, limit, details, world: name } = params;
    let tags = Tags::any_of(tag.clone());
    answer(&app, 0, move |atlas, _, budget| {
        let world = atlas.world_or_empty(WorldName::or_default(&name));
        let found = world.locate_places(&[world.resolve(&Position::named(x, y, z))?], &tags, limit, budget)?;
        let mut draft = Draft::with_capacity((1 + found.items().len()) * ITEM_BYTES);
        draft.raw(r#"{"zones":["#);
        draft.id_items(found.get(0));
        Ok(finish(draft, world, found.items().iter().copied(), details, budget)?
            .with_warnings(&atlas.warnings(&name, &tag)))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BatchParams {
    /// With `binary`, the body is packed little-endian numbers. The reply is a `u32` for each point, which counts its
    /// zones; then a `u32` for each of those, an index into `ids`; then the JSON `{"ids": […]}`.
    #[param(inline)]
    format: Option<Format>,
    /// The size of a packed number. The default is `f64`.
    #[param(inline)]
    precision: Option<Width>,
    /// The numbers in a packed point: 2 (the default) for the plane's axes, or 3 for x, y and z.
    #[param(minimum = 2, maximum = 3)]
    dims: Option<u32>,
    /// With `dims=2`, the axes that the numbers are meant as. A world of another plane refuses them.
    #[param(inline)]
    plane: Option<Plane>,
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
struct LocateRequest {
    points: Vec<Position>,
    /// Only zones with any of these tags.
    #[serde(default)]
    tag: Vec<String>,
    /// The most zones to name for each point. 1 gives a shared boundary one owner.
    #[schema(minimum = 1)]
    limit: Option<usize>,
    /// Adds `details`: the summary of each zone named, once.
    details: Option<bool>,
    /// It must agree with the `world` parameter, if both are given.
    world: Option<WorldName>,
}

/// Find the zones that hold each of many points
///
/// All the points are answered from one snapshot.
#[utoipa::path(post, path = "/locate", tag = "tracking", params(BatchParams),
    request_body(content(
        (LocateRequest = "application/json", example = json!({"points": [[1, 1], {"x": 20, "y": 1}]})),
        ("application/octet-stream"),
    )),
    responses((status = 200, description = "The zones of each point.", content(
        (LocateReply = "application/json", example = json!({"results": [{"zones": ["pond", "meadow"]}, {"zones": []}]})),
        ("application/octet-stream"),
    ))))]
async fn locate_points(State(app): State<App>, Params(params): Params<BatchParams>, body: Body) -> Result<Response> {
    if let Some(points) = Points::of(Layout::of(params.format, params.precision, params.dims)?, params.plane)? {
        return answer(&app, body.len(), move |atlas, _, budget| locate_packed(atlas, &params, points, &body, budget))
            .await;
    }
    answer(&app, body.len(), move |atlas, limits, budget| {
        let request: LocateRequest = input::from_json(&body, limits)?;
        let tag = [&request.tag[..], &params.tag].concat();
        let tags = Tags::any_of(tag.clone());
        let limit = either("limit", params.limit, request.limit)?;
        let details = either("details", params.details, request.details)?;
        let name = WorldName::agreed(request.world, params.world.as_ref())?;
        let world = atlas.world_or_empty(WorldName::or_default(&name));

        let places = world.resolve_all(&request.points)?;
        let found = world.locate_places(&places, &tags, limit, budget)?;
        Ok(batch_reply(world, &found, details, budget)?.with_warnings(&atlas.warnings(&name, &tag)))
    })
    .await
}

fn locate_packed(
    atlas: &Atlas,
    params: &BatchParams,
    points: Points,
    body: &[u8],
    budget: &mut Budget,
) -> Result<Draft> {
    let world = atlas.world_or_empty(WorldName::or_default(&params.world));
    let places = points.places(body, world, budget)?;
    let found = world.locate_places(&places, &Tags::any_of(params.tag.clone()), params.limit, budget)?;

    let mut lists = PackedLists::new(places.len(), world.len().min(found.items().len()), budget)?;
    found.iter().for_each(|zones| lists.add_length(zones.len()));
    lists.add_zones(found.items(), budget)?;
    let draft = finish(lists.into_draft(budget)?, world, found.items().iter().copied(), params.details, budget)?;
    Ok(draft.with_warnings(&atlas.warnings(&params.world, &params.tag)))
}

/// The reply that has a result for each list of `found`.
pub(super) fn batch_reply(
    world: &World,
    found: &Lists<&Arc<Zone>>,
    details: Option<bool>,
    budget: &mut Budget,
) -> Result<Draft> {
    let count = found.iter().len();
    let mut draft = Draft::with_capacity((1 + count + found.items().len()) * ITEM_BYTES);
    draft.raw(r#"{"results":["#);
    for first in (0..count).step_by(RUN) {
        let run = first..count.min(first + RUN);
        found.items_of(run.clone()).iter().for_each(|zone| prefetch(zone.id().as_str()));
        for at in run {
            draft.raw(r#"{"zones":["#);
            draft.id_items(found.get(at));
            draft.end_list();
            draft.raw("},");
            draft.count_bytes(budget)?;
        }
    }
    finish(draft, world, found.items().iter().copied(), details, budget)
}

/// Ends the reply's first list, adds the summaries if they are wanted, and ends the reply.
pub(super) fn finish<'a>(
    mut draft: Draft,
    world: &World,
    named: impl Iterator<Item = &'a Arc<Zone>>,
    details: Option<bool>,
    budget: &mut Budget,
) -> Result<Draft> {
    draft.end_list();
    if details == Some(true) {
        draft.raw(r#","details":["#);
        let mut described = HashSet::with_hasher(foldhash::fast::RandomState::default());
        for zone in named.filter(|zone| described.insert(Arc::as_ptr(zone))) {
            draft.summary_item(world, zone, budget)?;
        }
        draft.end_list();
    }
    draft.raw("}");
    Ok(draft)
}

fn zones_schema() -> ObjectBuilder {
    id_lists_schema(&[("zones", "Ids, by priority (highest first), then by area (smallest first), then by id.")])
}

pub(super) fn with_details(reply: ObjectBuilder) -> RefOr<Schema> {
    let summaries = ArrayBuilder::new().items(Ref::from_schema_name(Summary::name()));
    reply.property("details", summaries.description(Some("With `details=true`: each zone named, once."))).into()
}

/// Stands in the spec for the reply about one point.
struct Located;

impl PartialSchema for Located {
    fn schema() -> RefOr<Schema> {
        with_details(zones_schema())
    }
}

impl ToSchema for Located {}

/// Stands in the spec for the reply about many.
pub(super) struct LocateReply;

impl PartialSchema for LocateReply {
    fn schema() -> RefOr<Schema> {
        let results =
            ArrayBuilder::new().items(zones_schema()).description(Some("One for each point or shape, in order."));
        with_details(ObjectBuilder::new().property("results", results).required("results"))
    }
}

impl ToSchema for LocateReply {}
