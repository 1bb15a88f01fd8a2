//! A point, or a vector, in the plane.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

/// A point in the plane, or the vector between two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The first axis.
    pub x: f64,
    /// The second axis.
    pub y: f64,
}

impl Point {
    /// The largest size of a coordinate. Below it, whole numbers are exact and no product overflows.
    pub const MAX_COORDINATE: f64 = 1e15;

    /// The point at `x`, `y`.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The straight-line distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        self.distance_squared(other).sqrt()
    }

    pub(crate) fn distance_squared(self, other: Self) -> f64 {
        (other - self).dot(other - self)
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// How far along the segment from `a` to `b`, from 0 to 1, its closest point to this one lies.
    pub(crate) fn fraction_along(self, a: Self, b: Self) -> f64 {
        let length_squared = a.distance_squared(b);
        if length_squared > 0.0 { ((self - a).dot(b - a) / length_squared).clamp(0.0, 1.0) + 0.0 } else { 0.0 }
    }

    /// The closest point of the segment from `a` to `b`, rounded.
    pub(crate) fn closest_on_segment(self, a: Self, b: Self) -> Self {
        a.toward(b, self.fraction_along(a, b))
    }

    /// The point at `fraction` of the way to `end`. From 1 on it is exactly `end`, which rounding could miss.
    #[inline]
    pub(crate) fn toward(self, end: Self, fraction: f64) -> Self {
        if fraction < 1.0 { self + (end - self) * fraction } else { end }
    }

    /// The closest point on the sides of a triangle, rounded.
    pub(crate) fn closest_on_sides(self, [a, b, c]: [Self; 3]) -> Self {
        [(b, c), (c, a)].into_iter().fold(self.closest_on_segment(a, b), |best, (from, to)| {
            let closest = self.closest_on_segment(from, to);
            if closest.distance_squared(self) < best.distance_squared(self) { closest } else { best }
        })
    }

    /// The counter-clockwise rectangle that reaches `reach` beyond the segment to `end`, on all four sides.
    pub(crate) fn strip_to(self, end: Self, reach: f64) -> [Self; 4] {
        let ahead = (end - self) * (reach / self.distance(end));
        let left = Self::new(-ahead.y, ahead.x);
        [self - ahead - left, end + ahead - left, end + ahead + left, self - ahead + left]
    }

    /// Orders by `x`, then `y`. The two zeros are equal, as they are to `==`.
    pub(crate) fn sweep_order(self, other: Self) -> Ordering {
        (self.x + 0.0).total_cmp(&(other.x + 0.0)).then((self.y + 0.0).total_cmp(&(other.y + 0.0)))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
