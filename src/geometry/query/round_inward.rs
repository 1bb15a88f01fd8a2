//! Rounding a point that is in a region, or within rounding of it, so that the result passes `contains`.

use crate::budget::{Budget, Exhausted};
use crate::geometry::patched_region::PatchedRegion;
use crate::geometry::{Point, Precision, Region};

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

/// Steps of budget for writing a point's floats as decimals and reading them back.
const READING_COST: usize = 16;

/// The caller's own test of a candidate that is known to be inside.
pub(crate) trait Accept: FnMut(Point, &mut Budget) -> Result<bool, Exhausted> {}

impl<F: FnMut(Point, &mut Budget) -> Result<bool, Exhausted>> Accept for F {}

impl Region {
    /// On each axis, the least move of `point` that is larger than both rounding and the error of having been computed
    /// from the region's vertices.
    pub(crate) fn rounding_step(&self, point: Point, precision: Precision) -> Point {
        let least = gap_above(self.bounds().magnitude(), Precision::F64);
        Point::new(gap_above(point.x.abs(), precision).max(least), gap_above(point.y.abs(), precision).max(least))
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
        if let Some(found) = self.nudge_inward(point, precision, budget, &mut accept)? {
            return Ok(Some(found));
        }
        // No neighbouring point is inside, as in a sharp corner. There is more room toward the middle of the triangle.
        let triangle = if known_triangle.is_some() { known_triangle } else { self.triangle_near(point, budget)? };
        let Some(triangle) = triangle else { return Ok(None) };
        if let Some(found) = self.point_in_triangle(triangle, point, precision, budget, &mut accept)? {
            return Ok(Some(found));
        }
        // The triangle is too thin to hold any point, so take the nearest point that any other holds.
        let mut point_in = |triangle: u32, budget: &mut Budget| {
            let closest = point.closest_on_sides(self.vertices(triangle));
            self.point_in_triangle(triangle, closest, precision, budget, &mut accept)
        };
        self.nearest_triangle(point, budget, &mut point_in)?.map_or(Ok(None), |triangle| point_in(triangle, budget))
    }

    /// Like [`Self::round_inward`], but gives up rather than move the point by more than a rounding error.
    pub fn nudge_inward(
        self,
        point: Point,
        precision: Precision,
        budget: &mut Budget,
        mut accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        let rounded = precision.round(point);
        if self.is_acceptable(rounded, precision, budget, &mut accept)? {
            return Ok(Some(rounded));
        }
        let step = self.base.rounding_step(rounded, precision);
        for (across, up) in NEIGHBOURS {
            let candidate = precision.round(rounded + Point::new(step.x * f64::from(across), step.y * f64::from(up)));
            if self.is_acceptable(candidate, precision, budget, &mut accept)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Goes from `point` to the triangle's centre in doubling steps, then tries its vertices.
    fn point_in_triangle(
        self,
        triangle: u32,
        point: Point,
        precision: Precision,
        budget: &mut Budget,
        accept: &mut impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        let mut vertices = self.vertices(triangle);
        let [a, b, c] = vertices;
        let centre = a + (b - a + (c - a)) * (1.0 / 3.0);
        let step = self.base.rounding_step(point, precision);
        let first = (step.x.min(step.y) / point.distance(centre)).max(f64::EPSILON);
        let fractions = std::iter::successors(Some(first), |fraction| Some(fraction * 2.0));
        let inward = fractions.take_while(|&fraction| fraction < 1.0).map(|part| point + (centre - point) * part);
        vertices.sort_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));

        let mut first_of = |candidates: &mut dyn Iterator<Item = Point>| {
            for candidate in candidates.map(|candidate| precision.round(candidate)) {
                if self.is_acceptable(candidate, precision, budget, accept)? {
                    return Ok(Some(candidate));
                }
            }
            Ok(None)
        };
        let found = [first_of(&mut inward.chain([centre]))?, first_of(&mut vertices.into_iter())?];
        Ok(found.into_iter().flatten().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))))
    }

    fn is_acceptable(
        self,
        candidate: Point,
        precision: Precision,
        budget: &mut Budget,
        accept: &mut impl Accept,
    ) -> Result<bool, Exhausted> {
        budget.spend(self.base.locate_cost() + if precision == Precision::F32 { READING_COST } else { 0 })?;
        Ok(self.contains_as(candidate, precision, budget)? && accept(candidate, budget)?)
    }
}

/// The distance from `size` to the next number of that precision.
fn gap_above(size: f64, precision: Precision) -> f64 {
    match precision {
        Precision::F64 => size.next_up() - size,
        Precision::F32 => f64::from((size as f32).next_up() - size as f32),
    }
}
