//! The affine maps of space that carry a 3D object from its own coordinates to its level's. Height is along y.

use std::ops::Mul;

use crate::geometry::Point;

/// `x`, `y` and `z`.
pub type Vector = [f64; 3];

/// Where the three unit vectors and the origin go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine3 {
    pub axes: [Vector; 3],
    pub origin: Vector,
}

impl Affine3 {
    pub const IDENTITY: Self = Self::scale([1.0; 3]);

    pub const fn scale([x, y, z]: Vector) -> Self {
        Self { axes: [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]], origin: [0.0; 3] }
    }

    pub const fn shift(origin: Vector) -> Self {
        Self { origin, ..Self::IDENTITY }
    }

    /// The rotation of a quaternion.
    pub fn rotation([x, y, z, w]: [f64; 4]) -> Self {
        // Dividing by the norm undoes the rounding of a written quaternion.
        let norm = x * x + y * y + z * z + w * w;
        let twice = |product: f64| if norm == 0.0 { 0.0 } else { 2.0 * product / norm };
        let axes = [
            [1.0 - twice(y * y + z * z), twice(x * y + z * w), twice(x * z - y * w)],
            [twice(x * y - z * w), 1.0 - twice(x * x + z * z), twice(y * z + x * w)],
            [twice(x * z + y * w), twice(y * z - x * w), 1.0 - twice(x * x + y * y)],
        ];
        Self { axes, origin: [0.0; 3] }
    }

    pub fn apply(&self, point: Vector) -> Vector {
        let moved = self.apply_to_vector(point);
        [0, 1, 2].map(|axis| self.origin[axis] + moved[axis])
    }

    fn apply_to_vector(&self, [x, y, z]: Vector) -> Vector {
        let [a, b, c] = self.axes;
        [0, 1, 2].map(|axis| a[axis] * x + b[axis] * y + c[axis] * z)
    }
}

impl Mul for Affine3 {
    type Output = Self;

    /// `inner` first, then `self`.
    fn mul(self, inner: Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.apply_to_vector(axis)), origin: self.apply(inner.origin) }
    }
}

pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub fn difference(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

/// The point on the ground under a point in space.
pub fn on_ground([x, _, z]: Vector) -> Point {
    Point::new(x, z)
}

/// Whether every coordinate is a number that a zone may have.
pub fn is_in_range(point: &Vector) -> bool {
    point.iter().all(|coordinate| coordinate.abs() <= Point::MAX_COORDINATE)
}
