//! Whether a circle, a sector, a thick segment, a rectangle or a polygon has a point in common with a region.
//!
//! Each of these shapes is in one piece. So either it meets an edge of the region, or it lies wholly inside or wholly
//! outside, and any one of its points tells which.

mod polygon;
mod sector;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use self::polygon::FilledRing;
use self::sector::Sector;
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::segment::{SMALLEST_SQUARABLE, is_near_segment, segments_are_near, sides_touching};
use crate::geometry::index::edge_index::MAX_EDGES_TO_SCAN;
use crate::geometry::outline::sides;
use crate::geometry::{Bounds, Point, Region, orient};

/// The steps of work in testing an edge whose box touches the shape's.
const STEPS_PER_NEAR_EDGE: usize = 4;

/// A shape to test regions against. Its boundary is part of it.
pub(crate) struct QueryShape {
    /// Holds all of the shape, in spite of rounding.
    bounds: Bounds,
    /// A point of the shape.
    anchor: Point,
    kind: Kind,
}

enum Kind {
    Circle {
        center: Point,
        radius: f64,
    },
    Sector(Sector),
    /// All that is within `radius` of a segment.
    Capsule {
        ends: [Point; 2],
        radius: f64,
    },
    /// All of the bounds.
    Rect,
    Polygon(FilledRing),
}

impl QueryShape {
    pub fn circle(center: Point, radius: f64) -> Self {
        Self { bounds: Bounds::around([center]).grown(radius), anchor: center, kind: Kind::Circle { center, radius } }
    }

    /// The part of a circle that lies within an angle of `heading`, to either side.
    ///
    /// `heading` is a unit vector, and `half_angle` is that angle's cosine and sine.
    pub fn sector(center: Point, radius: f64, heading: Point, half_angle: Point) -> Self {
        let sector = Sector::new(center, radius, heading, half_angle);
        Self { bounds: sector.bounds(), anchor: center, kind: Kind::Sector(sector) }
    }

    pub fn capsule(ends: [Point; 2], radius: f64) -> Self {
        Self { bounds: Bounds::around(ends).grown(radius), anchor: ends[0], kind: Kind::Capsule { ends, radius } }
    }

    /// The rectangle with these opposite corners.
    pub fn rect(corners: [Point; 2]) -> Self {
        let bounds = Bounds::around(corners);
        Self { bounds, anchor: bounds.center(), kind: Kind::Rect }
    }

    /// `ring`, which has at least one point and may cross itself, and all that it winds around.
    pub fn polygon(ring: Vec<Point>, budget: &mut Budget) -> Result<Self, Exhausted> {
        let (bounds, anchor) = (Bounds::around(ring.iter().copied()), ring.first().copied().unwrap_or_default());
        Ok(Self { bounds, anchor, kind: Kind::Polygon(FilledRing::new(ring, budget)?) })
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it may fill very little of its box, as a slanted beam does.
    pub fn is_slender(&self) -> bool {
        matches!(self.kind, Kind::Capsule { .. })
    }

    /// False only if the shape has no point in `bounds`. It keeps a search out of the empty corners of the shape's box.
    #[inline]
    pub fn may_meet(&self, bounds: Bounds) -> bool {
        if !self.bounds.intersects(bounds) {
            return false;
        }
        match self.kind {
            Kind::Circle { center, radius } | Kind::Sector(Sector { center, radius, .. }) => {
                let reach = radius * (1.0 + 4.0 * f64::EPSILON) + SMALLEST_SQUARABLE;
                bounds.distance_squared(center) <= reach * reach
            }
            Kind::Capsule { ends: [a, b], radius } => {
                let grown = bounds.grown(radius);
                a == b || grown.grown(grown.rounding()).meets_line(a, b)
            }
            Kind::Rect | Kind::Polygon(_) => true,
        }
    }

    /// Whether the shape has a point in common with a counter-clockwise convex polygon, which may have no area.
    pub fn meets_convex(&self, polygon: &[Point], budget: &mut Budget) -> Result<bool, Exhausted> {
        for edge in sides(polygon).filter(|&edge| Bounds::of_segment(edge).intersects(self.bounds)) {
            if self.meets_edge(edge, budget)? {
                return Ok(true);
            }
        }
        let is_left = |[from, to]: [Point; 2]| from == to || orient(from, to, self.anchor).is_gt();
        Ok(Bounds::around(polygon.iter().copied()).contains(self.anchor) && sides(polygon).all(is_left))
    }

    /// Whether the shape has a point in common with `edge`, whose box touches its own.
    #[inline]
    fn meets_edge(&self, edge: [Point; 2], budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(STEPS_PER_NEAR_EDGE)?;
        Ok(match &self.kind {
            Kind::Circle { center, radius } => is_near_segment(*center, edge, *radius),
            Kind::Sector(sector) => sector.meets(edge),
            Kind::Capsule { ends, radius } => segments_are_near(*ends, edge, *radius),
            Kind::Rect => self.bounds.meets_line(edge[0], edge[1]),
            Kind::Polygon(ring) => ring.meets(edge, budget)?,
        })
    }
}

impl Region {
    /// Whether `shape` and the region have a point in common, if only on their boundaries.
    pub(crate) fn overlaps(&self, shape: &QueryShape, budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(self.locate_cost())?;
        if self.contains(shape.anchor) {
            return Ok(true);
        }
        let edge_count = self.outline().vertices().len();
        if edge_count > MAX_EDGES_TO_SCAN {
            return Ok(!self.grid().is_clear_of(shape.bounds) && self.has_indexed_edge_in(shape, budget)?);
        }
        budget.spend(edge_count)?;
        for ring in self.outline().paths() {
            for edge in sides_touching(ring, shape.bounds) {
                if shape.meets_edge(edge, budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn has_indexed_edge_in(&self, shape: &QueryShape, budget: &mut Budget) -> Result<bool, Exhausted> {
        let (edges, mut boxes_tested) = (self.edges_within(budget)?, 0);
        let keep = |bounds: &Bounds| {
            boxes_tested += 1;
            shape.may_meet(*bounds)
        };
        let outcome = edges.tree().search(keep, |edge| match shape.meets_edge(edges.edge(edge), budget) {
            Ok(false) => ControlFlow::Continue(()),
            met_or_exhausted => ControlFlow::Break(met_or_exhausted),
        });
        budget.spend(boxes_tested)?;
        outcome.break_value().unwrap_or(Ok(false))
    }
}
