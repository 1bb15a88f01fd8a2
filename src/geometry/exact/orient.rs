//! The orientation predicate, which nearly every yes-or-no answer rests on.
//!
//! A floating-point filter answers most calls. The rest go to the adaptive arithmetic of Shewchuk, "Adaptive Precision
//! Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997), in the `robust` crate, or to big integers
//! where that could underflow.

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::geometry::Point;

/// Shewchuk's bound on the rounding error of the plain determinant, relative to its two products.
const RELATIVE_ERROR: f64 = 3.330_669_073_875_472e-16;

/// `robust` is exact only while no product underflows, which holds for coordinates above this size.
const SMALLEST_SAFE: f64 = 1e-120;

/// Where `c` lies from the line through `a` and `b`, exactly: `Greater` to the left, `Equal` on it.
#[inline]
pub(crate) fn orient(a: Point, b: Point, c: Point) -> Ordering {
    match approximate_orient(a, b, c) {
        (determinant, true) if determinant > 0.0 => Ordering::Greater,
        (_, true) => Ordering::Less,
        _ => exact_orient(a, b, c),
    }
}

/// Whether `point` is in a counter-clockwise triangle or on a side of it, exactly.
#[inline]
pub(crate) fn triangle_holds([a, b, c]: [Point; 3], point: Point) -> bool {
    orient(a, b, point).is_ge() && orient(b, c, point).is_ge() && orient(c, a, point).is_ge()
}

/// The plain determinant, and whether its sign is certain.
#[inline]
pub(crate) fn approximate_orient(a: Point, b: Point, c: Point) -> (f64, bool) {
    let left = (a.x - c.x) * (b.y - c.y);
    let right = (a.y - c.y) * (b.x - c.x);
    let determinant = left - right;
    (determinant, determinant.abs() > RELATIVE_ERROR * (left.abs() + right.abs()) + f64::MIN_POSITIVE)
}

/// Twice the signed area of a triangle, with the right sign even for a sliver.
pub(crate) fn doubled_area(a: Point, b: Point, c: Point) -> f64 {
    let [a, b, c] = [a, b, c].map(|Point { x, y }| robust::Coord { x, y });
    robust::orient2d(a, b, c)
}

#[cold]
fn exact_orient(a: Point, b: Point, c: Point) -> Ordering {
    // Both products have a factor of zero: two of the points are the same, or all are level or upright.
    if ((a.x == c.x) | (b.y == c.y)) & ((a.y == c.y) | (b.x == c.x)) {
        return Ordering::Equal;
    }
    let coordinates = [a.x, a.y, b.x, b.y, c.x, c.y];
    if coordinates.iter().all(|&value| value == 0.0 || value.abs() >= SMALLEST_SAFE) {
        return doubled_area(a, b, c).partial_cmp(&0.0).unwrap_or(Ordering::Equal);
    }
    let [ax, ay, bx, by, cx, cy] = coordinates.map(in_smallest_units);
    ((ax - &cx) * (by - &cy)).cmp(&((ay - cy) * (bx - cx)))
}

/// As [`orient`], exactly, for the point where a step from `start` to `end`, each with its height, is at the height
/// `level`. The step must rise.
pub(crate) fn orient_at_level(a: Point, b: Point, start: (Point, f64), end: (Point, f64), level: f64) -> Ordering {
    /// As [`SMALLEST_SAFE`], for products of three.
    const SMALLEST_SAFE_IN_SPACE: f64 = 1e-80;
    let corners = [(b, level), (a, level), start, end].map(|(Point { x, y }, z)| [x, y, z]);
    if corners.as_flattened().iter().all(|&value| value == 0.0 || value.abs() >= SMALLEST_SAFE_IN_SPACE) {
        let [b, a, start, end] = corners.map(|[x, y, z]| robust::Coord3D { x, y, z });
        return robust::orient3d(b, a, start, end).partial_cmp(&0.0).unwrap_or(Ordering::Equal);
    }
    let [b, a, start, end] = corners.map(|corner| corner.map(in_smallest_units));
    let side = |c: &[BigInt; 3]| (&a[0] - &c[0]) * (&b[1] - &c[1]) - (&a[1] - &c[1]) * (&b[0] - &c[0]);
    (side(&start) * (&end[2] - &a[2])).cmp(&(side(&end) * (&start[2] - &a[2])))
}

/// A double as a whole number of the smallest positive double.
pub(crate) fn in_smallest_units(value: f64) -> BigInt {
    let exponent = (value.to_bits() >> 52) & 0x7ff;
    let fraction = value.to_bits() & ((1 << 52) - 1);
    let size = if exponent == 0 { BigInt::from(fraction) } else { BigInt::from(fraction | 1 << 52) << (exponent - 1) };
    if value < 0.0 { -size } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_double_is_told_from_zero() {
        let (a, b) = (Point::new(-0.25, 0.0), Point::new(0.25, 0.0));
        assert_eq!(orient(a, b, Point::new(0.0, 5e-324)), Ordering::Greater);
        assert_eq!(orient(a, b, Point::new(0.0, -5e-324)), Ordering::Less);
        assert_eq!(orient(a, b, Point::new(5e-324, -0.0)), Ordering::Equal);
    }

    #[test]
    fn products_that_underflow_keep_their_sign() {
        let [a, b, c] = [(0.0, 0.0), (3e-200, 1e-200), (1e-200, 2e-200)].map(|(x, y)| Point::new(x, y));
        assert_eq!(orient(a, b, c), Ordering::Greater);
        assert_eq!(orient(b, a, c), Ordering::Less);
    }
}
