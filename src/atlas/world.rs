//! The zones of one world, found by id, by tag or by place.

use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use imbl::OrdSet;

use super::directory::Directory;
use super::index::Index;
use crate::error::Result;
use crate::geometry::{Bounds, Budget};
use crate::zone::{Plane, WorldName, Zone, ZoneId};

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

    /// As [`Self::zones_after`], but only the zones with `tag`, and in time that does not grow with the others.
    pub fn tagged<'a>(&'a self, tag: &str, after: Option<&str>) -> impl Iterator<Item = &'a Arc<Zone>> + use<'a> {
        let tag = Arc::<str>::from(tag);
        let start = (tag.clone(), after.and_then(|id| self.zones.at_or_before(id)).cloned());
        let pairs = self.tagged.range((Excluded(start), Unbounded)).take_while(move |pair| pair.0 == tag);
        pairs.filter_map(|(_, id)| self.get(id.as_ref()?.as_str()))
    }

    /// The zones whose bounds touch `bounds`, in an order that depends on nothing but their ids and bounds.
    pub fn overlapping(&self, bounds: Bounds, budget: &mut Budget) -> Result<Vec<&Arc<Zone>>> {
        let mut zones = Vec::new();
        self.index.search(
            bounds,
            |_| true,
            budget,
            |zone, _| {
                zones.push(zone);
                Ok(())
            },
        )?;
        Ok(zones)
    }

    /// Files `zone` by id and tag, leaving the index to the caller, and returns the zone that it replaces.
    pub(super) fn file(&mut self, zone: &Arc<Zone>) -> Option<Arc<Zone>> {
        self.plane = zone.plane();
        let replaced = self.zones.insert(zone.id(), zone.clone());
        if replaced.as_ref().is_none_or(|replaced| replaced.tags() != zone.tags()) {
            replaced.iter().for_each(|replaced| self.untag(replaced));
            self.tagged.extend(tag_pairs(zone));
        }
        replaced
    }

    pub(super) fn insert(&mut self, zone: Arc<Zone>) -> Option<Arc<Zone>> {
        let replaced = self.file(&zone);
        if let Some(replaced) = &replaced {
            self.index.remove(replaced.clone());
        }
        self.index.insert(zone);
        replaced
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
