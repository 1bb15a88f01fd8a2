//! The formats that can be imported.

use serde::{Deserialize, Serialize};

/// The kind of file that an import reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[cfg_attr(feature = "server", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Definitions in JSON, as an export has them.
    Zones,
    /// GeoJSON.
    Geojson,
    /// Well-known text, one shape a line.
    Wkt,
    /// A Tiled map.
    Tiled,
    /// A Unity scene or prefab.
    Unity,
    /// A Godot scene or resource, as text or binary.
    Godot,
    /// An LDtk project, or one of its levels.
    Ldtk,
    /// A table with a column of well-known text.
    Csv,
    /// A Wavefront file of a navigation mesh.
    Obj,
}

impl Format {
    /// Whether it is an editor's own file, which can refer to others and expand to far more than its size.
    pub(super) fn is_level(self) -> bool {
        matches!(self, Self::Tiled | Self::Unity | Self::Godot | Self::Ldtk)
    }
}
