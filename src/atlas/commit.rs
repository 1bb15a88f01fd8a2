//! Edits, and what making them does to an atlas.
//!
//! A [`Transaction`](super::Transaction) decides on edits. A replica makes the same edits again, from its store's log.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::SystemTime;

use imbl::OrdSet;

use super::copies::Origin;
use super::serials::Run;
use super::{Atlas, ImportRecord, World};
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
    /// Makes the world, with the zones of `like`. That is `original` itself, unless the copy comes from an export.
    Copy {
        original: WorldName,
        like: WorldName,
    },
    /// Gives a copy that has just been made a zone of another world, to share.
    Share {
        id: ZoneId,
        from: WorldName,
    },
    SetExpiry(Option<SystemTime>),
    /// Deletes the world, and remembers that it expired at this time.
    Expire(SystemTime),
    /// Deletes the world, or forgets that it has expired.
    DeleteWorld,
    /// Sets or removes the record of one of the files that were imported into the world.
    RecordImport {
        number: u32,
        record: Option<Arc<ImportRecord>>,
    },
}

/// Zones that were put or deleted, as listeners are told of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changed {
    pub revision: u64,
    pub world: WorldName,
    pub zones: ChangedZones,
    pub deleted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangedZones {
    One(ZoneId),
    /// Those of a world that was copied or deleted. The set shares its memory with any world that has the same ids;
    /// `freed` is how many of the zones no world has any more.
    All {
        ids: OrdSet<ZoneId>,
        freed: usize,
    },
}

/// An atlas after some edits, with what a store needs to know of them.
pub struct Commit {
    pub atlas: Atlas,
    pub edits: Vec<Edit>,
    /// What the edits did to zones: a copy puts every zone of a world, and deleting the world deletes each.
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
            Action::Superseded(id) | Action::Delete(id) | Action::Share { id, .. } => Some(id),
            _ => None,
        }
    }

    /// Whether it can be made together with its neighbours of the same kind.
    fn is_put_or_delete(&self) -> bool {
        matches!(self.action, Action::Put(_) | Action::Superseded(_) | Action::Delete(_))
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

    /// How many zones were put or deleted.
    pub fn zones_changed(&self) -> usize {
        let count = |changed: &Changed| match &changed.zones {
            ChangedZones::One(_) => 1,
            ChangedZones::All { ids, .. } => ids.len(),
        };
        self.changed.iter().map(count).sum()
    }

    /// Adds a commit that was made on this one's atlas.
    #[cfg(feature = "server")]
    pub fn append(&mut self, next: Self) {
        self.atlas = next.atlas;
        self.edits.extend(next.edits);
        self.changed.extend(next.changed);
        self.retired.extend(next.retired);
        self.forgotten.extend(next.forgotten);
    }

    /// Makes `edits` in order. Among neighbouring edits of zones, one that puts a zone must be the last to name it.
    pub(super) fn make(&mut self, edits: Vec<Edit>) -> Result<()> {
        for run in edits.chunk_by(|one, next| one.is_put_or_delete() && next.is_put_or_delete()) {
            let Edit { revision, world, action } = &run[0];
            self.atlas.serial += run.len() as u64;
            match action {
                Action::Put(_) | Action::Superseded(_) | Action::Delete(_) => self.edit_zones(run)?,
                Action::Copy { original, like } => self.copy_world(world, original, like, *revision),
                Action::Share { id, from } => self.share_zone(world, id, from, *revision)?,
                Action::SetExpiry(time) => self.atlas.set_expiry(world, *time),
                Action::Expire(time) => {
                    self.delete_world(world, *revision);
                    self.atlas.expired.insert(world, *time);
                }
                Action::DeleteWorld => self.delete_world(world, *revision),
                Action::RecordImport { number, record } => self.atlas.set_import(world, *number, record.clone()),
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
            self.announce(*revision, world, ChangedZones::One(id.clone()), deleted);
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
            self.insert_zones(name, zones);
        }
        Ok(())
    }

    fn insert_zones(&mut self, name: &WorldName, zones: Vec<Arc<Zone>>) {
        for zone in self.atlas.edit_world(name, |world| world.insert_all(zones)) {
            let was_own = self.atlas.world_or_empty(name.as_str()).owns(&zone);
            self.release_zone(zone, was_own);
        }
    }

    /// The plane of `world`, or that of `zone` if it would be the first there.
    fn plane_for(&self, world: &WorldName, zone: &Zone) -> Plane {
        self.atlas.world(world.as_str()).and_then(World::plane_of_zones).unwrap_or(zone.plane())
    }

    fn remove_zone(&mut self, name: &WorldName, id: &ZoneId) {
        if let Some(zone) = self.atlas.edit_world(name, |world| world.remove(id.as_str())) {
            let was_own = self.atlas.world_or_empty(name.as_str()).owns(&zone);
            self.release_zone(zone, was_own);
        }
        self.atlas.drop_if_unused(name);
    }

    fn copy_world(&mut self, name: &WorldName, original: &WorldName, like: &WorldName, revision: u64) {
        let source = self.atlas.world_or_empty(like.as_str());
        let root = if like == name { original } else { like };
        let family = source.origin().map_or(root, |origin| &origin.family).clone();
        let copy = source.renamed(name);
        self.announce(revision, name, ChangedZones::All { ids: copy.zones.names().clone(), freed: 0 }, false);
        let origin = Origin { copy_of: original.clone(), family, revision, serial: self.atlas.serial };
        self.atlas.expired.remove(name);
        self.atlas.add_copy(copy, origin);
    }

    fn share_zone(&mut self, name: &WorldName, id: &ZoneId, from: &WorldName, revision: u64) -> Result<()> {
        self.announce(revision, name, ChangedZones::One(id.clone()), false);
        // In a log, the put of that zone may have been superseded.
        let Some(zone) = self.atlas.get(from.as_str(), id.as_str()).cloned() else {
            self.remove_zone(name, id);
            return Ok(());
        };
        check_plane(name, &zone, self.plane_for(name, &zone))?;
        self.atlas.holders.add(Run::of_one(zone.serial()));
        self.insert_zones(name, vec![zone]);
        Ok(())
    }

    fn delete_world(&mut self, name: &WorldName, revision: u64) {
        self.atlas.expired.remove(name);
        self.atlas.set_expiry(name, None);
        let Some(world) = self.atlas.worlds.remove(name.as_str()) else { return };
        let zones_before = self.atlas.totals.zones;
        self.release_world(&world);
        let freed = zones_before - self.atlas.totals.zones;
        self.announce(revision, name, ChangedZones::All { ids: world.zones.names().clone(), freed }, true);
    }

    fn announce(&mut self, revision: u64, world: &WorldName, zones: ChangedZones, deleted: bool) {
        self.changed.push(Changed { revision, world: world.clone(), zones, deleted });
    }
}

impl Atlas {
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
