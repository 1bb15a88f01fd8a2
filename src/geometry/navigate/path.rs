//! The shortest path between two points of a region.

mod cone;
mod index;
mod landmarks;
mod placement;
mod rounding;
mod search;
mod search_mesh;

pub(super) use index::PathIndex;
pub(super) use landmarks::Landmarks;
pub(super) use placement::place_landmarks_over;
pub(crate) use search::Search;
pub(super) use search::{Borders, Step, Terrain};

use super::mesh::MeshPoint;
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Point, Precision};

impl Navigator<'_> {
    /// The point of some `islands`, which are in order, that is closest to `to`.
    pub(crate) fn nearest_on_islands(
        &self,
        islands: &[u32],
        to: Point,
        budget: &mut Budget,
    ) -> Result<MeshPoint, MoveError> {
        let mesh = self.mesh;
        let closest_in =
            |triangle| if mesh.holds(triangle, to) { to } else { to.closest_on_sides(mesh.vertices(triangle)) };
        let nearest = self.region.nearest_triangle(to, budget, |triangle, _| {
            Ok(islands.binary_search(&mesh.island(triangle)).is_ok().then(|| closest_in(triangle)))
        })?;
        let triangle = nearest.ok_or(MoveError::NoPointFits)?;
        self.round_on_island(MeshPoint { point: closest_in(triangle), triangle }, budget)
    }
}

impl<F: Footing> Navigator<'_, F> {
    /// Where the shortest path starts, bends and ends. `None` between islands, or if it is longer than `max_length`.
    pub(crate) fn route(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MeshPoint>>, MoveError> {
        let route =
            self.shortest(start, goal, max_length, budget)?.map(|it| self.in_precision(it, budget)).transpose()?;
        Ok(route.filter(|route| max_length == f64::INFINITY || length_of(route) <= max_length))
    }

    pub(super) fn in_precision(
        &mut self,
        path: Vec<MeshPoint>,
        budget: &mut Budget,
    ) -> Result<Vec<MeshPoint>, MoveError> {
        if self.precision == Precision::F32 { self.round_path(&path, budget) } else { Ok(path) }
    }

    /// The shortest path in doubles, with no needless point between its ends, or `None` between islands.
    pub(super) fn shortest(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MeshPoint>>, Exhausted> {
        let (mesh, index) = (&self.mesh, self.path_index);
        let landmarks = index.and_then(|index| index.landmarks.as_ref());
        let search_mesh = index.and_then(|index| index.mesh.as_ref());
        let bends = match search_mesh {
            Some(search_mesh) => {
                let (from, to) = (search_mesh.locate(mesh, start, budget)?, search_mesh.locate(mesh, goal, budget)?);
                self.search.shortest(&search_mesh.view(), landmarks, [from, to], max_length, budget)?
            }
            None => self.search.shortest(mesh, landmarks, [start, goal], max_length, budget)?,
        };
        let Some(bends) = bends else { return Ok(None) };
        let on_mesh = |&corner: &u32| mesh.at_corner(search_mesh.map_or(corner, |it| it.original_corner(corner)));
        Ok(Some([start].into_iter().chain(bends.iter().map(on_mesh)).chain([goal]).collect()))
    }
}

/// Measured in the plane.
pub(crate) fn length_of(route: &[MeshPoint]) -> f64 {
    route.array_windows().fold(0.0, |length, [from, to]| length + from.point.distance(to.point))
}
