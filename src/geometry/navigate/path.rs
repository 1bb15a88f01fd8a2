//! The shortest path between two points of a region.

mod cone;
mod index;
mod landmarks;
mod placement;
mod rounding;
mod search;
mod search_mesh;

pub(super) use index::PathIndex;
pub(crate) use search::Search;

use super::mesh::MeshPoint;
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Point, Precision};

impl Navigator<'_> {
    /// The shortest path to the point of the start's own island that is closest to `to`.
    pub(crate) fn path_toward(
        &mut self,
        start: MeshPoint,
        to: Point,
        budget: &mut Budget,
    ) -> Result<Vec<Point>, MoveError> {
        let mesh = self.mesh;
        // A start at a pinch is on several islands.
        let mut islands: Vec<u32> = mesh.triangles_at(start).map(|triangle| mesh.island(triangle)).collect();
        budget.spend(islands.len())?;
        islands.sort_unstable();
        let closest_in =
            |triangle| if mesh.holds(triangle, to) { to } else { to.closest_on_sides(mesh.vertices(triangle)) };
        let nearest = self.region.nearest_triangle(to, budget, |triangle, _| {
            Ok(islands.binary_search(&mesh.island(triangle)).is_ok().then(|| closest_in(triangle)))
        })?;
        let triangle = nearest.ok_or(MoveError::NoPointFits)?;
        let goal = self.round_on_island(MeshPoint { point: closest_in(triangle), triangle }, budget)?;
        self.path_between(start, goal, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// The points where the shortest path starts, bends and ends, or `None` between islands.
    pub(crate) fn path_between(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, MoveError> {
        Ok(self.route(start, goal, budget)?.map(|path| path.iter().map(|located| located.point).collect()))
    }
}

impl<F: Footing> Navigator<'_, F> {
    /// As `path_between`, with a triangle for each point.
    pub(crate) fn route(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MeshPoint>>, MoveError> {
        match (self.shortest(start, goal, budget)?, self.precision) {
            (Some(path), Precision::F32) => self.round_path(&path, budget).map(Some),
            // It bends only at vertices, so there is nothing to round.
            (path, _) => Ok(path),
        }
    }

    /// The shortest path in doubles, with no needless point between its ends, or `None` between islands.
    fn shortest(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MeshPoint>>, Exhausted> {
        let (mesh, index) = (&self.mesh, self.path_index);
        let landmarks = index.and_then(|index| index.landmarks.as_ref());
        let search_mesh = index.and_then(|index| index.mesh.as_ref());
        let bends = match search_mesh {
            Some(search_mesh) => {
                let (from, to) = (search_mesh.locate(mesh, start, budget)?, search_mesh.locate(mesh, goal, budget)?);
                self.search.shortest(&search_mesh.view(), landmarks, from, to, budget)?
            }
            None => self.search.shortest(mesh, landmarks, start, goal, budget)?,
        };
        let Some(bends) = bends else { return Ok(None) };
        let on_mesh = |&corner: &u32| mesh.at_corner(search_mesh.map_or(corner, |it| it.original_corner(corner)));
        Ok(Some([start].into_iter().chain(bends.iter().map(on_mesh)).chain([goal]).collect()))
    }
}
