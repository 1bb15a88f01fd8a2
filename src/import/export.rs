//! Writes zones as a file that imports to the same zones.

use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::atlas::{Atlas, Tags};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::input::Compact;
use crate::limits::Limits;
use crate::position::{Position, Spelling};
use crate::zone::{Definition, Plane, Polygons, Properties, Shape, Transform, WorldName, Zone, ZoneId};

/// The zones are looked up this many at a time.
const PAGE_ZONES: usize = 256;

/// What an export of no zones is in GeoJSON.
pub(super) const EMPTY_GEOJSON: &str = "{\"type\":\"FeatureCollection\",\"features\":[\n]}\n";

/// The form of an exported file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "routes", derive(utoipa::ToSchema))]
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
}

/// A file being written, one zone a line. It holds a snapshot and its place in that, and no list of zones.
pub struct Export {
    atlas: Atlas,
    format: ExportFormat,
    tags: Tags,
    is_every_world: bool,
    /// The world being written, until there is none left, and the last zone written of it.
    world: Option<WorldName>,
    last_id: Option<ZoneId>,
    has_begun: bool,
    has_zones: bool,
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
    pub fn new(atlas: &Atlas, options: &ExportOptions) -> Self {
        Self {
            atlas: atlas.clone(),
            format: options.format,
            tags: Tags::any_of(options.tags.clone()),
            is_every_world: options.world.is_none(),
            world: options.world.clone().or_else(|| atlas.worlds().next().map(|first| first.name().clone())),
            last_id: None,
            has_begun: false,
            has_zones: false,
        }
    }

    /// Appends about `bytes` more of the file, and says whether there is more to come.
    pub fn write(&mut self, out: &mut Vec<u8>, bytes: usize, budget: &mut Budget) -> Result<bool> {
        if !std::mem::replace(&mut self.has_begun, true) {
            out.extend_from_slice(match self.format {
                ExportFormat::Zones => br#"{"zones":["#,
                ExportFormat::Geojson => br#"{"type":"FeatureCollection","features":["#,
            });
        }
        while let Some(name) = self.world.clone() {
            let after = self.last_id.as_ref().map(ZoneId::as_str);
            let page = self.atlas.world_or_empty(name.as_str()).select(&self.tags, after, PAGE_ZONES, budget)?;
            budget.release(page.capacity() * size_of::<&Zone>());
            for zone in &page {
                budget.spend(zone.definition_json().len() + zone.vertex_count())?;
                out.extend_from_slice(if self.has_zones { b",\n" } else { b"\n" });
                let definition = zone.definition_in(&name);
                match self.format {
                    ExportFormat::Zones => out.extend_from_slice(definition.as_bytes()),
                    ExportFormat::Geojson => write_feature(zone, &definition, out).map_err(Error::internal)?,
                }
                (self.has_zones, self.last_id) = (true, Some(zone.id().clone()));
                if out.len() >= bytes {
                    return Ok(true);
                }
            }
            if page.len() < PAGE_ZONES {
                let next = self.atlas.worlds_after(Some(name.as_str())).next().filter(|_| self.is_every_world);
                (self.world, self.last_id) = (next.map(|world| world.name().clone()), None);
            }
        }
        out.extend_from_slice(b"\n]}\n");
        Ok(false)
    }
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
    hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

impl Original<'_> {
    /// The definition that was exported, with whatever has since been done to the feature's geometry or properties.
    pub(super) fn restore(&self, polygons: Polygons, shown: &Value, limits: &Limits) -> Result<Definition> {
        let mut definition = Definition::from_json(self.definition.get(), Some(limits))?;
        if digest(&polygons) != self.digest {
            // The geometry is in world coordinates already, and the range of heights must follow it there.
            definition.height = definition.world_height();
            (definition.shape, definition.transform) = (Shape::Geometry(polygons), Transform::default());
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
