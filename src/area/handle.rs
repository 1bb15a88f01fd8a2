//! An area as its callers hold it: which area it is, and whatever of its geometry has been needed so far.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use super::build::Built;
use super::cache::AreaCache;
use super::layers::{Layers, Purpose};
use super::recipe::Inputs;
use super::spec::{AreaSpec, Base, Length};
use crate::atlas::{Atlas, Tags, World};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Budget};
use crate::input::{Position, length};
use crate::zone::{Plane, Zone};

/// The steps that are worth spending to learn whether the cache has an area.
const LOOKUP_STEPS: u64 = 16_384;

/// The ground that something may be on: a zone, or the zones with some tags, less other zones and a margin.
///
/// It answers for the zones as they were when [`World::area`] made it. Making one costs next to nothing. Its geometry is
/// built by the first call that needs it, or by [`Self::prepare`], and kept, so hold on to an area for as long as its
/// zones stay the same. Clones share what was built before the cloning, and any number of threads may ask at once.
///
/// The plain calls take as long as they need. [`Self::sample_with`] and [`Self::mover`] have more options, and a
/// [`Budget`] to bound their work.
#[derive(Clone)]
pub struct Area {
    /// Absent for tags in a world that has no zones.
    world: Option<World>,
    /// Absent for tags.
    zone: Option<Arc<Zone>>,
    spec: AreaSpec,
    cache: Option<AreaCache>,
    built: OnceLock<Built>,
}

/// What a server needs to know to schedule a build.
pub struct BuildPlan {
    /// Equal for builds that would do the same work.
    pub fingerprint: u64,
    pub vertices: usize,
}

impl World {
    /// The area that `spec` describes. It fails if `spec` names a zone that the world does not have.
    pub fn area(&self, spec: AreaSpec) -> Result<Area> {
        Area::new(Some(self), spec, |id| self.existing(id).cloned())
    }
}

impl Atlas {
    /// As [`World::area`], in the world with this name. Tags in a world that has no zones give an empty area.
    pub fn area(&self, world: &str, spec: AreaSpec) -> Result<Area> {
        Area::new(self.world(world), spec, |id| self.zone(world, id).cloned())
    }
}

impl Area {
    fn new(world: Option<&World>, mut spec: AreaSpec, find: impl Fn(&str) -> Result<Arc<Zone>>) -> Result<Self> {
        let zone = match &spec.base {
            Base::Zone(id) => Some(find(id)?),
            Base::Tags(_) => None,
        };
        spec.margin = Length(length("margin", spec.margin.0)?);
        for id in &spec.exclude {
            find(id).map_err(|error| error.at("exclude"))?;
        }
        Ok(Self {
            world: world.filter(|world| !world.is_empty()).cloned(),
            zone,
            spec,
            cache: None,
            built: OnceLock::new(),
        })
    }

    /// Takes geometry from `cache` where it can, and leaves there what it has to build.
    #[must_use]
    pub fn cached_in(self, cache: &AreaCache) -> Self {
        Self { cache: Some(cache.clone()), ..self }
    }

    /// Builds now what `purpose` needs, so that the first such call is as quick as the rest.
    ///
    /// Building takes time in proportion to the vertices of the area's zones, so a game does it while a level loads,
    /// or on another thread.
    pub fn prepare(&self, purpose: Purpose, budget: &mut Budget) -> Result<()> {
        self.layers(purpose, budget).map(drop)
    }

    /// Whether `point` is in the area or on its boundary. The answer is exact, for the very polygon that movers use.
    ///
    /// A point with a height must also be within the zone's range of heights.
    pub fn contains(&self, point: impl Into<Position>) -> Result<bool> {
        let place = self.plane().checked(point)?;
        if let Some(zone) = self.whole_zone() {
            return Ok(zone.contains(place));
        }
        let mut budget = Budget::unlimited();
        let Some(layers) = self.layers(Purpose::Contains, &mut budget)? else { return Ok(false) };
        let is_inside = layers.polygon(&mut budget)?.is_some_and(|region| region.contains(place.point));
        Ok(is_inside && layers.base.height().admits(place.height))
    }

    /// The plane of its world.
    pub fn plane(&self) -> Plane {
        self.world.as_ref().map_or(Plane::default(), World::plane)
    }

    pub(crate) fn world(&self) -> Option<&World> {
        self.world.as_ref()
    }

    pub(crate) fn spec(&self) -> &AreaSpec {
        &self.spec
    }

    /// A box that holds it, found without building anything.
    pub(crate) fn bounds(&self) -> Bounds {
        let zone = self.zone.as_ref().map(|zone| zone.region().bounds());
        zone.or_else(|| self.world.as_ref().map(World::bounds)).unwrap_or(Bounds::EMPTY)
    }

    pub(crate) fn margin(&self) -> f64 {
        self.spec.margin.0
    }

    /// The tags that choose its zones, unless it is one zone's.
    pub(crate) fn tags(&self) -> Option<Tags> {
        let Base::Tags(tags) = &self.spec.base else { return None };
        Some(Tags::any_of(tags.clone()))
    }

    /// The zone, if the area is just that, and so has nothing to cut.
    pub(crate) fn whole_zone(&self) -> Option<&Zone> {
        self.zone.as_deref().filter(|_| self.spec.is_whole())
    }

    /// How errors speak of what it is cut from.
    pub(super) fn base_name(&self) -> String {
        self.zone.as_ref().map_or_else(|| "the tagged zones".to_owned(), |zone| format!("zone \"{}\"", zone.id()))
    }

    /// Its layers, built for `purpose`. `None` in a world that has no zones.
    pub(crate) fn layers(&self, purpose: Purpose, budget: &mut Budget) -> Result<Option<&Layers>> {
        let known = self.built.get();
        if let Some(built) = known.filter(|built| built.layers.is_built(purpose)) {
            return Ok(Some(&built.layers));
        }
        let Some(world) = &self.world else { return Ok(None) };
        let inputs = Inputs::gather(world, &self.spec, budget)?;
        let cache = self.cache.clone().unwrap_or_else(|| AreaCache::new(0));
        let built = Built::prepare(known.cloned(), &inputs, purpose, &cache, budget)?;
        // If another thread got there first, its layers may lack what this purpose needs, and build that on demand.
        Ok(Some(&self.built.get_or_init(|| built).layers))
    }

    /// Whether a call for `purpose` would find all that it needs built, here or in the cache. Always quick.
    pub(crate) fn is_prepared(&self, purpose: Purpose) -> bool {
        let needs_only_the_zone = self.whole_zone().is_some() && purpose == Purpose::Contains;
        let Some(world) = self.world.as_ref().filter(|_| !needs_only_the_zone) else { return true };
        if self.built.get().is_none()
            && let Some(cache) = &self.cache
            && let Ok(inputs) = Inputs::gather(world, &self.spec, &mut Budget::new(LOOKUP_STEPS))
            && let Some(built) = Built::find(&inputs, cache)
        {
            self.built.get_or_init(|| built);
        }
        match self.built.get() {
            Some(built) => built.layers.is_built(purpose),
            None => self.whole_zone().is_some() && purpose != Purpose::Move,
        }
    }

    pub(crate) fn plan(&self, budget: &mut Budget) -> Result<BuildPlan> {
        let world = self.world.as_ref().ok_or_else(|| Error::internal("an area with no world needs no build"))?;
        let inputs = Inputs::gather(world, &self.spec, budget)?;
        let fingerprint = foldhash::quality::FixedState::default().hash_one(inputs.key());
        Ok(BuildPlan { fingerprint, vertices: inputs.vertex_count() })
    }
}

impl fmt::Debug for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Area").field(&self.spec).finish()
    }
}
