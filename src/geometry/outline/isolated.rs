//! Finds the convex rings that no other ring comes near, such as most trees of a forest.
//!
//! An overlay cannot cut such a ring. It either keeps it whole or drops it, which the winding number at one vertex
//! decides. So only the other rings need the sweep.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::layers::{Layers, Rule};
use super::rings::{Outline, sides, start_at_least_vertex};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::winding_across;
use crate::geometry::{Bounds, BoxTree, Point, orient};

/// With fewer rings, there is too little to gain.
const FEWEST_RINGS: usize = 8;

/// The search is given up past this much work, as among rings that are stacked on each other.
const MAX_STEPS_PER_VERTEX: usize = 64;
const STEPS_PER_VERTEX: usize = 4;

/// The rings of an overlay, sorted by whether they need the sweep.
pub(super) struct Separated<'a> {
    /// By layer.
    pub crowded: [Vec<&'a [Point]>; 2],
    /// The isolated rings that are boundary, each with the interior on its left.
    pub boundary: Vec<Vec<Point>>,
}

struct Input<'a> {
    points: &'a [Point],
    layer: usize,
    bounds: Bounds,
    /// Which way it turns, for as long as it may be isolated.
    turn: Option<Ordering>,
}

/// `None` if no ring is isolated, or if it would take too long to tell.
pub(super) fn separate<'a>(
    layers: Layers<'a>,
    rule: Rule,
    budget: &mut Budget,
) -> Result<Option<Separated<'a>>, Exhausted> {
    if layers[0].len() + layers[1].len() < FEWEST_RINGS {
        return Ok(None);
    }
    let input = |layer, points: &'a [Point]| Input {
        points,
        layer,
        bounds: Bounds::around(points.iter().copied()),
        turn: convex_turn(points),
    };
    let mut rings: Vec<_> =
        (0..2).flat_map(|layer| layers[layer].iter().map(move |points| input(layer, points))).collect();
    let vertices: usize = rings.iter().map(|ring| ring.points.len()).sum();
    budget.spend(STEPS_PER_VERTEX * vertices)?;
    let mut steps_left = MAX_STEPS_PER_VERTEX * vertices;
    let windings =
        rule_out_crowded(&mut rings, &mut steps_left).and_then(|tree| windings(&rings, &tree, &mut steps_left));
    budget.spend(MAX_STEPS_PER_VERTEX * vertices - steps_left)?;
    let Some(windings) = windings.filter(|_| rings.iter().any(|ring| ring.turn.is_some())) else { return Ok(None) };

    let mut separated = Separated { crowded: [Vec::new(), Vec::new()], boundary: Vec::new() };
    for (ring, outside) in rings.iter().zip(windings) {
        let Some(turn) = ring.turn else {
            separated.crowded[ring.layer].push(ring.points);
            continue;
        };
        let mut inside = outside;
        inside[ring.layer] += turn as i32;
        if rule.fills(inside) != rule.fills(outside) {
            let mut points = ring.points.to_vec();
            if rule.fills(inside) != turn.is_gt() {
                points.reverse();
            }
            separated.boundary.push(points);
        }
    }
    Ok(Some(separated))
}

/// `Greater` for a strictly convex ring that runs counter-clockwise, and `Less` for one that runs clockwise.
pub(super) fn convex_turn(ring: &[Point]) -> Option<Ordering> {
    let [.., second_last, last] = *ring else { return None };
    let turn = orient(second_last, last, ring[0]);
    let (mut before, mut corner, mut reversals) = (second_last, last, 0);
    for &after in ring {
        if turn.is_eq() || orient(before, corner, after) != turn {
            return None;
        }
        reversals += usize::from(before.sweep_order(corner) != corner.sweep_order(after));
        (before, corner) = (corner, after);
    }
    // A star also turns one way throughout, but it goes to and fro more than once.
    (reversals == 2).then_some(turn)
}

/// Clears `turn` on each ring whose box an edge of another ring comes near. Gives the tree of the rings' boxes.
fn rule_out_crowded(rings: &mut [Input], steps_left: &mut usize) -> Option<BoxTree> {
    // Rounding a crossing bends its edges by far less than this.
    let clearance = 1024.0 * rings.iter().map(|ring| ring.bounds).fold(Bounds::EMPTY, Bounds::union).rounding();
    let tree = BoxTree::new(&Vec::from_iter(rings.iter().map(|ring| ring.bounds.grown(clearance))));
    for own in 0..rings.len() {
        let Input { points, bounds, .. } = rings[own];
        let stop_at_other =
            |other| if other as usize == own { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        if tree.search(|other| other.intersects(bounds), stop_at_other).is_continue() {
            continue;
        }
        let mut search = |is_near: &dyn Fn(&Bounds) -> bool| {
            let mut steps = 0;
            let keep = |other: &Bounds| {
                steps += 1;
                is_near(other)
            };
            tree.for_each(keep, |other| {
                if other as usize != own {
                    rings[other as usize].turn = None;
                }
            });
            *steps_left = steps_left.checked_sub(steps / 4)?;
            Some(())
        };
        // Short edges are quicker to search for a few at a time, by their box.
        for run in Vec::from_iter(sides(points)).chunks(if points.len() > 32 { 8 } else { 1 }) {
            let window = Bounds::around(run.iter().flatten().copied());
            search(&|other| other.intersects(window) && run.iter().any(|&[from, to]| other.meets_segment(from, to)))?;
        }
    }
    Some(tree)
}

/// For each isolated ring, how often the rings of each layer wind around it: the crossings of a ray to the right.
fn windings(rings: &[Input], tree: &BoxTree, steps_left: &mut usize) -> Option<Vec<[i32; 2]>> {
    let mut edges = Vec::new();
    for ring in rings.iter().filter(|ring| ring.turn.is_none()) {
        let stop_at_isolated = |other| {
            if rings[other as usize].turn.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        if tree.search(|other| other.intersects(ring.bounds), stop_at_isolated).is_break() {
            edges.extend(sides(ring.points).map(|edge| (edge, ring.layer)));
        }
    }
    let edge_tree = BoxTree::new(&Vec::from_iter(edges.iter().map(|&(edge, _)| Bounds::around(edge))));
    let winding = |ring: &Input| {
        let (mut winding, mut steps) = ([0, 0], 0);
        let Some(&point) = ring.points.first().filter(|_| ring.turn.is_some()) else { return Some(winding) };
        let ray = Bounds { min: point, max: Point::new(f64::INFINITY, point.y) };
        edge_tree.for_each(
            |bounds| bounds.intersects(ray),
            |edge| {
                steps += 4;
                let (edge, layer) = edges[edge as usize];
                winding[layer] += winding_across(edge, point);
            },
        );
        *steps_left = steps_left.checked_sub(steps)?;
        Some(winding)
    };
    rings.iter().map(winding).collect()
}

impl Outline {
    /// This outline with `rings`, which touch neither it nor each other, in the canonical order.
    pub(super) fn with_isolated(self, mut rings: Vec<Vec<Point>>) -> Self {
        for ring in &mut rings {
            start_at_least_vertex(ring);
        }
        self.with_rings(rings.iter().map(Vec::as_slice))
    }

    /// As [`Self::with_isolated`], for rings that start at their least vertex already.
    pub(in crate::geometry) fn with_rings<'a>(&'a self, rings: impl Iterator<Item = &'a [Point]>) -> Self {
        let mut all: Vec<&[Point]> = self.paths().chain(rings).collect();
        // The sort is stable, so rings that start at one vertex keep their order.
        all.sort_by(|one, other| one[0].sweep_order(other[0]));
        let ends = all.iter().scan(0, |end, ring| {
            *end += ring.len() as u32;
            Some(*end)
        });
        Self { ends: ends.collect(), vertices: all.concat() }
    }
}
