//! An outline: rings that are known to be valid.

use crate::geometry::{Point, orient, prefetch};

/// Rings that are exactly valid as doubles: each is simple, has the interior on its left, and meets
/// others only at shared vertices. An outline may be empty.
///
/// Rings are in a canonical order and start at their least vertex, however they were drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub(super) vertices: Vec<Point>,
    /// For each ring, the index after its last vertex.
    pub(super) ends: Vec<u32>,
}

/// One ring of an [`Outline`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ring<'a> {
    /// Its vertices; the first is not repeated at the end.
    pub points: &'a [Point],
    /// Whether it runs clockwise, around a hole.
    pub is_hole: bool,
}

impl Outline {
    /// Whether it encloses nothing.
    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    /// The vertices of all rings, one ring after another.
    pub fn vertices(&self) -> &[Point] {
        &self.vertices
    }

    /// The vertices with these numbers.
    #[inline]
    pub(in crate::geometry) fn at(&self, [a, b, c]: [u32; 3]) -> [Point; 3] {
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The rings. An outer ring comes before the holes in it.
    pub fn rings(&self) -> impl Iterator<Item = Ring<'_>> {
        self.paths()
            .map(|points| Ring { points, is_hole: is_clockwise(points[points.len() - 1], points[0], points[1]) })
    }

    /// Every edge, with the interior on its left. Edge `i` starts at vertex `i`.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        self.paths().flat_map(sides)
    }

    /// The vertices of each ring.
    pub(in crate::geometry) fn paths(&self) -> impl Iterator<Item = &[Point]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.vertices[start as usize..end as usize])
    }

    /// The same rings, each running the other way: holes, for an outline that holds them all.
    pub(in crate::geometry) fn into_holes(mut self) -> Self {
        let mut start = 0;
        for &end in &self.ends {
            self.vertices[start + 1..end as usize].reverse();
            start = end as usize;
        }
        self
    }

    /// Starts to fetch the rings, or the first part of long ones.
    #[inline]
    pub(in crate::geometry) fn prefetch(&self) {
        const POINTS_PER_CACHE_LINE: usize = 4;
        prefetch(&self.ends[..]);
        self.vertices.iter().step_by(POINTS_PER_CACHE_LINE).take(8).for_each(prefetch);
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.vertices) + size_of_val(&*self.ends)
    }
}

/// Rotates a simple ring so that it starts where those of an outline do.
pub(super) fn start_at_least_vertex(ring: &mut [Point]) {
    let least = (0..ring.len()).min_by(|&one, &other| ring[one].sweep_order(ring[other])).unwrap_or(0);
    ring.rotate_left(least);
}

/// A simple ring turns at its least vertex in the direction that it runs.
pub(super) fn is_clockwise(before: Point, least: Point, after: Point) -> bool {
    orient(before, least, after).is_lt()
}

/// The sides of an open ring, the closing one last.
pub(in crate::geometry) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..ring.len()).map(|index| [ring[index], *ring.get(index + 1).unwrap_or(&ring[0])])
}
