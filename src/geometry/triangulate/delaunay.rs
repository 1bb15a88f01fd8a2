//! Makes a triangulation constrained Delaunay, by edge flips (Lawson, "Software for C1 Surface Interpolation", 1977).
//!
//! An inner edge is flipped while the vertex across it lies inside a triangle's circumcircle. That avoids thin
//! triangles, which slow down walks and searches. No answer's exactness depends on it.

use super::{NO_NEIGHBOUR, next_side, twins};
use crate::geometry::{Budget, Exhausted, Point};

/// Flipping is quadratic on a few shapes. It only improves triangles that are right already, so it may stop early.
const FLIPS_PER_TRIANGLE: usize = 16;
const EXTRA_FLIPS: usize = 1 << 21;

const STEPS_PER_TEST: usize = 2;

/// Over Shewchuk's bound on the rounding error of the in-circle determinant.
const RELATIVE_ERROR: f64 = 2e-15;

/// Determinants this small may have lost bits to underflow.
const ABSOLUTE_ERROR: f64 = 1e-250;

pub(super) fn improve(triangles: &mut [[u32; 3]], vertices: &[Point], budget: &mut Budget) -> Result<(), Exhausted> {
    let mut twins = twins(triangles);
    let mut flips_left = FLIPS_PER_TRIANGLE * triangles.len() + EXTRA_FLIPS;
    let corners = triangles.as_flattened_mut();
    let mut unchecked = Vec::new();

    for first in 0..corners.len() {
        // Each side is checked against earlier triangles only, so the part behind `first` is always Delaunay.
        let is_behind = |side: u32| (side as usize) < first - first % 3 + 3;
        unchecked.push(first);
        while let Some(side) = unchecked.pop() {
            let twin = twins[side];
            if twin == NO_NEIGHBOUR || !is_behind(twin) {
                continue;
            }
            budget.spend(STEPS_PER_TEST)?;
            let twin = twin as usize;
            let [after, twin_after] = [side, twin].map(next_side);
            let [before, twin_before] = [after, twin_after].map(next_side);
            let [a, b, c, d] = [side, after, before, twin_before].map(|corner| vertices[corners[corner] as usize]);
            if !is_surely_in_circle(a, b, c, d) {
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
            unchecked.extend([side, after, twin, twin_after]);
        }
    }
    Ok(())
}

/// Whether `d` is inside the circle through the counter-clockwise `a`, `b`, `c`, beyond any rounding error.
/// If so, the four make a convex shape, and the flip is safe.
fn is_surely_in_circle(a: Point, b: Point, c: Point, d: Point) -> bool {
    let [a, b, c] = [a - d, b - d, c - d];
    let (mut determinant, mut size) = (0.0, 0.0);
    for [p, q, r] in [[a, b, c], [b, c, a], [c, a, b]] {
        determinant += p.dot(p) * q.cross(r);
        size += p.dot(p) * ((q.x * r.y).abs() + (q.y * r.x).abs());
    }
    determinant > RELATIVE_ERROR * size + ABSOLUTE_ERROR
}
