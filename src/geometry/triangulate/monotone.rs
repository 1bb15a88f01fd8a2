//! One plane sweep that splits an outline into monotone pieces and triangulates them as it goes.
//!
//! It joins the two passes of Garey, Johnson, Preparata and Tarjan, "Triangulating a simple polygon" (1978). Each
//! interior interval of the sweep line keeps the reflex chain of its piece, and each event adds the triangles that it
//! can see.

use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::sweep_line::{ActiveEdge, EdgesByEvent, Events, SweepLine, lower_first};
use crate::geometry::outline::sides;
use crate::geometry::{Outline, Point, orient};

/// The cost of sorting and passing one vertex.
const STEPS_PER_VERTEX: usize = 24;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

/// The part of a monotone piece that has no triangles yet: a reflex chain of events along one side.
#[derive(Clone, Copy)]
struct Chain {
    /// Its latest event, from which the earlier ones are linked.
    last: Node,
    side: Side,
}

/// An event of a chain.
#[derive(Clone, Copy)]
struct Node {
    event: u32,
    /// Where the node before it is in [`Triangulator::nodes`], or `NONE`.
    previous: u32,
}

/// The interior between two edges of the sweep line.
#[derive(Clone, Copy)]
struct Interval {
    chain: Chain,
    /// Where two intervals have merged, the upper one, until the next event says which of them ends.
    merged: Option<Chain>,
}

struct Triangulator<'a> {
    points: &'a [Point],
    /// The nodes of all chains but their last, so that a chain needs no allocation of its own.
    nodes: Vec<Node>,
    triangles: Vec<[u32; 3]>,
}

impl Chain {
    fn starting_at(event: u32) -> Self {
        Self { last: Node { event, previous: NONE }, side: Side::Lower }
    }

    fn triangle(self, a: u32, b: u32, event: u32) -> [u32; 3] {
        if self.side == Side::Lower { [a, b, event] } else { [b, a, event] }
    }

    fn into_interval(self) -> Interval {
        Interval { chain: self, merged: None }
    }
}

impl Triangulator<'_> {
    /// Joins `event`, which sees the whole chain, to all of it, from its first edge to its last.
    fn close(&mut self, mut chain: Chain, event: u32) {
        let first = self.triangles.len();
        while let Some(&previous) = self.nodes.get(chain.last.previous as usize) {
            self.triangles.push(chain.triangle(previous.event, chain.last.event, event));
            chain.last = previous;
        }
        self.triangles[first..].reverse();
    }

    fn extend(&mut self, mut chain: Chain, event: u32, side: Side) -> Chain {
        if side != chain.side {
            self.close(chain, event);
            chain = Chain { side, ..Chain::starting_at(chain.last.event) };
        }
        while let Some(&previous) = self.nodes.get(chain.last.previous as usize) {
            let [a, b, c] = chain.triangle(previous.event, chain.last.event, event);
            if orient(self.points[a as usize], self.points[b as usize], self.points[c as usize]).is_le() {
                break;
            }
            self.triangles.push([a, b, c]);
            chain.last = previous;
        }
        self.nodes.push(chain.last);
        Chain { last: Node { event, previous: self.nodes.len() as u32 - 1 }, side }
    }

    /// Passes an event on one side of an interval.
    fn pass(&mut self, interval: Interval, event: u32, side: Side) -> Chain {
        let Some(upper) = interval.merged else { return self.extend(interval.chain, event, side) };
        let (ending, going_on) = if side == Side::Upper { (upper, interval.chain) } else { (interval.chain, upper) };
        self.close(ending, event);
        self.extend(going_on, event, side)
    }

    /// Splits an interval at an event inside it, into a lower and an upper chain.
    fn split(&mut self, Interval { chain, merged }: Interval, event: u32) -> (Chain, Chain) {
        let (lower, upper) = match merged {
            Some(upper) => (chain, upper),
            None if chain.side == Side::Lower => (Chain::starting_at(chain.last.event), chain),
            None => (chain, Chain::starting_at(chain.last.event)),
        };
        (self.extend(lower, event, Side::Upper), self.extend(upper, event, Side::Lower))
    }
}

/// `events` are the vertices, in the order of a sweep in any direction.
///
/// Where rings touch, triangles use the first of the vertices at that place.
pub(super) fn triangulate(outline: &Outline, events: Events, budget: &mut Budget) -> Result<Vec<[u32; 3]>, Exhausted> {
    let edges = edges_by_event(outline, &events);
    let Events { points, of_input } = events;
    let mut triangulator = Triangulator {
        points: &points,
        nodes: Vec::with_capacity(of_input.len()),
        triangles: Vec::with_capacity(of_input.len()),
    };
    // An edge holds the interval above it, if that is interior.
    let mut line = SweepLine::<Option<Interval>>::new();
    let (mut arriving, mut leaving) = (Vec::new(), Vec::new());

    for (event, &point) in (0..).zip(&points) {
        budget.spend(STEPS_PER_VERTEX)?;
        line.take_at(point, &mut arriving);
        leaving.extend(edges.starting_at(event).map(|edge| (points[edge.to as usize], edge.interior_above)));
        leaving.sort_unstable_by(|a, b| lower_first(point, a.0, b.0));
        let count = leaving.len();

        // The chains that go on below and above this event. With no edge arriving, it starts a piece or splits one.
        let (lower, mut upper) = match (line.below().and_then(|active| active.data.take()), arriving.pop()) {
            (None, None) => (None, None),
            (Some(interval), None) => {
                let (lower, upper) = triangulator.split(interval, event);
                (Some(lower), Some(upper))
            }
            (below, Some(top)) => (
                below.map(|interval| triangulator.pass(interval, event, Side::Upper)),
                top.data.map(|interval| triangulator.pass(interval, event, Side::Lower)),
            ),
        };
        for interval in arriving.drain(..).filter_map(|active| active.data) {
            std::iter::once(interval.chain).chain(interval.merged).for_each(|chain| triangulator.close(chain, event));
        }
        if let (Some(chain), Some(below)) = (lower, line.below()) {
            // With no edge leaving, the intervals below and above the event merge.
            let merged = if count == 0 { upper.take() } else { None };
            below.data = Some(Interval { chain, merged });
        }
        for (index, (to, interior_above)) in leaving.drain(..).enumerate() {
            let is_highest = index + 1 == count;
            let continued = if interior_above && is_highest { upper.take() } else { None };
            let chain = interior_above.then(|| continued.unwrap_or_else(|| Chain::starting_at(event)));
            line.insert(ActiveEdge { from: point, to, data: chain.map(Chain::into_interval) });
        }
    }

    let mut vertex_of = vec![0; points.len()];
    for (vertex, &event) in of_input.iter().enumerate().rev() {
        vertex_of[event as usize] = vertex as u32;
    }
    for corner in triangulator.triangles.as_flattened_mut() {
        *corner = vertex_of[*corner as usize];
    }
    Ok(triangulator.triangles)
}

/// An edge that the sweep has yet to reach.
#[derive(Clone, Copy)]
struct PendingEdge {
    to: u32,
    interior_above: bool,
}

fn edges_by_event(outline: &Outline, events: &Events) -> EdgesByEvent<PendingEdge> {
    let mut edges = EdgesByEvent::new(events);
    let mut rest = &events.of_input[..];
    for ring in outline.paths() {
        let ring_events;
        (ring_events, rest) = rest.split_at(ring.len());
        for [from, to] in sides(ring_events) {
            edges.push(from.min(to), PendingEdge { to: from.max(to), interior_above: from < to });
        }
    }
    edges
}
