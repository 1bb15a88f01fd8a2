//! The nodes of the index, and the copy of one path that a write makes.

use std::cmp::Ordering;
use std::sync::Arc;

use super::boxes::{PackedBoxes, WIDTH};
use super::key::Key;
use crate::geometry::Bounds;
use crate::zone::Zone;

/// A node that a removal leaves with fewer children is merged with a neighbour.
const MIN_CHILDREN: usize = WIDTH / 2 - 2;

#[derive(Clone)]
pub enum Child {
    Node(Arc<Node>),
    Zone(Arc<Zone>),
    /// Pads a node that is not full.
    Vacant,
}

/// A child, with what its parent keeps about it.
#[derive(Clone)]
pub struct Entry {
    /// The least key of any zone below.
    key: Key,
    pub bounds: Bounds,
    pub child: Child,
}

/// Never changed once made. Its children are in order, and are all zones or all nodes of one height.
#[repr(C)]
pub struct Node {
    pub boxes: PackedBoxes,
    pub children: [Child; WIDTH],
    /// Each child's key and exact bounds, out of line because finding a point does not read them.
    pub labels: Box<[(Key, Bounds)]>,
}

impl Child {
    #[inline]
    pub fn node(&self) -> Option<&Node> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    #[inline]
    pub fn zone(&self) -> Option<&Arc<Zone>> {
        if let Self::Zone(zone) = self { Some(zone) } else { None }
    }
}

impl Node {
    fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(WIDTH + 1);
        let children = self.children.iter().cloned();
        entries.extend(self.labels.iter().zip(children).map(|(&(key, bounds), child)| Entry { key, bounds, child }));
        entries
    }
}

impl Entry {
    pub fn of(zone: Arc<Zone>) -> Self {
        let bounds = zone.region().bounds();
        Self { key: Key::of(bounds), bounds, child: Child::Zone(zone) }
    }

    /// By key, then id: zones that are stacked in one place are still found without a search.
    pub fn order(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key).then_with(|| self.first_zone().map(Zone::id).cmp(&other.first_zone().map(Zone::id)))
    }

    fn first_zone(&self) -> Option<&Zone> {
        let mut child = &self.child;
        loop {
            match child {
                Child::Node(node) => child = &node.children[0],
                Child::Zone(zone) => return Some(zone),
                Child::Vacant => return None,
            }
        }
    }

    /// The children of this entry, after `zone` is added below it.
    pub fn with(&self, zone: Entry) -> Vec<Entry> {
        let mut entries = self.child.node().map(Node::entries).unwrap_or_default();
        let after = entries.partition_point(|entry| entry.order(&zone).is_le());
        let at = after.saturating_sub(1);
        if entries[at].child.node().is_some() {
            let grown = parents(entries[at].with(zone));
            entries.splice(at..=at, grown);
        } else {
            entries.insert(after, zone);
        }
        entries
    }

    /// The children of this entry, after `zone`, which is below it or is it, is taken away.
    pub fn without(&self, zone: &Entry) -> Vec<Entry> {
        let Some(node) = self.child.node() else { return Vec::new() };
        let mut entries = node.entries();
        let mut at = entries.partition_point(|entry| entry.order(zone).is_le()).saturating_sub(1);
        let mut rest = entries.remove(at).without(zone);
        if (1..MIN_CHILDREN).contains(&rest.len()) {
            let neighbour = at.saturating_sub(1);
            let theirs = entries.remove(neighbour).child.node().map(Node::entries).unwrap_or_default();
            let side = if neighbour < at { 0 } else { rest.len() };
            rest.splice(side..side, theirs);
            at = neighbour;
        }
        entries.splice(at..at, parents(rest));
        entries
    }
}

/// Shares `entries` evenly among as few new nodes as will hold them.
pub fn parents(entries: Vec<Entry>) -> Vec<Entry> {
    let count = entries.len().div_ceil(WIDTH);
    let mut entries = entries.into_iter();
    let parent = |nodes_left: usize| {
        let size = entries.len() / nodes_left;
        let labels: Box<[_]> = entries.as_slice()[..size].iter().map(|entry| (entry.key, entry.bounds)).collect();
        let mut own = entries.by_ref().take(size);
        let children = std::array::from_fn(|_| own.next().map_or(Child::Vacant, |entry| entry.child));
        let exact = labels.iter().map(|&(_, bounds)| bounds);
        let boxes = PackedBoxes::new(exact.clone(), labels[size / 2].1.center());
        let (key, bounds) = (labels[0].0, exact.fold(Bounds::EMPTY, Bounds::union));
        Entry { key, bounds, child: Child::Node(Arc::new(Node { boxes, children, labels })) }
    };
    (1..=count).rev().map(parent).collect()
}
