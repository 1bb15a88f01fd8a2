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
struct Mesh {
    /// The repaired outline, or for floors that as seen from above. Each ring has the interior on its left, in the plane's axes.
    rings: Vec<WorldRing>,
    /// The points of all rings, in order. For floors, the corners of the triangles of all of them.
    vertices: Vec<WorldPoint>,
    /// Three indices into `vertices` for each triangle, counter-clockwise in the plane's axes.
    triangles: Vec<u32>,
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
        let on_rings = area.vertices(budget)?;
        let rings = WorldRing::all_of(&region, on_rings.iter().copied());
        let (vertices, triangles) = match area.floors(budget)? {
            None => (on_rings, region.triangles().as_flattened().to_vec()),
            Some(floors) => area.triangles_of(floors, budget)?,
        };
        let more = vertices.len().saturating_sub(region.outline().vertices().len());
        budget.spend(more * STEPS_PER_VERTEX)?;
        budget.allocate(more * BYTES_PER_VERTEX)?;
        let mesh = Mesh { rings, vertices, triangles };
        let reply = Reply::answer(&mesh, &area.warnings())?;
        Ok(match area.world().and_then(|world| Some(EntityTag::of(world, world.get(&id)?))) {
            Some(tag) => reply.with_tag_and_checksum(tag),
            None => reply,
        })
    }))
}
