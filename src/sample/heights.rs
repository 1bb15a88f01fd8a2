//! The heights of a sample's points: the ground's, or uniform between a zone's floor and its ceiling.

use super::SampleOptions;
use crate::area::Part;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Headroom, Point, Precision, Seed};
use crate::zone::{HeightRange, Place};

/// Gives one point after another its height.
pub(super) struct Heights {
    precision: Precision,
    /// Present for uniform heights.
    seed: Option<Seed>,
    /// Heights count their streams down from the last, and points up from the first, so the two are independent.
    next_stream: u64,
}

impl Heights {
    pub fn new(options: &SampleOptions) -> Self {
        let seed = options.has_uniform_height.then_some(options.seed);
        Self { precision: options.precision, seed, next_stream: u64::MAX }
    }

    /// The height, if any, of every point on `ground`. `None` if they differ, or it has no height of the precision.
    pub fn level(&self, ground: &Part) -> Option<Option<f64>> {
        let anywhere = Place { point: Point::default(), height: ground.level().filter(|_| self.seed.is_none())? };
        Some(ground.height().round_place(anywhere, self.precision)?.height)
    }

    /// As [`Self::place`], for a point of `ground`.
    #[inline]
    pub fn place_on(&mut self, ground: &Part, point: Point, budget: &mut Budget) -> Result<Option<Place>> {
        self.place(point, ground.height(), || ground.height_at(point, budget))
    }

    /// The next uniform height, measured as `headroom` is, if heights are uniform and that has both ends.
    #[inline]
    pub fn level_in(&mut self, Headroom { min, max, .. }: Headroom) -> Option<f64> {
        let fraction = self.seed.filter(|_| (max - min).is_finite())?.stream(self.next_stream).unit();
        self.next_stream -= 1;
        Some(min + (max - min) * fraction)
    }

    /// `point` with its height, or `None` if `range` is too narrow to hold a number of the precision.
    #[inline]
    pub fn place(
        &mut self,
        point: Point,
        range: HeightRange,
        ground_height: impl FnOnce() -> Result<Option<f64>>,
    ) -> Result<Option<Place>> {
        let height = match self.level_in(range.headroom(false)) {
            Some(level) => Some(range.clamp(level)),
            None => ground_height()?,
        };
        Ok(range.round_place(Place { point, height }, self.precision))
    }
}
