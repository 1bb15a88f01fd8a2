//! One write: it gathers changes, enforces the rules that span zones, and gives the next atlas.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::SystemTime;

use super::commit::{Action, Commit, Edit};
use super::{Atlas, ImportRecord, Tags, World};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::zone::{Plane, WorldName, Zone, ZoneId};

/// Changes that are made together or not at all, in one revision. Each sees those before it.
pub struct Transaction<'a> {
    before: &'a Atlas,
    commit: Commit,
    /// Changes to zones wait here, so that a world's index is updated once for all of them. Of several changes to one
    /// zone the last counts, and the others become `None`.
    waiting: Vec<Option<ZoneChange>>,
    waiting_by_world: HashMap<WorldName, WaitingInWorld>,
    parts_must_exist: bool,
}

struct ZoneChange {
    world: WorldName,
    id: ZoneId,
    /// `None` deletes it.
    zone: Option<Zone>,
}

#[derive(Default)]
struct WaitingInWorld {
    /// Where the last change to each zone is in `waiting`.
    places: HashMap<ZoneId, usize>,
    /// The plane of the first zone that was put.
    plane: Option<Plane>,
}

impl<'a> Transaction<'a> {
    pub fn new(before: &'a Atlas) -> Self {
        Self {
            before,
            commit: Commit::on(before),
            waiting: Vec::new(),
            waiting_by_world: HashMap::new(),
            parts_must_exist: true,
        }
    }

    /// Lets composed zones name parts that do not exist, as those of an export do whose parts had been deleted.
    pub fn allow_missing_parts(&mut self) {
        self.parts_must_exist = false;
    }

    /// The atlas without any of this transaction's changes.
    pub fn before(&self) -> &'a Atlas {
        self.before
    }

    /// The atlas with the changes so far.
    pub fn so_far(&mut self) -> Result<&Atlas> {
        self.make_waiting_changes()?;
        Ok(&self.commit.atlas)
    }

    /// A zone, with the changes so far.
    pub fn zone(&self, world: &str, id: &str) -> Result<&Zone> {
        match self.waiting_change(world, id) {
            Some(ZoneChange { zone: Some(zone), .. }) => Ok(zone),
            Some(ZoneChange { zone: None, .. }) => Err(self.commit.atlas.zone_not_found(world, id)),
            None => self.commit.atlas.zone_to_change(world, id).map(Arc::as_ref),
        }
    }

    /// The plane that a zone of `world` takes if it gives none.
    pub(super) fn plane_of(&self, world: &str) -> Option<Plane> {
        let of_stored = self.commit.atlas.world(world).and_then(World::plane_of_zones);
        of_stored.or_else(|| self.waiting_by_world.get(world)?.plane)
    }

    /// Adds `zone` to the world that it was compiled for, in place of any zone with its id.
    pub fn put(&mut self, zone: Zone) {
        self.wait(ZoneChange { world: zone.written_to().clone(), id: zone.id().clone(), zone: Some(zone) });
    }

    /// As [`Self::put`], unless the id is taken.
    pub fn create(&mut self, zone: Zone) -> Result<()> {
        let (world, id) = (zone.written_to().as_str(), zone.id().as_str());
        let is_taken = match self.waiting_change(world, id) {
            Some(change) => change.zone.is_some(),
            None => self.commit.atlas.get(world, id).is_some(),
        };
        if is_taken {
            return Err(zone_exists(&zone));
        }
        self.put(zone);
        Ok(())
    }

    pub fn delete(&mut self, world: &str, id: &str) -> Result<()> {
        let id = self.zone(world, id)?.id().clone();
        self.wait(ZoneChange { world: WorldName::parse(world)?, id, zone: None });
        Ok(())
    }

    /// Deletes the zones of `world` that have any of `tags`. With no tags it deletes the world, if there is one.
    pub fn delete_tagged(&mut self, world: &str, tags: &Tags) -> Result<()> {
        self.make_waiting_changes()?;
        let atlas = self.commit.atlas.clone();
        if tags.0.is_empty() {
            let is_known = atlas.world(world).is_some() || atlas.expired_at(world).is_some();
            return if is_known { self.delete_world(world) } else { Ok(()) };
        }
        atlas.check_not_expired(world)?;
        let world = atlas.world_or_empty(world);
        for zone in world.select(tags, None, usize::MAX, &mut Budget::unlimited())? {
            self.wait(ZoneChange { world: world.name().clone(), id: zone.id().clone(), zone: None });
        }
        Ok(())
    }

    /// Makes `name` a copy of `original`. If it was made from that one already, it stays as it is.
    pub fn copy_world(&mut self, name: &WorldName, original: &WorldName) -> Result<()> {
        if name == original {
            return Err(Error::invalid("copy_of", format!("world \"{name}\" cannot be a copy of itself")));
        }
        self.make_waiting_changes()?;
        let atlas = &self.commit.atlas;
        if let Some(world) = atlas.world(name.as_str()) {
            return if world.copy_of() == Some(original) { Ok(()) } else { Err(world_exists(world, original)) };
        }
        atlas.existing_world(original.as_str()).map_err(|error| error.at("copy_of"))?;
        self.edit_world(name, Action::Copy { original: original.clone(), like: original.clone() })
    }

    /// Makes `name`, which must be free, a copy that an export describes. It has the zones of `like`, less the ids in
    /// `without`, and with each id in `shared` from the world beside it.
    pub fn restore_copy(
        &mut self,
        name: &WorldName,
        original: &WorldName,
        like: &WorldName,
        without: impl IntoIterator<Item = ZoneId>,
        shared: impl IntoIterator<Item = (ZoneId, WorldName)>,
    ) -> Result<()> {
        self.make_waiting_changes()?;
        self.edit_world(name, Action::Copy { original: original.clone(), like: like.clone() })?;
        without.into_iter().for_each(|id| self.wait(ZoneChange { world: name.clone(), id, zone: None }));
        self.make_waiting_changes()?;
        shared.into_iter().try_for_each(|(id, from)| self.edit_world(name, Action::Share { id, from }))
    }

    /// Sets or removes the record of a file in `world`. `number` is the one that it has there, unless it is new.
    pub fn record_import(
        &mut self,
        world: &WorldName,
        number: Option<u32>,
        record: Option<ImportRecord>,
    ) -> Result<()> {
        let atlas = &self.commit.atlas;
        let number = number.unwrap_or_else(|| atlas.imports_in(world).next_back().map_or(0, |(last, _)| last + 1));
        if atlas.imports.get(&(world.clone(), number)).map(Arc::as_ref) == record.as_ref() {
            return Ok(());
        }
        self.edit_world(world, Action::RecordImport { number, record: record.map(Arc::new) })
    }

    /// Gives a world a time to expire, and makes it if it does not exist, as one from an export may have no zones.
    pub fn restore_expiry(&mut self, name: &WorldName, time: SystemTime) -> Result<()> {
        self.make_waiting_changes()?;
        self.edit_world(name, Action::SetExpiry(Some(time)))
    }

    /// Sets the time at which a world expires. With `None` it never does.
    pub fn set_expiry(&mut self, name: &WorldName, time: Option<SystemTime>) -> Result<()> {
        self.make_waiting_changes()?;
        if self.commit.atlas.existing_world(name.as_str())?.expires_at() == time {
            return Ok(());
        }
        self.edit_world(name, Action::SetExpiry(time))
    }

    /// Deletes a world, or frees the name of one that has expired.
    pub fn delete_world(&mut self, name: &str) -> Result<()> {
        self.make_waiting_changes()?;
        if self.commit.atlas.expired_at(name).is_none() {
            self.commit.atlas.existing_world(name)?;
        }
        self.edit_world(&WorldName::parse(name)?, Action::DeleteWorld)
    }

    /// Deletes the first `most` of the worlds whose time has run out at `now`, and forgets as many that expired long ago.
    pub fn delete_expired(&mut self, now: SystemTime, most: usize) -> Result<()> {
        self.make_waiting_changes()?;
        let atlas = self.commit.atlas.clone();
        for (_, name) in atlas.expiries.iter().take_while(|(time, _)| *time <= now).take(most) {
            self.edit_world(name, Action::Expire(now))?;
        }
        for (_, name) in atlas.expired.deadlines().take_while(|(time, _)| *time <= now).take(most) {
            self.edit_world(name, Action::DeleteWorld)?;
        }
        Ok(())
    }

    /// The next atlas. It keeps its revision unless a zone or a world has changed.
    pub fn finish(mut self) -> Result<Commit> {
        self.make_waiting_changes()?;
        self.forget_imports_of_deleted_worlds()?;
        let Commit { edits, changed, .. } = &self.commit;
        if !changed.is_empty() || edits.iter().any(|edit| matches!(edit.action, Action::SetExpiry(_))) {
            self.commit.atlas.revision = self.revision();
        }
        self.check_totals()?;
        self.commit.check_composed(self.before, self.parts_must_exist)?;
        Ok(self.commit)
    }

    /// The record of a file that a server loads at start-up stays, or the next start would bring the world back.
    fn forget_imports_of_deleted_worlds(&mut self) -> Result<()> {
        let atlas = self.commit.atlas.clone();
        let edited = self.commit.edits.iter().filter(|edit| edit.zone().is_none()).map(|edit| &edit.world);
        for world in BTreeSet::from_iter(edited.filter(|name| atlas.world(name.as_str()).is_none()).cloned()) {
            for (number, _) in atlas.imports_in(&world).filter(|(_, record)| record.loaded.is_none()) {
                self.record_import(&world, Some(number), None)?;
            }
        }
        Ok(())
    }

    fn revision(&self) -> u64 {
        self.before.revision + 1
    }

    fn waiting_change(&self, world: &str, id: &str) -> Option<&ZoneChange> {
        self.waiting[*self.waiting_by_world.get(world)?.places.get(id)?].as_ref()
    }

    fn wait(&mut self, change: ZoneChange) {
        let world = self.waiting_by_world.entry(change.world.clone()).or_default();
        world.plane = world.plane.or(change.zone.as_ref().map(Zone::plane));
        if let Some(earlier) = world.places.insert(change.id.clone(), self.waiting.len()) {
            self.waiting[earlier] = None;
        }
        self.waiting.push(Some(change));
    }

    /// Makes one edit for each zone that really changes.
    fn make_waiting_changes(&mut self) -> Result<()> {
        let (revision, atlas) = (self.revision(), &self.commit.atlas);
        for world in std::mem::take(&mut self.waiting_by_world).keys() {
            atlas.check_not_expired(world.as_str())?;
        }
        let mut edits = Vec::with_capacity(self.waiting.len());
        for ZoneChange { world, id, zone } in self.waiting.drain(..).flatten() {
            let stored = atlas.get(world.as_str(), id.as_str()).map(|stored| stored.definition_in(&world));
            if stored.as_deref() == zone.as_ref().map(Zone::definition_json) {
                continue;
            }
            let serial = atlas.serial + edits.len() as u64 + 1;
            let action = match zone {
                Some(zone) => Action::Put(Arc::new(zone.stored_as(revision, serial))),
                None => Action::Delete(id),
            };
            edits.push(Edit { revision, world, action });
        }
        self.commit.make(edits)
    }

    fn edit_world(&mut self, world: &WorldName, action: Action) -> Result<()> {
        self.commit.make(vec![Edit { revision: self.revision(), world: world.clone(), action }])
    }

    /// Only growth is refused, so an atlas that is over a lowered limit can still be edited and cut down.
    fn check_totals(&self) -> Result<()> {
        let (before, after, limits) = (self.before.totals, self.commit.atlas.totals, self.before.limits());
        let totals = [
            (&limits.zones, before.zones, after.zones),
            (&limits.total_vertices, before.vertices, after.vertices),
            (&limits.total_bytes, before.bytes, after.bytes),
            (&limits.copies, before.copies, after.copies),
        ];
        let mut grown = totals.into_iter().filter(|(_, before, after)| after > before);
        grown.try_for_each(|(limit, _, after)| limit.check(after))
    }
}

pub(super) fn zone_exists(zone: &Zone) -> Error {
    let (id, world) = (zone.id(), zone.written_to());
    let detail = format!("world \"{world}\" has a zone \"{id}\" already; use another id, or PUT to replace it");
    Error::new(Code::ZoneExists, detail).at("id")
}

fn world_exists(world: &World, wanted: &WorldName) -> Error {
    let detail = format!(
        "world \"{}\" exists, and was not made from \"{wanted}\"; delete it first, or use another name",
        world.name()
    );
    Error::new(Code::WorldExists, detail)
}
