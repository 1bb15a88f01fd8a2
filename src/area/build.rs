//! Follows recipes, taking from the cache whatever has been built before.

use std::sync::Arc;

use super::cache::{AreaCache, Entry, Value};
use super::clumps::Recipes;
use super::combine::Combiner;
use super::floors::FloorCombiner;
use super::key::Key;
use super::layers::{Layers, Purpose, Reusable};
use super::operands::{Step, window_for};
use super::part::{Combined, Part, refusal};
use super::reachable::islands_of;
use super::recipe::{Input, Inputs, Recipe, Role, Weighted};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Berth, Clumps};
use crate::zone::Operation;

/// The last word of a key, which says what kind of value it is for.
#[derive(Clone, Copy)]
enum Kind {
    Combined,
    Layers,
    Refusal,
    Precedent,
}

/// An area's layers, and the cache's entry for them, which the cache may or may not be keeping.
#[derive(Clone)]
pub struct Built {
    pub layers: Arc<Layers>,
    pub entry: Arc<Entry>,
}

impl Built {
    pub fn of(entry: Arc<Entry>) -> Option<Self> {
        let Value::Layers(layers) = &entry.value else { return None };
        Some(Self { layers: layers.clone(), entry })
    }

    /// The layers that the cache has for `inputs`. Some or all of them may be unbuilt.
    pub fn find(inputs: &Inputs, cache: &AreaCache) -> Option<Self> {
        cache.get(&of_kind(inputs.key(), Kind::Layers)).and_then(Self::of)
    }

    /// Layers that are built for `purpose`. `known` are this area's own, if it has any yet.
    ///
    /// That an area is too large is remembered, so that each request for it does not use up a whole budget again.
    pub fn prepare(
        known: Option<Self>,
        inputs: &Inputs,
        purpose: Purpose,
        cache: &AreaCache,
        budget: &mut Budget,
    ) -> Result<Self> {
        let known = known.or_else(|| Self::find(inputs, cache));
        if let Some(built) = known.as_ref().filter(|built| built.layers.is_built(purpose)) {
            return Ok(built.clone());
        }
        let mut refusal_key = inputs.key();
        refusal_key.push(purpose as u64);
        let (refusal_key, steps) = (of_kind(refusal_key, Kind::Refusal), budget.steps_left());
        if let Some(Value::Refusal(error, tried)) = cache.get(&refusal_key).map(|entry| entry.value.clone())
            && steps <= tried
        {
            if tried < u64::MAX {
                budget.spend_all();
            }
            return Err(error);
        }
        let lineage = of_kind(inputs.lineage_key(), Kind::Precedent);
        let precedent = cache.get(&lineage).map(|entry| entry.value.clone());
        let precedent = if let Some(Value::Precedent(layers)) = &precedent { Some(&**layers) } else { None };
        let built = known.map_or_else(|| Self::new(inputs, precedent, cache, budget), Ok).and_then(|built| {
            let outcome = built.layers.build(purpose, precedent, budget);
            cache.keep(&built.entry);
            if built.layers.reusable_work() >= precedent.map_or(Reusable::Clumps, Layers::reusable_work) {
                cache.insert(lineage, Value::Precedent(built.layers.clone()), vec![built.entry.clone()]);
            }
            outcome.map(|()| built)
        });
        built.map_err(|error| {
            if error.code != Code::TooLarge {
                return error;
            }
            let (error, tried) = if budget.is_spent() { (too_much_work(inputs), steps) } else { (error, u64::MAX) };
            cache.insert(refusal_key, Value::Refusal(error.clone(), tried), Vec::new());
            error
        })
    }

    fn new(inputs: &Inputs, precedent: Option<&Layers>, cache: &AreaCache, budget: &mut Budget) -> Result<Self> {
        if let Some(islands) = &inputs.islands {
            return Self::of_islands(inputs, islands, cache, budget);
        }
        let mut builder = Builder { cache, built: Vec::new() };
        let (recipes, clumps) = builder.without_clumps(inputs, precedent, budget)?;
        let [base, cut] = builder.base_and_cut(&recipes, budget)?;
        let (weights, costs) = (builder.entries(&inputs.weights, budget)?, builder.entries(&inputs.costs, budget)?);
        let holds =
            builder.entries_of(weights.iter().chain(&costs).flat_map(|entry| &entry.zones).chain([&base, &cut]));
        let layers = Layers::new(base, cut, clumps, [inputs.margin, inputs.clearance], [weights, costs]);
        let layers = Value::Layers(Arc::new(layers));
        Self::of(cache.insert(of_kind(inputs.key(), Kind::Layers), layers, holds)).ok_or_else(wrong_kind)
    }

    /// Its cut is some islands of the whole area, which have the margin taken off already.
    fn of_islands(inputs: &Inputs, islands: &[u32], cache: &AreaCache, budget: &mut Budget) -> Result<Self> {
        let whole = Self::prepare(None, &Inputs { islands: None, ..inputs.clone() }, Purpose::Move, cache, budget)?;
        let combined = Arc::new(islands_of(&whole.layers, islands, budget)?);
        let kept = cache.insert(of_kind(inputs.key(), Kind::Combined), Value::Combined(combined), vec![whole.entry]);
        let Value::Combined(cut) = kept.value.clone() else { return Err(wrong_kind()) };
        let layers = Layers::new(
            whole.layers.base.clone(),
            Part::Combined(cut),
            whole.layers.clumps.clone(),
            [0.0; 2],
            [whole.layers.weights.clone(), Vec::new()],
        );
        let entry = cache.insert(of_kind(inputs.key(), Kind::Layers), Value::Layers(Arc::new(layers)), vec![kept]);
        Self::of(entry).ok_or_else(wrong_kind)
    }
}

struct Builder<'a> {
    cache: &'a AreaCache,
    /// What this build has made or found, so that it makes nothing twice even if the cache has no room.
    built: Vec<(Key, Arc<Entry>)>,
}

impl Builder<'_> {
    fn base_and_cut(&mut self, (base, cut): &Recipes, budget: &mut Budget) -> Result<[Part; 2]> {
        let base = self.part(base, budget)?;
        let cut = cut.as_ref().map_or(Ok(base.clone()), |cut| self.combined(cut, budget))?;
        Ok([base, cut])
    }

    /// The area's clumps, if it has any, and the recipes for all the rest.
    fn without_clumps<'a>(
        &mut self,
        inputs: &Inputs<'a>,
        precedent: Option<&Layers>,
        budget: &mut Budget,
    ) -> Result<(Recipes<'a>, Option<Arc<Clumps>>)> {
        if inputs.has_clumps
            && let Some((obstacles, ground)) = inputs.small_obstacles()
            && let [_, ground] = self.base_and_cut(&ground, budget)?
            && let Some(region) = ground.region(budget)?
        {
            let berth =
                Berth { margin: inputs.margin, clearance: inputs.clearance, rounding: region.bounds().rounding() };
            let earlier = precedent.and_then(|layers| layers.clumps.as_deref());
            let (clumps, is_taken) = Clumps::find(&obstacles, region, berth, earlier, budget).map_err(refusal)?;
            return Ok((inputs.without_taken(&is_taken), is_taken.contains(&true).then(|| Arc::new(clumps))));
        }
        Ok(((inputs.base.clone(), inputs.cut.clone()), None))
    }

    fn part(&mut self, input: &Input, budget: &mut Budget) -> Result<Part> {
        match input {
            Input::Zone(zone) => Ok(Part::Zone(zone.footprint().clone())),
            Input::Recipe(recipe) => self.combined(recipe, budget),
        }
    }

    fn entries(&mut self, entries: &[Weighted<Input>], budget: &mut Budget) -> Result<Vec<Weighted<Part>>> {
        let entry = |&Weighted { index, ref zones, weight }: &Weighted<Input>| {
            Ok(Weighted {
                index,
                zones: zones.iter().map(|input| self.part(input, budget)).collect::<Result<_>>()?,
                weight,
            })
        };
        entries.iter().map(entry).collect()
    }

    fn combined(&mut self, recipe: &Recipe, budget: &mut Budget) -> Result<Part> {
        let mut key = Key::default();
        recipe.describe(&mut key);
        let key = of_kind(key, Kind::Combined);
        budget.spend(self.built.len())?;
        let own = self.built.iter().find(|(other, _)| *other == key).map(|(_, entry)| entry.clone());
        let entry = match own.or_else(|| self.cache.get(&key)) {
            Some(entry) => entry,
            None => {
                let combined = if recipe.has_floors {
                    self.follow_on_floors(recipe, budget)?
                } else {
                    self.follow(recipe, budget)?
                };
                let holds = self.entries_of(combined.height_parts());
                self.cache.insert(key.clone(), Value::Combined(Arc::new(combined)), holds)
            }
        };
        let Value::Combined(combined) = entry.value.clone() else { return Err(wrong_kind()) };
        self.built.push((key, entry));
        Ok(Part::Combined(combined))
    }

    fn follow(&mut self, recipe: &Recipe, budget: &mut Budget) -> Result<Combined> {
        let steps = self.steps(recipe, budget)?;
        // Welding looks beyond any window.
        let is_welded = matches!(recipe.role, Role::Composed { weld, .. } if weld > 0.0);
        let window = if is_welded { None } else { window_for(&steps, budget)? };
        let (mut combiner, mut added) = (Combiner::new(recipe.role, window), Vec::new());
        for (step, (_, parts)) in recipe.steps.iter().zip(steps) {
            // Rounding in a union may depend on the order of its outlines, so that order is by id.
            let mut by_id: Vec<_> = step.inputs.iter().zip(&parts).collect();
            by_id.sort_by_key(|(input, _)| input.id());
            let by_id: Vec<_> = by_id.into_iter().map(|(_, part)| part).collect();
            combiner.apply(step.operation, &by_id, budget)?;
            if step.operation == Operation::Add {
                added.extend(parts);
            }
        }
        Ok(combiner.finish(added))
    }

    fn follow_on_floors(&mut self, recipe: &Recipe, budget: &mut Budget) -> Result<Combined> {
        let mut combiner = FloorCombiner::new(recipe.role);
        for (operation, parts) in self.steps(recipe, budget)? {
            combiner.apply(operation, &parts, budget)?;
        }
        combiner.finish(budget)
    }

    fn steps(&mut self, recipe: &Recipe, budget: &mut Budget) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for step in &recipe.steps {
            steps.push((
                step.operation,
                step.inputs.iter().map(|input| self.part(input, budget)).collect::<Result<_>>()?,
            ));
        }
        Ok(steps)
    }

    /// The entries of those of `parts` that this builder has combined.
    fn entries_of<'a>(&self, parts: impl IntoIterator<Item = &'a Part>) -> Vec<Arc<Entry>> {
        let mut entries: Vec<Arc<Entry>> = Vec::new();
        for part in parts {
            let Part::Combined(combined) = part else { continue };
            let is_its = |entry: &&Arc<Entry>| matches!(&entry.value, Value::Combined(it) if Arc::ptr_eq(it, combined));
            if !entries.iter().any(|entry| is_its(&entry)) {
                entries.extend(self.built.iter().map(|(_, entry)| entry).find(is_its).cloned());
            }
        }
        entries
    }
}

fn of_kind(mut key: Key, kind: Kind) -> Key {
    key.push(kind as u64);
    key
}

fn wrong_kind() -> Error {
    Error::internal("a cached area is of the wrong kind")
}

fn too_much_work(inputs: &Inputs) -> Error {
    let detail = format!(
        "building this area from {} vertices needs more work than one request may do; give circles fewer segments, \
         exclude fewer zones",
        inputs.vertex_count()
    );
    Error::new(Code::TooLarge, detail).advising(", or raise --max-work")
}
