//! All that is built for a region before a mover can use it.

use super::mesh::{BaseMesh, Mesh};
use super::path::PathIndex;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Ground, Region};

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

    /// For one request, it is not worth an index.
    pub(crate) fn of_floors(ground: &Ground, is_kept: bool, budget: &mut Budget) -> Result<Self, Exhausted> {
        let base = BaseMesh::linked(ground.linked.twins(), |side| ground.linked.point(side), budget)?;
        let path_index = if is_kept { PathIndex::of_floors(&base.view(), budget)? } else { PathIndex::default() };
        Ok(Self { base, path_index })
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.base.heap_bytes() + self.path_index.heap_bytes()
    }

    pub(super) fn view(&self) -> Mesh<'_> {
        self.base.view()
    }
}
