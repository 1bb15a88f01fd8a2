//! Unites many figures into one outline with no seams.
//!
//! An edge that two neighbours share runs once in each direction, so the pair cancels. That leaves little more than the
//! boundary for the exact sweep, which settles overlaps and edges that meet only in part.

use foldhash::HashMap;

use super::collector::Collector;
use super::figure::Figure;
use super::refusal::invalid_file;
use crate::error::{Error, Result};
use crate::geometry::{self, Fill, Outline, OutlineError, Point, orient};
use crate::zone::FillRule;

/// For the table of edges, and for the sweep over those that are left in it.
const BYTES_PER_EDGE: usize = 256;
const STEPS_PER_EDGE: usize = 8;

pub type Rings = Vec<Vec<Point>>;

/// A point as a key: the bits of its coordinates.
pub type PointKey = [u64; 2];

pub fn key_of(point: Point) -> PointKey {
    // Adding zero turns -0 into 0.
    [(point.x + 0.0).to_bits(), (point.y + 0.0).to_bits()]
}

/// A union in the making.
#[derive(Default)]
pub struct Union {
    /// How many times each edge, from one point to another, is left.
    edges: HashMap<[PointKey; 2], usize>,
    count: usize,
    /// The most edges that there have been, which is what memory is counted for.
    most: usize,
}

impl Union {
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// Adds a ring, moved by `shift`. It must have the area on its left, so a hole runs clockwise.
    pub fn add(&mut self, ring: &[Point], shift: Point, out: &mut Collector) -> Result<()> {
        out.spend(ring.len() * STEPS_PER_EDGE)?;
        let most = self.most.max(self.count + ring.len());
        out.budget.allocate((most - self.most) * BYTES_PER_EDGE)?;
        self.most = most;
        let points = ring.iter().map(|&point| key_of(point + shift));
        for (from, to) in points.clone().zip(points.cycle().skip(1)).filter(|(from, to)| from != to) {
            match self.edges.get_mut(&[to, from]) {
                Some(1) => drop(self.edges.remove(&[to, from])),
                Some(times) => *times -= 1,
                None => {
                    *self.edges.entry([from, to]).or_default() += 1;
                    self.count += 1;
                    continue;
                }
            }
            self.count -= 1;
        }
        Ok(())
    }

    pub fn into_outline(self, out: &mut Collector) -> Result<Outline> {
        let bytes = self.most * BYTES_PER_EDGE;
        out.spend(self.count * 32)?;
        let outline = outline_of(Figure::Paths(self.into_rings(), FillRule::NonZero), out);
        out.budget.release(bytes);
        outline
    }

    /// As many edges leave each point as reach it, so every walk ends where it began.
    fn into_rings(self) -> Rings {
        let repeated = self.edges.into_iter().flat_map(|(edge, times)| std::iter::repeat_n(edge, times));
        let mut edges: Vec<[PointKey; 2]> = repeated.collect();
        edges.sort_unstable();
        // Edges that leave one point are neighbours. At the first of them, this counts how many have been walked.
        let mut walked = vec![0; edges.len()];
        let mut walk_from = |point: PointKey| {
            let first = edges.partition_point(|[from, _]| *from < point);
            let [_, to] = edges.get(first + walked.get(first)?).filter(|[from, _]| *from == point)?;
            walked[first] += 1;
            Some(*to)
        };
        let mut rings = Vec::new();
        for &[start, _] in &edges {
            let (mut ring, mut at) = (Vec::new(), start);
            while let Some(next) = walk_from(at) {
                ring.push(Point::new(f64::from_bits(at[0]), f64::from_bits(at[1])));
                at = next;
                if at == start {
                    break;
                }
            }
            rings.extend((ring.len() >= 3).then_some(ring));
        }
        rings
    }
}

/// The rings around all that is in any of `figures`. Those with no area add nothing.
pub fn union(figures: impl IntoIterator<Item = Figure>, out: &mut Collector) -> Result<Rings> {
    let mut union = Union::default();
    for figure in figures {
        for ring in outline_of(figure, out)?.rings() {
            union.add(ring.points, Point::default(), out)?;
        }
    }
    Ok(corners_of(&union.into_outline(out)?))
}

/// The figure as valid rings. Empty if it has no area, or coordinates that no zone may have.
pub fn outline_of(figure: Figure, out: &mut Collector) -> Result<Outline> {
    if figure.fault().is_some() {
        return Ok(Outline::default());
    }
    let shape = match figure.without_curves() {
        Figure::Polygon(polygon) => geometry::Shape::Polygons(vec![polygon]),
        Figure::Paths(rings, FillRule::EvenOdd) => geometry::Shape::Paths(rings, Fill::EvenOdd),
        other => geometry::Shape::Paths(other.into_rings(), Fill::NonZero),
    };
    let repaired = Outline::repair(&shape, out.limits.crossings.max, out.budget);
    checked(repaired.map(|(outline, _)| outline), out)
}

/// The outcome of an operation on outlines, with its failure as the file's.
pub fn checked(outcome: Result<Outline, OutlineError>, out: &Collector) -> Result<Outline> {
    match outcome {
        Ok(outline) => Ok(outline),
        Err(OutlineError::NoArea) => Ok(Outline::default()),
        Err(OutlineError::TooManyCrossings) => Err(out.limits.crossings.exceeded()),
        Err(OutlineError::Exhausted(cause)) => Err(Error::from(cause)),
        Err(cause) => Err(invalid_file(format!("shapes cannot be merged: {cause}"))),
    }
}

/// An outline's rings, less the vertices at which a ring goes straight on and meets no other.
pub fn corners_of(outline: &Outline) -> Rings {
    let mut keys: Vec<PointKey> = outline.vertices().iter().copied().map(key_of).collect();
    keys.sort_unstable();
    let shared: Vec<PointKey> = keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    let corners = |points: &[Point]| {
        let is_corner = |&index: &usize| {
            let [before, after] = [points.len() - 1, 1].map(|step| points[(index + step) % points.len()]);
            orient(before, points[index], after).is_ne() || shared.binary_search(&key_of(points[index])).is_ok()
        };
        (0..points.len()).filter(is_corner).map(|index| points[index]).collect()
    };
    outline.rings().map(|ring| corners(ring.points)).collect()
}

/// The area that rings enclose, positive where they run counter-clockwise: the shoelace formula.
pub fn signed_area(ring: &[Point]) -> f64 {
    let Some(&first) = ring.first() else { return 0.0 };
    ring.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum::<f64>() / 2.0
}

/// The same ring, running counter-clockwise.
pub fn counter_clockwise(mut ring: Vec<Point>) -> Vec<Point> {
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    ring
}
