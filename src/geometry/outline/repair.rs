//! Turns a shape as it was drawn into an outline, and says what had to be mended.

use std::fmt;

use super::error::OutlineError;
use super::layers::{Layers, Rule};
use super::overlay::{Overlaid, overlay};
use super::rings::Outline;
use super::simple::outline_if_simple;
use super::tally::Tally;
use crate::budget::Budget;
use crate::geometry::Point;

/// What an outer ring winds around, less what any hole winds around.
///
/// A ring may be open or closed, and run in either direction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    /// The outer ring.
    pub outer: Vec<Point>,
    /// The rings to cut out.
    pub holes: Vec<Vec<Point>>,
}

/// How several paths combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Inside is where the paths wind an odd number of times.
    EvenOdd,
    /// Inside is where the windings do not cancel out.
    NonZero,
}

/// Rings as they were drawn, valid or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The union of some polygons.
    Polygons(Vec<Polygon>),
    /// Paths, combined by a fill rule.
    Paths(Vec<Vec<Point>>, Fill),
}

/// A kind of flaw in a drawn shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RepairKind {
    /// A point is the same as the one before it.
    RepeatedPoint,
    /// A ring doubles back along itself.
    Spike,
    /// A ring crosses itself, or paths cross each other.
    Crossing,
    /// A ring runs where there is the same fill on both of its sides.
    Overlap,
    /// A hole overlaps another, or is not wholly inside its outer ring.
    StrayHole,
    /// Polygons overlap, or share an edge.
    JoinedParts,
}

/// All flaws of one kind that were mended in a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// What was wrong.
    pub kind: RepairKind,
    /// The first place where it was.
    pub at: Point,
    /// In how many places.
    pub count: usize,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (flaw, remedy) = match self.kind {
            RepairKind::RepeatedPoint => ("a point is repeated", "the copy was dropped"),
            RepairKind::Spike => ("a spike has no width", "it was removed"),
            RepairKind::Crossing => ("the boundary crosses itself", "it was split there"),
            RepairKind::Overlap => ("an edge has the same fill on both sides", "it was removed"),
            RepairKind::StrayHole => {
                ("a hole overlaps another or leaves the outer ring", "all that holes cover was cut out")
            }
            RepairKind::JoinedParts => ("polygons overlap or share an edge", "they were merged"),
        };
        let mut buffers = [zmij::Buffer::new(), zmij::Buffer::new()];
        let [x, y] = &mut buffers;
        let [x, y] = [x.format(self.at.x), y.format(self.at.y)].map(|text| text.trim_end_matches(".0"));
        write!(f, "{flaw} at ({x}, {y})")?;
        if self.count > 1 {
            write!(f, ", the first of {} places", self.count)?;
        }
        write!(f, "; {remedy}")
    }
}

impl Outline {
    /// The outline of `shape`, which may be empty, and what was mended on the way.
    ///
    /// Where no edges cross, no coordinate changes. Otherwise the boundary moves by a rounding error at most.
    /// A shape whose edges cross at more than `max_crossings` points is refused.
    ///
    /// ```
    /// use zonekeeper::geometry::{Budget, Fill, Outline, Point, RepairKind, Shape};
    ///
    /// let bow_tie = [(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 2.0)].map(|(x, y)| Point::new(x, y));
    /// let shape = Shape::Paths(vec![bow_tie.to_vec()], Fill::NonZero);
    /// let (outline, repairs) = Outline::repair(&shape, 100, &mut Budget::unlimited())?;
    ///
    /// assert_eq!(outline.rings().count(), 2);
    /// assert_eq!((repairs[0].kind, repairs[0].at), (RepairKind::Crossing, Point::new(1.0, 1.0)));
    /// # Ok::<(), zonekeeper::geometry::OutlineError>(())
    /// ```
    pub fn repair(
        shape: &Shape,
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<Repair>), OutlineError> {
        let mut repairer = Repairer { repairs: Vec::new(), crossings_left: max_crossings, budget };
        let outline = match shape {
            Shape::Polygons(polygons) => repairer.polygons(polygons)?,
            Shape::Paths(paths, Fill::EvenOdd) => repairer.paths(paths, Rule::EvenOdd)?,
            Shape::Paths(paths, Fill::NonZero) => repairer.paths(paths, Rule::NonZero)?,
        };
        Ok((outline, repairer.repairs))
    }
}

struct Repairer<'a> {
    repairs: Vec<Repair>,
    crossings_left: usize,
    budget: &'a mut Budget,
}

impl Repairer<'_> {
    fn polygons(&mut self, polygons: &[Polygon]) -> Result<Outline, OutlineError> {
        if let [polygon] = polygons {
            return self.polygon(polygon);
        }
        let parts = polygons.iter().map(|polygon| self.polygon(polygon)).collect::<Result<Vec<_>, _>>()?;
        self.overlay([&paths_of(&parts), &[]], Rule::NonZero, [RepairKind::JoinedParts; 3])
    }

    /// Each ring is filled alone first, so that windings of opposite sign cannot cancel between rings.
    fn polygon(&mut self, polygon: &Polygon) -> Result<Outline, OutlineError> {
        let mut fill = |ring| self.paths(std::slice::from_ref(ring), Rule::NonZero);
        let outer = fill(&polygon.outer)?;
        if polygon.holes.is_empty() {
            return Ok(outer);
        }
        let holes = polygon.holes.iter().map(fill).collect::<Result<Vec<_>, _>>()?;
        self.overlay([&paths_of(&[outer]), &paths_of(&holes)], Rule::Difference, [RepairKind::StrayHole; 3])
    }

    fn paths(&mut self, paths: &[Vec<Point>], rule: Rule) -> Result<Outline, OutlineError> {
        let in_range = |point: &Point| point.x.abs() <= Point::MAX_COORDINATE && point.y.abs() <= Point::MAX_COORDINATE;
        if !paths.iter().flatten().all(in_range) {
            return Err(OutlineError::OutOfRange);
        }
        if let [ring] = paths
            && let Some(outline) = outline_if_simple(ring, self.budget)?
        {
            return Ok(outline);
        }
        let mut repeats = Tally::default();
        for pair in paths.iter().flat_map(|path| path.windows(2)).filter(|pair| pair[0] == pair[1]) {
            repeats.add(pair[0]);
        }
        self.note(RepairKind::RepeatedPoint, repeats);
        let paths: Vec<&[Point]> = paths.iter().map(Vec::as_slice).collect();
        let mut overlaid = overlay([&paths, &[]], rule, self.crossings_left, self.budget)?;
        // An edge that two paths share cancels as a spike does, but is no flaw.
        if paths.len() > 1 && overlaid.cancelled.count > 0 {
            overlaid.cancelled = Tally::default();
            for path in &paths {
                let Tally { count, first } = overlay([&[path], &[]], rule, self.crossings_left, self.budget)?.cancelled;
                (0..count).for_each(|_| overlaid.cancelled.add(first));
            }
        }
        Ok(self.take(overlaid, [RepairKind::Crossing, RepairKind::Spike, RepairKind::Overlap]))
    }

    fn overlay(&mut self, layers: Layers, rule: Rule, kinds: [RepairKind; 3]) -> Result<Outline, OutlineError> {
        let overlaid = overlay(layers, rule, self.crossings_left, self.budget)?;
        Ok(self.take(overlaid, kinds))
    }

    /// `kinds` says what crossed, cancelled and redundant edges mean to the author of the overlaid rings.
    fn take(&mut self, overlaid: Overlaid, kinds: [RepairKind; 3]) -> Outline {
        self.crossings_left = self.crossings_left.saturating_sub(overlaid.crossings.count);
        for (kind, tally) in kinds.into_iter().zip([overlaid.crossings, overlaid.cancelled, overlaid.redundant]) {
            self.note(kind, tally);
        }
        overlaid.outline
    }

    fn note(&mut self, kind: RepairKind, Tally { count, first }: Tally) {
        match self.repairs.iter_mut().find(|repair| repair.kind == kind) {
            Some(repair) => repair.count += count,
            None if count > 0 => self.repairs.push(Repair { kind, at: first, count }),
            None => {}
        }
    }
}

fn paths_of(outlines: &[Outline]) -> Vec<&[Point]> {
    outlines.iter().flat_map(Outline::paths).collect()
}
