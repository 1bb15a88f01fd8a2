//! What is built ahead for a large region with many holes, to speed up its path searches.
//!
//! It depends on the region alone, so every server searches alike and picks the same of two equal paths.

use super::landmarks::Landmarks;
use super::placement::place_landmarks;
use super::search_mesh::SearchMesh;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Region;
use crate::geometry::navigate::mesh::Mesh;

/// On a smaller mesh, any search is quick.
pub(super) const MIN_CORNERS: usize = 2048;
const MIN_CORNERS_OF_FLOORS: usize = 64;
/// With fewer holes, skipping dead ends leaves a search few wrong ways to try.
const MIN_HOLES: usize = 16;

#[derive(Default)]
pub(in crate::geometry::navigate) struct PathIndex {
    pub(super) mesh: Option<SearchMesh>,
    /// They are on the search mesh, if there is one.
    pub(super) landmarks: Option<Landmarks>,
}

impl PathIndex {
    pub fn new(region: &Region, original: &Mesh, budget: &mut Budget) -> Result<Self, Exhausted> {
        if original.corner_count() < MIN_CORNERS || original.hole_count() < MIN_HOLES {
            return Ok(Self::default());
        }
        let mesh = SearchMesh::new(region, original, budget)?;
        let landmarks = place_landmarks(&mesh.as_ref().map_or(*original, SearchMesh::view), budget)?;
        Ok(Self { mesh, landmarks })
    }

    /// The straight line knows nothing of stairs, so landmarks pay on far smaller meshes with floors.
    pub fn of_floors(mesh: &Mesh, budget: &mut Budget) -> Result<Self, Exhausted> {
        let landmarks = if mesh.corner_count() < MIN_CORNERS_OF_FLOORS { None } else { place_landmarks(mesh, budget)? };
        Ok(Self { mesh: None, landmarks })
    }

    pub fn heap_bytes(&self) -> usize {
        self.mesh.as_ref().map_or(0, SearchMesh::heap_bytes) + self.landmarks.as_ref().map_or(0, Landmarks::heap_bytes)
    }
}
