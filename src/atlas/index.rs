//! The spatial index of one world: a persistent Hilbert R-tree.
//!
//! It is a B-tree of zones in the order of a space-filling curve, whose nodes also know their children's bounds. A
//! write copies one path and shares the rest, so it takes logarithmic time at worst, and since a zone's place depends
//! only on its bounds and id, no history of moves wears the tree out.

mod key;
mod node;
mod sieve;

use std::sync::Arc;

use self::node::{Child, Entry, Node, parents};
use self::sieve::{Mask, WIDTH};
use crate::error::Result;
use crate::geometry::{Bounds, Budget};
use crate::zone::{Place, Zone};

/// The steps of work that it takes to test one node's boxes.
const NODE_STEPS: usize = 2;

/// How many searches go down a level together: enough for their cache misses to overlap, and few enough that what
/// they fetch is still there when it is used.
const WAVE: usize = 128;

/// The position of a place, and a zone whose bounds may hold it.
pub type Candidate<'a> = (usize, &'a Arc<Zone>);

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

    /// Hands `visit` every candidate, a few at a time, in the order of the places.
    pub fn candidates<'a>(
        &'a self,
        places: &[Place],
        budget: &mut Budget,
        mut visit: impl FnMut(&mut Vec<Candidate<'a>>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let Some(root) = self.root.as_ref().and_then(|root| root.child.node()) else { return Ok(()) };
        let mut wave = Vec::with_capacity(WAVE.min(places.len()));
        for first in (0..places.len()).step_by(WAVE) {
            wave.clear();
            wave.extend((first..places.len()).take(WAVE).map(|at| (at, root)));
            descend(&wave, places, budget, &mut visit)?;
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
        Child::Node(node) => node
            .sieve
            .touching(query)
            .positions()
            .filter(|&at| keep(node.labels[at].1))
            .filter_map(|at| node.children[at].as_ref())
            .try_for_each(|child| search(child, query, keep, budget, visit)),
    }
}

/// Takes searches that have all reached the same level one level further.
fn descend<'a>(
    wave: &[(usize, &'a Node)],
    places: &[Place],
    budget: &mut Budget,
    visit: &mut impl FnMut(&mut Vec<Candidate<'a>>, &mut Budget) -> Result<()>,
) -> Result<()> {
    budget.spend(wave.len() * NODE_STEPS)?;
    // Each pass is free of branches that depend on what it loads, so that its cache misses overlap.
    let mut masks = [Mask::default(); WAVE];
    for (mask, &(at, node)) in masks.iter_mut().zip(wave) {
        *mask = node.sieve.touching(Bounds { min: places[at].point, max: places[at].point });
    }
    let mut slots = [0; WAVE * WIDTH + 1];
    let children = Mask::list(&masks[..wave.len()], &mut slots).iter().map(|&slot| {
        let (at, node) = wave[usize::from(slot) / WIDTH];
        (at, node.children[usize::from(slot) % WIDTH].as_ref())
    });
    if wave.first().is_some_and(|(_, node)| node.is_leaf()) {
        let mut zones = Vec::with_capacity(children.len());
        zones.extend(children.filter_map(|(at, child)| Some((at, child?.zone()?))));
        return visit(&mut zones, budget);
    }
    let mut below = Vec::with_capacity(children.len());
    below.extend(children.filter_map(|(at, child)| Some((at, child?.node()?))));
    below.chunks(WAVE).try_for_each(|wave| descend(wave, places, budget, visit))
}
