//! A gap of exactly twice the margin, as a door of one tile is for a mover of one tile, stays open.

use super::{Outline, left_normal};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Boundary, Bounds, EdgeIndex, Point};

/// The margin is narrowed by this many rounding errors, which is more than an inset adds.
const NARROWING: f64 = 8.0;

impl Outline {
    /// If two of its straight walls face each other across twice `margin`, give or take `rounding`: the margin that leaves
    /// a way between them.
    pub(crate) fn margin_through_tight_gaps(
        &self,
        margin: f64,
        rounding: f64,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Exhausted> {
        narrowed_for(self.edges().collect(), [margin, rounding], budget)
    }

    /// The same, for a mover who is outside it.
    pub(super) fn margin_through_outer_gaps(
        &self,
        margin: f64,
        rounding: f64,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Exhausted> {
        narrowed_for(self.edges().map(|[from, to]| [to, from]).collect(), [margin, rounding], budget)
    }

    /// The margin to keep from `obstacles`: a little less than `margin`, if that leaves a way between two of them, or
    /// between one and `walls`, which keep the whole margin.
    pub(crate) fn margin_around<'a>(
        obstacles: impl Iterator<Item = &'a Self>,
        walls: Boundary,
        margin: f64,
        budget: &mut Budget,
    ) -> Result<f64, Exhausted> {
        let edges = Vec::from_iter(obstacles.flat_map(Self::edges).map(|[from, to]| [to, from]));
        let rounding = Bounds::around(edges.iter().map(|edge| edge[0])).union(walls.bounds()).rounding();
        if edges.is_empty() || margin <= 32.0 * NARROWING * rounding {
            return Ok(margin);
        }
        budget.spend(16 * edges.len())?;
        for others in [walls, (&EdgeIndex::of_edges(edges.clone())).into()] {
            if has_tight_gap(edges.iter().copied(), others, [margin, rounding], budget)? {
                return Ok(margin - 2.0 * NARROWING * rounding);
            }
        }
        Ok(margin)
    }
}

/// The narrower margin, if two of `edges` have a tight gap between them.
fn narrowed_for(
    edges: Vec<[Point; 2]>,
    [margin, rounding]: [f64; 2],
    budget: &mut Budget,
) -> Result<Option<f64>, Exhausted> {
    if margin <= 16.0 * NARROWING * rounding {
        return Ok(None);
    }
    budget.spend(16 * edges.len())?;
    let index = EdgeIndex::of_edges(edges.clone());
    let is_tight = has_tight_gap(edges.into_iter(), (&index).into(), [margin, rounding], budget)?;
    Ok(is_tight.then_some(margin - NARROWING * rounding))
}

/// Whether one of `edges` faces one of `others` across twice the margin. Each has the open ground on its left.
fn has_tight_gap(
    edges: impl Iterator<Item = [Point; 2]>,
    others: Boundary,
    [margin, rounding]: [f64; 2],
    budget: &mut Budget,
) -> Result<bool, Exhausted> {
    for [from, to] in edges {
        let (normal, _) = left_normal(to - from);
        let across = Bounds::around([from, to].map(|end| end + normal * (2.0 * margin))).grown(4.0 * rounding);
        let faces_it = |ends @ [start, end]: [Point; 2]| {
            let is_across = ends.iter().all(|&end| (normal.dot(end - from) - 2.0 * margin).abs() <= 4.0 * rounding);
            is_across && (end - start).dot(to - from) < 0.0
        };
        if others.any_edge(|bounds| bounds.intersects(across), faces_it, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}
