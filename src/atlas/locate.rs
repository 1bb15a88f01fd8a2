//! Which zones hold each of many points.

use std::sync::Arc;

use super::found::Found;
use super::order::sort;
use super::{Lists, Tags, World};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, PairTester};
use crate::position::Position;
use crate::zone::{Place, Zone};

/// The most zones that a `limit` allows for each point or shape.
pub(super) fn most_zones(limit: Option<usize>) -> Result<usize> {
    match limit {
        Some(0) => Err(Error::invalid("limit", "limit must be at least 1; leave it out for every zone")),
        limit => Ok(limit.unwrap_or(usize::MAX)),
    }
}

/// Which zones [`World::locate_all`] and [`World::overlap_all`] name. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LocateOptions {
    /// Only zones with any of these tags. Empty means every zone.
    pub tags: Vec<String>,
    /// The most zones to name for each point. 1 gives a shared boundary one owner.
    pub limit: Option<usize>,
}

impl World {
    /// The zones that hold `point`: by priority, highest first, then by area, smallest first, then by id.
    ///
    /// A point on a boundary is inside. One with a height must also be within the zone's heights.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition};
    /// let atlas = Atlas::new().apply([
    ///     Change::put("farm", Definition::rect("meadow", [0, 0], [50, 50])?),
    ///     Change::put("farm", Definition::circle("pond", [15, 20], 5.0)?),
    /// ])?;
    /// let farm = atlas.world("farm").unwrap();
    ///
    /// let ids: Vec<_> = farm.locate([16, 21])?.iter().map(|zone| zone.id()).collect();
    /// assert_eq!(ids, ["pond", "meadow"]);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn locate(&self, point: impl Into<Position>) -> Result<Vec<&Arc<Zone>>> {
        // One point does not repay the buffers of a batch.
        let place = self.resolve(&point.into())?;
        let budget = &mut Budget::unlimited();
        let mut zones = Vec::new();
        self.index.add_zones_around(Bounds::around([place.point]), &mut zones, budget)?;
        zones.retain(|zone| zone.contains(place));
        sort(&mut zones, budget)?;
        self.limits().reply_ids.check(zones.len())?;
        Ok(zones)
    }

    /// As [`locate`](Self::locate), for each of many points. It is several times faster than a loop.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Budget, Change, Definition, LocateOptions};
    /// # let pond = Definition::circle("pond", [15, 20], 5.0)?.with_tags(["water"]);
    /// # let atlas = Atlas::new().apply([Change::put("farm", pond)])?;
    /// # let farm = atlas.world("farm").unwrap();
    /// let mut options = LocateOptions::default();
    /// options.tags.push("water".into());
    ///
    /// let found = farm.locate_all([[16, 21], [40, 40]], &options, &mut Budget::unlimited())?;
    /// let is_swimming: Vec<bool> = found.iter().map(|zones| !zones.is_empty()).collect();
    /// assert_eq!(is_swimming, [true, false]);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn locate_all(
        &self,
        points: impl IntoIterator<Item = impl Into<Position>>,
        options: &LocateOptions,
        budget: &mut Budget,
    ) -> Result<Lists<&Arc<Zone>>> {
        let places = self.resolve_each(points.into_iter().map(Into::into))?;
        self.limits().points.check(places.len())?;
        self.locate_places(&places, &Tags::any_of(options.tags.clone()), options.limit, budget)
    }

    /// For each place, the first `limit` of the zones that hold it, in the order of [`locate`](Self::locate).
    #[inline]
    pub(crate) fn locate_places(
        &self,
        places: &[Place],
        tags: &Tags,
        limit: Option<usize>,
        budget: &mut Budget,
    ) -> Result<Lists<&Arc<Zone>>> {
        let mut found = Found::new(places.len(), most_zones(limit)?, &self.limits().reply_ids, budget)?;
        let mut tester = PairTester::default();
        self.index.candidates(places, budget, |candidates, budget| {
            found.drop_outranked(candidates, budget)?;
            candidates.iter().for_each(|(_, zone)| zone.prefetch_heights());
            let pairs = candidates.iter().map(|&(at, zone)| (&**zone.region(), places[at].point));
            let inside = tester.contain(pairs, budget)?;

            // Whether a candidate is inside cannot be predicted, so they are filtered without a branch.
            let (candidates, mut count) = (&mut candidates[..], 0);
            for (index, &inside) in inside.iter().enumerate() {
                candidates[count] = candidates[index];
                // The outline of a mesh is rounded where one floor's edge crosses another's, so its floors decide.
                count += usize::from(inside | candidates[index].1.footprint().ground().is_some());
            }
            let mut admitted = 0;
            for index in 0..count {
                let (at, zone) = candidates[index];
                zone.prefetch_rank();
                candidates[admitted] = (at, zone);
                admitted += usize::from(zone.contains_given(true, places[at], budget)? && tags.admit(zone, budget)?);
            }
            found.add(&candidates[..admitted], budget)
        })?;
        found.finish(budget)
    }
}
