//! Boolean operations on outlines.

use super::error::OutlineError;
use super::layers::{Layers, Rule};
use super::overlay::overlay_sparse;
use super::rings::Outline;
use crate::budget::Budget;
use crate::geometry::Point;

/// Combining outlines may make this many new corners, which bounds its memory to about half a gigabyte.
const MAX_COMBINED_CROSSINGS: usize = 2_000_000;

impl Outline {
    /// What is in any of `outlines`.
    pub(crate) fn union(outlines: &[&Self], budget: &mut Budget) -> Result<Self, OutlineError> {
        let paths: Vec<_> = outlines.iter().flat_map(|outline| outline.paths()).collect();
        combine([&paths, &[]], Rule::NonZero, budget)
    }

    /// What is in this outline and not in `other`.
    pub(crate) fn difference(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutlineError> {
        combine([&Vec::from_iter(self.paths()), &Vec::from_iter(other.paths())], Rule::Difference, budget)
    }

    /// What is in both this outline and `other`.
    pub(crate) fn intersection(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutlineError> {
        combine([&Vec::from_iter(self.paths()), &Vec::from_iter(other.paths())], Rule::Intersection, budget)
    }

    /// What any `paths` wind around counter-clockwise on balance. They may cross, as offset curves do.
    pub(in crate::geometry) fn wound_positively(
        paths: &[Vec<Point>],
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        overlay_sparse([&paths, &[]], Rule::Positive, max_crossings.min(MAX_COMBINED_CROSSINGS), budget)
    }
}

fn combine(layers: Layers, rule: Rule, budget: &mut Budget) -> Result<Outline, OutlineError> {
    overlay_sparse(layers, rule, MAX_COMBINED_CROSSINGS, budget)
}
