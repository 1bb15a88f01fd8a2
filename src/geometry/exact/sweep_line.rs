//! The structures of a left-to-right plane sweep: its events in order, the edges that start at each, and its status,
//! the edges that the sweep line cuts.

use std::cmp::Ordering;

use super::orient::approximate_orient;
use crate::geometry::{Point, orient};

/// Edges are kept in blocks, so that an insertion moves at most twice this many.
const BLOCK: usize = 64;

/// Trying this many edges in turn costs about as much as a binary search.
const NEAR_CURSOR: usize = 16;

/// The distinct places among some points, in sweep order.
pub(crate) struct Events {
    pub points: Vec<Point>,
    /// For each point given, its index in `points`.
    pub of_input: Vec<u32>,
}

impl Events {
    pub fn new(points: &[Point]) -> Self {
        Self::in_order(points, |point| point.x, Point::sweep_order)
    }

    /// For a sweep in any direction. Points whose `advance` differs must be in that `order`.
    pub fn in_order(
        points: &[Point],
        advance: impl Fn(Point) -> f64,
        order: impl Fn(Point, Point) -> Ordering,
    ) -> Self {
        let mut events = Self { points: Vec::with_capacity(points.len()), of_input: vec![0; points.len()] };
        for index in in_sweep_order(points, advance, order) {
            if events.points.last() != Some(&points[index]) {
                events.points.push(points[index]);
            }
            events.of_input[index] = events.points.len() as u32 - 1;
        }
        events
    }
}

/// The indices of `points` in sweep order. Equal points keep their order.
///
/// Integers sort several times faster than points. So each index is packed under the leading bits of its point's advance, and
/// only points that tie in those bits are compared in full.
fn in_sweep_order(
    points: &[Point],
    advance: impl Fn(Point) -> f64,
    order: impl Fn(Point, Point) -> Ordering,
) -> impl Iterator<Item = usize> {
    let index_mask = (points.len() as u64).next_power_of_two() - 1;
    let index_of = move |key: u64| (key & index_mask) as usize;
    let mut keys: Vec<u64> =
        points.iter().zip(0..).map(|(&point, index)| ordered_bits(advance(point)) & !index_mask | index).collect();
    keys.sort_unstable();
    for ties in keys.chunk_by_mut(|a, b| a & !index_mask == b & !index_mask) {
        ties.sort_unstable_by(|&a, &b| order(points[index_of(a)], points[index_of(b)]).then(a.cmp(&b)));
    }
    keys.into_iter().map(index_of)
}

/// An integer that is ordered as `value` is, and the same for both zeros.
fn ordered_bits(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if value < 0.0 { !bits } else { bits | 1 << 63 }
}

/// For each event, a linked list of the edges that start there.
pub(crate) struct EdgesByEvent<E> {
    heads: Vec<u32>,
    /// Each with the index of the next in its list, which for the last is out of range.
    edges: Vec<(E, u32)>,
}

impl<E: Copy> EdgesByEvent<E> {
    pub fn new(events: &Events) -> Self {
        Self { heads: vec![u32::MAX; events.points.len()], edges: Vec::with_capacity(events.of_input.len()) }
    }

    pub fn push(&mut self, from: u32, edge: E) {
        let next = std::mem::replace(&mut self.heads[from as usize], self.edges.len() as u32);
        self.edges.push((edge, next));
    }

    pub fn starting_at(&self, event: u32) -> impl Iterator<Item = E> {
        let first = self.edges.get(self.heads[event as usize] as usize);
        std::iter::successors(first, |(_, next)| self.edges.get(*next as usize)).map(|(edge, _)| *edge)
    }
}

/// An edge that the sweep line cuts. `from` comes first in sweep order, so "above" is to its left.
#[derive(Clone, Copy)]
pub(crate) struct ActiveEdge<T> {
    pub from: Point,
    pub to: Point,
    pub data: T,
}

impl<T> ActiveEdge<T> {
    /// Whether the edge passes strictly under `point`. A binary search cannot predict this, so the sign is no branch.
    #[inline]
    fn is_below(&self, point: Point) -> bool {
        let (determinant, is_certain) = approximate_orient(self.from, self.to, point);
        let ends_there = (self.to.x == point.x) & (self.to.y == point.y);
        if is_certain | ends_there { determinant > 0.0 } else { orient(self.from, self.to, point).is_gt() }
    }
}

/// Edges that do not cross, from the lowest up, with a cursor between two of them.
pub(crate) struct SweepLine<T> {
    /// Only the block under the cursor may be empty.
    blocks: Vec<Vec<ActiveEdge<T>>>,
    block: usize,
    index: usize,
    /// How many places from `index` on hold edges that have been taken. At most vertices one edge ends and one starts,
    /// which then takes its place, and no other edge has to move.
    vacant: usize,
    /// Of the latest event.
    x: f64,
}

impl<T: Copy> SweepLine<T> {
    pub fn new() -> Self {
        Self { blocks: vec![Vec::with_capacity(16)], block: 0, index: 0, vacant: 0, x: f64::NEG_INFINITY }
    }

    /// Puts the cursor at `point`, and moves the edges that reach it into `taken`, lowest first.
    pub fn take_at(&mut self, point: Point, taken: &mut Vec<ActiveEdge<T>>) {
        self.remove_vacant();
        if self.blocks.len() > 1 && self.blocks[self.block].is_empty() {
            self.blocks.remove(self.block);
        }
        let side = |active: &ActiveEdge<T>| {
            if active.to == point { Ordering::Equal } else { orient(active.from, active.to, point) }
        };
        let reaching =
            |edges: &[ActiveEdge<T>]| edges.iter().take_while(|active| side(active) == Ordering::Equal).count();

        (self.block, self.index) = self.find_near_cursor(point).unwrap_or_else(|| self.find(point));
        self.x = point.x;
        let block = &self.blocks[self.block];
        self.vacant = reaching(&block[self.index..]);
        let end = self.index + self.vacant;
        let runs_on = end == block.len();
        taken.extend(block[self.index..end].iter().copied());

        while runs_on && let Some(next) = self.blocks.get_mut(self.block + 1) {
            taken.extend(next.drain(..reaching(next)));
            if !next.is_empty() {
                break;
            }
            self.blocks.remove(self.block + 1);
        }
    }

    /// The block and index of the first edge that is not below `point`, by binary search.
    fn find(&self, point: Point) -> (usize, usize) {
        let is_below = |active: &ActiveEdge<T>| active.is_below(point);
        let last = self.blocks.len() - 1;
        let block = self.blocks[..last].partition_point(|block| block.last().is_some_and(is_below));
        (block, self.blocks[block].partition_point(is_below))
    }

    /// As [`Self::find`], if that place is just past the cursor. Among tiles it nearly always is, since their corners
    /// stand in columns, which the sweep climbs in order.
    fn find_near_cursor(&self, point: Point) -> Option<(usize, usize)> {
        if point.x != self.x {
            return None;
        }
        // The last edge under the cursor may be upright, and end at `point`.
        let start = self.index.saturating_sub(2);
        let edges = self.blocks.get(self.block)?.get(start..)?;
        let below = edges.iter().take(NEAR_CURSOR).position(|active| !active.is_below(point))?;
        (below > 0).then_some((self.block, start + below))
    }

    /// The edge just under the cursor.
    pub fn below(&mut self) -> Option<&mut ActiveEdge<T>> {
        match self.index.checked_sub(1) {
            Some(index) => self.blocks[self.block].get_mut(index),
            None => self.blocks[self.block.checked_sub(1)?].last_mut(),
        }
    }

    /// The ends of the edges just under and just over the cursor, if there are both.
    pub fn neighbours(&mut self) -> Option<[[Point; 2]; 2]> {
        let below = self.below().map(|active| [active.from, active.to])?;
        let in_block = self.blocks[self.block].get(self.index + self.vacant);
        let above = in_block.or_else(|| self.blocks.get(self.block + 1)?.first())?;
        Some([below, [above.from, above.to]])
    }

    /// Inserts an edge at the cursor, and leaves the cursor over it.
    #[inline]
    pub fn insert(&mut self, active: ActiveEdge<T>) {
        if self.vacant > 0 {
            self.blocks[self.block][self.index] = active;
            self.vacant -= 1;
        } else {
            self.insert_by_shifting(active);
        }
        self.index += 1;
    }

    fn insert_by_shifting(&mut self, active: ActiveEdge<T>) {
        if self.blocks[self.block].len() == 2 * BLOCK {
            let upper = self.blocks[self.block].split_off(BLOCK);
            self.blocks.insert(self.block + 1, upper);
            if self.index > BLOCK {
                self.block += 1;
                self.index -= BLOCK;
            }
        }
        self.blocks[self.block].insert(self.index, active);
    }

    fn remove_vacant(&mut self) {
        if self.vacant > 0 {
            self.blocks[self.block].drain(self.index..self.index + self.vacant);
            self.vacant = 0;
        }
    }
}

/// Orders the edges that leave `from` for `a` and `b`, the lower first.
pub(crate) fn lower_first(from: Point, a: Point, b: Point) -> Ordering {
    orient(from, a, b).reverse()
}
