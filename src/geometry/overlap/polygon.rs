//! A polygon that is asked about once, and so is used as it was drawn: nothing is repaired or triangulated.

use std::ops::ControlFlow;

use crate::geometry::edge_index::STEPS_PER_DESCENT;
use crate::geometry::segment::segments_meet;
use crate::geometry::{Bounds, BoxTree, Budget, Exhausted, Point, orient};

/// A ring with more sides than this gets an index of them.
const MAX_SIDES_TO_SCAN: usize = 32;

/// A ring, and all that it winds around: the nonzero rule, as for a zone's `polygon`.
pub(super) struct FilledRing {
    /// The first point is repeated at the end, so that side `i` runs from point `i` to the next.
    points: Vec<Point>,
    sides: Option<Box<BoxTree>>,
}

impl FilledRing {
    pub fn new(mut points: Vec<Point>, budget: &mut Budget) -> Result<Self, Exhausted> {
        let side_count = points.len();
        points.extend(points.first().copied());
        if side_count <= MAX_SIDES_TO_SCAN {
            return Ok(Self { points, sides: None });
        }
        budget.spend(side_count * STEPS_PER_DESCENT)?;
        let boxes: Vec<Bounds> = points.windows(2).map(|ends| Bounds::of_segment([ends[0], ends[1]])).collect();
        Ok(Self { points, sides: Some(Box::new(BoxTree::new(&boxes))) })
    }

    /// Whether `edge` meets a side, or else starts inside. Both are exact.
    pub fn meets(&self, edge: [Point; 2], budget: &mut Budget) -> Result<bool, Exhausted> {
        let (start, mut winding) = (edge[0], 0);
        let mut visit = |index: u32| {
            let side = [self.points[index as usize], self.points[index as usize + 1]];
            if segments_meet(side, edge) {
                return ControlFlow::Break(());
            }
            winding += winding_across(side, start);
            ControlFlow::Continue(())
        };
        let mut steps = 0;
        let outcome = match &self.sides {
            Some(tree) => {
                let (edge_box, ray) =
                    (Bounds::of_segment(edge), Bounds { min: start, max: Point::new(f64::MAX, start.y) });
                let keep = |bounds: &Bounds| {
                    steps += 1;
                    bounds.intersects(edge_box) || bounds.intersects(ray)
                };
                tree.search(keep, visit)
            }
            None => {
                steps = self.points.len().saturating_sub(1);
                (0..steps as u32).try_for_each(&mut visit)
            }
        };
        budget.spend(steps)?;
        Ok(outcome.is_break() || winding != 0)
    }
}

/// What a side adds to the winding number of `point`, which is not on it: 1 if it goes up across the ray from the point
/// to the right, and -1 if it goes down across it.
#[inline]
fn winding_across([from, to]: [Point; 2], point: Point) -> i32 {
    match (from.y > point.y, to.y > point.y) {
        (false, true) => i32::from(orient(from, to, point).is_gt()),
        (true, false) => -i32::from(orient(from, to, point).is_lt()),
        _ => 0,
    }
}
