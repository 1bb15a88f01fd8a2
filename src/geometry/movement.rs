//! Moving inside a region: straight steps, shortest paths and random walks.
//!
//! A mover may touch the boundary and slide along it. It may not pass through a pinch, a point where the boundary
//! touches itself, since that is a gap of no width.

mod islands;
mod mesh;
mod path;
mod raycast;
mod wander;

#[cfg(test)]
mod tests;

pub(crate) use mesh::NavMesh;

use super::inward::Accept;
use super::{Budget, Exhausted, Point, Precision, Region};
use mesh::MeshPoint;

/// Why a movement has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveError {
    /// The island is so small that it holds no point of the precision asked for.
    NoPointFits,
    Exhausted(Exhausted),
}

impl From<Exhausted> for MoveError {
    fn from(cause: Exhausted) -> Self {
        Self::Exhausted(cause)
    }
}

/// Answers movement queries on one region, and keeps its working memory from one query to the next.
///
/// Every query first moves its start to the nearest point of the region.
pub(crate) struct Mover<'a> {
    region: &'a Region,
    mesh: &'a NavMesh,
    precision: Precision,
    search: path::Search,
}

impl<'a> Mover<'a> {
    /// `mesh` must have been built from `region`.
    pub(crate) fn new(region: &'a Region, mesh: &'a NavMesh, precision: Precision) -> Self {
        Self { region, mesh, precision, search: path::Search::default() }
    }

    /// The nearest point of the region, in doubles.
    fn enter(&self, point: Point, budget: &mut Budget) -> Result<MeshPoint, MoveError> {
        if let Some(located) = self.locate(point, budget)? {
            return Ok(located);
        }
        let nearest = self.region.nearest(point, Precision::F64, budget)?.ok_or(MoveError::NoPointFits)?;
        self.locate(nearest.point, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// `point` with a triangle that holds it, if any does.
    fn locate(&self, point: Point, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        budget.spend(self.region.locate_cost())?;
        if !self.region.contains(point) {
            return Ok(None);
        }
        Ok(Some(MeshPoint { point, triangle: self.region.triangle_near(point, budget)? as u32 }))
    }

    /// `point` with a triangle that holds it, if it is on the same island as `nearby`, which is tried first.
    fn locate_near(&self, point: Point, nearby: u32, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        if self.mesh.holds(nearby, point) {
            return Ok(Some(MeshPoint { point, triangle: nearby }));
        }
        let Some(located) = self.locate(point, budget)? else { return Ok(None) };
        for triangle in self.mesh.triangles_at(located) {
            budget.spend(1)?;
            if self.mesh.island(triangle) == self.mesh.island(nearby) {
                return Ok(Some(MeshPoint { point, triangle }));
            }
        }
        Ok(None)
    }

    /// Rounds a point inward to the mover's precision without changing island. It need only be next to its triangle.
    fn round_on_island(&self, rough: MeshPoint, budget: &mut Budget) -> Result<MeshPoint, MoveError> {
        let on_island = |point, budget: &mut Budget| Ok(self.locate_near(point, rough.triangle, budget)?.is_some());
        self.round(rough, budget, on_island)?.ok_or(MoveError::NoPointFits)
    }

    /// Rounds `located` to a point in plain sight of it, where there is one, so that it changes no side of any wall.
    /// A point at a pinch is moved off it, to the side of its triangle, if `leave_pinch` is set.
    fn round_in_sight(
        &self,
        located: MeshPoint,
        leave_pinch: bool,
        budget: &mut Budget,
    ) -> Result<MeshPoint, MoveError> {
        let in_sight = |point, budget: &mut Budget| {
            let moved = !leave_pinch || !self.precision.readings(point).contains(&located.point);
            Ok(moved && self.sees_rounded(located, point, budget)?)
        };
        self.round(located, budget, in_sight)?.map_or_else(|| self.round_on_island(located, budget), Ok)
    }

    fn round(
        &self,
        located: MeshPoint,
        budget: &mut Budget,
        accept: impl Accept,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        let home = Some(located.triangle as usize);
        let rounded = self.region.round_inward(located.point, home, self.precision, budget, accept)?;
        rounded.map_or(Ok(None), |point| self.locate_near(point, located.triangle, budget))
    }

    /// Whether `to` can be seen however a client reads it.
    fn sees_rounded(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        let [float, decimal] = self.precision.readings(to);
        Ok(self.mesh.sees(from, float, budget)? && (decimal == float || self.mesh.sees(from, decimal, budget)?))
    }
}
