//! Which zones an area is made from, and how, before any geometry is worked out.

use std::sync::Arc;

use foldhash::HashSet;

use super::key::Key;
use crate::geometry::{Bounds, Headroom};
use crate::zone::{HeightRange, Operation, Zone};

/// An operand of a step.
#[derive(Clone)]
pub enum Input<'a> {
    Zone(&'a Zone),
    Recipe(Arc<Recipe<'a>>),
}

/// An operation with the union of some inputs. Of added inputs that overlap, the last gives a point its height.
#[derive(Clone)]
pub struct RecipeStep<'a> {
    pub operation: Operation,
    pub inputs: Vec<Input<'a>>,
}

/// What a recipe is for, which decides what is done about edges that nearly meet.
#[derive(Clone, Copy)]
pub enum Role {
    /// A base less excluded zones. The area's clearance removes whatever rounding leaves.
    Exclusion,
    /// The union of tagged zones, whose cracks are closed.
    Tagged,
    /// A composed zone. Its slivers go too, and gaps up to `weld` are filled.
    Composed { weld: f64, height: HeightRange, is_relative: bool },
}

/// Steps that are applied in order, starting from nothing.
#[derive(Clone)]
pub struct Recipe<'a> {
    pub role: Role,
    pub steps: Vec<RecipeStep<'a>>,
    /// Holds all that is added.
    pub bounds: Bounds,
    /// Of all its zones, each as often as it is used.
    pub zones: usize,
    pub vertices: usize,
    /// Whether it adds a mesh, or measures heights from its ground.
    pub has_floors: bool,
    /// Whether it adds a zone whose vertices have heights.
    has_ground: bool,
}

/// What an area is made from.
#[derive(Clone)]
pub struct Inputs<'a> {
    /// The area before anything is taken from it.
    pub base: Input<'a>,
    /// The base less the excluded zones, if any of them is near it.
    pub cut: Option<Recipe<'a>>,
    /// How far to keep from the boundary. An excluded zone owns its boundary, and cutting rounds the corners that it
    /// makes, so with any exclusion this is a little more than the margin.
    pub clearance: f64,
    pub margin: f64,
    pub weights: Vec<Weighted<Input<'a>>>,
    pub costs: Vec<Weighted<Input<'a>>>,
    /// If present, the area is only these islands of what it would be otherwise.
    pub islands: Option<Vec<u32>>,
    /// Whether clumps are set aside, which leaves a base and a cut that are of no use for samples.
    pub has_clumps: bool,
    /// The same for areas that are asked for in the same way, whatever their zones. No answer depends on it.
    pub lineage: u64,
}

/// An entry of the weights or the costs, with those of its zones that are near the base.
#[derive(Clone)]
pub struct Weighted<T> {
    /// Its place in the caller's list.
    pub index: usize,
    pub zones: Vec<T>,
    pub weight: f64,
}

impl Inputs<'_> {
    /// Two areas with equal keys are the same area, whichever world or snapshot they were gathered from.
    pub fn key(&self) -> Key {
        let mut key = Key::default();
        match &self.cut {
            Some(cut) => cut.describe(&mut key),
            None => self.base.describe(&mut key),
        }
        key.push(self.clearance.to_bits());
        key.push(self.margin.to_bits());
        key.push(self.has_clumps.into());
        for entries in [&self.weights, &self.costs] {
            key.push(entries.len() as u64);
            for Weighted { index, zones, weight } in entries {
                key.push(*index as u64);
                key.push(weight.to_bits());
                key.push(zones.len() as u64);
                zones.iter().for_each(|input| input.describe(&mut key));
            }
        }
        if let Some(islands) = &self.islands {
            key.push(u64::MAX);
            islands.iter().for_each(|&island| key.push(island.into()));
            key.push(u64::MAX);
        }
        key
    }

    /// Under which the cache keeps the latest area of its lineage, for as long as its first zone stays as it is.
    pub fn lineage_key(&self) -> Key {
        let (mut key, mut first) = (Key::default(), Some(&self.base));
        while let Some(Input::Recipe(recipe)) = first {
            first = recipe.steps.first().and_then(|step| step.inputs.first());
        }
        first.inspect(|zone| zone.describe(&mut key));
        key.push(self.lineage);
        key
    }

    pub fn vertex_count(&self) -> usize {
        let own = self.cut.as_ref().map_or_else(|| self.base.vertex_count(), |cut| cut.vertices);
        self.weights
            .iter()
            .chain(&self.costs)
            .flat_map(|entry| &entry.zones)
            .map(Input::vertex_count)
            .fold(own, usize::saturating_add)
    }
}

impl<'a> Recipe<'a> {
    pub fn new(role: Role) -> Self {
        let has_floors = matches!(role, Role::Composed { is_relative: true, .. });
        Self { role, steps: Vec::new(), bounds: Bounds::EMPTY, zones: 0, vertices: 0, has_floors, has_ground: false }
    }

    /// It has a second step only if any of `excluded` is near.
    pub fn excluding(base: Input<'a>, excluded: Vec<Input<'a>>) -> Self {
        let mut cut = Self::new(Role::Exclusion);
        cut.push(Operation::Add, vec![base]);
        cut.push(Operation::Subtract, excluded);
        cut
    }

    /// Appends a step, without the inputs that are too far from what has been added to make a difference.
    pub fn push(&mut self, operation: Operation, mut inputs: Vec<Input<'a>>) {
        if operation == Operation::Add {
            self.bounds = inputs.iter().map(Input::bounds).fold(self.bounds, Bounds::union);
            self.has_floors |= inputs.iter().any(Input::has_floors);
            self.has_ground |= inputs.iter().any(Input::has_ground);
        } else {
            inputs.retain(|input| input.bounds().intersects(self.bounds));
        }
        for input in &inputs {
            self.zones = self.zones.saturating_add(input.zone_count());
            self.vertices = self.vertices.saturating_add(input.vertex_count());
        }
        // One overlay for a run of steps is quicker than one for each. Intersections cannot be merged that way.
        match self.steps.last_mut() {
            _ if operation == Operation::Intersect => self.steps.push(RecipeStep { operation, inputs }),
            Some(last) if last.operation == operation => last.inputs.extend(inputs),
            _ if inputs.is_empty() => {}
            _ => self.steps.push(RecipeStep { operation, inputs }),
        }
    }

    /// Leaves each input once in each step, in the last of its places there, since that decides heights.
    pub fn without_repeats(mut self) -> Self {
        for RecipeStep { inputs, .. } in &mut self.steps {
            let mut seen = HashSet::default();
            inputs.reverse();
            inputs.retain(|input| seen.insert(input.identity()));
            inputs.reverse();
        }
        let inputs = || self.steps.iter().flat_map(|step| &step.inputs);
        self.vertices = inputs().map(Input::vertex_count).fold(0, usize::saturating_add);
        self
    }

    /// Every list is preceded by its length, so that no two recipes are described alike.
    pub fn describe(&self, key: &mut Key) {
        // No zone has the version 0.
        key.push(0);
        match self.role {
            Role::Exclusion => key.push(0),
            Role::Tagged => key.push(1),
            Role::Composed { weld, height, is_relative } => {
                key.push(2 + u64::from(is_relative));
                let numbers = [weld, height.min.unwrap_or(f64::NEG_INFINITY), height.max.unwrap_or(f64::INFINITY)];
                numbers.into_iter().for_each(|number| key.push(number.to_bits()));
            }
        }
        key.push(self.steps.len() as u64);
        for RecipeStep { operation, inputs } in &self.steps {
            key.push(*operation as u64);
            key.push(inputs.len() as u64);
            inputs.iter().for_each(|input| input.describe(key));
        }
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

    /// Equal for two uses of one zone, within one gathering.
    pub fn identity(&self) -> *const () {
        match self {
            Self::Zone(zone) => std::ptr::from_ref(*zone).cast(),
            Self::Recipe(recipe) => Arc::as_ptr(recipe).cast(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Zone(zone) => zone.region().bounds(),
            Self::Recipe(recipe) => recipe.bounds,
        }
    }

    /// The heights between which it holds a point, unless it is a union of tagged zones.
    pub fn headroom(&self) -> Headroom {
        match self {
            Self::Zone(zone) => zone.footprint().headroom(),
            Self::Recipe(recipe) => match recipe.role {
                Role::Composed { height, is_relative, .. } => height.headroom(is_relative),
                Role::Exclusion | Role::Tagged => Headroom::ANY,
            },
        }
    }

    pub fn has_ground(&self) -> bool {
        match self {
            Self::Zone(zone) => zone.footprint().has_ground(),
            Self::Recipe(recipe) => recipe.has_ground,
        }
    }

    pub fn has_floors(&self) -> bool {
        match self {
            Self::Zone(zone) => zone.footprint().ground().is_some(),
            Self::Recipe(recipe) => recipe.has_floors,
        }
    }

    fn describe(&self, key: &mut Key) {
        match self {
            Self::Zone(zone) => key.push_version(zone.version()),
            Self::Recipe(recipe) => recipe.describe(key),
        }
    }

    pub fn zone_count(&self) -> usize {
        match self {
            Self::Zone(_) => 1,
            Self::Recipe(recipe) => 1 + recipe.zones,
        }
    }

    pub fn vertex_count(&self) -> usize {
        match self {
            Self::Zone(zone) => zone.vertex_count(),
            Self::Recipe(recipe) => recipe.vertices,
        }
    }
}
