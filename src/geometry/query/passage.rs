//! Whether a straight step passes through the interior of a region, exactly.
//!
//! The step's line meets the interior in open stretches. Some stretch overlaps the part of the step that counts if
//! more stretches open before that part's end than close by its start, so crossings are only counted, never sorted,
//! and no crossing point is ever computed.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::{ControlFlow, RangeInclusive};

use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::orient_at_level;
use crate::geometry::exact::segment::{segments_meet, sides_touching};
use crate::geometry::index::edge_index::MAX_EDGES_TO_SCAN;
use crate::geometry::{Bounds, Location, Point, Region, orient};

/// The part of a step during which a height that changes evenly, from `start` to `end`, is from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// Always `start <= low <= high <= end`, and `start < end`.
    start: f64,
    low: f64,
    high: f64,
    end: f64,
}

impl Span {
    pub(crate) const WHOLE: Self = Self { start: 0.0, low: 0.0, high: 1.0, end: 1.0 };

    /// The part of a step from height `start` to height `end` that is within `band`, if any is.
    pub(crate) fn within(start: f64, end: f64, band: RangeInclusive<f64>) -> Option<Self> {
        let (min, max) = band.into_inner();
        if start > end {
            return Self::within(-start, -end, -max..=-min);
        }
        let (low, high) = (min.max(start), max.min(end));
        (low <= high).then_some(if low == start && high == end { Self::WHOLE } else { Self { start, low, high, end } })
    }
}

impl Bounds {
    /// Whether the endless line through `a` and `b` touches the box, exactly.
    pub(crate) fn meets_line(self, a: Point, b: Point) -> bool {
        let (left_x, right_x) = if b.y > a.y { (self.min.x, self.max.x) } else { (self.max.x, self.min.x) };
        let (left_y, right_y) = if b.x > a.x { (self.max.y, self.min.y) } else { (self.min.y, self.max.y) };
        orient(a, b, Point::new(left_x, left_y)).is_ge() && orient(a, b, Point::new(right_x, right_y)).is_le()
    }
}

impl Region {
    /// Whether the step from `a` to `b` may touch the region, given that `b` is outside it. `false` proves that it does
    /// not, in much less time than [`Self::passes_through`] would take.
    #[inline]
    pub(crate) fn may_touch_step(&self, a: Point, b: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(1)?;
        let step = Bounds::of_segment([a, b]);
        if self.grid().is_clear_of(step)
            || a == b
            || !(self.bounds().intersects(step) && self.bounds().meets_line(a, b))
        {
            return Ok(false);
        }
        let edge_count = self.outline().vertices().len();
        if edge_count > MAX_EDGES_TO_SCAN {
            return Ok(true);
        }
        budget.spend(edge_count)?;
        Ok(self.outline().paths().any(|ring| sides_touching(ring, step).any(|edge| segments_meet([a, b], edge))))
    }

    /// Whether `span` of the step from `a` to `b` has a point in the interior. Touching the boundary, or sliding
    /// along it, is not enough.
    pub(crate) fn passes_through(
        &self,
        a: Point,
        b: Point,
        span: Span,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        budget.spend(self.locate_cost())?;
        let step = Bounds::around([a, b]);
        if self.grid().is_clear_of(step) {
            return Ok(false);
        }
        let start = self.locate(a);
        if a == b {
            return Ok(start == Location::Interior);
        }
        // From the boundary, the count has no known value to start with, so it takes in the whole line behind `a`.
        let counts_whole_line = start == Location::Boundary;
        let overlapping = i64::from(start == Location::Interior);
        let mut count = CrossingCount { a, b, span, counts_whole_line, overlapping, vertices: Vec::new() };
        let flow = if self.outline().vertices().len() <= MAX_EDGES_TO_SCAN {
            budget.spend(self.outline().vertices().len())?;
            self.outline().edges().try_for_each(|[c, d]| count.edge(c, d))
        } else {
            let edges = self.edges_within(budget)?;
            let mut spent = Ok(());
            let keep = |bounds: &Bounds| {
                spent = spent.and_then(|()| budget.spend(2));
                spent.is_ok() && (counts_whole_line || bounds.intersects(step)) && bounds.meets_line(a, b)
            };
            let flow = edges.tree().search(keep, |edge| {
                let [c, d] = edges.edge(edge);
                count.edge(c, d)
            });
            spent?;
            flow
        };
        Ok(flow.is_break() || count.finish())
    }
}

/// The state of one test of the step from `a` to `b`.
struct CrossingCount {
    a: Point,
    b: Point,
    span: Span,
    /// Whether to count what lies behind `a`.
    counts_whole_line: bool,
    /// Stretches opened before the span's end, less those closed by its start.
    overlapping: i64,
    /// The ends of edges that lie on the line: how far along it, and whether that edge opens (1) or closes (-1) a
    /// stretch there. Only the sum over all the edges at a vertex means anything.
    vertices: Vec<(f64, i64)>,
}

impl CrossingCount {
    /// Counts the edge from `c` to `d`, whose left is the interior. Breaks if that edge alone proves a passage.
    fn edge(&mut self, c: Point, d: Point) -> ControlFlow<()> {
        // Ties are broken as if the line were moved infinitesimally to its left (a symbolic perturbation), except that
        // it counts as outside while it runs along an edge.
        match (orient(self.a, self.b, c), orient(self.a, self.b, d)) {
            (Greater, Less) => return self.crossing(c, d, 1),
            (Less, Greater) => return self.crossing(d, c, -1),
            (Greater, Equal) => self.vertex(d, 1),
            (Equal, Greater) => self.vertex(c, -1),
            (Equal, Equal) if self.along(c) < self.along(d) => {
                self.vertex(c, -1);
                self.vertex(d, 1);
            }
            (Less, Equal) => self.vertex(d, 0),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn crossing(&mut self, left: Point, right: Point, change: i64) -> ControlFlow<()> {
        if !self.counts_whole_line && orient(left, right, self.a).is_gt() {
            return ControlFlow::Continue(());
        }
        let [to_low, to_high] = [self.span.low, self.span.high].map(|level| self.crossing_order(left, right, level));
        if to_low.is_gt() && to_high.is_lt() {
            return ControlFlow::Break(());
        }
        self.add(change, to_low, to_high);
        ControlFlow::Continue(())
    }

    /// Whether the step crosses the edge from `left` to `right` before or after it reaches the height `level`.
    fn crossing_order(&self, left: Point, right: Point, level: f64) -> Ordering {
        let Span { start, end, .. } = self.span;
        if level == start || level == end {
            return orient(right, left, if level == start { self.a } else { self.b });
        }
        orient_at_level(right, left, (self.a, start), (self.b, end), level)
    }

    fn vertex(&mut self, vertex: Point, change: i64) {
        if self.counts_whole_line || self.along(vertex) > self.along(self.a) {
            self.vertices.push((self.along(vertex), change));
        }
    }

    /// A coordinate that grows along the step.
    fn along(&self, point: Point) -> f64 {
        let (from, to, at) =
            if self.a.x == self.b.x { (self.a.y, self.b.y, point.y) } else { (self.a.x, self.b.x, point.x) };
        if from < to { at } else { -at }
    }

    /// Counts a change at a place that is before or after each end of the span.
    fn add(&mut self, change: i64, to_low: Ordering, to_high: Ordering) {
        let opens_before_end = change > 0 && to_high.is_lt();
        let closes_by_start = change < 0 && to_low.is_le();
        if opens_before_end || closes_by_start {
            self.overlapping += change;
        }
    }

    fn finish(mut self) -> bool {
        let mut vertices = std::mem::take(&mut self.vertices);
        vertices.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        // The step as a graph of height against distance along it.
        let (a, b) = (Point::new(self.along(self.a), self.span.start), Point::new(self.along(self.b), self.span.end));
        for ends in vertices.chunk_by(|one, other| one.0 == other.0) {
            let [to_low, to_high] = [self.span.low, self.span.high].map(|at| orient(b, a, Point::new(ends[0].0, at)));
            if to_low.is_eq() && to_high.is_eq() {
                // The span is this one point of the boundary, which may have interior on both sides.
                return false;
            }
            self.add(ends.iter().map(|&(_, change)| change).sum(), to_low, to_high);
        }
        self.overlapping > 0
    }
}

#[cfg(test)]
mod tests;
