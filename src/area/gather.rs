//! Finds in a world the zones that an area is made from.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

use super::layers::Purpose;
use super::recipe::{Input, Inputs, Recipe, Role, Weighted};
use super::spec::{AreaSpec, Base};
use super::weight::{Weight, WeightedZones, weighted};
use crate::atlas::{MAX_NESTING, Tags, World, locate_order};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::Bounds;
use crate::limits::Limit;
use crate::zone::{Composition, HeightRange, Operation, Step, Zone};

/// Up to this many zones with a tag are looked at one by one. More are found by place.
const FEW_TAGGED: usize = 256;

/// The steps of work in finding one zone and putting it in a key.
const STEPS_PER_ZONE: usize = 20;

/// What one use of a zone takes in a recipe, and in the keys that a build makes of it.
const BYTES_PER_USE: usize = 96;

const USES_OF_ZONES: Limit = Limit::fixed(2_000_000, "zones in one area, each counted as often as steps use it");

pub fn gather<'a>(world: &'a World, spec: &AreaSpec, purpose: Purpose, budget: &mut Budget) -> Result<Inputs<'a>> {
    let mut gatherer = Gatherer { world, composed: HashMap::new(), depth: 0 };
    let (base, own_id) = match &spec.base {
        Base::Zone(id) => (gatherer.input(world.existing(id)?, budget)?, Some(id.as_str())),
        Base::Tags(tags) => (gatherer.union_of_tagged(tags, budget)?, None),
    };
    let confining =
        spec.within.iter().map(|id| gatherer.input(world.existing(id)?, budget)).collect::<Result<Vec<_>>>()?;
    let near = confining.iter().map(Input::bounds).fold(base.bounds(), Bounds::intersection);
    let base = confined(base, confining);

    let mut excluded = gatherer.tagged_near(&spec.exclude_tag, near, budget)?;
    excluded
        .retain(|zone| Some(zone.id().as_str()) != own_id && !spec.within.iter().any(|id| zone.id() == id.as_str()));
    for id in &spec.exclude {
        excluded.push(world.existing(id)?);
    }
    excluded.sort_by_key(|zone| zone.id());
    excluded.dedup_by_key(|zone| zone.id());

    let cut = Recipe::excluding(base.clone(), gatherer.inputs(excluded, budget)?);
    USES_OF_ZONES.check(cut.zones)?;
    budget.spend(cut.zones)?;
    budget.allocate(cut.zones * BYTES_PER_USE)?;
    let weights = gatherer.weights("weights", &spec.weights, near, budget)?;
    let costs = gatherer.weights("costs", &spec.costs, near, budget)?;
    let excluded = cut.steps.get(1).map(|step| step.inputs.iter().map(Input::bounds));
    let rounding = excluded.map(|boxes| boxes.fold(base.bounds(), Bounds::union).rounding());
    let inputs = Inputs {
        base,
        cut: rounding.map(|_| cut),
        clearance: spec.margin.0 + rounding.unwrap_or(0.0),
        margin: spec.margin.0,
        weights,
        costs,
        islands: spec.islands.clone(),
        has_clumps: false,
        lineage: FixedState::default().hash_one(AreaSpec { islands: None, ..spec.clone() }),
    };
    Ok(Inputs { has_clumps: !spec.needs_true_cut(purpose) && inputs.may_have_clumps(), ..inputs })
}

/// What `base` has in common with all of `confining`, as a composed zone would say it.
///
/// The ground is that of the first which has floors, or else heights: a spawn volume within a level stands on the level.
fn confined<'a>(base: Input<'a>, confining: Vec<Input<'a>>) -> Input<'a> {
    if confining.is_empty() {
        return base;
    }
    let mut all = [vec![base], confining].concat();
    let ground = all.iter().position(Input::has_floors).or_else(|| all.iter().position(Input::has_ground));
    let ground = all.remove(ground.unwrap_or(0));
    let mut headroom = ground.headroom();
    // Floors are cut by the heights of the others. A flat zone has only its range to show for those.
    for other in all.iter().map(Input::headroom).filter(|other| !ground.has_floors() && !other.is_relative) {
        (headroom.min, headroom.max) = (headroom.min.max(other.min), headroom.max.min(other.max));
    }
    let is_empty = headroom.min > headroom.max;
    let height = if is_empty { HeightRange::default() } else { HeightRange::of(headroom) };
    let mut recipe = Recipe::new(Role::Composed { weld: 0.0, height, is_relative: headroom.is_relative });
    if !is_empty {
        recipe.push(Operation::Add, vec![ground]);
        all.into_iter().for_each(|other| recipe.push(Operation::Intersect, vec![other]));
    }
    Input::Recipe(Arc::new(recipe))
}

struct Gatherer<'a> {
    world: &'a World,
    /// The recipes of the composed zones that have been met.
    composed: HashMap<&'a str, Arc<Recipe<'a>>>,
    /// How many composed zones it is inside.
    depth: usize,
}

impl<'a> Gatherer<'a> {
    fn inputs(&mut self, zones: Vec<&'a Zone>, budget: &mut Budget) -> Result<Vec<Input<'a>>> {
        zones.into_iter().map(|zone| self.input(zone, budget)).collect()
    }

    fn input(&mut self, zone: &'a Zone, budget: &mut Budget) -> Result<Input<'a>> {
        budget.spend(STEPS_PER_ZONE)?;
        let Some(composition) = zone.composition() else { return Ok(Input::Zone(zone)) };
        if let Some(recipe) = self.composed.get(zone.id().as_str()) {
            return Ok(Input::Recipe(recipe.clone()));
        }
        // Every write checks this, but a store can be edited by other means.
        if self.depth == MAX_NESTING {
            return Err(Error::new(
                Code::InvalidGeometry,
                format!("composed zones nest too deep at \"{}\"", zone.id()),
            ));
        }
        self.depth += 1;
        let recipe = Arc::new(self.recipe(zone, composition, budget)?);
        self.depth -= 1;
        self.composed.insert(zone.id().as_str(), recipe.clone());
        Ok(Input::Recipe(recipe))
    }

    fn recipe(&mut self, zone: &Zone, composition: &Composition, budget: &mut Budget) -> Result<Recipe<'a>> {
        let headroom = zone.footprint().headroom();
        let (weld, height, is_relative) = (composition.weld, HeightRange::of(headroom), headroom.is_relative);
        let mut recipe = Recipe::new(Role::Composed { weld, height, is_relative });
        for (index, step) in composition.steps.iter().enumerate() {
            let mut parts = self.parts(step, recipe.bounds, budget)?;
            parts.retain(|part| part.height().meets(zone.height()));
            recipe.push(step.operation, self.inputs(parts, budget)?);
            USES_OF_ZONES.check(recipe.zones).map_err(|error| step.blame(index, error))?;
        }
        Ok(recipe.without_repeats())
    }

    /// The zones of a step, in an order that depends on the zones alone. `bounds` hold what earlier steps have made.
    fn parts(&self, step: &Step, bounds: Bounds, budget: &mut Budget) -> Result<Vec<&'a Zone>> {
        if !step.by_tag {
            budget.spend(STEPS_PER_ZONE * step.names.len())?;
            return Ok(step
                .names
                .iter()
                .filter_map(|id| self.world.get(id))
                .filter(|it| !it.is_link())
                .map(Arc::as_ref)
                .collect());
        }
        if step.operation == Operation::Add {
            return self.tagged(&step.names, budget);
        }
        let mut zones = self.tagged_near(&step.names, bounds, budget)?;
        zones.sort_by_key(|zone| zone.id());
        Ok(zones)
    }

    fn weights(
        &mut self,
        field: &str,
        entries: &[Weight],
        bounds: Bounds,
        budget: &mut Budget,
    ) -> Result<Vec<Weighted<Input<'a>>>> {
        let (mut zones_by_name, mut uses) = (HashMap::new(), 0);
        for Weight { zones: name, .. } in entries {
            if !zones_by_name.contains_key(name) {
                let zones = self.weighted_near(name, bounds, budget)?;
                uses = zones.iter().map(Input::zone_count).fold(uses, usize::saturating_add);
                USES_OF_ZONES.check(uses).map_err(|error| error.at(field))?;
                zones_by_name.insert(name, zones);
            }
        }
        let weights = weighted(entries, &zones_by_name);
        let all_uses: usize =
            weights.iter().flat_map(|entry| &entry.zones).map(Input::zone_count).fold(0, usize::saturating_add);
        USES_OF_ZONES.check(all_uses).map_err(|error| error.at(field))?;
        budget.spend(all_uses)?;
        budget.allocate(all_uses * BYTES_PER_USE)?;
        Ok(weights)
    }

    /// The zones of one entry of the weights that reach into `bounds`, in order of id.
    fn weighted_near(&mut self, named: &WeightedZones, bounds: Bounds, budget: &mut Budget) -> Result<Vec<Input<'a>>> {
        let mut zones = match named {
            WeightedZones::Tag(tag) => self.tagged_near(std::slice::from_ref(tag), bounds, budget)?,
            WeightedZones::Id(id) => vec![self.world.existing(id)?.as_ref()],
        };
        zones.sort_by_key(|zone| zone.id());
        let mut inputs = self.inputs(zones, budget)?;
        inputs.retain(|input| input.bounds().intersects(bounds));
        Ok(inputs)
    }

    fn union_of_tagged(&mut self, tags: &[String], budget: &mut Budget) -> Result<Input<'a>> {
        let zones = self.tagged(tags, budget)?;
        if let [only] = zones[..] {
            return Ok(Input::Zone(only));
        }
        let mut recipe = Recipe::new(Role::Tagged);
        recipe.push(Operation::Add, zones.into_iter().map(Input::Zone).collect());
        Ok(Input::Recipe(Arc::new(recipe)))
    }

    /// The zones that `tags` select. The one that `locate` names first comes last, so that it gives a point its height.
    fn tagged(&self, tags: &[String], budget: &mut Budget) -> Result<Vec<&'a Zone>> {
        let mut zones = places(self.world.select(&Tags::any_of(tags.to_vec()), None, usize::MAX, budget)?);
        zones.sort_by(|one, other| locate_order(other, one));
        Ok(zones)
    }

    /// At least those zones with any of `tags` that reach into `bounds`.
    fn tagged_near(&self, tags: &[String], bounds: Bounds, budget: &mut Budget) -> Result<Vec<&'a Zone>> {
        if tags.is_empty() || bounds == Bounds::EMPTY {
            return Ok(Vec::new());
        }
        let tags = Tags::any_of(tags.to_vec());
        let few = self.world.select(&tags, None, FEW_TAGGED, budget)?;
        if few.len() < FEW_TAGGED {
            return Ok(places(few));
        }
        let mut near = Vec::new();
        for zone in self.world.overlapping(bounds, budget)? {
            if tags.admit(zone, budget)? {
                near.push(zone.as_ref());
            }
        }
        Ok(near)
    }
}

/// No tag selects a composed zone or a link.
fn places(zones: Vec<&Arc<Zone>>) -> Vec<&Zone> {
    zones.into_iter().map(Arc::as_ref).filter(|zone| zone.is_place()).collect()
}
