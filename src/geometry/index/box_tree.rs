//! A static R-tree, searched with the caller's own tests.
//!
//! It is a packed Hilbert R-tree (Kamel and Faloutsos, "On Packing R-trees", 1993): the boxes are sorted along a Hilbert
//! curve and grouped bottom-up, so node `i` has the children from `i * FAN_OUT` on, and no pointers are stored.

use std::ops::{ControlFlow, Range};

use crate::geometry::{Bounds, Point};

const FAN_OUT: usize = 8;

/// In a coarse tree, up to so many items in a row share a box, and about so many do on average.
const RUN: u32 = 8;
const USUAL_RUN: usize = 6;

/// The order of visits depends on the boxes alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    /// The items' boxes, then each level above them, up to one of at most `FAN_OUT` boxes.
    levels: Vec<Vec<Bounds>>,
    items: Vec<u32>,
    /// If it is coarse, so that each of `items` stands for a run: where each run starts, and where the last ends.
    run_starts: Vec<u32>,
}

impl BoxTree {
    /// An item's box and index, and its share of the levels above.
    pub const BYTES_PER_ITEM: usize = size_of::<Bounds>() * FAN_OUT / (FAN_OUT - 1) + size_of::<u32>() + 1;

    pub const COARSE_BYTES_PER_ITEM: usize = (Self::BYTES_PER_ITEM + size_of::<u32>()).div_ceil(USUAL_RUN);

    /// Items are known by their index in `boxes`.
    pub fn new(boxes: &[Bounds]) -> Self {
        let centers = Bounds::around(boxes.iter().map(|bounds| bounds.center()));
        let scale = f64::from(u32::MAX) / centers.size().x.max(centers.size().y);
        let key = |bounds: &Bounds| {
            let Point { x, y } = (bounds.center() - centers.min) * scale;
            fast_hilbert::xy2h(x as u32, y as u32, u32::BITS as u8)
        };
        let mut keyed: Vec<(u64, u32)> = boxes.iter().map(key).zip(0..).collect();
        keyed.sort_unstable();
        let items: Vec<u32> = keyed.into_iter().map(|(_, item)| item).collect();

        let leaves: Vec<Bounds> = items.iter().map(|&item| boxes[item as usize]).collect();
        let parents = |level: &Vec<Bounds>| {
            let cover = |children: &[Bounds]| children.iter().copied().fold(Bounds::EMPTY, Bounds::union);
            (level.len() > FAN_OUT).then(|| level.chunks(FAN_OUT).map(cover).collect())
        };
        Self { levels: std::iter::successors(Some(leaves), parents).collect(), items, run_starts: Vec::new() }
    }

    /// A tree that takes far less time and memory, for items that mostly touch those before and after them. Its searches
    /// also visit some items whose own boxes would not pass.
    pub fn coarse(item_boxes: impl Iterator<Item = Bounds>) -> Self {
        let (mut boxes, mut run_starts, mut count) = (Vec::<Bounds>::new(), Vec::new(), 0);
        for bounds in item_boxes {
            match boxes.last_mut().zip(run_starts.last()) {
                Some((run, start)) if count - start < RUN && run.intersects(bounds) => *run = run.union(bounds),
                _ => {
                    boxes.push(bounds);
                    run_starts.push(count);
                }
            }
            count += 1;
        }
        run_starts.push(count);
        run_starts.shrink_to_fit();
        Self { run_starts, ..Self::new(&boxes) }
    }

    fn items_of(&self, leaf: usize) -> Range<u32> {
        let item = self.items[leaf];
        match self.run_starts.get(item as usize..) {
            Some(&[start, end, ..]) => start..end,
            _ => item..item + 1,
        }
    }

    /// The box around all the items.
    pub fn bounds(&self) -> Bounds {
        self.levels.last().into_iter().flatten().copied().fold(Bounds::EMPTY, Bounds::union)
    }

    /// Visits each item whose box passes `keep`, which must also pass any box around one that it passes.
    pub fn search<B>(
        &self,
        mut keep: impl FnMut(&Bounds) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        match self.levels.len().checked_sub(1) {
            Some(top) => self.search_under(top, 0, &mut keep, &mut visit),
            None => ControlFlow::Continue(()),
        }
    }

    /// As [`Self::search`], to the end.
    pub fn for_each(&self, keep: impl FnMut(&Bounds) -> bool, mut visit: impl FnMut(u32)) {
        let _ = self.search(keep, |item| {
            visit(item);
            ControlFlow::<()>::Continue(())
        });
    }

    /// The items that [`Self::search`] visits.
    pub fn all(&self, keep: impl FnMut(&Bounds) -> bool) -> Vec<u32> {
        let mut found = Vec::new();
        self.for_each(keep, |item| found.push(item));
        found
    }

    fn search_under<B>(
        &self,
        level: usize,
        parent: usize,
        keep: &mut impl FnMut(&Bounds) -> bool,
        visit: &mut impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for node in self.children(level, parent) {
            if keep(&self.levels[level][node]) {
                if level == 0 {
                    self.items_of(node).try_for_each(&mut *visit)?
                } else {
                    self.search_under(level - 1, node, keep, visit)?
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The item closest to `point`, if one is no farther than `within`, and its squared distance.
    ///
    /// A branch-and-bound search. `distance_squared` of an item must be at least that of its box.
    pub fn nearest(
        &self,
        point: Point,
        within: f64,
        mut distance_squared: impl FnMut(u32) -> f64,
    ) -> Option<(u32, f64)> {
        let mut best = (None, (within * within).next_up());
        self.nearest_under(self.levels.len().checked_sub(1)?, 0, point, &mut best, &mut distance_squared);
        Some((best.0?, best.1))
    }

    /// As [`Self::nearest`], but ends at the first error.
    pub fn try_nearest<E>(
        &self,
        point: Point,
        within: f64,
        mut distance_squared: impl FnMut(u32) -> Result<f64, E>,
    ) -> Result<Option<(u32, f64)>, E> {
        let mut failure = None;
        let found = self.nearest(point, within, |item| {
            distance_squared(item).unwrap_or_else(|error| {
                failure = Some(error);
                // Nothing is closer than this, so the search ends.
                0.0
            })
        });
        failure.map_or(Ok(found), Err)
    }

    fn nearest_under(
        &self,
        level: usize,
        parent: usize,
        point: Point,
        best: &mut (Option<u32>, f64),
        distance_squared: &mut impl FnMut(u32) -> f64,
    ) {
        let children = self.children(level, parent);
        let mut distances = [f64::INFINITY; FAN_OUT];
        for (distance, bounds) in distances.iter_mut().zip(&self.levels[level][children.clone()]) {
            *distance = bounds.distance_squared(point);
        }
        loop {
            let mut closest = 0;
            for child in 1..FAN_OUT {
                closest = if distances[child] < distances[closest] { child } else { closest };
            }
            let may_be_closer = distances[closest] < best.1;
            if !may_be_closer {
                return;
            }
            distances[closest] = f64::INFINITY;
            let node = children.start + closest;
            if level > 0 {
                self.nearest_under(level - 1, node, point, best, distance_squared);
                continue;
            }
            for item in self.items_of(node) {
                let distance = distance_squared(item);
                if distance < best.1 {
                    *best = (Some(item), distance);
                }
            }
        }
    }

    fn children(&self, level: usize, parent: usize) -> Range<usize> {
        parent * FAN_OUT..((parent + 1) * FAN_OUT).min(self.levels[level].len())
    }

    pub fn heap_bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&**level)).sum::<usize>()
            + size_of_val(&*self.items)
            + size_of_val(&*self.run_starts)
    }
}
