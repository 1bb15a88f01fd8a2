//! Finds the edges of an outline by where they are.

use super::{Bounds, BoxTree, Budget, Exhausted, Outline, Point};

/// The cost of walking down the tree, whatever is found.
pub(super) const STEPS_PER_DESCENT: usize = 16;

/// Up to this many edges, reading them all is quicker than building and searching their index.
pub(super) const MAX_EDGES_TO_SCAN: usize = 64;

/// Edge `i` starts at the outline's vertex `i`, and has the interior on its left.
#[derive(Clone, Debug)]
pub(crate) struct EdgeIndex {
    edges: Vec<[Point; 2]>,
    tree: BoxTree,
}

impl EdgeIndex {
    pub fn new(outline: &Outline) -> Self {
        let edges: Vec<_> = outline.edges().collect();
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

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.edges) + self.tree.heap_bytes()
    }
}
