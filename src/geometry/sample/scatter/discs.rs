//! A fixed set of discs to stay out of.

use std::ops::ControlFlow;

use super::obstacle::Disc;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, BoxTree, Point};

/// The steps of work in indexing one disc.
const STEPS_PER_DISC: usize = 20;

pub(super) struct Discs {
    discs: Vec<Disc>,
    tree: BoxTree,
}

impl Discs {
    /// Those of `discs` that reach into `bounds`, if any do.
    pub fn new(discs: &[Disc], bounds: Bounds, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        budget.spend(STEPS_PER_DISC * discs.len())?;
        let (discs, boxes): (Vec<_>, Vec<_>) = discs
            .iter()
            .map(|&disc| (disc, disc.bounds().grown(disc.bounds().rounding())))
            .filter(|(_, around)| around.intersects(bounds))
            .unzip();
        Ok((!discs.is_empty()).then(|| Self { discs, tree: BoxTree::new(&boxes) }))
    }

    pub fn hold(&self, point: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        let mut steps = 0;
        let found = self.tree.search(
            |bounds| {
                steps += 1;
                bounds.contains(point)
            },
            |index| {
                if self.discs[index as usize].holds(point) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        budget.spend(steps)?;
        Ok(found.is_break())
    }

    /// Of the discs that hold `point`, the one whose rim is furthest from it.
    pub fn deepest(&self, point: Point, budget: &mut Budget) -> Result<Option<Disc>, Exhausted> {
        let (mut steps, mut deepest) = (0, None);
        let depth = std::cell::Cell::new(0.0);
        self.tree.for_each(
            |bounds| {
                steps += 1;
                bounds.grown(-depth.get()).contains(point)
            },
            |index| {
                let disc = self.discs[index as usize];
                let here = disc.radius - disc.center.distance(point);
                if here >= depth.get() {
                    depth.set(here);
                    deepest = Some(disc);
                }
            },
        );
        budget.spend(steps)?;
        Ok(deepest)
    }
}
