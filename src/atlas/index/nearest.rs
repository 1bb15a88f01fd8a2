//! Visits zones roughly nearest first, skipping those that are too far to matter.
//!
//! It is the depth-first branch and bound of Roussopoulos, Kelley and Vincent, "Nearest Neighbor Queries" (1995).

use std::sync::Arc;

use super::node::{Child, Node};
use super::{Index, NODE_STEPS};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::zone::Zone;

/// What a search does with the zones that it finds.
pub trait Visitor<'a> {
    /// Zones whose boxes are farther than this are not wanted. It never grows, and a negative one ends the search.
    fn radius(&self) -> f64;

    fn visit(&mut self, zone: &'a Arc<Zone>, budget: &mut Budget) -> Result<()>;
}

/// The children that a search has yet to visit, with their squared distances. Searches reuse it, to allocate once.
#[derive(Default)]
pub struct Pending<'a>(Vec<(f64, &'a Child)>);

impl Index {
    /// Shows `visitor` every zone whose box is within its radius of `point`.
    pub fn visit_nearest<'a>(
        &'a self,
        point: Point,
        visitor: &mut impl Visitor<'a>,
        pending: &mut Pending<'a>,
        budget: &mut Budget,
    ) -> Result<()> {
        match &self.root {
            Some(root) => Search { point, visitor, pending: &mut pending.0, budget }.child(&root.child),
            None => Ok(()),
        }
    }
}

struct Search<'a, 's, V> {
    point: Point,
    visitor: &'s mut V,
    /// A stack: each node that is being searched owns the entries that it added.
    pending: &'s mut Vec<(f64, &'a Child)>,
    budget: &'s mut Budget,
}

impl<'a, V: Visitor<'a>> Search<'a, '_, V> {
    fn child(&mut self, child: &'a Child) -> Result<()> {
        match child {
            _ if self.visitor.radius() < 0.0 => Ok(()),
            Child::Node(node) => self.node(node),
            Child::Zone(zone) => self.visitor.visit(zone, self.budget),
            Child::Vacant => Ok(()),
        }
    }

    /// The children that hold the point go first. They nearly always shrink the radius so far that few others need to
    /// be measured.
    fn node(&mut self, node: &'a Node) -> Result<()> {
        self.budget.spend(2 * NODE_STEPS)?;
        let at_point = Bounds { min: self.point, max: self.point };
        for (bounds, child) in children_touching(node, at_point) {
            if bounds.contains(self.point) {
                self.child(child)?;
            }
        }

        let first = self.pending.len();
        for (bounds, child) in children_touching(node, at_point.grown(self.visitor.radius())) {
            if !bounds.contains(self.point) {
                self.pending.push((bounds.distance_squared(self.point), child));
            }
        }
        // Few of them are visited, so picking the nearest each time is quicker than sorting.
        while let Some(nearest) = (first..self.pending.len()).min_by_key(|&at| self.pending[at].0.to_bits()) {
            self.budget.spend(1 + (self.pending.len() - first) / 4)?;
            let (distance_squared, child) = self.pending.swap_remove(nearest);
            if distance_squared > self.visitor.radius() * self.visitor.radius() {
                break;
            }
            self.child(child)?;
        }
        self.pending.truncate(first);
        Ok(())
    }
}

/// At least those children whose boxes touch `window`, with their boxes.
#[inline]
fn children_touching(node: &Node, window: Bounds) -> impl Iterator<Item = (Bounds, &Child)> {
    node.boxes.touching(window).positions().map(|at| (node.labels[at].1, &node.children[at]))
}
