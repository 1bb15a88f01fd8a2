//! A gap of exactly twice the margin, as a door of one tile is for a mover of one tile, stays open.

use std::ops::ControlFlow;

use super::{Outline, left_normal};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, EdgeIndex};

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
        if margin <= 16.0 * NARROWING * rounding {
            return Ok(None);
        }
        let index = EdgeIndex::within(self, budget)?;
        for [from, to] in self.edges() {
            let ((normal, _), mut steps) = (left_normal(to - from), 0);
            let across = Bounds::around([from, to].map(|end| end + normal * (2.0 * margin))).grown(4.0 * rounding);
            let faces_it = |other: u32| {
                steps += 4;
                let ends @ [start, end] = index.edge(other);
                let is_across = ends.iter().all(|&end| (normal.dot(end - from) - 2.0 * margin).abs() <= 4.0 * rounding);
                if is_across && (end - start).dot(to - from) < 0.0 {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            if index.tree().search(|bounds| bounds.intersects(across), faces_it).is_break() {
                return Ok(Some(margin - NARROWING * rounding));
            }
            budget.spend(8 + steps)?;
        }
        Ok(None)
    }
}
