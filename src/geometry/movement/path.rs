//! The shortest path between two points of a region.

mod cone;
mod rounding;
mod search;

pub(super) use search::Search;

use super::mesh::MeshPoint;
use super::{MoveError, Mover};
use crate::geometry::{Budget, Point, Precision};

impl Mover<'_> {
    /// The points where the shortest path starts, bends and ends, or `None` between islands.
    pub(crate) fn path(
        &mut self,
        from: Point,
        to: Point,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, MoveError> {
        let (start, goal) = (self.enter(from, budget)?, self.enter(to, budget)?);
        self.path_between(start, goal, budget)
    }

    pub(super) fn path_between(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, MoveError> {
        let Some(path) = self.search.shortest(self.mesh, start, goal, budget)? else { return Ok(None) };
        match self.precision {
            // It bends only at vertices, so there is nothing to round.
            Precision::F64 => Ok(Some(path.iter().map(|located| located.point).collect())),
            Precision::F32 => {
                let path = path.to_vec();
                self.round_path(&path, budget).map(Some)
            }
        }
    }
}
