//! Counts where rings cross, so that a shape can be refused before it is cut into millions of pieces.

use super::error::OutlineError;
use super::layers::Layers;
use super::rings::sides;
use super::tally::Tally;
use crate::budget::Budget;
use crate::geometry::{Bounds, BoxTree, Point, orient};

/// Edges graze if they run side by side, closer than this fraction of their length.
const GRAZING: f64 = 1.0 / (1 << 20) as f64;

/// An edge that grazes this many others is in a braid.
const BRAID: usize = 3;

/// In a braid, each piece of an edge is compared with those of every other.
const STEPS_PER_BRAIDED_PAIR: usize = 600;

pub(super) struct Crossings {
    pub tally: Tally,
    /// Whether several edges lie along one line but for rounding, as the sides of overlapping boxes that are turned do.
    pub has_braid: bool,
}

/// The true crossings. A vertex in the middle of another edge is none, but counts toward `limit`,
/// since it cuts that edge all the same.
pub(super) fn count_crossings(layers: Layers, limit: usize, budget: &mut Budget) -> Result<Crossings, OutlineError> {
    let edges: Vec<[Point; 2]> =
        layers.into_iter().flatten().flat_map(|ring| sides(ring)).filter(|[a, b]| a != b).collect();
    let boxes: Vec<Bounds> = edges.iter().map(|&edge| Bounds::around(edge)).collect();
    let tree = BoxTree::new(&boxes);
    let mut crossings = Tally::default();
    let (mut touches, mut has_braid) = (0, false);

    for (index, (&[a, b], bounds)) in edges.iter().zip(&boxes).enumerate() {
        let (mut steps, mut grazed) = (0, 0);
        let keep = |other: &Bounds| {
            steps += 2;
            other.intersects(*bounds)
        };
        tree.for_each(keep, |other| {
            let [c, d] = edges[other as usize];
            let [side_c, side_d] = [c, d].map(|end| orient(a, b, end));
            grazed += usize::from((side_c.is_ne() || side_d.is_ne()) && grazes([a, b], [c, d]));
            if side_c.is_eq() {
                touches += usize::from(c != a && c != b && bounds.contains(c));
            } else if other as usize > index && side_d == side_c.reverse() {
                let side_a = orient(c, d, a);
                if side_a.is_ne() && orient(c, d, b) == side_a.reverse() {
                    let fraction = (c - a).cross(d - c) / (b - a).cross(d - c);
                    crossings.add(if (0.0..=1.0).contains(&fraction) { a + (b - a) * fraction } else { a });
                }
            }
        });
        if crossings.count + touches > limit {
            return Err(OutlineError::TooManyCrossings);
        }
        has_braid |= grazed >= BRAID;
        budget.spend(
            steps + if grazed >= BRAID { grazed.saturating_pow(2).saturating_mul(STEPS_PER_BRAIDED_PAIR) } else { 0 },
        )?;
    }
    Ok(Crossings { tally: crossings, has_braid })
}

fn grazes([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let along = b - a;
    let slack = GRAZING * along.dot(along);
    if along.cross(c - a).abs().max(along.cross(d - a).abs()) > slack {
        return false;
    }
    let [first, second] = [c, d].map(|end| along.dot(end - a).clamp(0.0, along.dot(along)));
    (first - second).abs() > slack
}
