//! Boolean operations on outlines.

use super::error::OutlineError;
use super::layers::Rule;
use super::overlay::overlay_sparse;
use super::rings::Outline;
use crate::budget::Budget;
use crate::geometry::Point;

/// Combining outlines may make this many new corners, which bounds its memory to about half a gigabyte.
const MAX_COMBINED_CROSSINGS: usize = 2_000_000;

/// The largest coordinate of the outlines that an operation's own were cut from. Crossings are rounded as for those.
#[derive(Clone, Copy)]
pub(crate) struct Magnitude(pub f64);

impl Magnitude {
    /// For outlines that are whole.
    pub const OWN: Self = Self(0.0);

    /// What is in any of `outlines`.
    pub fn union(self, outlines: &[&Outline], budget: &mut Budget) -> Result<Outline, OutlineError> {
        let paths: Vec<_> = outlines.iter().flat_map(|outline| outline.paths()).collect();
        overlay_sparse([&paths, &[]], Rule::NonZero, self, MAX_COMBINED_CROSSINGS, budget)
    }

    pub fn difference(self, outlines: [&Outline; 2], budget: &mut Budget) -> Result<Outline, OutlineError> {
        self.combine(outlines, Rule::Difference, budget)
    }

    pub fn intersection(self, outlines: [&Outline; 2], budget: &mut Budget) -> Result<Outline, OutlineError> {
        self.combine(outlines, Rule::Intersection, budget)
    }

    fn combine(self, outlines: [&Outline; 2], rule: Rule, budget: &mut Budget) -> Result<Outline, OutlineError> {
        let [subject, clip] = outlines.map(|outline| Vec::from_iter(outline.paths()));
        overlay_sparse([&subject, &clip], rule, self, MAX_COMBINED_CROSSINGS, budget)
    }
}

impl Outline {
    /// What is in any of `outlines`.
    pub(crate) fn union(outlines: &[&Self], budget: &mut Budget) -> Result<Self, OutlineError> {
        Magnitude::OWN.union(outlines, budget)
    }

    /// What is in this outline and not in `other`.
    pub(crate) fn difference(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutlineError> {
        Magnitude::OWN.difference([self, other], budget)
    }

    /// What is in both this outline and `other`.
    pub(crate) fn intersection(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutlineError> {
        Magnitude::OWN.intersection([self, other], budget)
    }

    /// What any `paths` wind around counter-clockwise on balance. They may cross, as offset curves do.
    pub(in crate::geometry) fn wound_positively(
        paths: &[Vec<Point>],
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        overlay_sparse([&paths, &[]], Rule::Positive, Magnitude::OWN, max_crossings.min(MAX_COMBINED_CROSSINGS), budget)
    }
}
