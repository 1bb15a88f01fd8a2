//! Obstacles that are laid over a navigation mesh for one request.
//!
//! The triangles that the obstacles touch are taken out. What is left of them, less the obstacles, is triangulated
//! anew and stitched in. The mesh underneath is shared and never changes, and the cost depends only on what is touched.

mod islands;
mod stitch;
mod touch;

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock};

use foldhash::HashSet;

use super::mesh::{Mesh, MeshPatch, next, sides_of};
use super::nav_mesh::NavMesh;
use crate::budget::{Budget, Exhausted};
use crate::geometry::patched_region::RegionPatch;
use crate::geometry::triangulate::triangulate;
use crate::geometry::{Bounds, Disc, Outline, OutlineError, Point, Region};

/// A disc is avoided as the polygon with this many sides around it, whose vertices lie 0.86% beyond its radius.
const DISC_SIDES: usize = 24;

/// The memory and the work of replacing one triangle or adding one vertex, beyond those of the overlay.
const BYTES_PER_PIECE: usize = 640;
const STEPS_PER_PIECE: usize = 64;

/// What one request avoids, and the changes that this makes to a region and its mesh.
pub(crate) struct Avoidance {
    pub(super) regions: Vec<Arc<Region>>,
    /// `None` if nothing is touched.
    pub(super) patches: Option<(RegionPatch, MeshPatch)>,
}

impl Avoidance {
    /// Keeps out of `discs`, and `margin` away from `regions`. `mesh` must have been built from `base`.
    pub(crate) fn new(
        base: &Region,
        mesh: &NavMesh,
        discs: &[Disc],
        regions: Vec<Arc<Region>>,
        margin: f64,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let obstacles = obstacle_outlines(base.bounds(), discs, &regions, margin, budget)?;
        let touched = touch::touched_triangles(base, &obstacles, budget)?;
        if touched.is_empty() {
            return Ok(Self { regions, patches: None });
        }
        let mut patches = replace(mesh.view(), &touched, &obstacles, budget)?;
        if patches.is_none() {
            // Rounding a crossing has moved a seam, which is very rare. The whole mesh has no seam to move.
            let all: Vec<u32> = (0..base.triangles().len() as u32).collect();
            patches = replace(mesh.view(), &all, &obstacles, budget)?;
        }
        Ok(Self { regions, patches: Some(patches.ok_or(OutlineError::TooManyCrossings)?) })
    }
}

/// A polygon around each obstacle that reaches into `bounds`.
fn obstacle_outlines(
    bounds: Bounds,
    discs: &[Disc],
    regions: &[Arc<Region>],
    margin: f64,
    budget: &mut Budget,
) -> Result<Vec<Outline>, OutlineError> {
    budget.spend(discs.len() + regions.len())?;
    let reaches = |around: Bounds| around.grown(around.rounding()).intersects(bounds);
    let discs = discs.iter().filter(|disc| disc.radius > 0.0 && reaches(disc.bounds()));
    let regions = regions.iter().filter(|region| reaches(region.bounds().grown(margin)));
    // An obstacle owns its boundary, and cutting rounds the corners that it makes, so each is grown by a little more.
    let boxes = discs.clone().map(|disc| disc.bounds()).chain(regions.clone().map(|it| it.bounds().grown(margin)));
    let rounding = boxes.fold(bounds, Bounds::union).rounding();

    let mut outlines = Vec::new();
    for &disc in discs {
        outlines.push(polygon_around(Disc { radius: disc.radius + rounding, ..disc }, budget)?);
    }
    for region in regions {
        let grown = region.outline().outset(margin + rounding, budget)?;
        count_pieces(grown.vertices().len(), budget)?;
        outlines.push(grown);
    }
    Ok(outlines)
}

/// The polygon that a disc is avoided as.
pub(in crate::geometry) fn polygon_around(disc: Disc, budget: &mut Budget) -> Result<Outline, OutlineError> {
    static TO_VERTICES: LazyLock<[Point; DISC_SIDES]> = LazyLock::new(|| {
        std::array::from_fn(|side| {
            let (sine, cosine) = libm::sincos(TAU * (side as f64 + 0.5) / DISC_SIDES as f64);
            Point::new(cosine, sine) * (1.0 / libm::cos(0.5 * TAU / DISC_SIDES as f64))
        })
    });
    count_pieces(DISC_SIDES, budget)?;
    let ring = TO_VERTICES.iter().map(|&to_vertex| disc.center + to_vertex * disc.radius).collect();
    Outline::wound_positively(&[ring], usize::MAX, budget)
}

fn count_pieces(pieces: usize, budget: &mut Budget) -> Result<(), Exhausted> {
    budget.spend(pieces.saturating_mul(STEPS_PER_PIECE))?;
    budget.allocate(pieces.saturating_mul(BYTES_PER_PIECE))
}

/// Replaces the triangles `removed` by what `obstacles` leave of them. `None` if that does not fit the rest of `mesh`.
fn replace(
    mesh: Mesh,
    removed: &[u32],
    obstacles: &[Outline],
    budget: &mut Budget,
) -> Result<Option<(RegionPatch, MeshPatch)>, OutlineError> {
    count_pieces(removed.len(), budget)?;
    let mut rings = rings_around(mesh, removed);
    // Drawn clockwise, an obstacle lowers the winding number of what it covers to zero or less.
    let obstacle_rings = obstacles.iter().flat_map(Outline::rings);
    rings.extend(obstacle_rings.map(|ring| ring.points.iter().rev().copied().collect()));
    let drawn_vertices: usize = rings.iter().map(Vec::len).sum();
    let left = Outline::wound_positively(&rings, usize::MAX, budget)?;
    count_pieces(left.vertices().len().saturating_sub(drawn_vertices), budget)?;
    let added = triangulate(&left, budget)?;
    Ok(stitch::stitch(mesh, removed, &added, left.vertices(), budget)?)
}

/// The boundary of a set of triangles, which has them on its left.
fn rings_around(mesh: Mesh, triangles: &[u32]) -> Vec<Vec<Point>> {
    let members: HashSet<u32> = triangles.iter().copied().collect();
    let inner_twin = |side: u32| mesh.twin(side).filter(|twin| members.contains(&(twin / 3)));
    let mut visited = HashSet::default();
    let mut rings = Vec::new();
    for first in triangles.iter().flat_map(|&triangle| sides_of(triangle)).filter(|&side| inner_twin(side).is_none()) {
        let (mut ring, mut side) = (Vec::new(), first);
        while visited.insert(side) {
            ring.push(mesh.point(side));
            side = next(side);
            while let Some(twin) = inner_twin(side) {
                side = next(twin);
            }
        }
        if !ring.is_empty() {
            rings.push(ring);
        }
    }
    rings
}
