//! Finds the edges of an outline by where they are.

use std::ops::ControlFlow;

use crate::budget::{Budget, Exhausted};
use crate::geometry::outline::sides;
use crate::geometry::{Bounds, BoxTree, Location, Outline, Point, orient};

/// The cost of walking down the tree, whatever is found.
pub(crate) const STEPS_PER_DESCENT: usize = 16;

/// Up to this many edges, reading them all is quicker than building and searching their index. It is also the
/// most that `sides_touching` takes.
pub(crate) const MAX_EDGES_TO_SCAN: usize = 64;

/// Edge `i` starts at the outline's vertex `i`, and has the interior on its left.
#[derive(Clone, Debug)]
pub(crate) struct EdgeIndex {
    edges: Vec<[Point; 2]>,
    tree: BoxTree,
}

impl EdgeIndex {
    pub fn new(outline: &Outline) -> Self {
        Self::of_edges(outline.edges().collect())
    }

    /// As [`Self::new`], at the budget's cost.
    pub fn within(outline: &Outline, budget: &mut Budget) -> Result<Self, Exhausted> {
        budget.spend(outline.vertices().len() * STEPS_PER_DESCENT)?;
        Ok(Self::new(outline))
    }

    /// As [`Self::new`], with a [coarse](BoxTree::coarse) tree.
    pub fn coarse(outline: &Outline) -> Self {
        let mut edges = Vec::with_capacity(outline.vertices().len());
        outline.paths().for_each(|ring| edges.extend(sides(ring)));
        Self { tree: BoxTree::coarse(edges.iter().copied().map(Bounds::of_segment)), edges }
    }

    pub fn of_edges(edges: Vec<[Point; 2]>) -> Self {
        let boxes: Vec<_> = edges.iter().map(|&edge| Bounds::around(edge)).collect();
        Self { edges, tree: BoxTree::new(&boxes) }
    }

    pub fn edge(&self, index: u32) -> [Point; 2] {
        self.edges[index as usize]
    }

    pub fn tree(&self) -> &BoxTree {
        &self.tree
    }

    /// The closest edge, if one is no farther than `within`, with its closest point and the distance to that.
    pub fn nearest(
        &self,
        point: Point,
        within: f64,
        budget: &mut Budget,
    ) -> Result<Option<(u32, Point, f64)>, Exhausted> {
        let closest = |edge: u32| {
            let [a, b] = self.edge(edge);
            point.closest_on_segment(a, b)
        };
        let mut steps = STEPS_PER_DESCENT;
        let found = self.tree.nearest(point, within, |edge| {
            steps += 2;
            closest(edge).distance_squared(point)
        });
        budget.spend(steps)?;
        Ok(found.map(|(edge, distance_squared)| (edge, closest(edge), distance_squared.sqrt())))
    }

    /// Whether `test` passes any edge, of at least those whose boxes pass `keep`.
    pub fn any_edge(
        &self,
        keep: impl Fn(&Bounds) -> bool,
        mut test: impl FnMut([Point; 2]) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let mut steps = 0;
        let counted = |bounds: &Bounds| {
            steps += 2;
            keep(bounds)
        };
        let visit = |edge| if test(self.edge(edge)) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let is_found = self.tree.search(counted, visit).is_break();
        budget.spend(steps)?;
        Ok(is_found)
    }

    /// Where `point` lies, exactly, by the crossing-number test. It is for an outline that is not worth a grid.
    pub fn locate(&self, point: Point, budget: &mut Budget) -> Result<Location, Exhausted> {
        let ray = Bounds { min: point, max: Point::new(f64::INFINITY, point.y) };
        let (mut odd, mut steps) = (false, STEPS_PER_DESCENT);
        let on_boundary = self.tree.search(
            |bounds| bounds.intersects(ray),
            |edge| {
                steps += 8;
                let [a, b] = self.edge(edge);
                let (side, a_above, b_above) = (orient(a, b, point), a.y > point.y, b.y > point.y);
                odd ^= a_above != b_above && side.is_gt() == b_above;
                let is_on_edge = side.is_eq() && Bounds::around([a, b]).contains(point);
                if is_on_edge { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        budget.spend(steps)?;
        Ok(if on_boundary.is_break() { Location::Boundary } else { Location::of_parity(odd) })
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.edges) + self.tree.heap_bytes()
    }
}
