//! Linked triangles in the plane, which may lie over one another if they are of different sheets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;
use std::ops::ControlFlow;

use super::cells::Cells;
use super::face::are_apart;
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::{approximate_orient, triangle_holds};
use crate::geometry::index::edge_index::STEPS_PER_DESCENT;
use crate::geometry::navigate::{WALL, next, previous, sides_of};
use crate::geometry::query::round_inward::Rounder;
use crate::geometry::{Bounds, BoxTree, MeshPoint, Point, Precision, orient};

const STEPS_PER_TRIANGLE: usize = 4;

/// A line of sight runs between points that are this share of the way to the middles of their triangles, so off any wall.
const OFF_THE_WALL: f64 = 1e-7;

/// Triangle `t` has the sides `3t` to `3t + 2`, each of which starts at the corner with its number.
pub(crate) struct Layered {
    triangles: Vec<[Point; 3]>,
    sheets: Vec<u32>,
    /// For each side, the same edge in the triangle across it, or `WALL`.
    twins: Vec<u32>,
    tree: BoxTree,
    cells: Cells,
    bounds: Bounds,
}

impl Layered {
    /// Every triangle is of sheet 0 until [`Self::with_sheets`].
    pub(super) fn new(triangles: Vec<[Point; 3]>, twins: Vec<u32>, budget: &mut Budget) -> Result<Self, Exhausted> {
        budget.spend(STEPS_PER_DESCENT * triangles.len())?;
        let tree = BoxTree::new(&Vec::from_iter(triangles.iter().map(|&triangle| Bounds::around(triangle))));
        let cells = Cells::new(&triangles, tree.bounds(), budget)?;
        Ok(Self { sheets: vec![0; triangles.len()], bounds: tree.bounds(), triangles, twins, tree, cells })
    }

    pub(super) fn with_sheets(self, sheets: Vec<u32>) -> Self {
        Self { sheets, ..self }
    }

    pub fn len(&self) -> u32 {
        self.triangles.len() as u32
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Point; 3] {
        self.triangles[triangle as usize]
    }

    #[inline]
    pub fn sheet(&self, triangle: u32) -> u32 {
        self.sheets[triangle as usize]
    }

    /// The point that `side` starts from.
    #[inline]
    pub fn point(&self, side: u32) -> Point {
        self.triangles.as_flattened()[side as usize]
    }

    pub fn ends(&self, side: u32) -> [Point; 2] {
        [self.point(side), self.point(next(side))]
    }

    pub fn twins(&self) -> &[u32] {
        &self.twins
    }

    #[inline]
    pub fn twin(&self, side: u32) -> Option<u32> {
        Some(self.twins[side as usize]).filter(|&twin| twin != WALL)
    }

    pub fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> {
        sides_of(triangle).into_iter().filter_map(|side| Some(self.twin(side)? / 3))
    }

    /// The sides that start where `side` does, turning counter-clockwise from it, up to a wall or once round.
    pub fn fan_from(&self, side: u32) -> impl Iterator<Item = u32> {
        successors(Some(side), move |&last| self.twin(previous(last)).filter(|&following| following != side))
    }

    /// Which side rules a point out cannot be predicted, so all three are tested with no branch between them.
    #[inline(always)]
    pub fn holds(&self, triangle: u32, point: Point) -> bool {
        let [a, b, c] = self.corners(triangle);
        let (one, two, three) =
            (approximate_orient(a, b, point), approximate_orient(b, c, point), approximate_orient(c, a, point));
        if one.1 & two.1 & three.1 {
            (one.0 > 0.0) & (two.0 > 0.0) & (three.0 > 0.0)
        } else {
            triangle_holds([a, b, c], point)
        }
    }

    /// The point of `triangle` that is closest to `point`, rounded.
    pub fn closest(&self, triangle: u32, point: Point) -> Point {
        if self.holds(triangle, point) { point } else { point.closest_on_sides(self.corners(triangle)) }
    }

    /// As [`Self::closest`], and surely in the triangle.
    pub fn enter(&self, triangle: u32, point: Point, budget: &mut Budget) -> Result<MeshPoint, Exhausted> {
        let (rough, corners) = (self.closest(triangle, point), self.corners(triangle));
        let holds = |point, _: &mut Budget| Ok(triangle_holds(corners, point));
        let point = Rounder::new(self.bounds, Precision::F64).round(rough, corners, budget, holds)?;
        Ok(MeshPoint { point: point.unwrap_or(corners[0]), triangle })
    }

    /// Calls `visit` with each triangle whose box passes `keep`, until it breaks.
    #[inline]
    pub fn search<B>(
        &self,
        keep: impl Fn(&Bounds) -> bool,
        budget: &mut Budget,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> Result<Option<B>, Exhausted> {
        let mut steps = STEPS_PER_DESCENT;
        let flow = self.tree.search(keep, |triangle| {
            steps += STEPS_PER_TRIANGLE;
            visit(triangle)
        });
        budget.spend(steps).map(|()| flow.break_value())
    }

    /// The triangles whose boxes pass `keep`.
    pub fn all_near(&self, keep: impl Fn(&Bounds) -> bool, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
        let mut found = Vec::new();
        self.search(keep, budget, |triangle| {
            found.push(triangle);
            ControlFlow::<()>::Continue(())
        })?;
        Ok(found)
    }

    /// The triangles that touch a counter-clockwise convex polygon.
    pub fn touching(&self, polygon: &[Point], budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
        let around = Bounds::around(polygon.iter().copied());
        let keep = |bounds: &Bounds| bounds.intersects(around) && !are_apart(polygon, &bounds.corners(), 0.0);
        let mut found = self.all_near(keep, budget)?;
        budget.spend(found.len() * polygon.len() * STEPS_PER_TRIANGLE)?;
        found.retain(|&triangle| !are_apart(polygon, &self.corners(triangle), 0.0));
        Ok(found)
    }

    /// Calls `visit` with each triangle that is wanted and holds `point`, until it breaks.
    #[inline]
    pub fn holding<B>(
        &self,
        point: Point,
        is_wanted: impl Fn(u32) -> bool,
        budget: &mut Budget,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> Result<Option<B>, Exhausted> {
        let mut test = |triangle| {
            if is_wanted(triangle) && self.holds(triangle, point) { visit(triangle) } else { ControlFlow::Continue(()) }
        };
        let Some(near) = self.cells.near(point) else { return self.search(|it| it.contains(point), budget, test) };
        budget.spend((1 + near.len()) * STEPS_PER_TRIANGLE)?;
        Ok(near.iter().try_for_each(|&triangle| test(triangle)).break_value())
    }

    /// A triangle of `sheet` that holds `point`.
    #[inline]
    pub fn in_sheet(&self, sheet: u32, point: Point, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        self.holding(point, |triangle| self.sheet(triangle) == sheet, budget, ControlFlow::Break)
    }

    /// The triangle with the least `cost`, which is at least its squared distance from `point`, and that cost.
    pub fn cheapest(
        &self,
        point: Point,
        within: f64,
        budget: &mut Budget,
        mut cost: impl FnMut(u32, &mut Budget) -> Result<Option<f64>, Exhausted>,
    ) -> Result<Option<(u32, f64)>, Exhausted> {
        budget.spend(STEPS_PER_DESCENT)?;
        self.tree.try_nearest(point, within, |triangle| {
            budget.spend(2 * STEPS_PER_TRIANGLE)?;
            Ok(cost(triangle, budget)?.unwrap_or(f64::INFINITY))
        })
    }

    /// Whether a point of a triangle is on a wall.
    pub fn is_on_wall(&self, MeshPoint { point, triangle }: MeshPoint) -> bool {
        sides_of(triangle).into_iter().any(|side| {
            let [from, to] = self.ends(side);
            let ends_at_wall = || self.fan_from(side).any(|side| self.twin(previous(side)).is_none());
            (self.twin(side).is_none() && orient(from, to, point).is_eq()) || (point == from && ends_at_wall())
        })
    }

    /// How far a point of a triangle is from the nearest wall of its own floor. It grows a disc until that meets one.
    pub fn wall_distance(&self, from: MeshPoint, budget: &mut Budget) -> Result<f64, Exhausted> {
        // Until a search is long, it is quicker to risk visiting a triangle twice than to remember them all.
        const UNREMEMBERED: usize = 24;
        // The bits of a squared distance order as the number does.
        let entry = |side: u32| {
            let [a, b] = self.ends(side);
            Reverse((from.point.distance_squared(from.point.closest_on_segment(a, b)).to_bits(), side))
        };
        let (mut queue, mut seen) = (BinaryHeap::with_capacity(UNREMEMBERED), foldhash::HashSet::default());
        sides_of(from.triangle).into_iter().for_each(|side| queue.push(entry(side)));
        for visited in 0.. {
            budget.spend(4 * STEPS_PER_TRIANGLE)?;
            let Some(Reverse((squared, side))) = queue.pop() else { break };
            let Some(twin) = self.twin(side) else { return Ok(f64::from_bits(squared).sqrt()) };
            if visited < UNREMEMBERED || seen.insert(twin) {
                [next(twin), previous(twin)].into_iter().for_each(|side| queue.push(entry(side)));
            }
        }
        Ok(0.0)
    }

    /// `point`, which is within rounding of the triangle `nearby`, with a triangle of the same floor that holds it.
    pub fn locate_beside(&self, point: Point, nearby: u32, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        let reach = 2.0 * point.distance(self.closest(nearby, point)) + self.bounds.rounding();
        let (mut queue, mut tried) = (vec![nearby], 0);
        while let Some(&triangle) = queue.get(tried) {
            budget.spend(2 * STEPS_PER_TRIANGLE + queue.len())?;
            if self.holds(triangle, point) {
                return Ok(Some(triangle));
            }
            tried += 1;
            for side in sides_of(triangle) {
                let [a, b] = self.ends(side);
                let across = self.twin(side).map(|twin| twin / 3).filter(|across| !queue.contains(across));
                queue.extend(across.filter(|_| point.distance(point.closest_on_segment(a, b)) <= reach));
            }
        }
        Ok(None)
    }

    /// `at`, moved a very little toward the middle of its triangle.
    pub(super) fn off_the_wall(&self, at: MeshPoint) -> Point {
        let [a, b, c] = self.corners(at.triangle);
        at.point + (a + (b - a + (c - a)) * (1.0 / 3.0) - at.point) * OFF_THE_WALL
    }

    /// The triangle in which a straight walk ends, unless it meets a wall. A vertex on its line counts as to the left.
    pub(super) fn walk(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        let (origin, mut triangle) = (self.off_the_wall(from), from.triangle);
        while !self.holds(triangle, to) {
            budget.spend(2 * STEPS_PER_TRIANGLE)?;
            let is_left = |side| orient(origin, to, self.point(side)).is_ge();
            let is_ahead = |side| orient(self.point(side), self.point(next(side)), to).is_lt();
            let exit = sides_of(triangle).into_iter().find(|&side| !is_left(side) && is_left(next(side)));
            let Some(twin) = exit.filter(|&side| is_ahead(side)).and_then(|side| self.twin(side)) else {
                return Ok(None);
            };
            triangle = twin / 3;
        }
        Ok(Some(triangle))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.triangles)
            + size_of_val(&*self.sheets)
            + size_of_val(&*self.twins)
            + self.tree.heap_bytes()
            + self.cells.heap_bytes()
    }
}
