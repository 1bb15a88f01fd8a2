//! What the constraints, and the points placed so far, leave free.

use super::Constraints;
use super::discs::Discs;
use super::obstacle::{Disc, Obstacle};
use super::spacing::Spacing;
use crate::geometry::{Budget, Exhausted, Point, Precision};

pub(super) struct FreeArea<'a> {
    constraints: Constraints<'a>,
    avoid: Option<Discs>,
    /// With `min_distance`, one for each way in which a caller may read the points.
    spacings: Vec<Spacing>,
}

impl<'a> FreeArea<'a> {
    pub fn new(constraints: Constraints<'a>, area_per_point: f64, budget: &mut Budget) -> Result<Self, Exhausted> {
        let Constraints { near, avoid, min_distance, precision, .. } = constraints;
        let readings = if min_distance > 0.0 { 1 + usize::from(precision == Precision::F32) } else { 0 };
        Ok(Self {
            constraints,
            avoid: Discs::new(avoid, near.map_or(constraints.bounds(), Disc::bounds), budget)?,
            spacings: (0..readings).map(|_| Spacing::new(min_distance, constraints.bounds(), area_per_point)).collect(),
        })
    }

    /// Whether a dart needs no further test, now or later: the margin is the only constraint, and it is well clear.
    #[inline]
    pub fn is_surely_free(&self, dart: Point) -> bool {
        let Constraints { margin, near, precision, .. } = self.constraints;
        let has_only_margin = near.is_none() && self.avoid.is_none() && self.spacings.is_empty();
        has_only_margin && margin.is_some_and(|margin| margin.is_well_clear(dart, precision))
    }

    /// Whether a dart, before any rounding, is outside every obstacle.
    #[inline]
    pub fn is_unobstructed(&self, dart: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        self.is_unobstructed_as(dart, 0, budget)
    }

    /// Takes the point that an unobstructed dart rounds to, if it is free however it is read, and `keep` agrees.
    #[inline]
    pub fn take<T, E: From<Exhausted>>(
        &mut self,
        dart: Point,
        keep: impl FnOnce(Point, &mut Budget) -> Result<Option<T>, E>,
        budget: &mut Budget,
    ) -> Result<Option<T>, E> {
        let Constraints { region, precision, .. } = self.constraints;
        let point = precision.round(dart);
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
        let Some(kept) = (if is_free { keep(point, budget)? } else { None }) else { return Ok(None) };
        for (spacing, reading) in self.spacings.iter_mut().zip(readings) {
            spacing.insert(reading, budget)?;
        }
        Ok(Some(kept))
    }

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
        if let (None, Some(margin)) = (obstacle, margin) {
            obstacle = margin.obstacle_at(point, region, budget)?;
        }
        Ok(obstacle)
    }

    #[inline]
    fn is_unobstructed_as(&self, point: Point, reading: usize, budget: &mut Budget) -> Result<bool, Exhausted> {
        let Constraints { region, margin, near, .. } = self.constraints;
        Ok(near.is_none_or(|near| near.holds(point))
            && self.spacings.get(reading).map_or(Ok(None), |spacing| spacing.too_near(point, budget))?.is_none()
            && margin.map_or(Ok(true), |margin| margin.is_clear(point, region, budget))?
            && !self.avoid.as_ref().map_or(Ok(false), |avoid| avoid.hold(point, budget))?)
    }
}
