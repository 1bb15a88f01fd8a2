//! Which triangles connect to which: the islands (connected components), and the dead ends within them.
//!
//! One depth-first search ranks the triangles in preorder. An island is then a range of ranks. So is everything behind a
//! bridge, an edge that is the only way there (Tarjan, "A note on finding the bridges of a graph", 1974), which lets a
//! path search skip a whole dead end with one comparison.

use std::ops::Range;

use foldhash::HashMap;

use crate::geometry::Point;

const UNRANKED: u32 = u32::MAX;

/// A range of ranks, which may wrap round from the greatest number to zero.
#[derive(Clone, Copy)]
pub(super) struct RankRange {
    first: u32,
    len: u32,
}

impl RankRange {
    pub const NONE: Self = Self { first: 0, len: 0 };
    pub const ALL: Self = Self { first: 0, len: u32::MAX };

    pub fn contains(self, rank: u32) -> bool {
        rank.wrapping_sub(self.first) < self.len
    }

    /// Whether it contains any of `ranks`, which are in order.
    #[inline]
    pub fn meets(self, ranks: &[u32]) -> bool {
        let next = ranks.get(ranks.partition_point(|&rank| rank < self.first)).or(ranks.first());
        next.is_some_and(|&rank| self.contains(rank))
    }

    fn complement(self) -> Self {
        Self { first: self.first + self.len, len: self.len.wrapping_neg() }
    }
}

pub(super) struct Islands {
    /// By triangle.
    rank: Vec<u32>,
    island: Vec<u32>,
    /// By rank: the triangle, and its island's area up to and including it.
    triangle: Vec<u32>,
    area_so_far: Vec<f64>,
    /// By island.
    ranks: Vec<Range<usize>>,
}

/// A triangle on the depth-first walk's stack.
struct Visit {
    /// Its sides that have not been tried yet.
    untried: Range<u32>,
    /// The low-link: the least rank that a back edge reaches from here or below.
    lowest: u32,
}

impl Visit {
    fn triangle(&self) -> u32 {
        self.untried.end / 3 - 1
    }
}

impl Islands {
    /// Of triangles whose sides have these `twins`. Both sides of each bridge go to `on_bridge`, with the ranks beyond.
    pub fn find(
        twins: &[u32],
        vertices: impl Fn(u32) -> [Point; 3],
        mut on_bridge: impl FnMut(u32, RankRange),
    ) -> Self {
        let count = twins.len() / 3;
        let mut islands = Self {
            rank: vec![UNRANKED; count],
            triangle: Vec::with_capacity(count),
            area_so_far: Vec::with_capacity(count),
            island: vec![0; count],
            ranks: Vec::new(),
        };
        for root in 0..count {
            if islands.rank[root] != UNRANKED {
                continue;
            }
            let (first, island, mut area) = (islands.triangle.len(), islands.count(), 0.0);
            islands.walk(root as u32, twins, &mut on_bridge);
            islands.area_so_far.extend(islands.triangle[first..].iter().map(|&triangle| {
                islands.island[triangle as usize] = island;
                area += area_of(vertices(triangle));
                area
            }));
            islands.ranks.push(first..islands.triangle.len());
        }
        islands
    }

    /// Ranks the island of `root`, and finds its bridges.
    fn walk(&mut self, root: u32, twins: &[u32], on_bridge: &mut impl FnMut(u32, RankRange)) {
        // Across a wall, this is past the last triangle.
        let across = |side: u32| twins[side as usize] / 3;
        let (mut visit, mut above) = (self.visit(root), Vec::<Visit>::new());
        loop {
            let parent = above.last().map(Visit::triangle);
            if let Some(triangle) = visit.untried.next().map(across) {
                match self.rank.get(triangle as usize) {
                    Some(&UNRANKED) => above.push(std::mem::replace(&mut visit, self.visit(triangle))),
                    Some(&rank) if Some(triangle) != parent => visit.lowest = visit.lowest.min(rank),
                    _ => {}
                }
                continue;
            }
            let (triangle, lowest) = (visit.triangle(), visit.lowest);
            let Some(resumed) = above.pop() else { return };
            visit = Visit { lowest: resumed.lowest.min(lowest), ..resumed };
            if lowest == self.rank(triangle) {
                let behind = RankRange { first: lowest, len: self.triangle.len() as u32 - lowest };
                let bridge = visit.untried.start - 1;
                on_bridge(bridge, behind);
                on_bridge(twins[bridge as usize], behind.complement());
            }
        }
    }

    fn visit(&mut self, triangle: u32) -> Visit {
        let rank = self.triangle.len() as u32;
        self.rank[triangle as usize] = rank;
        self.triangle.push(triangle);
        Visit { untried: 3 * triangle..3 * triangle + 3, lowest: rank }
    }

    pub fn rank(&self, triangle: u32) -> u32 {
        self.rank[triangle as usize]
    }

    pub fn of(&self, triangle: u32) -> u32 {
        self.island[triangle as usize]
    }

    pub fn count(&self) -> u32 {
        self.ranks.len() as u32
    }

    pub fn triangles_of(&self, island: u32) -> TrianglesByArea<'_> {
        let ranks = &self.ranks[island as usize];
        TrianglesByArea { triangles: &self.triangle[ranks.clone()], area_so_far: &self.area_so_far[ranks.clone()] }
    }

    pub fn heap_bytes(&self) -> usize {
        3 * size_of_val(&*self.rank) + size_of_val(&*self.area_so_far) + size_of_val(&*self.ranks)
    }
}

/// How a patch changes the islands.
#[derive(Default)]
pub(super) struct PatchIslands {
    /// The island of each added triangle, and of each other one that has been cut off.
    pub island_of: HashMap<u32, u32>,
    /// They are numbered after the mesh's own islands.
    pub cut_off: Vec<CutOffIsland>,
    /// For each added triangle, the rank that stands for it.
    pub ranks: Vec<u32>,
}

/// An island that a patch has cut off from the one that it was part of.
#[derive(Default)]
pub(super) struct CutOffIsland {
    triangles: Vec<u32>,
    area_so_far: Vec<f64>,
}

impl CutOffIsland {
    pub fn add(&mut self, triangle: u32, vertices: [Point; 3]) {
        self.triangles.push(triangle);
        self.area_so_far.push(self.area_so_far.last().unwrap_or(&0.0) + area_of(vertices));
    }

    pub fn triangles(&self) -> TrianglesByArea<'_> {
        TrianglesByArea { triangles: &self.triangles, area_so_far: &self.area_so_far }
    }
}

/// The triangles of one island, at least one, each with the island's area up to and including it.
#[derive(Clone, Copy)]
pub(super) struct TrianglesByArea<'a> {
    triangles: &'a [u32],
    area_so_far: &'a [f64],
}

impl TrianglesByArea<'_> {
    pub fn len(self) -> usize {
        self.triangles.len()
    }

    pub fn area(self) -> f64 {
        self.area_so_far[self.triangles.len() - 1]
    }

    /// The triangle at `fraction` of the way through the area.
    pub fn at(self, fraction: f64) -> u32 {
        let area = self.area() * fraction;
        self.triangles[self.area_so_far[..self.triangles.len() - 1].partition_point(|&so_far| so_far <= area)]
    }
}

fn area_of([a, b, c]: [Point; 3]) -> f64 {
    (b - a).cross(c - a).max(0.0) * 0.5
}
