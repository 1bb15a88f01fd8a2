//! Gives the outline and triangles of a zone, or of an allowed area in it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::api::plan::{Lane, Plan};
use crate::api::read::{AreaOptions, Request};
use crate::api::reply::{EntityTag, Reply};
use crate::api::route::{Route, route};
use crate::area::{AreaSpec, Purpose};
use crate::budget::Budget;
use crate::error::Result;
use crate::zone::{WorldPoint, WorldRing};

/// Printing a vertex and its triangle, and the memory that they take meanwhile.
const STEPS_PER_VERTEX: usize = 32;
const BYTES_PER_VERTEX: usize = 256;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, get_mesh)]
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
    params(("id" = String, Path, example = "pond"), AreaOptions),
    responses((status = 200, description = "The mesh.", body = Mesh, headers(("ETag" = String)))))]
fn get_mesh(request: &Request, _: &mut Budget) -> Result<Plan> {
    let (id, options) = (request.id()?.into_owned(), request.query::<AreaOptions>()?);
    let area = request.snapshot.area(options.world(), options.of(AreaSpec::zone(&id)))?;
    Ok(Plan::in_area(area, Purpose::Contains, Lane::Inline, move |area, budget| {
        let region = area.region(budget)?;
        budget.spend(region.outline().vertices().len() * STEPS_PER_VERTEX)?;
        budget.allocate(region.outline().vertices().len() * BYTES_PER_VERTEX)?;
        let (vertices, triangles) = (area.vertices(budget)?, region.triangles().as_flattened());
        let mesh = Mesh { rings: WorldRing::all_of(&region, vertices.iter().copied()), vertices, triangles };
        let reply = Reply::answer(&mesh, &area.warnings())?;
        Ok(match area.world().and_then(|world| Some(EntityTag::of(world, world.get(&id)?))) {
            Some(tag) => reply.with_tag_and_checksum(tag),
            None => reply,
        })
    }))
}
