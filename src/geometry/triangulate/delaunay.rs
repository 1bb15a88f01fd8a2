//! Makes a triangulation constrained Delaunay, by edge flips (Lawson, "Software for C1 Surface Interpolation", 1977).
//!
//! An inner edge is flipped while the vertex across it lies inside a triangle's circumcircle. That avoids thin
//! triangles, which slow down walks and searches. No answer's exactness depends on it.

use super::{NO_NEIGHBOUR, next_side, previous_side, twins};
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;

/// Flipping is quadratic on a few shapes. It only improves triangles that are right already, so it may stop early.
const FLIPS_PER_TRIANGLE: usize = 16;
const EXTRA_FLIPS: usize = 1 << 21;

const STEPS_PER_TEST: usize = 2;

/// Over Shewchuk's bound on the rounding error of the in-circle determinant.
const RELATIVE_ERROR: f64 = 2e-15;

/// Determinants this small may have lost bits to underflow.
const ABSOLUTE_ERROR: f64 = 1e-250;

pub(super) fn improve(triangles: &mut [[u32; 3]], vertices: &[Point], budget: &mut Budget) -> Result<(), Exhausted> {
    let most = FLIPS_PER_TRIANGLE * triangles.len() + EXTRA_FLIPS;
    flip(triangles, vertices, is_surely_in_circle, most, budget)
}

/// Flips edges for as long as any `needs_flip`, or until no flips are left.
pub(super) fn flip(
    triangles: &mut [[u32; 3]],
    vertices: &[Point],
    needs_flip: impl Fn(Point, Point, Point, Point) -> bool,
    mut flips_left: usize,
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    let mut twins = twins(triangles);
    let corners = triangles.as_flattened_mut();
    let mut unchecked = Vec::with_capacity(32);

    for first in 0..corners.len() {
        // Each side is checked against earlier triangles only, so the part behind `first` is always Delaunay.
        let end_of_triangle = first - first % 3 + 3;
        unchecked.push(first);
        while let Some(side) = unchecked.pop() {
            let twin = twins[side] as usize;
            // This is also true of `NO_NEIGHBOUR`.
            if twin >= end_of_triangle {
                continue;
            }
            budget.spend(STEPS_PER_TEST)?;
            let (after, twin_after) = (next_side(side), next_side(twin));
            let (before, twin_before) = (previous_side(side), previous_side(twin));
            let start = |side: usize| vertices[corners[side] as usize];
            if !needs_flip(start(side), start(after), start(before), start(twin_before)) {
                continue;
            }
            if flips_left == 0 {
                return Ok(());
            }
            flips_left -= 1;

            (corners[side], corners[twin]) = (corners[twin_before], corners[before]);
            for (new, old) in [(side, twins[twin_before]), (twin, twins[before]), (before, twin_before as u32)] {
                twins[new] = old;
                if old != NO_NEIGHBOUR {
                    twins[old as usize] = new as u32;
                }
            }
            unchecked.extend_from_slice(&[side, after, twin, twin_after]);
        }
    }
    Ok(())
}

/// Whether `d` is inside the circle through the counter-clockwise `a`, `b`, `c`, beyond any rounding error.
/// If so, the four make a convex shape, and the flip is safe.
pub(in crate::geometry) fn is_surely_in_circle(a: Point, b: Point, c: Point, d: Point) -> bool {
    in_circle_if_sure(a, b, c, d) == Some(true)
}

/// `None` if it is too close to the circle to tell.
#[inline]
pub(super) fn in_circle_if_sure(a: Point, b: Point, c: Point, d: Point) -> Option<bool> {
    let [a, b, c] = [a - d, b - d, c - d];
    let determinant = a.dot(a) * b.cross(c) + b.dot(b) * c.cross(a) + c.dot(c) * a.cross(b);
    let size_of_term = |p: Point, q: Point, r: Point| p.dot(p) * ((q.x * r.y).abs() + (q.y * r.x).abs());
    let size = size_of_term(a, b, c) + size_of_term(b, c, a) + size_of_term(c, a, b);
    (determinant.abs() > RELATIVE_ERROR * size + ABSOLUTE_ERROR).then_some(determinant > 0.0)
}
