//! Polygon overlay: fills layers of rings by a rule.
//!
//! Where no edges cross, the exact sweep of [`trace`] does it alone. Otherwise the crossing points must be rounded, so
//! `i_overlay` cuts the rings on an integer lattice, and the exact sweep then proves its result valid as doubles.

use std::collections::HashMap;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::crossings::count_crossings;
use super::error::OutlineError;
use super::layers::{Layers, Rule};
use super::rings::Outline;
use super::tally::Tally;
use super::trace::{Traced, trace};
use crate::geometry::{Bounds, Budget, Point};

/// Finer than doubles, so crossings round once, and every drawn vertex is mapped back to where it was.
const FINE_BITS: i32 = 60;

/// Every lattice point is a double, so valid rings on the lattice stay valid.
const EXACT_BITS: i32 = 53;

/// The cost in `i_overlay` of one vertex or crossing.
const STEPS_PER_PIECE: usize = 150;

/// `rule` in the terms of `i_overlay`.
fn lattice_rules(rule: Rule) -> (OverlayRule, FillRule) {
    match rule {
        Rule::NonZero => (OverlayRule::Subject, FillRule::NonZero),
        Rule::EvenOdd => (OverlayRule::Subject, FillRule::EvenOdd),
        Rule::Positive => (OverlayRule::Subject, FillRule::Positive),
        Rule::Difference => (OverlayRule::Difference, FillRule::NonZero),
        Rule::Intersection => (OverlayRule::Intersect, FillRule::NonZero),
    }
}

/// An outline, and the flaws that its rings had. See [`Traced`] for the last two.
pub(super) struct Overlaid {
    pub outline: Outline,
    pub crossings: Tally,
    pub cancelled: Tally,
    pub redundant: Tally,
}

pub(super) fn overlay(
    layers: Layers,
    rule: Rule,
    max_crossings: usize,
    budget: &mut Budget,
) -> Result<Overlaid, OutlineError> {
    if let Some(Traced { outline, sign_changes, cancelled, redundant }) = trace(layers, rule, budget)? {
        // Separate rings may well touch while running in opposite directions.
        let crossings = if layers[0].len() == 1 { sign_changes } else { Tally::default() };
        return Ok(Overlaid { outline, crossings, cancelled, redundant });
    }
    let crossings = count_crossings(layers, max_crossings, budget)?;
    budget.spend(crossings.count * STEPS_PER_PIECE)?;
    let mut rings = overlay_on_lattice(layers, rule, FINE_BITS, budget)?;

    // Rounding crossings to doubles can make new ones. Another fine pass usually clears those, and an exact one must.
    let mut retries = [FINE_BITS, EXACT_BITS].into_iter();
    loop {
        let paths: Vec<&[Point]> = rings.iter().map(Vec::as_slice).collect();
        if let Some(Traced { outline, .. }) = trace([&paths, &[]], Rule::Positive, budget)? {
            return Ok(Overlaid { outline, crossings, cancelled: Tally::default(), redundant: Tally::default() });
        }
        let bits = retries.next().ok_or(OutlineError::TooManyCrossings)?;
        rings = overlay_on_lattice([&paths, &[]], Rule::Positive, bits, budget)?;
    }
}

fn overlay_on_lattice(
    layers: Layers,
    rule: Rule,
    bits: i32,
    budget: &mut Budget,
) -> Result<Vec<Vec<Point>>, OutlineError> {
    let points = || layers.into_iter().flatten().flat_map(|ring| ring.iter().copied());
    let count = points().count();
    budget.spend(count * STEPS_PER_PIECE)?;
    let (_, exponent) = libm::frexp(Bounds::around(points()).magnitude());
    let mut x = Axis::new(exponent - bits, bits > EXACT_BITS);
    let mut y = x.clone();

    let mut overlay = Overlay::<i64>::new(count);
    // A vertex on a straight stretch may carry a height.
    overlay.options.preserve_input_collinear = true;
    overlay.options.preserve_output_collinear = true;
    for (rings, role) in layers.into_iter().zip([ShapeType::Subject, ShapeType::Clip]) {
        for ring in rings {
            overlay.add_path_iter(ring.iter().map(|point| IntPoint::new(x.snap(point.x), y.snap(point.y))), role);
        }
    }
    let (overlay_rule, fill_rule) = lattice_rules(rule);
    let restore = |point: IntPoint<i64>| Point::new(x.restore(point.x), y.restore(point.y));
    Ok(overlay
        .overlay(overlay_rule, fill_rule)
        .into_iter()
        .flatten()
        .map(|ring| ring.into_iter().map(restore).collect())
        .collect())
}

/// One axis of the lattice. Each axis is mapped back alone, so a crossing on a level or upright edge stays on it.
#[derive(Clone)]
struct Axis {
    /// A power of two.
    spacing: f64,
    /// The coordinates that lie between lattice lines, by the line that they moved to.
    moved: Option<HashMap<i64, f64>>,
}

impl Axis {
    fn new(exponent: i32, remember: bool) -> Self {
        Self { spacing: libm::ldexp(1.0, exponent.max(-1074)), moved: remember.then(HashMap::new) }
    }

    fn snap(&mut self, value: f64) -> i64 {
        let line = (value / self.spacing).round();
        if let Some(moved) = &mut self.moved
            && line * self.spacing != value
            && line != 0.0
        {
            moved.entry(line as i64).or_insert(value);
        }
        line as i64
    }

    fn restore(&self, line: i64) -> f64 {
        self.moved.as_ref().and_then(|moved| moved.get(&line).copied()).unwrap_or(line as f64 * self.spacing)
    }
}
