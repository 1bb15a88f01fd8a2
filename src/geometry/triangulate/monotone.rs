//! One plane sweep that splits an outline into monotone pieces and triangulates them as it goes.
//!
//! It joins the two passes of Garey, Johnson, Preparata and Tarjan, "Triangulating a simple polygon" (1978). Each
//! interior interval of the sweep line keeps the reflex chain of its piece, and each event adds the triangles that it
//! can see.

use crate::geometry::outline::sides;
use crate::geometry::sweep_line::{ActiveEdge, Events, SweepLine, lower_first};
use crate::geometry::{Budget, Exhausted, Outline, Point, orient};

/// The cost of sorting and passing one vertex.
const STEPS_PER_VERTEX: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

/// The part of a monotone piece that has no triangles yet: a reflex chain of events along one side.
struct Chain {
    events: Vec<u32>,
    side: Side,
}

/// The interior between two edges of the sweep line.
struct Interval {
    chain: Chain,
    /// Where two intervals have merged, the upper one, until the next event says which of them ends.
    merged: Option<Chain>,
}

struct Triangulator<'a> {
    points: &'a [Point],
    triangles: Vec<[u32; 3]>,
}

impl Chain {
    fn starting_at(event: u32) -> Self {
        let mut events = Vec::with_capacity(8);
        events.push(event);
        Self { events, side: Side::Lower }
    }

    fn last(&self) -> u32 {
        self.events[self.events.len() - 1]
    }

    fn triangle(&self, a: u32, b: u32, event: u32) -> [u32; 3] {
        if self.side == Side::Lower { [a, b, event] } else { [b, a, event] }
    }

    fn into_interval(self) -> Interval {
        Interval { chain: self, merged: None }
    }
}

impl Triangulator<'_> {
    /// Joins `event`, which sees the whole chain, to all of it.
    fn close(&mut self, chain: &Chain, event: u32) {
        self.triangles.extend(chain.events.windows(2).map(|pair| chain.triangle(pair[0], pair[1], event)));
    }

    fn extend(&mut self, mut chain: Chain, event: u32, side: Side) -> Chain {
        if side != chain.side {
            self.close(&chain, event);
            chain.events.drain(..chain.events.len() - 1);
            chain.side = side;
        }
        while let [.., a, b] = chain.events[..] {
            let triangle = chain.triangle(a, b, event);
            let [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            if orient(a, b, c).is_le() {
                break;
            }
            self.triangles.push(triangle);
            chain.events.pop();
        }
        chain.events.push(event);
        chain
    }

    /// Passes an event on one side of an interval.
    fn pass(&mut self, interval: Interval, event: u32, side: Side) -> Chain {
        let Some(upper) = interval.merged else { return self.extend(interval.chain, event, side) };
        let (ending, going_on) = if side == Side::Upper { (upper, interval.chain) } else { (interval.chain, upper) };
        self.close(&ending, event);
        self.extend(going_on, event, side)
    }

    /// Splits an interval at an event inside it, into a lower and an upper chain.
    fn split(&mut self, Interval { chain, merged }: Interval, event: u32) -> (Chain, Chain) {
        let (lower, upper) = match merged {
            Some(upper) => (chain, upper),
            None if chain.side == Side::Lower => (Chain::starting_at(chain.last()), chain),
            None => {
                let upper = Chain::starting_at(chain.last());
                (chain, upper)
            }
        };
        (self.extend(lower, event, Side::Upper), self.extend(upper, event, Side::Lower))
    }
}

/// Where rings touch, triangles use the first of the vertices at that place.
pub(super) fn triangulate(outline: &Outline, budget: &mut Budget) -> Result<Vec<[u32; 3]>, Exhausted> {
    let Events { points, of_input } = Events::new(outline.vertices().iter().copied());
    let edges = edges_by_event(outline, &of_input);
    let mut edges = &edges[..];
    let mut triangulator = Triangulator { points: &points, triangles: Vec::with_capacity(of_input.len()) };
    // An edge holds the interval above it, if that is interior.
    let mut line = SweepLine::<Option<Interval>>::new();
    let (mut arriving, mut leaving) = (Vec::new(), Vec::new());

    for (event, &point) in (0..).zip(&points) {
        budget.spend(STEPS_PER_VERTEX)?;
        line.take_at(point, &mut arriving);
        let count = edges.iter().take_while(|edge| edge.from == event).count();
        leaving.extend(edges[..count].iter().map(|edge| (points[edge.to as usize], edge.interior_above)));
        leaving.sort_unstable_by(|a, b| lower_first(point, a.0, b.0));
        edges = &edges[count..];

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
            std::iter::once(interval.chain).chain(interval.merged).for_each(|chain| triangulator.close(&chain, event));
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
    Ok(triangulator.triangles.into_iter().map(|triangle| triangle.map(|event| vertex_of[event as usize])).collect())
}

struct Edge {
    from: u32,
    to: u32,
    interior_above: bool,
}

fn edges_by_event(outline: &Outline, event_of: &[u32]) -> Vec<Edge> {
    let mut edges: Vec<Edge> = Vec::with_capacity(event_of.len());
    for ring in outline.rings() {
        let events = &event_of[edges.len()..][..ring.points.len()];
        edges.extend(sides(events).map(|[a, b]| Edge { from: a.min(b), to: a.max(b), interior_above: a < b }));
    }
    edges.sort_unstable_by_key(|edge| edge.from);
    edges
}
