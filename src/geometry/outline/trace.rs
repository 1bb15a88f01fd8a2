//! Traces the boundary of a filled area in one exact plane sweep, moving no coordinate.
//!
//! Each active edge carries the winding numbers above it, and is boundary if the fill differs on its two sides. Rings
//! may touch, repeat points, double back and run along each other. Only a true crossing, whose position a double cannot
//! hold, makes the sweep give up. It is found by testing edges as they become neighbours on the sweep line, as in Shamos
//! and Hoey, "Geometric intersection problems" (1976).

use super::layers::{Layers, Rule};
use super::rings::{Outline, is_clockwise, sides};
use super::tally::Tally;
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::sweep_line::{ActiveEdge, EdgesByEvent, Events, SweepLine, lower_first};
use crate::geometry::{Point, orient};

const NONE: u32 = u32::MAX;

/// The cost of sorting and passing one vertex.
const STEPS_PER_VERTEX: usize = 24;

/// A winding number for each of the two layers.
type Winding = [i32; 2];

pub(super) struct Traced {
    pub outline: Outline,
    /// Vertices where areas wound in opposite directions meet, as in a figure of eight.
    pub sign_changes: Tally,
    /// Stretches that were drawn in both directions, and cancelled out.
    pub cancelled: Tally,
    /// Other stretches with the same fill on both sides.
    pub redundant: Tally,
}

/// An edge that the sweep has yet to reach.
#[derive(Clone, Copy)]
struct PendingEdge {
    to: u32,
    /// How the winding changes from below the edge to above it.
    step: Winding,
}

#[derive(Clone, Copy)]
struct EdgeState {
    edge: PendingEdge,
    above: Winding,
    /// Its link if it is boundary, and whether that runs in the direction of the sweep.
    link: Option<(u32, bool)>,
}

/// A directed piece of boundary, and the piece after it.
struct Link {
    start: u32,
    next: u32,
}

impl EdgesByEvent<PendingEdge> {
    fn of_layers(layers: Layers, events: &Events) -> Self {
        let mut pending = Self::new(events);
        let mut rest = &events.of_input[..];
        for (rings, step) in layers.into_iter().zip([[1, 0], [0, 1]]) {
            for ring in rings {
                let ring_events;
                (ring_events, rest) = rest.split_at(ring.len());
                for [from, to] in sides(ring_events).filter(|[from, to]| from != to) {
                    pending.push(
                        from.min(to),
                        PendingEdge { to: from.max(to), step: if from < to { step } else { negated(step) } },
                    );
                }
            }
        }
        pending
    }

    /// Merges edges that leave in one direction, shortest first, into the longest. What that
    /// overstates past the end of a shorter one is queued, to be taken off again there.
    fn merge(&mut self, overlapping: &[PendingEdge]) -> PendingEdge {
        let to = overlapping[overlapping.len() - 1].to;
        for edge in overlapping.iter().filter(|edge| edge.to != to) {
            self.push(edge.to, PendingEdge { to, step: negated(edge.step) });
        }
        PendingEdge { to, step: overlapping.iter().fold([0, 0], |total, edge| sum(total, edge.step)) }
    }
}

/// The boundary of what `rule` fills, or `None` if two edges cross.
pub(super) fn trace(layers: Layers, rule: Rule, budget: &mut Budget) -> Result<Option<Traced>, Exhausted> {
    let events = Events::new(&layers.concat().concat());
    let mut pending = EdgesByEvent::of_layers(layers, &events);
    let points = events.points;
    let mut line = SweepLine::<EdgeState>::new();
    let mut links: Vec<Link> = Vec::with_capacity(points.len());
    let [mut sign_changes, mut cancelled, mut redundant] = [Tally::default(); 3];
    let (mut arriving, mut leaving, mut around) = (Vec::new(), Vec::new(), Vec::new());

    for (event, &point) in (0..).zip(&points) {
        line.take_at(point, &mut arriving);
        leaving.clear();
        leaving.extend(pending.starting_at(event));
        leaving.extend(arriving.iter().map(|active| active.data.edge).filter(|edge| edge.to != event));
        budget.spend(STEPS_PER_VERTEX + leaving.len())?;
        let direction =
            |a: &PendingEdge, b: &PendingEdge| lower_first(point, points[a.to as usize], points[b.to as usize]);
        leaving.sort_unstable_by(|a, b| direction(a, b).then(a.to.cmp(&b.to)));

        // The boundary pieces at this event, counter-clockwise, each with whether it starts here.
        around.clear();
        let mut winding = line.below().map_or([0, 0], |active| active.data.above);
        let mut signs = arriving.iter().fold(sign_bit(winding), |signs, active| signs | sign_bit(active.data.above));
        let mut is_lowest = true;
        for overlapping in leaving.chunk_by(|a, b| direction(a, b).is_eq()) {
            let edge = pending.merge(overlapping);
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
                    links.push(Link { start: event, next: NONE });
                    around.push(link);
                }
                None => redundant.add(point),
            }
            // Only the lowest new edge has an old one as its neighbour below.
            if is_lowest && line.below().is_some_and(|active| edges_cross([[active.from, active.to], [point, to]])) {
                return Ok(None);
            }
            line.insert(ActiveEdge { from: point, to, data: EdgeState { edge, above, link } });
            is_lowest = false;
            winding = above;
            signs |= sign_bit(above);
        }
        if signs == BOTH_SIGNS {
            sign_changes.add(point);
        }
        if line.neighbours().is_some_and(edges_cross) {
            return Ok(None);
        }

        around.extend(
            arriving.drain(..).rev().filter_map(|active| active.data.link).map(|(link, forward)| (link, !forward)),
        );
        // Interior lies between each piece that starts here and the next one round, which ends here.
        for [(starting, _), (ending, _)] in sides(&around).filter(|[(_, starts_here), _]| *starts_here) {
            links[starting as usize].start = event;
            links[ending as usize].next = starting;
        }
    }
    Ok(Some(Traced { outline: assemble(links, &points), sign_changes, cancelled, redundant }))
}

/// Whether two neighbours on the sweep line change places before either ends.
fn edges_cross([lower, upper]: [[Point; 2]; 2]) -> bool {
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
    let point = |event: u32| points[event as usize];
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

/// One bit for a positive winding number of the subject, and another for a negative one.
fn sign_bit([subject, _]: Winding) -> u8 {
    u8::from(subject > 0) | u8::from(subject < 0) << 1
}

fn sum(a: Winding, b: Winding) -> Winding {
    [a[0] + b[0], a[1] + b[1]]
}

fn negated(step: Winding) -> Winding {
    step.map(|turns| -turns)
}
