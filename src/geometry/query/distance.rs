//! How far a point is from a region, computed so that regions can be ranked by it.
//!
//! A region is never reported nearer than its box, so a search may skip boxes. Regions that share their nearest edge
//! are reported equally near, so the caller's rule for ties decides between them.

use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::{SMALLEST_SQUARABLE, sides_touching};
use crate::geometry::index::edge_index::{MAX_EDGES_TO_SCAN, STEPS_PER_DESCENT};
use crate::geometry::patched_region::PatchedRegion;
use crate::geometry::{Bounds, Point, Precision, Region};

/// The closest point of a region to a given one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Closest {
    /// It may be outside the region by a rounding error: see [`Region::moved_inside`].
    pub point: Point,
    /// Zero exactly when the region contains the given point.
    pub distance: f64,
}

impl Closest {
    /// A distance within which a search for boxes finds every region that is reported no farther than `distance`.
    #[inline]
    pub fn search_radius(distance: f64) -> f64 {
        distance * (1.0 + 4.0 * f64::EPSILON) + SMALLEST_SQUARABLE
    }
}

impl Region {
    /// The closest point to `point`, if it is no farther than `within`.
    pub(crate) fn closest(&self, point: Point, within: f64, budget: &mut Budget) -> Result<Option<Closest>, Exhausted> {
        budget.spend(self.locate_cost())?;
        if self.contains(point) {
            return Ok(Some(Closest { point, distance: 0.0 }));
        }
        if within == 0.0 {
            return Ok(None);
        }
        let radius = Closest::search_radius(within);
        let on_boundary = if self.outline().vertices().len() <= MAX_EDGES_TO_SCAN {
            self.closest_of_all_edges(point, radius, budget)?
        } else {
            self.closest_of_indexed_edges(point, radius, budget)?
        };
        // The point is outside, though it may be so near that its distance rounds to zero.
        let measure =
            |closest: Point| Closest { point: closest, distance: closest.distance(point).max(f64::MIN_POSITIVE) };
        Ok(on_boundary.map(measure).filter(|closest| closest.distance <= within))
    }

    /// The point of `closest`, or one a rounding error away that passes `contains`.
    pub(crate) fn moved_inside(&self, closest: Closest, budget: &mut Budget) -> Result<Point, Exhausted> {
        if closest.distance == 0.0 {
            return Ok(closest.point);
        }
        let inside = PatchedRegion::from(self).round_inward(
            closest.point,
            None,
            Precision::F64,
            budget,
            |_, _: &mut Budget| Ok(true),
        )?;
        // A vertex is a double and is inside, so some point is always found.
        Ok(inside.unwrap_or(closest.point))
    }

    fn closest_of_all_edges(&self, point: Point, radius: f64, budget: &mut Budget) -> Result<Option<Point>, Exhausted> {
        budget.spend(self.outline().vertices().len())?;
        // The nearest vertex is cheap to find, and leaves few edges whose boxes are as near.
        let to_vertices = self.outline().vertices().iter().map(|vertex| vertex.distance_squared(point));
        let mut least = to_vertices.fold(radius * radius, |least, here| if here < least { here } else { least });
        let window = Bounds { min: point, max: point }.grown(Closest::search_radius(least.sqrt()));
        let mut found = None;
        for ring in self.outline().paths() {
            for edge in sides_touching(ring, window) {
                let closest = closest_on_edge(point, edge);
                if closest.distance_squared(point) <= least {
                    (found, least) = (Some(closest), closest.distance_squared(point));
                }
            }
        }
        Ok(found)
    }

    fn closest_of_indexed_edges(
        &self,
        point: Point,
        radius: f64,
        budget: &mut Budget,
    ) -> Result<Option<Point>, Exhausted> {
        let (edges, mut steps) = (self.edges_within(budget)?, STEPS_PER_DESCENT);
        let found = edges.tree().nearest(point, radius, |edge| {
            steps += 2;
            closest_on_edge(point, edges.edge(edge)).distance_squared(point)
        });
        budget.spend(steps)?;
        Ok(found.map(|(edge, _)| closest_on_edge(point, edges.edge(edge))))
    }
}

/// The closest point of an edge. In spite of rounding, it is in the edge's box, it is no farther than either end, and
/// it is the same whichever way the edge runs.
#[inline]
fn closest_on_edge(point: Point, [a, b]: [Point; 2]) -> Point {
    let bounds = Bounds::of_segment([a, b]);
    if a.x == b.x || a.y == b.y {
        return clamp(point, bounds);
    }
    let [left, right] = if a.x < b.x { [a, b] } else { [b, a] };
    let nearer = |one: Point, other: Point| {
        if other.distance_squared(point) < one.distance_squared(point) { other } else { one }
    };
    nearer(nearer(left, right), clamp(point.closest_on_segment(left, right), bounds))
}

/// The closest point of a box.
#[inline]
fn clamp(point: Point, Bounds { min, max }: Bounds) -> Point {
    let between = |value: f64, low: f64, high: f64| {
        let raised = if value > low { value } else { low };
        if raised < high { raised } else { high }
    };
    Point::new(between(point.x, min.x, max.x), between(point.y, min.y, max.y))
}
