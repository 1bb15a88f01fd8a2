//! The two structures of a left-to-right plane sweep: its events in order, and its status, the edges that the sweep
//! line cuts.

use std::cmp::Ordering;

use super::{Point, orient};

/// Edges are kept in blocks, so that an insertion moves at most twice this many.
const BLOCK: usize = 64;

/// The distinct places among some points, in sweep order.
pub(super) struct Events {
    pub points: Vec<Point>,
    /// For each point given, its index in `points`.
    pub of_input: Vec<u32>,
}

impl Events {
    pub fn new(points: impl Iterator<Item = Point>) -> Self {
        let mut sorted: Vec<(Point, u32)> = points.zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.sweep_order(b.0).then(a.1.cmp(&b.1)));
        let mut events = Self { points: Vec::with_capacity(sorted.len()), of_input: vec![0; sorted.len()] };
        for (point, index) in sorted {
            if events.points.last() != Some(&point) {
                events.points.push(point);
            }
            events.of_input[index as usize] = events.points.len() as u32 - 1;
        }
        events
    }
}

/// An edge that the sweep line cuts. `from` comes first in sweep order, so "above" is to its left.
pub(super) struct ActiveEdge<T> {
    pub from: Point,
    pub to: Point,
    pub data: T,
}

/// Edges that do not cross, from the lowest up, with a cursor between two of them.
pub(super) struct SweepLine<T> {
    /// Only the block under the cursor may be empty.
    blocks: Vec<Vec<ActiveEdge<T>>>,
    block: usize,
    index: usize,
}

impl<T> SweepLine<T> {
    pub fn new() -> Self {
        Self { blocks: vec![Vec::new()], block: 0, index: 0 }
    }

    /// Puts the cursor at `point`, and moves the edges that reach it into `taken`, lowest first.
    pub fn take_at(&mut self, point: Point, taken: &mut Vec<ActiveEdge<T>>) {
        if self.blocks.len() > 1 && self.blocks[self.block].is_empty() {
            self.blocks.remove(self.block);
        }
        let side = |active: &ActiveEdge<T>| {
            if active.to == point { Ordering::Equal } else { orient(active.from, active.to, point) }
        };
        let is_below = |active: &ActiveEdge<T>| side(active) == Ordering::Greater;
        let reaching =
            |edges: &[ActiveEdge<T>]| edges.iter().take_while(|active| side(active) == Ordering::Equal).count();

        let last = self.blocks.len() - 1;
        self.block = self.blocks[..last].partition_point(|block| block.last().is_some_and(is_below));
        let block = &mut self.blocks[self.block];
        self.index = block.partition_point(is_below);
        let end = self.index + reaching(&block[self.index..]);
        let runs_on = end == block.len();
        taken.extend(block.drain(self.index..end));

        while runs_on && let Some(next) = self.blocks.get_mut(self.block + 1) {
            taken.extend(next.drain(..reaching(next)));
            if !next.is_empty() {
                break;
            }
            self.blocks.remove(self.block + 1);
        }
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
        let above = self.blocks[self.block].get(self.index).or_else(|| self.blocks.get(self.block + 1)?.first())?;
        Some([below, [above.from, above.to]])
    }

    /// Inserts an edge at the cursor, and leaves the cursor over it.
    pub fn insert(&mut self, active: ActiveEdge<T>) {
        if self.blocks[self.block].len() == 2 * BLOCK {
            let upper = self.blocks[self.block].split_off(BLOCK);
            self.blocks.insert(self.block + 1, upper);
            if self.index > BLOCK {
                self.block += 1;
                self.index -= BLOCK;
            }
        }
        self.blocks[self.block].insert(self.index, active);
        self.index += 1;
    }
}

/// Orders the edges that leave `from` for `a` and `b`, the lower first.
pub(super) fn lower_first(from: Point, a: Point, b: Point) -> Ordering {
    orient(from, a, b).reverse()
}
