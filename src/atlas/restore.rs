//! Builds an atlas from what a store has kept, with its copies sharing their zones as they did before.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use super::copies::Origin;
use super::{Atlas, ImportRecord, Run, World};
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
    /// The worlds that are copies, that expire, or that have lately expired.
    pub worlds: Vec<StoredWorld>,
    /// Each with its world, and its number there.
    pub imports: Vec<(WorldName, u32, ImportRecord)>,
}

pub struct StoredWorld {
    pub name: WorldName,
    pub expires_at: Option<SystemTime>,
    /// If it is present, the world is gone, and the other fields mean nothing.
    pub expired_at: Option<SystemTime>,
    pub origin: Option<Origin>,
    /// The serial numbers of the zones that a copy began with, in order.
    pub shared: Vec<Run>,
    /// Those of them that it has since replaced or deleted.
    pub unshared: Vec<u64>,
}

impl Atlas {
    /// The atlas that `stored` describes, with the limits of this one. It is not held to them.
    pub(crate) fn restored(&self, stored: StoredAtlas) -> Result<Self> {
        let StoredAtlas { revision, serial, zones, retired, mut worlds, imports } = stored;
        let mut atlas = Self { revision, serial, ..Self::with_limits(self.limits().clone()) };
        zones.iter().chain(&retired).for_each(|zone| atlas.totals.add(zone));
        atlas.retired = retired.iter().map(|zone| (zone.serial(), zone.clone())).collect();
        for (world, number, record) in imports {
            atlas.set_import(&world, number, Some(Arc::new(record)));
        }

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
        for StoredWorld { name, expires_at, expired_at, origin, shared, unshared } in worlds {
            if let Some(time) = expired_at {
                atlas.expired.insert(&name, time);
                continue;
            }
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
                atlas.add_copy(copy, origin);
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
    shared: Vec<Run>,
    world: World,
}

impl Template {
    /// Made by changing `world`, a similar one, so that the two share most of their maps and their index.
    fn new(mut world: World, family: &WorldName, shared: Vec<Run>, by_serial: &[Arc<Zone>]) -> Self {
        let is_shared = |serial: u64| {
            let candidate = shared.get(shared.partition_point(|run| run.last < serial));
            candidate.is_some_and(|run| run.first <= serial)
        };
        let others: Vec<_> = world.zones.values().filter(|zone| !is_shared(zone.serial())).cloned().collect();
        for zone in others {
            world.remove(zone.id().as_str());
        }
        let wanted = shared.iter().flat_map(|&run| zones_in(by_serial, run));
        let missing = wanted.filter(|zone| world.get(zone.id().as_str()).is_none()).cloned().collect();
        world.insert_all(missing);
        Self { family: family.clone(), shared, world }
    }

    fn copy_without(&self, name: &WorldName, unshared: &[u64], by_serial: &[Arc<Zone>]) -> Result<World> {
        let mut copy = self.world.renamed(name);
        for zone in unshared.iter().flat_map(|&serial| zones_in(by_serial, Run::of_one(serial))) {
            copy.remove(zone.id().as_str());
        }
        let began_with = self.shared.iter().map(|run| run.count()).fold(0, u64::saturating_add);
        if (copy.len() + unshared.len()) as u64 != began_with {
            return Err(Error::internal(format!("world \"{name}\" is a copy, and some of its zones are missing")));
        }
        Ok(copy)
    }
}

fn zones_in(by_serial: &[Arc<Zone>], run: Run) -> &[Arc<Zone>] {
    let rest = &by_serial[by_serial.partition_point(|zone| zone.serial() < run.first)..];
    &rest[..rest.partition_point(|zone| zone.serial() <= run.last)]
}
