//! A second way to triangulate, for outlines on which edge flips stop short of Delaunay.
//!
//! Where vertices stand in long columns, as in a regular grid, the upright sweep fills each lane between them with fans
//! of slivers, which take a quadratic number of flips to undo. A slanted sweep meets the two walls of a lane in turns.

use std::cmp::Ordering;

use super::{delaunay, monotone};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::sweep_line::Events;
use crate::geometry::{Outline, Point};

/// Counter-clockwise triangles with no T-junctions, on the same vertices as [`super::triangulate`] uses.
pub(in crate::geometry) fn triangulate_slanted(
    outline: &Outline,
    budget: &mut Budget,
) -> Result<Vec<[u32; 3]>, Exhausted> {
    let mut triangles = sweep(outline, budget)?;
    delaunay::improve(&mut triangles, outline.vertices(), budget)?;
    Ok(triangles)
}

/// The triangles before any flip.
pub(super) fn sweep(outline: &Outline, budget: &mut Budget) -> Result<Vec<[u32; 3]>, Exhausted> {
    let events = Events::in_order(outline.vertices(), |point| 4.0 * point.x + point.y, slanted_order);
    monotone::triangulate(outline, events, budget)
}

/// Orders by `4x + y`, exactly, then by `y`.
fn slanted_order(a: Point, b: Point) -> Ordering {
    let key = |point: Point| (two_sum(4.0 * point.x, point.y), point.y);
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

/// The rounded sum, and exactly what the rounding lost (Knuth, "Seminumerical Algorithms", section 4.2.2).
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_in_sum = sum - a;
    (sum, (a - (sum - b_in_sum)) + (b - b_in_sum))
}
