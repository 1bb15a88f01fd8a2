//! Builds the composed zones that a reply describes. A write stores only their steps.

use std::collections::HashMap;
use std::sync::Arc;

use super::App;
use super::lanes::Lane;
use super::memory::Counted;
use crate::area::{AreaSpec, Purpose};
use crate::atlas::World;
use crate::error::{Code, Error, Result};
use crate::geometry::Region;
use crate::zone::{Measured, Summary, WorldName, WorldRing, Zone, ZoneId};

/// What a point of a ring takes, here and in the reply.
const BYTES_PER_VERTEX: usize = 224;
const STEPS_PER_VERTEX: usize = 32;

/// The composed zones of one reply.
#[derive(Default)]
pub struct Measurements {
    rings: bool,
    /// Whether the reply is to a write that is done, and so must not fail.
    is_after_write: bool,
    zones: HashMap<(WorldName, ZoneId), Counted<Measured>>,
}

impl Measurements {
    /// `rings` gives the summaries their outlines.
    pub fn for_read(rings: bool) -> Self {
        Self { rings, ..Self::default() }
    }

    pub fn after_write(rings: bool) -> Self {
        Self { rings, is_after_write: true, ..Self::default() }
    }

    /// Builds `zone` if it is composed, and gives its number of vertices. One that cannot be built is described as
    /// empty, with a warning, unless a retry of the request could do better.
    pub async fn add(&mut self, app: &App, world: &World, zone: &Zone) -> Result<usize> {
        let Some(composition) = zone.composition() else { return Ok(zone.vertex_count()) };
        let mut measured = match Box::pin(self.measure(app, world, zone)).await {
            Err(error) if self.is_after_write || error.code == Code::TooLarge => unbuilt(&error, self.rings),
            measured => measured?,
        };
        measured.value.warnings.extend(world.composition_warnings(composition));
        let vertices = measured.region.outline().vertices().len();
        self.zones.insert((world.name().clone(), zone.id().clone()), measured);
        Ok(vertices)
    }

    /// The summary of any zone. A composed one must have been added.
    pub fn summary<'a>(&'a self, world: &'a World, zone: &'a Zone) -> Summary<'a> {
        let measured = zone.is_composed().then(|| self.zones.get(&(world.name().clone(), zone.id().clone()))).flatten();
        world.summary(zone).with_rings(self.rings).with_measured(measured.map(|measured| &measured.value))
    }

    async fn measure(&self, app: &App, world: &World, zone: &Zone) -> Result<Counted<Measured>> {
        let area = Arc::new(world.area(AreaSpec::zone(zone.id().as_str()))?.cached_in(&app.areas.cache));
        app.build(&area, Purpose::Contains).await?;
        let wants_rings = self.rings;
        let measure = app.attempt(Lane::Inline, 0, move |budget| {
            let (region, mut rings) = (area.region(budget)?, None);
            if wants_rings {
                budget.spend(region.outline().vertices().len() * STEPS_PER_VERTEX)?;
                budget.allocate(region.outline().vertices().len() * BYTES_PER_VERTEX)?;
                rings = Some(WorldRing::all_of(&region, area.vertices(budget)?.into_iter()));
            }
            Ok(Counted::new(Measured { region, warnings: Vec::new(), rings }, budget))
        });
        measure.await
    }
}

fn unbuilt(error: &Error, rings: bool) -> Counted<Measured> {
    let warnings = vec![format!("it is described as empty here, since it could not be built: {error}")];
    let measured = Measured { region: Region::empty().clone(), warnings, rings: rings.then(Vec::new) };
    Counted::new(measured, &mut crate::budget::Budget::unlimited())
}
