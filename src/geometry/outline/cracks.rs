//! Closes the cracks that rounding leaves between parts that were drawn edge to edge.
//!
//! A corner of one part that lay on an edge of another lies a little off it once both have been turned or moved. Their
//! union then has two edges that run side by side, a rounding error apart. This is mended by snapping, as in the
//! `GeometrySnapper` of JTS: the ends of each edge are merged with those of the other, or inserted into it. The two then
//! coincide exactly, and cancel. An outline with no such flaw is left alone, bit for bit.
//!
//! Likewise, a corner that only touched an edge can leave a *neck*: a way between the two that is a rounding error wide.
//! The corner is snapped to the edge, so that they touch again and no path leads through.

use std::ops::ControlFlow;

use super::error::OutlineError;
use super::pairs::near_pairs;
use super::rings::Outline;
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::sides_touching;
use crate::geometry::index::edge_index::MAX_EDGES_TO_SCAN;
use crate::geometry::union_find::UnionFind;
use crate::geometry::{Bounds, Point, orient};

/// The tolerance stays under the size of every ring by this factor, so that a vast part cannot blur a small one.
const SMALLEST_RING_IN_TOLERANCES: f64 = 256.0;

/// A ring under this many of its own rounding errors across was made by rounding, and not drawn.
const NOISE_IN_ROUNDINGS: f64 = 64.0;

/// Edges must run side by side for this many tolerances to be a crack. A ring of at most twice that is a speck.
const SHORTEST_IN_TOLERANCES: f64 = 4.0;

/// Snapping can uncover further flaws, where many parts meet.
const MAX_PASSES: usize = 3;

/// The search is given up past this much work, as among very many long spikes. No level's floor looks like that.
const MAX_STEPS_PER_EDGE: usize = 256;
const FREE_STEPS: usize = 1 << 22;

/// Which flaws of rounding to remove.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flaws {
    /// Cracks, pinholes and necks, which a union leaves.
    Cracks,
    /// Also slivers and specks of area, which are left where an edge is subtracted from its twin.
    CracksAndSlivers,
}

/// How to move an outline's vertices. Vertex `i` starts edge `i`.
struct Snaps {
    /// Each set of vertices moves to its least.
    merged: UnionFind,
    /// An edge, and a vertex to insert into it.
    insertions: Vec<(usize, usize)>,
    is_needed: bool,
}

/// The distance within which edges of `rings` count as one, when none of their points is off by more than `rounding`.
pub(crate) fn crack_tolerance<'a>(rounding: f64, rings: impl IntoIterator<Item = &'a [Point]>) -> f64 {
    let boxes = rings.into_iter().map(|ring| Bounds::around(ring.iter().copied()));
    let drawn = boxes.filter(|&bounds| width(bounds) > NOISE_IN_ROUNDINGS * bounds.rounding());
    drawn.map(|bounds| width(bounds) / SMALLEST_RING_IN_TOLERANCES).fold(rounding, f64::min)
}

fn width(bounds: Bounds) -> f64 {
    bounds.size().x.max(bounds.size().y)
}

impl Outline {
    /// This outline without the `flaws` that are no wider than `tolerance`. `None` if it has none.
    pub(crate) fn mended(
        &self,
        flaws: Flaws,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Option<Self>, OutlineError> {
        if self.is_clear_of_itself(tolerance) {
            return Ok(None);
        }
        let mut mended: Option<Self> = None;
        for _ in 0..MAX_PASSES {
            let Some(rings) = mended.as_ref().unwrap_or(self).snapped(flaws, tolerance, budget)? else { break };
            mended = Some(Self::wound_positively(&rings, usize::MAX, budget)?);
        }
        Ok(mended)
    }

    /// Whether this is one small ring, with no vertex within `tolerance` of any edge but its own two. It spares most zones
    /// that move every tick the search for flaws.
    fn is_clear_of_itself(&self, tolerance: f64) -> bool {
        let is_clear = |&vertex: &Point| {
            let window = Bounds::around([vertex]).grown(tolerance);
            let mut others = sides_touching(&self.vertices, window).filter(|edge| !edge.contains(&vertex));
            others.all(|[from, to]| vertex.distance(vertex.closest_on_segment(from, to)) > tolerance)
        };
        self.ends.len() == 1 && self.vertices.len() <= MAX_EDGES_TO_SCAN && self.vertices.iter().all(is_clear)
    }

    /// Rings in which the two sides of each flaw coincide. `None` if there is no flaw.
    fn snapped(&self, flaws: Flaws, tolerance: f64, budget: &mut Budget) -> Result<Option<Vec<Vec<Point>>>, Exhausted> {
        let is_speck = |ring: &super::Ring| {
            let is_tiny =
                width(Bounds::around(ring.points.iter().copied())) <= 2.0 * SHORTEST_IN_TOLERANCES * tolerance;
            is_tiny && (ring.is_hole || flaws == Flaws::CracksAndSlivers)
        };
        let Some(mut snaps) = self.snaps(flaws, tolerance, budget)? else { return Ok(None) };
        if !snaps.is_needed && !self.rings().any(|ring| is_speck(&ring)) {
            return Ok(None);
        }
        let moved: Vec<Point> =
            (0..self.vertices.len()).map(|vertex| self.vertices[snaps.merged.root(vertex)]).collect();
        snaps.insertions.sort_unstable();
        snaps.insertions.dedup();
        let (mut rings, mut first) = (Vec::new(), 0);
        for ring in self.rings() {
            let mut points = Vec::with_capacity(ring.points.len());
            for (edge, [from, to]) in (first..).zip(super::sides(ring.points)) {
                points.push(moved[edge]);
                let (start, along) = (points.len(), |point: &Point| (*point - from).dot(to - from));
                let inserted = &snaps.insertions[snaps.insertions.partition_point(|&(other, _)| other < edge)..];
                points
                    .extend(inserted.iter().take_while(|(other, _)| *other == edge).map(|&(_, vertex)| moved[vertex]));
                points[start..].sort_by(|one, other| along(one).total_cmp(&along(other)));
            }
            first += ring.points.len();
            if !is_speck(&ring) {
                rings.push(points);
            }
        }
        Ok(Some(rings))
    }

    /// `None` if the search is given up.
    fn snaps(&self, flaws: Flaws, tolerance: f64, budget: &mut Budget) -> Result<Option<Snaps>, Exhausted> {
        let edges: Vec<_> = self.edges().collect();
        let mut snaps = Snaps { merged: UnionFind::new(edges.len()), insertions: Vec::new(), is_needed: false };
        let mut steps_left = FREE_STEPS + MAX_STEPS_PER_EDGE.saturating_mul(edges.len());
        let step = |steps: usize| match (budget.spend(steps), steps_left.checked_sub(steps)) {
            (Ok(()), Some(left)) => {
                steps_left = left;
                ControlFlow::Continue(())
            }
            (spent, _) => ControlFlow::Break(spent),
        };
        let search = near_pairs(&edges, tolerance, step, |one, other| {
            if is_crack_or_sliver(edges[one], edges[other], flaws, tolerance) {
                snaps.is_needed = true;
                for (edge, beside) in [(one, other), (other, one)] {
                    for vertex in [beside, self.vertex_after(beside)] {
                        snaps.snap(self, vertex, edge, tolerance);
                    }
                }
            }
            for (edge, beside) in [(one, other), (other, one)] {
                let corner = self.vertex_after(beside);
                if is_neck([edges[beside][0], edges[corner][0], edges[corner][1]], edges[edge], tolerance) {
                    snaps.is_needed = true;
                    snaps.snap(self, corner, edge, tolerance);
                }
            }
        });
        match search {
            ControlFlow::Continue(()) => Ok(Some(snaps)),
            ControlFlow::Break(spent) => spent.map(|()| None),
        }
    }

    fn vertex_after(&self, vertex: usize) -> usize {
        let ring = self.ends.partition_point(|&end| end as usize <= vertex);
        let start = ring.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        if vertex + 1 == self.ends[ring] as usize { start } else { vertex + 1 }
    }
}

impl Snaps {
    /// Merges `vertex` with an end of `edge`, or inserts it between them, if it is within `tolerance` of there.
    fn snap(&mut self, outline: &Outline, vertex: usize, edge: usize, tolerance: f64) {
        let (ends, point) = ([edge, outline.vertex_after(edge)], outline.vertices[vertex]);
        let [from, to] = ends.map(|end| outline.vertices[end]);
        let nearer = ends[usize::from(point.distance_squared(to) < point.distance_squared(from))];
        if point.distance(outline.vertices[nearer]) <= 2.0 * tolerance {
            self.merged.join(vertex, nearer);
        } else if point.distance(point.closest_on_segment(from, to)) <= 2.0 * tolerance {
            self.insertions.push((edge, vertex));
        }
    }
}

/// Whether two edges run in opposite directions, within `tolerance` of each other, for more than a point.
fn is_crack_or_sliver(one: [Point; 2], other: [Point; 2], flaws: Flaws, tolerance: f64) -> bool {
    if (one[1] - one[0]).dot(other[1] - other[0]) >= 0.0 {
        return false;
    }
    // The longer edge has the surer direction, so it is measured from.
    let is_longer = one[0].distance_squared(one[1]) >= other[0].distance_squared(other[1]);
    let ([a, b], [c, d]) = if is_longer { (one, other) } else { (other, one) };
    let length = a.distance(b);
    let along = |point: Point| (point - a).dot(b - a) / length;
    let (low, high) = (along(d).max(0.0), along(c).min(length));
    let aside = |point: Point| (b - a).cross(point - a) / length;
    let aside_at = |at: f64| aside(d) + (aside(c) - aside(d)) * ((at - along(d)) / (along(c) - along(d)));
    let is_close = || aside_at(low).abs() <= tolerance && aside_at(high).abs() <= tolerance;
    // The edges of an outline do not cross, so an end that lies beside the other edge tells the side for all of it.
    let is_outside = || {
        let is_right_of = |[from, to]: [Point; 2], end: Point| {
            (0.0..=from.distance_squared(to)).contains(&(end - from).dot(to - from)) && orient(from, to, end).is_lt()
        };
        [c, d].into_iter().any(|end| is_right_of([a, b], end)) || [a, b].into_iter().any(|end| is_right_of([c, d], end))
    };
    high - low > SHORTEST_IN_TOLERANCES * tolerance && is_close() && (flaws == Flaws::CracksAndSlivers || is_outside())
}

/// Whether the corner at `tip` juts into the interior, and comes within `tolerance` of `edge` without touching it.
fn is_neck([before, tip, after]: [Point; 3], edge @ [from, to]: [Point; 2], tolerance: f64) -> bool {
    let is_next_to_corner = [before, tip, after].iter().any(|vertex| edge.contains(vertex));
    let is_close = || tip.distance(tip.closest_on_segment(from, to)) <= tolerance;
    // Around edges that rounding has made, every vertex is close to some other edge.
    let is_drawn = |[start, end]: [Point; 2]| start.distance(end) > SHORTEST_IN_TOLERANCES * tolerance;
    !is_next_to_corner
        && is_close()
        && [[before, tip], [tip, after], edge].into_iter().all(is_drawn)
        && orient(before, tip, after).is_lt()
}
