//! All that is built for a region before a mover can use it.

use super::mesh::{BaseMesh, Mesh};
use super::path::PathIndex;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Region;

/// What raycasts and paths need to know about a region, beyond the region itself.
pub(crate) struct NavMesh {
    base: BaseMesh,
    pub(super) path_index: PathIndex,
}

impl NavMesh {
    pub(crate) fn new(region: &Region, budget: &mut Budget) -> Result<Self, Exhausted> {
        let base = BaseMesh::new(region.triangles(), region.outline().vertices(), budget)?;
        let path_index = PathIndex::new(region, &base.view(), budget)?;
        Ok(Self { base, path_index })
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.base.heap_bytes() + self.path_index.heap_bytes()
    }

    pub(super) fn view(&self) -> Mesh<'_> {
        self.base.view()
    }
}
