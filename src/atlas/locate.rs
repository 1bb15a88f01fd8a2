//! Which zones hold each of many points.

use std::cmp::Ordering;
use std::hint::black_box;
use std::sync::Arc;

use super::{Lists, World};
use crate::error::Result;
use crate::geometry::{Budget, Region};
use crate::limits::Limit;
use crate::zone::{Place, Zone};

/// The order in which zones are named: by priority, highest first, then by area, smallest first, then by id.
#[inline]
pub fn locate_order(one: &Zone, other: &Zone) -> Ordering {
    let by_area = || one.region().area().total_cmp(&other.region().area());
    other.priority().cmp(&one.priority()).then_with(by_area).then_with(|| one.id().cmp(other.id()))
}

/// The zones that a question is about: those with any of these tags, or all if there are none.
#[derive(Clone, Default)]
pub struct Tags(Vec<String>);

impl Tags {
    pub fn any_of(mut tags: Vec<String>) -> Self {
        tags.sort_unstable();
        tags.dedup();
        Self(tags)
    }

    #[inline]
    pub fn admit(&self, zone: &Zone, budget: &mut Budget) -> Result<bool> {
        let Some(depth) = self.0.len().checked_ilog2() else { return Ok(true) };
        budget.spend(zone.tags().len() * (1 + depth as usize))?;
        Ok(zone.tags().iter().any(|tag| self.0.binary_search_by(|wanted| wanted.as_str().cmp(tag)).is_ok()))
    }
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

impl World {
    /// For each place, the first `most` of the zones that hold it, in [`locate_order`]. `ids` limits them all together.
    pub fn locate(
        &self,
        places: &[Place],
        tags: &Tags,
        most: usize,
        ids: &Limit,
        budget: &mut Budget,
    ) -> Result<Lists<&Arc<Zone>>> {
        let mut found = Found { lists: Lists::with_capacity(places.len()), most, last_kept: None };
        let mut inside = Vec::new();
        self.index.candidates(places, budget, |candidates, budget| {
            if found.last_kept.is_some() {
                candidates.retain(|&(at, zone)| found.has_room_for(at, zone));
            }
            inside.resize(candidates.len(), false);
            Region::contains_pairs(candidates, |&(at, zone)| (zone.region(), places[at].point), &mut inside, budget)?;

            // Whether a candidate is inside is a toss-up, so they are sifted without a branch.
            let mut count = 0;
            for (index, &inside) in inside.iter().enumerate() {
                candidates[count] = candidates[index];
                count += usize::from(inside);
            }
            // Fetches together what sorting the zones and naming them would otherwise wait for one by one.
            for (_, zone) in &candidates[..count] {
                black_box((zone.region().area(), zone.id().as_str().bytes().next()));
            }
            for &(at, zone) in &candidates[..count] {
                if zone.height().admits(places[at].height) && tags.admit(zone, budget)? {
                    found.advance_to(at, ids, budget)?;
                    found.add(zone, budget)?;
                }
            }
            Ok(())
        })?;
        found.advance_to(places.len(), ids, budget)?;
        Ok(found.lists)
    }
}

/// The answers so far. The open list is that of the place being worked on.
struct Found<'a> {
    lists: Lists<&'a Arc<Zone>>,
    most: usize,
    /// Set once the open list has been cut short: no zone that comes after this one need be tested.
    last_kept: Option<&'a Arc<Zone>>,
}

impl<'a> Found<'a> {
    fn has_room_for(&self, at: usize, zone: &Zone) -> bool {
        at > self.lists.len() || self.last_kept.is_none_or(|last| locate_order(zone, last).is_lt())
    }

    #[inline]
    fn add(&mut self, zone: &'a Arc<Zone>, budget: &mut Budget) -> Result<()> {
        self.lists.items.push(zone);
        if self.lists.open().len() / 2 >= self.most {
            self.cut(budget)?;
            self.last_kept = self.lists.open().last().copied();
        }
        Ok(())
    }

    #[inline]
    fn cut(&mut self, budget: &mut Budget) -> Result<()> {
        sort(self.lists.open(), budget)?;
        self.lists.truncate_open(self.most);
        Ok(())
    }

    /// Finishes the lists of the places before `at`.
    #[inline]
    fn advance_to(&mut self, at: usize, ids: &Limit, budget: &mut Budget) -> Result<()> {
        if self.lists.len() < at {
            self.cut(budget)?;
            self.last_kept = None;
            self.lists.close_until(at);
            if self.lists.items.len() > ids.max {
                return Err(ids.exceeded());
            }
        }
        Ok(())
    }
}
