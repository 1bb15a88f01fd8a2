//! Fills the narrow gaps between edges that face each other.
//!
//! Each such pair is joined by the convex hull of the stretches that are within the width of one another. Unlike a
//! morphological closing, this leaves every other corner as sharp as it was drawn.

use std::ops::ControlFlow;

use super::error::OutlineError;
use super::pairs::near_pairs;
use super::rings::Outline;
use crate::budget::Budget;
use crate::geometry::Point;

/// Two edges face each other if they are within 60 degrees of running in opposite directions.
const FACING_COSINE: f64 = -0.5;

/// More fillers than this would take too much memory to unite.
const MAX_FILLERS: usize = 500_000;

type Segment = [Point; 2];

impl Outline {
    /// What fills the gaps no wider than `width` among the `added` outlines, and between them and this one.
    ///
    /// This outline's own gaps stay open. So do those no wider than `tolerance`, which are cracks, for [`Self::mended`].
    pub(crate) fn gap_fillers(
        &self,
        added: &[&Self],
        width: f64,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let edges: Vec<_> = self.edges().chain(added.iter().flat_map(|outline| outline.edges())).collect();
        let (reach, mut fillers, mut has_too_many) = (width + tolerance, Vec::new(), false);
        let step = |steps: usize| budget.spend(4 * steps).map_or_else(ControlFlow::Break, ControlFlow::Continue);
        let search = near_pairs(&edges, reach, step, |one, other| {
            has_too_many = fillers.len() >= MAX_FILLERS;
            if other >= self.vertices.len() && !has_too_many {
                fillers.extend(filler(edges[one], edges[other], reach, tolerance));
            }
        });
        match search {
            ControlFlow::Break(cause) => Err(cause.into()),
            ControlFlow::Continue(()) if has_too_many => Err(OutlineError::TooManyCrossings),
            ControlFlow::Continue(()) => Self::wound_positively(&fillers, usize::MAX, budget),
        }
    }
}

/// The counter-clockwise quadrilateral between two edges that face each other within `reach`.
fn filler(one: Segment, other: Segment, reach: f64, tolerance: f64) -> Option<Vec<Point>> {
    if direction(one).dot(direction(other)) > FACING_COSINE {
        return None;
    }
    let (one_outside, other_outside) = (outside_of(one, other)?, outside_of(other, one)?);
    let [a, b] = within(one_outside, other_outside, reach)?;
    let [c, d] = within(other_outside, one_outside, reach)?;
    let is_crack = [c, d].iter().all(|&end| distance_outside(one, end) <= tolerance);
    (!is_crack).then(|| vec![b, a, d, c])
}

fn direction([from, to]: Segment) -> Point {
    (to - from) * (1.0 / from.distance(to))
}

/// Positive on the right of `edge`, where its outline is not.
fn distance_outside(edge: Segment, point: Point) -> f64 {
    (point - edge[0]).cross(direction(edge))
}

/// The stretch of `segment` between two fractions of its length. Its own ends keep their very bits.
fn stretch([from, to]: Segment, [low, high]: [f64; 2]) -> Option<Segment> {
    let (low, high) = (low.max(0.0), high.min(1.0));
    (low < high).then(|| [from.toward(to, low), from.toward(to, high)]).filter(|[from, to]| from != to)
}

/// The fractions between which a value that goes linearly from `first` to `last` is between `min` and `max`.
fn between([first, last]: [f64; 2], min: f64, max: f64) -> [f64; 2] {
    if first == last {
        return if (min..=max).contains(&first) { [0.0, 1.0] } else { [1.0, 0.0] };
    }
    let [one, other] = [min, max].map(|limit| (limit - first) / (last - first));
    [one.min(other), one.max(other)]
}

/// The stretch of `segment` that is on the outside of `edge`.
fn outside_of(segment: Segment, edge: Segment) -> Option<Segment> {
    stretch(segment, between(segment.map(|end| distance_outside(edge, end)), 0.0, f64::INFINITY))
}

/// The stretch of `segment` within `reach` of `other`: where it passes the discs at its ends, or the band between them.
fn within(segment: Segment, other: Segment, reach: f64) -> Option<Segment> {
    let length = segment[0].distance(segment[1]);
    let in_disc = |center: Point| {
        let (foot, aside) = ((center - segment[0]).dot(direction(segment)), distance_outside(segment, center).abs());
        let half_chord = ((reach - aside) * (reach + aside)).sqrt();
        (aside <= reach).then(|| [(foot - half_chord) / length, (foot + half_chord) / length])
    };
    let along = between(segment.map(|end| (end - other[0]).dot(direction(other))), 0.0, other[0].distance(other[1]));
    let across = between(segment.map(|end| distance_outside(other, end)), -reach, reach);
    let in_band = Some([along[0].max(across[0]), along[1].min(across[1])]).filter(|[low, high]| low <= high);
    let pieces = [in_disc(other[0]), in_band, in_disc(other[1])].into_iter().flatten();
    stretch(segment, pieces.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])?)
}
