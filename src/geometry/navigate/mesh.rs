//! The navigation mesh: a region's triangles, linked so that a mover can walk from one to the next.
//!
//! It is a half-edge structure, in which a half-edge is called a side. A wall is a side with no twin. The triangles around
//! a vertex form fans that run from wall to wall. Only on a seam between floors can a fan be closed.

use std::hint::select_unpredictable;
use std::iter::successors;

use foldhash::HashMap;

use super::islands::{Islands, PatchIslands, RankRange, TrianglesByArea};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::triangle_holds;
use crate::geometry::triangulate::{NO_NEIGHBOUR, twins};
use crate::geometry::{Point, orient};

/// In place of a side: there is no triangle here.
pub(in crate::geometry) const WALL: u32 = NO_NEIGHBOUR;

const NO_CORNER: u32 = u32::MAX;

/// A point of the region, and one triangle that holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshPoint {
    pub point: Point,
    pub triangle: u32,
}

/// One side of one triangle, directed with the triangle on its left. Triangle `t` has sides `3t` to `3t + 2`.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// The corner that it starts from.
    pub corner: u32,
    /// The same edge in the triangle across it, or `WALL`.
    pub twin: u32,
    /// The ranks of the triangles that are worth crossing it for.
    pub beyond: RankRange,
}

/// A vertex with one unbroken fan of triangles, from wall to wall. A pinch is several corners at one point.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub point: Point,
    /// The sides that start here in the fan's first and last triangles. The first is a wall.
    pub first: u32,
    pub last: u32,
    /// The next corner at the same point, in a cycle.
    pub sibling: u32,
    /// Whether the fan spans half a turn or more, so that a shortest path can bend round it.
    pub is_reflex: bool,
}

impl Corner {
    /// Corner `number`, with no sibling, whose fan runs from the side `first` to the side `last`.
    pub fn new(number: u32, first: u32, last: u32, point_of: impl Fn(u32) -> Point) -> Self {
        let [before, point, after] = [previous(last), first, next(first)].map(point_of);
        Self { point, first, last, sibling: number, is_reflex: orient(before, point, after).is_le() }
    }
}

/// The mesh of a region, which never changes once it is built.
pub(super) struct BaseMesh {
    sides: Vec<Side>,
    corners: Vec<Corner>,
    islands: Islands,
}

/// Changes to a mesh that are kept beside it. Added sides and corners are numbered after the mesh's own.
#[derive(Default)]
pub(super) struct MeshPatch {
    pub sides: Vec<Side>,
    /// The new twin of each of the mesh's own sides that now borders an added triangle.
    pub twins: HashMap<u32, u32>,
    /// The added corners, and those of the mesh's own that have changed.
    pub corners: HashMap<u32, Corner>,
    pub added_corners: usize,
    pub islands: PatchIslands,
}

/// A mesh as it is with a patch, if there is one. Every query reads the mesh through this.
#[derive(Clone, Copy)]
pub(crate) struct Mesh<'a> {
    sides: &'a [Side],
    corners: &'a [Corner],
    islands: &'a Islands,
    patch: Option<&'a MeshPatch>,
}

/// The side that follows `side` round its triangle.
pub(in crate::geometry) fn next(side: u32) -> u32 {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

pub(in crate::geometry) fn previous(side: u32) -> u32 {
    if side.is_multiple_of(3) { side + 2 } else { side - 1 }
}

pub(in crate::geometry) fn sides_of(triangle: u32) -> [u32; 3] {
    [3 * triangle, 3 * triangle + 1, 3 * triangle + 2]
}

impl BaseMesh {
    /// `triangles` are indices into `vertices`.
    pub fn new(triangles: &[[u32; 3]], vertices: &[Point], budget: &mut Budget) -> Result<Self, Exhausted> {
        let point_of = |side: u32| vertices[triangles.as_flattened()[side as usize] as usize];
        let mut mesh = Self::linked(&twins(triangles), point_of, budget)?;
        let vertex_of = |corner: &Corner| triangles.as_flattened()[corner.first as usize] as usize;
        let mut uses = vec![0u8; vertices.len()];
        mesh.corners.iter().map(vertex_of).for_each(|vertex| uses[vertex] = uses[vertex].saturating_add(1));
        let pinches = mesh.corners.iter().zip(0..).filter(|(corner, _)| uses[vertex_of(corner)] > 1);
        let points = pinches.map(|(corner, number)| (corner.point, number)).collect();
        sibling_cycles(points, |corner, sibling| mesh.corners[corner as usize].sibling = sibling);
        Ok(mesh)
    }

    /// Of triangles whose sides have these `twins`. Corners at one point may be on different floors, so none has a sibling.
    pub fn linked(twins: &[u32], point_of: impl Fn(u32) -> Point, budget: &mut Budget) -> Result<Self, Exhausted> {
        budget.spend(32 * (twins.len() / 3))?;
        let beyond = |twin: u32| select_unpredictable(twin == WALL, RankRange::NONE, RankRange::ALL);
        let mut sides =
            Vec::from_iter(twins.iter().map(|&twin| Side { corner: NO_CORNER, twin, beyond: beyond(twin) }));
        let vertices = |triangle: u32| [point_of(3 * triangle), point_of(3 * triangle + 1), point_of(3 * triangle + 2)];
        let islands = Islands::find(twins, vertices, |bridge, beyond| sides[bridge as usize].beyond = beyond);

        let mut corners = Vec::with_capacity(twins.iter().filter(|&&twin| twin == WALL).count());
        // Each wall starts one corner, and the sides that those leave are in closed fans. Going by the fans, not by
        // vertex indices, is what keeps a pinch closed.
        let all = 0..twins.len() as u32;
        all.clone().filter(|&side| twins[side as usize] == WALL).chain(all).for_each(|first| {
            let (number, starts_at_wall) = (corners.len() as u32, twins[first as usize] == WALL);
            if sides[first as usize].corner == NO_CORNER {
                let following =
                    |&side: &u32| Some(twins[previous(side) as usize]).filter(|&it| it != WALL && it != first);
                let fan = successors(Some(first), following).inspect(|&side| sides[side as usize].corner = number);
                let corner = Corner::new(number, first, fan.last().unwrap_or(first), &point_of);
                corners.push(Corner { is_reflex: corner.is_reflex && starts_at_wall, ..corner });
            }
        });
        Ok(Self { sides, corners, islands })
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.sides) + size_of_val(&*self.corners) + self.islands.heap_bytes()
    }

    pub fn view(&self) -> Mesh<'_> {
        Mesh { sides: &self.sides, corners: &self.corners, islands: &self.islands, patch: None }
    }
}

/// Calls `link` with each of `corners` and the next one at the same point, in a cycle.
pub(super) fn sibling_cycles(mut corners: Vec<(Point, u32)>, mut link: impl FnMut(u32, u32)) {
    corners.sort_unstable_by(|a, b| a.0.sweep_order(b.0).then(a.1.cmp(&b.1)));
    for pinch in corners.chunk_by(|a, b| a.0 == b.0) {
        for (&(_, corner), &(_, sibling)) in pinch.iter().zip(pinch.iter().cycle().skip(1)) {
            link(corner, sibling);
        }
    }
}

/// Looks in a patch. It is kept out of line, so that the loops over a mesh with no patch stay small.
#[cold]
#[inline(never)]
fn look_up<T>(changes: &HashMap<u32, T>, number: u32) -> Option<&T> {
    changes.get(&number)
}

impl<'a> Mesh<'a> {
    pub(super) fn patched(self, patch: &'a MeshPatch) -> Self {
        Self { patch: Some(patch), ..self }
    }

    pub(super) fn is_patched(&self) -> bool {
        self.patch.is_some()
    }

    /// One more than the highest number of a triangle. Removed triangles keep their numbers.
    pub(super) fn triangle_count(&self) -> u32 {
        (self.sides.len() + self.patch.map_or(0, |patch| patch.sides.len())) as u32 / 3
    }

    pub(super) fn corner_count(&self) -> usize {
        self.corners.len() + self.patch.map_or(0, |patch| patch.added_corners)
    }

    pub(super) fn island_count(&self) -> u32 {
        self.islands.count() + self.patch.map_or(0, |patch| patch.islands.cut_off.len() as u32)
    }

    /// By Euler's formula. It holds only for a mesh with no patch.
    pub(super) fn hole_count(&self) -> usize {
        ((self.triangle_count() + 2 * self.island_count()) as usize).saturating_sub(self.corner_count()) / 2
    }

    /// A side as it was built. For its twin, ask [`Self::twin`].
    #[inline(always)]
    pub(super) fn side(&self, side: u32) -> &'a Side {
        self.sides.get(side as usize).unwrap_or_else(|| self.added_side(side))
    }

    #[cold]
    fn added_side(&self, side: u32) -> &'a Side {
        &self.patch.map_or(&[][..], |patch| &patch.sides)[side as usize - self.sides.len()]
    }

    #[inline]
    pub(super) fn corner(&self, corner: u32) -> &'a Corner {
        let changed = self.patch.and_then(|patch| look_up(&patch.corners, corner));
        changed.unwrap_or_else(|| &self.corners[corner as usize])
    }

    /// The vertices at the far ends of the corner's walls. Its fan runs counter-clockwise from the second to the first.
    #[inline(always)]
    pub(super) fn before_and_after(&self, corner: &Corner) -> [Point; 2] {
        [self.point(previous(corner.last)), self.point(next(corner.first))]
    }

    /// The corner that `side` starts from.
    #[inline(always)]
    pub(super) fn start(&self, side: u32) -> u32 {
        self.side(side).corner
    }

    /// The point that `side` starts from.
    #[inline(always)]
    pub(super) fn point(&self, side: u32) -> Point {
        // No patch moves a corner, so it is asked only for the corners that it added.
        let corner = self.start(side);
        self.corners.get(corner as usize).unwrap_or_else(|| self.added_corner(corner)).point
    }

    #[cold]
    fn added_corner(&self, corner: u32) -> &'a Corner {
        self.corner(corner)
    }

    #[inline(always)]
    pub(super) fn ends(&self, side: u32) -> [Point; 2] {
        [self.point(side), self.point(next(side))]
    }

    #[inline]
    pub(super) fn vertices(&self, triangle: u32) -> [Point; 3] {
        let [a, b, c] = sides_of(triangle);
        [self.point(a), self.point(b), self.point(c)]
    }

    /// The same edge in the triangle across it, unless it is a wall.
    #[inline(always)]
    pub(super) fn twin(&self, side: u32) -> Option<u32> {
        let changed = self.patch.and_then(|patch| look_up(&patch.twins, side));
        Some(*changed.unwrap_or(&self.side(side).twin)).filter(|&twin| twin != WALL)
    }

    /// Whether a shortest path to the triangle of this rank could cross `side`.
    pub(super) fn leads_to(&self, side: u32, rank: u32) -> bool {
        self.side(side).beyond.contains(rank)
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
        let first = self.corner(corner).first;
        successors(Some(first), move |&side| self.counter_clockwise(side).filter(|&following| following != first))
    }

    pub(super) fn island(&self, triangle: u32) -> u32 {
        let changed = self.patch.and_then(|patch| look_up(&patch.islands.island_of, triangle));
        changed.copied().unwrap_or_else(|| self.islands.of(triangle))
    }

    /// The triangle's place in the order that [`Self::leads_to`] goes by.
    pub(super) fn rank(&self, triangle: u32) -> u32 {
        match (self.patch, (triangle as usize).checked_sub(self.sides.len() / 3)) {
            (Some(patch), Some(added)) => patch.islands.ranks[added],
            _ => self.islands.rank(triangle),
        }
    }

    /// Triangles that cover the island. They are those that it had without the patch, unless that has cut it off.
    pub(super) fn cover_of(&self, island: u32) -> TrianglesByArea<'a> {
        match (self.patch, island.checked_sub(self.islands.count())) {
            (Some(patch), Some(cut_off)) => patch.islands.cut_off[cut_off as usize].triangles(),
            _ => self.islands.triangles_of(island),
        }
    }

    /// Whether `point` is in `triangle` or on a side of it.
    pub(super) fn holds(&self, triangle: u32, point: Point) -> bool {
        triangle_holds(self.vertices(triangle), point)
    }

    pub(super) fn at_corner(&self, corner: u32) -> MeshPoint {
        let corner = self.corner(corner);
        MeshPoint { point: corner.point, triangle: corner.first / 3 }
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
