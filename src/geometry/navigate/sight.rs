//! Moving a point into the allowed area without taking it through a wall.
//!
//! A point within the margin of a wall, or in something to avoid, has to move. The nearest allowed point may be in the
//! next room, so it goes to the nearest one in sight.

use std::ops::Range;
use std::sync::Arc;

use super::raycast::unit;
use crate::budget::{Budget, Exhausted};
use crate::geometry::outline::sides;
use crate::geometry::patched_region::PatchedRegion;
use crate::geometry::{Boundary, Bounds, Location, Point, Precision, Region, orient};

/// What blocks the view.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    /// The boundary of the allowed area before its margin was taken off, and before anything was avoided.
    pub boundary: Boundary<'a>,
    /// The regions to avoid, without their margin.
    pub obstacles: &'a [Arc<Region>],
    /// No allowed point is nearer than this to any of them.
    pub margin: f64,
}

impl Walls<'_> {
    /// Where `point`, which is outside `allowed`, enters it. That is `nearest`, the nearest allowed point, unless a
    /// wall hides it. `None` if `point` is in or beside a room with no allowed point in sight.
    pub fn entry(
        self,
        point: Point,
        nearest: Point,
        allowed: PatchedRegion,
        budget: &mut Budget,
    ) -> Result<Option<Point>, Exhausted> {
        if point.distance(nearest) <= self.margin {
            return Ok(Some(nearest));
        }
        let location = self.boundary.locate(point, budget)?;
        if location.is_inside() && !self.may_hide(point, nearest, budget)? {
            return Ok(Some(nearest));
        }
        // It looks from where it would stand with no margin and nothing to avoid, but from just off any wall, since a
        // wall that is seen edge-on hides nothing.
        let (mut eye, mut otherwise) = (point, None);
        if location != Location::Interior {
            let Some((edge, on_edge)) = self.boundary.nearest(point, budget)? else {
                return Ok(None);
            };
            if on_edge.distance(nearest) <= self.margin + self.boundary.bounds().rounding() {
                return Ok(Some(nearest));
            }
            // Deep in what is excluded, it is in no room, so a cramped islet or pocket does not hold it.
            otherwise = (self.margin > 0.0 && point.distance(on_edge) > self.margin).then_some(nearest);
            let Some(inside) = self.just_inside(edge, on_edge, budget)? else { return Ok(otherwise) };
            if allowed.contains(inside, budget)? {
                return Ok(Some(inside));
            }
            if !self.may_hide(inside, nearest, budget)? {
                return Ok(Some(nearest));
            }
            eye = inside;
        }
        let Some(seen) = self.nearest_in_sight(eye, eye.distance(nearest), allowed, budget)? else {
            return Ok(otherwise);
        };
        allowed.round_inward(seen, None, Precision::F64, budget, |_, _: &mut Budget| Ok(true))
    }

    /// A point of the interior beside `on_edge`. In a sharp corner, it is found farther along the edge.
    fn just_inside(self, [a, b]: [Point; 2], on_edge: Point, budget: &mut Budget) -> Result<Option<Point>, Exhausted> {
        let along = unit(b - a).unwrap_or_default();
        let inward = Point::new(-along.y, along.x) * (0.25 * self.boundary.bounds().rounding());
        let mut share = f64::EPSILON;
        while share <= 1.0 {
            let candidate = on_edge + ((a + b) * 0.5 - on_edge) * share + inward;
            if self.boundary.locate(candidate, budget)? == Location::Interior {
                return Ok(Some(candidate));
            }
            share *= 16.0;
        }
        Ok(None)
    }

    /// Whether the segment touches any wall whose line does not run through `eye`.
    fn may_hide(self, eye: Point, target: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        self.any_near(eye, [target; 2], budget, |[a, b]| {
            let eye_side = orient(a, b, eye);
            let reaches_wall_line = eye_side.is_ne() && orient(a, b, target) != eye_side;
            reaches_wall_line && orient(eye, target, a) != orient(eye, target, b)
        })
    }

    /// Looks twice as far each time, until it finds a point or walls close the view on every side.
    fn nearest_in_sight(
        self,
        eye: Point,
        first_reach: f64,
        allowed: PatchedRegion,
        budget: &mut Budget,
    ) -> Result<Option<Point>, Exhausted> {
        let bounds = self.boundary.bounds();
        let mut reach = first_reach.max(bounds.rounding());
        loop {
            reach *= 2.0;
            let found = allowed
                .nearest_on_edges(eye, reach, budget, |edge, budget| self.closest_in_sight(eye, edge, budget))?;
            let has_seen_all = reach > bounds.size().x + bounds.size().y;
            if found.is_some() || has_seen_all {
                return Ok(found);
            }
            let square_within_reach = Bounds::around([eye]).grown(0.7 * reach).corners();
            let mut is_enclosed = true;
            for side in sides(&square_within_reach) {
                is_enclosed = is_enclosed && self.parts_in_sight(eye, side, budget)?.is_empty();
            }
            if is_enclosed {
                return Ok(None);
            }
        }
    }

    /// The closest point that `eye` sees of an edge that has the allowed area on its left.
    fn closest_in_sight(self, eye: Point, [a, b]: [Point; 2], budget: &mut Budget) -> Result<Option<Point>, Exhausted> {
        let faces_eye = orient(a, b, eye).is_lt();
        if !faces_eye {
            return Ok(None);
        }
        let closest = eye.fraction_along(a, b);
        let points = self.parts_in_sight(eye, [a, b], budget)?.into_iter();
        let points = points.map(|part| a + (b - a) * closest.clamp(part.start, part.end));
        Ok(points.min_by(|one, other| eye.distance_squared(*one).total_cmp(&eye.distance_squared(*other))))
    }

    /// The parts of `segment` that lie in no wall's shadow, as fractions of its length.
    fn parts_in_sight(
        self,
        eye: Point,
        segment: [Point; 2],
        budget: &mut Budget,
    ) -> Result<Vec<Range<f64>>, Exhausted> {
        let (mut parts, mut steps) = (Vec::from([Range { start: 0.0, end: 1.0 }]), 0);
        self.any_near(eye, segment, budget, |wall| {
            if let Some(shadow) = shadow(eye, wall, segment) {
                steps += parts.len();
                let outside_shadow =
                    |part: &Range<f64>| [part.start..part.end.min(shadow.start), part.start.max(shadow.end)..part.end];
                parts = parts.iter().flat_map(outside_shadow).filter(|part| !part.is_empty()).collect();
            }
            parts.is_empty()
        })?;
        budget.spend(steps)?;
        Ok(parts)
    }

    /// Whether `test` passes any wall that may reach into the triangle between `eye` and `segment`.
    fn any_near(
        self,
        eye: Point,
        [a, b]: [Point; 2],
        budget: &mut Budget,
        mut test: impl FnMut([Point; 2]) -> bool,
    ) -> Result<bool, Exhausted> {
        let view = Bounds::around([eye, a, b]);
        let [right, left] = if orient(eye, a, b).is_ge() { [a, b] } else { [b, a] };
        let is_in_view = |bounds: &Bounds| {
            bounds.intersects(view)
                && bounds.corners().iter().any(|&corner| orient(eye, right, corner).is_ge())
                && bounds.corners().iter().any(|&corner| orient(eye, left, corner).is_le())
        };
        budget.spend(self.obstacles.len())?;
        for obstacle in self.obstacles.iter().filter(|obstacle| obstacle.bounds().intersects(view)) {
            // A point that is inside an obstacle has to get out of it.
            if obstacle.locate(eye) != Location::Interior
                && Boundary::from(obstacle.edges_within(budget)?).any_edge(is_in_view, &mut test, budget)?
            {
                return Ok(true);
            }
        }
        self.boundary.any_edge(is_in_view, test, budget)
    }
}

/// The part of the segment from `a` to `b` that `wall` hides from `eye`, as fractions of its length.
///
/// A shadow is where three half-planes meet. Two walls that share a vertex compute the same fraction for it, so no
/// light gets between them.
fn shadow(eye: Point, wall: [Point; 2], [a, b]: [Point; 2]) -> Option<Range<f64>> {
    let turn = orient(eye, wall[0], wall[1]);
    if turn.is_eq() {
        return None;
    }
    let [right, left] = if turn.is_gt() { wall } else { [wall[1], wall[0]] };
    let depths = |end: Point| {
        [(right - eye).cross(end - eye), -(left - eye).cross(end - eye), -(left - right).cross(end - right)]
    };
    let mut hidden: Range<f64> = 0.0..1.0;
    for (at_a, at_b) in depths(a).into_iter().zip(depths(b)) {
        match (at_a >= 0.0, at_b >= 0.0) {
            (true, true) => {}
            (false, false) => return None,
            (false, true) => hidden.start = hidden.start.max(at_a / (at_a - at_b)),
            (true, false) => hidden.end = hidden.end.min(at_a / (at_a - at_b)),
        }
    }
    (!hidden.is_empty()).then_some(hidden)
}
