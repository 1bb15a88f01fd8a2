//! A file's zones, named and compiled ahead of the transaction that stores them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::encoding::to_hex;
use super::format::Format;
use super::ids;
use super::incoming::{self, Effects, Incoming};
use super::level::{Entry, Level, TileLayer};
use super::options::ImportOptions;
use super::refusal::{invalid_file, skippable};
use super::report::{ImportOutcome, ImportReport, ImportedZone, Skipped};
use super::worlds::{Restorer, WorldEntry};
use crate::atlas::{Atlas, Fingerprint, Fingerprints, Transaction, ZoneCompiler};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::zone::{Definitions, WorldName, Zone, ZoneId};

const PLAN_BYTES: usize = 16;
const REASONS_IN_A_REFUSAL: usize = 5;

/// The steps of work in matching one zone to its object in the file.
const STEPS_PER_ID: usize = 256;

/// An import that is ready to be made, on the atlas that it was prepared with or on a later one.
pub struct Batch {
    /// In the order of the file.
    pub zones: Vec<Zone>,
    pub skipped: Vec<Skipped>,
    pub tile_layers: Vec<TileLayer>,
    pub format: Format,
    pub warnings: Vec<String>,
    pub candidates: Vec<String>,
    options: ImportOptions,
    by_world: BTreeMap<WorldName, Incoming>,
    /// Present if the file is an export.
    export: Option<ExportedWorlds>,
}

struct ExportedWorlds {
    entries: Vec<WorldEntry>,
    /// Whether its zones go back to the worlds and ids that they had.
    is_backup: bool,
}

impl Batch {
    /// Objects keep the ids that they have in `atlas`. The zones of a dry run all count against the budget.
    pub fn prepare(
        Level { mut entries, strict, tile_layers, warnings, candidates, format, worlds, .. }: Level,
        options: &ImportOptions,
        atlas: &Atlas,
        is_dry_run: bool,
        budget: &mut Budget,
    ) -> Result<Self> {
        options.check(atlas.limits())?;
        let mut options = options.clone();
        options.keep_remembered_layers_among(&tile_layers);
        let export = worlds.map(|worlds| ExportedWorlds::new(worlds, &entries, &options)).transpose()?;
        // The zones of an export keep the sources that they have. Only a server that loads one needs to know it again.
        let source = if export.is_some() { options.source.take() } else { None };
        let by_world = assign_ids(&mut entries, &options, atlas, budget)?;
        if options.at_start_up {
            options.source = options.source.or(source);
        }

        // An empty list of definitions is no mistake, but a level with no zone is.
        let may_be_empty = entries.is_empty() && (strict || export.is_some());
        let (zones, skipped) = (Vec::new(), Vec::new());
        let mut batch = Self { zones, skipped, tile_layers, warnings, candidates, format, options, by_world, export };
        batch.compile(entries, strict, atlas, is_dry_run, budget)?;
        if batch.zones.is_empty() && !may_be_empty {
            return Err(batch.no_zone());
        }
        for zone in &batch.zones {
            let Some(incoming) = batch.by_world.get_mut(zone.written_to()) else { continue };
            incoming.zones.push(zone.clone());
            if batch.options.source.is_some() {
                incoming.fingerprints.insert(zone.id().clone(), Fingerprint::of_zone(zone));
            }
        }
        Ok(batch)
    }

    /// With `strict`, one bad definition refuses the file. Otherwise its object is skipped.
    fn compile(
        &mut self,
        entries: Vec<Entry>,
        strict: bool,
        atlas: &Atlas,
        is_dry_run: bool,
        budget: &mut Budget,
    ) -> Result<()> {
        let mut compiler = if is_dry_run { ZoneCompiler::for_dry_run(atlas) } else { ZoneCompiler::new(atlas, budget) };
        // What the transaction is sure to refuse, unless another write changes the atlas first.
        let mut conflict = Ok(());
        let (count, mut vertices) = (entries.len(), 0);
        for (index, entry) in entries.into_iter().enumerate() {
            let (name, source_object) = (entry.label(), entry.definition.source_object.clone());
            let decoration = entry.traits.is_decoration;
            let outcome = match entry.skipped {
                Some(reason) => Err(reason),
                None if strict => {
                    let blame = |error| if count > 1 { Definitions::blame(index, error) } else { error };
                    Ok(compiler.add(entry.definition, budget).map_err(blame)?)
                }
                None => skippable(compiler.add(entry.definition, budget))
                    .map_err(|error| Error { detail: format!("{}: {error}", quoted(&name)), ..error })?,
            };
            match outcome {
                Ok(zone) => {
                    vertices += zone.vertex_count();
                    atlas.limits().total_vertices.check(vertices)?;
                    conflict = conflict.and_then(|()| self.check_early(&zone, atlas));
                }
                Err(reason) => self.skipped.push(Skipped { name, reason, source_object, decoration }),
            }
        }
        if compiler.is_large() {
            conflict?;
        }
        self.zones = compiler.finish()?;
        Ok(())
    }

    fn check_early(&self, zone: &Zone, atlas: &Atlas) -> Result<()> {
        let Some(stored) = atlas.get(zone.written_to().as_str(), zone.id().as_str()) else { return Ok(()) };
        let is_from_a_file = || atlas.imports_in(zone.written_to()).any(|(_, file)| file.made.contains_key(zone.id()));
        if stored.source() == zone.source() || self.export.is_some() || self.options.at_start_up || is_from_a_file() {
            return Ok(());
        }
        incoming::check_source(zone, stored)
    }

    /// Makes the import. The `ttl` of an export's worlds counts from `now`; without that they never expire.
    pub fn make_in(&self, transaction: &mut Transaction, now: Option<SystemTime>) -> Result<Effects> {
        transaction.allow_missing_parts();
        let mut effects = Effects::default();
        match &self.export {
            Some(export) => self.restore(export, transaction, now, &mut effects)?,
            None if self.options.at_start_up => {
                self.by_world
                    .values()
                    .try_for_each(|incoming| incoming.load(&self.options, transaction, &mut effects))?;
            }
            None => self
                .by_world
                .values()
                .try_for_each(|incoming| incoming.import(&self.options, transaction, &mut effects))?,
        }
        Ok(effects)
    }

    fn restore(
        &self,
        ExportedWorlds { entries, is_backup }: &ExportedWorlds,
        transaction: &mut Transaction,
        now: Option<SystemTime>,
        effects: &mut Effects,
    ) -> Result<()> {
        let before = transaction.before();
        let names = || entries.iter().map(|entry| &entry.name).chain(self.by_world.keys());
        let is_new =
            |name: &WorldName| before.world(name.as_str()).is_none() && before.imports_in(name).next().is_none();
        // A start must not bring back the matches that have ended since the one before.
        let restores_worlds = !self.options.at_start_up || names().all(is_new);
        if *is_backup && restores_worlds {
            let expired: HashSet<_> = names().filter(|name| before.expired_at(name.as_str()).is_some()).collect();
            expired.into_iter().try_for_each(|name| transaction.delete_world(name.as_str()))?;
        }

        let copies: HashSet<_> = entries.iter().filter(|it| it.copy_of.is_some()).map(|it| &it.name).collect();
        for incoming in self.by_world.values().filter(|incoming| !copies.contains(&incoming.world)) {
            if self.options.at_start_up {
                incoming.load(&self.options, transaction, effects)?;
            } else {
                incoming.restore(*is_backup, transaction, effects)?;
            }
        }
        let mut restorer = Restorer::new(entries, &self.zones, *is_backup, now, before.limits());
        for entry in entries.iter().filter(|_| restores_worlds) {
            effects.copies_made += usize::from(restorer.restore_copy(entry, transaction, effects)?);
            if let Some(incoming) = self.by_world.get(&entry.name).filter(|_| entry.copy_of.is_some()) {
                incoming.restore(*is_backup, transaction, effects)?;
            }
            restorer.restore_details(entry, transaction)?;
        }
        Ok(())
    }

    /// A fingerprint of what an import with these `effects` does to `before`: the zones that it writes, and the
    /// revisions that it replaces or deletes. Writes to other zones leave it the same.
    pub fn plan(&self, effects: &Effects, before: &Atlas) -> String {
        let mut digest = Sha256::new();
        let revision = |world: &WorldName, id: &ZoneId| before.get(world.as_str(), id.as_str()).map(|it| it.revision());
        for zone in &self.zones {
            digest.update(format!("put {:?}\n", revision(zone.written_to(), zone.id())));
            digest.update(zone.definition_json());
        }
        for (world, id) in effects.deleted.iter().chain(&effects.mended) {
            digest.update(format!("also {world} {id} {:?}\n", revision(world, id)));
        }
        digest.update(format!("copies {}", effects.copies_made));
        to_hex(&digest.finalize()[..PLAN_BYTES])
    }

    /// What the import did to each zone, given the atlases before and after it: those of the file, then the deleted.
    pub fn outcomes(&self, effects: &Effects, before: &Atlas, after: &Atlas) -> Vec<ImportedZone> {
        let in_file = self.zones.iter().map(|zone| (zone.written_to(), zone.id()));
        let others = effects.mended.iter().chain(&effects.deleted).map(|(world, id)| (world, id));
        let outcome_of = |(world, id): (&WorldName, &ZoneId)| {
            let outcome = match [before, after].map(|atlas| atlas.get(world.as_str(), id.as_str())) {
                [None, Some(_)] => ImportOutcome::Created,
                [Some(_), None] => ImportOutcome::Deleted,
                [Some(old), Some(new)] if !Arc::ptr_eq(old, new) => ImportOutcome::Changed,
                _ => ImportOutcome::Unchanged,
            };
            ImportedZone { world: world.clone(), id: id.clone(), outcome }
        };
        in_file.chain(others).map(outcome_of).collect()
    }

    pub(super) fn into_report(self, effects: Effects, before: &Atlas, after: &Atlas) -> ImportReport {
        ImportReport {
            zones: self.outcomes(&effects, before, after),
            overwritten: effects.overwritten,
            skipped: self.skipped,
            tile_layers: self.tile_layers,
            warnings: [self.warnings, effects.warnings].concat(),
            candidates: self.candidates,
        }
    }

    fn no_zone(&self) -> Error {
        let mut detail = String::from("the file has no zone");
        if let Some(warning) = self.warnings.first() {
            detail += &format!("; {warning}");
        }
        for Skipped { name, reason, .. } in self.skipped.iter().take(REASONS_IN_A_REFUSAL) {
            detail += &format!("; {} was skipped: {reason}", quoted(name));
        }
        if let Some(more @ 1..) = self.skipped.len().checked_sub(REASONS_IN_A_REFUSAL) {
            detail += &format!("; and {more} more were skipped");
        }
        invalid_file(detail)
    }
}

impl ExportedWorlds {
    /// Applies `options` to what an export says of its worlds.
    fn new(mut entries: Vec<WorldEntry>, zones: &[Entry], options: &ImportOptions) -> Result<Self> {
        let mut is_backup = options.prefix.is_empty();
        if let Some(target) = &options.world {
            if let Some(copy) = entries.iter().find(|entry| entry.sources().next().is_some()) {
                let detail =
                    format!("the export has several worlds, such as \"{}\"; import it without world", copy.name);
                return Err(Error::invalid("world", detail));
            }
            entries.retain(|entry| entry.name == *target);
            is_backup &= zones.iter().all(|zone| zone.definition.world.as_ref().is_none_or(|world| world == target));
        }
        if !options.prefix.is_empty() {
            for entry in &mut entries {
                entry.imports.clear();
                for id in entry.without.iter_mut().chain(entry.shares.values_mut().flatten()) {
                    *id = ZoneId::parse(&format!("{}{id}", options.prefix))?;
                }
            }
        }
        Ok(Self { entries, is_backup })
    }
}

/// Applies `options` to every entry, and gives each its id. The result has no zones yet.
fn assign_ids(
    entries: &mut [Entry],
    options: &ImportOptions,
    atlas: &Atlas,
    budget: &mut Budget,
) -> Result<BTreeMap<WorldName, Incoming>> {
    let mut worlds: BTreeMap<WorldName, Vec<&mut Entry>> = BTreeMap::new();
    if entries.is_empty() && options.source.is_some() {
        worlds.insert(options.world.clone().unwrap_or_default(), Vec::new());
    }
    for entry in entries {
        worlds.entry(options.apply(&mut entry.definition, budget)?).or_default().push(entry);
    }
    let mut by_world = BTreeMap::new();
    for (world, mut entries) in worlds {
        let earlier = incoming::earlier_zones(atlas, &world, options);
        budget.spend((earlier.len() + entries.len()) * STEPS_PER_ID)?;
        let mut kept = ids::assign(&mut entries, &options.prefix, &earlier)?;
        // An object that turns out to have no area is skipped too, and keeps its zone in the same way.
        kept.extend(entries.iter().filter_map(|entry| entry.definition.id.clone()));
        by_world.insert(world.clone(), Incoming { world, zones: Vec::new(), fingerprints: Fingerprints::new(), kept });
    }
    Ok(by_world)
}
