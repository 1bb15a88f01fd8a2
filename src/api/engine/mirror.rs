//! Gives an engine a server's zones: from the replies of `GET /changes`, or from an export.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Engine;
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
    /// The zones that are new or have changed.
    put: Vec<ZoneId>,
    deleted: Vec<ZoneId>,
}

impl Engine {
    /// Applies a reply of `GET /changes` to `world`, wholly or not at all, and says in JSON what it did. From then on the
    /// engine refuses writes, since the server would know nothing of them.
    pub fn apply(&self, world: &str, reply: &[u8]) -> Result<Vec<u8>> {
        let name = WorldName::parse(world)?;
        let Changes { cursor, revision, staleness, reset, put, revisions, deleted } = serde_json::from_slice(reply)
            .map_err(|cause| {
                Error::new(Code::InvalidRequest, format!("the reply of /changes cannot be read: {cause}"))
            })?;
        let _turn = self.turn_to_write();
        let mut zones = Vec::with_capacity(put.len());
        for (json, revision) in put.into_iter().zip(revisions) {
            zones.push((self.compile(&name, Definition::from_json(json.get(), None)?)?, revision));
        }
        let atlas = self.atlas();
        let world = atlas.world_or_empty(world);
        let leaving: Vec<_> = if reset {
            let staying: HashSet<_> = zones.iter().map(|(zone, _)| zone.id()).collect();
            world.zones().map(|zone| zone.id()).filter(|id| !staying.contains(id)).cloned().collect()
        } else {
            deleted.iter().filter_map(|id| world.get(id)).map(|zone| zone.id().clone()).collect()
        };
        drop(atlas);
        let applied = Applied { cursor, staleness, reset, ..self.replay(&name, zones, leaving, revision)? };
        self.is_mirror.store(true, Relaxed);
        serde_json::to_vec(&applied).map_err(Error::internal)
    }

    /// Adds the zones that a file of definitions, such as an export, has for `world`. It answers as `apply` does.
    pub fn load(&self, world: &str, file: &[u8]) -> Result<Vec<u8>> {
        let world = WorldName::parse(world)?;
        let mut worlds = import::definitions_by_world(&input::text(file)?, &world)?;
        let definitions = worlds.remove(&world);
        if let (None, Some(other)) = (&definitions, worlds.keys().min()) {
            return Err(no_such_world(&world, other));
        }
        let definitions = definitions.unwrap_or_default();
        let plane = definitions.values().find_map(|definition| definition.plane);
        let _turn = self.turn_to_write();
        let (mut zones, revision) = (Vec::new(), self.atlas().revision() + 1);
        for definition in definitions.values() {
            let definition =
                Definition { world: None, plane: definition.plane.or(plane), ..Definition::clone(definition) };
            zones.push((self.compile(&world, definition)?, revision));
        }
        serde_json::to_vec(&self.replay(&world, zones, Vec::new(), revision)?).map_err(Error::internal)
    }

    /// A server has accepted the zone already, perhaps under higher limits than the default ones.
    fn compile(&self, world: &WorldName, definition: Definition) -> Result<Zone> {
        let definition = definition.in_world(Some(world))?;
        let atlas = self.atlas();
        let held = definition.id.as_ref().and_then(|id| atlas.get(world.as_str(), id.as_str()));
        // After a reset most zones are as they were. They keep their geometry, and the areas that were built from it.
        let is_same =
            |zone: &&Arc<Zone>| serde_json::to_string(&definition).is_ok_and(|it| it == zone.definition_json());
        match held.filter(is_same) {
            Some(zone) => Ok(Zone::clone(zone)),
            None => Zone::compile(definition, &Limits::unlimited(), &mut Budget::unlimited()),
        }
    }

    /// Puts `zones`, each with its revision, and deletes `deleted`. The caller holds `writing`.
    fn replay(
        &self,
        world: &WorldName,
        zones: Vec<(Zone, u64)>,
        deleted: Vec<ZoneId>,
        revision: u64,
    ) -> Result<Applied> {
        let before = self.atlas();
        let edit = |action| Edit { revision, world: world.clone(), action };
        let mut edits: Vec<_> = deleted.iter().map(|id| edit(Action::Delete(id.clone()))).collect();
        let mut put = Vec::new();
        for (zone, revision) in zones {
            let is_same =
                |held: &Arc<Zone>| held.revision() == revision && held.definition_json() == zone.definition_json();
            if !before.get(world.as_str(), zone.id().as_str()).is_some_and(is_same) {
                put.push(zone.id().clone());
                let serial = before.serial() + edits.len() as u64 + 1;
                edits.push(edit(Action::Put(Arc::new(zone.stored_as(revision, serial)))));
            }
        }
        if !edits.is_empty() {
            self.publish(Arc::new(Commit::replay(&before, edits, revision)?.atlas));
            drop(before);
            self.cache.drop_stale();
        }
        Ok(Applied { revision, put, deleted, ..Applied::default() })
    }
}

fn no_such_world(wanted: &WorldName, other: &WorldName) -> Error {
    let detail = format!("the file has no zone of world \"{wanted}\", but it has some of world \"{other}\"");
    Error::new(Code::WorldNotFound, detail).at("world")
}
