//! The walls of an area before its margin is taken off: the edges of an outline, and those of the clumps that stand in it.

use super::{Bounds, Clumps, EdgeIndex, Location, Point};
use crate::budget::{Budget, Exhausted};

/// Every edge that it gives has the open ground on its left.
#[derive(Clone, Copy)]
pub(crate) struct Boundary<'a> {
    pub edges: &'a EdgeIndex,
    pub clumps: Option<&'a Clumps>,
}

impl<'a> From<&'a EdgeIndex> for Boundary<'a> {
    fn from(edges: &'a EdgeIndex) -> Self {
        Self { edges, clumps: None }
    }
}

impl Boundary<'_> {
    pub fn bounds(self) -> Bounds {
        self.edges.tree().bounds()
    }

    /// Where `point` lies, exactly.
    pub fn locate(self, point: Point, budget: &mut Budget) -> Result<Location, Exhausted> {
        match (self.edges.locate(point, budget)?, self.clumps) {
            (Location::Interior, Some(clumps)) => clumps.locate_outside(point, budget),
            (location, _) => Ok(location),
        }
    }

    /// The closest edge, and its closest point.
    pub fn nearest(self, point: Point, budget: &mut Budget) -> Result<Option<([Point; 2], Point)>, Exhausted> {
        let Some((edge, on_edge, distance)) = self.edges.nearest(point, f64::INFINITY, budget)? else {
            return Ok(None);
        };
        let nearer = self.clumps.map_or(Ok(None), |clumps| clumps.nearest_edge(point, distance, budget))?;
        Ok(Some(nearer.map_or((self.edges.edge(edge), on_edge), |[a, b]| ([a, b], point.closest_on_segment(a, b)))))
    }

    /// Whether `test` passes any edge, of at least those whose boxes pass `keep`.
    pub fn any_edge(
        self,
        keep: impl Fn(&Bounds) -> bool,
        mut test: impl FnMut([Point; 2]) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let is_found = self.edges.any_edge(&keep, &mut test, budget)?;
        Ok(is_found || self.clumps.map_or(Ok(false), |clumps| clumps.any_edge(keep, test, budget))?)
    }
}
