//! Shrinks an outline by a margin, or grows it: never by less, and by at most 1% more.
//!
//! The method is that of Chen and McMains, "Polygon Offsetting by Computing Winding Numbers" (2005). Each ring is moved
//! to its left, which gives its raw offset curve. The curves' winding number at an interior point is 1, less 1 for each
//! edge or corner within the margin of it. The inset is where that number is positive.

use super::offset::{at_margin, mitred};
use super::untangle::untangle;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Outline, OutlineError, Point};

/// Curves that cross more often than this, for each of their vertices, are quicker to inset in two stages.
const CROSSINGS_PER_VERTEX: usize = 4;

/// Curves that come within this many rounding errors of touching are left to the exact overlay.
const CLEAR_OF_ROUNDING: f64 = 64.0;

/// The side of the boundary that it is moved to.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Inward,
    Outward,
}

/// How far a mover keeps from walls.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Berth {
    /// What was asked for. A gap of exactly twice this stays open.
    pub margin: f64,
    /// What is kept elsewhere: the margin, and a little for what rounding has done to the walls.
    pub clearance: f64,
    /// More than rounding can have moved any wall by.
    pub rounding: f64,
}

impl Outline {
    /// The points at least `margin` from the boundary. Rounding only ever widens the margin.
    pub(crate) fn inset(&self, margin: f64, budget: &mut Budget) -> Result<Self, OutlineError> {
        self.offset_by(margin, Direction::Inward, budget)
    }

    /// The points inside or within `margin` of the boundary: what the inset of everything else leaves out.
    pub(crate) fn outset(&self, margin: f64, budget: &mut Budget) -> Result<Self, OutlineError> {
        self.offset_by(margin, Direction::Outward, budget)
    }

    /// Where a mover may be in this outline.
    pub(crate) fn inset_for(&self, berth: Berth, budget: &mut Budget) -> Result<Self, OutlineError> {
        let curves = Curves::new(&[self], berth.clearance, Direction::Inward, budget)?;
        let untangled = curves.untangled(berth.rounding + (berth.clearance - berth.margin), budget);
        // Curves that nowhere touch have no tight gap between them.
        if !matches!(untangled, Ok(Some(_)) | Err(OutlineError::Exhausted(_)))
            && let Some(margin) = self.margin_through_tight_gaps(berth.margin, berth.rounding, budget)?
        {
            return self.inset(margin, budget);
        }
        self.finish(curves, untangled, budget)
    }

    /// Where a mover may not be, because of `obstacles`, which may overlap.
    pub(crate) fn outset_for(obstacles: &[&Self], berth: Berth, budget: &mut Budget) -> Result<Self, OutlineError> {
        let curves = Curves::new(obstacles, berth.clearance, Direction::Outward, budget)?;
        match curves.untangled(berth.rounding + (berth.clearance - berth.margin), budget) {
            Ok(Some(grown)) => return Ok(grown),
            Err(exhausted @ OutlineError::Exhausted(_)) => return Err(exhausted),
            Ok(None) | Err(_) => {}
        }
        let united = Self::union(obstacles, budget)?;
        let narrowed = united.margin_through_outer_gaps(berth.margin, berth.rounding, budget)?;
        united.outset(narrowed.unwrap_or(berth.clearance), budget)
    }

    /// The points within `reach` of the boundary, on either side, and a few more at its corners, which are mitred.
    pub(crate) fn boundary_band(&self, reach: f64, budget: &mut Budget) -> Result<Self, OutlineError> {
        budget.spend(16 * self.vertices().len())?;
        let inner = Vec::from_iter(self.paths().map(|ring| mitred(ring, reach)));
        let outer = Vec::from_iter(self.paths().map(|ring| reversed(&mitred(&reversed(ring), reach))));
        let inner = Self::wound_positively(&inner, usize::MAX, budget)?;
        Self::wound_positively(&outer, usize::MAX, budget)?.difference(&inner, budget)
    }

    fn offset_by(&self, margin: f64, direction: Direction, budget: &mut Budget) -> Result<Self, OutlineError> {
        let curves = Curves::new(&[self], margin, direction, budget)?;
        let untangled = curves.untangled(0.0, budget);
        self.finish(curves, untangled, budget)
    }

    /// What this outline's `curves` wind round, given the outcome of trying to untangle them.
    fn finish(
        &self,
        curves: Curves,
        untangled: Result<Option<Self>, OutlineError>,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let (margin, direction, can_stage) = (curves.margin, curves.direction, curves.margin > curves.rounding);
        let max_crossings = if can_stage { curves.max_crossings() } else { usize::MAX };
        let overlaid = || Self::wound_positively(&curves.curves, max_crossings, budget);
        match untangled.transpose().unwrap_or_else(overlaid) {
            // A first, smaller step merges the many close holes or spikes whose curves all cross each other.
            Err(OutlineError::TooManyCrossings) if can_stage => {
                drop(curves);
                let first_stage = self.offset_by(0.25 * margin, direction, budget)?;
                let curves = Curves::new(&[&first_stage], 0.75 * margin, direction, budget)?;
                drop(first_stage);
                match curves.untangled(0.0, budget) {
                    Ok(None) | Err(OutlineError::TooManyCrossings) => {
                        Self::wound_positively(&curves.curves, usize::MAX, budget)
                    }
                    Ok(Some(outline)) => Ok(outline),
                    Err(cause) => Err(cause),
                }
            }
            result => result,
        }
    }
}

/// The raw offset curves of some outlines.
struct Curves {
    curves: Vec<Vec<Point>>,
    margin: f64,
    direction: Direction,
    rounding: f64,
    /// Of the rings that are too narrow to have a curve: the least by which one falls short.
    least_shortfall: f64,
}

impl Curves {
    fn new(outlines: &[&Outline], margin: f64, direction: Direction, budget: &mut Budget) -> Result<Self, Exhausted> {
        let rings = outlines.iter().flat_map(|outline| outline.rings());
        let rings = Vec::from_iter(rings.map(|ring| (ring, Bounds::around(ring.points.iter().copied()))));
        let rounding = rings.iter().map(|&(_, bounds)| bounds).fold(Bounds::EMPTY, Bounds::union).rounding();
        let (mut curves, mut least_shortfall) = (Vec::new(), f64::INFINITY);
        for (ring, bounds) in rings {
            let shortfall = 2.0 * margin - bounds.size().x.min(bounds.size().y);
            let ring_grows = ring.is_hole == (direction == Direction::Inward);
            if ring_grows || shortfall < 0.0 {
                let curve = match direction {
                    Direction::Inward => at_margin(ring.points, margin, rounding),
                    Direction::Outward => reversed(&at_margin(&reversed(ring.points), margin, rounding)),
                };
                budget.spend(4 * (ring.points.len() + curve.len()))?;
                curves.push(curve);
            } else {
                least_shortfall = least_shortfall.min(shortfall);
            }
        }
        Ok(Self { curves, margin, direction, rounding, least_shortfall })
    }

    fn max_crossings(&self) -> usize {
        CROSSINGS_PER_VERTEX * self.curves.iter().map(Vec::len).sum::<usize>()
    }

    /// What they wind round, the quick way. `None` if rounding, or `more_rounding` in their rings, leaves that in doubt.
    fn untangled(&self, more_rounding: f64, budget: &mut Budget) -> Result<Option<Outline>, OutlineError> {
        let tolerance = CLEAR_OF_ROUNDING * (self.rounding + more_rounding + 16.0 * f64::EPSILON * self.margin);
        if self.margin.min(self.least_shortfall) <= tolerance {
            return Ok(None);
        }
        untangle(&self.curves, tolerance, self.max_crossings(), budget)
    }
}

fn reversed(ring: &[Point]) -> Vec<Point> {
    ring.iter().rev().copied().collect()
}

#[cfg(test)]
mod tests;
