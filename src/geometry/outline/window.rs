//! Cuts large outlines down to a window, at a cost that follows what is in the window.
//!
//! Only level and upright edges are cut, since those can be cut exactly. The window grows until no other edge crosses
//! its sides. So whatever is then built inside it is the same, to the last bit, as from the whole outlines.

use foldhash::HashMap;

use super::{Outline, OutlineError};
use crate::budget::{Budget, Exhausted};
use crate::geometry::patched_region::point_key;
use crate::geometry::{Bounds, Point, Region};

const STEPS_PER_EDGE: usize = 16;

/// A box that cuts some regions exactly, and has no vertex of theirs on a side.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Window(pub Bounds);

impl Window {
    /// A little more than `bounds`, by a share that no grid is likely to have.
    pub fn around(bounds: Bounds) -> Self {
        Self(bounds.grown(0.0137 * bounds.size().x.max(bounds.size().y) + 64.0 * bounds.rounding()))
    }

    pub fn holds(self, bounds: Bounds) -> bool {
        self.is_inside(bounds.min) && self.is_inside(bounds.max)
    }

    fn is_inside(self, point: Point) -> bool {
        let Bounds { min, max } = self.0;
        min.x < point.x && point.x < max.x && min.y < point.y && point.y < max.y
    }

    /// The box around the edges of `region` that it cannot cut exactly.
    pub fn misfits(self, region: &Region, budget: &mut Budget) -> Result<Bounds, Exhausted> {
        let is_on_side = |point: &Point| self.0.contains(*point) && !self.is_inside(*point);
        let Bounds { min, max } = self.0;
        let fits = |edge @ [a, b]: &[Point; 2]| {
            let is_straight =
                (a.x == b.x && a.x != min.x && a.x != max.x) || (a.y == b.y && a.y != min.y && a.y != max.y);
            self.holds(Bounds::around(*edge)) || (is_straight && !edge.iter().any(is_on_side))
        };
        Ok(Bounds::around(self.edges_of(region, budget)?.into_iter().filter(|edge| !fits(edge)).flatten()))
    }

    /// What it holds of a region that has no misfits.
    pub fn cut(self, region: &Region, budget: &mut Budget) -> Result<Outline, OutlineError> {
        let Bounds { min, max } = self.0;
        let clamp = |point: Point| Point::new(point.x.clamp(min.x, max.x), point.y.clamp(min.y, max.y));
        let mut edges = Vec::from_iter(self.edges_of(region, budget)?.into_iter().map(|edge| edge.map(clamp)));

        // Going round the window, the region begins wherever its boundary leaves, and ends wherever that enters.
        let ends = edges.iter().flat_map(|&[from, to]| [(from, Some(false)), (to, Some(true))]);
        let corners = self.0.corners().map(|corner| (corner, None));
        let mut stops = Vec::from_iter(ends.filter(|&(point, _)| !self.is_inside(point)).chain(corners));
        let place = |point: Point| match point {
            _ if point.y == min.y => (0, point.x),
            _ if point.x == max.x => (1, point.y),
            _ if point.y == max.y => (2, -point.x),
            _ => (3, -point.y),
        };
        stops.sort_by(|one, other| place(one.0).partial_cmp(&place(other.0)).unwrap_or(std::cmp::Ordering::Equal));
        let mut is_in_region = region.contains(min);
        for (index, &(point, begins)) in stops.iter().enumerate() {
            is_in_region = begins.unwrap_or(is_in_region);
            edges.extend(is_in_region.then_some([point, stops[(index + 1) % stops.len()].0]));
        }
        Outline::of_edges(edges, budget)
    }

    fn edges_of(self, region: &Region, budget: &mut Budget) -> Result<Vec<[Point; 2]>, Exhausted> {
        let index = region.edges_within(budget)?;
        let edges = index.tree().all(|bounds| bounds.intersects(self.0));
        budget.spend(STEPS_PER_EDGE * (1 + edges.len()))?;
        Ok(edges.into_iter().map(|edge| index.edge(edge)).collect())
    }
}

impl Outline {
    /// What is on the left of `edges`, of which as many leave each point as reach it.
    pub(crate) fn of_edges(edges: Vec<[Point; 2]>, budget: &mut Budget) -> Result<Self, OutlineError> {
        budget.spend(STEPS_PER_EDGE * edges.len())?;
        let mut onward = HashMap::<_, Vec<Point>>::default();
        edges.iter().for_each(|&[from, to]| onward.entry(point_key(from)).or_default().push(to));
        let mut rings = Vec::new();
        for [start, _] in edges {
            let step = |&at: &Point| onward.get_mut(&point_key(at))?.pop();
            let ring = Vec::from_iter(std::iter::successors(Some(start), step).skip(1));
            rings.extend((ring.len() >= 3).then_some(ring));
        }
        Self::wound_positively(&rings, usize::MAX, budget)
    }
}
