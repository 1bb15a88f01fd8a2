//! Edits, and what making them does to an atlas.
//!
//! A [`Transaction`](super::Transaction) decides on edits. A replica makes the same edits again, from its store's log.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::SystemTime;

use super::copies::Origin;
use super::{Atlas, World};
use crate::error::{Code, Error, Result};
use crate::zone::{Plane, WorldName, Zone, ZoneId};

/// One step from an atlas to the next. It has passed its checks, and it changes something.
#[derive(Clone, Debug)]
pub struct Edit {
    pub revision: u64,
    pub world: WorldName,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Put(Arc<Zone>),
    /// A put, read from a log, of a zone that no world holds any more. Its definition is gone, and nothing needs it.
    Superseded(ZoneId),
    Delete(ZoneId),
    CopyOf(WorldName),
    SetExpiry(Option<SystemTime>),
    DeleteWorld,
}

/// One zone that was put or deleted, as listeners are told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changed {
    pub revision: u64,
    pub world: WorldName,
    pub id: ZoneId,
    pub deleted: bool,
}

/// An atlas after some edits, with what a store needs to know of them.
pub struct Commit {
    pub atlas: Atlas,
    pub edits: Vec<Edit>,
    /// The same edits zone by zone: a copy puts every zone of a world, and deleting the world deletes each.
    pub changed: Vec<Changed>,
    /// Zones that left the world that they were written to, while a copy still held them.
    pub retired: Vec<Arc<Zone>>,
    /// The serial numbers of retired zones that no world holds any more.
    pub forgotten: Vec<u64>,
}

impl Edit {
    /// The zone that it puts or deletes, unless it is about a whole world.
    pub fn id(&self) -> Option<&ZoneId> {
        match &self.action {
            Action::Put(zone) => Some(zone.id()),
            Action::Superseded(id) | Action::Delete(id) => Some(id),
            Action::CopyOf(_) | Action::SetExpiry(_) | Action::DeleteWorld => None,
        }
    }

    pub fn zone(&self) -> Option<&Arc<Zone>> {
        if let Action::Put(zone) = &self.action { Some(zone) } else { None }
    }
}

impl Commit {
    /// No edits yet.
    pub fn on(atlas: &Atlas) -> Self {
        Self {
            atlas: atlas.clone(),
            edits: Vec::new(),
            changed: Vec::new(),
            retired: Vec::new(),
            forgotten: Vec::new(),
        }
    }

    /// Makes edits that were read from a log, which ends at `revision`.
    pub fn replay(atlas: &Atlas, edits: Vec<Edit>, revision: u64) -> Result<Self> {
        let mut commit = Self::on(atlas);
        commit.make(edits)?;
        commit.atlas.revision = revision;
        Ok(commit)
    }

    /// Adds a commit that was made on this one's atlas.
    pub fn append(&mut self, next: Self) {
        self.atlas = next.atlas;
        self.edits.extend(next.edits);
        self.changed.extend(next.changed);
        self.retired.extend(next.retired);
        self.forgotten.extend(next.forgotten);
    }

    /// Makes `edits` in order. Among neighbouring edits of zones, one that puts a zone must be the last to name it.
    pub(super) fn make(&mut self, edits: Vec<Edit>) -> Result<()> {
        for run in edits.chunk_by(|one, next| one.id().is_some() && next.id().is_some()) {
            let Edit { revision, world, action } = &run[0];
            self.atlas.serial += run.len() as u64;
            match action {
                Action::Put(_) | Action::Superseded(_) | Action::Delete(_) => self.edit_zones(run)?,
                Action::CopyOf(original) => self.copy_world(world, original, *revision),
                Action::SetExpiry(time) => self.atlas.set_expiry(world, *time),
                Action::DeleteWorld => self.delete_world(world, *revision),
            }
        }
        self.edits.extend(edits);
        Ok(())
    }

    fn edit_zones(&mut self, edits: &[Edit]) -> Result<()> {
        // Only the outcome must agree on a plane, so a write may move a whole world to another: what leaves goes first.
        for edit in edits {
            let (Edit { revision, world, action }, Some(id)) = (edit, edit.id()) else { continue };
            let deleted = matches!(action, Action::Delete(_));
            self.changed.push(Changed { revision: *revision, world: world.clone(), id: id.clone(), deleted });
            if edit.zone().is_none_or(|zone| zone.plane() != self.plane_for(world, zone)) {
                self.remove_zone(world, id);
            }
        }
        let (mut planes, mut puts) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (world, zone) in edits.iter().filter_map(|edit| Some((&edit.world, edit.zone()?))) {
            check_plane(world, zone, *planes.entry(world).or_insert_with(|| self.plane_for(world, zone)))?;
            self.atlas.totals.add(zone);
            puts.entry(world).or_default().push(zone.clone());
        }
        for (name, zones) in puts {
            let (replaced, origin) =
                self.atlas.edit_world(name, |world| (world.insert_all(zones), world.origin.clone()));
            replaced.into_iter().for_each(|zone| self.account_for_removal(name, origin.as_deref(), zone));
        }
        Ok(())
    }

    /// The plane of `world`, or that of `zone` if it would be the first there.
    fn plane_for(&self, world: &WorldName, zone: &Zone) -> Plane {
        self.atlas.world(world.as_str()).and_then(World::plane_of_zones).unwrap_or(zone.plane())
    }

    fn remove_zone(&mut self, name: &WorldName, id: &ZoneId) {
        let (removed, origin) = self.atlas.edit_world(name, |world| (world.remove(id.as_str()), world.origin.clone()));
        self.atlas.drop_if_unused(name);
        if let Some(zone) = removed {
            self.account_for_removal(name, origin.as_deref(), zone);
        }
    }

    fn copy_world(&mut self, name: &WorldName, original: &WorldName, revision: u64) {
        let source = self.atlas.world_or_empty(original.as_str());
        let family = source.origin.as_ref().map_or(original, |origin| &origin.family).clone();
        let copy = source.renamed(name);
        self.announce_each_zone(&copy, revision, false);
        let newest_shared = copy.zones.values().map(|zone| zone.serial()).max().unwrap_or(0);
        let origin = Origin { copy_of: original.clone(), family, revision, serial: self.atlas.serial };
        self.atlas.add_copy(copy, origin, newest_shared);
    }

    fn delete_world(&mut self, name: &WorldName, revision: u64) {
        self.atlas.set_expiry(name, None);
        let Some(world) = self.atlas.worlds.remove(name.as_str()) else { return };
        if let Some(origin) = &world.origin {
            self.atlas.families.leave(&origin.family, name);
            self.atlas.totals.copies -= 1;
        }
        self.announce_each_zone(&world, revision, true);
        for zone in world.zones.values() {
            self.account_for_removal(name, world.origin.as_deref(), zone.clone());
        }
    }

    fn announce_each_zone(&mut self, world: &World, revision: u64, deleted: bool) {
        let changed = |id: &ZoneId| Changed { revision, world: world.name().clone(), id: id.clone(), deleted };
        self.changed.extend(world.zones.names().map(changed));
    }

    /// Notes that `zone` has left `world`, whose origin is `origin`.
    fn account_for_removal(&mut self, world: &WorldName, origin: Option<&Origin>, zone: Arc<Zone>) {
        let was_own = origin.is_none_or(|origin| origin.is_older_than(&zone));
        let family = origin.map_or(world, |origin| &origin.family);
        let holds = |name: &WorldName| {
            self.atlas.get(name.as_str(), zone.id().as_str()).is_some_and(|held| Arc::ptr_eq(held, &zone))
        };
        let is_held = (!was_own && holds(family)) || self.atlas.families.copies_that_may_hold(family, &zone).any(holds);
        if !is_held {
            self.atlas.totals.subtract(&zone);
        }
        if was_own && is_held {
            self.retired.push(zone);
        } else if !was_own && !is_held {
            self.forgotten.push(zone.serial());
        }
    }
}

impl Atlas {
    pub(super) fn add_copy(&mut self, mut copy: World, origin: Origin, newest_shared: u64) {
        let name = copy.name().clone();
        self.families.join(&origin.family, &name, newest_shared);
        self.totals.copies += 1;
        copy.origin = Some(Arc::new(origin));
        self.worlds.insert(&name, Arc::new(copy));
    }

    pub(super) fn set_expiry(&mut self, name: &WorldName, time: Option<SystemTime>) {
        if let Some(old) = self.edit_world(name, |world| std::mem::replace(&mut world.expires_at, time)) {
            self.expiries.remove(&(old, name.clone()));
        }
        self.expiries.extend(time.map(|time| (time, name.clone())));
        self.drop_if_unused(name);
    }

    /// A copy, or a world that expires, outlives its last zone: a match must keep its deadline, and not be copied afresh.
    fn drop_if_unused(&mut self, name: &WorldName) {
        let is_unused = |world: &World| world.is_empty() && world.origin.is_none() && world.expires_at.is_none();
        if self.world(name.as_str()).is_some_and(is_unused) {
            self.worlds.remove(name.as_str());
        }
    }
}

pub(super) fn check_plane(world: &WorldName, zone: &Zone, shared: Plane) -> Result<()> {
    let (id, plane) = (zone.id(), zone.plane());
    if plane == shared {
        return Ok(());
    }
    let detail = format!(
        "zone \"{id}\" is in plane {plane}, but the zones of world \"{world}\" are in {shared}; \
         set plane to {shared}, or use another world"
    );
    Err(Error::new(Code::PlaneMismatch, detail).at("plane"))
}
