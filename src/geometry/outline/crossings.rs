//! Counts where rings cross, so that a shape can be refused before it is cut into millions of pieces.

use std::ops::ControlFlow;

use super::error::OutlineError;
use super::layers::Layers;
use super::rings::sides;
use super::tally::Tally;
use crate::budget::Budget;
use crate::geometry::{Bounds, BoxTree, Point, orient};

/// The true crossings. A vertex in the middle of another edge is none, but counts toward `limit`,
/// since it cuts that edge all the same.
pub(super) fn count_crossings(layers: Layers, limit: usize, budget: &mut Budget) -> Result<Tally, OutlineError> {
    let edges: Vec<[Point; 2]> =
        layers.into_iter().flatten().flat_map(|ring| sides(ring)).filter(|[a, b]| a != b).collect();
    let boxes: Vec<Bounds> = edges.iter().map(|&edge| Bounds::around(edge)).collect();
    let tree = BoxTree::new(&boxes);
    let mut crossings = Tally::default();
    let mut touches = 0;

    for (index, (&[a, b], bounds)) in edges.iter().zip(&boxes).enumerate() {
        let mut steps = 0;
        let keep = |other: &Bounds| {
            steps += 2;
            other.intersects(*bounds)
        };
        let _ = tree.search(keep, |other| {
            let [c, d] = edges[other as usize];
            let [side_c, side_d] = [c, d].map(|end| orient(a, b, end));
            if side_c.is_eq() {
                touches += usize::from(c != a && c != b && bounds.contains(c));
            } else if other as usize > index && side_d == side_c.reverse() {
                let side_a = orient(c, d, a);
                if side_a.is_ne() && orient(c, d, b) == side_a.reverse() {
                    let fraction = (c - a).cross(d - c) / (b - a).cross(d - c);
                    crossings.add(if (0.0..=1.0).contains(&fraction) { a + (b - a) * fraction } else { a });
                }
            }
            ControlFlow::<()>::Continue(())
        });
        if crossings.count + touches > limit {
            return Err(OutlineError::TooManyCrossings);
        }
        budget.spend(steps)?;
    }
    Ok(crossings)
}
