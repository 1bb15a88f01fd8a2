//! A set of regions to stay out of, for one request. Nothing is cut from the sampled region for them.

use std::ops::ControlFlow;

use super::Constraints;
use super::obstacle::Obstacle;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, BoxTree, Point, Region};

/// The steps of work in indexing one region's box.
const STEPS_PER_REGION: usize = 20;

pub(super) struct Regions<'a> {
    regions: Vec<&'a Region>,
    tree: BoxTree,
    /// How far to keep from them.
    margin: f64,
    /// More than rounding moves a point of the sampled region by.
    rounding: f64,
}

impl<'a> Regions<'a> {
    /// Those of the regions to avoid whose margin reaches into `bounds`, if any does.
    pub fn new(constraints: Constraints<'a>, bounds: Bounds, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        let Constraints { avoid_regions: regions, avoid_margin: margin, .. } = constraints;
        budget.spend(STEPS_PER_REGION * regions.len())?;
        let with_box = |&region: &&'a Region| {
            let grown = region.bounds().grown(margin);
            (region, grown.grown(grown.rounding()))
        };
        let (regions, boxes): (Vec<_>, Vec<_>) =
            regions.iter().map(with_box).filter(|(_, around)| around.intersects(bounds)).unzip();
        let rounding = constraints.region.bounds().rounding();
        Ok((!regions.is_empty()).then(|| Self { regions, tree: BoxTree::new(&boxes), margin, rounding }))
    }

    /// Whether `point` is in any of the regions, on its boundary, or within the margin of it.
    pub fn hold(&self, point: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        Ok(self.holding(point, budget)?.is_some())
    }

    /// A convex part of what is to be stayed out of that holds `point`, if any does.
    pub fn obstacle_at(&self, point: Point, budget: &mut Budget) -> Result<Option<Obstacle>, Exhausted> {
        let Some(region) = self.holding(point, budget)? else { return Ok(None) };
        if region.contains(point) {
            let corners = region.corners(region.triangle_near(point, budget)?);
            return Ok(Some(Obstacle::Triangle {
                corners,
                slack: self.rounding.max(Bounds::around(corners).rounding()),
            }));
        }
        let edges = region.edges_within(budget)?;
        let nearest = edges.nearest(point, f64::INFINITY, budget)?;
        Ok(nearest.map(|(edge, ..)| Obstacle::Capsule { edge: edges.edge(edge), radius: self.margin }))
    }

    fn holding(&self, point: Point, budget: &mut Budget) -> Result<Option<&'a Region>, Exhausted> {
        let mut boxes_tested = 0;
        let keep = |bounds: &Bounds| {
            boxes_tested += 1;
            bounds.contains(point)
        };
        let found = self.tree.search(keep, |index| {
            let region = self.regions[index as usize];
            match region.closest(point, self.margin, budget) {
                Ok(None) => ControlFlow::Continue(()),
                near_or_exhausted => ControlFlow::Break(near_or_exhausted.map(|_| region)),
            }
        });
        budget.spend(boxes_tested)?;
        found.break_value().transpose()
    }
}
