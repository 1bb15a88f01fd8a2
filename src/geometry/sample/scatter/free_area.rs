//! What the constraints, and the points placed so far, leave free.

use super::Constraints;
use super::discs::Discs;
use super::obstacle::{Disc, Obstacle};
use super::regions::Regions;
use super::spacing::Spacing;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Point, Precision};

pub(super) struct FreeArea<'a> {
    constraints: Constraints<'a>,
    avoid: Option<Discs>,
    avoid_regions: Option<Regions<'a>>,
    /// With `min_distance`, one for each way in which a caller may read the points.
    spacings: Vec<Spacing>,
}

impl<'a> FreeArea<'a> {
    pub fn new(constraints: Constraints<'a>, area_per_point: f64, budget: &mut Budget) -> Result<Self, Exhausted> {
        let Constraints { near, avoid, min_distance, precision, .. } = constraints;
        let window = near.map_or(constraints.bounds(), Disc::bounds);
        let readings = match precision {
            _ if min_distance <= 0.0 => 0,
            Precision::F64 => 1,
            Precision::F32 => 2,
        };
        Ok(Self {
            constraints,
            avoid: Discs::new(avoid, window, budget)?,
            avoid_regions: Regions::new(constraints, window, budget)?,
            spacings: (0..readings).map(|_| Spacing::new(min_distance, constraints.bounds(), area_per_point)).collect(),
        })
    }

    /// Whether a candidate needs no further test, now or later: the margin is the only constraint, and it is well clear.
    #[inline]
    pub fn is_surely_free(&self, candidate: Point) -> bool {
        let Constraints { margin, density, near, precision, .. } = self.constraints;
        let avoids_nothing = self.avoid.is_none() && self.avoid_regions.is_none();
        let has_only_margin = density.is_none() && near.is_none() && avoids_nothing && self.spacings.is_empty();
        has_only_margin && margin.is_some_and(|margin| margin.is_well_clear(candidate, precision))
    }

    /// Whether a candidate, before any rounding, is outside every obstacle.
    #[inline]
    pub fn is_unobstructed(&self, candidate: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        self.is_unobstructed_as(candidate, 0, budget)
    }

    /// Takes the point that an unobstructed candidate rounds to, if it is free however it is read, and `keep` agrees.
    #[inline]
    pub fn take<T, E: From<Exhausted>>(
        &mut self,
        candidate: Point,
        keep: impl FnOnce(Point, &mut Budget) -> Result<Option<T>, E>,
        budget: &mut Budget,
    ) -> Result<Option<T>, E> {
        let Constraints { region, density, precision, .. } = self.constraints;
        let point = precision.round(candidate);
        let readings = precision.readings(point);
        let is_free = match precision {
            Precision::F64 => region.contains(point),
            Precision::F32 => {
                budget.spend(20)?;
                readings.iter().all(|&reading| region.contains(reading))
                    && self.is_unobstructed_as(readings[0], 0, budget)?
                    && self.is_unobstructed_as(readings[1], 1, budget)?
            }
        };
        if !is_free || !density.map_or(Ok(true), |density| density.admits(point, precision, budget))? {
            return Ok(None);
        }
        let Some(kept) = keep(point, budget)? else { return Ok(None) };
        for (spacing, reading) in self.spacings.iter_mut().zip(readings) {
            spacing.insert(reading, budget)?;
        }
        Ok(Some(kept))
    }

    /// An obstacle that holds `point`, if any does.
    #[inline]
    pub fn obstacle_at(&self, point: Point, budget: &mut Budget) -> Result<Option<Obstacle>, Exhausted> {
        let Constraints { region, margin, near, .. } = self.constraints;
        let mut obstacle = near.and_then(|near| near.outside_at(point));
        if let (None, Some(spacing)) = (obstacle, self.spacings.first()) {
            obstacle = spacing.too_near(point, budget)?.map(Obstacle::Disc);
        }
        if let (None, Some(avoid)) = (obstacle, &self.avoid) {
            obstacle = avoid.deepest(point, budget)?.map(Obstacle::Disc);
        }
        if let (None, Some(regions)) = (obstacle, &self.avoid_regions) {
            obstacle = regions.obstacle_at(point, budget)?;
        }
        if let (None, Some(margin)) = (obstacle, margin) {
            obstacle = margin.obstacle_at(point, region, budget)?;
        }
        Ok(obstacle)
    }

    #[inline]
    fn is_unobstructed_as(&self, point: Point, reading: usize, budget: &mut Budget) -> Result<bool, Exhausted> {
        let Constraints { region, margin, near, .. } = self.constraints;
        if near.is_some_and(|near| !near.holds(point)) {
            return Ok(false);
        }
        if let Some(spacing) = self.spacings.get(reading)
            && spacing.too_near(point, budget)?.is_some()
        {
            return Ok(false);
        }
        if let Some(margin) = margin
            && !margin.is_clear(point, region, budget)?
        {
            return Ok(false);
        }
        if let Some(regions) = &self.avoid_regions
            && regions.hold(point, budget)?
        {
            return Ok(false);
        }
        match &self.avoid {
            Some(avoid) => Ok(!avoid.hold(point, budget)?),
            None => Ok(true),
        }
    }
}
