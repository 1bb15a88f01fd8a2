//! Which zones an area is made from, and how: gathered from a world, before any geometry is worked out.

use std::sync::Arc;

use super::cache::Key;
use super::spec::{AreaSpec, Base};
use crate::atlas::{Tags, World, locate_order};
use crate::error::Result;
use crate::geometry::{Bounds, Budget};
use crate::zone::Zone;

/// Up to this many zones with an excluded tag are looked at one by one. More are found by place.
const FEW_TAGGED: usize = 256;

/// The steps of work in finding one zone and putting it in a key.
const STEPS_PER_ZONE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
}

/// An operand of a step.
#[derive(Clone)]
pub enum Input<'a> {
    Zone(&'a Zone),
    Recipe(Arc<Recipe<'a>>),
}

/// An operation with the union of some inputs. Of added inputs that overlap, the last gives a point its height.
pub struct Step<'a> {
    pub operation: Operation,
    pub inputs: Vec<Input<'a>>,
}

/// Steps that are applied in order, starting from nothing.
pub struct Recipe<'a> {
    pub steps: Vec<Step<'a>>,
    /// Holds all that is added.
    bounds: Bounds,
}

/// What an area is made from.
pub struct Inputs<'a> {
    /// The area before anything is taken from it.
    pub base: Input<'a>,
    /// The base less the excluded zones, if any of them is near it.
    pub cut: Option<Recipe<'a>>,
    /// How far to keep from the boundary. An excluded zone owns its boundary, and cutting rounds the corners that it
    /// makes, so with any exclusion this is a little more than the margin.
    pub clearance: f64,
}

impl<'a> Inputs<'a> {
    pub fn gather(world: &'a World, spec: &AreaSpec, budget: &mut Budget) -> Result<Self> {
        let (base, own_id) = match &spec.base {
            Base::Zone(id) => (Input::Zone(world.existing(id)?), Some(id.as_str())),
            Base::Tags(tags) => (union_of_tagged(world, tags, budget)?, None),
        };
        let bounds = base.bounds();
        let mut excluded = tagged_near(world, &spec.exclude_tag, bounds, budget)?;
        excluded.retain(|zone| Some(zone.id().as_str()) != own_id);
        for id in &spec.exclude {
            budget.spend(STEPS_PER_ZONE)?;
            excluded.push(world.existing(id)?);
        }
        excluded.sort_by_key(|zone| zone.id());
        excluded.dedup_by_key(|zone| zone.id());
        let mut excluded: Vec<_> = excluded.into_iter().map(Input::Zone).collect();
        excluded.retain(|input| input.bounds().intersects(bounds));
        if excluded.is_empty() {
            return Ok(Self { base, cut: None, clearance: spec.margin.0 });
        }
        let rounding = excluded.iter().map(Input::bounds).fold(bounds, Bounds::union).rounding();
        let steps = vec![
            Step { operation: Operation::Add, inputs: vec![base.clone()] },
            Step { operation: Operation::Subtract, inputs: excluded },
        ];
        Ok(Self { base, cut: Some(Recipe::new(steps)), clearance: spec.margin.0 + rounding })
    }

    /// Two areas with equal keys are the same area, whichever world or snapshot they were gathered from.
    pub fn key(&self) -> Key {
        let mut key = Key::default();
        match &self.cut {
            Some(cut) => cut.describe(&mut key),
            None => self.base.describe(&mut key),
        }
        key.push(self.clearance.to_bits());
        key.push(u64::from(self.cut.is_some()));
        key
    }

    /// Of all the zones, each as often as it is used.
    pub fn vertex_count(&self) -> usize {
        self.cut.as_ref().map_or_else(|| self.base.vertex_count(), Recipe::vertex_count)
    }
}

impl<'a> Recipe<'a> {
    fn new(steps: Vec<Step<'a>>) -> Self {
        let added = steps.iter().filter(|step| step.operation == Operation::Add).flat_map(|step| &step.inputs);
        Self { bounds: added.map(Input::bounds).fold(Bounds::EMPTY, Bounds::union), steps }
    }

    /// Every list is preceded by its length, so that no two recipes are described alike.
    pub fn describe(&self, key: &mut Key) {
        // No zone has the version 0.
        key.push(0);
        key.push(self.steps.len() as u64);
        for Step { operation, inputs } in &self.steps {
            key.push(*operation as u64);
            key.push(inputs.len() as u64);
            inputs.iter().for_each(|input| input.describe(key));
        }
    }

    fn vertex_count(&self) -> usize {
        self.steps.iter().flat_map(|step| &step.inputs).map(Input::vertex_count).sum()
    }
}

impl Input<'_> {
    /// If it is a zone with a shape of its own.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Zone(zone) => Some(zone.id().as_str()),
            Self::Recipe(_) => None,
        }
    }

    fn bounds(&self) -> Bounds {
        match self {
            Self::Zone(zone) => zone.region().bounds(),
            Self::Recipe(recipe) => recipe.bounds,
        }
    }

    fn describe(&self, key: &mut Key) {
        match self {
            Self::Zone(zone) => key.push_version(zone.version()),
            Self::Recipe(recipe) => recipe.describe(key),
        }
    }

    fn vertex_count(&self) -> usize {
        match self {
            Self::Zone(zone) => zone.vertex_count(),
            Self::Recipe(recipe) => recipe.vertex_count(),
        }
    }
}

/// A point takes its height from the zone that `locate` names first.
fn union_of_tagged<'a>(world: &'a World, tags: &[String], budget: &mut Budget) -> Result<Input<'a>> {
    let mut zones = world.select(&Tags::any_of(tags.to_vec()), None, usize::MAX, budget)?;
    zones.sort_by(|one, other| locate_order(other, one));
    let inputs = zones.into_iter().map(|zone| Input::Zone(zone)).collect::<Vec<_>>();
    Ok(match &inputs[..] {
        [only] => only.clone(),
        _ => Input::Recipe(Arc::new(Recipe::new(vec![Step { operation: Operation::Add, inputs }]))),
    })
}

/// At least those zones with any of `tags` that reach into `bounds`.
fn tagged_near<'a>(world: &'a World, tags: &[String], bounds: Bounds, budget: &mut Budget) -> Result<Vec<&'a Zone>> {
    if tags.is_empty() {
        return Ok(Vec::new());
    }
    let tags = Tags::any_of(tags.to_vec());
    let few = world.select(&tags, None, FEW_TAGGED, budget)?;
    if few.len() < FEW_TAGGED {
        return Ok(few.into_iter().map(Arc::as_ref).collect());
    }
    let mut near = Vec::new();
    for zone in world.overlapping(bounds, budget)? {
        if tags.admit(zone, budget)? {
            budget.spend(STEPS_PER_ZONE)?;
            near.push(zone.as_ref());
        }
    }
    Ok(near)
}
