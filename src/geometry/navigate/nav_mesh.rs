//! All that is built for a region before a mover can use it.

use std::sync::OnceLock;

use super::hints::Hints;
use super::mesh::{BaseMesh, Mesh, MeshPoint};
use super::path::PathIndex;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Ground, Outline, OutlineError, Region};

/// What raycasts and paths need to know about a region, beyond the region itself.
pub(crate) struct NavMesh {
    base: BaseMesh,
    pub(super) path_index: PathIndex,
    pub(super) hints: OnceLock<Hints>,
}

impl NavMesh {
    pub(crate) fn new(region: &Region, budget: &mut Budget) -> Result<Self, Exhausted> {
        let Self { base, .. } = Self::without_index(region, budget)?;
        let path_index = PathIndex::new(region, &base.view(), budget)?;
        Ok(Self { base, path_index, hints: OnceLock::new() })
    }

    pub(crate) fn without_index(region: &Region, budget: &mut Budget) -> Result<Self, Exhausted> {
        region.triangulate(None, budget)?;
        let base = BaseMesh::new(region.triangles(), region.outline().vertices(), budget)?;
        Ok(Self { base, path_index: PathIndex::default(), hints: OnceLock::new() })
    }

    /// For one request, it is not worth an index.
    pub(crate) fn of_floors(ground: &Ground, is_kept: bool, budget: &mut Budget) -> Result<Self, Exhausted> {
        let base = BaseMesh::linked(ground.linked.twins(), |side| ground.linked.point(side), budget)?;
        let path_index = if is_kept { PathIndex::of_floors(&base.view(), budget)? } else { PathIndex::default() };
        Ok(Self { base, path_index, hints: OnceLock::new() })
    }

    pub(crate) fn island_of(&self, triangle: u32) -> u32 {
        self.view().island(triangle)
    }

    /// A point well inside each island, in order.
    pub(crate) fn island_middles(&self) -> impl Iterator<Item = MeshPoint> {
        let mesh = self.view();
        (0..mesh.island_count()).map(move |island| {
            let triangle = mesh.cover_of(island).at(0.5);
            let [a, b, c] = mesh.vertices(triangle);
            MeshPoint { point: (a + b + c) * (1.0 / 3.0), triangle }
        })
    }

    /// Around the triangles that pass `is_kept`, which are whole islands of a region.
    pub(crate) fn outline_of(
        &self,
        is_kept: impl Fn(u32) -> bool,
        budget: &mut Budget,
    ) -> Result<Outline, OutlineError> {
        let mesh = self.view();
        budget.spend(4 * mesh.triangle_count() as usize)?;
        let walls = (0..3 * mesh.triangle_count()).filter(|&side| mesh.twin(side).is_none() && is_kept(side / 3));
        Outline::of_edges(walls.map(|wall| mesh.ends(wall)).collect(), budget)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.base.heap_bytes() + self.path_index.heap_bytes() + Hints::heap_bytes(&self.view())
    }

    pub(super) fn view(&self) -> Mesh<'_> {
        self.base.view()
    }
}
