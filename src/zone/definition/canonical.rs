//! The one spelling in which a definition is stored, compared and returned.
//!
//! Fields come in a fixed order, those at their default are left out, and every number keeps its bits.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Definition;
use crate::input::Compact;
use crate::position::Position;
use crate::zone::properties::Verbatim;
use crate::zone::{
    Composition, FillRule, HeightRange, Link, Mesh, Plane, Scale, Tiles, Transform, WorldName, ZoneShape,
};

/// A part of a definition, with the plane that gives its points their meaning.
struct In<'a, T: ?Sized>(Plane, &'a T);

/// A point as an object, which can leave out any axis.
struct Axes(Plane, Position);

/// A range, and whether it is relative.
struct Height(HeightRange, bool);

fn optional<M: SerializeMap>(map: &mut M, key: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}

impl Definition {
    /// The canonical `json` of a definition that names the world `from`, naming `to` in its place.
    pub(crate) fn json_in<'a>(json: &'a str, from: &WorldName, to: &WorldName) -> Cow<'a, str> {
        if from == to {
            return json.into();
        }
        // Only text comes before this member, and a quote within text is escaped, so the first match is the member.
        let member = |world: &WorldName| format!(r#","world":"{world}""#);
        json.replacen(&member(from), &member(to), 1).into()
    }
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plane = self.plane.unwrap_or_default();
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, "id", self.id.as_ref())?;
        optional(&mut map, "name", self.name.as_ref())?;
        optional(&mut map, "source", self.source.as_ref())?;
        optional(&mut map, "source_object", self.source_object.as_ref())?;
        optional(&mut map, "world", self.world.as_ref())?;
        optional(&mut map, "tags", Some(&self.tags).filter(|tags| !tags.is_empty()))?;
        optional(&mut map, "priority", Some(self.priority).filter(|&priority| priority != 0))?;
        optional(&mut map, "plane", Some(plane).filter(|&plane| plane != Plane::default()))?;
        match &self.shape {
            ZoneShape::Polygon { outer, holes } => {
                map.serialize_entry("polygon", &In(plane, outer))?;
                optional(&mut map, "holes", (!holes.is_empty()).then_some(In(plane, holes)))?;
            }
            ZoneShape::Paths { paths, fill } => {
                map.serialize_entry("paths", &In(plane, paths))?;
                optional(&mut map, "fill", Some(fill).filter(|&&fill| fill != FillRule::default()))?;
            }
            ZoneShape::Wkt(text) => map.serialize_entry("wkt", text)?,
            ZoneShape::Composed(Composition { steps, weld }) => {
                map.serialize_entry("compose", steps)?;
                optional(&mut map, "weld", (*weld != 0.0).then_some(Compact(*weld)))?;
            }
            ZoneShape::Mesh(Mesh { weld, .. }) => {
                map.serialize_entry("mesh", &In(plane, &self.shape))?;
                optional(&mut map, "weld", (*weld != 0.0).then_some(Compact(*weld)))?;
            }
            shape => map.serialize_entry(shape.field(), &In(plane, shape))?,
        }
        let is_moved = self.transform != Transform::default();
        optional(&mut map, "transform", is_moved.then_some(In(plane, &self.transform)))?;
        let has_height = !self.height.is_unbounded() || self.is_height_relative;
        optional(&mut map, "height", has_height.then_some(Height(self.height, self.is_height_relative)))?;
        // A zone finds its properties by their being last.
        optional(&mut map, "properties", Some(self.properties.json()).filter(|json| !json.is_empty()).map(Verbatim))?;
        map.end()
    }
}

/// The members of the shapes that are objects.
impl Serialize for In<'_, ZoneShape> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(plane, shape) = *self;
        let mut map = serializer.serialize_map(None)?;
        match shape {
            ZoneShape::Geometry(polygons) => {
                if let [polygon] = polygons.as_slice() {
                    map.serialize_entry("type", "Polygon")?;
                    map.serialize_entry("coordinates", &In(plane, polygon))?;
                } else {
                    map.serialize_entry("type", "MultiPolygon")?;
                    map.serialize_entry("coordinates", &In(plane, polygons))?;
                }
            }
            ZoneShape::Rect { min, max } => {
                map.serialize_entry("min", &In(plane, min))?;
                map.serialize_entry("max", &In(plane, max))?;
            }
            ZoneShape::Circle { center, radius, segments } => {
                map.serialize_entry("center", &In(plane, center))?;
                map.serialize_entry("radius", &Compact(*radius))?;
                optional(&mut map, "segments", *segments)?;
            }
            ZoneShape::Tiles(Tiles { size, rows }) => {
                optional(&mut map, "size", size.as_ref().map(|size| In(plane, size)))?;
                map.serialize_entry("rows", rows)?;
            }
            ZoneShape::Mesh(Mesh { vertices, triangles, step, .. }) => {
                map.serialize_entry("vertices", &In(plane, vertices))?;
                map.serialize_entry("triangles", triangles)?;
                optional(&mut map, "step", step.map(Compact))?;
            }
            ZoneShape::Link(Link { from, to, one_way, cost, radius }) => {
                map.serialize_entry("from", &In(plane, from))?;
                map.serialize_entry("to", &In(plane, to))?;
                optional(&mut map, "one_way", one_way.then_some(true))?;
                optional(&mut map, "cost", cost.map(Compact))?;
                optional(&mut map, "radius", (*radius != 0.0).then_some(Compact(*radius)))?;
            }
            ZoneShape::Polygon { .. } | ZoneShape::Paths { .. } | ZoneShape::Wkt(_) | ZoneShape::Composed(_) => {}
        }
        map.end()
    }
}

impl Serialize for In<'_, Transform> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(plane, transform) = *self;
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, "position", transform.position.map(|position| Axes(plane, position)))?;
        optional(&mut map, "rotation", transform.rotation.map(Compact))?;
        optional(&mut map, "scale", transform.scale.as_ref().map(|scale| In(plane, scale)))?;
        optional(&mut map, "offset", transform.offset.map(|offset| Axes(plane, offset)))?;
        map.end()
    }
}

impl Serialize for In<'_, Scale> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self.1 {
            Scale::Uniform(factor) => Compact(factor).serialize(serializer),
            Scale::Axes(factors) => Axes(self.0, factors).serialize(serializer),
        }
    }
}

impl Serialize for Height {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, "min", self.0.min.map(Compact))?;
        optional(&mut map, "max", self.0.max.map(Compact))?;
        optional(&mut map, "relative", self.1.then_some(true))?;
        map.end()
    }
}

/// A ring, a list of rings, or a list of polygons.
macro_rules! serialize_lists {
    ($($item:ty),*) => {$(
        impl Serialize for In<'_, Vec<$item>> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.1.iter().map(|item| In(self.0, item)))
            }
        }
    )*};
}
serialize_lists!(Position, Vec<Position>, Vec<Vec<Position>>);

impl Serialize for In<'_, Position> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(plane, position) = *self;
        match plane.parts(position) {
            [Some(first), Some(second), None] => [first, second].map(Compact).serialize(serializer),
            [Some(first), Some(second), Some(height)] => {
                plane.world_order([first, second, height]).map(Compact).serialize(serializer)
            }
            _ => Axes(plane, *position).serialize(serializer),
        }
    }
}

impl Serialize for Axes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let axes = ["x", "y", "z"].into_iter().zip(self.0.world_order(self.0.parts(&self.1)));
        serializer.collect_map(axes.filter_map(|(name, value)| Some((name, Compact(value?)))))
    }
}
