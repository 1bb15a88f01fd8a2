//! What a file has for one world, and the rules for what that replaces and deletes there.
//!
//! A file's *own* zones are those that it made, as its record lists them. An import replaces and deletes only those. At
//! start-up nobody has asked for that, so only what has changed in the file is applied, and only to zones that nothing
//! else has touched.

use std::collections::HashSet;
use std::sync::Arc;

use super::identity::{self, HOW_TO_GO_ON, Numbered};
use super::options::ImportOptions;
use crate::atlas::{Atlas, Fingerprint, Fingerprints, ImportRecord, LoadedFile, RecordedOptions, Transaction, World};
use crate::error::{Code, Error, Result};
use crate::input::quoted;
use crate::zone::{Definition, WorldName, Zone, ZoneId};

pub struct Incoming {
    pub world: WorldName,
    pub zones: Vec<Zone>,
    /// Of `zones`. Empty if the import is not going to be recorded.
    pub fingerprints: Fingerprints,
    /// The ids of `zones`, and those of the stored zones whose objects were skipped this time.
    pub kept: HashSet<ZoneId>,
}

/// What an import did beyond putting its zones.
#[derive(Default)]
pub struct Effects {
    pub deleted: Vec<(WorldName, ZoneId)>,
    /// The zones that it replaced, and that something else had changed.
    pub overwritten: Vec<(WorldName, ZoneId)>,
    /// The zones that it left as they were, though the file has changed them, because something else had too.
    pub clashes: Vec<(WorldName, ZoneId)>,
    /// The shared zones that a restore put back into copies that had changed or deleted them.
    pub mended: Vec<(WorldName, ZoneId)>,
    pub copies_made: usize,
    pub warnings: Vec<String>,
}

impl Incoming {
    /// Makes an import that someone has asked for.
    pub fn import(&self, options: &ImportOptions, transaction: &mut Transaction, effects: &mut Effects) -> Result<()> {
        let atlas = transaction.before();
        let world = atlas.world_or_empty(self.world.as_str());
        let namesakes = identity::own_or_inherited(atlas, &self.world, options);
        let earlier = identity::identify(&namesakes, self, world, options)?;
        let others = Vec::from_iter(namesakes.iter().filter(|(number, _)| Some(*number) != earlier.map(|it| it.0)));
        let made = |id: &ZoneId| earlier.and_then(|(_, record)| record.made.get(id).copied());

        for zone in &self.zones {
            let Some(stored) = world.get(zone.id().as_str()) else {
                transaction.put(zone.clone());
                continue;
            };
            if made(zone.id()).is_none() {
                if let Some((_, other)) = others.iter().find(|(_, other)| other.made.contains_key(zone.id())) {
                    return Err(taken_by_namesake(zone, other));
                }
                check_source(zone, stored)?;
            }
            if !is_stored_already(zone, stored)? {
                if made(zone.id()) != Some(Fingerprint::of_zone(stored)) {
                    effects.overwritten.push(self.name_of(zone.id()));
                }
                transaction.put(zone.clone());
            }
        }

        let Some(source) = &options.source else { return Ok(()) };
        let mut record = earlier.map_or_else(ImportRecord::default, |(_, record)| ImportRecord::clone(record));
        for (id, as_made) in record.made.extract_if(.., |id, _| !self.kept.contains(id)) {
            // One that no longer says that it is from the file has been made anew by someone else.
            if let Some(stored) = world.get(id.as_str()).filter(|stored| stored.source() == Some(source)) {
                if Fingerprint::of_zone(stored) != as_made {
                    effects
                        .warnings
                        .push(format!("\"{id}\" had been edited, and is deleted since the file has lost it"));
                }
                self.delete(&id, transaction, effects)?;
            }
        }
        record.made.extend(self.fingerprints.clone());
        (record.source, record.options) = (source.clone(), options.to_record());
        record.location = options.location.clone().or(record.location);
        if let Some((loaded, location)) = record.loaded.as_mut().zip(options.location.as_ref())
            && loaded.full_path == location.full_path
            && record.options.are_default()
        {
            loaded.zones = record.made.clone();
        }
        if let (None, Some((_, other))) = (earlier, others.last()) {
            let other = identity::describe(other);
            effects
                .warnings
                .push(format!("this was taken for another file than {other}, whose zones stay as they are"));
        }
        self.save(earlier, record, options, transaction)
    }

    /// Applies what has changed in the file since a server last loaded it at start-up.
    pub fn load(&self, options: &ImportOptions, transaction: &mut Transaction, effects: &mut Effects) -> Result<()> {
        let atlas = transaction.before();
        let world = atlas.world_or_empty(self.world.as_str());
        let namesakes = identity::own_or_inherited(atlas, &self.world, options);
        let earlier = identity::identify(&namesakes, self, world, options)?;
        let mut record = match earlier {
            Some((_, record)) => ImportRecord::clone(record),
            None => ImportRecord { options: options.to_record(), ..ImportRecord::default() },
        };
        // Zones that were made with other options say nothing of what this file had.
        let mut last = match record.loaded.take() {
            Some(loaded) => loaded.zones,
            None if record.options.are_default() => record.made.clone(),
            None => Fingerprints::new(),
        };
        let has_own_labels = record.options.tags.is_empty() && record.options.plane.is_none();
        let is_untouched = |stored: &Zone, last: Option<Fingerprint>, made: &Fingerprints| {
            let as_made = made.get(stored.id()).copied().filter(|_| has_own_labels);
            [last, as_made].contains(&Some(Fingerprint::of_zone(stored)))
        };

        for zone in &self.zones {
            let (id, fingerprint) = (zone.id(), self.fingerprints[zone.id()]);
            let before = last.insert(id.clone(), fingerprint);
            if before == Some(fingerprint) {
                continue;
            }
            let is_new_in_file = before.is_none() && !record.made.contains_key(id);
            let is_free = match world.get(id.as_str()) {
                None => is_new_in_file && atlas.expired_at(self.world.as_str()).is_none(),
                Some(stored) if is_stored_already(zone, stored)? => {
                    if !is_new_in_file || namesakes.iter().all(|(_, other)| !other.made.contains_key(id)) {
                        record.made.insert(id.clone(), fingerprint);
                    }
                    continue;
                }
                Some(stored) => is_untouched(stored, before, &record.made),
            };
            if is_free {
                record.made.insert(id.clone(), fingerprint);
                transaction.put(zone.clone());
            } else if record.made.get(id) != Some(&fingerprint) {
                effects.clashes.push(self.name_of(id));
                if is_new_in_file {
                    last.remove(id);
                }
            }
        }

        for (id, before) in last.extract_if(.., |id, _| !self.kept.contains(id)) {
            let is_from_file = |stored: &&Arc<Zone>| stored.source() == options.source.as_deref();
            match world.get(id.as_str()).filter(is_from_file).filter(|_| record.made.contains_key(&id)) {
                Some(stored) if is_untouched(stored, Some(before), &record.made) => {
                    self.delete(&id, transaction, effects)?
                }
                Some(_) => effects.clashes.push(self.name_of(&id)),
                None => {}
            }
            record.made.remove(&id);
        }
        (record.source, record.location) = (options.source.clone().unwrap_or_default(), options.location.clone());
        record.loaded =
            options.location.as_ref().map(|location| LoadedFile { full_path: location.full_path, zones: last });
        self.save(earlier, record, options, transaction)
    }

    /// Puts the zones of an export. It deletes nothing, and it is not recorded: its zones stay those of their own files.
    /// A backup replaces whatever is in its way, and any other export only zones with the same `source`.
    pub fn restore(&self, is_backup: bool, transaction: &mut Transaction, effects: &mut Effects) -> Result<()> {
        let world = transaction.before().world_or_empty(self.world.as_str());
        for zone in &self.zones {
            if let Some(stored) = world.get(zone.id().as_str()) {
                if has_same_definition(zone, stored) {
                    continue;
                } else if !is_backup {
                    check_source(zone, stored)?;
                }
                effects.overwritten.push(self.name_of(zone.id()));
            }
            transaction.put(zone.clone());
        }
        Ok(())
    }

    /// Stores the file's record. Other files' records lose the zones that it has taken, and are dropped once they have none.
    fn save(
        &self,
        earlier: Option<Numbered>,
        record: ImportRecord,
        options: &ImportOptions,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let atlas = transaction.before();
        let is_inherited = identity::namesakes(atlas, &self.world, options).is_empty();
        let number = earlier.filter(|_| !is_inherited).map(|(number, _)| number);
        let world = atlas.world_or_empty(self.world.as_str());
        for (other_number, other) in atlas.imports_in(&self.world).filter(|(other, _)| Some(*other) != number) {
            // An export that is loaded at start-up has the zones of other files, which stay theirs.
            let is_still_its_own = |id: &ZoneId| {
                let source = world.get(id.as_str()).and_then(|zone| zone.source());
                other.source != record.source && source == Some(&other.source)
            };
            let is_taken = |id: &ZoneId| record.made.contains_key(id) && !is_still_its_own(id);
            if other.is_spent(world) {
                transaction.record_import(&self.world, Some(other_number), None)?;
            } else if other.made.keys().any(is_taken) {
                let mut other = ImportRecord::clone(other);
                other.made.retain(|id, _| !is_taken(id));
                transaction.record_import(&self.world, Some(other_number), Some(other))?;
            }
        }
        let is_needed = !record.made.is_empty() || record.loaded.is_some();
        transaction.record_import(&self.world, number, is_needed.then_some(record))
    }

    fn delete(&self, id: &ZoneId, transaction: &mut Transaction, effects: &mut Effects) -> Result<()> {
        effects.deleted.push(self.name_of(id));
        transaction.delete(self.world.as_str(), id.as_str())
    }

    fn name_of(&self, id: &ZoneId) -> (WorldName, ZoneId) {
        (self.world.clone(), id.clone())
    }
}

impl RecordedOptions {
    /// Whether they make the zones that loading the file at start-up does.
    fn are_default(&self) -> bool {
        let Self { prefix, tags, plane, tile_layers, walkable, point_radius, solid, not_solid } = self;
        let has_labels =
            prefix.as_ref().is_some_and(|prefix| !prefix.is_empty()) || !tags.is_empty() || plane.is_some();
        !has_labels
            && [tile_layers, solid, not_solid].iter().all(|list| list.is_empty())
            && !walkable
            && point_radius.is_none()
    }
}

/// The stored zones whose ids the objects of the file may keep.
pub fn earlier_zones<'a>(atlas: &'a Atlas, name: &WorldName, options: &ImportOptions) -> Vec<&'a Zone> {
    let world: &World = atlas.world_or_empty(name.as_str());
    if options.source.is_none() {
        return world.zones().map(Arc::as_ref).filter(|zone| zone.source().is_none()).collect();
    }
    let records = identity::likely(identity::own_or_inherited(atlas, name, options), options);
    let ids = records.into_iter().flat_map(|(_, record)| record.made.keys());
    ids.filter_map(|id| world.get(id.as_str())).map(Arc::as_ref).collect()
}

pub fn has_same_definition(zone: &Zone, stored: &Zone) -> bool {
    stored.definition_in(zone.written_to()) == zone.definition_json()
}

/// A stored zone that only lacks the file's `source` counts as the same.
fn is_stored_already(zone: &Zone, stored: &Zone) -> Result<bool> {
    if stored.source().is_some() || zone.source().is_none() {
        return Ok(has_same_definition(zone, stored));
    }
    Ok(Definition { source: None, ..zone.definition()? } == stored.definition()?)
}

/// Refuses to replace a zone that came from elsewhere.
pub fn check_source(zone: &Zone, stored: &Zone) -> Result<()> {
    if stored.source() == zone.source() || is_stored_already(zone, stored)? {
        return Ok(());
    }
    let (world, id, origin) = (zone.written_to(), zone.id(), stored.source().map_or("no file".into(), quoted));
    let detail = format!(
        "world \"{world}\" already has a zone \"{id}\", from {origin}; \
         give this file's ids a prefix, or import it into another world"
    );
    Err(Error::new(Code::ZoneExists, detail))
}

fn taken_by_namesake(zone: &Zone, other: &ImportRecord) -> Error {
    let (world, id, other) = (zone.written_to(), zone.id(), identity::describe(other));
    let detail = format!(
        "world \"{world}\" already has a zone \"{id}\", from {other}, which seems to be another file of the same name; \
         {HOW_TO_GO_ON}"
    );
    Error::new(Code::ZoneExists, detail).at("source")
}
