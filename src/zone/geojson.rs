//! Reads a GeoJSON geometry, for a definition and for an imported file alike.

use serde::Deserialize;

use super::shape::ZoneShape;
use crate::error::{Code, Error, Result};
use crate::input::{self, GeoJsonRing, Polygons, RawJson};
use crate::limits::Limits;

/// Each level reads its whole text again, and GeoJSON itself advises against any nesting.
const MAX_DEPTH: usize = 8;

/// Any GeoJSON object. Members may come in any order, so each waits as text until the type is known. Unknown ones are
/// ignored.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GeoJson<'a> {
    #[serde(rename = "type", alias = "Type")]
    pub kind: String,
    #[serde(borrow)]
    pub id: Option<RawJson<'a>>,
    #[serde(borrow, alias = "Properties")]
    pub properties: Option<RawJson<'a>>,
    #[serde(borrow, alias = "Geometry")]
    pub geometry: Option<RawJson<'a>>,
    #[serde(borrow, alias = "Coordinates")]
    pub coordinates: Option<RawJson<'a>>,
    #[serde(borrow, alias = "Geometries")]
    geometries: Option<RawJson<'a>>,
    #[serde(borrow, alias = "Features")]
    pub features: Option<RawJson<'a>>,
    /// What an export adds to each feature.
    #[serde(borrow)]
    pub zonekeeper: Option<RawJson<'a>>,
    /// What an export adds to its collection.
    #[serde(borrow)]
    pub worlds: Option<RawJson<'a>>,
}

impl GeoJson<'_> {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }

    /// The polygons of a geometry, a feature or a collection, whose syntax has been checked. Any other part is an error,
    /// unless `take_other` returns true for it.
    pub fn polygons(
        json: &str,
        limits: Option<&Limits>,
        take_other: &mut dyn FnMut(&GeoJson) -> bool,
    ) -> Result<Polygons> {
        let mut reader = PolygonReader { polygons: Vec::new(), vertices: 0, limits, take_other };
        reader.object(json, "geometry", 0)?;
        Ok(reader.polygons)
    }
}

impl ZoneShape {
    /// Reads a Polygon, a MultiPolygon, or a collection or feature that holds only those.
    pub fn from_geojson(json: &str, limits: Option<&Limits>) -> Result<Self> {
        GeoJson::polygons(json, limits, &mut |_| false).map(Self::Geometry)
    }
}

struct PolygonReader<'a> {
    polygons: Polygons,
    vertices: usize,
    limits: Option<&'a Limits>,
    take_other: &'a mut dyn FnMut(&GeoJson) -> bool,
}

impl PolygonReader<'_> {
    fn object(&mut self, json: &str, path: &str, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Error::invalid(path, format!("{path} is nested too deeply")));
        }
        // Serde would also read a list as a struct's fields, in order.
        let object = input::from_checked_json::<GeoJson>(json).ok().filter(|_| json.starts_with('{'));
        let Some(object) = object.filter(|object| !object.kind.is_empty()) else {
            let example = r#"{"type": "Polygon", "coordinates": […]}"#;
            return Err(Error::invalid(path, format!("{path} must be a GeoJSON object, such as {example}")));
        };
        let path_of = |member: &str| format!("{path}.{member}");
        match object.kind.to_ascii_lowercase().as_str() {
            "polygon" => {
                let polygon = self.member(object.coordinates, &path_of("coordinates"))?;
                self.add(polygon)
            }
            "multipolygon" => {
                let polygons: Vec<_> = self.member(object.coordinates, &path_of("coordinates"))?;
                polygons.into_iter().try_for_each(|polygon| self.add(polygon))
            }
            "geometrycollection" => self.collection(object.geometries, &path_of("geometries"), depth),
            "featurecollection" => self.collection(object.features, &path_of("features"), depth),
            "feature" => match object.geometry {
                Some(geometry) => self.object(geometry.0, &path_of("geometry"), depth + 1),
                None => Ok(()),
            },
            _ if (self.take_other)(&object) => Ok(()),
            _ => {
                let kind = input::quoted(&object.kind);
                let detail = format!("{path} has the type {kind}; a zone needs a Polygon or MultiPolygon");
                Err(Error::new(Code::InvalidGeometry, detail).at(path))
            }
        }
    }

    fn collection(&mut self, members: Option<RawJson>, path: &str, depth: usize) -> Result<()> {
        let members: Vec<RawJson> = self.member(members, path)?;
        for (index, member) in members.iter().enumerate() {
            self.object(member.0, &format!("{path}[{index}]"), depth + 1)?;
        }
        Ok(())
    }

    fn member<'a, T: Deserialize<'a>>(&self, member: Option<RawJson<'a>>, path: &str) -> Result<T> {
        let member = member.ok_or_else(|| Error::invalid(path, format!("{path} is required")))?;
        input::from_json_text(member.0, path, self.limits)
    }

    fn add(&mut self, polygon: Vec<GeoJsonRing>) -> Result<()> {
        self.vertices += polygon.iter().map(|ring| ring.0.len().saturating_sub(1).max(1)).sum::<usize>();
        if let Some(limits) = self.limits.filter(|limits| self.vertices > limits.vertices.max) {
            return Err(limits.vertices.exceeded().at("geometry"));
        }
        if !polygon.is_empty() {
            self.polygons.push(polygon.into_iter().map(|ring| ring.0).collect());
        }
        Ok(())
    }
}
