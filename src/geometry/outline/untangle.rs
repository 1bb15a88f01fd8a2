//! Fills curves that only ever cross cleanly, as offset curves nearly always do, with no sweep and no lattice.
//!
//! Along a curve, the winding number on its left changes by one at each crossing. The boundary is the stretches where
//! that number is 1. If every vertex and crossing is well clear of the edges that it is not on, rounding the crossings
//! cannot change how those stretches lie, so the rings are valid as they are.

use std::ops::{ControlFlow, Range};

use super::isolated::convex_turn;
use super::{Outline, OutlineError, sides};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::winding_across;
use crate::geometry::{Bounds, BoxTree, Point, orient};

/// So many edges in a row share a box in the tree.
const RUN: usize = 8;

const STEPS_PER_EDGE: usize = 8;
const STEPS_PER_CROSSING: usize = 24;

/// Under this, squares of lengths could underflow.
const LEAST_TOLERANCE: f64 = 1e-70;

/// What `curves` wind round counter-clockwise on balance. `None` if they come within `tolerance` of touching, or of
/// crossing twice at one point.
pub(super) fn untangle(
    curves: &[Vec<Point>],
    tolerance: f64,
    max_crossings: usize,
    budget: &mut Budget,
) -> Result<Option<Outline>, OutlineError> {
    if let [only] = curves
        && convex_turn(only).is_some_and(|turn| turn.is_gt())
    {
        return Ok(Some(Outline::default().with_isolated(curves.to_vec())));
    }
    if tolerance < LEAST_TOLERANCE {
        return Ok(None);
    }
    let tangle = Tangle::new(curves, tolerance, budget)?;
    let Some(Crossings { points, mut cuts }) = tangle.crossings(max_crossings, budget)? else { return Ok(None) };
    cuts.sort_unstable_by_key(|cut| (cut.edge, cut.fraction.to_bits()));
    let are_apart = |[one, next]: &[Cut; 2]| {
        one.edge != next.edge || (next.fraction - one.fraction) * one.rise.abs().min(next.rise.abs()) > tolerance
    };
    if !cuts.array_windows().all(are_apart) {
        return Ok(None);
    }
    let mut stretches = Stretches { rings: Vec::new(), from_crossing: vec![None; points.len()], points: Vec::new() };
    for curve in &tangle.curves {
        let (start, winding) = tangle.winding_at_tip(curve.clone(), budget)?;
        stretches.follow(&tangle.edges, curve.clone(), (start, winding), &cuts, &points);
    }
    Ok(stretches.joined().map(|rings| Outline::default().with_isolated(rings)))
}

#[derive(Clone, Copy)]
struct Edge {
    from: Point,
    to: Point,
    length: f64,
    /// The number of the edge after it.
    next: u32,
}

impl Edge {
    /// How far to the left of its line `point` is, times its length.
    fn side_of(&self, point: Point) -> f64 {
        (self.to - self.from).cross(point - self.from)
    }

    fn is_near(&self, point: Point, tolerance: f64) -> bool {
        self.side_of(point).abs() <= tolerance * self.length
            && point.closest_on_segment(self.from, self.to).distance(point) <= tolerance
    }
}

/// Where one edge is crossed.
#[derive(Clone, Copy)]
struct Cut {
    edge: u32,
    crossing: u32,
    fraction: f64,
    /// How far the edge moves to the left of the one that crosses it, from its start to its end.
    rise: f64,
}

#[derive(Default)]
struct Crossings {
    points: Vec<Point>,
    /// Two for each point.
    cuts: Vec<Cut>,
}

/// Some edges in a row of one curve, and their boxes, which are grown by the tolerance.
struct Run {
    edges: Range<usize>,
    bounds: Bounds,
    /// The least x and y, and the greatest, by edge. So laid out, all are tested at once.
    boxes: [[f64; RUN]; 4],
}

impl Run {
    fn new(all: &[Edge], edges: Range<usize>, tolerance: f64) -> Self {
        let mut run = Self { edges: edges.clone(), bounds: Bounds::EMPTY, boxes: [[f64::NAN; RUN]; 4] };
        for (place, edge) in all[edges].iter().enumerate() {
            let bounds @ Bounds { min, max } = Bounds::around([edge.from, edge.to]).grown(tolerance);
            run.boxes.iter_mut().zip([min.x, min.y, max.x, max.y]).for_each(|(row, value)| row[place] = value);
            run.bounds = run.bounds.union(bounds);
        }
        run
    }

    fn box_of(&self, edge: usize) -> Bounds {
        let [left, bottom, right, top] = self.boxes.each_ref().map(|row| row[edge - self.edges.start]);
        Bounds { min: Point::new(left, bottom), max: Point::new(right, top) }
    }

    /// Its edges from number `first` on whose boxes meet `bounds`.
    #[inline]
    fn meeting(&self, Bounds { min, max }: Bounds, first: usize) -> impl Iterator<Item = usize> {
        let [left, bottom, right, top] = &self.boxes;
        let meets = |it: usize| (left[it] <= max.x) & (min.x <= right[it]) & (bottom[it] <= max.y) & (min.y <= top[it]);
        let mut bits = (0..RUN).fold(0u32, |bits, place| bits | u32::from(meets(place)) << place);
        bits &= u32::MAX << first.saturating_sub(self.edges.start);
        std::iter::from_fn(move || {
            let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(self.edges.start + place)
        })
    }
}

/// The edges of all the curves.
struct Tangle {
    edges: Vec<Edge>,
    /// Each curve's edges.
    curves: Vec<Range<usize>>,
    runs: Vec<Run>,
    /// Of the runs.
    tree: BoxTree,
    tolerance: f64,
}

impl Tangle {
    fn new(all: &[Vec<Point>], tolerance: f64, budget: &mut Budget) -> Result<Self, Exhausted> {
        let count = all.iter().map(Vec::len).sum();
        budget.spend(STEPS_PER_EDGE * count)?;
        let (mut edges, mut curves) = (Vec::with_capacity(count), Vec::new());
        for curve in all {
            let own = edges.len()..edges.len() + curve.len();
            let following = own.clone().skip(1).chain([own.start]);
            let edge =
                |([from, to], next): ([Point; 2], _)| Edge { from, to, length: from.distance(to), next: next as u32 };
            edges.extend(sides(curve).zip(following).map(edge));
            curves.push(own);
        }
        let runs = curves.iter().flat_map(|own| own.clone().step_by(RUN).map(|first| first..own.end.min(first + RUN)));
        let runs = Vec::from_iter(runs.map(|run| Run::new(&edges, run, tolerance)));
        let tree = BoxTree::new(&Vec::from_iter(runs.iter().map(|run| run.bounds)));
        Ok(Self { edges, curves, runs, tree, tolerance })
    }

    /// `None` if two edges all but touch.
    fn crossings(&self, max_crossings: usize, budget: &mut Budget) -> Result<Option<Crossings>, OutlineError> {
        let mut crossings = Crossings::default();
        for (index, run) in (0..).zip(&self.runs) {
            let (mut steps, before) = (0, crossings.points.len());
            let meet_run = |other: u32| {
                let others = &self.runs[other as usize];
                if other >= index {
                    steps += RUN;
                    for one in run.meeting(others.bounds, 0) {
                        for other in others.meeting(run.box_of(one), one + 1) {
                            steps += 2;
                            self.meet([one, other], &mut crossings)?;
                        }
                    }
                }
                ControlFlow::Continue(())
            };
            if self.tree.search(|other| other.intersects(run.bounds), meet_run).is_break() {
                return Ok(None);
            }
            budget.spend(steps + STEPS_PER_CROSSING * (crossings.points.len() - before))?;
            if crossings.points.len() > max_crossings {
                return Err(OutlineError::TooManyCrossings);
            }
        }
        Ok(Some(crossings))
    }

    /// Notes where two edges cross, if they do. Breaks if they all but touch.
    #[inline]
    fn meet(&self, numbers: [usize; 2], crossings: &mut Crossings) -> ControlFlow<()> {
        let [one, other] = numbers.map(|number| &self.edges[number]);
        let (leads, follows) = (one.next as usize == numbers[1], other.next as usize == numbers[0]);
        let goes_on =
            || (one.to - one.from).dot(other.to - other.from) > 0.0 && one.length.min(other.length) > self.tolerance;
        if leads && goes_on() {
            return ControlFlow::Continue(());
        }
        let is_near = |edge: &Edge, point| edge.is_near(point, self.tolerance);
        if (!leads && (is_near(one, other.from) || is_near(other, one.to)))
            || (!follows && (is_near(one, other.to) || is_near(other, one.from)))
        {
            return ControlFlow::Break(());
        }
        let straddles =
            |edge: &Edge, line: &Edge| orient(line.from, line.to, edge.from) != orient(line.from, line.to, edge.to);
        if leads || follows || !straddles(one, other) || !straddles(other, one) {
            return ControlFlow::Continue(());
        }
        let cut = |edge: usize, line: &Edge| {
            let [start, end] = [self.edges[edge].from, self.edges[edge].to].map(|point| line.side_of(point));
            let (crossing, fraction) = (crossings.points.len() as u32, (start / (start - end)).abs());
            Cut { edge: edge as u32, crossing, fraction, rise: (end - start) / line.length }
        };
        let cuts = [cut(numbers[0], other), cut(numbers[1], one)];
        // It stays exactly on an edge that is level or upright.
        let point = [one, other].iter().fold(one.from.toward(one.to, cuts[0].fraction), |point, edge| {
            Bounds::around([edge.from, edge.to]).closest_to(point)
        });
        crossings.points.push(point);
        crossings.cuts.extend(cuts);
        ControlFlow::Continue(())
    }

    /// The edge that starts at a curve's rightmost vertex, and the winding number on its left there.
    fn winding_at_tip(&self, curve: Range<usize>, budget: &mut Budget) -> Result<(usize, i32), Exhausted> {
        let arriving = curve.clone().max_by(|&one, &other| self.edges[one].to.sweep_order(self.edges[other].to));
        let Edge { from: before, to: tip, next, .. } = self.edges[arriving.unwrap_or(curve.start)];
        let (mut winding, mut steps) = (i32::from(orient(before, tip, self.edges[next as usize].to).is_gt()), 0);
        let ray = Bounds { min: tip, max: Point::new(f64::INFINITY, tip.y) };
        let count_run = |run: u32| {
            steps += RUN;
            let run = &self.runs[run as usize].edges;
            for &Edge { from, to, .. } in self.edges[run.clone()].iter().filter(|_| !curve.contains(&run.start)) {
                winding += winding_across([from, to], tip);
            }
        };
        self.tree.for_each(|bounds| bounds.intersects(ray), count_run);
        budget.spend(steps)?;
        Ok((next as usize, winding))
    }
}

/// The parts of the curves that are boundary.
struct Stretches {
    /// Those curves that are so all the way round.
    rings: Vec<Vec<Point>>,
    /// By the crossing that a stretch starts at: its place in `points`, and the crossing that it leads to.
    from_crossing: Vec<Option<(Range<usize>, u32)>>,
    points: Vec<Point>,
}

impl Stretches {
    /// Goes round `curve` from the edge `start`, which sets out with `winding` on its left.
    fn follow(
        &mut self,
        edges: &[Edge],
        curve: Range<usize>,
        (start, mut winding): (usize, i32),
        cuts: &[Cut],
        crossings: &[Point],
    ) {
        let first_on = |edge: usize| cuts.partition_point(|cut| (cut.edge as usize) < edge);
        let [first, at_start, end] = [curve.start, start, curve.end].map(first_on);
        if first == end && winding == 1 {
            self.rings.push(edges[curve].iter().map(|edge| edge.from).collect());
        }
        for index in (at_start..end).chain(first..at_start) {
            let following = if index + 1 == end { first } else { index + 1 };
            let (cut, next) = (cuts[index], cuts[following]);
            winding += if cut.rise > 0.0 { 1 } else { -1 };
            if winding != 1 {
                continue;
            }
            let (begin, mut edge) = (self.points.len(), cut.edge);
            self.points.push(crossings[cut.crossing as usize]);
            let mut goes_round = following <= index && next.edge == edge;
            while std::mem::take(&mut goes_round) || edge != next.edge {
                self.points.push(edges[edge as usize].to);
                edge = edges[edge as usize].next;
            }
            self.from_crossing[cut.crossing as usize] = Some((begin..self.points.len(), next.crossing));
        }
    }

    /// All the rings. `None` if the stretches do not join up.
    fn joined(mut self) -> Option<Vec<Vec<Point>>> {
        for first in 0..self.from_crossing.len() {
            let (mut ring, mut at) = (Vec::new(), first);
            while let Some((points, next)) = self.from_crossing[at].take() {
                ring.extend_from_slice(&self.points[points]);
                at = next as usize;
            }
            if at != first {
                return None;
            } else if !ring.is_empty() {
                self.rings.push(ring);
            }
        }
        Some(self.rings)
    }
}
