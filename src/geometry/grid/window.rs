//! The edges that a cell lists, up to fifteen neighbours at a time, and the test of a point against them.
//!
//! A loop over the edges would spend its time on mispredicted branches. So a few vector instructions first compare the
//! point's `y` with that of all sixteen vertices. Only an edge with one end above the point can cross its ray, and
//! there is seldom more than one.

use std::hint::select_unpredictable;
use std::num::NonZeroU16;

use wide::{CmpEq, i8x16, i16x8, i16x16, i32x8};

use super::Frame;
use crate::geometry::exact::orient::approximate_orient;
use crate::geometry::{Bounds, Location, Point, orient, prefetch};

/// How many vertices a window spans.
const VERTICES: usize = 16;

/// The last vertex starts no edge, so its bit says whether the cell's list goes on after this window.
const HAS_NEXT: u16 = 1 << (VERTICES - 1);

/// The vertices that windows refer to.
#[derive(Clone, Debug, Default)]
pub(super) struct Vertices {
    /// The [`Frame::coarse_y`] of each point, then enough more that every window is whole.
    coarse_ys: Box<[i32]>,
    /// The rings, each closed, so that edge `i` runs from point `i` to the next.
    points: Box<[Point]>,
}

impl Vertices {
    pub fn new(points: Vec<Point>, frame: &Frame) -> Self {
        let coarse_ys = points.iter().map(|&point| Frame::coarse_y(frame.fixed_point(point)));
        Self { coarse_ys: coarse_ys.chain([0; VERTICES - 2]).collect(), points: points.into() }
    }

    #[inline(always)]
    pub fn edge(&self, index: u32) -> [Point; 2] {
        [self.points[index as usize], self.points[index as usize + 1]]
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.coarse_ys) + size_of_val(&*self.points)
    }
}

/// Some of the edges between [`VERTICES`] consecutive vertices.
///
/// `edges` is last, so that an enum can keep its tag there and other data before it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Window {
    /// Its first vertex, where its first edge starts.
    pub first: u32,
    /// Bit `k` is set if vertex `first + k` is flagged: it is in the cell's row, in a cell to its right, and just one of
    /// these edges has it.
    flagged: u16,
    /// Bit `k` is set if the edge from vertex `first + k` to the next touches the cell.
    edges: NonZeroU16,
}

/// One edge that touches a cell.
#[derive(Clone, Copy)]
pub(super) struct ListedEdge {
    pub index: u32,
    /// Whether its start and its end are flagged.
    pub flags: [bool; 2],
}

impl Window {
    #[inline]
    pub fn of(edge: ListedEdge) -> Self {
        Self { first: edge.index, edges: NonZeroU16::MIN, flagged: edge.flag_bits() }
    }

    /// One that is about to be given `edge`.
    #[inline]
    pub fn starting_at(edge: ListedEdge) -> Self {
        Self { flagged: 0, ..Self::of(edge) }
    }

    /// Adds `edge`, unless it is too far along. Edges must come in rising order.
    #[inline]
    pub fn try_add(&mut self, edge: ListedEdge) -> bool {
        let bit = edge.index - self.first;
        let fits = bit + 1 < VERTICES as u32;
        if fits {
            self.edges |= 1 << bit;
            self.flagged ^= edge.flag_bits() << bit;
        }
        fits
    }

    /// The same, marked as not the last of its list.
    pub fn with_next(self) -> Self {
        Self { edges: self.edges | HAS_NEXT, ..self }
    }

    #[inline(always)]
    pub fn has_next(self) -> bool {
        self.edges.get() & HAS_NEXT != 0
    }

    #[inline(always)]
    fn edge_bits(self) -> u16 {
        self.edges.get() & !HAS_NEXT
    }

    pub fn edge_count(self) -> usize {
        self.edge_bits().count_ones() as usize
    }

    /// In rising order.
    pub fn listed_edges(self) -> impl Iterator<Item = ListedEdge> {
        let (mut left, mut flagged) = (self.edge_bits(), self.flagged);
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            let flags = [bit, bit + 1].map(|vertex| flagged >> vertex & 1 != 0);
            // The next edge may share a vertex, whose flag must count once.
            flagged &= !(0b11 << bit);
            Some(ListedEdge { index: self.first + bit, flags })
        })
    }

    /// Starts to fetch what [`Self::flips_parity`] is likely to read.
    #[inline(always)]
    pub fn prefetch(self, vertices: &Vertices) {
        let first = self.first as usize;
        [first, first + VERTICES - 1].into_iter().filter_map(|at| vertices.coarse_ys.get(at)).for_each(prefetch);
        [first, first + 2].into_iter().filter_map(|at| vertices.points.get(at)).for_each(prefetch);
    }

    /// Whether these edges flip the parity of `point`, or `None` if it takes exact arithmetic, as it does on an edge.
    #[inline(always)]
    pub fn flips_parity(self, vertices: &Vertices, point: Point, coarse_y: i32) -> Option<bool> {
        let first = self.first as usize;
        let above = vertices_above(vertices.coarse_ys.get(first..first + VERTICES)?.first_chunk()?, coarse_y)?;
        // Each bit of `flips` is one flip, for a flagged vertex above the point or an edge that its ray crosses.
        let mut flips = above & u32::from(self.flagged);
        let mut straddling = (above ^ above >> 1) & u32::from(self.edge_bits());
        loop {
            // If no edge straddles, this tests the first and ignores the answer, which is cheaper than a branch.
            let start = first + straddling.trailing_zeros() as usize % VERTICES;
            let &[a, b] = vertices.points.get(start..start + 2)?.first_chunk()?;
            let (determinant, is_certain) = approximate_orient(a, b, point);
            if !is_certain {
                return None;
            }
            // The ray crosses an edge that starts above the point and has it on its right, or below and on its left.
            let crossed_if_straddling = select_unpredictable(determinant < 0.0, above, !above);
            let later = straddling & straddling.wrapping_sub(1);
            flips ^= (straddling ^ later) & crossed_if_straddling;
            if later == 0 {
                return Some((flips as u16).count_ones() % 2 == 1);
            }
            straddling = later;
        }
    }
}

impl ListedEdge {
    fn flag_bits(self) -> u16 {
        u16::from(self.flags[0]) | u16::from(self.flags[1]) << 1
    }
}

/// A bit for each of `ys` that is above `y`, or `None` if any is level with it.
#[inline(always)]
fn vertices_above(ys: &[i32; VERTICES], y: i32) -> Option<u32> {
    // Narrowing with saturation keeps each difference's sign, and whether it is zero.
    let narrow = |half: usize| i16x8::from_i32x8_saturate(i32x8::splat(y) - i32x8::new(ys.as_chunks().0[half]));
    let halves = [narrow(0).to_array(), narrow(1).to_array()];
    let differences = i8x16::from_i16x16_saturate(i16x16::new(std::array::from_fn(|lane| halves[lane / 8][lane % 8])));
    differences.cmp_eq(i8x16::ZERO).none().then_some(differences.move_mask() as u32)
}

/// Where `point` lies, exactly, given its cell's windows and the parity of the edges to that cell's right.
pub(super) fn locate_exactly(windows: &[Window], vertices: &Vertices, mut odd: bool, point: Point) -> Location {
    for ListedEdge { index, flags } in windows.iter().flat_map(|window| window.listed_edges()) {
        let [a, b] = vertices.edge(index);
        let side = orient(a, b, point);
        if side.is_eq() && Bounds::around([a, b]).contains(point) {
            return Location::Boundary;
        }
        let (a_above, b_above) = (a.y > point.y, b.y > point.y);
        let ray_crosses_edge = (a_above != b_above) & (side.is_gt() == b_above);
        odd ^= ray_crosses_edge ^ (a_above & flags[0]) ^ (b_above & flags[1]);
    }
    Location::of_parity(odd)
}
