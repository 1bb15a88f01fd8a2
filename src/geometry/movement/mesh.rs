//! The navigation mesh: a region's triangles, linked so that a mover can walk from one to the next.
//!
//! It is a half-edge structure, in which a half-edge is called a side. A wall is a side with no twin. Every vertex is on
//! the boundary, so the triangles around it form fans that run from wall to wall.

use std::iter::successors;

use super::islands::{Islands, RankRange};
use crate::geometry::{Budget, Exhausted, Point, Region, orient};

/// In place of a side: there is no triangle here.
const WALL: u32 = u32::MAX;

/// A point of the region, and one triangle that holds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct MeshPoint {
    pub point: Point,
    pub triangle: u32,
}

/// One side of one triangle, directed with the triangle on its left. Triangle `t` has sides `3t` to `3t + 2`.
#[derive(Clone, Copy)]
struct Side {
    /// The corner that it starts from.
    corner: u32,
    /// The same edge in the triangle across it, or `WALL`.
    twin: u32,
    /// The ranks of the triangles that are worth crossing it for.
    beyond: RankRange,
}

/// A vertex with one unbroken fan of triangles, from wall to wall. A pinch is several corners at one point.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub point: Point,
    /// The vertices at the far ends of its walls. The fan runs counter-clockwise from `after` to `before`.
    pub before: Point,
    pub after: Point,
    /// The sides that start here in the fan's first and last triangles. The first is a wall.
    pub first: u32,
    pub last: u32,
    /// The next corner at the same point, in a cycle.
    sibling: u32,
    /// Whether the fan spans half a turn or more, so that a shortest path can bend round it.
    pub is_reflex: bool,
}

/// What raycasts and paths need to know about a region, beyond the region itself.
pub(crate) struct NavMesh {
    sides: Vec<Side>,
    corners: Vec<Corner>,
    pub(super) islands: Islands,
}

/// The side that follows `side` round its triangle.
pub(super) fn next(side: u32) -> u32 {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

pub(super) fn previous(side: u32) -> u32 {
    if side.is_multiple_of(3) { side + 2 } else { side - 1 }
}

pub(super) fn sides_of(triangle: u32) -> [u32; 3] {
    [3 * triangle, 3 * triangle + 1, 3 * triangle + 2]
}

impl NavMesh {
    pub(crate) fn new(region: &Region, budget: &mut Budget) -> Result<Self, Exhausted> {
        budget.spend(32 * region.triangles().len())?;
        let neighbours = region.neighbours();
        let point_of = |side: u32| region.corners(side as usize / 3)[side as usize % 3];
        let (islands, ranges) = Islands::find(&neighbours, |triangle| region.corners(triangle as usize));
        let sides = (0..).zip(neighbours.as_flattened()).zip(ranges).map(|((side, &across), beyond)| {
            let back = neighbours.get(across as usize).and_then(|its| its.iter().position(|&t| t == side / 3));
            Side { corner: 0, twin: back.map_or(WALL, |k| 3 * across + k as u32), beyond }
        });
        let mut mesh = Self { sides: sides.collect(), corners: Vec::new(), islands };
        mesh.find_corners(point_of);
        mesh.link_siblings();
        Ok(mesh)
    }

    /// Each wall starts one corner. Going by the fans, not by vertex indices, is what keeps a pinch closed.
    fn find_corners(&mut self, point_of: impl Fn(u32) -> Point) {
        self.corners.reserve_exact(self.sides.iter().filter(|side| side.twin == WALL).count());
        for first in 0..self.sides.len() as u32 {
            if self.twin(first).is_some() {
                continue;
            }
            let corner = self.corners.len() as u32;
            let mut last = first;
            self.sides[first as usize].corner = corner;
            while let Some(side) = self.counter_clockwise(last) {
                self.sides[side as usize].corner = corner;
                last = side;
            }
            let [before, point, after] = [previous(last), first, next(first)].map(&point_of);
            let is_reflex = orient(before, point, after).is_le();
            self.corners.push(Corner { point, before, after, first, last, sibling: corner, is_reflex });
        }
    }

    fn link_siblings(&mut self) {
        let mut sorted: Vec<(Point, u32)> = self.corners.iter().map(|corner| corner.point).zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.sweep_order(b.0).then(a.1.cmp(&b.1)));
        for pinch in sorted.chunk_by(|a, b| a.0 == b.0) {
            for (&(_, corner), &(_, sibling)) in pinch.iter().zip(pinch.iter().cycle().skip(1)) {
                self.corners[corner as usize].sibling = sibling;
            }
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.sides) + size_of_val(&*self.corners) + self.islands.heap_bytes()
    }

    pub(super) fn corner_count(&self) -> usize {
        self.corners.len()
    }

    pub(super) fn corner(&self, corner: u32) -> &Corner {
        &self.corners[corner as usize]
    }

    /// The corner that `side` starts from.
    pub(super) fn start(&self, side: u32) -> u32 {
        self.sides[side as usize].corner
    }

    /// The point that `side` starts from.
    pub(super) fn point(&self, side: u32) -> Point {
        self.corner(self.start(side)).point
    }

    pub(super) fn ends(&self, side: u32) -> [Point; 2] {
        [self.point(side), self.point(next(side))]
    }

    pub(super) fn vertices(&self, triangle: u32) -> [Point; 3] {
        sides_of(triangle).map(|side| self.point(side))
    }

    /// The same edge in the triangle across it, unless it is a wall.
    pub(super) fn twin(&self, side: u32) -> Option<u32> {
        Some(self.sides[side as usize].twin).filter(|&twin| twin != WALL)
    }

    /// Whether a shortest path to the triangle of this rank could cross `side`.
    pub(super) fn leads_to(&self, side: u32, rank: u32) -> bool {
        self.sides[side as usize].beyond.contains(rank)
    }

    /// The next side out of the same corner, turning counter-clockwise.
    pub(super) fn counter_clockwise(&self, side: u32) -> Option<u32> {
        self.twin(previous(side))
    }

    pub(super) fn clockwise(&self, side: u32) -> Option<u32> {
        self.twin(side).map(next)
    }

    /// The sides that start at `corner`, one for each triangle of its fan.
    pub(super) fn fan(&self, corner: u32) -> impl Iterator<Item = u32> {
        successors(Some(self.corner(corner).first), |&side| self.counter_clockwise(side))
    }

    pub(super) fn island(&self, triangle: u32) -> u32 {
        self.islands.of(triangle)
    }

    /// Whether `point` is in `triangle` or on a side of it.
    pub(super) fn holds(&self, triangle: u32, point: Point) -> bool {
        let [a, b, c] = self.vertices(triangle);
        orient(a, b, point).is_ge() && orient(b, c, point).is_ge() && orient(c, a, point).is_ge()
    }

    /// The corners at `located`: none unless it is a vertex, and several at a pinch.
    pub(super) fn corners_at(&self, located: MeshPoint) -> impl Iterator<Item = u32> {
        let side = sides_of(located.triangle).into_iter().find(|&side| self.point(side) == located.point);
        let first = side.map(|side| self.start(side));
        successors(first, move |&corner| Some(self.corner(corner).sibling).filter(|&sibling| Some(sibling) != first))
    }

    /// The other triangle that holds `located`, if it lies on an edge between two.
    pub(super) fn across(&self, located: MeshPoint) -> Option<u32> {
        let under = sides_of(located.triangle).into_iter().find(|&side| {
            let [a, b] = self.ends(side);
            orient(a, b, located.point).is_eq()
        })?;
        self.twin(under).map(|twin| twin / 3)
    }

    /// Every triangle that holds `located`.
    pub(super) fn triangles_at(&self, located: MeshPoint) -> impl Iterator<Item = u32> {
        let mut corners = self.corners_at(located).peekable();
        let off_vertex =
            if corners.peek().is_none() { [Some(located.triangle), self.across(located)] } else { [None; 2] };
        off_vertex.into_iter().flatten().chain(corners.flat_map(|corner| self.fan(corner)).map(|side| side / 3))
    }
}
