//! A definition as a request spells it. A whole definition is a merge patch that is applied to nothing.

mod parts;

use std::mem::take;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use self::parts::{CirclePatch, HeightPatch, LinkPatch, MeshPatch, RectPatch, StepPatch, TilesPatch, TransformPatch};
use super::{Composition, Definition, FillRule, Mesh, Plane, Properties, WorldName, ZoneId, ZoneShape};
use crate::error::{Code, Error, Result};
use crate::input::{self, Field, List, Ring, cap};
use crate::limits::Limits;
use crate::position::Position;

/// What a zone is. It needs exactly one shape: `polygon`, `paths`, `geometry`, `wkt`, `rect`, `circle`, `tiles`,
/// `mesh`, `compose` or `link`. `null`, `""` and `[]` mean absent.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = Definition)]
pub struct MergePatch {
    /// If absent, it is made from `name`, or generated. Each run of characters that an id cannot have becomes `-`.
    #[serde(default)]
    #[schema(value_type = Option<ZoneId>)]
    id: Field<ZoneId>,
    /// Free text, up to 1 KiB.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    name: Field<String>,
    /// The file that the zone came from.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    source: Field<String>,
    /// The object in that file: the editor's id or node path.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    source_object: Field<String>,
    /// It must agree with the `world` parameter, if both are given.
    #[serde(default)]
    #[schema(value_type = Option<WorldName>)]
    world: Field<WorldName>,
    #[serde(default)]
    #[schema(value_type = Option<Vec<String>>)]
    tags: Field<List<String, cap::Tags>>,
    /// Where zones overlap, the highest comes first. The default is 0.
    #[serde(default)]
    #[schema(value_type = Option<i64>)]
    priority: Field<i64>,
    /// Any JSON object, returned as given. It may nest 56 deep.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    properties: Field<Box<RawValue>>,
    /// What this ring winds around, less what any hole winds around. It and each hole need 3 distinct points. In
    /// `paths`, `geometry` and `wkt`, which tools generate, a ring with fewer is left out with a warning.
    #[serde(default)]
    #[schema(value_type = Option<Ring>)]
    polygon: Field<Ring>,
    /// Another name for `polygon`.
    #[serde(default)]
    #[schema(value_type = Option<Ring>)]
    points: Field<Ring>,
    /// Another name for `polygon`.
    #[serde(default)]
    #[schema(value_type = Option<Ring>)]
    vertices: Field<Ring>,
    #[serde(default)]
    #[schema(value_type = Option<Vec<Ring>>)]
    holes: Field<Vec<Ring>>,
    /// Rings that are combined by `fill`. The default is `evenodd`.
    #[serde(default)]
    #[schema(value_type = Option<Vec<Ring>>)]
    paths: Field<Vec<Ring>>,
    #[serde(default)]
    #[schema(value_type = Option<FillRule>)]
    fill: Field<FillRule>,
    /// A GeoJSON Polygon, MultiPolygon or collection of them. Collections may nest 8 deep, here and in `wkt`.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    geometry: Field<input::OwnedJson>,
    /// A POLYGON, MULTIPOLYGON or GEOMETRYCOLLECTION of them, in well-known text. `Z` gives heights; `M` and `SRID=…;`
    /// are ignored.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    wkt: Field<String>,
    #[serde(default)]
    #[schema(value_type = Option<RectPatch>)]
    rect: Field<RectPatch>,
    #[serde(default)]
    #[schema(value_type = Option<CirclePatch>)]
    circle: Field<CirclePatch>,
    #[serde(default)]
    #[schema(value_type = Option<TilesPatch>)]
    tiles: Field<TilesPatch>,
    #[serde(default)]
    #[schema(value_type = Option<MeshPatch>)]
    mesh: Field<MeshPatch>,
    /// Steps that make this zone from others, in order. It follows their changes, and no tag selects it.
    #[serde(default)]
    #[schema(value_type = Option<Vec<StepPatch>>)]
    compose: Field<List<StepPatch, cap::Names>>,
    #[serde(default)]
    #[schema(value_type = Option<LinkPatch>)]
    link: Field<LinkPatch>,
    /// Closes gaps up to this width: between the triangles of a `mesh`, or the parts that `compose` adds. It acts only
    /// around a part as that is added, so a thin wall that an earlier step subtracted stays. In a mesh it is never less
    /// than about 0.001, and triangles that overlap are one floor if their heights differ by no more.
    #[serde(default)]
    #[schema(value_type = Option<f64>)]
    weld: Field<f64>,
    #[serde(default)]
    #[schema(value_type = Option<TransformPatch>)]
    transform: Field<TransformPatch>,
    #[serde(default)]
    #[schema(value_type = Option<Plane>)]
    plane: Field<Plane>,
    #[serde(default)]
    #[schema(value_type = Option<HeightPatch>)]
    height: Field<HeightPatch>,
}

impl Definition {
    /// With no limits, it reads whatever an earlier run accepted.
    pub(crate) fn from_json(json: &str, limits: Option<&Limits>) -> Result<Self> {
        MergePatch::from_json(json, limits)?.apply(None, limits)
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(Box::<RawValue>::deserialize(deserializer)?.get(), None).map_err(serde::de::Error::custom)
    }
}

impl MergePatch {
    /// With no limits, it reads whatever an earlier run accepted.
    pub fn from_json(json: &str, limits: Option<&Limits>) -> Result<Self> {
        let mut patch: Self = input::from_json_text(json, "", limits).map_err(|error| match error.code {
            Code::InvalidRequest if input::has_field(json, "definition") => Error::invalid(
                "definition",
                "this is a zone as GET describes it; send only what is inside its \"definition\"",
            ),
            _ => error,
        })?;
        // These are not serde's aliases, which would refuse a class that has two of the names and leaves one blank.
        for (field, ring) in [("points", take(&mut patch.points)), ("vertices", take(&mut patch.vertices))] {
            if ring.is_set() && patch.polygon.is_set() {
                return Err(Error::invalid(
                    field,
                    "polygon, points and vertices are names for one ring; give only one",
                ));
            } else if ring.is_set() || patch.polygon.is_missing() {
                patch.polygon = ring;
            }
        }
        patch.drop_unused_shapes();
        Ok(patch)
    }

    pub(crate) fn id(&self) -> Option<&ZoneId> {
        if let Field::Set(id) = &self.id { Some(id) } else { None }
    }

    pub(crate) fn world(&self) -> Option<&WorldName> {
        if let Field::Set(world) = &self.world { Some(world) } else { None }
    }

    /// Unity's `JsonUtility` writes a class that was never set as one full of zeros.
    fn drop_unused_shapes(&mut self) {
        /// If `shape` is zeroed, the call that makes it blank.
        fn unused<T>(shape: &mut Field<T>, is_zeroed: fn(&T) -> bool) -> Option<Box<dyn FnOnce() + '_>> {
            matches!(shape, Field::Set(it) if is_zeroed(it)).then(|| Box::new(|| *shape = Field::Blank) as _)
        }
        let given = self.shapes_given().count();
        let unused = [
            unused(&mut self.rect, RectPatch::is_zeroed),
            unused(&mut self.circle, CirclePatch::is_zeroed),
            unused(&mut self.tiles, TilesPatch::is_zeroed),
            unused(&mut self.mesh, MeshPatch::is_zeroed),
            unused(&mut self.link, LinkPatch::is_zeroed),
        ];
        // If they are all that is given, their own errors say what is wrong.
        if given > unused.iter().flatten().count() {
            unused.into_iter().flatten().for_each(|make_blank| make_blank());
        }
    }

    /// Merges as RFC 7396 does, except that a shape of another kind replaces the old one.
    pub fn apply(mut self, old: Option<Definition>, limits: Option<&Limits>) -> Result<Definition> {
        let is_new = old.is_none();
        let old = old.unwrap_or_default();
        let plane = take(&mut self.plane).over(old.plane);
        let shape = self.take_shape((!is_new).then_some(old.shape), plane.unwrap_or_default(), limits)?;
        let properties = self.properties.merge(Some(old.properties), |json, old| {
            let given = Properties::parse(json.get(), limits)?;
            // In a whole definition, null is a value like any other.
            if is_new { Ok(given) } else { old.unwrap_or_default().merged(&given) }
        })?;
        let transform = self.transform.map(|new| new.over(old.transform)).over(Some(old.transform));
        let old_height = (old.height, old.is_height_relative);
        let (height, is_height_relative) =
            self.height.map(|new| new.over(old_height)).over(Some(old_height)).unwrap_or_default();
        Ok(Definition {
            id: self.id.over(old.id),
            name: self.name.over(old.name),
            source: self.source.over(old.source),
            source_object: self.source_object.over(old.source_object),
            world: self.world.over(old.world),
            tags: self.tags.map(Vec::from).over(Some(old.tags)).unwrap_or_default(),
            priority: self.priority.over(Some(old.priority)).unwrap_or_default(),
            properties: properties.unwrap_or_default(),
            shape,
            transform: transform.unwrap_or_default(),
            plane,
            height,
            is_height_relative,
        })
    }

    /// Whether it could change where the zone is, and not only its labels.
    pub(super) fn touches_geometry(&self) -> bool {
        let Self { holes, fill, weld, transform, plane, height, .. } = self;
        let others = [
            holes.presence(),
            fill.presence(),
            weld.presence(),
            transform.presence(),
            plane.presence(),
            height.presence(),
        ];
        self.shapes().into_iter().map(|(_, shape)| shape).chain(others).any(|field| !field.is_missing())
    }

    /// Each field that can give the shape.
    fn shapes(&self) -> [(&'static str, Field<()>); 10] {
        [
            ("polygon", self.polygon.presence()),
            ("paths", self.paths.presence()),
            ("geometry", self.geometry.presence()),
            ("wkt", self.wkt.presence()),
            ("rect", self.rect.presence()),
            ("circle", self.circle.presence()),
            ("tiles", self.tiles.presence()),
            ("mesh", self.mesh.presence()),
            ("compose", self.compose.presence()),
            ("link", self.link.presence()),
        ]
    }

    fn shapes_given(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.shapes().into_iter().filter_map(|(name, shape)| shape.is_set().then_some(name))
    }

    /// The field that gives the shape after this patch.
    fn shape_field(&self, old: Option<&ZoneShape>) -> Result<&'static str> {
        let mut given = self.shapes_given();
        let field = given.next().or(old.map(ZoneShape::field)).ok_or_else(no_shape)?;
        if let Some(second) = given.next() {
            return Err(Error::invalid(second, format!("{field} and {second} are both given; a zone has one shape")));
        }
        let is_welded = matches!(self.weld, Field::Set(weld) if weld != 0.0);
        let parts: [(_, _, &[_]); 3] = [
            ("holes", self.holes.is_set(), &["polygon"]),
            ("fill", self.fill.is_set(), &["paths"]),
            ("weld", is_welded, &["compose", "mesh"]),
        ];
        for (part, is_set, owners) in parts {
            if is_set && !owners.contains(&field) {
                return Err(Error::invalid(
                    part,
                    format!("{part} goes with {}, but this zone's shape is {field}", owners.join(" or ")),
                ));
            }
        }
        Ok(field)
    }

    fn take_shape(&mut self, old: Option<ZoneShape>, plane: Plane, limits: Option<&Limits>) -> Result<ZoneShape> {
        let rings = |rings: Vec<Ring>| -> Vec<Vec<Position>> { rings.into_iter().map(|ring| ring.0).collect() };
        let field = self.shape_field(old.as_ref())?;
        let old = old.filter(|old| old.field() == field);
        let shape = match field {
            "polygon" => {
                let (outer, holes) = match old {
                    Some(ZoneShape::Polygon { outer, holes }) => (Some(outer), Some(holes)),
                    _ => (None, None),
                };
                let holes = take(&mut self.holes).map(rings).over(holes).unwrap_or_default();
                take(&mut self.polygon).map(|ring| ring.0).over(outer).map(|outer| ZoneShape::Polygon { outer, holes })
            }
            "paths" => {
                let (paths, fill) = match old {
                    Some(ZoneShape::Paths { paths, fill }) => (Some(paths), Some(fill)),
                    _ => (None, None),
                };
                let fill = take(&mut self.fill).over(fill).unwrap_or_default();
                take(&mut self.paths).map(rings).over(paths).map(|paths| ZoneShape::Paths { paths, fill })
            }
            "geometry" => take(&mut self.geometry).merge(old, |json, _| ZoneShape::from_geojson(&json.0, limits))?,
            "wkt" => take(&mut self.wkt).map(ZoneShape::Wkt).over(old),
            "rect" => take(&mut self.rect).merge(old, |new, old| new.over(old, plane))?,
            "circle" => take(&mut self.circle).merge(old, |new, old| new.over(old, plane))?,
            "tiles" => take(&mut self.tiles).merge(old, TilesPatch::over)?,
            "link" => take(&mut self.link).merge(old, |new, old| new.over(old, plane))?,
            "mesh" => {
                let old = if let Some(ZoneShape::Mesh(mesh)) = old { Some(mesh) } else { None };
                let mesh = take(&mut self.mesh).merge(old, MeshPatch::over)?;
                mesh.map(|mesh| {
                    ZoneShape::Mesh(Mesh { weld: take(&mut self.weld).over(Some(mesh.weld)).unwrap_or(0.0), ..mesh })
                })
            }
            "compose" => {
                let (steps, weld) = match old {
                    Some(ZoneShape::Composed(Composition { steps, weld })) => (Some(steps), Some(weld)),
                    _ => (None, None),
                };
                let read = |new: Vec<StepPatch>, _| (0..).zip(new).map(|(index, step)| step.into_step(index)).collect();
                let weld = take(&mut self.weld).over(weld).unwrap_or(0.0);
                take(&mut self.compose)
                    .map(Vec::from)
                    .merge(steps, read)?
                    .map(|steps| ZoneShape::Composed(Composition { steps, weld }))
            }
            _ => None,
        };
        shape.ok_or_else(no_shape)
    }
}

fn no_shape() -> Error {
    Error::invalid(
        "polygon",
        "a zone needs a shape; give one of polygon, paths, geometry, wkt, rect, circle, tiles, mesh, compose or link",
    )
}
