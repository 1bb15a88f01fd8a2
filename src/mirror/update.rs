//! Brings zones into a mirror: from a reply of `GET /changes`, or from an export.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Mirror;
use crate::atlas::{Action, Commit, Edit};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::limits::Limits;
use crate::zone::{Definition, WorldName, Zone, ZoneId};
use crate::{import, input};

/// A reply of `GET /changes`. A later server may add fields, so it is not read as strictly as a request.
#[derive(Deserialize)]
struct Changes<'a> {
    cursor: String,
    revision: u64,
    staleness: f64,
    reset: bool,
    #[serde(borrow)]
    put: Vec<&'a RawValue>,
    revisions: Vec<u64>,
    deleted: Vec<String>,
}

/// What an update did.
#[derive(Default, Serialize)]
struct Applied {
    cursor: String,
    revision: u64,
    staleness: f64,
    reset: bool,
    /// The zones that are new or have changed, each with its slot.
    put: Vec<(ZoneId, usize)>,
    deleted: Vec<ZoneId>,
}

impl Mirror {
    /// Applies a reply of `GET /changes`, wholly or not at all, and says in JSON what it did.
    pub fn apply(&mut self, reply: &[u8]) -> Result<Vec<u8>> {
        let Changes { cursor, revision, staleness, reset, put, revisions, deleted } = serde_json::from_slice(reply)
            .map_err(|cause| Error::internal(format_args!("the reply of /changes cannot be read: {cause}")))?;
        let mut zones = Vec::with_capacity(put.len());
        for (json, revision) in put.into_iter().zip(revisions) {
            zones.push((self.compile(Definition::from_json(json.get(), None)?)?, revision));
        }
        let atlas = self.engine.atlas();
        let world = atlas.world_or_empty(self.world.as_str());
        let leaving: Vec<_> = if reset {
            let staying: HashSet<_> = zones.iter().map(|(zone, _)| zone.id()).collect();
            world.zones().filter(|zone| !staying.contains(zone.id())).cloned().collect()
        } else {
            deleted.iter().filter_map(|id| world.get(id)).cloned().collect()
        };
        drop(atlas);
        let applied = Applied { cursor, staleness, reset, ..self.commit(zones, leaving, revision)? };
        serde_json::to_vec(&applied).map_err(Error::internal)
    }

    /// Adds the zones that a file of definitions, such as an export, has for this world. It answers as `apply` does.
    pub fn load(&mut self, file: &[u8]) -> Result<Vec<u8>> {
        let mut worlds = import::definitions_by_world(&input::text(file)?, &self.world)?;
        let definitions = worlds.remove(&self.world);
        if let (None, Some(other)) = (&definitions, worlds.keys().min()) {
            return Err(no_such_world(&self.world, other));
        }
        let definitions = definitions.unwrap_or_default();
        let plane = definitions.values().find_map(|definition| definition.plane);
        let mut zones = Vec::new();
        for definition in definitions.values() {
            let plane = definition.plane.or(plane);
            zones.push((self.compile(Definition { world: None, plane, ..Definition::clone(definition) })?, 1));
        }
        serde_json::to_vec(&self.commit(zones, Vec::new(), 1)?).map_err(Error::internal)
    }

    /// A server has accepted the zone already, perhaps under higher limits than the default ones.
    fn compile(&self, definition: Definition) -> Result<Zone> {
        let definition = definition.in_world(Some(&self.world))?;
        let atlas = self.engine.atlas();
        let held = definition.id.as_ref().and_then(|id| atlas.get(self.world.as_str(), id.as_str()));
        // After a reset most zones are as they were. They keep their geometry, and the areas that were built from it.
        let is_same =
            |zone: &&Arc<Zone>| serde_json::to_string(&definition).is_ok_and(|it| it == zone.definition_json());
        match held.filter(is_same) {
            Some(zone) => Ok(Zone::clone(zone)),
            None => Zone::compile(definition, &Limits::unlimited(), &mut Budget::unlimited()),
        }
    }

    /// Puts `zones`, each with its revision, and deletes `leaving`.
    fn commit(&mut self, zones: Vec<(Zone, u64)>, leaving: Vec<Arc<Zone>>, revision: u64) -> Result<Applied> {
        let before = self.engine.atlas();
        let edit = |action| Edit { revision, world: self.world.clone(), action };
        let mut edits: Vec<_> = leaving.iter().map(|zone| edit(Action::Delete(zone.id().clone()))).collect();
        let mut unused_slots = self.free_slots.iter().rev().copied().chain(self.slots.len()..);
        let (mut put, mut slots_taken) = (Vec::new(), 0);
        for (zone, revision) in zones {
            let slot = match before.get(self.world.as_str(), zone.id().as_str()) {
                Some(held) if held.revision() == revision && held.definition_json() == zone.definition_json() => {
                    continue;
                }
                Some(held) => slot_of(held),
                None => {
                    slots_taken += 1;
                    unused_slots.next().unwrap_or_default()
                }
            };
            let zone = Arc::new(zone.stored_as(revision, slot as u64));
            edits.push(edit(Action::Put(zone.clone())));
            put.push(zone);
        }
        let has_edits = !edits.is_empty();
        let atlas = Commit::replay(&before, edits, revision)?.atlas;

        // Nothing can fail from here on.
        let applied = Applied {
            revision,
            put: put.iter().map(|zone| (zone.id().clone(), slot_of(zone))).collect(),
            deleted: leaving.iter().map(|zone| zone.id().clone()).collect(),
            ..Applied::default()
        };
        let reused = slots_taken.min(self.free_slots.len());
        self.free_slots.truncate(self.free_slots.len() - reused);
        self.slots.resize(self.slots.len() + slots_taken - reused, None);
        for zone in leaving {
            self.slots[slot_of(&zone)] = None;
            self.free_slots.push(slot_of(&zone));
        }
        for zone in put {
            let slot = slot_of(&zone);
            self.slots[slot] = Some(zone);
        }
        if has_edits {
            self.composed.clear();
            self.engine.publish(Arc::new(atlas));
            drop(before);
            self.engine.drop_stale_areas();
        }
        Ok(applied)
    }
}

pub(super) fn slot_of(zone: &Zone) -> usize {
    zone.serial() as usize
}

fn no_such_world(wanted: &WorldName, other: &WorldName) -> Error {
    let detail = format!("the file has no zone of world \"{wanted}\", but it has some of world \"{other}\"");
    Error::new(Code::WorldNotFound, detail).at("world")
}
