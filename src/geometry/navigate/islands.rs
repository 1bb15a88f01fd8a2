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
    triangle: u32,
    sides_tried: usize,
    /// The low-link: the least rank that a back edge reaches from here or below.
    lowest: u32,
}

impl Islands {
    /// Also gives, for each side of each triangle, the ranks that are worth crossing it for.
    pub fn find(neighbours: &[[u32; 3]], vertices: impl Fn(u32) -> [Point; 3]) -> (Self, Vec<RankRange>) {
        let count = neighbours.len();
        let mut islands = Self {
            rank: vec![UNRANKED; count],
            triangle: Vec::with_capacity(count),
            area_so_far: Vec::with_capacity(count),
            island: vec![0; count],
            ranks: Vec::new(),
        };
        let is_wall = |across: u32| across as usize >= count;
        let mut ranges: Vec<RankRange> = neighbours
            .as_flattened()
            .iter()
            .map(|&across| if is_wall(across) { RankRange::NONE } else { RankRange::ALL })
            .collect();
        for root in 0..count {
            if islands.rank[root] != UNRANKED {
                continue;
            }
            let first = islands.triangle.len();
            islands.walk(root as u32, neighbours, &mut ranges);
            let mut area = 0.0;
            for &triangle in &islands.triangle[first..] {
                area += area_of(vertices(triangle));
                islands.area_so_far.push(area);
                islands.island[triangle as usize] = islands.ranks.len() as u32;
            }
            islands.ranks.push(first..islands.triangle.len());
        }
        (islands, ranges)
    }

    /// Ranks the island of `root`, and narrows the ranges of its bridges.
    fn walk(&mut self, root: u32, neighbours: &[[u32; 3]], ranges: &mut [RankRange]) {
        let mut stack = vec![self.visit(root)];
        while let Some(mut visit) = stack.pop() {
            let parent = stack.last().map(|parent| parent.triangle);
            let around = neighbours[visit.triangle as usize];
            if let Some(&across) = around.get(visit.sides_tried) {
                visit.sides_tried += 1;
                let leads_back = Some(across) == parent;
                let rank = if leads_back { None } else { self.rank.get(across as usize).copied() };
                visit.lowest = visit.lowest.min(rank.unwrap_or(UNRANKED));
                stack.push(visit);
                if rank == Some(UNRANKED) {
                    stack.push(self.visit(across));
                }
            } else if let Some(parent) = stack.last_mut() {
                parent.lowest = parent.lowest.min(visit.lowest);
                let first = self.rank(visit.triangle);
                let is_behind_bridge = visit.lowest == first;
                if is_behind_bridge && let Some(back) = around.iter().position(|&across| across == parent.triangle) {
                    let behind = RankRange { first, len: self.triangle.len() as u32 - first };
                    ranges[3 * parent.triangle as usize + parent.sides_tried - 1] = behind;
                    ranges[3 * visit.triangle as usize + back] = behind.complement();
                }
            }
        }
    }

    fn visit(&mut self, triangle: u32) -> Visit {
        let rank = self.triangle.len() as u32;
        self.rank[triangle as usize] = rank;
        self.triangle.push(triangle);
        Visit { triangle, sides_tried: 0, lowest: rank }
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
