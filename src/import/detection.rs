//! Detects a file's format from its content.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format::Format;
use super::refusal::invalid_file;
use super::{csv, json, obj, wkt};
use crate::error::Result;
use crate::input::{from_checked_json, has_field, items, quoted};

const KINDS: &str = "Unity, Godot, Tiled, LDtk, OBJ, GeoJSON, WKT, CSV with a WKT column, or zones";

/// A file of zones has one of these at its top.
#[rustfmt::skip]
const ZONE_FIELDS: &[&str] = &[
    "zones", "polygon", "points", "vertices", "paths", "geometry", "wkt", "rect", "circle", "compose", "tiles", "mesh",
    "link",
];

/// How the `type` of a GeoJSON object ends, in lower case.
const GEOJSON_TYPES: &[&str] = &["feature", "collection", "polygon", "point", "linestring"];

pub fn format_of(text: &str) -> Result<Format> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';']));
    let Some(first) = lines.next() else { return Err(invalid_file("the file is empty")) };
    let starts = |marks: &[&str]| marks.iter().any(|mark| first.starts_with(mark));
    // A table's first column may be called `Polygon`.
    let could_be_header = || !first.contains(['(', '=']) && first.contains([',', ';', '\t', '|']);
    if starts(&["%YAML", "%TAG", "---"]) {
        Ok(Format::Unity)
    } else if starts(&["[gd_"]) {
        Ok(Format::Godot)
    } else if starts(&["<"]) {
        Ok(Format::Tiled)
    } else if starts(&["{", "["]) {
        of_json(text)
    } else if obj::is_statement(first) {
        Ok(Format::Obj)
    } else if wkt::kind(first).is_some() && !could_be_header() {
        Ok(Format::Wkt)
    } else if csv::is_table(text) {
        Ok(Format::Csv)
    } else if wkt::kind(first).is_some() {
        Ok(Format::Wkt)
    } else {
        Err(invalid_file(format!("the file starts with {}, which is not {KINDS}", quoted(first))))
    }
}

fn of_json(text: &str) -> Result<Format> {
    let format = by_members(text.trim_ascii_start());
    // Members mean nothing unless the syntax is sound. That is the first thing which the reader of GeoJSON checks.
    if !matches!(format, Ok(Format::Geojson)) {
        let first = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().next();
        first.transpose().map_err(|cause| json::refusal(&cause))?;
    }
    format
}

fn by_members(text: &str) -> Result<Format> {
    #[derive(Default, Deserialize)]
    struct Marks {
        #[serde(rename = "type", alias = "Type")]
        kind: Option<String>,
        layers: Option<IgnoredAny>,
        #[serde(rename = "jsonVersion", alias = "layerInstances")]
        ldtk: Option<IgnoredAny>,
        #[serde(rename = "ogmoVersion")]
        ogmo: Option<IgnoredAny>,
    }
    // Of a list, or of one value on each line, the first tells.
    let value = items(text).next().unwrap_or(text);
    let Marks { kind, layers, ldtk, ogmo } = from_checked_json(value).unwrap_or_default();
    match kind.as_deref() {
        _ if !value.starts_with('{') => Ok(Format::Zones),
        Some(kind @ ("tileset" | "template")) => Err(invalid_file(format!("this is a Tiled {kind}; import a map"))),
        Some("Topology") => Err(invalid_file("this is TopoJSON; convert it to GeoJSON")),
        Some("world") => Err(invalid_file("this is a Tiled world; import each of its maps, with --world")),
        _ if ldtk.is_some() => Ok(Format::Ldtk),
        _ if ogmo.is_some() => Err(invalid_file(format!("this is from Ogmo Editor, and not {KINDS}"))),
        _ if layers.is_some() => Ok(Format::Tiled),
        Some(kind) if GEOJSON_TYPES.iter().any(|end| kind.to_lowercase().ends_with(end)) => Ok(Format::Geojson),
        None if ZONE_FIELDS.iter().any(|field| has_field(value, field)) => Ok(Format::Zones),
        _ => Err(invalid_file(format!(
            "the file is JSON of a kind that is not read: it is not {KINDS}, which need a shape such as \"polygon\""
        ))),
    }
}
