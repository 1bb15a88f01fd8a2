//! Which zones hold each of many points.

use std::cmp::Ordering;
use std::sync::Arc;

use super::index::Candidate;
use super::{Lists, Tags, World};
use crate::error::{Error, Result};
use crate::geometry::{Budget, PairTester};
use crate::input::Position;
use crate::limits::Limit;
use crate::zone::{Place, Zone};

/// The order in which zones are named: by priority, highest first, then by area, smallest first, then by id.
#[inline]
pub(crate) fn locate_order(one: &Zone, other: &Zone) -> Ordering {
    let by_area = || one.region().area().total_cmp(&other.region().area());
    other.priority().cmp(&one.priority()).then_with(by_area).then_with(|| one.id().cmp(other.id()))
}

/// Puts `zones` in [`locate_order`].
#[inline]
pub(super) fn sort(zones: &mut [&Arc<Zone>], budget: &mut Budget) -> Result<()> {
    match zones {
        [] | [_] => {}
        [one, other] => {
            let second_first = usize::from(locate_order(other, one).is_lt());
            zones.swap(0, second_first);
        }
        _ => {
            budget.spend(zones.len() * zones.len().ilog2() as usize)?;
            zones.sort_unstable_by(|one, other| locate_order(one, other));
        }
    }
    Ok(())
}

/// Puts the first `most` of `zones` at their start, in [`locate_order`].
#[inline]
pub(super) fn sort_first(zones: &mut [&Arc<Zone>], most: usize, budget: &mut Budget) -> Result<()> {
    if zones.len() <= most {
        return sort(zones, budget);
    }
    budget.spend(2 * zones.len())?;
    sort(zones.select_nth_unstable_by(most, |one, other| locate_order(one, other)).0, budget)
}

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
        let place = self.resolve(&point.into())?;
        Ok(self.locate_places(&[place], &Tags::default(), None, &mut Budget::unlimited())?.items)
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

    /// For each place, the first `limit` of the zones that hold it, in [`locate_order`].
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
            if let Some(last) = found.last_kept {
                budget.spend(candidates.len())?;
                candidates.retain(|&(at, zone)| at > found.open || locate_order(zone, last).is_lt());
            }
            let pairs = candidates.iter().map(|&(at, zone)| (&**zone.region(), places[at].point));
            let inside = tester.contain(pairs, budget)?;

            // Whether a candidate is inside cannot be predicted, so they are filtered without a branch.
            let (candidates, mut count) = (&mut candidates[..], 0);
            for (index, &inside) in inside.iter().enumerate() {
                candidates[count] = candidates[index];
                count += usize::from(inside);
            }
            let mut admitted = 0;
            for index in 0..count {
                let (at, zone) = candidates[index];
                zone.prefetch_rank();
                candidates[admitted] = (at, zone);
                admitted += usize::from(zone.height().admits(places[at].height) && tags.admit(zone, budget)?);
            }
            found.add(&candidates[..admitted], budget)
        })?;
        found.close_until(places.len(), budget)?;
        Ok(found.lists)
    }
}

/// The answers so far.
struct Found<'a, 'l> {
    /// From `open` on, a place has the length of its list where the end of it belongs.
    lists: Lists<&'a Arc<Zone>>,
    /// The first place that may yet get more zones.
    open: usize,
    most: usize,
    ids: &'l Limit,
    /// Set once the list of `open` has been cut short: no zone that comes after this one need be tested.
    last_kept: Option<&'a Arc<Zone>>,
}

impl<'a, 'l> Found<'a, 'l> {
    fn new(places: usize, most: usize, ids: &'l Limit, budget: &mut Budget) -> Result<Self> {
        budget.allocate((places + 1) * size_of::<usize>())?;
        let lists = Lists { items: budget.vec_with_capacity(2 * places)?, starts: vec![0; places + 1] };
        Ok(Self { lists, open: 0, most, ids, last_kept: None })
    }

    /// Takes zones that hold their places, in the order of the places.
    #[inline]
    fn add(&mut self, hits: &[Candidate<'a>], budget: &mut Budget) -> Result<()> {
        let Some(&(last, _)) = hits.last() else { return Ok(()) };
        budget.reserve(&mut self.lists.items, hits.len())?;
        self.lists.items.extend(hits.iter().map(|&(_, zone)| zone));
        hits.iter().for_each(|&(at, _)| self.lists.starts[at + 1] += 1);
        self.close_until(last, budget)?;

        let Lists { items, starts } = &mut self.lists;
        if starts[last + 1] / 2 >= self.most {
            sort_first(&mut items[starts[last]..], self.most, budget)?;
            items.truncate(starts[last] + self.most);
            (starts[last + 1], self.last_kept) = (self.most, items.last().copied());
        }
        Ok(())
    }

    /// Finishes the lists of the places before `end`.
    #[inline]
    fn close_until(&mut self, end: usize, budget: &mut Budget) -> Result<()> {
        let closing = self.open..end;
        if closing.is_empty() {
            return Ok(());
        }
        (self.open, self.last_kept) = (end, None);
        let Lists { items, starts } = &mut self.lists;
        // Which places have several zones cannot be predicted either.
        let (mut crowded, mut count, mut longest) = (vec![0; closing.len()], 0, 0);
        for at in closing.clone() {
            let length = starts[at + 1];
            (crowded[count], starts[at + 1]) = (at, starts[at] + length);
            (count, longest) = (count + usize::from(length > 1), longest.max(length));
        }
        crowded[..count]
            .iter()
            .try_for_each(|&at| sort_first(&mut items[starts[at]..starts[at + 1]], self.most, budget))?;

        if longest > self.most {
            let mut from = starts[closing.start];
            for at in closing {
                let (next, kept) = (starts[at + 1], (starts[at + 1] - from).min(self.most));
                items.copy_within(from..from + kept, starts[at]);
                (from, starts[at + 1]) = (next, starts[at] + kept);
            }
            items.drain(starts[end]..from);
        }
        if starts[end] > self.ids.max { Err(self.ids.exceeded()) } else { Ok(()) }
    }
}
