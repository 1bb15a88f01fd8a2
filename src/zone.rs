//! The definition that users send, and the compiled zone that answers queries.

mod batch;
mod compile;
mod definition;
mod footprint;
mod geojson;
mod height;
mod names;
mod patch;
mod plane;
mod properties;
mod shape;
mod summary;
mod surface;
mod transform;
mod wkt;

use std::sync::Arc;

pub use definition::{Definition, Definitions};
pub use height::HeightRange;
pub use names::{WorldName, ZoneId};
pub use patch::Patch;
pub use plane::{Place, Plane, WorldBounds, WorldPoint};
pub use properties::Properties;
pub use shape::{FillRule, Shape};
pub use summary::{Summary, WorldRing};
pub use transform::{Scale, Transform, direction};

use self::footprint::Footprint;
use self::surface::Surface;
use crate::error::Result;
use crate::geometry::{Budget, Location, Point, Region, prefetch};
pub use crate::input::Polygons;

/// A compiled definition, in world coordinates. It never changes, and is cheap to clone.
#[derive(Clone)]
pub struct Zone {
    compiled: Arc<Compiled>,
    revision: u64,
}

/// In this order, so that what `locate` reads lies together.
#[repr(C)]
struct Compiled {
    priority: i64,
    id: ZoneId,
    footprint: Footprint,
    world: WorldName,
    tags: Box<[String]>,
    name: Option<Box<str>>,
    source: Option<Box<str>>,
    source_object: Option<Box<str>>,
    /// The only copy of the shape as it was sent, and of the properties, which come last in it.
    definition: Box<str>,
    properties_length: usize,
}

impl Zone {
    pub fn id(&self) -> &ZoneId {
        &self.compiled.id
    }

    pub fn world(&self) -> &WorldName {
        &self.compiled.world
    }

    pub fn name(&self) -> Option<&str> {
        self.compiled.name.as_deref()
    }

    pub fn source(&self) -> Option<&str> {
        self.compiled.source.as_deref()
    }

    pub fn source_object(&self) -> Option<&str> {
        self.compiled.source_object.as_deref()
    }

    pub fn tags(&self) -> &[String] {
        &self.compiled.tags
    }

    pub fn priority(&self) -> i64 {
        self.compiled.priority
    }

    pub fn plane(&self) -> Plane {
        self.compiled.footprint.plane
    }

    /// In world coordinates.
    pub fn height(&self) -> HeightRange {
        self.compiled.footprint.height
    }

    pub fn region(&self) -> &Arc<Region> {
        &self.compiled.footprint.region
    }

    /// Of the repaired outline.
    pub fn vertex_count(&self) -> usize {
        self.region().outline().vertices().len()
    }

    /// The store's revision at this zone's last change, or 0 if it was never stored.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn with_revision(&self, revision: u64) -> Self {
        Self { compiled: self.compiled.clone(), revision }
    }

    /// The definition in its canonical spelling, id and world included: equal texts compile to equal zones.
    pub fn definition_json(&self) -> &str {
        &self.compiled.definition
    }

    /// A JSON object.
    pub fn properties_json(&self) -> &str {
        let members = self.definition_json().strip_suffix('}').unwrap_or_default();
        let properties = members.get(members.len().saturating_sub(self.compiled.properties_length)..);
        properties.filter(|json| !json.is_empty()).unwrap_or("{}")
    }

    /// Starts to fetch what it takes to rank the zone.
    #[inline]
    pub fn prefetch_rank(&self) {
        prefetch(&self.compiled.priority);
        self.region().prefetch_area();
    }

    pub fn locate(&self, place: Place) -> Location {
        if self.height().admits(place.height) { self.region().locate(place.point) } else { Location::Exterior }
    }

    pub fn contains(&self, place: Place) -> bool {
        self.height().admits(place.height) && self.region().contains(place.point)
    }

    /// Whether [`Self::place`] gives a height. It does for every point of a zone, or for none.
    pub fn has_heights(&self) -> bool {
        !matches!(self.compiled.footprint.surface, Surface::Unknown)
    }

    /// Whether heights differ from point to point, so that [`Self::place`] has to search for a triangle.
    pub fn is_sloped(&self) -> bool {
        matches!(self.compiled.footprint.surface, Surface::Sloped(_))
    }

    /// A point of this zone, with the height that replies give it.
    #[inline]
    pub fn place(&self, point: Point, budget: &mut Budget) -> Result<Place> {
        let height = self.compiled.footprint.surface.height_at(point, self.region(), budget)?;
        Ok(Place { point, height: height.map(|height| self.height().clamp(height)) })
    }

    /// The outline's vertices, ring after ring, as a reply gives them.
    pub fn vertices(&self) -> impl Iterator<Item = WorldPoint> {
        self.region().outline().vertices().iter().enumerate().map(|(index, &point)| {
            let height =
                self.compiled.footprint.surface.height_of_vertex(index).map(|height| self.height().clamp(height));
            self.plane().to_world(Place { point, height })
        })
    }
}

impl std::fmt::Debug for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} in {} at revision {}", self.id(), self.world(), self.revision)
    }
}
