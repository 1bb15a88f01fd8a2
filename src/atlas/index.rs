//! The spatial index of one world: a persistent Hilbert R-tree (Kamel and Faloutsos, "Hilbert R-tree: An Improved
//! R-tree Using Fractals", 1994).
//!
//! It is a B-tree of zones in the order of a space-filling curve, whose nodes also know their children's bounds. A
//! write copies one path and shares the rest, so it takes logarithmic time at worst, and since a zone's place depends
//! only on its bounds and id, no history of moves degrades the tree.

mod boxes;
mod key;
mod nearest;
mod node;
mod probe;
mod window;

use std::sync::Arc;

use self::boxes::LISTED_AT_ONCE;
pub use self::nearest::{Pending, Visitor};
use self::node::{Child, Entry, parents};
use self::probe::Probe;
pub use self::probe::Segment;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, prefetch, with_widest_vectors};
use crate::zone::Zone;

/// The steps of work that it takes to test one node's boxes.
const NODE_STEPS: usize = 3;

/// How many searches go down a level together: enough for their cache misses to overlap, and few enough that what
/// they fetch is still there when it is used.
const BATCH: usize = 128;

/// The position of a probe in its batch, and a zone whose bounds it may touch.
pub type Candidate<'a> = (usize, &'a Arc<Zone>);

/// The position of a probe, and a node or a zone that its search has reached.
type Visit<'a> = (usize, &'a Child);

#[derive(Clone, Default)]
pub struct Index {
    /// Always a node, and one with several children unless it is a leaf.
    root: Option<Entry>,
}

impl Index {
    pub fn new(zones: impl Iterator<Item = Arc<Zone>>) -> Self {
        let mut entries: Vec<Entry> = zones.map(Entry::of).collect();
        entries.sort_unstable_by(Entry::order);
        Self::above(entries)
    }

    fn above(mut level: Vec<Entry>) -> Self {
        while level.len() > 1 || level.first().is_some_and(|only| only.child.zone().is_some()) {
            level = parents(level);
        }
        Self { root: level.pop() }
    }

    pub fn insert(&mut self, zone: Arc<Zone>) {
        let entry = Entry::of(zone);
        *self = Self::above(match &self.root {
            Some(root) => root.with(entry),
            None => vec![entry],
        });
    }

    /// Removes a zone that is in the index.
    pub fn remove(&mut self, zone: Arc<Zone>) {
        if let Some(root) = &self.root {
            *self = Self::above(root.without(&Entry::of(zone)));
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.root.as_ref().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Visits the zones whose bounds touch `query` and pass `keep`, which must pass any box around one that it passes.
    pub fn search<'a>(
        &'a self,
        query: Bounds,
        keep: impl Fn(Bounds) -> bool,
        budget: &mut Budget,
        mut visit: impl FnMut(&'a Arc<Zone>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let keep = |bounds: Bounds| bounds.intersects(query) && keep(bounds);
        match &self.root {
            Some(root) if keep(root.bounds) => search(&root.child, query, &keep, budget, &mut visit),
            _ => Ok(()),
        }
    }

    /// Hands `visit` every candidate, a few at a time, in the order of the probes.
    pub fn candidates<'a>(
        &'a self,
        probes: &[impl Probe],
        budget: &mut Budget,
        mut visit: impl FnMut(&mut Vec<Candidate<'a>>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let Some(Entry { child: root, .. }) = &self.root else { return Ok(()) };
        let height = std::iter::successors(root.node(), |node| node.children[0].node()).count();
        let (mut batch, mut levels, mut zones) = (Vec::new(), vec![Vec::new(); height], Vec::new());
        let mut visit = |reached: &[Visit<'a>], budget: &mut Budget| {
            let candidate = |&(at, child): &Visit<'a>| Some((at, child.zone().inspect(|&zone| prefetch(&**zone))?));
            zones.clear();
            zones.extend(reached.iter().filter_map(candidate));
            visit(&mut zones, budget)
        };
        for first in (0..probes.len()).step_by(BATCH) {
            batch.clear();
            batch.extend((first..probes.len().min(first + BATCH)).map(|at| (at, root)));
            descend(&batch, &mut levels, probes, budget, &mut visit)?;
        }
        Ok(())
    }
}

fn search<'a>(
    child: &'a Child,
    query: Bounds,
    keep: &impl Fn(Bounds) -> bool,
    budget: &mut Budget,
    visit: &mut impl FnMut(&'a Arc<Zone>, &mut Budget) -> Result<()>,
) -> Result<()> {
    budget.spend(NODE_STEPS)?;
    match child {
        Child::Zone(zone) => visit(zone, budget),
        Child::Node(node) => {
            let mut touched = node.boxes.touching(query).positions().filter(|&at| keep(node.labels[at].1));
            touched.try_for_each(|at| search(&node.children[at], query, keep, budget, visit))
        }
        Child::Vacant => Ok(()),
    }
}

/// Takes searches that have all reached the same level down to the zones. `levels` has a buffer for each below.
fn descend<'a>(
    searches: &[Visit<'a>],
    levels: &mut [Vec<Visit<'a>>],
    probes: &[impl Probe],
    budget: &mut Budget,
    visit: &mut impl FnMut(&[Visit<'a>], &mut Budget) -> Result<()>,
) -> Result<()> {
    let Some((buffer, lower)) = levels.split_first_mut() else { return visit(searches, budget) };
    searches.chunks(BATCH).try_for_each(|batch| {
        budget.spend(batch.len() * NODE_STEPS)?;
        let count = with_widest_vectors(
            #[inline(always)]
            || fan_out(batch, probes, buffer),
        );
        descend(&buffer[..count], lower, probes, budget, visit)
    })
}

/// Lists in `buffer` the children that each search goes on to, and counts them.
#[inline(always)]
fn fan_out<'a>(batch: &[Visit<'a>], probes: &[impl Probe], buffer: &mut Vec<Visit<'a>>) -> usize {
    let masks = Probe::children_touched(probes, batch);
    let total: usize = masks[..batch.len()].iter().map(|mask| mask.count()).sum();
    buffer.resize(buffer.len().max(total + LISTED_AT_ONCE), (0, &Child::Vacant));
    let (buffer, mut count) = (&mut buffer[..], 0);
    for (mask, &(at, child)) in masks.iter().zip(batch) {
        let Child::Node(node) = child else { continue };
        let children = &node.children;
        mask.list(&mut buffer[count..], |position| (at, &children[position]));
        count += mask.count();
    }
    count
}
