//! Gives the outline and triangles of a zone, or of an allowed area in it.

use axum::extract::State;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::entity_tag::EntityTag;
use crate::area::{AreaSpec, Purpose};
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::lanes::Lane;
use crate::server::http::reply::Json;
use crate::zone::{WorldName, WorldPoint, WorldRing};

/// Printing a vertex and its triangle, and the memory that they take meanwhile.
const STEPS_PER_VERTEX: usize = 32;
const BYTES_PER_VERTEX: usize = 256;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct MeshParams {
    /// The default is `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// Leaves out these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Leaves out the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// Leaves out what is closer than this to the boundary, to holes and to excluded zones.
    margin: Option<f64>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "rings": [{"hole": false, "points": [{"x": 0, "y": 0}, {"x": 4, "y": 0}, {"x": 0, "y": 4}]}],
    "vertices": [{"x": 0, "y": 0}, {"x": 4, "y": 0}, {"x": 0, "y": 4}],
    "triangles": [0, 1, 2],
})))]
struct Mesh<'a> {
    /// The repaired outline. Each ring has the interior on its left, in the plane's axes.
    rings: Vec<WorldRing>,
    /// The points of all rings, in order.
    vertices: Vec<WorldPoint>,
    /// Three indices into `vertices` for each triangle, counter-clockwise in the plane's axes.
    triangles: &'a [u32],
}

/// Read a zone's outline and triangles
///
/// They are in world coordinates. With exclusions or a margin, they are those of the allowed area that movement uses.
#[utoipa::path(get, path = "/zones/{id}/mesh", tag = "zones",
    params(("id" = String, Path, example = "pond"), MeshParams),
    responses((status = 200, description = "The mesh.", body = Mesh, headers(("ETag" = String)))))]
pub(super) async fn get_mesh(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<MeshParams>,
) -> Result<impl IntoResponse> {
    let MeshParams { world, exclude, exclude_tag, margin } = params;
    let spec = AreaSpec::zone(&id).exclude(exclude.unwrap_or_default()).exclude_tag(exclude_tag.unwrap_or_default());
    let area = app.area(&world, spec.margin(margin.unwrap_or(0.0)))?;
    let mesh = app.ask(area, Purpose::Contains, Lane::Inline, move |area, budget| {
        let region = area.region(budget)?;
        budget.spend(region.outline().vertices().len() * STEPS_PER_VERTEX)?;
        budget.allocate(region.outline().vertices().len() * BYTES_PER_VERTEX)?;
        let (vertices, triangles) = (area.vertices(budget)?, region.triangles().as_flattened());
        let mesh = Mesh { rings: WorldRing::all_of(&region, vertices.iter().copied()), vertices, triangles };
        let json = Json::of(&mesh)?.with_warnings(&area.warnings());
        let tag = area.world().and_then(|world| Some(EntityTag::of(world, world.get(&id)?)));
        Ok((tag.map(|tag| tag.with_reply(&json.0).header()), json))
    });
    mesh.await
}
