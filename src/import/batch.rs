//! A file's zones, named and compiled, and the rules for what they replace and delete.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::ids;
use super::level::{Entry, Level, TileLayer};
use super::refusal::{invalid_file, skippable};
use crate::error::{Code, Error, Result};
use crate::geometry::Budget;
use crate::input::quoted;
use crate::limits::{Limits, TEXT};
use crate::zone::{Definition, Definitions, Plane, WorldName, Zone, ZoneId};

/// Half of an id, which leaves room for a name.
const MAX_PREFIX: usize = 64;
const REASONS_IN_A_REFUSAL: usize = 5;

/// What is applied to every zone of a file.
#[derive(Clone, Default)]
pub struct Options {
    pub world: Option<WorldName>,
    pub tags: Vec<String>,
    pub plane: Option<Plane>,
    pub prefix: String,
    pub source: Option<String>,
}

/// Something in a file that looks like a zone, and was not imported.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Skipped {
    pub name: String,
    pub reason: String,
    /// The editor's id or node path for the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    source_object: Option<String>,
}

pub struct Batch {
    pub zones: Vec<Zone>,
    pub skipped: Vec<Skipped>,
    pub tile_layers: Vec<TileLayer>,
    source: Option<String>,
    /// In each world that the file has zones for, the ids that it still has or has skipped.
    kept: BTreeMap<WorldName, HashSet<ZoneId>>,
}

impl Batch {
    /// `stored` gives the zones that a world has now, so that objects keep their ids.
    pub fn prepare<'a, Zones: Iterator<Item = &'a Zone>>(
        Level { mut entries, strict, tile_layers }: Level,
        options: Options,
        stored: impl Fn(&WorldName) -> Zones,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Result<Self> {
        options.check(limits)?;
        let mut worlds: BTreeMap<WorldName, Vec<&mut Entry>> = BTreeMap::new();
        for entry in &mut entries {
            worlds.entry(options.apply(&mut entry.definition, budget)?).or_default().push(entry);
        }
        let mut kept = BTreeMap::new();
        for (world, mut entries) in worlds {
            let same_source: Vec<&Zone> =
                stored(&world).filter(|zone| zone.source() == options.source.as_deref()).collect();
            budget.spend((same_source.len() + entries.len()) * 256)?;
            let mut ids = ids::assign(&mut entries, &options.prefix, &same_source)?;
            // An object that turns out to have no area is skipped too, and keeps its zone in the same way.
            ids.extend(entries.iter().filter_map(|entry| entry.definition.id.clone()));
            kept.insert(world, ids);
        }

        let mut batch = Self { zones: Vec::new(), skipped: Vec::new(), tile_layers, source: options.source, kept };
        let (mut vertices, many) = (0, entries.len() > 1);
        for (index, entry) in entries.into_iter().enumerate() {
            let (name, source_object) = (entry.label(), entry.definition.source_object.clone());
            let compile = || Zone::compile(entry.definition, limits, budget);
            let outcome = match entry.skipped {
                Some(reason) => Err(reason),
                None if strict && many => Ok({ compile }().map_err(|error| Definitions::blame(index, error))?),
                None if strict => Ok({ compile }()?),
                None => skippable({ compile }())
                    .map_err(|error| Error { detail: format!("{}: {error}", quoted(&name)), ..error })?,
            };
            match outcome {
                Ok(zone) => {
                    vertices += zone.vertex_count();
                    limits.total_vertices.check(vertices)?;
                    batch.zones.push(zone);
                }
                Err(reason) => batch.skipped.push(Skipped { name, reason, source_object }),
            }
        }
        if batch.zones.is_empty() { Err(batch.no_zone()) } else { Ok(batch) }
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

    /// Whether `zone` is to be put where `stored` is, or a 409 if that came from elsewhere.
    pub fn replaces(zone: &Zone, stored: &Zone) -> Result<bool> {
        if zone.source() == stored.source() {
            return Ok(true);
        }
        // An export, imported under its own name into the server that it came from, is no conflict.
        let sourceless = |zone: &Zone| {
            Definition::from_json(zone.definition_json(), None).map(|own| Definition { source: None, ..own })
        };
        if stored.source().is_none() && sourceless(zone)? == sourceless(stored)? {
            return Ok(false);
        }
        let origin = stored.source().map_or("no file".into(), quoted);
        let (id, world) = (zone.id(), zone.world());
        let detail = format!(
            "world \"{world}\" already has a zone \"{id}\", from {origin}; \
             give this file's ids a prefix, or import it into another world"
        );
        Err(Error::new(Code::ZoneExists, detail))
    }

    /// The zones that came from this source, and that the file no longer has.
    pub fn stale<'a, Zones: Iterator<Item = &'a Zone>>(&self, stored: impl Fn(&WorldName) -> Zones) -> Vec<&'a Zone> {
        let Some(source) = self.source.as_deref() else { return Vec::new() };
        let in_world = |(world, kept): (_, &HashSet<ZoneId>)| -> Vec<&Zone> {
            stored(world).filter(|zone| zone.source() == Some(source) && !kept.contains(zone.id())).collect()
        };
        self.kept.iter().flat_map(in_world).collect()
    }
}

impl Options {
    fn check(&self, limits: &Limits) -> Result<()> {
        let prefix = &self.prefix;
        if prefix.chars().count() > MAX_PREFIX || ZoneId::parse(&format!("{prefix}0")).is_err() {
            let detail = format!("prefix is {}; use up to {MAX_PREFIX} letters, digits or _ - . :", quoted(prefix));
            return Err(Error::invalid("prefix", detail));
        }
        TEXT.check(self.source.as_ref().map_or(0, String::len)).map_err(|error| error.at("source"))?;
        limits.tags.check(self.tags.len()).map_err(|error| error.at("tag"))
    }

    /// Returns the definition's world. One that names its own source, as an exported one does, keeps that.
    fn apply(&self, definition: &mut Definition, budget: &mut Budget) -> Result<WorldName> {
        budget.spend(2 * self.tags.iter().chain(&self.source).map(|text| 24 + text.len()).sum::<usize>())?;
        definition.tags.extend_from_slice(&self.tags);
        definition.plane = self.plane.or(definition.plane);
        definition.source = definition.source.take().or_else(|| self.source.clone());
        definition.world = self.world.clone().or(definition.world.take());
        Ok(definition.world.clone().unwrap_or_default())
    }
}
