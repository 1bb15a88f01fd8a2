//! The formats that can be imported, and how a file's content gives its format away.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::refusal::invalid_file;
use super::{json, wkt};
use crate::error::Result;

/// The kind of file that an import reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema, clap::ValueEnum))]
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
    /// A Godot scene.
    Godot,
}

impl Format {
    pub(super) fn of(text: &str) -> Result<Self> {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';']));
        let Some(first) = lines.next() else { return Err(invalid_file("the file is empty")) };
        let starts = |marks: &[&str]| marks.iter().any(|mark| first.starts_with(mark));
        if starts(&["%YAML", "%TAG", "---"]) {
            Ok(Self::Unity)
        } else if starts(&["[gd_"]) {
            Ok(Self::Godot)
        } else if starts(&["<"]) {
            Ok(Self::Tiled)
        } else if starts(&["{", "["]) {
            Self::of_json(text)
        } else if wkt::kind(first).is_some() {
            Ok(Self::Wkt)
        } else {
            Err(invalid_file(format!(
                "the file starts with {}, which is not Unity, Godot, Tiled, GeoJSON, WKT or zones",
                crate::input::quoted(first)
            )))
        }
    }

    fn of_json(text: &str) -> Result<Self> {
        #[derive(Default, Deserialize)]
        struct Marks {
            #[serde(rename = "type", alias = "Type")]
            kind: Option<String>,
            layers: Option<IgnoredAny>,
        }
        // Of a list, or of one value on each line, the first tells.
        let first = |text| serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().next();
        let mut value = first(text).transpose().map_err(|cause| json::refusal(&cause))?.map_or("", RawValue::get);
        if let Some(items) = value.strip_prefix('[') {
            value = first(items).and_then(Result::ok).map_or("", RawValue::get);
        }
        let Marks { kind, layers } = serde_json::from_str(value).unwrap_or_default();
        match kind.as_deref() {
            _ if !value.starts_with('{') => Ok(Self::Zones),
            Some(kind @ ("tileset" | "template")) => Err(invalid_file(format!("this is a Tiled {kind}; import a map"))),
            Some("Topology") => Err(invalid_file("this is TopoJSON; convert it to GeoJSON")),
            _ if layers.is_some() => Ok(Self::Tiled),
            Some(_) => Ok(Self::Geojson),
            None => Ok(Self::Zones),
        }
    }
}
