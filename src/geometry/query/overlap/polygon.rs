//! A polygon that is asked about once, and so is used as it was drawn: nothing is repaired or triangulated.

use std::ops::ControlFlow;

use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::{segments_meet, sides_touching, winding_across};
use crate::geometry::index::edge_index::{MAX_EDGES_TO_SCAN, STEPS_PER_DESCENT};
use crate::geometry::outline::sides;
use crate::geometry::{Bounds, BoxTree, Point};

/// A ring, and all that it winds around: the nonzero rule, as for a zone's `polygon`.
pub(super) struct FilledRing {
    /// Side `i` runs from point `i` to the next.
    points: Vec<Point>,
    /// Present if there are too many sides to scan.
    sides: Option<Box<BoxTree>>,
}

impl FilledRing {
    pub fn new(points: Vec<Point>, budget: &mut Budget) -> Result<Self, Exhausted> {
        if points.len() <= MAX_EDGES_TO_SCAN {
            return Ok(Self { points, sides: None });
        }
        budget.spend(points.len() * STEPS_PER_DESCENT)?;
        let boxes: Vec<Bounds> = sides(&points).map(Bounds::of_segment).collect();
        Ok(Self { points, sides: Some(Box::new(BoxTree::new(&boxes))) })
    }

    /// Whether `edge` meets a side, or else starts inside. Both are exact.
    pub fn meets(&self, edge: [Point; 2], budget: &mut Budget) -> Result<bool, Exhausted> {
        if self.any_side(Bounds::of_segment(edge), budget, |side| segments_meet(side, edge))? {
            return Ok(true);
        }
        let (start, mut winding) = (edge[0], 0);
        let ray = Bounds { min: start, max: Point::new(f64::MAX, start.y) };
        self.any_side(ray, budget, |side| {
            winding += winding_across(side, start);
            false
        })?;
        Ok(winding != 0)
    }

    /// Whether any side whose box touches `bounds` passes `test`.
    #[inline]
    fn any_side(
        &self,
        bounds: Bounds,
        budget: &mut Budget,
        mut test: impl FnMut([Point; 2]) -> bool,
    ) -> Result<bool, Exhausted> {
        let Some(tree) = &self.sides else {
            budget.spend(1 + self.points.len() / 2)?;
            return Ok(sides_touching(&self.points, bounds).any(test));
        };
        let mut boxes_tested = 0;
        let keep = |other: &Bounds| {
            boxes_tested += 1;
            other.intersects(bounds)
        };
        let outcome = tree.search(keep, |index| {
            let side = [self.points[index as usize], self.points[(index as usize + 1) % self.points.len()]];
            if test(side) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        budget.spend(boxes_tested)?;
        Ok(outcome.is_break())
    }
}
