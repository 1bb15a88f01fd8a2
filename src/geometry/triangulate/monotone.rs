//! One sweep that splits an outline into monotone pieces and triangulates them as it goes.

use crate::geometry::outline::sides;
use crate::geometry::sweep_line::{Cut, Stops, SweepLine, lower_first};
use crate::geometry::{Budget, Exhausted, Outline, Point, orient};

/// The cost of sorting and passing one vertex.
const STEPS_PER_VERTEX: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

/// The part of a monotone piece that has no triangles yet: a concave run of stops along one side.
struct Chain {
    stops: Vec<u32>,
    side: Side,
}

/// The interior between two edges of the sweep line.
struct Span {
    chain: Chain,
    /// Where two spans have merged, the upper one, until the next stop says which of them ends.
    merged: Option<Chain>,
}

struct Fan<'a> {
    points: &'a [Point],
    triangles: Vec<[u32; 3]>,
}

impl Chain {
    fn starting_at(stop: u32) -> Self {
        let mut stops = Vec::with_capacity(8);
        stops.push(stop);
        Self { stops, side: Side::Lower }
    }

    fn last(&self) -> u32 {
        self.stops[self.stops.len() - 1]
    }

    fn triangle(&self, a: u32, b: u32, stop: u32) -> [u32; 3] {
        if self.side == Side::Lower { [a, b, stop] } else { [b, a, stop] }
    }

    fn into_span(self) -> Span {
        Span { chain: self, merged: None }
    }
}

impl Fan<'_> {
    /// Joins `stop`, which sees the whole chain, to all of it.
    fn close(&mut self, chain: &Chain, stop: u32) {
        self.triangles.extend(chain.stops.windows(2).map(|pair| chain.triangle(pair[0], pair[1], stop)));
    }

    fn extend(&mut self, mut chain: Chain, stop: u32, side: Side) -> Chain {
        if side != chain.side {
            self.close(&chain, stop);
            chain.stops.drain(..chain.stops.len() - 1);
            chain.side = side;
        }
        while let [.., a, b] = chain.stops[..] {
            let triangle = chain.triangle(a, b, stop);
            let [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            if orient(a, b, c).is_le() {
                break;
            }
            self.triangles.push(triangle);
            chain.stops.pop();
        }
        chain.stops.push(stop);
        chain
    }

    /// Passes a stop on one side of a span.
    fn pass(&mut self, span: Span, stop: u32, side: Side) -> Chain {
        let Some(upper) = span.merged else { return self.extend(span.chain, stop, side) };
        let (ending, going_on) = if side == Side::Upper { (upper, span.chain) } else { (span.chain, upper) };
        self.close(&ending, stop);
        self.extend(going_on, stop, side)
    }

    /// Parts a span at a stop in its midst, into a lower and an upper chain.
    fn split(&mut self, Span { chain, merged }: Span, stop: u32) -> (Chain, Chain) {
        let (lower, upper) = match merged {
            Some(upper) => (chain, upper),
            None if chain.side == Side::Lower => (Chain::starting_at(chain.last()), chain),
            None => {
                let upper = Chain::starting_at(chain.last());
                (chain, upper)
            }
        };
        (self.extend(lower, stop, Side::Upper), self.extend(upper, stop, Side::Lower))
    }
}

/// Where rings touch, triangles use the first of the vertices at that place.
pub(super) fn triangulate(outline: &Outline, budget: &mut Budget) -> Result<Vec<[u32; 3]>, Exhausted> {
    let Stops { points, of } = Stops::new(outline.vertices().iter().copied());
    let edges = edges_by_stop(outline, &of);
    let mut edges = &edges[..];
    let mut fan = Fan { points: &points, triangles: Vec::with_capacity(of.len()) };
    // An edge holds the span above it, if that is interior.
    let mut line = SweepLine::<Option<Span>>::new();
    let (mut arriving, mut leaving) = (Vec::new(), Vec::new());

    for (stop, &point) in (0..).zip(&points) {
        budget.spend(STEPS_PER_VERTEX)?;
        line.take_at(point, &mut arriving);
        let count = edges.iter().take_while(|edge| edge.from == stop).count();
        leaving.extend(edges[..count].iter().map(|edge| (points[edge.to as usize], edge.interior_above)));
        leaving.sort_unstable_by(|a, b| lower_first(point, a.0, b.0));
        edges = &edges[count..];

        let (lower, mut upper) = match (line.below().and_then(|cut| cut.data.take()), arriving.pop()) {
            (None, None) => (None, None),
            (Some(span), None) => {
                let (lower, upper) = fan.split(span, stop);
                (Some(lower), Some(upper))
            }
            (below, Some(top)) => (
                below.map(|span| fan.pass(span, stop, Side::Upper)),
                top.data.map(|span| fan.pass(span, stop, Side::Lower)),
            ),
        };
        for span in arriving.drain(..).filter_map(|cut| cut.data) {
            std::iter::once(span.chain).chain(span.merged).for_each(|chain| fan.close(&chain, stop));
        }
        if let (Some(chain), Some(below)) = (lower, line.below()) {
            below.data = Some(Span { chain, merged: upper.take_if(|_| count == 0) });
        }
        for (index, (to, interior_above)) in leaving.drain(..).enumerate() {
            let chain = interior_above
                .then(|| upper.take_if(|_| index + 1 == count).unwrap_or_else(|| Chain::starting_at(stop)));
            line.insert(Cut { from: point, to, data: chain.map(Chain::into_span) });
        }
    }

    let mut vertex_of = vec![0; points.len()];
    for (vertex, &stop) in of.iter().enumerate().rev() {
        vertex_of[stop as usize] = vertex as u32;
    }
    Ok(fan.triangles.into_iter().map(|triangle| triangle.map(|stop| vertex_of[stop as usize])).collect())
}

struct Edge {
    from: u32,
    to: u32,
    interior_above: bool,
}

fn edges_by_stop(outline: &Outline, stop_of: &[u32]) -> Vec<Edge> {
    let mut edges: Vec<Edge> = Vec::with_capacity(stop_of.len());
    for ring in outline.rings() {
        let stops = &stop_of[edges.len()..][..ring.points.len()];
        edges.extend(sides(stops).map(|[a, b]| Edge { from: a.min(b), to: a.max(b), interior_above: a < b }));
    }
    edges.sort_unstable_by_key(|edge| edge.from);
    edges
}
