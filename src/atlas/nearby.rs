//! Which zones are nearest to each of many points.

mod search;

use std::sync::Arc;

use self::search::NearbySearch;
use super::{Lists, Tags, World};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::Closest;
use crate::input::length;
use crate::position::Position;
use crate::zone::{Place, Zone};

/// The steps of work in placing a zone's closest point, and in writing it.
const STEPS_PER_RESULT: usize = 24;

/// Few enough points that the zones which were read to locate them are still in the cache for their searches.
const POINTS_PER_BATCH: usize = 256;

/// Which zones [`World::nearby`] names. The default is the nearest one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NearbyOptions {
    /// Only zones with any of these tags. Empty means every zone.
    pub tags: Vec<String>,
    /// The most zones to name for each point. `None` means 1.
    pub limit: Option<usize>,
    /// Only zones that are no farther than this.
    pub radius: Option<f64>,
}

/// A zone that [`World::nearby`] found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NearbyZone<'a> {
    /// The zone.
    pub zone: &'a Arc<Zone>,
    /// How far it is. Zero exactly when it contains the point that was asked about.
    pub distance: f64,
    /// Its closest point, with the zone's height there if it has heights. It passes `contains`.
    pub point: Position,
}

impl World {
    /// The zones nearest to `point`, nearest first. Those equally near come in the order of [`locate`](Self::locate).
    ///
    /// For a point that has a height, a distance counts the gap to the zone's range of heights.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition, NearbyOptions};
    /// let atlas = Atlas::new().apply([
    ///     Change::put("farm", Definition::rect("barn", [10, 0], [20, 10])?.with_tags(["shelter"])),
    ///     Change::put("farm", Definition::rect("field", [0, -9], [9, 9])?),
    /// ])?;
    /// let mut options = NearbyOptions::default();
    /// options.tags.push("shelter".into());
    ///
    /// let shelter = atlas.world("farm").unwrap().nearby([7, -4], &options)?[0];
    /// assert_eq!(shelter.zone.id(), "barn");
    /// assert_eq!((shelter.distance, shelter.point.to_array()), (5.0, [10.0, 0.0, 0.0]));
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn nearby(&self, point: impl Into<Position>, options: &NearbyOptions) -> Result<Vec<NearbyZone<'_>>> {
        Ok(self.nearby_places(&[self.resolve(&point.into())?], options, &mut Budget::unlimited())?.items)
    }

    /// As [`nearby`](Self::nearby), for each of many points.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Budget, Change, Definition, NearbyOptions};
    /// # let atlas = Atlas::new().apply([Change::put("farm", Definition::rect("barn", [10, 0], [20, 10])?)])?;
    /// # let farm = atlas.world("farm").unwrap();
    /// let mut options = NearbyOptions::default();
    /// options.radius = Some(3.0);
    ///
    /// let found = farm.nearby_all([[8, 5], [0, 5]], &options, &mut Budget::unlimited())?;
    /// assert_eq!(found.get(0)[0].distance, 2.0);
    /// assert!(found.get(1).is_empty());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn nearby_all(
        &self,
        points: impl IntoIterator<Item = impl Into<Position>>,
        options: &NearbyOptions,
        budget: &mut Budget,
    ) -> Result<Lists<NearbyZone<'_>>> {
        let places = self.resolve_each(points.into_iter().map(Into::into))?;
        self.limits().points.check(places.len())?;
        self.nearby_places(&places, options, budget)
    }

    pub(crate) fn nearby_places(
        &self,
        places: &[Place],
        options: &NearbyOptions,
        budget: &mut Budget,
    ) -> Result<Lists<NearbyZone<'_>>> {
        if options.limit == Some(0) {
            return Err(Error::invalid("limit", "limit must be at least 1; leave it out for the nearest zone"));
        }
        let radius = options.radius.map_or(Ok(f64::INFINITY), |radius| length("radius", radius))?;
        let tags = Tags::any_of(options.tags.clone());
        let most = options.limit.unwrap_or(1);
        let mut search = NearbySearch::new(self, &tags, most, radius);
        let mut found = Lists::with_capacity(places.len(), budget)?;
        for batch in places.chunks(POINTS_PER_BATCH) {
            // A point that enough zones hold needs no search, and `locate` finds those several times faster.
            let holders = self.locate_places(batch, &tags, Some(most), budget)?;
            for (&place, holders) in batch.iter().zip(holders.iter()) {
                if holders.len() == most {
                    for zone in holders {
                        add(&mut found.items, zone, Closest { point: place.point, distance: 0.0 }, place, budget)?;
                    }
                } else {
                    let first = found.items.len();
                    search.find(place, budget)?;
                    while let Some((zone, closest)) = search.pop_farthest() {
                        add(&mut found.items, zone, closest, place, budget)?;
                    }
                    found.items[first..].reverse();
                }
                found.end_list(&self.limits().reply_ids)?;
            }
            budget.release(holders.items.capacity() * size_of::<&Arc<Zone>>() + size_of_val(&*holders.starts));
        }
        Ok(found)
    }
}

#[inline]
fn add<'a>(
    found: &mut Vec<NearbyZone<'a>>,
    zone: &'a Arc<Zone>,
    closest: Closest,
    from: Place,
    budget: &mut Budget,
) -> Result<()> {
    budget.spend(STEPS_PER_RESULT)?;
    budget.reserve(found, 1)?;
    let place = match zone.footprint().ground() {
        Some(floors) => Place { point: closest.point, height: floors.height_over(closest.point, from.height, budget)? },
        None => {
            let point = zone.region().moved_inside(closest, budget)?;
            Place { point, height: zone.footprint().height_at(point, budget)? }
        }
    };
    found.push(NearbyZone { zone, distance: closest.distance, point: zone.plane().position(place) });
    Ok(())
}
