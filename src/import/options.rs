//! What a caller may ask of an import as a whole.

use std::time::SystemTime;

use super::identity;
use super::level::TileLayer;
use super::read_options::ReadOptions;
use crate::atlas::{Atlas, FileLocation, RecordedOptions};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::limits::{Limits, TEXT};
use crate::zone::{Definition, WorldName, ZoneId};

/// Half of an id, which leaves room for a name.
const MAX_PREFIX: usize = 64;

/// How a file is imported. The default takes its zones as they are.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Where every zone goes. By default a zone goes to the world that it names, or to `default`.
    pub world: Option<WorldName>,
    /// Added to every zone.
    pub tags: Vec<String>,
    /// Starts every id.
    pub prefix: String,
    /// A name for the file. Importing again under that name also deletes the zones that it made and no longer has.
    /// An export ignores it.
    pub source: Option<String>,
    /// Says that it is the file that was imported under `source` before, however little the two have in common.
    pub same_file: bool,
    /// Uses only the options in `read`. By default, a file keeps the `walkable`, tile layers, `solid` and `not_solid` of its
    /// last import.
    pub forget_options: bool,
    /// The time from which the `ttl` of an export's worlds counts. Without it, they never expire.
    pub now: Option<SystemTime>,
    /// What is read from the file. Its `plane`, if given, is the plane of every zone.
    pub read: ReadOptions,
    /// Where the file is, which tells it from others of its name.
    pub(crate) location: Option<FileLocation>,
    /// Applies only what has changed in the file since it was last loaded in this way. It needs `source` and `location`.
    pub(crate) at_start_up: bool,
}

impl ImportOptions {
    /// The options of the last import of what seems to be this file. For an upload, the prefix may be another.
    pub(crate) fn earlier<'a>(&self, atlas: &'a Atlas) -> Option<&'a RecordedOptions> {
        let namesakes = identity::own_or_inherited(atlas, &self.world.clone().unwrap_or_default(), self);
        let with_any_prefix = namesakes.last().copied().filter(|_| self.location.is_none());
        let likeliest =
            identity::likely(namesakes, self).pop().filter(|(_, it)| identity::has_no_other_place(it, self));
        likeliest.or(with_any_prefix).map(|(_, record)| &record.options)
    }

    /// Adds what is to be kept of the options that [`Self::earlier`] gave.
    pub(crate) fn remembering(mut self, earlier: Option<&RecordedOptions>) -> Self {
        let is_same_file =
            |earlier: &&RecordedOptions| self.same_file || earlier.prefix.as_ref().is_none_or(|it| *it == self.prefix);
        if let Some(earlier) = earlier.filter(is_same_file).filter(|_| !self.forget_options) {
            self.read.remember(earlier);
        }
        self
    }

    pub(super) fn keep_remembered_layers_among(&mut self, layers: &[TileLayer]) {
        self.read.remembered_layers.retain(|name| layers.iter().any(|layer| layer.is_named(name)));
    }

    pub(super) fn to_record(&self) -> RecordedOptions {
        RecordedOptions {
            prefix: Some(self.prefix.clone()),
            tags: self.tags.clone(),
            plane: self.read.plane,
            tile_layers: self.read.wanted_layers().filter(|name| !name.is_empty()).cloned().collect(),
            walkable: self.read.walkable,
            point_radius: self.read.point_radius,
            solid: self.read.solid.clone(),
            not_solid: self.read.not_solid.clone(),
        }
    }

    pub(super) fn check(&self, limits: &Limits) -> Result<()> {
        let prefix = &self.prefix;
        if prefix.chars().count() > MAX_PREFIX || ZoneId::parse(&format!("{prefix}0")).is_err() {
            let detail = format!("prefix is {}; use up to {MAX_PREFIX} letters, digits or _ - . :", quoted(prefix));
            return Err(Error::invalid("prefix", detail));
        }
        TEXT.check(self.source.as_ref().map_or(0, String::len)).map_err(|error| error.at("source"))?;
        limits.tags.check(self.tags.len()).map_err(|error| error.at("tag"))
    }

    /// Returns the definition's world. One that names its own source, as an exported one does, keeps that.
    pub(super) fn apply(&self, definition: &mut Definition, budget: &mut Budget) -> Result<WorldName> {
        let bytes = self.tags.iter().chain(&self.source).map(|text| size_of::<String>() + text.len()).sum();
        budget.allocate(bytes)?;
        budget.spend(2 * bytes)?;
        definition.tags.extend_from_slice(&self.tags);
        definition.plane = self.read.plane.or(definition.plane);
        definition.source = definition.source.take().or_else(|| self.source.clone());
        definition.world = self.world.clone().or(definition.world.take());
        Ok(definition.world.clone().unwrap_or_default())
    }
}
