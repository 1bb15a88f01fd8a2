//! What every reader makes of a file.

use serde::{Deserialize, Serialize};

use super::format::Format;
use super::refusal::{Reason, excerpt};
use super::worlds::WorldEntry;
use crate::zone::Definition;

/// A file's objects, in its own order, read and not yet stored.
pub struct Level {
    pub(super) format: Format,
    pub(super) entries: Vec<Entry>,
    /// Whether the file is a list of definitions, of which one bad one refuses all, as in `POST /zones`.
    pub(super) strict: bool,
    pub(super) tile_layers: Vec<TileLayer>,
    /// Where the zones are not exactly what the game has.
    pub(super) warnings: Vec<String>,
    /// The marks in the file that `solid` and `not_solid` could name.
    pub(super) candidates: Vec<String>,
    /// Whether the command line has read it already, and sent its zones.
    pub(super) is_resolved: bool,
    /// Present if the file is an export.
    pub(super) worlds: Option<Vec<WorldEntry>>,
}

/// A layer of tiles in a level, whether or not it was imported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct TileLayer {
    /// Its name in the editor, by which `tile_layer` asks for it.
    pub name: String,
    /// The editor's id or node path for it. `tile_layer` takes this too, to tell layers of one name apart.
    pub source_object: String,
    /// How many of its cells hold a tile.
    pub tiles: usize,
    /// Whether some of its tiles block. Those are always imported as a zone.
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
    pub traits: Traits,
}

/// What the naming of zones and the report need to know of an object, beyond its definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Traits {
    /// If another object has the same name, this one takes the suffix and the other keeps the plain id. It is set for
    /// tiles, points, lines, links, composites, obstacles, capsules, and convex, concave and CSG shapes, so that a tile
    /// layer called `Pond` does not change the id of the polygon called `Pond`.
    pub gives_way: bool,
    pub walkable: Option<WalkablePart>,
    /// It is skipped because it only draws something.
    pub is_decoration: bool,
}

/// An object's part in the zone `walkable`, whose steps can be written only once the others have their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WalkablePart {
    Ground,
    Obstacle,
    /// The composed zone itself, which leaves out whatever is tagged `solid`.
    Whole,
    /// The same in 3D, where floors and roofs are solid too, so it leaves out only the obstacles that are marked.
    Whole3d,
}

impl Level {
    pub(super) fn new(format: Format) -> Self {
        Self {
            format,
            entries: Vec::new(),
            strict: false,
            tile_layers: Vec::new(),
            warnings: Vec::new(),
            candidates: Vec::new(),
            is_resolved: false,
            worlds: None,
        }
    }
}

impl TileLayer {
    /// Whether a value of `tile_layer` stands for this layer.
    pub(super) fn is_named(&self, wanted: &str) -> bool {
        wanted == "*" || (wanted == self.name && !wanted.is_empty()) || wanted == self.source_object
    }
}

impl Entry {
    pub fn label(&self) -> String {
        let Definition { name, source_object, .. } = &self.definition;
        let numbered = || source_object.as_ref().map(|key| format!("object {key}"));
        excerpt(&name.clone().or_else(|| self.place.clone()).or_else(numbered).unwrap_or_else(|| "an object".into()))
    }

    /// Leaves out an object that was read.
    pub fn skip(&mut self, reason: Reason) {
        let Definition { name, source_object, .. } = std::mem::take(&mut self.definition);
        self.definition = Definition { name, source_object, ..Definition::default() };
        self.skipped = Some(reason);
    }
}
