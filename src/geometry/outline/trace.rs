//! Traces the boundary of a filled area in one exact sweep, moving no coordinate.
//!
//! Rings may touch, repeat points, double back and run along each other. Only a true crossing,
//! whose position a double cannot hold, makes the sweep give up.

use super::overlay::{Layers, Rule};
use super::{Outline, Tally, is_clockwise, sides};
use crate::geometry::sweep_line::{Cut, Stops, SweepLine, lower_first};
use crate::geometry::{Budget, Exhausted, Point, orient};

const NONE: u32 = u32::MAX;

/// The cost of sorting and passing one vertex.
const STEPS_PER_VERTEX: usize = 24;

/// A winding number for each of the two layers.
type Winding = [i32; 2];

pub(super) struct Traced {
    pub outline: Outline,
    /// Vertices where areas wound in opposite directions meet, as in a figure of eight.
    pub twists: Tally,
    /// Stretches that were drawn in both directions, and cancelled out.
    pub cancelled: Tally,
    /// Other stretches with the same fill on both sides.
    pub buried: Tally,
}

/// An edge that the sweep has yet to reach.
#[derive(Clone, Copy)]
struct Waiting {
    to: u32,
    /// How the winding changes from below the edge to above it.
    step: Winding,
}

struct Active {
    edge: Waiting,
    above: Winding,
    /// Its link if it is boundary, and whether that runs in the direction of the sweep.
    link: Option<(u32, bool)>,
}

/// A directed piece of boundary, and the piece after it.
struct Link {
    start: u32,
    next: u32,
}

/// For each stop, a linked list of the edges that start there.
struct Queue {
    heads: Vec<u32>,
    edges: Vec<(Waiting, u32)>,
}

impl Queue {
    fn push(&mut self, from: u32, edge: Waiting) {
        let next = std::mem::replace(&mut self.heads[from as usize], self.edges.len() as u32);
        self.edges.push((edge, next));
    }

    fn starting_at(&self, stop: u32) -> impl Iterator<Item = Waiting> {
        let first = self.edges.get(self.heads[stop as usize] as usize);
        std::iter::successors(first, |(_, next)| self.edges.get(*next as usize)).map(|(edge, _)| *edge)
    }

    fn of_layers(layers: Layers, stops: &Stops) -> Self {
        let mut queue = Self { heads: vec![NONE; stops.points.len()], edges: Vec::with_capacity(stops.of.len()) };
        let mut rest = &stops.of[..];
        for (rings, step) in layers.into_iter().zip([[1, 0], [0, 1]]) {
            for ring in rings {
                let ring_stops;
                (ring_stops, rest) = rest.split_at(ring.len());
                for [from, to] in sides(ring_stops).filter(|[from, to]| from != to) {
                    queue.push(
                        from.min(to),
                        Waiting { to: from.max(to), step: if from < to { step } else { negated(step) } },
                    );
                }
            }
        }
        queue
    }

    /// Merges edges that leave in one direction, shortest first, into the longest. What that
    /// overstates past the end of a shorter one is queued, to be taken off again there.
    fn merge(&mut self, overlapping: &[Waiting]) -> Waiting {
        let to = overlapping[overlapping.len() - 1].to;
        for edge in overlapping.iter().filter(|edge| edge.to != to) {
            self.push(edge.to, Waiting { to, step: negated(edge.step) });
        }
        Waiting { to, step: overlapping.iter().fold([0, 0], |total, edge| sum(total, edge.step)) }
    }
}

/// The boundary of what `rule` fills, or `None` if two edges cross.
pub(super) fn trace(layers: Layers, rule: Rule, budget: &mut Budget) -> Result<Option<Traced>, Exhausted> {
    let stops = Stops::new(layers.into_iter().flatten().flat_map(|ring| ring.iter().copied()));
    let mut queue = Queue::of_layers(layers, &stops);
    let points = stops.points;
    let mut line = SweepLine::<Active>::new();
    let mut links: Vec<Link> = Vec::new();
    let [mut twists, mut cancelled, mut buried] = [Tally::default(); 3];
    let (mut arriving, mut leaving, mut around) = (Vec::new(), Vec::new(), Vec::new());

    for (stop, &point) in (0..).zip(&points) {
        line.take_at(point, &mut arriving);
        leaving.clear();
        leaving.extend(queue.starting_at(stop));
        leaving.extend(arriving.iter().map(|cut| cut.data.edge).filter(|edge| edge.to != stop));
        budget.spend(STEPS_PER_VERTEX + leaving.len())?;
        let direction = |a: &Waiting, b: &Waiting| lower_first(point, points[a.to as usize], points[b.to as usize]);
        leaving.sort_unstable_by(|a, b| direction(a, b).then(a.to.cmp(&b.to)));

        // The boundary pieces at this stop, counter-clockwise, each with whether it starts here.
        around.clear();
        let mut winding = line.below().map_or([0, 0], |cut| cut.data.above);
        let mut signs = arriving.iter().fold(sign_bit(winding), |signs, cut| signs | sign_bit(cut.data.above));
        let mut is_lowest = true;
        for overlapping in leaving.chunk_by(|a, b| direction(a, b).is_eq()) {
            let edge = queue.merge(overlapping);
            let to = points[edge.to as usize];
            if edge.step == [0, 0] {
                // The far end of a spike is the place that its author will recognise.
                cancelled.add(if arriving.is_empty() { point } else { to });
                continue;
            }
            let above = sum(winding, edge.step);
            let link = (rule.fills(winding) != rule.fills(above)).then(|| (links.len() as u32, rule.fills(above)));
            match link {
                Some(link) => {
                    links.push(Link { start: stop, next: NONE });
                    around.push(link);
                }
                None => buried.add(point),
            }
            if std::mem::take(&mut is_lowest)
                && line.below().is_some_and(|cut| cross([[cut.from, cut.to], [point, to]]))
            {
                return Ok(None);
            }
            line.insert(Cut { from: point, to, data: Active { edge, above, link } });
            winding = above;
            signs |= sign_bit(above);
        }
        if signs == BOTH_SIGNS {
            twists.add(point);
        }
        if line.neighbours().is_some_and(cross) {
            return Ok(None);
        }

        around.extend(arriving.drain(..).rev().filter_map(|cut| cut.data.link).map(|(link, forward)| (link, !forward)));
        // Interior lies between each piece that starts here and the next one round, which ends here.
        for [(starting, _), (ending, _)] in sides(&around).filter(|[(_, starts_here), _]| *starts_here) {
            links[starting as usize].start = stop;
            links[ending as usize].next = starting;
        }
    }
    Ok(Some(Traced { outline: assemble(links, &points), twists, cancelled, buried }))
}

/// Whether two neighbours on the sweep line change places before either ends.
fn cross([lower, upper]: [[Point; 2]; 2]) -> bool {
    if lower[1].sweep_order(upper[1]).is_lt() {
        orient(upper[0], upper[1], lower[1]).is_gt()
    } else {
        orient(lower[0], lower[1], upper[1]).is_lt()
    }
}

/// Follows the links into rings, cutting a ring wherever it meets itself.
fn assemble(mut links: Vec<Link>, points: &[Point]) -> Outline {
    let mut rings: Vec<Vec<u32>> = Vec::new();
    let mut walk: Vec<u32> = Vec::new();
    let mut place_in_walk = vec![NONE; points.len()];
    for first in 0..links.len() {
        let mut at = first;
        while let Some(link) = links.get_mut(at) {
            let place = place_in_walk[link.start as usize] as usize;
            if walk.get(place) == Some(&link.start) {
                rings.push(walk.split_off(place));
            }
            at = std::mem::replace(&mut link.next, NONE) as usize;
            if at != NONE as usize {
                place_in_walk[link.start as usize] = walk.len() as u32;
                walk.push(link.start);
            }
        }
    }

    for ring in &mut rings {
        let least = (0..ring.len()).min_by_key(|&index| ring[index]).unwrap_or(0);
        ring.rotate_left(least);
    }
    let point = |stop: u32| points[stop as usize];
    rings.sort_by_cached_key(|ring| {
        (ring[0], is_clockwise(point(ring[ring.len() - 1]), point(ring[0]), point(ring[1])), ring[1])
    });

    let mut outline = Outline { vertices: Vec::with_capacity(links.len()), ends: Vec::with_capacity(rings.len()) };
    for ring in rings {
        outline.vertices.extend(ring.into_iter().map(point));
        outline.ends.push(outline.vertices.len() as u32);
    }
    outline
}

const BOTH_SIGNS: u8 = 0b11;

fn sign_bit([subject, _]: Winding) -> u8 {
    u8::from(subject > 0) | u8::from(subject < 0) << 1
}

fn sum(a: Winding, b: Winding) -> Winding {
    [a[0] + b[0], a[1] + b[1]]
}

fn negated(step: Winding) -> Winding {
    step.map(|turns| -turns)
}
