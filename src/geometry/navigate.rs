//! Moving inside a region: straight steps, shortest paths and random walks.
//!
//! A mover may touch the boundary and slide along it. It may not pass through a pinch, a point where the boundary
//! touches itself, since that is a gap of no width.

mod avoid;
mod costs;
mod floors;
mod hints;
mod hops;
mod islands;
mod leash;
mod mesh;
mod nav_mesh;
mod path;
mod raycast;
mod region;
mod sight;
mod walk;
mod wander;
mod way;

#[cfg(test)]
mod tests;

pub(crate) use avoid::Avoidance;
pub(super) use avoid::polygon_around;
pub(crate) use costs::{Junction, Pieces, Rates, hair_for};
pub(crate) use hops::{Hop, Hops, NO_HOPS};
pub(crate) use mesh::MeshPoint;
pub(super) use mesh::{WALL, next, previous, sides_of};
pub(crate) use nav_mesh::NavMesh;
pub(crate) use path::{Search, length_of};
pub(crate) use way::Way;

use std::sync::{Arc, OnceLock};

use super::patched_region::PatchedRegion;
use super::query::round_inward::{Accept, Rounder};
use super::{Boundary, Bounds, Point, Precision, Region};
use crate::budget::{Budget, Exhausted};
use hints::Hints;
use mesh::Mesh;
use path::PathIndex;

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

/// What a navigator asks of the ground under its mesh, which is a region or floors.
pub(crate) trait Footing: Copy {
    fn bounds(self) -> Bounds;

    /// A region is all one sheet.
    fn sheet_of(self, triangle: u32) -> u32;

    /// A triangle of `sheet` that holds `point`.
    fn find(self, point: Point, sheet: u32, budget: &mut Budget) -> Result<Option<u32>, Exhausted>;

    /// At least the triangles that come within `radius` of `center` in the plane.
    fn triangles_near(self, center: Point, radius: f64, budget: &mut Budget) -> Result<Vec<u32>, Exhausted>;

    /// A triangle that holds `point`, on the island of the triangle `nearby`.
    fn locate_beside(
        self,
        mesh: Mesh,
        point: Point,
        nearby: u32,
        budget: &mut Budget,
    ) -> Result<Option<u32>, Exhausted>;

    /// Whether `point`, which is within a rounding error of `rough`, is inside however a client reads it.
    fn admits(
        self,
        rough: MeshPoint,
        point: Point,
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted>;

    /// A point of `precision`, as near to `rough` as can be, which is inside and passes `accept`.
    fn round(
        self,
        rough: MeshPoint,
        precision: Precision,
        budget: &mut Budget,
        accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted>;
}

/// Answers movement queries on one region, or on floors, and keeps its working memory from one query to the next.
pub(crate) struct Navigator<'a, F = PatchedRegion<'a>> {
    region: F,
    mesh: Mesh<'a>,
    /// `None` with a patch, of which it knows nothing.
    path_index: Option<&'a PathIndex>,
    /// Likewise, and on floors.
    hints: Option<&'a OnceLock<Hints>>,
    /// If the region is an inset: the boundary that it was made from, and the margin.
    inset_from: Option<(Boundary<'a>, f64)>,
    /// If anything is avoided: the regions among that.
    avoided: Option<&'a [Arc<Region>]>,
    precision: Precision,
    search: Search,
}

impl<F: Footing> Navigator<'_, F> {
    /// Calls `query` with this mover, which meanwhile works in the memory of `search`.
    pub(crate) fn with_search<T>(&mut self, search: &mut Search, query: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.search, search);
        let answer = query(self);
        std::mem::swap(&mut self.search, search);
        answer
    }

    /// The same mover, with no working memory yet.
    fn twin(&self) -> Self {
        Self { search: Search::default(), ..*self }
    }

    fn rounding_step(&self, point: Point) -> Point {
        Rounder::new(self.region.bounds(), self.precision).step(point)
    }

    /// `point` with a triangle that holds it, if it is on the same island as `nearby`, which is tried first.
    pub(crate) fn locate_near(
        &self,
        point: Point,
        nearby: u32,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        if self.mesh.holds(nearby, point) {
            return Ok(Some(MeshPoint { point, triangle: nearby }));
        }
        Ok(self.region.locate_beside(self.mesh, point, nearby, budget)?.map(|triangle| MeshPoint { point, triangle }))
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
        let rounded = self.region.round(located, self.precision, budget, accept)?;
        rounded.map_or(Ok(None), |point| self.locate_near(point, located.triangle, budget))
    }

    /// Whether `to` can be seen however a client reads it.
    fn sees_rounded(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        let [float, decimal] = self.precision.readings(to);
        Ok(self.mesh.sees(from, float, budget)? && (decimal == float || self.mesh.sees(from, decimal, budget)?))
    }
}
