//! A region with some of its triangles replaced, for one request, while the region itself stays as it is.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::exact::orient::triangle_holds;
use super::index::edge_index::STEPS_PER_DESCENT;
use super::{Bounds, BoxTree, EdgeIndex, Point, Precision, Region};
use crate::budget::{Budget, Exhausted};

/// Steps of budget for writing a point's floats as decimals and reading them back.
const READING_COST: usize = 16;

/// Triangles that take the place of some of a region's own, and cover less.
pub(super) struct RegionPatch {
    removed_triangles: HashSet<u32>,
    /// The edges of the region's boundary that belong to those.
    removed_edges: HashSet<EdgeKey>,
    /// They are numbered after the region's own.
    added_triangles: Vec<[Point; 3]>,
    added_triangle_tree: BoxTree,
    /// The sides of the added triangles that are boundary.
    added_edges: EdgeIndex,
}

/// A directed edge, in a form that can be hashed.
pub(super) type EdgeKey = [[u64; 2]; 2];

pub(super) fn edge_key(edge: [Point; 2]) -> EdgeKey {
    edge.map(point_key)
}

pub(super) fn point_key(point: Point) -> [u64; 2] {
    // Adding zero turns -0 into 0, so that equal points have equal bits.
    [point.x, point.y].map(|part| (part + 0.0).to_bits())
}

impl RegionPatch {
    pub fn new(
        removed_triangles: HashSet<u32>,
        removed_edges: HashSet<EdgeKey>,
        added_triangles: Vec<[Point; 3]>,
        added_edges: Vec<[Point; 2]>,
    ) -> Self {
        let boxes: Vec<_> = added_triangles.iter().map(|&triangle| Bounds::around(triangle)).collect();
        Self {
            removed_triangles,
            removed_edges,
            added_triangles,
            added_triangle_tree: BoxTree::new(&boxes),
            added_edges: EdgeIndex::of_edges(added_edges),
        }
    }
}

/// A region as it is with a patch, if there is one.
#[derive(Clone, Copy)]
pub(crate) struct PatchedRegion<'a> {
    pub base: &'a Region,
    pub(super) patch: Option<&'a RegionPatch>,
}

impl<'a> From<&'a Region> for PatchedRegion<'a> {
    fn from(base: &'a Region) -> Self {
        Self { base, patch: None }
    }
}

impl<'a> PatchedRegion<'a> {
    /// Whether `point` is inside or on the boundary. The caller pays for the test of the base.
    pub fn contains(self, point: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        Ok(self.base.contains(point) && (self.patch.is_none() || self.triangle_at(point, budget)?.is_some()))
    }

    /// Whether `point`, returned in `precision`, is inside however a client reads it.
    pub fn contains_as(self, point: Point, precision: Precision, budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(self.base.locate_cost() + if precision == Precision::F32 { READING_COST } else { 0 })?;
        let [float, decimal] = precision.readings(point);
        Ok(self.contains(float, budget)? && (decimal == float || self.contains(decimal, budget)?))
    }

    /// A triangle that holds `point`, if any does.
    pub fn triangle_at(self, point: Point, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        if !self.base.contains(point) {
            return Ok(None);
        }
        if self.patch.is_none() {
            return Ok(Some(self.base.triangle_near(point, budget)? as u32));
        }
        let mut found = None;
        self.visit_triangles(
            |bounds| bounds.contains(point),
            budget,
            |triangle| {
                let holds = triangle_holds(self.vertices(triangle), point);
                found = holds.then_some(triangle);
                if holds { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        Ok(found)
    }

    /// A triangle that holds `point`, or else the nearest. `None` if the patch leaves no triangle at all.
    pub fn triangle_near(self, point: Point, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        if self.patch.is_none() {
            return Ok(Some(self.base.triangle_near(point, budget)? as u32));
        }
        match self.triangle_at(point, budget)? {
            Some(triangle) => Ok(Some(triangle)),
            None => self.nearest_triangle(point, budget, |triangle, _| {
                Ok(Some(point.closest_on_sides(self.vertices(triangle))))
            }),
        }
    }

    pub fn vertices(self, triangle: u32) -> [Point; 3] {
        match (self.patch, (triangle as usize).checked_sub(self.base.triangles().len())) {
            (Some(patch), Some(added)) => patch.added_triangles[added],
            _ => self.base.corners(triangle as usize),
        }
    }

    /// Calls `visit` with each triangle whose box passes `keep`, until it breaks.
    pub fn visit_triangles(
        self,
        keep: impl Fn(&Bounds) -> bool,
        budget: &mut Budget,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> Result<(), Exhausted> {
        let mut steps = 0;
        for (tree, first) in self.triangle_trees(budget)? {
            let flow = tree.search(&keep, |index| {
                steps += 4;
                if self.is_removed(first + index) { ControlFlow::Continue(()) } else { visit(first + index) }
            });
            if flow.is_break() {
                break;
            }
        }
        budget.spend(steps)
    }

    /// The triangle for which `point_in` gives the point that is nearest to `point`.
    pub fn nearest_triangle(
        self,
        point: Point,
        budget: &mut Budget,
        mut point_in: impl FnMut(u32, &mut Budget) -> Result<Option<Point>, Exhausted>,
    ) -> Result<Option<u32>, Exhausted> {
        let (mut nearest, mut least) = (None, f64::INFINITY);
        for (tree, first) in self.triangle_trees(budget)? {
            let found = tree.try_nearest(point, least.sqrt(), |index| {
                budget.spend(4)?;
                let found = if self.is_removed(first + index) { None } else { point_in(first + index, budget)? };
                Ok(found.map_or(f64::INFINITY, |found| found.distance_squared(point)))
            })?;
            if let Some((index, distance_squared)) = found {
                (nearest, least) = (Some(first + index), distance_squared);
            }
        }
        Ok(nearest)
    }

    /// The closest point of the boundary, unless the patch leaves none.
    pub fn nearest_on_boundary(self, point: Point, budget: &mut Budget) -> Result<Option<Point>, Exhausted> {
        if self.patch.is_none() {
            let nearest = self.base.edges_within(budget)?.nearest(point, f64::INFINITY, budget)?;
            return Ok(nearest.map(|(_, on_boundary, _)| on_boundary));
        }
        self.nearest_on_edges(point, f64::INFINITY, budget, |[a, b], _| Ok(Some(point.closest_on_segment(a, b))))
    }

    /// Of the points that `point_on` gives for the boundary's edges, the nearest to `point`, if one is `within` reach.
    pub fn nearest_on_edges(
        self,
        point: Point,
        mut within: f64,
        budget: &mut Budget,
        mut point_on: impl FnMut([Point; 2], &mut Budget) -> Result<Option<Point>, Exhausted>,
    ) -> Result<Option<Point>, Exhausted> {
        let added = self.patch.map(|patch| (&patch.added_edges, None));
        let own = (self.base.edges_within(budget)?, self.patch.map(|patch| &patch.removed_edges));
        let mut nearest = None;
        for (edges, removed) in added.into_iter().chain([own]) {
            budget.spend(STEPS_PER_DESCENT)?;
            let found = edges.tree().try_nearest(point, within, |index| {
                budget.spend(4)?;
                let edge = edges.edge(index);
                let is_removed = removed.is_some_and(|removed| removed.contains(&edge_key(edge)));
                let found = if is_removed { None } else { point_on(edge, budget)? };
                Ok(found.map_or(f64::INFINITY, |found| found.distance_squared(point)))
            })?;
            if let Some((index, distance_squared)) = found {
                (nearest, within) = (point_on(edges.edge(index), budget)?, distance_squared.sqrt());
            }
        }
        Ok(nearest)
    }

    pub fn is_removed(self, triangle: u32) -> bool {
        self.patch.is_some_and(|patch| patch.removed_triangles.contains(&triangle))
    }

    /// The tree of the added triangles and that of the region's own, each with the number of its first triangle.
    fn triangle_trees(
        self,
        budget: &mut Budget,
    ) -> Result<impl Iterator<Item = (&'a BoxTree, u32)> + use<'a>, Exhausted> {
        let added = self.patch.map(|patch| (&patch.added_triangle_tree, self.base.triangles().len() as u32));
        budget.spend(STEPS_PER_DESCENT)?;
        Ok(added.into_iter().chain([(self.base.triangle_tree(budget)?, 0)]))
    }
}
