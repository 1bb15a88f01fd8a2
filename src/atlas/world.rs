//! The zones of one world, found by id, by tag or by place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use imbl::OrdSet;

use super::Tags;
use super::directory::Directory;
use super::index::Index;
use crate::error::Result;
use crate::geometry::{Bounds, Budget};
use crate::zone::{Plane, WorldName, Zone, ZoneId};

/// The steps of work in finding a zone by its id, or the first with a tag.
const STEPS_PER_LOOKUP: usize = 20;

/// Adding a zone to the index costs as much as building it anew for about this many.
const ZONES_PER_INSERTION: usize = 16;

/// At least one zone, all in one plane.
#[derive(Clone)]
pub struct World {
    name: WorldName,
    plane: Plane,
    pub(super) zones: Directory<ZoneId, Arc<Zone>>,
    /// Each tag with each id that has it. Ids are options so that a search can start before the first.
    tagged: OrdSet<(Arc<str>, Option<ZoneId>)>,
    pub(super) index: Index,
}

impl World {
    /// An empty world for the likes of `zone`.
    pub(super) fn around(zone: &Zone) -> Self {
        let (name, plane) = (zone.world().clone(), zone.plane());
        Self { name, plane, zones: Directory::default(), tagged: OrdSet::new(), index: Index::default() }
    }

    pub fn name(&self) -> &WorldName {
        &self.name
    }

    pub fn plane(&self) -> Plane {
        self.plane
    }

    pub fn len(&self) -> usize {
        self.zones.len()
    }

    pub fn bounds(&self) -> Bounds {
        self.index.bounds()
    }

    #[inline]
    pub fn get(&self, id: &str) -> Option<&Arc<Zone>> {
        self.zones.get(id)
    }

    /// The zones in order of id, starting after `id` if one is given.
    pub fn zones_after<'a>(&'a self, id: Option<&str>) -> impl Iterator<Item = &'a Arc<Zone>> + use<'a> {
        self.zones.after(id)
    }

    /// The first `most` of [`Self::zones_after`] that `tags` admit, in time that does not grow with the other zones.
    pub fn select(
        &self,
        tags: &Tags,
        after: Option<&str>,
        most: usize,
        budget: &mut Budget,
    ) -> Result<Vec<&Arc<Zone>>> {
        budget.spend(STEPS_PER_LOOKUP * tags.0.len())?;
        let start = after.and_then(|id| self.zones.at_or_before(id));
        let ids_by_tag = tags.0.iter().map(|tag| {
            let tag = Arc::<str>::from(tag.as_str());
            let pairs = self.tagged.range((Excluded((tag.clone(), start.cloned())), Unbounded));
            pairs.take_while(move |pair| pair.0 == tag).filter_map(|(_, id)| id.as_ref())
        });
        // A zone comes once for each of its tags.
        let tagged = merge_sorted(ids_by_tag.collect()).filter_map(|id| self.get(id.as_str()));
        let mut zones = Vec::new();
        for zone in tags.0.is_empty().then(|| self.zones_after(after)).into_iter().flatten().chain(tagged) {
            if zones.len() == most {
                break;
            }
            budget.spend(STEPS_PER_LOOKUP)?;
            if zones.last().is_none_or(|&last| !Arc::ptr_eq(last, zone)) {
                budget.reserve(&mut zones, 1)?;
                zones.push(zone);
            }
        }
        Ok(zones)
    }

    /// The zones whose bounds touch `bounds`, in an order that depends on nothing but their ids and bounds.
    pub fn overlapping(&self, bounds: Bounds, budget: &mut Budget) -> Result<Vec<&Arc<Zone>>> {
        let mut zones = Vec::new();
        self.index.search(
            bounds,
            |_| true,
            budget,
            |zone, budget| {
                budget.reserve(&mut zones, 1)?;
                zones.push(zone);
                Ok(())
            },
        )?;
        Ok(zones)
    }

    /// Files `zone` by id and tag, leaving the index to the caller, and returns the zone that it replaces.
    fn file(&mut self, zone: &Arc<Zone>) -> Option<Arc<Zone>> {
        self.plane = zone.plane();
        let replaced = self.zones.insert(zone.id(), zone.clone());
        if replaced.as_ref().is_none_or(|replaced| replaced.tags() != zone.tags()) {
            replaced.iter().for_each(|replaced| self.untag(replaced));
            self.tagged.extend(tag_pairs(zone));
        }
        replaced
    }

    /// Adds `zones`, and shows `note` each with the zone that it replaces.
    pub(super) fn insert_all(&mut self, zones: Vec<Arc<Zone>>, mut note: impl FnMut(&Zone, Option<&Zone>)) {
        let rebuilds = zones.len() * ZONES_PER_INSERTION > self.len();
        for zone in zones {
            let replaced = self.file(&zone);
            note(&zone, replaced.as_deref());
            if !rebuilds {
                replaced.into_iter().for_each(|replaced| self.index.remove(replaced));
                self.index.insert(zone);
            }
        }
        if rebuilds {
            self.index = Index::new(self.zones.values().cloned());
        }
    }

    pub(super) fn remove(&mut self, id: &str) -> Option<Arc<Zone>> {
        let zone = self.zones.remove(id)?;
        self.untag(&zone);
        self.index.remove(zone.clone());
        Some(zone)
    }

    fn untag(&mut self, zone: &Zone) {
        for pair in tag_pairs(zone) {
            self.tagged.remove(&pair);
        }
    }
}

fn tag_pairs(zone: &Zone) -> impl Iterator<Item = (Arc<str>, Option<ZoneId>)> {
    zone.tags().iter().map(|tag| (Arc::from(tag.as_str()), Some(zone.id().clone())))
}

/// The items of sorted `lists`, in order: a k-way merge, which reads no further than its caller does.
fn merge_sorted<I: Iterator<Item: Ord>>(mut lists: Vec<I>) -> impl Iterator<Item = I::Item> {
    let heads = lists.iter_mut().enumerate().filter_map(|(list, items)| Some(Reverse((items.next()?, list))));
    let mut heads: BinaryHeap<_> = heads.collect();
    std::iter::from_fn(move || {
        let Reverse((least, list)) = heads.pop()?;
        heads.extend(lists[list].next().map(|next| Reverse((next, list))));
        Some(least)
    })
}
