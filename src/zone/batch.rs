//! Tests many points against one zone.

use super::{Place, Zone};
use crate::error::Result;
use crate::geometry::{Budget, Point};

/// Few enough points to stay in the first-level cache between being read and being tested.
const RUN: usize = 512;

impl Zone {
    /// The most work that testing `count` points can take.
    pub(crate) fn contains_cost(&self, count: usize) -> usize {
        count.saturating_mul(self.region().locate_cost())
    }

    /// Whether the zone contains each of `items`, which stay in whatever form the request gave them.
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
        let height = self.height();
        for run in items.chunks(RUN) {
            budget.spend(self.contains_cost(run.len()))?;
            check(answers.len(), run)?;
            let (points, inside) = (&mut points[..run.len()], &mut inside[..run.len()]);
            points.iter_mut().zip(run).for_each(|(point, item)| *point = place(item).point);
            self.region().contains_all(points, inside);
            if !height.is_unbounded() {
                inside.iter_mut().zip(run).for_each(|(inside, item)| *inside &= height.admits(place(item).height));
            }
            answers.extend(inside.iter().map(|&inside| A::from(inside)));
        }
        Ok(answers)
    }
}
