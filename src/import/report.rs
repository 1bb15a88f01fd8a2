//! What an import says of what it did.

use serde::Serialize;

use super::level::TileLayer;
use crate::zone::{WorldName, ZoneId};

/// What an import did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportReport {
    /// Every zone of the file, in its order, and then the zones that an earlier version of it had.
    pub zones: Vec<ImportedZone>,
    /// The zones that it replaced, and that something else had changed, each with its world.
    pub overwritten: Vec<(WorldName, ZoneId)>,
    /// The objects that became no zone, each with the reason.
    pub skipped: Vec<Skipped>,
    /// Every tile layer of the file, imported or not.
    pub tile_layers: Vec<TileLayer>,
    /// Where the zones are not exactly what the game has.
    pub warnings: Vec<String>,
    /// The marks in the file that `solid` and `not_solid` could name, the likeliest first.
    pub candidates: Vec<String>,
}

/// What an import did to one zone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportedZone {
    /// The zone's world.
    pub world: WorldName,
    /// The zone's id.
    pub id: ZoneId,
    /// What became of it.
    pub outcome: ImportOutcome,
}

/// What became of a zone in an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImportOutcome {
    /// It is new.
    Created,
    /// It replaced a zone that differed from it.
    Changed,
    /// It was there already, just the same.
    Unchanged,
    /// It came from an earlier version of the file, which no longer has it.
    Deleted,
}

/// Something in a file that looks like a zone, and was not imported.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct Skipped {
    /// Its name in the editor, or else its place in the file.
    pub name: String,
    /// Why it was skipped.
    pub reason: String,
    /// The editor's id or node path for the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub source_object: Option<String>,
    /// Present if it only draws something, as a layer of grass does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub decoration: bool,
}
