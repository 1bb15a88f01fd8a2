//! What a caller may ask of an import as a whole.

use super::read_options::ReadOptions;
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
    /// A name for the file. Importing again under that name also deletes the zones that the file no longer has.
    pub source: Option<String>,
    /// What is read from the file. Its `plane`, if given, is the plane of every zone.
    pub read: ReadOptions,
}

impl ImportOptions {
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
