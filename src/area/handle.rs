//! An area as its callers hold it: which area it is, and whatever of its geometry has been needed so far.

use std::fmt;
#[cfg(feature = "server")]
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use super::build::Built;
use super::cache::{AreaCache, Hold};
use super::gather::gather;
use super::layers::{Layers, Purpose};
use super::part::Part;
use super::shortcut::Shortcut;
use super::spec::{AreaSpec, Base, Length};
use super::tester::Tester;
use super::weight::{Weight, WeightedZones};
use crate::atlas::{Atlas, Tags, World};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Bounds, Ground, Region, indexed};
use crate::input::{length, quoted};
use crate::position::Position;
use crate::zone::{Place, Plane, WorldPoint, Zone, checked_cost};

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
    /// The second is for a purpose that needs the true cut. Both may be the same.
    built: [OnceLock<Built>; 2],
}

/// What a server needs to know to schedule a build.
#[cfg(feature = "server")]
pub struct BuildPlan {
    /// Equal for builds that would do the same work.
    pub fingerprint: u64,
    pub vertices: usize,
}

impl World {
    /// The area that `spec` describes. It fails if `spec` names a zone that the world does not have.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let farm = atlas.world("default").unwrap();
    /// let pasture = farm.area(AreaSpec::tagged(["grass", "trees"]).margin(1.0))?;
    /// assert!(pasture.contains([25, 52])?);
    /// assert!(farm.area(AreaSpec::zone("moon")).is_err());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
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
        let find = |id: &str| find(id).and_then(|zone| refuse_link(&zone).map(|()| zone));
        let zone = match &spec.base {
            Base::Zone(id) => Some(find(id)?),
            Base::Tags(_) => None,
        };
        spec.margin = Length(length("margin", spec.margin.0)?);
        for (field, ids) in [("within", &spec.within), ("exclude", &spec.exclude)] {
            ids.iter().try_for_each(|id| find(id).map(drop)).map_err(|error| error.at(field))?;
        }
        for (field, entries) in [("weights", &spec.weights), ("costs", &spec.costs)] {
            for (index, entry) in entries.iter().enumerate() {
                let number =
                    if field == "costs" { checked_cost("cost", entry.weight).map(drop) } else { entry.check() };
                let checked = number.and_then(|()| match &entry.zones {
                    WeightedZones::Id(id) => find(id).map(drop).map_err(|error| error.at("zone")),
                    WeightedZones::Tag(_) => Ok(()),
                });
                checked.map_err(|error| error.within(format_args!("{field}[{index}]")))?;
            }
        }
        Ok(Self {
            world: world.filter(|world| !world.is_empty()).cloned(),
            zone,
            spec,
            cache: None,
            built: Default::default(),
        })
    }

    /// Takes geometry from `cache` where it can, and leaves there what it has to build.
    ///
    /// ```
    /// # use zonekeeper::{AreaCache, AreaSpec};
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let cache = AreaCache::new(64 << 20);
    /// let pen = || atlas.area("default", AreaSpec::zone("pen").margin(0.5)).map(|area| area.cached_in(&cache));
    /// pen()?.wander([70, 8], None, "first")?;
    /// let bytes = cache.bytes();
    /// pen()?.wander([70, 8], None, "second")?;
    /// assert_eq!(cache.bytes(), bytes);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    #[must_use]
    pub fn cached_in(self, cache: &AreaCache) -> Self {
        Self { cache: Some(cache.clone()), ..self }
    }

    /// Builds now what `purpose` needs, so that the first such call is as quick as the rest.
    ///
    /// Building takes time in proportion to the vertices of the area's zones, so a game does it while a level loads,
    /// or on another thread.
    ///
    /// ```
    /// # use zonekeeper::{AreaSpec, Budget, Purpose};
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let dry = atlas.area("default", AreaSpec::zone("ground").exclude_tag(["water"]).margin(0.5))?;
    /// dry.prepare(Purpose::Move, &mut Budget::unlimited())?;
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn prepare(&self, purpose: Purpose, budget: &mut Budget) -> Result<()> {
        self.layers(purpose, budget).map(drop)
    }

    /// Whether `point` is in the area or on its boundary. The answer is exact, for the polygon that movers use.
    ///
    /// A point with a height must also be within the zone's range of heights.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let dry = atlas.area("default", AreaSpec::zone("ground").exclude_tag(["water"]).margin(0.5))?;
    /// assert!(dry.contains([5, 20])?);
    /// assert!(!dry.contains([15, 20])?);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn contains(&self, point: impl Into<Position>) -> Result<bool> {
        let place = self.plane().checked(point)?;
        if let Some(zone) = self.whole_zone() {
            return Ok(zone.contains(place));
        }
        let mut budget = Budget::unlimited();
        let Some(layers) = self.layers(Purpose::Contains, &mut budget)? else { return Ok(false) };
        if let Some(floors) = &layers.floors {
            return Ok(floors.allowed(&mut budget)?.locate(place.point, place.height, &mut budget)?.is_inside());
        }
        let is_inside = layers.polygon(&mut budget)?.is_some_and(|region| region.contains(place.point));
        Ok(is_inside && layers.base.height().admits(place.height))
    }

    /// The polygon that [`Self::contains`] tests and movers use, in the axes of the plane: its outline, area and
    /// triangles, and a quicker test for many points at once. If nothing is left, it is empty. For an area with floors,
    /// it is their outline as seen from above.
    ///
    /// ```
    /// # use zonekeeper::{AreaSpec, Budget};
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let dry = atlas.area("default", AreaSpec::zone("ground").exclude_tag(["water"]).margin(0.5))?;
    /// let region = dry.region(&mut Budget::unlimited())?;
    /// assert_eq!(region.outline().rings().filter(|ring| !ring.is_hole).count(), 2, "the shore and the island");
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn region(&self, budget: &mut Budget) -> Result<Arc<Region>> {
        let region = self.polygon(budget)?;
        region.triangulate(None, budget)?;
        Ok(region)
    }

    /// As [`Self::region`], for a caller that needs no triangles.
    fn polygon(&self, budget: &mut Budget) -> Result<Arc<Region>> {
        if let Some(zone) = self.whole_zone() {
            return Ok(zone.region().clone());
        }
        let polygon = self.layers(Purpose::Contains, budget)?.map(|layers| layers.polygon(budget));
        Ok(polygon.transpose()?.flatten().unwrap_or(Region::empty()).clone())
    }

    /// A warning for each tag of its [`AreaSpec`] that selects no zone, as [`World::tag_warnings`] gives them.
    pub fn warnings(&self) -> Vec<String> {
        let selected = if let Base::Tags(tags) = &self.spec.base { &tags[..] } else { &[] };
        let tags = selected
            .iter()
            .chain(&self.spec.exclude_tag)
            .chain(self.spec.weights.iter().chain(&self.spec.costs).filter_map(Weight::named_tag));
        self.world.as_ref().map_or_else(Vec::new, |world| world.tag_warnings(tags))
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
        let zone = self.zone.as_ref().filter(|zone| !zone.is_composed()).map(|zone| zone.region().bounds());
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

    /// The zone, if the area is just that and it is flat, so that there is nothing to build.
    pub(crate) fn whole_zone(&self) -> Option<&Zone> {
        let is_flat = |zone: &&Zone| !zone.is_composed() && zone.footprint().ground().is_none();
        self.zone.as_deref().filter(|_| self.spec.is_whole() && self.spec.weights.is_empty()).filter(is_flat)
    }

    /// How errors speak of what it is cut from.
    pub(crate) fn base_name(&self) -> String {
        let own =
            self.zone.as_ref().map_or_else(|| "the tagged zones".to_owned(), |zone| format!("zone \"{}\"", zone.id()));
        self.spec.within.iter().take(4).fold(own, |name, id| format!("{name} within \"{id}\""))
    }

    pub(crate) fn tester(&self, budget: &mut Budget) -> Result<Tester> {
        if let Some(zone) = self.whole_zone() {
            return Ok(Tester::of_zone(zone));
        }
        let height = self.layers(Purpose::Contains, budget)?.map(|layers| layers.base.height()).unwrap_or_default();
        let floors = self.floors(budget)?.cloned();
        let region = if floors.is_some() { Region::empty().clone() } else { self.polygon(budget)? };
        Ok(Tester { region, height, plane: self.plane(), floors })
    }

    /// The allowed area, if it has floors.
    pub(crate) fn floors(&self, budget: &mut Budget) -> Result<Option<&Arc<Ground>>> {
        if self.whole_zone().is_some() {
            return Ok(None);
        }
        let floors = self.layers(Purpose::Contains, budget)?.and_then(|layers| layers.floors.as_ref());
        floors.map(|floors| floors.allowed(budget)).transpose()
    }

    /// The vertices of triangles that tile `floors`, as a reply gives them, and three indices for each triangle.
    pub(crate) fn triangles_of(&self, floors: &Ground, budget: &mut Budget) -> Result<(Vec<WorldPoint>, Vec<u32>)> {
        let (spots, indices) = indexed(floors.floors.faces(budget)?.into_iter());
        let places = spots.into_iter().map(|spot| Place { point: spot.point, height: Some(spot.height) });
        Ok((places.map(|place| self.plane().to_world(place)).collect(), indices))
    }

    /// The vertices of [`Self::region`], ring after ring, as a reply gives them.
    pub(crate) fn vertices(&self, budget: &mut Budget) -> Result<Vec<WorldPoint>> {
        if let Some(zone) = self.whole_zone() {
            return Ok(zone.vertices().collect());
        }
        let region = self.region(budget)?;
        let Some(layers) = self.layers(Purpose::Contains, budget)? else { return Ok(Vec::new()) };
        let floors = self.floors(budget)?;
        let place = |&point| {
            let height = match floors {
                Some(floors) => floors.height_over(point, None, budget)?,
                None => layers.base.height_at(point, budget)?,
            };
            Ok(self.plane().to_world(Place { point, height }))
        };
        region.outline().vertices().iter().map(place).collect()
    }

    /// Another zone of its world, built and counted if that zone is composed. `None` if it is empty.
    pub(crate) fn part_of(&self, id: &str, budget: &mut Budget) -> Result<Option<Part>> {
        let world =
            self.world.as_ref().ok_or_else(|| Error::new(Code::ZoneNotFound, format!("no zone {}", quoted(id))))?;
        let zone = world.existing(id)?;
        if !zone.is_composed() {
            return Ok(Some(Part::Zone(zone.footprint().clone())));
        }
        let other = self.sibling(AreaSpec::zone(id))?;
        let region = other.region(budget)?;
        budget.allocate(region.heap_bytes())?;
        let part = other.layers(Purpose::Contains, budget)?.map(|layers| layers.cut.clone());
        Ok(part.filter(|_| !region.outline().is_empty()))
    }

    /// Another area of the same snapshot, in the same cache.
    pub(super) fn sibling(&self, spec: AreaSpec) -> Result<Self> {
        let Some(world) = &self.world else { return Ok(self.clone()) };
        Ok(Self { cache: self.cache.clone(), ..world.area(spec)? })
    }

    fn cache(&self) -> AreaCache {
        self.cache.clone().unwrap_or_else(|| AreaCache::new(0))
    }

    /// Its layers, built for `purpose`. `None` in a world that has no zones.
    pub(crate) fn layers(&self, purpose: Purpose, budget: &mut Budget) -> Result<Option<&Layers>> {
        let known = self.known(purpose);
        if let Some(built) = known.filter(|built| built.layers.is_built(purpose)) {
            return Ok(Some(&built.layers));
        }
        let Some(world) = &self.world else { return Ok(None) };
        let built = budget.releasing(|budget| {
            let inputs = gather(world, &self.spec, purpose, budget)?;
            Built::prepare(known.cloned(), &inputs, purpose, &self.cache(), budget)
        })?;
        // If another thread got there first, its layers may lack what this purpose needs, and build that on demand.
        Ok(Some(&self.adopt(world, purpose, built).layers))
    }

    fn built_for(&self, purpose: Purpose) -> &OnceLock<Built> {
        &self.built[usize::from(self.spec.needs_true_cut(purpose))]
    }

    /// Its own layers, or those that a shortcut leads to. Some or all of them may be unbuilt.
    fn known(&self, purpose: Purpose) -> Option<&Built> {
        let own = self.built_for(purpose);
        own.get().or_else(|| {
            let entry = self.cache.as_ref()?.follow(&Shortcut::new(self.world.as_ref()?, &self.spec, purpose))?;
            Built::of(entry).map(|built| own.get_or_init(|| built))
        })
    }

    fn adopt(&self, world: &World, purpose: Purpose, built: Built) -> &Built {
        let own = self.built_for(purpose);
        if let Some(cache) = self.cache.as_ref().filter(|_| own.get().is_none()) {
            cache.add_shortcut(Shortcut::new(world, &self.spec, purpose), &built.entry);
        }
        own.get_or_init(|| built)
    }

    /// Whether a call for `purpose` is known to find all that it needs built, here or in the cache. Always quick.
    pub(crate) fn is_prepared(&self, purpose: Purpose) -> bool {
        let needs_only_the_zone =
            self.whole_zone().is_some() && matches!(purpose, Purpose::Contains | Purpose::Sample | Purpose::Nearest);
        self.world.is_none()
            || needs_only_the_zone
            || self.known(purpose).is_some_and(|built| built.layers.is_built(purpose))
    }

    /// What there is to build for `purpose`, or `None` if gathering its zones shows that the cache has all of that.
    #[cfg(feature = "server")]
    pub(crate) fn plan(&self, purpose: Purpose, budget: &mut Budget) -> Result<Option<BuildPlan>> {
        let Some(world) = &self.world else { return Ok(None) };
        let inputs = gather(world, &self.spec, purpose, budget)?;
        if Built::find(&inputs, &self.cache())
            .is_some_and(|built| self.adopt(world, purpose, built).layers.is_built(purpose))
        {
            return Ok(None);
        }
        let fingerprint = foldhash::quality::FixedState::default().hash_one(inputs.key());
        Ok(Some(BuildPlan { fingerprint, vertices: inputs.vertex_count() }))
    }

    /// The vertices of the zones that it is made from, which the work of building it grows with.
    pub(crate) fn part_vertices(&self, budget: &mut Budget) -> Result<usize> {
        let Some(world) = &self.world else { return Ok(0) };
        budget.releasing(|budget| Ok(gather(world, &self.spec, Purpose::Contains, budget)?.vertex_count()))
    }

    /// Tells the cache that its layers have grown.
    pub(super) fn reweigh(&self) {
        if let Some((cache, built)) = self.cache.as_ref().zip(self.built_for(Purpose::Move).get()) {
            cache.keep(&built.entry);
        }
    }

    /// For whatever keeps some of its geometry for samples, after the area itself has gone.
    pub(crate) fn hold(&self) -> Option<Hold> {
        self.built_for(Purpose::Sample).get().map(|built| Hold::on(&built.entry))
    }

    /// What a cache needs room for, to keep what is built of it so far.
    #[cfg(feature = "server")]
    pub(crate) fn built_bytes(&self) -> usize {
        self.built.iter().filter_map(OnceLock::get).map(|built| built.entry.total_bytes()).max().unwrap_or(0)
    }
}

/// For a zone that is named where a place is needed.
pub(super) fn refuse_link(zone: &Zone) -> Result<()> {
    let refusal = || format!("\"{}\" is a link, which is no place; a path takes it with links or link_tag", zone.id());
    if zone.is_link() { Err(Error::new(Code::InvalidRequest, refusal())) } else { Ok(()) }
}

impl fmt::Debug for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Area").field(&self.spec).finish()
    }
}
