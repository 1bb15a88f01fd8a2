//! The point of a region that is closest to any given point.

use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::sides_touching;
use crate::geometry::index::edge_index::MAX_EDGES_TO_SCAN;
use crate::geometry::patched_region::PatchedRegion;
use crate::geometry::{Bounds, Point, Precision, Region};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Nearest {
    /// Rounded inward, so that it passes `contains`.
    pub point: Point,
    /// Whether the given point was in the region already.
    pub inside: bool,
    /// From the given point to the boundary, from either side.
    pub boundary_distance: f64,
}

impl Region {
    /// `None` if the region is too small to hold any point of `precision`.
    pub(crate) fn nearest(
        &self,
        point: Point,
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<Option<Nearest>, Exhausted> {
        PatchedRegion::from(self).nearest(point, precision, budget)
    }

    /// Whether `point` is in the region, or no farther than `distance` from it.
    pub(crate) fn is_within(&self, point: Point, distance: f64, budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(self.locate_cost())?;
        if self.contains(point) {
            return Ok(true);
        }
        let edge_count = self.outline().vertices().len();
        if edge_count > MAX_EDGES_TO_SCAN {
            return Ok(self.edges_within(budget)?.nearest(point, distance, budget)?.is_some());
        }
        budget.spend(edge_count)?;
        let around = Bounds::of_segment([point; 2]).grown(distance);
        let around = around.grown(around.rounding());
        let is_near =
            |[a, b]: [Point; 2]| point.closest_on_segment(a, b).distance_squared(point) <= distance * distance;
        Ok(around.intersects(self.bounds())
            && self.outline().paths().any(|ring| sides_touching(ring, around).any(is_near)))
    }
}

impl PatchedRegion<'_> {
    /// `None` if what is left holds no point of `precision`.
    pub fn nearest(
        self,
        point: Point,
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<Option<Nearest>, Exhausted> {
        budget.spend(self.base.locate_cost())?;
        let inside = self.contains(point, budget)?;
        let Some(on_boundary) = self.nearest_on_boundary(point, budget)? else { return Ok(None) };
        let closest = if inside { point } else { on_boundary };
        let rounded = self.round_inward(closest, None, precision, budget, |_, _: &mut Budget| Ok(true))?;
        let boundary_distance = on_boundary.distance(point);
        Ok(rounded.map(|point| Nearest { point, inside, boundary_distance }))
    }
}
