//! Recognises a ring that is valid as it was drawn, as nearly all are, in less time than the sweep takes.

use super::isolated::convex_turn;
use super::rings::{Outline, is_clockwise, sides, start_at_least_vertex};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point, orient};

/// Up to this many vertices, testing every pair of edges is quicker than the sweep.
const MAX_VERTICES_TO_PAIR: usize = 64;

/// The cost of testing one corner, and copying it.
const STEPS_PER_VERTEX: usize = 4;

/// The very outline that the sweep gives for `ring`, open or closed, if it is convex, or small and simple.
pub(super) fn outline_if_simple(ring: &[Point], budget: &mut Budget) -> Result<Option<Outline>, Exhausted> {
    let ring = match ring {
        [open @ .., last] if open.first() == Some(last) => open,
        _ => ring,
    };
    budget.spend(STEPS_PER_VERTEX * ring.len())?;
    if convex_turn(ring).is_none() {
        // A triangle that is not convex has no area.
        if !(4..=MAX_VERTICES_TO_PAIR).contains(&ring.len()) {
            return Ok(None);
        }
        budget.spend(ring.len() * ring.len() / 2)?;
        if meets_itself(ring) {
            return Ok(None);
        }
    }
    let mut vertices = ring.to_vec();
    start_at_least_vertex(&mut vertices);
    if is_clockwise(vertices[ring.len() - 1], vertices[0], vertices[1]) {
        vertices[1..].reverse();
    }
    Ok(Some(Outline { vertices, ends: vec![ring.len() as u32] }))
}

/// Whether two edges meet that are not neighbours. In a ring of four or more, a repeated point or a spike makes some meet.
fn meets_itself(ring: &[Point]) -> bool {
    let edges: Vec<_> = sides(ring).map(|edge| (edge, Bounds::around(edge))).collect();
    for (index, &(edge, bounds)) in edges.iter().enumerate().skip(2) {
        // The last edge is a neighbour of the first.
        let first = usize::from(index == edges.len() - 1);
        for &(other, other_bounds) in &edges[first..index - 1] {
            if bounds.intersects(other_bounds) && !is_on_one_side(edge, other) && !is_on_one_side(other, edge) {
                return true;
            }
        }
    }
    false
}

/// Whether both `ends` are strictly on the same side of the line through `a` and `b`.
fn is_on_one_side(ends: [Point; 2], [a, b]: [Point; 2]) -> bool {
    let side = orient(a, b, ends[0]);
    side.is_ne() && side == orient(a, b, ends[1])
}

#[cfg(test)]
mod tests {
    use super::super::layers::Rule;
    use super::super::trace::trace;
    use super::*;
    use crate::geometry::Seed;

    /// On so small a grid, most rings touch themselves or have a straight corner.
    #[test]
    fn a_ring_that_passes_has_the_sweeps_outline_and_no_flaw() {
        let (mut budget, mut passed) = (Budget::unlimited(), 0);
        for round in 0..20_000 {
            let rng = &mut Seed::from_text("simple").stream(round);
            let count = rng.below(8);
            let mut coordinate = || [-1.0, -0.0, 0.0, 1.0, 2.0, 3.0][rng.below(6)];
            let ring: Vec<_> = (0..count).map(|_| Point::new(coordinate(), coordinate())).collect();
            let Some(outline) = outline_if_simple(&ring, &mut budget).unwrap() else { continue };
            passed += 1;
            for rule in [Rule::NonZero, Rule::EvenOdd] {
                let traced = trace([&[&ring], &[]], rule, &mut budget).unwrap().unwrap();
                assert_eq!(format!("{outline:?}"), format!("{:?}", traced.outline), "{ring:?}");
                assert_eq!(traced.sign_changes.count + traced.cancelled.count + traced.redundant.count, 0, "{ring:?}");
            }
        }
        assert!(passed > 2000, "{passed}");
    }
}
