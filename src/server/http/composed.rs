//! Builds the composed zones that a reply describes. A write stores only their steps.

use std::collections::HashMap;
use std::sync::Arc;

use super::App;
use super::lanes::Lane;
use crate::area::{AreaSpec, Purpose};
use crate::atlas::World;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::Region;
use crate::zone::{Measured, Size, Summary, WorldName, WorldRing, Zone, ZoneId};

/// What a point of a ring takes, here and in the reply.
const BYTES_PER_VERTEX: usize = 224;
const STEPS_PER_VERTEX: usize = 32;

/// The composed zones of one reply. It keeps what the reply says of each, and leaves their geometry to the cache.
pub struct Measurements {
    rings: bool,
    /// Whether the reply is to a write that is done, and so must not fail.
    is_after_write: bool,
    zones: HashMap<(WorldName, ZoneId), Measured>,
    /// Counts the rings and the warnings of all of them together.
    memory: Budget,
}

/// What one zone adds to a reply, beyond its plain summary.
#[derive(Default)]
pub struct Cost {
    pub ring_points: usize,
    pub warning_bytes: usize,
    /// The vertices that a composed zone is built from, whether or not the cache has it.
    pub part_vertices: usize,
}

impl Measurements {
    /// `rings` gives the summaries their outlines.
    pub fn for_read(app: &App, rings: bool) -> Self {
        Self { rings, is_after_write: false, zones: HashMap::new(), memory: app.budget() }
    }

    pub fn after_write(app: &App, rings: bool) -> Self {
        Self { is_after_write: true, ..Self::for_read(app, rings) }
    }

    /// Builds `zone` if it is composed. One that cannot be built is described as empty, with a warning, unless a retry
    /// of the request could do better.
    pub async fn add(&mut self, app: &App, world: &World, zone: &Zone) -> Result<Cost> {
        if !zone.is_composed() {
            return Ok(Cost { ring_points: if self.rings { zone.vertex_count() } else { 0 }, ..Cost::default() });
        }
        let (measured, cost) = match Box::pin(self.measure(app, world, zone)).await {
            Err(error) if self.is_after_write || error.code == Code::TooLarge => self.unbuilt(&error),
            measured => measured?,
        };
        self.zones.insert((world.name().clone(), zone.id().clone()), measured);
        Ok(cost)
    }

    /// The summary of any zone. A composed one must have been added.
    pub fn summary<'a>(&'a self, world: &'a World, zone: &'a Zone) -> Summary<'a> {
        let measured = zone.is_composed().then(|| self.zones.get(&(world.name().clone(), zone.id().clone()))).flatten();
        world.summary(zone).with_rings(self.rings).with_measured(measured)
    }

    async fn measure(&mut self, app: &App, world: &World, zone: &Zone) -> Result<(Measured, Cost)> {
        let area = Arc::new(world.area(AreaSpec::zone(zone.id().as_str()))?.cached_in(&app.areas.cache));
        app.build(&area, Purpose::Contains).await?;
        let wants_rings = self.rings;
        let measure = app.attempt(Lane::Inline, 0, move |budget| {
            let (region, mut rings) = (area.region(budget)?, None);
            let size = Size::of(&region);
            if wants_rings {
                budget.spend(size.vertices * STEPS_PER_VERTEX)?;
                budget.allocate(size.vertices * BYTES_PER_VERTEX)?;
                rings = Some(WorldRing::all_of(&region, area.vertices(budget)?.into_iter()));
            }
            Ok((size, rings, area.part_vertices(budget)?))
        });
        let (size, rings, part_vertices) = measure.await?;
        let warnings = zone.composition().map_or_else(Vec::new, |steps| world.composition_warnings(steps));
        let ring_points = if wants_rings { size.vertices } else { 0 };
        let warning_bytes = warnings.iter().map(String::len).sum();
        self.memory.allocate(ring_points * BYTES_PER_VERTEX + warning_bytes)?;
        Ok((Measured { size, warnings, rings }, Cost { ring_points, warning_bytes, part_vertices }))
    }

    fn unbuilt(&self, error: &Error) -> (Measured, Cost) {
        let warning = format!("it is described as empty here, since it could not be built: {error}");
        let cost = Cost { warning_bytes: warning.len(), ..Cost::default() };
        (Measured { size: Size::of(Region::empty()), warnings: vec![warning], rings: self.rings.then(Vec::new) }, cost)
    }
}
