//! The allowed area: some zones, less the excluded ones, less a margin.

mod cache;

use std::sync::Arc;

pub use cache::{AreaCache, Key, Weigh};

use crate::atlas::{Atlas, Tags, World};
use crate::error::{Code, Error, Result};
use crate::geometry::{Bounds, Budget, Margin, Outline, OutlineError, Region};
pub use crate::input::length;
use crate::zone::Zone;

/// Up to this many zones with an excluded tag are looked at one by one. More are found by place.
const FEW_TAGGED: usize = 256;

/// The steps of work in finding one zone and putting it in a key.
const STEPS_PER_ZONE: usize = 20;

/// What a region's indexes take, for each vertex, once a query has built them.
const INDEX_BYTES_PER_VERTEX: usize = 128;

/// The parameters that make an allowed area.
#[derive(Clone, Debug, Default)]
pub struct AreaSpec {
    pub exclude: Vec<String>,
    pub exclude_tag: Vec<String>,
    pub margin: f64,
}

impl AreaSpec {
    /// Whether the allowed area is the zone itself.
    pub fn is_whole(&self) -> bool {
        self.exclude.is_empty() && self.exclude_tag.is_empty() && self.margin == 0.0
    }
}

/// The regions that an allowed area is made from, in an order that depends on their zones' ids alone.
pub struct Parts {
    included: Vec<Arc<Region>>,
    excluded: Vec<Arc<Region>>,
    margin: f64,
}

impl Parts {
    pub fn of_zone(atlas: &Atlas, zone: &Arc<Zone>, spec: &AreaSpec, budget: &mut Budget) -> Result<Self> {
        Self::new(atlas, zone.written_to().as_str(), vec![zone], Some(zone), spec, budget)
    }

    /// The zones that `tags` admit. One of them may have an excluded tag too.
    pub fn of_tags(atlas: &Atlas, world: &str, tags: &Tags, spec: &AreaSpec, budget: &mut Budget) -> Result<Self> {
        let zones = match atlas.world(world) {
            Some(world) => world.select(tags, None, usize::MAX, budget)?,
            None => Vec::new(),
        };
        Self::new(atlas, world, zones, None, spec, budget)
    }

    fn new(
        atlas: &Atlas,
        world: &str,
        zones: Vec<&Arc<Zone>>,
        spared_by_tags: Option<&Arc<Zone>>,
        spec: &AreaSpec,
        budget: &mut Budget,
    ) -> Result<Self> {
        let margin = length("margin", spec.margin)?;
        let included = regions_by_id(zones);
        let bounds = bounds_of(&included);
        let mut excluded = match atlas.world(world) {
            Some(world) if !spec.exclude_tag.is_empty() => tagged_near(world, &spec.exclude_tag, bounds, budget)?,
            _ => Vec::new(),
        };
        excluded.retain(|zone| spared_by_tags.is_none_or(|spared| spared.id() != zone.id()));
        for id in &spec.exclude {
            budget.spend(STEPS_PER_ZONE)?;
            excluded.push(atlas.zone(world, id).map_err(|error| error.at("exclude"))?);
        }
        excluded.retain(|zone| zone.region().bounds().intersects(bounds));
        Ok(Self { included, excluded: regions_by_id(excluded), margin })
    }

    /// The region, where there is nothing to join or cut.
    pub fn only_region(&self) -> Option<&Arc<Region>> {
        self.included.first().filter(|_| self.included.len() == 1 && self.excluded.is_empty())
    }

    pub fn vertex_count(&self) -> usize {
        self.included.iter().chain(&self.excluded).map(|region| region.outline().vertices().len()).sum()
    }

    pub fn key(&self) -> Key {
        Key::new(self.included.iter().chain(&self.excluded), self.included.len() as u64)
    }

    /// How far to keep from the boundary of the [`Cut`]. An excluded zone owns its boundary, and cutting rounds the
    /// corners that it makes, so with any exclusion this is a little more than the margin.
    pub fn clearance(&self) -> f64 {
        let bounds = || bounds_of(&self.included).union(bounds_of(&self.excluded));
        self.margin + if self.excluded.is_empty() { 0.0 } else { bounds().rounding() }
    }

    pub fn cut(&self, budget: &mut Budget) -> Result<Cut> {
        let mut outline = union(&self.included, budget).map_err(refusal)?;
        if !self.excluded.is_empty() {
            let excluded = union(&self.excluded, budget).map_err(refusal)?;
            outline = outline.difference(&excluded, budget).map_err(refusal)?;
        }
        region_of(outline, budget).map(Cut)
    }
}

/// The included zones less the excluded ones, unless nothing is left.
pub struct Cut(pub Option<Arc<Region>>);

/// A region less its margin, as a polygon, unless nothing is left.
pub struct Inset(pub Option<Arc<Region>>);

impl Inset {
    pub fn new(region: &Region, margin: f64, budget: &mut Budget) -> Result<Self> {
        region_of(region.outline().inset(margin, budget).map_err(refusal)?, budget).map(Self)
    }
}

impl Weigh for Cut {
    fn heap_bytes(&self) -> usize {
        self.0.as_deref().map_or(0, bytes_with_indexes)
    }
}

impl Weigh for Inset {
    fn heap_bytes(&self) -> usize {
        self.0.as_deref().map_or(0, bytes_with_indexes)
    }
}

impl Weigh for Option<Margin> {
    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, Margin::heap_bytes)
    }
}

fn bytes_with_indexes(region: &Region) -> usize {
    size_of::<Region>() + region.heap_bytes() + INDEX_BYTES_PER_VERTEX * region.outline().vertices().len()
}

/// At least those zones with any of `tags` that reach into `bounds`.
fn tagged_near<'a>(
    world: &'a World,
    tags: &[String],
    bounds: Bounds,
    budget: &mut Budget,
) -> Result<Vec<&'a Arc<Zone>>> {
    let tags = Tags::any_of(tags.to_vec());
    let few = world.select(&tags, None, FEW_TAGGED, budget)?;
    if few.len() < FEW_TAGGED {
        return Ok(few);
    }
    let mut near = Vec::new();
    for zone in world.overlapping(bounds, budget)? {
        if tags.admit(zone, budget)? {
            budget.spend(STEPS_PER_ZONE)?;
            near.push(zone);
        }
    }
    Ok(near)
}

fn regions_by_id(mut zones: Vec<&Arc<Zone>>) -> Vec<Arc<Region>> {
    zones.sort_by_key(|zone| zone.id());
    zones.dedup_by_key(|zone| zone.id());
    zones.into_iter().map(|zone| zone.region().clone()).collect()
}

fn bounds_of(regions: &[Arc<Region>]) -> Bounds {
    regions.iter().map(|region| region.bounds()).fold(Bounds::EMPTY, Bounds::union)
}

fn union(regions: &[Arc<Region>], budget: &mut Budget) -> Result<Outline, OutlineError> {
    match regions {
        [only] => Ok(only.outline().clone()),
        _ => Outline::union(&regions.iter().map(|region| region.outline()).collect::<Vec<_>>(), budget),
    }
}

fn region_of(outline: Outline, budget: &mut Budget) -> Result<Option<Arc<Region>>> {
    match Region::new(outline, budget) {
        Ok(region) => Ok(Some(Arc::new(region))),
        Err(OutlineError::NoArea) => Ok(None),
        Err(cause) => Err(refusal(cause)),
    }
}

fn refusal(cause: OutlineError) -> Error {
    match cause {
        OutlineError::Exhausted(cause) => cause.into(),
        cause => Error::new(
            Code::TooLarge,
            format!("the allowed area is too intricate to build: {cause}; use fewer or simpler zones"),
        ),
    }
}
