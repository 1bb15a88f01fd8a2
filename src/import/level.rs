//! What every reader makes of a file, and the bounds on it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::figure::Figure;
use super::format::Format;
use super::ids;
use super::refusal::{Reason, excerpt, skippable};
use crate::error::Result;
use crate::geometry::Budget;
use crate::limits::{Limit, Limits, TEXT};
use crate::zone::{self, Definition};

pub type Properties = serde_json::Map<String, Value>;

pub const PROPERTY_VALUES: Limit = Limit::fixed(100_000, "values in an object's properties");
const SKIPPED: Limit = Limit::fixed(500_000, "skipped objects in a file");

/// Names, tags and shapes are repeated for each object that inherits them, so a small file can describe a great deal.
/// At this price the default budget buys a gigabyte.
const STEPS_PER_BYTE: usize = 2;

/// A file's objects, in its own order.
pub struct Level {
    pub(super) entries: Vec<Entry>,
    /// Whether the file is a list of definitions, of which one bad one refuses all, as in `POST /zones`.
    pub(super) strict: bool,
    pub(super) tile_layers: Vec<TileLayer>,
    pub(super) format: Format,
}

/// A layer of tiles in a level, whether or not it was imported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct TileLayer {
    /// Its name in the editor, by which `tile_layer` asks for it.
    pub name: String,
    /// The editor's id or node path for it. `tile_layer` takes this too, to tell layers of one name apart.
    pub source_object: String,
    /// How many of its cells hold a tile.
    pub tiles: usize,
    /// Whether some of its tiles block. Those are a zone tagged `solid`, with no option.
    pub solid: bool,
    /// Whether `tile_layer` asked for it, so that all of its tiles are a zone.
    pub imported: bool,
}

pub struct Entry {
    /// Of a skipped object, only the name and `source_object`.
    pub definition: Definition,
    /// Where an object is in its file, for when it has no name to be reported by.
    pub place: Option<String>,
    pub skipped: Option<Reason>,
}

/// An object of a level editor, in the level's coordinates.
pub struct Drawing {
    pub figure: Figure,
    pub tags: Vec<String>,
    pub properties: Properties,
}

impl Entry {
    pub fn label(&self) -> String {
        let Definition { name, source_object, .. } = &self.definition;
        let numbered = || source_object.as_ref().map(|key| format!("object {key}"));
        excerpt(&name.clone().or_else(|| self.place.clone()).or_else(numbered).unwrap_or_else(|| "an object".into()))
    }
}

/// Gathers a [`Level`], within the limits.
pub struct Collector<'a> {
    pub limits: &'a Limits,
    budget: &'a mut Budget,
    level: Level,
    skipped: usize,
}

impl<'a> Collector<'a> {
    pub fn new(limits: &'a Limits, budget: &'a mut Budget) -> Self {
        Self {
            limits,
            budget,
            level: Level { entries: Vec::new(), strict: false, tile_layers: Vec::new(), format: Format::Zones },
            skipped: 0,
        }
    }

    pub fn finish(self) -> Level {
        self.level
    }

    pub fn be_strict(&mut self) {
        self.level.strict = true;
    }

    pub fn list_tile_layer(&mut self, layer: TileLayer) -> Result<()> {
        self.hold(size_of::<TileLayer>() + layer.name.len() + layer.source_object.len())?;
        self.level.tile_layers.push(layer);
        Ok(())
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        Ok(self.budget.spend(steps)?)
    }

    /// Pays for memory that is, or is about to be, in use.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes.saturating_mul(STEPS_PER_BYTE))
    }

    /// `key` is the editor's own name for the object. Those of a prefab's or scene's objects start with its, and `/`.
    pub fn draw(&mut self, name: &str, key: Option<String>, drawing: Result<Drawing, Reason>) -> Result<()> {
        let outcome = match drawing {
            Ok(drawing) => self.define(drawing)?,
            Err(reason) => Err(reason),
        };
        self.add(name, key, None, outcome)
    }

    pub fn skip(&mut self, name: &str, key: Option<String>, reason: Reason) -> Result<()> {
        self.add(name, key, None, Err(reason))
    }

    fn define(&mut self, Drawing { figure, mut tags, properties }: Drawing) -> Result<Result<Definition, Reason>> {
        tags.retain(|tag| !tag.is_empty());
        let properties = Value::Object(properties).to_string();
        self.hold(figure.point_count() * 24 + properties.len() + tags.iter().map(|tag| 24 + tag.len()).sum::<usize>())?;
        if let Some(fault) = figure.fault() {
            return Ok(Err(fault.into()));
        }
        let properties = skippable(zone::Properties::parse(&properties, None))?;
        Ok(properties.map(|properties| Definition { shape: figure.into(), tags, properties, ..Definition::default() }))
    }

    /// Adds an object under its name and key, unless its definition has its own.
    pub fn add(
        &mut self,
        name: &str,
        key: Option<String>,
        place: Option<String>,
        outcome: Result<Definition, Reason>,
    ) -> Result<()> {
        let (mut definition, skipped) = match outcome {
            Ok(definition) => (definition, None),
            Err(reason) => (Definition::default(), Some(reason)),
        };
        let texts = [Some(name), key.as_deref(), skipped.as_deref()];
        self.hold(size_of::<Entry>() + texts.into_iter().flatten().map(str::len).sum::<usize>())?;
        self.skipped += usize::from(skipped.is_some());
        for (limit, count) in
            [(SKIPPED, self.skipped), (self.limits.zones, self.level.entries.len() + 1 - self.skipped)]
        {
            if count > limit.max {
                return Err(limit.exceeded());
            }
        }
        definition.name = definition.name.or_else(|| Some(name.to_owned()).filter(|name| !name.is_empty()));
        // A character is at most four bytes.
        let key = key.map(|key| if key.len() > TEXT.max { ids::shortened(key, TEXT.max / 4) } else { key });
        definition.source_object = definition.source_object.or(key);
        self.level.entries.push(Entry { definition, place, skipped });
        Ok(())
    }
}
