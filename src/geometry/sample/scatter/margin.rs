//! What is worked out once for a region and a margin, so that each sample with that margin is quick.

use super::clearance::Clearance;
use super::cover::Cover;
use super::obstacle::Obstacle;
use super::stopping_rule::StoppingRule;
use super::triangles_of;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point, Precision, Region, Rng};

/// The cover is tight enough when this many of `TRIALS` points drawn from it are clear.
const CLEAR_ENOUGH: usize = 230;
const TRIALS: usize = 256;

/// Once some of the cover is known to be clear, it grows by about this many triangles at most.
const MAX_PROBES: usize = 1 << 16;

/// The part of a region that is further than a margin from its boundary, by true distance.
pub(crate) struct Margin {
    pub(super) cover: Cover,
    clearance: Clearance,
}

impl Margin {
    /// `None` if no point is that far from the boundary.
    pub fn new(region: &Region, margin: f64, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        let size = region.bounds().size();
        if size.x.min(size.y) <= 2.0 * margin {
            return Ok(None);
        }
        let Some(cover) = tight_cover(region, margin, budget)? else { return Ok(None) };
        let bounds = Bounds::around(cover.triangles().iter().flatten().copied());
        let clearance = Clearance::new(region.edges(), region.outline().vertices().len(), margin, bounds, budget)?;
        Ok(Some(Self { cover, clearance }))
    }

    pub fn heap_bytes(&self) -> usize {
        self.cover.heap_bytes() + self.clearance.heap_bytes()
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.clearance.bounds()
    }

    #[inline]
    pub(super) fn is_clear(&self, point: Point, region: &Region, budget: &mut Budget) -> Result<bool, Exhausted> {
        self.clearance.is_clear(point, region.edges(), budget)
    }

    /// Whether a point drawn from the cover is surely in the region and clear, however it is rounded and read.
    #[inline]
    pub(super) fn is_well_clear(&self, point: Point, precision: Precision) -> bool {
        self.clearance.is_well_clear(point, precision)
    }

    pub(super) fn obstacle_at(
        &self,
        point: Point,
        region: &Region,
        budget: &mut Budget,
    ) -> Result<Option<Obstacle>, Exhausted> {
        if self.is_clear(point, region, budget)? {
            return Ok(None);
        }
        nearest_wall(point, region, self.clearance.margin(), budget)
    }
}

fn tight_cover(region: &Region, margin: f64, budget: &mut Budget) -> Result<Option<Cover>, Exhausted> {
    let wall_at = |point, budget: &mut Budget| nearest_wall(point, region, margin, budget);
    // The cover decides which points a seed gives, so it must be the same whenever it is built.
    let mut rng = Rng::fixed();
    let mut stopping_rule = StoppingRule::new(region.area());
    let mut probes = TRIALS;
    let mut next = Cover::new(triangles_of(region).collect(), budget)?;
    while let Some(cover) = next {
        let mut clear = 0;
        for _ in 0..TRIALS {
            clear += usize::from(wall_at(cover.draw(&mut rng), budget)?.is_none());
        }
        if clear >= CLEAR_ENOUGH || (clear > 0 && probes >= MAX_PROBES) {
            return Ok(Some(cover));
        }
        if clear == 0 && !stopping_rule.allows_tightening(&cover) {
            break;
        }
        next = cover.tightened(probes, wall_at, &mut rng, budget)?;
        probes = MAX_PROBES.min(2 * probes);
    }
    Ok(None)
}

fn nearest_wall(
    point: Point,
    region: &Region,
    margin: f64,
    budget: &mut Budget,
) -> Result<Option<Obstacle>, Exhausted> {
    let edges = region.edges();
    Ok(edges
        .nearest(point, margin, budget)?
        .map(|(edge, ..)| Obstacle::Capsule { edge: edges.edge(edge), radius: margin }))
}
