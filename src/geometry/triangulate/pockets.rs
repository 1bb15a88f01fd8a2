//! Flips edges so that each pocket of the boundary lies behind a single edge, which makes it a dead end.
//!
//! A pocket is a bay that holds no hole. It is found by ear clipping: a convex corner is cut off if no vertex lies in
//! the triangle that it makes with its neighbours. What stays, the core, is bounded by little more than the convex hull
//! of each obstacle, and a shortest path leaves it only to reach its own ends.

use std::collections::VecDeque;

use super::{NO_NEIGHBOUR, delaunay, next_side, previous_side, twins};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Point, orient};

/// Clipping is quadratic on a few shapes. The triangles are right at every stage, so it may stop early.
const MAX_VISITS_PER_TRIANGLE: usize = 32;
const STEPS_PER_VISIT: usize = 4;

/// Triangles that cover what `triangles` do, with the pockets closed off. `None` if that would not halve the core.
pub(in crate::geometry) fn close_pockets(
    triangles: &[[u32; 3]],
    vertices: &[Point],
    budget: &mut Budget,
) -> Result<Option<Vec<[u32; 3]>>, Exhausted> {
    let mut clipper = Clipper {
        vertices,
        starts: triangles.as_flattened().to_vec(),
        twins: twins(triangles),
        is_clipped: vec![false; triangles.len()],
        pending: (0..3 * triangles.len() as u32).collect(),
    };
    let mut visits = 0;
    while let Some(side) = clipper.pending.pop_front()
        && visits < MAX_VISITS_PER_TRIANGLE * triangles.len()
    {
        let visited = clipper.clip_corner(side as usize);
        budget.spend(STEPS_PER_VISIT * visited)?;
        visits += visited;
    }

    let (mut core, mut pockets) = (Vec::new(), Vec::new());
    for (&triangle, is_clipped) in clipper.starts.as_chunks().0.iter().zip(clipper.is_clipped) {
        if is_clipped { &mut pockets } else { &mut core }.push(triangle);
    }
    if core.len() > pockets.len() {
        return Ok(None);
    }
    // Improved apart, they keep the edges between them.
    delaunay::improve(&mut core, vertices, budget)?;
    delaunay::improve(&mut pockets, vertices, budget)?;
    core.append(&mut pockets);
    Ok(Some(core))
}

struct Clipper<'a> {
    vertices: &'a [Point],
    /// By side: the vertex that it starts from, and its twin in the core.
    starts: Vec<u32>,
    twins: Vec<u32>,
    /// By triangle.
    is_clipped: Vec<bool>,
    /// Sides that may be on the core's boundary and start at an ear.
    pending: VecDeque<u32>,
}

impl Clipper<'_> {
    fn point(&self, side: usize) -> Point {
        self.vertices[self.starts[side] as usize]
    }

    fn twin(&self, side: usize) -> Option<usize> {
        (self.twins[side] != NO_NEIGHBOUR).then_some(self.twins[side] as usize)
    }

    /// The next side out of the same vertex, turning counter-clockwise.
    fn counter_clockwise(&self, side: usize) -> Option<usize> {
        self.twin(previous_side(side))
    }

    /// If `first` is on the boundary and starts at an ear, clips that. Returns how many triangles it has visited.
    fn clip_corner(&mut self, first: usize) -> usize {
        if self.is_clipped[first / 3] || self.twin(first).is_some() {
            return 0;
        }
        let fan: Vec<usize> = std::iter::successors(Some(first), |&side| self.counter_clockwise(side)).collect();
        let before = self.point(previous_side(fan[fan.len() - 1]));
        let after = self.point(next_side(first));
        let is_convex = orient(before, self.point(first), after).is_gt();
        let is_beyond_ear = |&side: &usize| orient(after, before, self.point(next_side(side))).is_lt();
        if is_convex && fan[1..].iter().all(is_beyond_ear) {
            self.flip_to_one_triangle(&fan);
            self.clip(first);
        }
        fan.len()
    }

    /// Flips away the inner edges of an ear's fan, in the manner of Graham's scan. Its first triangle is left as the ear.
    fn flip_to_one_triangle(&mut self, fan: &[usize]) {
        let mut kept: Vec<usize> = Vec::with_capacity(fan.len());
        for mut side in fan.iter().copied() {
            while let Some(&earlier) = kept.last()
                && let [a, b, c] = [next_side(earlier), next_side(side), previous_side(side)]
                && orient(self.point(a), self.point(b), self.point(c)).is_gt()
            {
                self.flip(earlier, side);
                side = earlier;
                kept.pop();
            }
            kept.push(side);
        }
    }

    /// Turns the triangles `v a b` and `v b c`, whose sides `earlier` and `later` start at `v`, into `v a c` and `a b c`.
    fn flip(&mut self, earlier: usize, later: usize) {
        let (a_to_b, b_to_c) = (next_side(earlier), next_side(later));
        let (b_to_v, c_to_v) = (next_side(a_to_b), next_side(b_to_c));
        (self.starts[b_to_v], self.starts[later]) = (self.starts[c_to_v], self.starts[a_to_b]);
        self.link(b_to_v, self.twins[c_to_v]);
        self.link(later, self.twins[a_to_b]);
        self.link(a_to_b, c_to_v as u32);
    }

    fn link(&mut self, side: usize, twin: u32) {
        self.twins[side] = twin;
        if twin == NO_NEIGHBOUR {
            // A side of the boundary has a new number, under which it is not pending yet.
            self.pending.push_back(side as u32);
        } else {
            self.twins[twin as usize] = side as u32;
        }
    }

    /// Takes the ear that `first` starts at out of the core, and looks again at the corners on each side of it.
    fn clip(&mut self, first: usize) {
        self.is_clipped[first / 3] = true;
        if let Some(lid) = self.twin(next_side(first)) {
            self.link(lid, NO_NEIGHBOUR);
            let clockwise = |&side: &usize| self.twin(side).map(next_side);
            let following = std::iter::successors(Some(next_side(lid)), clockwise).last();
            self.pending.extend(following.map(|side| side as u32));
        }
    }
}
