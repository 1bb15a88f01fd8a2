//! Shrinks an outline by a margin, or grows it: never by less, and by at most 1% more.
//!
//! The method is that of Chen and McMains, "Polygon Offsetting by Computing Winding Numbers" (2005). Each ring is moved
//! to its left, with a polygonal arc around each reflex corner, which gives its raw offset curve. The curves' winding
//! number at an interior point is 1, less 1 for each edge or corner within the margin of it. The inset is where that
//! number is positive.

use std::cmp::Ordering;
use std::f64::consts::{FRAC_PI_2, PI};

use super::sides;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Outline, OutlineError, Point, orient};

/// The most that one side of an arc turns. Its ends then lie 1 / cos(7.5°), or 0.86%, beyond the margin.
const ARC_STEP: f64 = PI / 12.0;

/// A turn of up to this many radians, which is more than a right angle, gets one vertex.
const MITRE_STEP: f64 = 2.0;

/// The widest notch in the boundary that is closed off first, in margins. A disc reaches so little way into it that
/// the inset changes by sqrt(1 + (0.26 / 2)²), or 0.84%. This error and that of the arcs never add up: both are measured
/// from true vertices.
const MAX_NOTCH_WIDTH: f64 = 0.26;

/// Curves that cross more often than this, for each of their vertices, are quicker to inset in two stages.
const CROSSINGS_PER_VERTEX: usize = 4;

/// The side of the boundary that it is moved to.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Inward,
    Outward,
}

impl Outline {
    /// The points at least `margin` from the boundary. Rounding only ever widens the margin.
    pub(crate) fn inset(&self, margin: f64, budget: &mut Budget) -> Result<Self, OutlineError> {
        self.offset_by(margin, Direction::Inward, budget)
    }

    /// The points inside or within `margin` of the boundary: what the inset of everything else leaves out.
    pub(crate) fn outset(&self, margin: f64, budget: &mut Budget) -> Result<Self, OutlineError> {
        self.offset_by(margin, Direction::Outward, budget)
    }

    /// The points within `reach` of the boundary, on either side, and a few more at its corners, which are mitred.
    pub(crate) fn boundary_band(&self, reach: f64, budget: &mut Budget) -> Result<Self, OutlineError> {
        budget.spend(16 * self.vertices().len())?;
        let to_left = |ring: &[Point]| offset(ring, reach, MITRE_STEP);
        let inner = Vec::from_iter(self.rings().map(|ring| to_left(ring.points)));
        let outer = Vec::from_iter(self.rings().map(|ring| reversed(&to_left(&reversed(ring.points)))));
        let inner = Self::wound_positively(&inner, usize::MAX, budget)?;
        Self::wound_positively(&outer, usize::MAX, budget)?.difference(&inner, budget)
    }

    fn offset_by(&self, margin: f64, direction: Direction, budget: &mut Budget) -> Result<Self, OutlineError> {
        let curves = self.offset_curves(margin, direction, budget)?;
        let vertices: usize = curves.iter().map(Vec::len).sum();
        let can_stage = margin > Bounds::around(self.vertices().iter().copied()).rounding();
        let max_crossings = if can_stage { CROSSINGS_PER_VERTEX * vertices } else { usize::MAX };
        match Self::wound_positively(&curves, max_crossings, budget) {
            // A first, smaller step merges the many close holes or spikes whose curves all cross each other.
            Err(OutlineError::TooManyCrossings) if can_stage => {
                drop(curves);
                let first_stage = self.offset_by(0.25 * margin, direction, budget)?;
                let curves = first_stage.offset_curves(0.75 * margin, direction, budget)?;
                drop(first_stage);
                Self::wound_positively(&curves, usize::MAX, budget)
            }
            result => result,
        }
    }

    fn offset_curves(
        &self,
        margin: f64,
        direction: Direction,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Point>>, Exhausted> {
        let rounding = Bounds::around(self.vertices().iter().copied()).rounding();
        // Fine arcs cannot be drawn at a size that rounding blurs.
        let arc_step = if margin > 16.0 * rounding { ARC_STEP } else { FRAC_PI_2 };
        let to_left =
            |ring: &[Point]| offset(&without_notches(ring, MAX_NOTCH_WIDTH * margin), margin + rounding, arc_step);
        let mut curves = Vec::new();
        for ring in self.rings() {
            let size = Bounds::around(ring.points.iter().copied()).size();
            let ring_grows = ring.is_hole == (direction == Direction::Inward);
            if ring_grows || size.x.min(size.y) > 2.0 * margin {
                let curve = match direction {
                    Direction::Inward => to_left(ring.points),
                    Direction::Outward => reversed(&to_left(&reversed(ring.points))),
                };
                budget.spend(4 * (ring.points.len() + curve.len()))?;
                curves.push(curve);
            }
        }
        Ok(curves)
    }
}

fn reversed(ring: &[Point]) -> Vec<Point> {
    ring.iter().rev().copied().collect()
}

/// Cuts off each corner of the interior whose neighbours are within `max_width` of each other, until none is left.
/// On a very detailed boundary this leaves a few edges for each margin of length, however much detail it had.
fn without_notches(ring: &[Point], max_width: f64) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for (index, &next) in ring.iter().enumerate() {
        while let [.., before, corner] = kept[..]
            && kept.len() + ring.len() - index > 3
            && before.distance_squared(next) <= max_width * max_width
            && orient(before, corner, next) != Ordering::Less
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}

/// The closed curve at `distance` to the left of `ring`.
fn offset(ring: &[Point], distance: f64, arc_step: f64) -> Vec<Point> {
    let mut curve = Vec::with_capacity(2 * ring.len());
    let normals: Vec<_> = sides(ring).map(|[from, to]| left_normal(to - from)).collect();
    for (index, [corner, after]) in sides(ring).enumerate() {
        let previous = index.checked_sub(1).unwrap_or(ring.len() - 1);
        let (before, (from, length_in), (to, length_out)) = (ring[previous], normals[previous], normals[index]);
        let (sine, cosine) = (from.cross(to).abs(), from.dot(to));
        let is_reflex = orient(before, corner, after) == Ordering::Less;
        let offset_edges_meet = cosine >= 0.0 && distance * sine < length_in.min(length_out);
        if is_reflex {
            curve.extend(arc_in_steps(corner, [from, to], distance, arc_step));
        } else if index > 0 && offset_edges_meet {
            // Both edges cover the loop through the corner, so it can go. One loop stays in each ring, since a ring
            // with none turns inside out when it is too small for the margin.
            curve.push(corner + (from + to) * (distance / (1.0 + cosine)));
        } else {
            curve.extend([corner + from * distance, corner, corner + to * distance]);
        }
    }
    curve
}

/// The vertices of a polygon outside the arc of radius `distance` round `corner`, clockwise from one normal to another.
pub(in crate::geometry) fn arc(corner: Point, normals: [Point; 2], distance: f64) -> impl Iterator<Item = Point> {
    arc_in_steps(corner, normals, distance, ARC_STEP)
}

fn arc_in_steps(corner: Point, [from, to]: [Point; 2], distance: f64, step: f64) -> impl Iterator<Item = Point> {
    let turn = libm::atan2(from.cross(to).abs(), from.dot(to));
    let sides = (turn / step).ceil().max(1.0);
    let reach = distance / libm::cos(0.5 * turn / sides);
    (0..sides as usize).map(move |side| {
        let (sine, cosine) = libm::sincos((side as f64 + 0.5) * turn / sides);
        corner + Point::new(from.x * cosine + from.y * sine, from.y * cosine - from.x * sine) * reach
    })
}

/// The unit vector to the left of `edge`, and the length of `edge`.
pub(in crate::geometry) fn left_normal(edge: Point) -> (Point, f64) {
    let length = libm::hypot(edge.x, edge.y);
    (Point::new(-edge.y / length, edge.x / length), length)
}

#[cfg(test)]
mod tests;
