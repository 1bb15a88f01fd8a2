//! Writes zones as a file that imports to the same zones and copies.

use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;
use std::vec;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::encoding::to_hex;
use super::worlds::{self, Section, WorldEntry};
use crate::atlas::{Atlas, Tags};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::input::Compact;
use crate::limits::Limits;
use crate::position::{Position, Spelling};
use crate::zone::{Definition, Plane, Polygons, Properties, Transform, WorldName, Zone, ZoneId, ZoneShape};

/// The zones are looked up this many at a time.
const PAGE_ZONES: usize = 256;

/// The form of an exported file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, utoipa::ToSchema)]
#[cfg_attr(feature = "server", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExportFormat {
    /// A list of definitions.
    #[default]
    Zones,
    /// A FeatureCollection of outlines, for mapping programs, which holds the definitions too.
    Geojson,
}

/// What [`Atlas::export`] writes. The default is every zone of every world, as definitions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Only the zones of this world.
    pub world: Option<WorldName>,
    /// Only zones with any of these tags. Empty means every zone.
    pub tags: Vec<String>,
    /// The form of the file.
    pub format: ExportFormat,
    /// The time from which to count how long each world has left. Without it, no world of the export expires.
    pub now: Option<SystemTime>,
}

/// A file being written, with one zone or world a line. It holds a snapshot and its place in that.
pub struct Export {
    atlas: Atlas,
    format: ExportFormat,
    tags: Tags,
    /// What is left to write. Of the first section, that is the zones after `last_id`.
    sections: vec::IntoIter<Section>,
    last_id: Option<ZoneId>,
    entries: vec::IntoIter<WorldEntry>,
    stage: Stage,
    /// Whether the list that is being written has an item yet.
    has_item: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    Zones,
    Worlds,
}

/// The member of an exported feature that holds what GeoJSON cannot: the definition as it was sent.
#[derive(Deserialize)]
pub(super) struct Original<'a> {
    #[serde(borrow)]
    definition: &'a RawValue,
    /// Of the feature's geometry as exported. It shows whether another program has edited that since.
    digest: String,
}

impl Export {
    /// What it keeps stays counted in `budget`.
    pub fn new(atlas: &Atlas, options: &ExportOptions, budget: &mut Budget) -> Result<Self> {
        let (sections, entries) = worlds::describe(atlas, options, budget)?;
        Ok(Self {
            atlas: atlas.clone(),
            format: options.format,
            tags: Tags::any_of(options.tags.clone()),
            sections: sections.into_iter(),
            last_id: None,
            entries: entries.into_iter(),
            stage: Stage::Start,
            has_item: false,
        })
    }

    /// Appends about `bytes` more of the file, and says whether there is more to come.
    pub fn write(&mut self, out: &mut Vec<u8>, bytes: usize, budget: &mut Budget) -> Result<bool> {
        if self.stage == Stage::Start {
            out.extend_from_slice(match self.format {
                ExportFormat::Zones => br#"{"zones":["#,
                ExportFormat::Geojson => br#"{"type":"FeatureCollection","features":["#,
            });
            self.stage = Stage::Zones;
        }
        if self.stage == Stage::Zones {
            if self.write_zones(out, bytes, budget)? {
                return Ok(true);
            }
            out.extend_from_slice(b"\n],\"worlds\":[");
            (self.stage, self.has_item) = (Stage::Worlds, false);
        }
        for entry in self.entries.by_ref() {
            start_item(&mut self.has_item, out);
            serde_json::to_writer(&mut *out, &entry).map_err(Error::internal)?;
            if out.len() >= bytes {
                return Ok(true);
            }
        }
        out.extend_from_slice(b"\n]}\n");
        Ok(false)
    }

    /// Says whether it stopped for having written `bytes`.
    fn write_zones(&mut self, out: &mut Vec<u8>, bytes: usize, budget: &mut Budget) -> Result<bool> {
        while let Some(section) = self.sections.as_slice().first() {
            let page = page_of(&self.atlas, section, &self.tags, self.last_id.as_ref(), budget)?;
            for zone in &page {
                budget.spend(zone.definition_json().len() + zone.vertex_count())?;
                start_item(&mut self.has_item, out);
                let definition = zone.definition_in(&section.world);
                match self.format {
                    ExportFormat::Zones => out.extend_from_slice(definition.as_bytes()),
                    ExportFormat::Geojson => write_feature(zone, &definition, out).map_err(Error::internal)?,
                }
                self.last_id = Some(zone.id().clone());
                if out.len() >= bytes {
                    return Ok(true);
                }
            }
            if page.len() < PAGE_ZONES {
                self.sections.next();
                self.last_id = None;
            }
        }
        Ok(false)
    }
}

/// The next zones of `section` after the id `after`.
fn page_of<'a>(
    atlas: &'a Atlas,
    section: &Section,
    tags: &Tags,
    after: Option<&ZoneId>,
    budget: &mut Budget,
) -> Result<Vec<&'a Arc<Zone>>> {
    let world = atlas.world_or_empty(section.world.as_str());
    let Some(ids) = &section.ids else {
        let page = world.select(tags, after.map(ZoneId::as_str), PAGE_ZONES, budget)?;
        budget.release(page.capacity() * size_of::<&Zone>());
        return Ok(page);
    };
    let rest = &ids[ids.partition_point(|id| Some(id) <= after)..];
    Ok(rest.iter().take(PAGE_ZONES).filter_map(|id| world.get(id.as_str())).collect())
}

fn start_item(has_item: &mut bool, out: &mut Vec<u8>) {
    out.extend_from_slice(if std::mem::replace(has_item, true) { b",\n" } else { b"\n" });
}

fn write_feature(zone: &Zone, definition: &str, out: &mut Vec<u8>) -> std::io::Result<()> {
    let polygons = polygons(zone);
    let properties = shown_properties(zone.name(), serde_json::from_str(zone.properties_json())?);
    write!(out, r#"{{"type":"Feature","id":{},"properties":{properties},"geometry":"#, json!(zone.id()))?;
    let coordinates = |polygon: &Vec<Vec<Position>>| -> Vec<Vec<Coordinates>> {
        polygon.iter().map(|ring| ring.iter().copied().map(Coordinates).collect()).collect()
    };
    if let [polygon] = &polygons[..] {
        out.extend_from_slice(br#"{"type":"Polygon","coordinates":"#);
        serde_json::to_writer(&mut *out, &coordinates(polygon))?;
    } else {
        out.extend_from_slice(br#"{"type":"MultiPolygon","coordinates":"#);
        serde_json::to_writer(&mut *out, &polygons.iter().map(coordinates).collect::<Vec<_>>())?;
    }
    write!(out, r#"}},"zonekeeper":{{"digest":"{}","definition":{definition}}}}}"#, digest(&polygons))
}

/// The outline in the plane's axes, each ring closed. Only in `xy` is GeoJSON's third coordinate a height.
fn polygons(zone: &Zone) -> Polygons {
    let with_heights = zone.footprint().level().is_none() && zone.plane() == Plane::Xy;
    let mut heights = zone.vertices().map(|vertex| vertex.position.z().filter(|_| with_heights));
    let outers = zone.region().outer_rings();
    let mut polygons = vec![Vec::new(); outers.len()];
    for (ring, outer) in zone.region().outline().rings().zip(outers) {
        let position = |(point, height): (&Point, Option<f64>)| match height {
            Some(_) => Position::named(Some(point.x), Some(point.y), height),
            None => Position::pair(point.x, point.y),
        };
        let mut positions: Vec<Position> = ring.points.iter().zip(heights.by_ref()).map(position).collect();
        positions.extend(positions.first().copied());
        polygons[outer].push(positions);
    }
    polygons.retain(|rings| !rings.is_empty());
    polygons
}

/// Mapping programs show a feature's properties and nothing else, so the name goes among them.
fn shown_properties(name: Option<&str>, mut properties: Value) -> Value {
    if let (Some(name), Some(members)) = (name, properties.as_object_mut()) {
        members.entry("name").or_insert_with(|| name.into());
    }
    properties
}

struct Coordinates(Position);

impl Coordinates {
    fn numbers(&self) -> impl Iterator<Item = f64> + use<> {
        let axes = match self.0.spelling() {
            Spelling::Pair(first, second) => [Some(first), Some(second), None],
            Spelling::Named(axes) => axes,
        };
        axes.into_iter().flatten()
    }
}

impl Serialize for Coordinates {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.numbers().map(Compact))
    }
}

/// Of the numbers, so that it survives a change in their spelling.
fn digest(polygons: &Polygons) -> String {
    let mut hash = Sha256::new();
    for ring in polygons.iter().flatten() {
        hash.update((ring.len() as u64).to_le_bytes());
        for number in ring.iter().flat_map(|&position| Coordinates(position).numbers()) {
            hash.update((number + 0.0).to_le_bytes());
        }
    }
    to_hex(&hash.finalize()[..8])
}

impl Original<'_> {
    /// The definition that was exported, with whatever has since been done to the feature's geometry or properties.
    pub(super) fn restore(&self, polygons: Polygons, shown: &Value, limits: &Limits) -> Result<Definition> {
        let mut definition = Definition::from_json(self.definition.get(), Some(limits))?;
        if digest(&polygons) != self.digest {
            // The geometry is in world coordinates already, and the range of heights must follow it there.
            definition.height = definition.world_height();
            (definition.shape, definition.transform) = (ZoneShape::Geometry(polygons), Transform::default());
        }
        let own: Value = serde_json::from_str(definition.properties.json()).unwrap_or_else(|_| json!({}));
        let name_was_added = own.get("name").is_none() && definition.name.is_some();
        if *shown != shown_properties(definition.name.as_deref(), own) {
            let mut edited = shown.as_object().cloned().unwrap_or_default();
            if name_was_added && let Some(Value::String(name)) = edited.shift_remove("name") {
                definition.name = Some(name);
            }
            definition.properties = Properties::parse(&Value::Object(edited).to_string(), Some(limits))?;
        }
        Ok(definition)
    }
}
