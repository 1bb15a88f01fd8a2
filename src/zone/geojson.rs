//! Reads the polygons of a GeoJSON geometry.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::shape::Shape;
use crate::error::{Code, Error, Result};
use crate::input::{self, GeoJsonRing, Polygons};
use crate::limits::Limits;

/// Each level reads its whole text again, and GeoJSON itself advises against any nesting.
const MAX_DEPTH: usize = 8;

/// Members may come in any order, so each waits as text until the type is known. Unknown ones are ignored.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(rename = "type", alias = "Type")]
    kind: Option<String>,
    #[serde(borrow, alias = "Coordinates")]
    coordinates: Option<&'a RawValue>,
    #[serde(borrow, alias = "Geometries", alias = "features")]
    geometries: Option<&'a RawValue>,
    #[serde(borrow)]
    geometry: Option<&'a RawValue>,
}

struct Collector<'a> {
    polygons: Polygons,
    vertices: usize,
    limits: Option<&'a Limits>,
}

impl Shape {
    /// Reads a Polygon, a MultiPolygon, or a collection or feature that holds only those.
    pub fn from_geojson(json: &str, limits: Option<&Limits>) -> Result<Self> {
        let mut collector = Collector { polygons: Vec::new(), vertices: 0, limits };
        collector.object(json, "geometry", 0)?;
        Ok(Self::Geometry(collector.polygons))
    }
}

impl Collector<'_> {
    fn object(&mut self, json: &str, path: &str, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Error::invalid(path, format!("{path} is nested too deeply")));
        }
        let object = serde_json::from_str::<Object>(json).ok().filter(|_| json.starts_with('{'));
        let Some(Object { kind: Some(kind), coordinates, geometries, geometry }) = object else {
            let example = r#"{"type": "Polygon", "coordinates": […]}"#;
            return Err(Error::invalid(path, format!("{path} must be a GeoJSON object, such as {example}")));
        };
        let lowercase = kind.to_ascii_lowercase();
        match lowercase.as_str() {
            "polygon" => {
                let polygon = self.member(coordinates, &format!("{path}.coordinates"))?;
                self.add(polygon)
            }
            "multipolygon" => {
                let polygons: Vec<_> = self.member(coordinates, &format!("{path}.coordinates"))?;
                polygons.into_iter().try_for_each(|polygon| self.add(polygon))
            }
            "geometrycollection" | "featurecollection" => {
                let path = format!("{path}.{}", if lowercase.starts_with('g') { "geometries" } else { "features" });
                let members: Vec<&RawValue> = self.member(geometries, &path)?;
                let mut members = members.iter().enumerate();
                members
                    .try_for_each(|(index, member)| self.object(member.get(), &format!("{path}[{index}]"), depth + 1))
            }
            "feature" => {
                geometry.map_or(Ok(()), |inner| self.object(inner.get(), &format!("{path}.geometry"), depth + 1))
            }
            _ => {
                let detail =
                    format!("{path} has the type {}; a zone needs a Polygon or MultiPolygon", input::quoted(&kind));
                Err(Error::new(Code::InvalidGeometry, detail).at(path))
            }
        }
    }

    fn member<'a, T: Deserialize<'a>>(&self, member: Option<&'a RawValue>, path: &str) -> Result<T> {
        let member = member.ok_or_else(|| Error::invalid(path, format!("{path} is required")))?;
        input::from_json_text(member.get(), path, self.limits)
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
