//! Takes the clumps out of an area's recipes, so that only the rest has to be overlaid.
//!
//! Samples need the true outline of what is left, down to the last bit. Movers need only its inset, and a few walls.

use std::sync::Arc;

use super::recipe::{Input, Inputs, Recipe, Role};
use crate::geometry::{Bounds, Obstacle};
use crate::zone::{Operation, Zone};

/// With fewer small obstacles, there is too little to gain.
const FEWEST_OBSTACLES: usize = 64;

/// An obstacle is small if this many of it fit across the area.
const SMALL_ACROSS: f64 = 16.0;

/// The margin must be this many rounding errors, so that it hides what mending a crack would do.
const LEAST_MARGIN: f64 = 4096.0;

/// An area's base, and the recipe of its cut.
pub type Recipes<'a> = (Input<'a>, Option<Recipe<'a>>);

impl<'a> Inputs<'a> {
    /// Whether it is worth looking for clumps.
    pub fn may_have_clumps(&self) -> bool {
        let zones = self.cut.as_ref().map_or_else(|| self.base.zone_count(), |cut| cut.zones);
        zones >= FEWEST_OBSTACLES
            && !self.base.has_floors()
            && self.margin > LEAST_MARGIN * self.base.bounds().rounding()
    }

    /// The small zones that are subtracted or excluded, and the recipes without them. `None` if they are few.
    pub fn small_obstacles(&self) -> Option<(Vec<Obstacle>, Recipes<'a>)> {
        let mut obstacles = Vec::new();
        let ground = self.without(|zone, is_of_base| {
            obstacles.push(Obstacle { region: zone.region().clone(), rounding: zone.footprint().rounding, is_of_base });
            true
        });
        (obstacles.len() >= FEWEST_OBSTACLES).then_some((obstacles, ground))
    }

    /// The recipes without some of the small obstacles. `is_taken` is in the order of [`Self::small_obstacles`].
    pub fn without_taken(&self, is_taken: &[bool]) -> Recipes<'a> {
        let mut is_taken = is_taken.iter();
        self.without(|_, _| is_taken.next() == Some(&true))
    }

    /// Asks `takes` about each small obstacle in turn, and says whether it is one of the base's own.
    fn without(&self, mut takes: impl FnMut(&Zone, bool) -> bool) -> Recipes<'a> {
        let extent = |bounds: Bounds| bounds.size().x.max(bounds.size().y);
        let largest = extent(self.base.bounds()) / SMALL_ACROSS;
        let mut left_of = |inputs: &[Input<'a>], added_later: Bounds, is_of_base| {
            let mut is_taken = |input: &&Input| {
                let (Input::Zone(zone), bounds) = (input, input.bounds()) else { return false };
                extent(bounds) <= largest && !bounds.intersects(added_later) && takes(zone, is_of_base)
            };
            Vec::from_iter(inputs.iter().filter(|input| !is_taken(input)).cloned())
        };

        let base = match &self.base {
            // Welding fills gaps, and would find other ones.
            Input::Recipe(recipe) if matches!(recipe.role, Role::Composed { weld: 0.0, .. }) => {
                let (mut left, added) = (Recipe::new(recipe.role), added_after_each(recipe));
                for (step, added_later) in recipe.steps.iter().zip(added) {
                    let is_subtracted = step.operation == Operation::Subtract;
                    let inputs =
                        if is_subtracted { left_of(&step.inputs, added_later, true) } else { step.inputs.clone() };
                    left.push(step.operation, inputs);
                }
                Input::Recipe(Arc::new(left))
            }
            other => other.clone(),
        };
        let excluded = self.cut.as_ref().and_then(|cut| cut.steps.get(1));
        let excluded = excluded.map_or_else(Vec::new, |step| left_of(&step.inputs, Bounds::EMPTY, false));
        let cut = Recipe::excluding(base.clone(), excluded);
        (base, Some(cut).filter(|cut| cut.steps.len() > 1))
    }
}

/// For each step, a box around all that later steps add, which may cover what this one subtracts.
fn added_after_each(recipe: &Recipe) -> Vec<Bounds> {
    let mut added = vec![Bounds::EMPTY; recipe.steps.len()];
    for (index, step) in recipe.steps.iter().enumerate().skip(1).rev() {
        let inputs = step.inputs.iter().filter(|_| step.operation == Operation::Add);
        added[index - 1] = inputs.map(Input::bounds).fold(added[index], Bounds::union);
    }
    added
}
