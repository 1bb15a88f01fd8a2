//! The one constrained Delaunay triangulation of an outline, with ties broken by coordinates.
//!
//! No order of work shows in it, so it can be made from that of a similar outline, and still be the same to the last bit.

use super::{delaunay, in_canonical_order, slanted};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Outline, Point};

/// The exact in-circle test is so only while no product of four differences underflows.
const SMALLEST_SAFE: f64 = 1e-30;

/// Whether [`triangulate_uniquely`] can take `outline`.
pub(in crate::geometry) fn has_unique_triangles(outline: &Outline) -> bool {
    let is_safe = |value: f64| (value == 0.0) | (value.abs() >= SMALLEST_SAFE);
    outline.vertices().iter().all(|vertex| is_safe(vertex.x) & is_safe(vertex.y))
}

/// Counter-clockwise triangles, in the same canonical order as [`super::triangulate`] gives its own.
pub(in crate::geometry) fn triangulate_uniquely(
    outline: &Outline,
    budget: &mut Budget,
) -> Result<Vec<[u32; 3]>, Exhausted> {
    let mut triangles = slanted::sweep(outline, budget)?;
    delaunay::flip(&mut triangles, outline.vertices(), needs_flip, usize::MAX, budget)?;
    Ok(in_canonical_order(triangles))
}

/// Whether the edge from `a` to `b`, between the counter-clockwise triangle with `c` and the one with `d`, has to go.
///
/// Of four points on one circle, the last in sweep order counts as just outside that of the others.
#[inline]
pub(super) fn needs_flip(a: Point, b: Point, c: Point, d: Point) -> bool {
    delaunay::in_circle_if_sure(a, b, c, d).unwrap_or_else(|| needs_flip_exactly(a, b, c, d))
}

#[cold]
fn needs_flip_exactly(a: Point, b: Point, c: Point, d: Point) -> bool {
    let [p, q, r, s] = [a, b, c, d].map(|Point { x, y }| robust::Coord { x, y });
    let last = |one: Point, other: Point| std::cmp::max_by(one, other, |one, other| one.sweep_order(*other));
    let determinant = robust::incircle(p, q, r, s);
    determinant > 0.0 || (determinant == 0.0 && last(a, b).sweep_order(last(c, d)).is_gt())
}
