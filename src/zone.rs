//! The definition that users send, and the compiled zone that answers queries.

mod compile;
mod compose;
mod definition;
mod footprint;
mod geojson;
mod height;
mod link;
mod mesh;
mod names;
mod patch;
mod plane;
mod properties;
mod shape;
mod shape_version;
mod summary;
mod surface;
mod tiles;
mod transform;
mod wkt;

use std::borrow::Cow;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Location, Region, prefetch};
pub use crate::input::Polygons;
pub use compose::{Composition, NAMES_IN_STEPS, Operation, Step};
pub use definition::{Definition, Definitions};
pub use footprint::Footprint;
pub use geojson::GeoJson;
pub use height::HeightRange;
pub use link::{Link, LinkSummary, PlacedLink, checked_cost};
pub use mesh::{DEFAULT_STEP, Mesh};
pub use names::{WorldName, ZoneId};
pub use patch::MergePatch;
pub use plane::{Place, Plane, WorldBounds, WorldPoint};
pub use properties::Properties;
pub use shape::{FillRule, ZoneShape};
pub use shape_version::{ShapeVersion, unique_number};
pub use summary::{Measured, Size, Summary, WorldRing};
pub use tiles::Tiles;
pub use transform::{Scale, Transform, direction};

/// A named area of a world, ready for queries. It never changes, and is cheap to clone.
///
/// An [`Atlas`](crate::Atlas) makes one from a [`Definition`]. A copy of a world shares its zones with the original, so
/// a zone does not say which world it is in.
#[derive(Clone)]
pub struct Zone {
    compiled: Arc<Compiled>,
    revision: u64,
    serial: u64,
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
    definition_checksum: u32,
    properties_length: usize,
    version: ShapeVersion,
    composition: Option<Box<Composition>>,
    link: Option<Box<PlacedLink>>,
}

impl Zone {
    /// Its id, which no other zone of its world has.
    pub fn id(&self) -> &ZoneId {
        &self.compiled.id
    }

    /// The world that it was written to. Copies of that world hold it too, so this need not be where it was found.
    pub(crate) fn written_to(&self) -> &WorldName {
        &self.compiled.world
    }

    /// The world that it was written to, and its id.
    pub(crate) fn address(&self) -> (WorldName, ZoneId) {
        (self.written_to().clone(), self.id().clone())
    }

    /// Free text, such as its name in a level editor.
    pub fn name(&self) -> Option<&str> {
        self.compiled.name.as_deref()
    }

    /// The file that it was imported from.
    pub fn source(&self) -> Option<&str> {
        self.compiled.source.as_deref()
    }

    /// The object in that file: the editor's id or node path.
    pub fn source_object(&self) -> Option<&str> {
        self.compiled.source_object.as_deref()
    }

    /// Its tags, in the order given.
    pub fn tags(&self) -> &[String] {
        &self.compiled.tags
    }

    /// Where zones overlap, the one with the highest is named first.
    pub fn priority(&self) -> i64 {
        self.compiled.priority
    }

    /// The two axes that it is drawn in.
    pub fn plane(&self) -> Plane {
        self.compiled.footprint.plane
    }

    /// In world coordinates.
    pub(crate) fn height(&self) -> HeightRange {
        self.compiled.footprint.height
    }

    /// Whether it is [made from other zones](Definition::composed).
    pub fn is_composed(&self) -> bool {
        self.compiled.composition.is_some()
    }

    /// Whether it is a [link](Definition::link).
    pub fn is_link(&self) -> bool {
        self.compiled.link.is_some()
    }

    pub(crate) fn link(&self) -> Option<&PlacedLink> {
        self.compiled.link.as_deref()
    }

    /// Whether it has a shape of its own, as a composed zone and a link have not. Only a place is found by place or by tag.
    pub(crate) fn is_place(&self) -> bool {
        !self.is_composed() && !self.is_link()
    }

    pub(crate) fn composition(&self) -> Option<&Composition> {
        self.compiled.composition.as_deref()
    }

    /// Whether a step of its own names this id.
    pub(crate) fn has_part(&self, id: &ZoneId) -> bool {
        self.composition().is_some_and(|composition| composition.ids().any(|own| own == id.as_str()))
    }

    /// Its outline, bounds, area and triangles, in the axes of its plane.
    ///
    /// For a mesh, it is the outline as seen from above. A composed zone's own region is empty. [`Area::region`](crate::Area::region) gives what its parts make.
    pub fn region(&self) -> &Arc<Region> {
        &self.compiled.footprint.region
    }

    /// Of the repaired outline, or of a mesh's triangles.
    pub(crate) fn vertex_count(&self) -> usize {
        self.footprint()
            .ground()
            .map_or(self.region().outline().vertices().len(), |ground| ground.relief().vertex_count)
    }

    /// The revision at which it was written, or 0 if it never was. Replies give `World::revision_of`.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The serial number of the edit that wrote it, which no other stored zone has.
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    pub(crate) fn stored_as(self, revision: u64, serial: u64) -> Self {
        Self { revision, serial, ..self }
    }

    /// What it was made from, ready to be put in any world.
    pub fn definition(&self) -> Result<Definition> {
        Ok(Definition { world: None, plane: Some(self.plane()), ..self.definition_json().parse()? })
    }

    /// As [`Self::definition_json`], naming `world`.
    pub(crate) fn definition_in(&self, world: &WorldName) -> Cow<'_, str> {
        Definition::json_in(self.definition_json(), self.written_to(), world)
    }

    /// The definition in its canonical spelling, id and world included: equal texts compile to equal zones.
    pub(crate) fn definition_json(&self) -> &str {
        &self.compiled.definition
    }

    /// The [`checksum`] of [`Self::definition_json`].
    pub(crate) fn definition_checksum(&self) -> u32 {
        self.compiled.definition_checksum
    }

    /// The game's own data, as a JSON object.
    pub fn properties_json(&self) -> &str {
        let members = self.definition_json().strip_suffix('}').unwrap_or_default();
        let properties = members.get(members.len().saturating_sub(self.compiled.properties_length)..);
        properties.filter(|json| !json.is_empty()).unwrap_or("{}")
    }

    /// Starts to fetch what it takes to rank the zone.
    #[inline]
    pub(crate) fn prefetch_rank(&self) {
        prefetch(&self.compiled.priority);
        self.region().prefetch_area();
    }

    /// Starts to fetch what [`Self::contains_given`] reads.
    #[inline]
    pub(crate) fn prefetch_heights(&self) {
        prefetch(&self.footprint().surface);
    }

    /// The work is bounded by the region's `locate_cost`, unless the zone has floors.
    #[inline]
    pub(crate) fn locate(&self, place: Place) -> Location {
        match self.footprint().ground() {
            _ if !self.height().admits(place.height) => Location::Exterior,
            None => self.region().locate(place.point),
            Some(ground) => {
                ground.locate(place.point, place.height, &mut Budget::unlimited()).unwrap_or(Location::Exterior)
            }
        }
    }

    #[inline]
    pub(crate) fn contains(&self, place: Place) -> bool {
        self.locate(place).is_inside()
    }

    /// As [`Self::contains`], given whether its region holds the point.
    #[inline(always)]
    pub(crate) fn contains_given(&self, is_in_region: bool, place: Place, budget: &mut Budget) -> Result<bool> {
        match self.footprint().ground() {
            None => Ok(is_in_region & self.height().admits(place.height)),
            Some(ground) => Ok(ground.locate(place.point, place.height, budget)?.is_inside()),
        }
    }

    pub(crate) fn footprint(&self) -> &Footprint {
        &self.compiled.footprint
    }

    pub(crate) fn version(&self) -> &ShapeVersion {
        &self.compiled.version
    }

    /// The outline's vertices, ring after ring, as a reply gives them.
    pub(crate) fn vertices(&self) -> impl Iterator<Item = WorldPoint> {
        self.region().outline().vertices().iter().enumerate().map(|(index, &point)| {
            let height = match self.footprint().ground() {
                None => self.footprint().surface.height_of_vertex(index).map(|height| self.height().clamp(height)),
                Some(ground) => ground.height_over(point, None, &mut Budget::unlimited()).unwrap_or_default(),
            };
            self.plane().to_world(Place { point, height })
        })
    }
}

/// CRC-32, which is the same on every replica and in every release.
pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

impl std::fmt::Debug for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} in {} at revision {}", self.id(), self.written_to(), self.revision)
    }
}
