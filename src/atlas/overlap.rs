//! Which zones each of many shapes touches.

use std::sync::Arc;

use super::locate::most_zones;
use super::order::sort_first;
use super::{Lists, LocateOptions, OverlapShape, Tags, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{QueryShape, prefetch};
use crate::zone::Zone;

/// Shapes are answered in batches of about this many candidates, so that the cache misses of their zones overlap.
const CANDIDATES_PER_BATCH: usize = 48;

/// The steps of work in checking a shape and writing its result.
const STEPS_PER_SHAPE: usize = 16;

impl World {
    /// The zones that `shape` touches, in the order of [`locate`](Self::locate).
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition, OverlapShape};
    /// let atlas = Atlas::new().apply([
    ///     Change::put("farm", Definition::rect("barn", [10, 0], [20, 10])?),
    ///     Change::put("farm", Definition::rect("shed", [-9, 0], [-6, 3])?),
    /// ])?;
    /// let farm = atlas.world("farm").unwrap();
    ///
    /// let burning = farm.overlap(&OverlapShape::circle([7, -4], 5.0))?;
    /// assert_eq!(burning.len(), 1);
    /// assert_eq!(burning[0].id(), "barn");
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn overlap(&self, shape: &OverlapShape) -> Result<Vec<&Arc<Zone>>> {
        let shapes = std::slice::from_ref(shape);
        Ok(self.overlap_all(shapes, &LocateOptions::default(), &mut Budget::unlimited())?.items)
    }

    /// As [`overlap`](Self::overlap), for each of many shapes.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Budget, Change, Definition, LocateOptions, OverlapShape};
    /// # let atlas = Atlas::new().apply([Change::put("farm", Definition::rect("barn", [10, 0], [20, 10])?)])?;
    /// # let farm = atlas.world("farm").unwrap();
    /// let guards = [0.0, 180.0].map(|facing| OverlapShape::sector([0, 5], 12.0, facing, 90.0));
    ///
    /// let seen = farm.overlap_all(&guards, &LocateOptions::default(), &mut Budget::unlimited())?;
    /// assert_eq!(Vec::from_iter(seen.iter().map(|zones| zones.len())), [1, 0]);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn overlap_all(
        &self,
        shapes: &[OverlapShape],
        options: &LocateOptions,
        budget: &mut Budget,
    ) -> Result<Lists<&Arc<Zone>>> {
        self.limits().points.check(shapes.len())?;
        let (tags, most) = (Tags::any_of(options.tags.clone()), most_zones(options.limit)?);
        let mut found = Lists::with_capacity(shapes.len(), budget)?;
        // Each shape of the batch, and where its candidates end.
        let mut batch: Vec<(&OverlapShape, QueryShape, usize)> = Vec::new();
        let mut candidates = Vec::new();
        for (index, shape) in shapes.iter().enumerate() {
            budget.spend(STEPS_PER_SHAPE)?;
            let query = shape.resolve(self.plane_of_zones(), budget);
            let query = query.map_err(|error| error.within(format_args!("shapes[{index}]")))?;
            self.add_candidates(&query, &mut candidates, budget)?;
            batch.push((shape, query, candidates.len()));
            if candidates.len().max(batch.len()) < CANDIDATES_PER_BATCH && index + 1 < shapes.len() {
                continue;
            }

            prefetch_regions(&candidates);
            let mut start = 0;
            for (shape, query, end) in batch.drain(..) {
                let zones = keep_touched(&mut candidates[start..end], shape, &query, &tags, budget)?;
                sort_first(zones, most, budget)?;
                let zones = &zones[..zones.len().min(most)];
                budget.reserve(&mut found.items, zones.len())?;
                found.items.extend_from_slice(zones);
                found.end_list(&self.limits().reply_ids)?;
                start = end;
            }
            candidates.clear();
        }
        Ok(found)
    }

    /// Adds the zones whose boxes the shape may touch.
    fn add_candidates<'a>(
        &'a self,
        shape: &QueryShape,
        candidates: &mut Vec<&'a Arc<Zone>>,
        budget: &mut Budget,
    ) -> Result<()> {
        if !shape.is_slender() {
            return self.index.add_zones_around(shape.bounds(), candidates, budget);
        }
        let may_meet = |bounds| shape.may_meet(bounds);
        self.index.search(shape.bounds(), may_meet, budget, |zone, budget| {
            prefetch(&**zone);
            budget.reserve(candidates, 1)?;
            candidates.push(zone);
            Ok(())
        })
    }
}

/// Follows the pointers from each zone to its edges, one pointer at a time for all of the zones.
fn prefetch_regions(zones: &[&Arc<Zone>]) {
    let zones = &zones[..zones.len().min(2 * CANDIDATES_PER_BATCH)];
    for zone in zones {
        prefetch(zone.id());
        prefetch(&zone.footprint().region);
        prefetch(&zone.footprint().height);
    }
    for zone in zones {
        zone.prefetch_rank();
        zone.region().prefetch_fields();
        prefetch(zone.id().as_str());
    }
    for zone in zones {
        zone.region().prefetch_outline();
    }
}

/// Moves the `candidates` that the shape touches to the front, and gives those.
fn keep_touched<'a, 'c>(
    candidates: &'c mut [&'a Arc<Zone>],
    shape: &OverlapShape,
    query: &QueryShape,
    tags: &Tags,
    budget: &mut Budget,
) -> Result<&'c mut [&'a Arc<Zone>]> {
    let mut kept = 0;
    for index in 0..candidates.len() {
        let zone = candidates[index];
        if shape.reaches(zone.height()) && tags.admit(zone, budget)? && touches(zone, shape, query, budget)? {
            candidates[kept] = zone;
            kept += 1;
        }
    }
    Ok(&mut candidates[..kept])
}

/// Given that the shape reaches the zone's heights somewhere.
#[inline]
fn touches(zone: &Zone, shape: &OverlapShape, query: &QueryShape, budget: &mut Budget) -> Result<bool> {
    Ok(match zone.footprint().ground().filter(|floors| floors.headroom.is_relative) {
        None => zone.region().overlaps(query, budget)?,
        Some(floors) => floors.relief().overlaps(query, shape.grounds_reached(floors.headroom), budget)?,
    })
}
