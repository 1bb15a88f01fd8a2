//! The affine maps of the plane that carry an object from its own coordinates to its level's.

use std::ops::Mul;

use crate::geometry::Point;
use crate::zone::direction;

/// Where the two unit vectors and the origin go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub x: Point,
    pub y: Point,
    pub origin: Point,
}

impl Affine {
    pub const IDENTITY: Self = Self::shift(Point::new(0.0, 0.0));

    pub const fn shift(origin: Point) -> Self {
        Self { x: Point::new(1.0, 0.0), y: Point::new(0.0, 1.0), origin }
    }

    pub const fn scale(factors: Point) -> Self {
        Self { x: Point::new(factors.x, 0.0), y: Point::new(0.0, factors.y), origin: Point::new(0.0, 0.0) }
    }

    /// Swaps the axes if `transpose`, then mirrors along each axis that is to be flipped, as tile maps do.
    pub fn flip(transpose: bool, flip_x: bool, flip_y: bool) -> Self {
        let sign = |flip| if flip { -1.0 } else { 1.0 };
        let mirror = Self::scale(Point::new(sign(flip_x), sign(flip_y)));
        if transpose { Self { x: mirror.y, y: mirror.x, ..mirror } } else { mirror }
    }

    /// Turns x toward y, exactly at multiples of 90 degrees.
    pub fn turn_degrees(degrees: f64) -> Self {
        let x = direction(degrees);
        Self { x, y: Point::new(-x.y, x.x), origin: Point::default() }
    }

    pub fn apply(&self, point: Point) -> Point {
        self.apply_to_vector(point) + self.origin
    }

    pub fn apply_to_vector(&self, vector: Point) -> Point {
        self.x * vector.x + self.y * vector.y
    }

    /// Whether it turns counter-clockwise rings into clockwise ones.
    pub fn mirrors(&self) -> bool {
        self.x.cross(self.y) < 0.0
    }

    /// The factor by which every length grows, if the map keeps circles round.
    pub fn uniform_scale(&self) -> Option<f64> {
        let (x, y) = (self.x.dot(self.x), self.y.dot(self.y));
        let tolerance = x * 1e-12;
        ((x - y).abs() <= tolerance && self.x.dot(self.y).abs() <= tolerance).then(|| x.sqrt())
    }
}

impl Mul for Affine {
    type Output = Self;

    /// `inner` first, then `self`.
    fn mul(self, inner: Self) -> Self {
        Self { x: self.apply_to_vector(inner.x), y: self.apply_to_vector(inner.y), origin: self.apply(inner.origin) }
    }
}
