//! Whether shapes meet, by loops over every vertex and edge in whole numbers. It shares no code with what it checks.

use num_bigint::BigInt;
use num_traits::{Float, Signed, Zero};

use crate::geometry::tests::oracle::{locate, winding};
use crate::geometry::{Outline, Point};

type Vector = [BigInt; 2];

/// `values`, all multiplied by one power of two that makes them whole.
fn whole<const N: usize>(values: [f64; N]) -> [BigInt; N] {
    let parts = values.map(Float::integer_decode);
    let least = parts.iter().filter(|part| part.0 != 0).map(|part| part.1).min().unwrap_or(0);
    parts.map(|(digits, exponent, sign)| (BigInt::from(digits) * sign) << (exponent - least).max(0))
}

fn dot(u: &Vector, v: &Vector) -> BigInt {
    &u[0] * &v[0] + &u[1] * &v[1]
}

fn cross(u: &Vector, v: &Vector) -> BigInt {
    &u[0] * &v[1] - &u[1] * &v[0]
}

/// Solves for the closest point `a + t (b - a)`, with `t` as a fraction, and measures to it.
pub fn is_near(point: Point, [a, b]: [Point; 2], distance: f64) -> bool {
    let [x, y, ax, ay, bx, by, distance] = whole([point.x, point.y, a.x, a.y, b.x, b.y, distance]);
    let (offset, along) = ([x - &ax, y - &ay], [bx - ax, by - ay]);
    let denominator = dot(&along, &along).max(1.into());
    let numerator = dot(&offset, &along).clamp(BigInt::zero(), denominator.clone());
    let gap = [0, 1].map(|axis| &offset[axis] * &denominator - &along[axis] * &numerator);
    dot(&gap, &gap) <= (distance * denominator).pow(2)
}

/// Solves for the crossing of the two lines by Cramer's rule. Parallel segments never cross.
fn segments_cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let [ax, ay, bx, by, cx, cy, dx, dy] = whole([a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y]);
    let (one, other, between) = ([bx - &ax, by - &ay], [dx - &cx, dy - &cy], [cx - ax, cy - ay]);
    let determinant = cross(&one, &other);
    let is_fraction = |top: BigInt| !(&top * &determinant).is_negative() && top.abs() <= determinant.abs();
    !determinant.is_zero() && is_fraction(cross(&between, &other)) && is_fraction(cross(&between, &one))
}

fn are_near(one: [Point; 2], other: [Point; 2], distance: f64) -> bool {
    // Only to save time, and with room to spare.
    let span =
        |ends: [Point; 2], axis: fn(Point) -> f64| (axis(ends[0]).min(axis(ends[1])), axis(ends[0]).max(axis(ends[1])));
    let are_apart = |axis: fn(Point) -> f64| {
        let ((low, high), (other_low, other_high)) = (span(one, axis), span(other, axis));
        (low - other_high).max(other_low - high) > 2.0 * distance
    };
    if are_apart(|point| point.x) || are_apart(|point| point.y) {
        return false;
    }
    segments_cross(one, other)
        || one.iter().any(|&end| is_near(end, other, distance))
        || other.iter().any(|&end| is_near(end, one, distance))
}

pub fn meets_capsule(outline: &Outline, ends: [Point; 2], radius: f64) -> bool {
    locate(outline, ends[1]).is_inside() || outline.edges().any(|edge| are_near(ends, edge, radius))
}

pub fn meets_polygon(outline: &Outline, ring: &[Point]) -> bool {
    let mut sides = (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]);
    sides.any(|side| outline.edges().any(|edge| are_near(side, edge, 0.0)))
        || locate(outline, ring[ring.len() - 1]).is_inside()
        || outline.rings().any(|zone_ring| winding(ring, zone_ring.points[1]) != Some(0))
}
