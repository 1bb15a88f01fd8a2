//! The triangles of a region that a segment passes through.

use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point, Region, orient};

const STEPS_PER_TRIANGLE: usize = 8;

impl Region {
    /// Calls `visit` with each triangle near the segment that its line meets, and with how far along the segment
    /// the line enters and leaves it. Those fractions may be under 0 or over 1.
    pub(crate) fn triangles_along(
        &self,
        [from, to]: [Point; 2],
        budget: &mut Budget,
        mut visit: impl FnMut(usize, [f64; 2]),
    ) -> Result<(), Exhausted> {
        let mut steps = 0;
        self.triangle_tree(budget)?.for_each(
            |bounds| bounds.meets_segment(from, to),
            |triangle| {
                steps += STEPS_PER_TRIANGLE;
                if let Some(ends) = span_in(self.corners(triangle as usize), [from, to]) {
                    visit(triangle as usize, ends);
                }
            },
        );
        budget.spend(steps)
    }
}

/// How far along a segment its line enters and leaves a triangle, if it meets it.
#[inline]
pub(crate) fn span_in([a, b, c]: [Point; 3], [from, to]: [Point; 2]) -> Option<[f64; 2]> {
    let fraction = |point: Point| (point - from).dot(to - from) / from.distance_squared(to);
    let crossing = |a: Point, b: Point| {
        let (side_a, side_b) = (orient(from, to, a), orient(from, to, b));
        if side_a.is_eq() {
            return Some(fraction(a));
        }
        let [off_a, off_b] = [a, b].map(|end| (to - from).cross(end - from).abs());
        let share = if off_a > 0.0 { off_a / (off_a + off_b) } else { 0.0 };
        (side_b == side_a.reverse()).then(|| fraction(a + (b - a) * share))
    };
    let crossings = [crossing(a, b), crossing(b, c), crossing(c, a)].into_iter().flatten();
    crossings.map(|at| [at, at]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
}

impl Bounds {
    /// Whether the segment from `from` to `to` touches the box, exactly.
    pub(crate) fn meets_segment(self, from: Point, to: Point) -> bool {
        self.intersects(Self::around([from, to])) && self.meets_line(from, to)
    }
}
