//! A file's zones, named and compiled, and the rules for what they replace and delete.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::format::Format;
use super::ids;
use super::level::{Entry, Level, TileLayer};
use super::options::ImportOptions;
use super::refusal::{invalid_file, skippable};
use super::report::{ImportOutcome, ImportReport, ImportedZone, Skipped};
use crate::atlas::{Atlas, Transaction, ZoneCompiler};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::input::quoted;
use crate::zone::{Definition, Definitions, WorldName, Zone, ZoneId};

const PLAN_BYTES: usize = 16;
const REASONS_IN_A_REFUSAL: usize = 5;

/// The steps of work in matching one zone to its object in the file.
const STEPS_PER_ID: usize = 256;

/// An import that is ready to be made, on the atlas that it was prepared with or on a later one.
pub struct Batch {
    pub zones: Vec<Zone>,
    pub skipped: Vec<Skipped>,
    pub tile_layers: Vec<TileLayer>,
    pub format: Format,
    pub warnings: Vec<String>,
    source: Option<String>,
    /// In each world that the file has zones for, the ids that it still has or has skipped.
    kept: BTreeMap<WorldName, HashSet<ZoneId>>,
}

impl Batch {
    /// Objects keep the ids that they have in `atlas`. The zones of a dry run all count against the budget.
    pub fn prepare(
        Level { mut entries, strict, tile_layers, warnings, format }: Level,
        options: &ImportOptions,
        atlas: &Atlas,
        is_dry_run: bool,
        budget: &mut Budget,
    ) -> Result<Self> {
        let kept = assign_ids(&mut entries, options, atlas, budget)?;
        let mut batch = Self {
            zones: Vec::new(),
            skipped: Vec::new(),
            tile_layers,
            warnings,
            format,
            source: options.source.clone(),
            kept,
        };
        let mut compiler = if is_dry_run { ZoneCompiler::for_dry_run(atlas) } else { ZoneCompiler::new(atlas, budget) };
        // What the transaction would refuse, unless another write changes the atlas first.
        let mut conflict = Ok(());
        let (count, mut vertices) = (entries.len(), 0);
        for (index, entry) in entries.into_iter().enumerate() {
            let (name, source_object) = (entry.label(), entry.definition.source_object.clone());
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
                    conflict = conflict.and_then(|()| needs_writing(&zone, atlas).map(drop));
                }
                Err(reason) => batch.skipped.push(Skipped { name, reason, source_object }),
            }
        }
        if compiler.is_large() {
            conflict?;
        }
        batch.zones = compiler.finish()?;
        // An empty list of definitions is the export of an empty world. A level with no zone is a mistake.
        let is_empty_list = strict && count == 0;
        if batch.zones.is_empty() && !is_empty_list { Err(batch.no_zone()) } else { Ok(batch) }
    }

    /// Puts the file's zones, and deletes those that an earlier version of it had.
    pub fn make_in(&self, transaction: &mut Transaction) -> Result<()> {
        transaction.allow_missing_parts();
        let atlas = transaction.before();
        for (world, zone) in self.stale(atlas) {
            transaction.delete(world.as_str(), zone.id().as_str())?;
        }
        for zone in &self.zones {
            if needs_writing(zone, atlas)? {
                transaction.put(zone.clone());
            }
        }
        Ok(())
    }

    /// A fingerprint of what importing into `atlas` would do: the zones that it writes, and the revisions that it
    /// replaces or deletes. Writes to other zones leave it the same.
    pub fn plan(&self, atlas: &Atlas) -> String {
        let mut digest = Sha256::new();
        for zone in &self.zones {
            let stored = atlas.get(zone.written_to().as_str(), zone.id().as_str()).map(|stored| stored.revision());
            digest.update(format!("put {} {} {stored:?}\n", zone.written_to(), zone.id()));
            digest.update(zone.definition_json());
        }
        for (world, zone) in self.stale(atlas) {
            digest.update(format!("delete {world} {} {}\n", zone.id(), zone.revision()));
        }
        digest.finalize().iter().take(PLAN_BYTES).map(|byte| format!("{byte:02x}")).collect()
    }

    /// What the import did to each zone, given the atlases before and after it: those of the file, then the deleted.
    pub fn outcomes(&self, before: &Atlas, after: &Atlas) -> Vec<ImportedZone> {
        let in_file = self.zones.iter().map(|zone| {
            let (world, id) = (zone.written_to(), zone.id());
            let outcome = match [before, after].map(|atlas| atlas.get(world.as_str(), id.as_str())) {
                [None, _] => ImportOutcome::Created,
                [Some(old), Some(new)] if Arc::ptr_eq(old, new) => ImportOutcome::Unchanged,
                _ => ImportOutcome::Changed,
            };
            ImportedZone { world: world.clone(), id: id.clone(), outcome }
        });
        let deleted = self.stale(before).map(|(world, zone)| ImportedZone {
            world: world.clone(),
            id: zone.id().clone(),
            outcome: ImportOutcome::Deleted,
        });
        in_file.chain(deleted).collect()
    }

    pub(super) fn into_report(self, before: &Atlas, after: &Atlas) -> ImportReport {
        let zones = self.outcomes(before, after);
        ImportReport { zones, skipped: self.skipped, tile_layers: self.tile_layers, warnings: self.warnings }
    }

    /// The zones that came from this source, and that the file no longer has.
    fn stale<'a>(&'a self, atlas: &'a Atlas) -> impl Iterator<Item = (&'a WorldName, &'a Zone)> {
        let worlds = self.kept.iter().filter(|_| self.source.is_some());
        worlds.flat_map(move |(world, kept)| {
            let earlier = from_source(atlas, world, self.source.as_deref());
            earlier.filter(|zone| !kept.contains(zone.id())).map(move |zone| (world, zone))
        })
    }

    fn no_zone(&self) -> Error {
        let mut detail = String::from("the file has no zone");
        for Skipped { name, reason, .. } in self.skipped.iter().take(REASONS_IN_A_REFUSAL) {
            detail += &format!("; {} was skipped: {reason}", quoted(name));
        }
        if let Some(more @ 1..) = self.skipped.len().checked_sub(REASONS_IN_A_REFUSAL) {
            detail += &format!("; and {more} more were skipped");
        }
        invalid_file(detail)
    }
}

/// Applies `options` to every entry, and gives each its id. Returns the ids that each world keeps.
fn assign_ids(
    entries: &mut [Entry],
    options: &ImportOptions,
    atlas: &Atlas,
    budget: &mut Budget,
) -> Result<BTreeMap<WorldName, HashSet<ZoneId>>> {
    options.check(atlas.limits())?;
    let mut worlds: BTreeMap<WorldName, Vec<&mut Entry>> = BTreeMap::new();
    if entries.is_empty() {
        worlds.insert(options.world.clone().unwrap_or_default(), Vec::new());
    }
    for entry in entries {
        worlds.entry(options.apply(&mut entry.definition, budget)?).or_default().push(entry);
    }
    let mut kept = BTreeMap::new();
    for (world, mut entries) in worlds {
        let same_source: Vec<&Zone> = from_source(atlas, &world, options.source.as_deref()).collect();
        budget.spend((same_source.len() + entries.len()) * STEPS_PER_ID)?;
        let mut ids = ids::assign(&mut entries, &options.prefix, &same_source)?;
        // An object that turns out to have no area is skipped too, and keeps its zone in the same way.
        ids.extend(entries.iter().filter_map(|entry| entry.definition.id.clone()));
        kept.insert(world, ids);
    }
    Ok(kept)
}

fn from_source<'a>(
    atlas: &'a Atlas,
    world: &WorldName,
    source: Option<&'a str>,
) -> impl Iterator<Item = &'a Zone> + use<'a> {
    atlas.world_or_empty(world.as_str()).zones().map(Arc::as_ref).filter(move |zone| zone.source() == source)
}

/// Whether `zone` is to be put in `atlas`, or an error if a zone from elsewhere has its id.
fn needs_writing(zone: &Zone, atlas: &Atlas) -> Result<bool> {
    let (world, id) = (zone.written_to(), zone.id());
    let Some(stored) = atlas.get(world.as_str(), id.as_str()).filter(|stored| stored.source() != zone.source()) else {
        return Ok(true);
    };
    // An export, imported under its own name into the atlas that it came from, is no conflict.
    let sourceless = |zone: &Zone| zone.definition().map(|own| Definition { source: None, ..own });
    if stored.source().is_none() && sourceless(zone)? == sourceless(stored)? {
        return Ok(false);
    }
    let origin = stored.source().map_or("no file".into(), quoted);
    let detail = format!(
        "world \"{world}\" already has a zone \"{id}\", from {origin}; \
         give this file's ids a prefix, or import it into another world"
    );
    Err(Error::new(Code::ZoneExists, detail))
}
