//! Tests points against an area's polygon and its range of heights.

use std::sync::Arc;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{Ground, Location, Point, Region};
use crate::zone::{HeightRange, Place, Plane, Zone};

/// Few enough points to stay in the first-level cache between being read and being tested.
const RUN: usize = 512;

/// An arctangent costs about this many edge tests.
const STEPS_PER_ANGLE: usize = 8;

/// About what finding a floor takes. The true cost is spent as it is found.
const STEPS_ON_FLOORS: usize = 64;

/// All that `contains` needs of an area. Cheap to clone.
#[derive(Clone)]
pub struct Tester {
    pub region: Arc<Region>,
    pub height: HeightRange,
    pub plane: Plane,
    /// If there are any, they answer in place of the region and the range.
    pub(crate) floors: Option<Arc<Ground>>,
}

impl Tester {
    /// `zone` must not be composed.
    pub fn of_zone(zone: &Zone) -> Self {
        Self {
            region: zone.region().clone(),
            height: zone.height(),
            plane: zone.plane(),
            floors: zone.footprint().ground().cloned(),
        }
    }

    /// The caller pays its [`Self::cost`].
    pub fn locate(&self, place: Place, budget: &mut Budget) -> Result<Location> {
        Ok(match &self.floors {
            Some(floors) => floors.locate(place.point, place.height, budget)?,
            None if self.height.admits(place.height) => self.region.locate(place.point),
            None => Location::Exterior,
        })
    }

    /// As [`Self::locate`], by the sum of the angles that the edges span, which it gives too unless on the boundary.
    pub fn angle_sum(&self, place: Place, budget: &mut Budget) -> Result<(Location, Option<f64>)> {
        if self.floors.is_some() {
            let detail = "method=angle is for flat zones, and this one has floors; leave it out";
            return Err(Error::invalid("method", detail));
        }
        budget.spend(self.region.outline().vertices().len() * STEPS_PER_ANGLE)?;
        Ok(if self.height.admits(place.height) {
            self.region.angle_sum(place.point)
        } else {
            (Location::Exterior, Some(0.0))
        })
    }

    /// The most work that testing `count` points can take.
    pub fn cost(&self, count: usize) -> usize {
        count.saturating_mul(if self.floors.is_some() { STEPS_ON_FLOORS } else { self.region.locate_cost() })
    }

    /// Whether the area contains each of `items`, which stay in whatever form the request gave them.
    ///
    /// `check` sees each run of items, with the index of its first, before `place` is called on any of them.
    #[inline]
    pub(crate) fn contains_each<T, A: From<bool>>(
        &self,
        items: &[T],
        check: impl Fn(usize, &[T]) -> Result<()>,
        place: impl Fn(&T) -> Place,
        budget: &mut Budget,
    ) -> Result<Vec<A>> {
        let mut answers = Vec::with_capacity(items.len());
        let (mut points, mut inside) = ([Point::default(); RUN], [false; RUN]);
        let height = self.height;
        for run in items.chunks(RUN) {
            budget.spend(self.cost(run.len()))?;
            check(answers.len(), run)?;
            if self.floors.is_some() {
                for item in run {
                    answers.push(self.locate(place(item), budget)?.is_inside().into());
                }
                continue;
            }
            let (points, inside) = (&mut points[..run.len()], &mut inside[..run.len()]);
            points.iter_mut().zip(run).for_each(|(point, item)| *point = place(item).point);
            self.region.contains_all(points, inside);
            if !height.is_unbounded() {
                inside.iter_mut().zip(run).for_each(|(inside, item)| *inside &= height.admits(place(item).height));
            }
            answers.extend(inside.iter().map(|&inside| A::from(inside)));
        }
        Ok(answers)
    }
}
