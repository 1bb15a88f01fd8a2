//! Builds an atlas from what a store has kept, with its copies sharing their zones as they did before.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::SystemTime;

use super::copies::Origin;
use super::{Atlas, World};
use crate::error::{Error, Result};
use crate::zone::{WorldName, Zone};

/// Everything that a store keeps.
#[derive(Default)]
pub struct StoredAtlas {
    pub revision: u64,
    pub serial: u64,
    /// The zones that are in the world that they were written to.
    pub zones: Vec<Arc<Zone>>,
    /// The zones that only copies still hold.
    pub retired: Vec<Arc<Zone>>,
    /// The worlds that are copies, or that expire.
    pub worlds: Vec<StoredWorld>,
}

pub struct StoredWorld {
    pub name: WorldName,
    pub expires_at: Option<SystemTime>,
    pub origin: Option<Origin>,
    /// The serial numbers of the zones that a copy began with, in order.
    pub shared: Vec<RangeInclusive<u64>>,
    /// Those of them that it has since replaced or deleted.
    pub unshared: Vec<u64>,
}

impl Atlas {
    /// The atlas that `stored` describes, with the limits of this one. It is not held to them.
    pub(crate) fn restored(&self, stored: StoredAtlas) -> Result<Self> {
        let StoredAtlas { revision, serial, zones, retired, mut worlds } = stored;
        let mut atlas = Self { revision, serial, ..Self::with_limits(self.limits().clone()) };
        zones.iter().chain(&retired).for_each(|zone| atlas.totals.add(zone));

        let copies: HashSet<_> = worlds.iter().filter(|it| it.origin.is_some()).map(|it| it.name.clone()).collect();
        let mut by_serial: Vec<Arc<Zone>> = retired;
        if !copies.is_empty() {
            by_serial.extend(zones.iter().cloned());
            by_serial.sort_unstable_by_key(|zone| zone.serial());
        }
        let mut own_zones = BTreeMap::<WorldName, Vec<_>>::new();
        for zone in zones {
            own_zones.entry(zone.written_to().clone()).or_default().push(zone);
        }
        for (name, zones) in own_zones.extract_if(.., |name, _| !copies.contains(name)) {
            atlas.edit_world(&name, |world| world.insert_all(zones));
        }

        // In this order, each copy began with the same zones as the one before it, or with nearly the same.
        worlds.sort_by_key(|world| world.origin.as_ref().map(|origin| (origin.family.clone(), origin.serial)));
        let mut template: Option<Template> = None;
        for StoredWorld { name, expires_at, origin, shared, unshared } in worlds {
            if let Some(origin) = origin {
                let start = match template.take().filter(|last| last.family == origin.family) {
                    Some(last) if last.shared == shared => last,
                    Some(last) => Template::new(last.world, &origin.family, shared, &by_serial),
                    None => {
                        let original = atlas.world_or_empty(origin.family.as_str()).clone();
                        Template::new(original, &origin.family, shared, &by_serial)
                    }
                };
                let mut copy = start.copy_without(&name, &unshared, &by_serial)?;
                copy.insert_all(own_zones.remove(&name).unwrap_or_default());
                atlas.add_copy(copy, origin, start.shared.last().map_or(0, |range| *range.end()));
                template = Some(start);
            }
            atlas.set_expiry(&name, expires_at);
        }
        Ok(atlas)
    }
}

/// The zones that some copies began with, as far as any world still holds them.
struct Template {
    family: WorldName,
    shared: Vec<RangeInclusive<u64>>,
    world: World,
}

impl Template {
    /// Made by changing `world`, a similar one, so that the two share most of their maps and their index.
    fn new(mut world: World, family: &WorldName, shared: Vec<RangeInclusive<u64>>, by_serial: &[Arc<Zone>]) -> Self {
        let is_shared = |serial: u64| {
            let candidate = shared.get(shared.partition_point(|range| *range.end() < serial));
            candidate.is_some_and(|range| range.contains(&serial))
        };
        let others: Vec<_> = world.zones.values().filter(|zone| !is_shared(zone.serial())).cloned().collect();
        for zone in others {
            world.remove(zone.id().as_str());
        }
        let wanted = shared.iter().flat_map(|range| zones_in(by_serial, range));
        let missing = wanted.filter(|zone| world.get(zone.id().as_str()).is_none()).cloned().collect();
        world.insert_all(missing);
        Self { family: family.clone(), shared, world }
    }

    fn copy_without(&self, name: &WorldName, unshared: &[u64], by_serial: &[Arc<Zone>]) -> Result<World> {
        let mut copy = self.world.renamed(name);
        for zone in unshared.iter().flat_map(|&serial| zones_in(by_serial, &(serial..=serial))) {
            copy.remove(zone.id().as_str());
        }
        let began_with = self.shared.iter().map(|range| range.clone().size_hint().0).fold(0, usize::saturating_add);
        if copy.len() + unshared.len() != began_with {
            return Err(Error::internal(format!("world \"{name}\" is a copy, and some of its zones are missing")));
        }
        Ok(copy)
    }
}

fn zones_in<'a>(by_serial: &'a [Arc<Zone>], range: &RangeInclusive<u64>) -> &'a [Arc<Zone>] {
    let rest = &by_serial[by_serial.partition_point(|zone| zone.serial() < *range.start())..];
    &rest[..rest.partition_point(|zone| zone.serial() <= *range.end())]
}
