//! Applies the steps of a recipe to outlines.

use super::part::{Combined, Part};
use super::recipe::Role;
use crate::budget::Budget;
use crate::geometry::{Flaws, Outline, OutlineError, crack_tolerance};
use crate::zone::{HeightRange, Operation};

/// What the steps so far have made.
pub struct Combiner {
    role: Role,
    outline: Outline,
    /// The greatest of any part's.
    rounding: f64,
}

impl Combiner {
    pub fn new(role: Role) -> Self {
        Self { role, outline: Outline::default(), rounding: 0.0 }
    }

    pub fn apply(&mut self, operation: Operation, parts: &[&Part], budget: &mut Budget) -> Result<(), OutlineError> {
        self.rounding = parts.iter().map(|part| part.rounding()).fold(self.rounding, f64::max);
        let outlines: Vec<_> = parts.iter().map(|part| part.outline()).collect();
        let rings = outlines.iter().copied().chain([&self.outline]).flat_map(Outline::rings);
        let tolerance = crack_tolerance(self.rounding, rings.map(|ring| ring.points));
        let outline = match operation {
            Operation::Add => self.with_added(outlines, tolerance, budget)?,
            Operation::Subtract => self.outline.difference(&union(&outlines, budget)?, budget)?,
            Operation::Intersect => self.outline.intersection(&union(&outlines, budget)?, budget)?,
        };
        let mended = match self.role {
            Role::Exclusion => None,
            Role::Tagged => outline.mended(Flaws::Cracks, tolerance, budget)?,
            Role::Composed { .. } => outline.mended(Flaws::CracksAndSlivers, tolerance, budget)?,
        };
        self.outline = mended.unwrap_or(outline);
        Ok(())
    }

    /// `added` are the parts of all steps that add, in order.
    pub fn finish(self, added: Vec<Part>) -> Combined {
        let height = if let Role::Composed { height, .. } = self.role { height } else { HeightRange::default() };
        Combined::new(self.outline, height, self.rounding, added)
    }

    fn with_added(&self, added: Vec<&Outline>, tolerance: f64, budget: &mut Budget) -> Result<Outline, OutlineError> {
        let fillers = match self.role {
            Role::Composed { weld, .. } if weld > 0.0 => self.outline.gap_fillers(&added, weld, tolerance, budget)?,
            _ => Outline::default(),
        };
        let all = added.into_iter().chain([&self.outline, &fillers]);
        union(&all.filter(|outline| !outline.is_empty()).collect::<Vec<_>>(), budget)
    }
}

fn union(outlines: &[&Outline], budget: &mut Budget) -> Result<Outline, OutlineError> {
    match outlines {
        [only] => Ok((*only).clone()),
        _ => Outline::union(outlines, budget),
    }
}
