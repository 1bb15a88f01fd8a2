//! Rounding a point that is in a region, or within rounding of it, so that the result passes `contains`.

use crate::budget::{Budget, Exhausted};
use crate::geometry::patched_region::PatchedRegion;
use crate::geometry::{Bounds, Point, Precision, Region};

/// Steps to the representable points around one, nearest first. Two steps each way clear any straight boundary,
/// whichever way a float is read.
#[rustfmt::skip]
const NEIGHBOURS: [(i8, i8); 24] = [
    (1, 0), (-1, 0), (0, 1), (0, -1),
    (1, 1), (-1, -1), (1, -1), (-1, 1),
    (2, 0), (-2, 0), (0, 2), (0, -2),
    (2, 1), (-2, -1), (2, -1), (-2, 1), (1, 2), (-1, -2), (1, -2), (-1, 2),
    (2, 2), (-2, -2), (2, -2), (-2, 2),
];

/// A test of a candidate.
pub(crate) trait Accept: FnMut(Point, &mut Budget) -> Result<bool, Exhausted> {}

impl<F: FnMut(Point, &mut Budget) -> Result<bool, Exhausted>> Accept for F {}

/// Looks for points of one precision, in ground that lies within some bounds.
#[derive(Clone, Copy)]
pub(crate) struct Rounder {
    /// The error of a point that is computed from the ground's vertices.
    least_step: f64,
    precision: Precision,
}

impl Rounder {
    pub fn new(bounds: Bounds, precision: Precision) -> Self {
        Self { least_step: gap_above(bounds.magnitude(), Precision::F64), precision }
    }

    /// On each axis, the least move of `point` that is larger than both rounding and the error of having been computed.
    pub fn step(self, point: Point) -> Point {
        let step = |axis: f64| gap_above(axis.abs(), self.precision).max(self.least_step);
        Point::new(step(point.x), step(point.y))
    }

    /// A point that passes `accept`, beside `point` or else toward the middle of the triangle that it is in or next to.
    #[inline]
    pub fn round(
        self,
        point: Point,
        triangle: [Point; 3],
        budget: &mut Budget,
        mut accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        match self.nudge(point, budget, &mut accept)? {
            None => self.toward_middle(triangle, point, budget, &mut accept),
            found => Ok(found),
        }
    }

    /// A point that passes `accept`, no more than a rounding error from `point`.
    #[inline]
    pub fn nudge(self, point: Point, budget: &mut Budget, mut accept: impl Accept) -> Result<Option<Point>, Exhausted> {
        let rounded = self.precision.round(point);
        if accept(rounded, budget)? {
            return Ok(Some(rounded));
        }
        let step = self.step(rounded);
        for (across, up) in NEIGHBOURS {
            let candidate =
                self.precision.round(rounded + Point::new(step.x * f64::from(across), step.y * f64::from(up)));
            if accept(candidate, budget)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Goes from `point` to the triangle's centre in doubling steps, then tries its vertices.
    fn toward_middle(
        self,
        mut vertices: [Point; 3],
        point: Point,
        budget: &mut Budget,
        accept: &mut impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        let [a, b, c] = vertices;
        let centre = a + (b - a + (c - a)) * (1.0 / 3.0);
        let step = self.step(point);
        let first = (step.x.min(step.y) / point.distance(centre)).max(f64::EPSILON);
        let fractions = std::iter::successors(Some(first), |fraction| Some(fraction * 2.0));
        let inward = fractions.take_while(|&fraction| fraction < 1.0).map(|part| point + (centre - point) * part);
        vertices.sort_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        let mut first_of = |candidates: &mut dyn Iterator<Item = Point>| {
            for candidate in candidates.map(|candidate| self.precision.round(candidate)) {
                if accept(candidate, budget)? {
                    return Ok(Some(candidate));
                }
            }
            Ok(None)
        };
        let found = [first_of(&mut inward.chain([centre]))?, first_of(&mut vertices.into_iter())?];
        Ok(found.into_iter().flatten().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))))
    }
}

impl Region {
    /// See [`Rounder::step`].
    pub(crate) fn rounding_step(&self, point: Point, precision: Precision) -> Point {
        Rounder::new(self.bounds(), precision).step(point)
    }
}

impl PatchedRegion<'_> {
    /// A point of `precision` close to `point` that is inside, and that passes `accept`.
    ///
    /// `known_triangle` is the triangle that `point` is in or next to, if the caller knows.
    pub fn round_inward(
        self,
        point: Point,
        known_triangle: Option<u32>,
        precision: Precision,
        budget: &mut Budget,
        mut accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        let rounder = Rounder::new(self.base.bounds(), precision);
        let mut accept =
            |point, budget: &mut Budget| Ok(self.contains_as(point, precision, budget)? && accept(point, budget)?);
        if let Some(found) = rounder.nudge(point, budget, &mut accept)? {
            return Ok(Some(found));
        }
        // No neighbouring point is inside, as in a sharp corner. There is more room toward the middle of the triangle.
        let triangle = if known_triangle.is_some() { known_triangle } else { self.triangle_near(point, budget)? };
        let Some(triangle) = triangle else { return Ok(None) };
        if let Some(found) = rounder.toward_middle(self.vertices(triangle), point, budget, &mut accept)? {
            return Ok(Some(found));
        }
        // The triangle is too thin to hold any point, so take the nearest point that any other holds.
        let mut point_in = |triangle: u32, budget: &mut Budget| {
            let closest = point.closest_on_sides(self.vertices(triangle));
            rounder.toward_middle(self.vertices(triangle), closest, budget, &mut accept)
        };
        self.nearest_triangle(point, budget, &mut point_in)?.map_or(Ok(None), |triangle| point_in(triangle, budget))
    }
}

/// The distance from `size` to the next number of that precision.
fn gap_above(size: f64, precision: Precision) -> f64 {
    match precision {
        Precision::F64 => size.next_up() - size,
        Precision::F32 => f64::from((size as f32).next_up() - size as f32),
    }
}
