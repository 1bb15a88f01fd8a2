//! Valid rings, and the ways to make them: repairing a drawn shape, or combining other outlines.

mod crossings;
mod overlay;
mod repair;
mod trace;

pub use repair::{Fill, Polygon, Repair, RepairKind, Shape};

use super::{Budget, Exhausted, Point};
use overlay::{Layers, Rule, overlay};

/// Combining outlines may make this many new corners, which bounds its memory to about half a gigabyte.
const MAX_COMBINED_CROSSINGS: usize = 2_000_000;

/// Why a shape cannot become a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// It encloses nothing.
    #[error("the shape has no area")]
    NoArea,
    /// A coordinate is not a number, or is larger than [`Point::MAX_COORDINATE`].
    #[error("a coordinate is not a number between -1e15 and 1e15")]
    OutOfRange,
    /// Its rings cross at more points than were allowed.
    #[error("the rings cross at too many points")]
    TooManyCrossings,
    /// The budget ran out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
}

/// Rings that are exactly valid as doubles: each is simple, has the interior on its left, and meets
/// others only at shared vertices. An outline may be empty.
///
/// Rings are in a canonical order and start at their least vertex, however they were drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    vertices: Vec<Point>,
    /// For each ring, the index after its last vertex.
    ends: Vec<u32>,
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

    /// The rings. An outer ring comes before the holes in it.
    pub fn rings(&self) -> impl Iterator<Item = Ring<'_>> {
        self.paths()
            .map(|points| Ring { points, is_hole: is_clockwise(points[points.len() - 1], points[0], points[1]) })
    }

    /// Every edge, with the interior on its left. Edge `i` starts at vertex `i`.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        self.paths().flat_map(sides)
    }

    fn paths(&self) -> impl Iterator<Item = &[Point]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.vertices[start as usize..end as usize])
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.vertices) + size_of_val(&*self.ends)
    }

    /// What is in any of `outlines`.
    pub(crate) fn union(outlines: &[&Self], budget: &mut Budget) -> Result<Self, OutlineError> {
        let paths: Vec<_> = outlines.iter().flat_map(|outline| outline.paths()).collect();
        combine([&paths, &[]], Rule::NonZero, budget)
    }

    /// What is in this outline and not in `other`.
    pub(crate) fn difference(&self, other: &Self, budget: &mut Budget) -> Result<Self, OutlineError> {
        combine([&Vec::from_iter(self.paths()), &Vec::from_iter(other.paths())], Rule::Difference, budget)
    }

    /// What any `paths` wind around counter-clockwise on balance. They may cross, as offset curves do.
    pub(super) fn wound_positively(
        paths: &[Vec<Point>],
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        Ok(overlay([&paths, &[]], Rule::Positive, max_crossings.min(MAX_COMBINED_CROSSINGS), budget)?.outline)
    }
}

fn combine(layers: Layers, rule: Rule, budget: &mut Budget) -> Result<Outline, OutlineError> {
    Ok(overlay(layers, rule, MAX_COMBINED_CROSSINGS, budget)?.outline)
}

/// A simple ring turns at its least vertex in the direction that it runs.
fn is_clockwise(before: Point, least: Point, after: Point) -> bool {
    super::orient(before, least, after).is_lt()
}

/// The sides of an open ring, the closing one last.
pub(super) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// How often something was found, and the first place.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    count: usize,
    first: Point,
}

impl Tally {
    fn add(&mut self, at: Point) {
        if self.count == 0 {
            self.first = at;
        }
        self.count += 1;
    }
}
