//! Applies the steps of a recipe to outlines.

use std::borrow::Cow;

use super::operands::outline_in;
use super::part::{Combined, Part, refusal};
use super::recipe::Role;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Flaws, Magnitude, Outline, OutlineError, Window, crack_tolerance};
use crate::zone::{HeightRange, Operation};

/// What the steps so far have made.
pub struct Combiner {
    role: Role,
    /// If there is one, nothing outside it matters.
    window: Option<Window>,
    outline: Outline,
    /// The greatest of any part's.
    rounding: f64,
    /// The largest coordinate of the added parts that the window has cut, until a step intersects.
    cut_magnitude: f64,
}

impl Combiner {
    pub fn new(role: Role, window: Option<Window>) -> Self {
        Self { role, window, outline: Outline::default(), rounding: 0.0, cut_magnitude: 0.0 }
    }

    pub fn apply(&mut self, operation: Operation, parts: &[&Part], budget: &mut Budget) -> Result<()> {
        self.rounding = parts.iter().map(|part| part.rounding()).fold(self.rounding, f64::max);
        let outlines = parts.iter().map(|part| outline_in(part, self.window, budget)).collect::<Result<Vec<_>>>()?;
        let cut =
            parts.iter().zip(&outlines).filter(|(part, it)| matches!(it, Cow::Owned(_)) && !part.outline().is_empty());
        let magnitude = cut.map(|(part, _)| part.bounds().magnitude()).fold(0.0, f64::max);
        let outlines = outlines.iter().map(AsRef::as_ref).collect();
        self.outline = self.combined(operation, outlines, magnitude, budget).map_err(refusal)?;
        match operation {
            Operation::Add => self.cut_magnitude = self.cut_magnitude.max(magnitude),
            Operation::Intersect => self.cut_magnitude = 0.0,
            Operation::Subtract => {}
        }
        Ok(())
    }

    /// `magnitude` is that of the parts which the window has cut `outlines` from.
    fn combined(
        &self,
        operation: Operation,
        outlines: Vec<&Outline>,
        magnitude: f64,
        budget: &mut Budget,
    ) -> Result<Outline, OutlineError> {
        let rings = outlines.iter().copied().chain([&self.outline]).flat_map(Outline::rings);
        let tolerance = crack_tolerance(self.rounding, rings.map(|ring| ring.points));
        let (of_parts, of_all) = (Magnitude(magnitude), Magnitude(magnitude.max(self.cut_magnitude)));
        let outline = match operation {
            Operation::Add => self.with_added(outlines, tolerance, of_all, budget)?,
            Operation::Subtract => of_all.difference([&self.outline, &union(&outlines, of_parts, budget)?], budget)?,
            Operation::Intersect => {
                of_all.intersection([&self.outline, &union(&outlines, of_parts, budget)?], budget)?
            }
        };
        let mended = match self.role {
            Role::Exclusion => None,
            Role::Tagged => outline.mended(Flaws::Cracks, tolerance, budget)?,
            Role::Composed { .. } => outline.mended(Flaws::CracksAndSlivers, tolerance, budget)?,
        };
        Ok(mended.unwrap_or(outline))
    }

    /// `added` are the parts of all steps that add, in order.
    pub fn finish(self, added: Vec<Part>) -> Combined {
        let height = if let Role::Composed { height, .. } = self.role { height } else { HeightRange::default() };
        Combined::new(self.outline, height, self.rounding, added)
    }

    fn with_added(
        &self,
        added: Vec<&Outline>,
        tolerance: f64,
        magnitude: Magnitude,
        budget: &mut Budget,
    ) -> Result<Outline, OutlineError> {
        let fillers = match self.role {
            Role::Composed { weld, .. } if weld > 0.0 => self.outline.gap_fillers(&added, weld, tolerance, budget)?,
            _ => Outline::default(),
        };
        let all = added.into_iter().chain([&self.outline, &fillers]);
        union(&all.filter(|outline| !outline.is_empty()).collect::<Vec<_>>(), magnitude, budget)
    }
}

fn union(outlines: &[&Outline], magnitude: Magnitude, budget: &mut Budget) -> Result<Outline, OutlineError> {
    match outlines {
        [only] => Ok((*only).clone()),
        _ => magnitude.union(outlines, budget),
    }
}
