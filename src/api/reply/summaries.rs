//! The zones that a reply describes. A write stores only the steps of a composed zone, so it has to be built first.
//!
//! A host takes each area from [`Summaries::next_composed`], builds it, and gives its [`measure`] to [`Summaries::add`].

use std::collections::HashMap;
use std::sync::Arc;

use crate::area::{Area, AreaCache, AreaSpec};
use crate::atlas::{Atlas, World};
use crate::budget::Budget;
use crate::error::{Code, Result};
use crate::geometry::Region;
use crate::zone::{Measured, Size, Summary, WorldName, WorldRing, Zone, ZoneId};

/// A page ends early once it is about this long, so that no `limit` can make a reply too large to hold.
const PAGE_BYTES: usize = 64 << 20;

/// A page with outlines ends early once it has this many vertices, so that a map can draw it at once.
const PAGE_VERTICES: usize = 200_000;

/// A page ends early once its composed zones are made from this many vertices, so that it is built in a few seconds.
const PAGE_PART_VERTICES: usize = 2_000_000;

/// About how long a summary is, without its free texts.
const SUMMARY_BYTES: usize = 320;

/// What a point of a ring takes: once it is measured, and then while the reply is written.
const MEASURED_BYTES_PER_VERTEX: usize = 224;
const WRITTEN_BYTES_PER_VERTEX: usize = 160;

const STEPS_PER_VERTEX: usize = 32;
const BYTES_PER_STEP: usize = 4;

/// It keeps what the reply says of each composed zone, and leaves their geometry to the cache.
pub struct Summaries {
    atlas: Arc<Atlas>,
    zones: Vec<(WorldName, Arc<Zone>)>,
    /// How many of `zones` are ready to be described.
    ready: usize,
    measured: HashMap<(WorldName, ZoneId), Measured>,
    rings: bool,
    /// The reply to a write that is done must not fail, or end early.
    is_after_write: bool,
    totals: Totals,
}

/// Of the zones that are ready.
#[derive(Default)]
struct Totals {
    bytes: usize,
    ring_points: usize,
    /// The vertices that composed zones are built from, whether or not the cache has them.
    part_vertices: usize,
}

pub struct Measurement {
    measured: Measured,
    part_vertices: usize,
}

/// `area` is that of a composed zone.
pub fn measure(area: &Area, with_rings: bool, budget: &mut Budget) -> Result<Measurement> {
    let region = area.region(budget)?;
    let (mut size, mut rings) = (Size::of(&region), None);
    if let Some(floors) = area.floors(budget)? {
        let (vertices, indices) = budget.releasing(|budget| area.triangles_of(floors, budget))?;
        size = Size::of_floors(&region, floors, vertices.len(), indices.len() / 3);
    }
    if with_rings {
        budget.spend(region.outline().vertices().len() * STEPS_PER_VERTEX)?;
        budget.allocate(region.outline().vertices().len() * MEASURED_BYTES_PER_VERTEX)?;
        rings = Some(WorldRing::all_of(&region, area.vertices(budget)?.into_iter()));
    }
    let measured = Measured { size, warnings: Vec::new(), rings };
    Ok(Measurement { measured, part_vertices: area.part_vertices(budget)? })
}

impl Summaries {
    /// The most zones that can be on one page.
    pub const MOST: usize = PAGE_BYTES / SUMMARY_BYTES;

    /// Of as many of `zones` as fit on a page, which is at least one. `rings` gives them their outlines.
    pub fn page(atlas: &Arc<Atlas>, zones: Vec<(WorldName, Arc<Zone>)>, rings: bool) -> Self {
        let (atlas, measured, totals) = (atlas.clone(), HashMap::new(), Totals::default());
        Self { atlas, zones, ready: 0, measured, rings, is_after_write: false, totals }
    }

    pub fn after_write(atlas: &Arc<Atlas>, described: Vec<(WorldName, ZoneId)>, rings: bool) -> Self {
        let stored = |(world, id): (WorldName, ZoneId)| {
            let zone = atlas.get(world.as_str(), id.as_str()).filter(|zone| zone.is_composed())?;
            Some((world, zone.clone()))
        };
        Self { is_after_write: true, ..Self::page(atlas, described.into_iter().filter_map(stored).collect(), rings) }
    }

    pub fn has_rings(&self) -> bool {
        self.rings
    }

    /// Passes the zones that need no building, and gives the area of the next that does.
    pub fn next_composed(&mut self, cache: &AreaCache) -> Result<Option<Area>> {
        while let Some((world, zone)) = self.zones.get(self.ready).filter(|_| !self.is_full()) {
            if zone.is_composed() {
                return Ok(Some(self.atlas.area(world.as_str(), AreaSpec::zone(zone.id().as_str()))?.cached_in(cache)));
            }
            self.totals.bytes += summary_bytes(zone);
            self.totals.ring_points += if self.rings { zone.vertex_count() } else { 0 };
            self.ready += 1;
        }
        Ok(None)
    }

    /// Takes what came of the last area, and counts it in `memory`. A zone that cannot be built is described as empty,
    /// with a warning, unless a retry of the request could do better.
    pub fn add(&mut self, outcome: Result<Measurement>, memory: &mut Budget) -> Result<()> {
        let Some((world, zone)) = self.zones.get(self.ready) else { return Ok(()) };
        let counted = outcome.and_then(|mut measurement| {
            let (measured, world) = (&mut measurement.measured, self.atlas.world_or_empty(world.as_str()));
            measured
                .warnings
                .extend(zone.composition().into_iter().flat_map(|steps| world.composition_warnings(steps)));
            memory.allocate(ring_points(measured) * MEASURED_BYTES_PER_VERTEX + warning_bytes(measured))?;
            Ok(measurement)
        });
        let Measurement { measured, part_vertices } = match counted {
            Err(error) if self.is_after_write || error.code == Code::TooLarge => {
                let warnings = vec![format!("it is described as empty here, since it could not be built: {error}")];
                let measured = Measured { size: Size::of(Region::empty()), warnings, rings: self.rings.then(Vec::new) };
                Measurement { measured, part_vertices: 0 }
            }
            counted => counted?,
        };
        self.totals.bytes += summary_bytes(zone) + warning_bytes(&measured);
        self.totals.ring_points += ring_points(&measured);
        self.totals.part_vertices = self.totals.part_vertices.saturating_add(part_vertices);
        self.measured.insert((world.clone(), zone.id().clone()), measured);
        self.ready += 1;
        Ok(())
    }

    fn is_full(&self) -> bool {
        let Totals { bytes, ring_points, part_vertices } = self.totals;
        !self.is_after_write
            && (bytes >= PAGE_BYTES || ring_points >= PAGE_VERTICES || part_vertices >= PAGE_PART_VERTICES)
    }

    /// The most work that writing them takes.
    pub fn steps(&self) -> usize {
        self.totals.bytes / BYTES_PER_STEP + self.totals.ring_points * STEPS_PER_VERTEX
    }

    /// The zones on the page.
    pub fn zones(&self) -> &[(WorldName, Arc<Zone>)] {
        &self.zones[..self.ready]
    }

    /// The summary of each zone on the page. `budget` counts them, and the text that they become.
    pub fn all(&self, budget: &mut Budget) -> Result<Vec<Summary<'_>>> {
        // The text takes twice its size while its buffer grows.
        let text = 2 * self.totals.bytes + self.totals.ring_points * WRITTEN_BYTES_PER_VERTEX;
        budget.allocate(text + self.ready * size_of::<Summary>())?;
        Ok(self.zones().iter().map(|(world, zone)| self.of(self.atlas.world_or_empty(world.as_str()), zone)).collect())
    }

    /// The summary of any zone. A composed one must have been added.
    pub fn of<'a>(&'a self, world: &'a World, zone: &'a Zone) -> Summary<'a> {
        let key = zone.is_composed().then(|| (world.name().clone(), zone.id().clone()));
        world.summary(zone).with_rings(self.rings).with_measured(key.and_then(|key| self.measured.get(&key)))
    }
}

fn summary_bytes(zone: &Zone) -> usize {
    let texts = zone.tags().iter().map(String::as_str).chain(zone.name()).chain(zone.source());
    SUMMARY_BYTES + zone.properties_json().len() + texts.map(str::len).sum::<usize>()
}

fn ring_points(measured: &Measured) -> usize {
    if measured.rings.is_some() { measured.size.vertices } else { 0 }
}

fn warning_bytes(measured: &Measured) -> usize {
    measured.warnings.iter().map(String::len).sum()
}
