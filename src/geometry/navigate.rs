//! Moving inside a region: straight steps, shortest paths and random walks.
//!
//! A mover may touch the boundary and slide along it. It may not pass through a pinch, a point where the boundary
//! touches itself, since that is a gap of no width.

mod avoid;
mod islands;
mod mesh;
mod nav_mesh;
mod path;
mod raycast;
mod sight;
mod wander;

#[cfg(test)]
mod tests;

pub(crate) use avoid::Avoidance;
pub(crate) use mesh::MeshPoint;
pub(crate) use nav_mesh::NavMesh;
pub(crate) use path::Search;

use std::sync::Arc;

use super::patched_region::PatchedRegion;
use super::query::nearest::Nearest;
use super::query::round_inward::Accept;
use super::{EdgeIndex, Point, Precision, Region};
use crate::budget::{Budget, Exhausted};
use mesh::Mesh;
use path::PathIndex;
use sight::Walls;

/// Why a movement has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveError {
    /// The island is so small that it holds no point of the precision asked for.
    NoPointFits,
    /// Walls hide every allowed point from a start or a goal that has to be moved, or none is left.
    NothingInSight,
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
pub(crate) struct Navigator<'a> {
    region: PatchedRegion<'a>,
    mesh: Mesh<'a>,
    /// `None` with a patch, of which it knows nothing.
    path_index: Option<&'a PathIndex>,
    /// If the region is an inset: the boundary that it was made from, and the margin.
    inset_from: Option<(&'a EdgeIndex, f64)>,
    /// If anything is avoided: the regions among that.
    avoided: Option<&'a [Arc<Region>]>,
    precision: Precision,
    search: Search,
}

impl<'a> Navigator<'a> {
    /// `mesh` must have been built from `region`.
    pub(crate) fn new(region: &'a Region, mesh: &'a NavMesh, precision: Precision) -> Self {
        let (region, path_index, mesh) = (region.into(), Some(&mesh.path_index), mesh.view());
        Self { region, mesh, path_index, inset_from: None, avoided: None, precision, search: Search::default() }
    }

    /// Says that the region is what lies `margin` inside `boundary`, so that no start is moved through that.
    pub(crate) fn inset_from(self, boundary: &'a EdgeIndex, margin: f64) -> Self {
        Self { inset_from: Some((boundary, margin)), ..self }
    }

    /// Keeps out of obstacles, which must have been laid over this mover's region and mesh.
    pub(crate) fn avoiding(mut self, avoidance: &'a Avoidance) -> Self {
        if let Some((patch, mesh_patch)) = &avoidance.patches {
            self.region.patch = Some(patch);
            self.mesh = self.mesh.patched(mesh_patch);
            self.path_index = None;
        }
        Self { avoided: Some(&avoidance.regions), ..self }
    }

    /// Calls `query` with this mover, which meanwhile works in the memory of `search`.
    pub(crate) fn with_search<T>(&mut self, search: &mut Search, query: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.search, search);
        let answer = query(self);
        std::mem::swap(&mut self.search, search);
        answer
    }

    /// The closest point of the region, whatever lies between. `None` if it holds no point of the mover's precision.
    pub(crate) fn nearest(&self, point: Point, budget: &mut Budget) -> Result<Option<Nearest>, Exhausted> {
        self.region.nearest(point, self.precision, budget)
    }

    /// The nearest point of the region that no wall hides, in doubles.
    pub(crate) fn enter(&self, point: Point, budget: &mut Budget) -> Result<MeshPoint, MoveError> {
        if let Some(located) = self.locate(point, budget)? {
            return Ok(located);
        }
        let nearest = self.region.nearest(point, Precision::F64, budget)?.ok_or(MoveError::NothingInSight)?.point;
        let entry = match self.walls(budget)? {
            Some(walls) => walls.entry(point, nearest, self.region, budget)?.ok_or(MoveError::NothingInSight)?,
            None => nearest,
        };
        self.locate(entry, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// What a start may not be moved through. `None` if the region's own boundary is all that there is.
    fn walls(&self, budget: &mut Budget) -> Result<Option<Walls<'a>>, Exhausted> {
        let (boundary, margin) = match (self.inset_from, self.avoided) {
            (Some(inset_from), _) => inset_from,
            (None, Some(_)) => (self.region.base.edges_within(budget)?, 0.0),
            (None, None) => return Ok(None),
        };
        Ok(Some(Walls { boundary, obstacles: self.avoided.unwrap_or_default(), margin }))
    }

    /// `point` with a triangle that holds it, if any does.
    fn locate(&self, point: Point, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        budget.spend(self.region.base.locate_cost())?;
        Ok(self.region.triangle_at(point, budget)?.map(|triangle| MeshPoint { point, triangle }))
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
        let rounded =
            self.region.round_inward(located.point, Some(located.triangle), self.precision, budget, accept)?;
        rounded.map_or(Ok(None), |point| self.locate_near(point, located.triangle, budget))
    }

    /// Whether `to` can be seen however a client reads it.
    fn sees_rounded(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        let [float, decimal] = self.precision.readings(to);
        Ok(self.mesh.sees(from, float, budget)? && (decimal == float || self.mesh.sees(from, decimal, budget)?))
    }
}
