//! What replies say about a zone.

use serde::{Serialize, Serializer};

use crate::geometry::{Bounds, Ground, Region};

use super::properties::Verbatim;
use super::{HeightRange, LinkSummary, PlacedLink, Plane, WorldBounds, WorldName, WorldPoint, Zone, ZoneId};

/// A zone, without its shape.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Summary<'a> {
    id: &'a ZoneId,
    /// Empty if the zone has none.
    name: &'a str,
    world: &'a WorldName,
    plane: Plane,
    /// The file that the zone came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    source: Option<&'a str>,
    tags: &'a [String],
    priority: i64,
    #[schema(value_type = Object)]
    properties: Verbatim<'a>,
    /// In the plane. For a mesh, that of all its floors.
    area: f64,
    bounds: WorldBounds,
    /// After repair.
    vertex_count: usize,
    triangle_count: usize,
    /// The store's revision at this zone's last change.
    revision: u64,
    /// What was repaired, and where. For a composed zone, the parts that are missing and the tags that match nothing.
    /// Past 20, the rest are counted.
    warnings: &'a [String],
    /// Present, and true, for a zone that is made from others.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    composed: bool,
    /// Present for a link.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    link: Option<LinkSummary>,
    /// The outline, if `rings=true` asked for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    rings: Option<Vec<WorldRing>>,
    /// With `rings`: the heights that it holds, after the transform, if its `height` bounds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    height: Option<Heights>,
    /// With `rings`: its lowest and highest ground, if its own vertices have heights.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    ground: Option<Heights>,
    /// What was sent, in its canonical spelling, ready for `PUT`. Only `GET /zones/{id}` gives it, and an import with `definitions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<super::MergePatch>, nullable = false)]
    definition: Option<DefinitionIn<'a>>,
    #[serde(skip)]
    zone: &'a Zone,
}

/// A range of heights in the world. An end that is absent is open.
#[derive(Serialize, utoipa::ToSchema)]
struct Heights {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    max: Option<f64>,
}

impl Heights {
    fn of(range: HeightRange) -> Option<Self> {
        (!range.is_unbounded()).then_some(Self { min: range.min, max: range.max })
    }
}

/// The definition of a zone, naming the world that it was found in.
struct DefinitionIn<'a>(&'a WorldName, &'a Zone);

impl Serialize for DefinitionIn<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Verbatim(&self.1.definition_in(self.0)).serialize(serializer)
    }
}

/// A ring of a zone's outline, in world coordinates. It is open: the last point joins the first.
#[derive(Clone, Serialize, utoipa::ToSchema)]
pub struct WorldRing {
    hole: bool,
    points: Vec<WorldPoint>,
}

impl Zone {
    /// As a zone of `world`, at `revision`. `World::summary` knows both.
    pub(crate) fn summary_in<'a>(&'a self, world: &'a WorldName, revision: u64) -> Summary<'a> {
        let size = match self.footprint().ground() {
            Some(ground) => Size::of_floors(self.region(), ground, self.vertex_count(), ground.relief().face_count()),
            None => Size::of(self.region()),
        };
        Summary {
            id: self.id(),
            name: self.name().unwrap_or_default(),
            world,
            plane: self.plane(),
            source: self.source(),
            tags: self.tags(),
            priority: self.priority(),
            properties: Verbatim(self.properties_json()),
            area: size.area,
            bounds: self.plane().to_world_bounds(self.link().map_or(size.bounds, PlacedLink::bounds)),
            vertex_count: size.vertices,
            triangle_count: size.triangles,
            revision,
            warnings: &self.compiled.footprint.warnings,
            composed: self.is_composed(),
            link: self.link().map(|link| link.summary(self.plane())),
            rings: None,
            height: None,
            ground: None,
            definition: None,
            zone: self,
        }
    }
}

/// What a composed zone's parts make of it, at one moment.
pub struct Measured {
    pub size: Size,
    pub warnings: Vec<String>,
    /// If they were asked for.
    pub rings: Option<Vec<WorldRing>>,
}

/// What a summary says of a region, without keeping the region alive.
#[derive(Clone, Copy)]
pub struct Size {
    area: f64,
    bounds: Bounds,
    pub vertices: usize,
    triangles: usize,
}

impl Size {
    pub fn of(region: &Region) -> Self {
        let (vertices, triangles) = (region.outline().vertices().len(), region.triangles().len());
        Self { area: region.area(), bounds: region.bounds(), vertices, triangles }
    }

    pub(crate) fn of_floors(shadow: &Region, ground: &Ground, vertices: usize, triangles: usize) -> Self {
        Self { area: ground.area, bounds: shadow.bounds(), vertices, triangles }
    }
}

impl WorldRing {
    /// The rings of `region`, given its vertices as a reply writes them.
    pub fn all_of(region: &Region, mut vertices: impl Iterator<Item = WorldPoint>) -> Vec<Self> {
        let rings = region.outline().rings();
        rings
            .map(|ring| Self { hole: ring.is_hole, points: vertices.by_ref().take(ring.points.len()).collect() })
            .collect()
    }
}

impl<'a> Summary<'a> {
    pub fn with_rings(self, wanted: bool) -> Self {
        if !wanted {
            return self;
        }
        let rings = Some(WorldRing::all_of(self.zone.region(), self.zone.vertices()));
        let [height, ground] = [self.zone.height(), self.zone.footprint().ground_heights()].map(Heights::of);
        Self { rings, height, ground, ..self }
    }

    /// For a composed zone, puts `measured` in place of its own empty shape. Call it after [`Self::with_rings`].
    pub fn with_measured(self, measured: Option<&'a Measured>) -> Self {
        let Some(Measured { size, warnings, rings }) = measured else { return self };
        Self {
            area: size.area,
            bounds: self.plane.to_world_bounds(size.bounds),
            vertex_count: size.vertices,
            triangle_count: size.triangles,
            warnings,
            rings: rings.clone(),
            ..self
        }
    }

    pub fn with_definition(self) -> Self {
        Self { definition: Some(DefinitionIn(self.world, self.zone)), ..self }
    }
}
