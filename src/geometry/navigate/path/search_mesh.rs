//! A second mesh of a region, with other triangles that are quicker to search.
//!
//! The region's own triangles decide where seeded points fall, so they cannot change.

use crate::budget::{Budget, Exhausted};
use crate::geometry::Region;
use crate::geometry::navigate::mesh::{BaseMesh, Mesh, MeshPoint, next, previous};
use crate::geometry::triangulate::{close_pockets, is_surely_in_circle, triangulate_slanted};

/// The cost of looking a mesh over for slivers and pockets.
const STEPS_PER_TRIANGLE: usize = 4;
/// Pockets are sought only if one corner in this many is convex.
const CORNERS_PER_CONVEX: usize = 32;

pub(super) struct SearchMesh {
    mesh: BaseMesh,
    /// The two meshes have the same corners. By a corner's number in the region's mesh, its number here, and the reverse.
    corner_here: Vec<u32>,
    corner_there: Vec<u32>,
}

impl SearchMesh {
    /// `None` if it would be little better than `original`, the region's own.
    pub fn new(region: &Region, original: &Mesh, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        let vertices = region.outline().vertices();
        budget.spend(STEPS_PER_TRIANGLE * region.triangles().len())?;
        let is_unflipped = !region.has_unique_triangles() && is_left_unflipped(original);
        let slanted = is_unflipped.then(|| triangulate_slanted(region.outline(), budget)).transpose()?;
        let triangles = slanted.as_deref().unwrap_or(region.triangles());
        let closed = if may_have_pockets(original) { close_pockets(triangles, vertices, budget)? } else { None };
        let Some(triangles) = closed.or(slanted) else { return Ok(None) };

        let mesh = BaseMesh::new(&triangles, vertices, budget)?;
        let (mut corner_here, mut corner_there) = (vec![0; original.corner_count()], vec![0; original.corner_count()]);
        for (here, there) in by_wall(&mesh.view(), &triangles).zip(by_wall(original, region.triangles())) {
            (corner_here[there as usize], corner_there[here as usize]) = (here, there);
        }
        Ok(Some(Self { mesh, corner_here, corner_there }))
    }

    pub fn heap_bytes(&self) -> usize {
        self.mesh.heap_bytes() + 2 * size_of_val(&*self.corner_here)
    }

    pub fn view(&self) -> Mesh<'_> {
        self.mesh.view()
    }

    /// A point of the `original` mesh, on this one. At a pinch, it stays on the same side.
    pub fn locate(&self, original: &Mesh, located: MeshPoint, budget: &mut Budget) -> Result<MeshPoint, Exhausted> {
        let nearby = original.corners_at(located).next().unwrap_or(original.start(3 * located.triangle));
        self.view().locate_from(self.corner_here[nearby as usize], located.point, budget)
    }

    /// The number in the region's mesh of one of this mesh's corners.
    pub fn original_corner(&self, corner: u32) -> u32 {
        self.corner_there[corner as usize]
    }
}

/// Whether edge flips stopped before the mesh was Delaunay. One such edge can hold two whole fans of slivers in place.
fn is_left_unflipped(mesh: &Mesh) -> bool {
    let needs_flip = |side: u32, twin: u32| {
        is_surely_in_circle(mesh.point(side), mesh.point(twin), mesh.point(previous(side)), mesh.point(previous(twin)))
    };
    // In a near tie, the test may be sure from one side of an edge and not from the other.
    (0..3 * mesh.triangle_count())
        .any(|side| mesh.twin(side).is_some_and(|twin| twin < side && needs_flip(side, twin) && needs_flip(twin, side)))
}

/// Each pocket has a convex corner. A field of round or square obstacles has next to none.
fn may_have_pockets(mesh: &Mesh) -> bool {
    let convex = (0..mesh.corner_count() as u32).filter(|&corner| !mesh.corner(corner).is_reflex);
    convex.count() * CORNERS_PER_CONVEX > mesh.corner_count()
}

/// The corners of a mesh made of `triangles`, in the order of the vertices of the wall that each starts.
fn by_wall(mesh: &Mesh, triangles: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    let vertex = |side: u32| u64::from(triangles.as_flattened()[side as usize]);
    let key = |wall: u32| vertex(wall) << 32 | vertex(next(wall));
    let mut corners: Vec<_> = (0..mesh.corner_count() as u32).map(|it| (key(mesh.corner(it).first), it)).collect();
    corners.sort_unstable();
    corners.into_iter().map(|(_, corner)| corner)
}
