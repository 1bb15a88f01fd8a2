//! Polygon overlay: fills layers of rings by a rule.
//!
//! Where no edges cross, the exact sweep of [`trace`] does it alone. Otherwise the crossing points must be rounded, so
//! `i_overlay` cuts the rings on an integer lattice, and the exact sweep then proves its result valid as doubles.

use foldhash::HashMap;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::{Precision, Solver};
use i_overlay::i_float::int::point::IntPoint;

use super::boolean::Magnitude;
use super::crossings::{Crossings, count_crossings};
use super::error::OutlineError;
use super::isolated::{Separated, convex_turn, separate};
use super::layers::{Layers, Rule};
use super::rings::Outline;
use super::tally::Tally;
use super::trace::{Traced, trace};
use crate::budget::Budget;
use crate::geometry::{Bounds, Point};

/// Finer than doubles, so crossings round once, and every drawn vertex is mapped back to where it was.
const FINE_BITS: i32 = 60;

/// Every lattice point is a double, so valid rings on the lattice stay valid.
const EXACT_BITS: i32 = 53;

/// The cost in `i_overlay` of one vertex or crossing.
const STEPS_PER_PIECE: usize = 150;

/// Rounding a crossing in a braid makes several new ones, and so on without end. With this, those new ones move to the
/// nearest end of an edge at once. That is no further from the edge than the end whose rounding caused them.
const UNBRAIDING: Precision = Precision { start: 0, progression: 128 };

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
    overlay_at(layers, rule, Magnitude::OWN, max_crossings, budget)
}

fn overlay_at(
    layers: Layers,
    rule: Rule,
    magnitude: Magnitude,
    max_crossings: usize,
    budget: &mut Budget,
) -> Result<Overlaid, OutlineError> {
    if let Some(Traced { outline, sign_changes, cancelled, redundant }) = trace(layers, rule, budget)? {
        // Separate rings may well touch while running in opposite directions.
        let crossings = if layers[0].len() == 1 { sign_changes } else { Tally::default() };
        return Ok(Overlaid { outline, crossings, cancelled, redundant });
    }
    let Crossings { tally: crossings, has_braid } = count_crossings(layers, max_crossings, budget)?;
    budget.spend(crossings.count * STEPS_PER_PIECE)?;
    let mut rings = Lattice::around(layers, magnitude, FINE_BITS).overlay(layers, rule, has_braid, budget)?;

    // Rounding crossings to doubles can make new ones. Another fine pass usually clears those, and an exact one must.
    let mut retries = [FINE_BITS, EXACT_BITS].into_iter();
    loop {
        let paths: Vec<&[Point]> = rings.iter().map(Vec::as_slice).collect();
        if let Some(Traced { outline, .. }) = trace([&paths, &[]], Rule::Positive, budget)? {
            return Ok(Overlaid { outline, crossings, cancelled: Tally::default(), redundant: Tally::default() });
        }
        let bits = retries.next().ok_or(OutlineError::TooManyCrossings)?;
        rings = Lattice::around([&paths, &[]], Magnitude::OWN, bits).overlay(
            [&paths, &[]],
            Rule::Positive,
            has_braid,
            budget,
        )?;
    }
}

/// The very outline that [`overlay`] gives, in less time where many rings stand alone.
pub(super) fn overlay_sparse(
    layers: Layers,
    rule: Rule,
    magnitude: Magnitude,
    max_crossings: usize,
    budget: &mut Budget,
) -> Result<Outline, OutlineError> {
    if let Some(Separated { crowded, mut boundary }) = separate(layers, rule, budget)? {
        let crowded = [&crowded[0][..], &crowded[1][..]];
        if let Some(Traced { outline, .. }) = trace(crowded, rule, budget)? {
            return Ok(outline.with_isolated(boundary));
        }
        let Crossings { tally: crossings, has_braid } = count_crossings(crowded, max_crossings, budget)?;
        budget.spend(crossings.count * STEPS_PER_PIECE)?;
        // The lattice is that of all the rings, and the isolated ones are rounded to it as the rest are.
        let lattice = Lattice::around(layers, magnitude, FINE_BITS);
        let rings = lattice.overlay(crowded, rule, has_braid, budget)?;
        boundary.iter_mut().flatten().for_each(|point| *point = lattice.restore(lattice.snap(*point)));
        if boundary.iter().all(|ring| convex_turn(ring).is_some())
            && let Some(Traced { outline, .. }) =
                trace([&Vec::from_iter(rings.iter().map(Vec::as_slice)), &[]], Rule::Positive, budget)?
        {
            return Ok(outline.with_isolated(boundary));
        }
    }
    Ok(overlay_at(layers, rule, magnitude, max_crossings, budget)?.outline)
}

/// The integer points that `i_overlay` works on.
struct Lattice {
    x: Axis,
    y: Axis,
}

impl Lattice {
    /// The lattice on which the largest coordinate of `layers` takes `bits`.
    fn around(layers: Layers, Magnitude(least): Magnitude, bits: i32) -> Self {
        let points = || layers.into_iter().flatten().flat_map(|ring| ring.iter().copied());
        let (_, exponent) = libm::frexp(Bounds::around(points()).magnitude().max(least));
        let [mut x, mut y] = [(); 2].map(|()| Axis::new(exponent - bits));
        if bits > EXACT_BITS {
            for point in points() {
                x.remember(point.x);
                y.remember(point.y);
            }
        }
        Self { x, y }
    }

    fn snap(&self, point: Point) -> IntPoint<i64> {
        IntPoint::new(self.x.snap(point.x), self.y.snap(point.y))
    }

    fn restore(&self, point: IntPoint<i64>) -> Point {
        Point::new(self.x.restore(point.x), self.y.restore(point.y))
    }

    fn overlay(
        &self,
        layers: Layers,
        rule: Rule,
        has_braid: bool,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Point>>, OutlineError> {
        let count = layers.into_iter().flatten().map(|ring| ring.len()).sum();
        budget.spend(count * STEPS_PER_PIECE)?;
        let mut overlay = Overlay::<i64>::new(count);
        if has_braid {
            overlay.solver = Solver::with_precision(UNBRAIDING);
        }
        // A vertex on a straight stretch may carry a height.
        overlay.options.preserve_input_collinear = true;
        overlay.options.preserve_output_collinear = true;
        for (rings, role) in layers.into_iter().zip([ShapeType::Subject, ShapeType::Clip]) {
            for ring in rings {
                overlay.add_path_iter(ring.iter().map(|&point| self.snap(point)), role);
            }
        }
        let (overlay_rule, fill_rule) = lattice_rules(rule);
        let rings = overlay.overlay(overlay_rule, fill_rule).into_iter().flatten();
        Ok(rings.map(|ring| ring.into_iter().map(|point| self.restore(point)).collect()).collect())
    }
}

/// One axis of the lattice. Each axis is mapped back alone, so a crossing on a level or upright edge stays on it.
struct Axis {
    /// A power of two.
    spacing: f64,
    /// The coordinates that lie between lattice lines, by the line that they move to.
    moved: HashMap<i64, f64>,
}

impl Axis {
    fn new(exponent: i32) -> Self {
        Self { spacing: libm::ldexp(1.0, exponent.max(-1074)), moved: HashMap::default() }
    }

    fn snap(&self, value: f64) -> i64 {
        (value / self.spacing).round() as i64
    }

    /// Has the line that `value` moves to lead back to it, unless it leads to an earlier one.
    fn remember(&mut self, value: f64) {
        let line = self.snap(value);
        if line as f64 * self.spacing != value && line != 0 {
            self.moved.entry(line).or_insert(value);
        }
    }

    fn restore(&self, line: i64) -> f64 {
        self.moved.get(&line).copied().unwrap_or(line as f64 * self.spacing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Rng, Seed};

    /// Regular polygons of either direction, and stars, among some large rings, on both sides of the origin.
    fn forest(rng: &mut Rng, count: usize) -> Vec<Vec<Point>> {
        let on_grid = rng.below(2) == 0;
        let ring = |index| {
            let mut coordinate = || if on_grid { rng.below(12) as f64 * 5.0 - 30.0 } else { 60.0 * rng.unit() - 30.0 };
            let center = Point::new(coordinate(), coordinate());
            let radius = if index < 2 { 25.0 } else { 0.3 + rng.unit() };
            let (sides, stride) = [(4, 1.0), (3, -1.0), (5, 2.0), (8, 1.0), (40, 1.0), (40, -1.0)][rng.below(6)];
            let angles = (0..sides)
                .map(|side| libm::sincos(f64::from(side) * stride * std::f64::consts::TAU / f64::from(sides)));
            angles.map(|(sine, cosine)| center + Point::new(cosine, sine) * radius).collect()
        };
        (0..count).map(ring).collect()
    }

    #[test]
    fn turned_boxes_that_overlap_along_one_line_are_united() {
        for round in 0..200 {
            let rng = &mut Seed::from_text("braid").stream(round);
            let (sine, cosine) = libm::sincos(6.0 * rng.unit());
            let spans = Vec::from_iter((0..2 + round % 20).map(|_| [-rng.unit(), rng.unit()]));
            let turned = |(x, y): (f64, f64)| Point::new(x * cosine - y * sine, x * sine + y * cosine);
            let mut rings =
                Vec::from_iter(spans.iter().map(|&[a, b]| [(a, 0.0), (b, 0.0), (b, 0.1), (a, 0.1)].map(turned)));
            // A ring far away makes the lattice as coarse as the rounding.
            rings.push([(300.0, 0.0), (301.0, 0.0), (301.0, 1.0), (300.0, 1.0)].map(turned));
            let paths = Vec::from_iter(rings.iter().map(|ring| &ring[..]));
            let outline = overlay([&paths, &[]], Rule::NonZero, usize::MAX, &mut Budget::unlimited()).unwrap().outline;
            let length: f64 =
                [0, 1].map(|end| spans.iter().map(|span| span[end].abs()).fold(0.0, f64::max)).iter().sum();
            let area = crate::geometry::Region::new(outline, &mut Budget::unlimited()).unwrap().area();
            assert!((area - 1.0 - length * 0.1).abs() < 1e-12, "round {round}: {area}");
        }
    }

    #[test]
    fn setting_isolated_rings_aside_changes_no_bit_of_any_overlay() {
        let (mut budget, mut isolated) = (Budget::unlimited(), 0);
        for round in 0..100 {
            let rng = &mut Seed::from_text("forest").stream(round);
            let rule =
                [Rule::NonZero, Rule::EvenOdd, Rule::Positive, Rule::Difference, Rule::Intersection][rng.below(5)];
            let clips = if matches!(rule, Rule::Difference | Rule::Intersection) { 20 } else { 0 };
            let subjects = 10 + rng.below(40);
            let rings = [forest(rng, subjects), forest(rng, clips)];
            let paths = rings.each_ref().map(|rings| Vec::from_iter(rings.iter().map(Vec::as_slice)));
            let layers = [&paths[0][..], &paths[1][..]];
            isolated += separate(layers, rule, &mut budget).unwrap().map_or(0, |rings| rings.boundary.len());
            let expected = overlay(layers, rule, usize::MAX, &mut budget).unwrap().outline;
            let found = overlay_sparse(layers, rule, Magnitude::OWN, usize::MAX, &mut budget).unwrap();
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "round {round}");
        }
        assert!(isolated > 500, "{isolated}");
    }
}
