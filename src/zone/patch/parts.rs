//! The objects inside a definition, each of which a patch merges member by member.

use std::fmt;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};
use crate::input::{Field, List, Ring, cap};
use crate::position::Position;
use crate::zone::{HeightRange, Link, Mesh, Plane, Scale, Step, Tiles, Transform, ZoneShape};

/// A rectangle along the plane's axes.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = Rect)]
pub(super) struct RectPatch {
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    min: Field<Position>,
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    max: Field<Position>,
}

/// A regular polygon inscribed in a circle.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = Circle)]
pub(super) struct CirclePatch {
    /// The default is the origin.
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    center: Field<Position>,
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    radius: Field<f64>,
    /// From 3 to 4,096. The default is 128.
    #[serde(default)]
    #[schema(value_type = Option<u32>)]
    segments: Field<usize>,
}

/// A grid of tiles. The first row and column start at the origin. Tiles that touch only at a corner are not connected.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = Tiles)]
pub(super) struct TilesPatch {
    /// The size of a tile: a number, or a point. The default is 1.
    #[serde(default)]
    #[schema(value_type = Option<Scale>)]
    size: Field<Scale>,
    /// Rows of equal length. `.`, a space and `0` are empty, and any other character is a tile of the zone.
    #[serde(default)]
    #[schema(value_type = Option<Vec<String>>)]
    rows: Field<Vec<String>>,
}

/// Ground with heights, which may lie over itself. Triangles join where they share an edge, or a part of one. At most
/// 1,000 may lie over one point. If no vertex has a height, the zone is an ordinary flat one.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = TriangleMesh)]
pub(super) struct MeshPatch {
    #[serde(default)]
    #[schema(value_type = Option<Vec<Position>>)]
    vertices: Field<Ring>,
    /// Three indices into `vertices` for each triangle, which may wind either way.
    #[serde(default)]
    #[schema(value_type = Option<Vec<u32>>)]
    triangles: Field<Vec<u32>>,
    /// Another name for `triangles`.
    #[serde(default)]
    #[schema(value_type = Option<Vec<u32>>)]
    indices: Field<Vec<u32>>,
    /// The greatest difference in height across which triangles join. The default is 0.5.
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    step: Field<f64>,
    /// The definition's own `weld` may be given here instead.
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    weld: Field<f64>,
}

/// A ladder, a door or a teleporter, which paths and walks take if they ask for `links`. It is no place.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = Link)]
pub(super) struct LinkPatch {
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    from: Field<Position>,
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    to: Field<Position>,
    /// Whether it leads only from `from` to `to`.
    #[serde(default)]
    #[schema(value_type = Option<bool>)]
    one_way: Field<bool>,
    /// Above 0. The default is the distance between its ends.
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    cost: Field<f64>,
    /// An end joins an allowed area that is within this, and the mover's `margin`, of it. The default is 0. It joins at
    /// the nearest allowed point in sight, which on a mesh may also be a `step` above or below.
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    radius: Field<f64>,
}

/// One step of a composed zone. It has exactly one field, whose value stands for the union of the zones that it names.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = ComposeStep)]
pub(super) struct StepPatch {
    /// Adds these zones.
    #[serde(default)]
    #[schema(value_type = Option<Names>)]
    add: Field<List<String, cap::Names>>,
    /// Takes these zones away.
    #[serde(default)]
    #[schema(value_type = Option<Names>)]
    subtract: Field<List<String, cap::Names>>,
    /// Keeps only what is also in one of these zones.
    #[serde(default)]
    #[schema(value_type = Option<Names>)]
    intersect: Field<List<String, cap::Names>>,
    /// Adds the zones with any of these tags.
    #[serde(default)]
    #[schema(value_type = Option<Names>)]
    add_tag: Field<List<String, cap::Names>>,
    /// Takes away the zones with any of these tags.
    #[serde(default)]
    #[schema(value_type = Option<Names>)]
    subtract_tag: Field<List<String, cap::Names>>,
    /// Keeps only what is also in a zone with any of these tags.
    #[serde(default)]
    #[schema(value_type = Option<Names>)]
    intersect_tag: Field<List<String, cap::Names>>,
}

/// Stands in the spec for a list that may also be given as its one item.
#[derive(Deserialize, utoipa::ToSchema)]
#[serde(untagged)]
#[schema(description = "One id or tag, or a list of them.")]
#[expect(dead_code)]
enum Names {
    One(String),
    Many(Vec<String>),
}

/// From local to world coordinates, heights included: `position + rotate(scale * (point + offset))`.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = Transform)]
pub(super) struct TransformPatch {
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    position: Field<Position>,
    /// Degrees about the height axis: x toward y, z toward x, or y toward z.
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    rotation: Field<f64>,
    #[serde(default)]
    #[schema(value_type = Option<Scale>)]
    scale: Field<Scale>,
    #[serde(default)]
    #[schema(value_type = Option<Position>)]
    offset: Field<Position>,
}

/// The heights, inclusive, between which the zone holds a point that gives one. The points that queries return are
/// clamped to them. A vertex with no height lies on the plane that best fits those with one.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = HeightRange)]
pub(super) struct HeightPatch {
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    min: Field<f64>,
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    max: Field<f64>,
    /// Measures them from the zone's own ground at that point, or from any one of its floors.
    #[serde(default)]
    #[schema(value_type = Option<bool>)]
    relative: Field<bool>,
}

fn merge_point(new: Field<Position>, old: Option<Position>) -> Option<Position> {
    new.map(|new| old.map_or(new, |old| new.over(old))).over(old)
}

fn merge_scale(new: Field<Scale>, old: Option<Scale>) -> Option<Scale> {
    let merge = |new| match (new, old) {
        (Scale::Axes(new), Some(Scale::Axes(old))) => Scale::Axes(new.over(old)),
        _ => new,
    };
    new.map(merge).over(old)
}

fn required<T>(field: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid(field, format!("{field} is required")))
}

impl RectPatch {
    pub(super) fn is_zeroed(&self) -> bool {
        matches!((&self.min, &self.max), (Field::Set(min), Field::Set(max)) if min == max)
    }

    pub(super) fn over(self, old: Option<ZoneShape>, plane: Plane) -> Result<ZoneShape> {
        let (min, max) = match old {
            Some(ZoneShape::Rect { min, max }) => (Some(plane.named(&min)), Some(plane.named(&max))),
            _ => (None, None),
        };
        let min = required("rect.min", merge_point(self.min, min))?;
        Ok(ZoneShape::Rect { min, max: required("rect.max", merge_point(self.max, max))? })
    }
}

impl CirclePatch {
    pub(super) fn is_zeroed(&self) -> bool {
        matches!(self.radius, Field::Set(0.0))
    }

    pub(super) fn over(self, old: Option<ZoneShape>, plane: Plane) -> Result<ZoneShape> {
        let (center, radius, segments) = match old {
            Some(ZoneShape::Circle { center, radius, segments }) => {
                (Some(plane.named(&center)), Some(radius), segments)
            }
            _ => (None, None, None),
        };
        Ok(ZoneShape::Circle {
            center: merge_point(self.center, center).unwrap_or(Position::pair(0.0, 0.0)),
            radius: required("circle.radius", self.radius.over(radius))?,
            segments: self.segments.over(segments),
        })
    }
}

impl LinkPatch {
    pub(super) fn is_zeroed(&self) -> bool {
        matches!((&self.from, &self.to), (Field::Set(from), Field::Set(to)) if from == to)
    }

    pub(super) fn over(self, old: Option<ZoneShape>, plane: Plane) -> Result<ZoneShape> {
        let old = if let Some(ZoneShape::Link(link)) = &old { Some(link) } else { None };
        Ok(ZoneShape::Link(Link {
            from: required("link.from", merge_point(self.from, old.map(|old| plane.named(&old.from))))?,
            to: required("link.to", merge_point(self.to, old.map(|old| plane.named(&old.to))))?,
            one_way: self.one_way.over(old.map(|old| old.one_way)).unwrap_or(false),
            cost: self.cost.over(old.and_then(|old| old.cost)),
            radius: self.radius.over(old.map(|old| old.radius)).unwrap_or(0.0),
        }))
    }
}

impl TilesPatch {
    pub(super) fn is_zeroed(&self) -> bool {
        matches!(self.rows, Field::Blank)
    }

    pub(super) fn over(self, old: Option<ZoneShape>) -> Result<ZoneShape> {
        let (size, rows) = match old {
            Some(ZoneShape::Tiles(Tiles { size, rows })) => (size, Some(rows)),
            _ => (None, None),
        };
        Ok(ZoneShape::Tiles(Tiles {
            size: merge_scale(self.size, size),
            rows: required("tiles.rows", self.rows.over(rows))?,
        }))
    }
}

impl MeshPatch {
    pub(super) fn is_zeroed(&self) -> bool {
        matches!(self.vertices, Field::Blank)
    }

    pub(super) fn over(self, old: Option<Mesh>) -> Result<Mesh> {
        if self.triangles.is_set() && self.indices.is_set() {
            return Err(Error::invalid("mesh.indices", "triangles and indices are names for one list; give only one"));
        }
        let triangles = if self.indices.is_set() { self.indices } else { self.triangles };
        let (vertices, old_triangles, step, weld) = match old {
            Some(Mesh { vertices, triangles, step, weld }) => (Some(vertices), Some(triangles), step, Some(weld)),
            None => (None, None, None, None),
        };
        Ok(Mesh {
            vertices: required("mesh.vertices", self.vertices.map(|ring| ring.0).over(vertices))?,
            triangles: required("mesh.triangles", triangles.over(old_triangles))?,
            step: self.step.over(step),
            weld: self.weld.over(weld).unwrap_or(0.0),
        })
    }
}

impl StepPatch {
    /// The step that is at `index` in its list.
    pub(super) fn into_step(self, index: usize) -> Result<Step> {
        let fields = [
            self.add.over(None).map(Step::add),
            self.subtract.over(None).map(Step::subtract),
            self.intersect.over(None).map(Step::intersect),
            self.add_tag.over(None).map(Step::add_tag),
            self.subtract_tag.over(None).map(Step::subtract_tag),
            self.intersect_tag.over(None).map(Step::intersect_tag),
        ];
        let mut given = fields.into_iter().flatten();
        let fault = match (given.next(), given.next()) {
            (Some(step), None) => return Ok(step),
            (Some(one), Some(other)) => {
                format!("has both {} and {}; give each a step of its own", one.field(), other.field())
            }
            (None, _) => {
                "is empty; give one of add, subtract, intersect, add_tag, subtract_tag or intersect_tag".to_owned()
            }
        };
        Err(Error::invalid(format!("compose[{index}]"), format!("compose[{index}] {fault}")))
    }
}

impl TransformPatch {
    pub(super) fn over(self, old: Transform) -> Transform {
        Transform {
            position: merge_point(self.position, old.position),
            rotation: self.rotation.over(old.rotation),
            scale: merge_scale(self.scale, old.scale),
            offset: merge_point(self.offset, old.offset),
        }
    }
}

impl HeightPatch {
    pub(super) fn over(self, (old, was_relative): (HeightRange, bool)) -> (HeightRange, bool) {
        let range = HeightRange { min: self.min.over(old.min), max: self.max.over(old.max) };
        (range, self.relative.over(Some(was_relative)).unwrap_or(false))
    }
}

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScaleVisitor)
    }
}

struct ScaleVisitor;

impl<'de> Visitor<'de> for ScaleVisitor {
    type Value = Scale;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or a point")
    }

    fn visit_f64<E: de::Error>(self, factor: f64) -> Result<Scale, E> {
        Ok(Scale::Uniform(factor))
    }

    fn visit_i64<E: de::Error>(self, factor: i64) -> Result<Scale, E> {
        self.visit_f64(factor as f64)
    }

    fn visit_u64<E: de::Error>(self, factor: u64) -> Result<Scale, E> {
        self.visit_f64(factor as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Scale, E> {
        Position::deserialize(StrDeserializer::new(text)).map(Scale::Axes)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Scale, A::Error> {
        Position::deserialize(SeqAccessDeserializer::new(items)).map(Scale::Axes)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Scale, A::Error> {
        Position::deserialize(MapAccessDeserializer::new(members)).map(Scale::Axes)
    }
}
