//! What a batch of searches takes down the index: places, or straight steps between two.

use super::boxes::{Mask, rounded};
use super::node::Child;
use super::{BATCH, Visit};
use crate::geometry::{Bounds, Point};
use crate::zone::Place;

/// Where the box around a step touches more of a node's boxes than this, it pays to test them against its line.
const MOST_BOXES_UNTESTED: usize = 12;

/// Where a straight step starts, and where it ends.
pub type Segment = [Place; 2];

pub trait Probe: Sized {
    /// For each visit of `batch`, the children of its node that its probe may touch.
    fn children_touched(probes: &[Self], batch: &[Visit]) -> [Mask; BATCH];
}

impl Probe for Place {
    #[inline(always)]
    fn children_touched(places: &[Self], batch: &[Visit]) -> [Mask; BATCH] {
        touching(batch, |at| [places[at].point])
    }
}

impl Probe for Segment {
    #[inline(always)]
    fn children_touched(segments: &[Self], batch: &[Visit]) -> [Mask; BATCH] {
        let ends = |at: usize| [segments[at][0].point, segments[at][1].point];
        let mut masks = touching(batch, |at| {
            let Bounds { min, max } = Bounds::of_segment(ends(at));
            [min, max]
        });
        for (mask, &(at, child)) in masks.iter_mut().zip(batch) {
            if mask.count() > MOST_BOXES_UNTESTED
                && let (Child::Node(node), [a, b]) = (child, ends(at))
                && a != b
            {
                mask.retain(|position| node.labels[position].1.meets_line(a, b));
            }
        }
        masks
    }
}

/// Tests each visit's node against a box, given by its least corner and its greatest. A point has only the one.
#[inline(always)]
fn touching<const CORNERS: usize>(batch: &[Visit], corners: impl Fn(usize) -> [Point; CORNERS]) -> [Mask; BATCH] {
    // Each pass is short, and has no branch to guess wrong, so that the searches and their cache misses overlap.
    let mut offsets = [[[0.0; 2]; CORNERS]; BATCH];
    for (offsets, &(at, child)) in offsets.iter_mut().zip(batch) {
        let Child::Node(node) = child else { continue };
        for (offset, corner) in offsets.iter_mut().zip(corners(at)) {
            *offset = node.boxes.offset_of(corner);
        }
    }
    let mut rounded_offsets = [[[0; 2]; CORNERS]; BATCH];
    let numbers = offsets[..batch.len()].as_flattened().as_flattened();
    for (slot, &number) in rounded_offsets.as_flattened_mut().as_flattened_mut().iter_mut().zip(numbers) {
        *slot = rounded(number);
    }
    let mut masks = [Mask::default(); BATCH];
    for ((mask, corners), (_, child)) in masks.iter_mut().zip(&rounded_offsets).zip(batch) {
        let Child::Node(node) = child else { continue };
        let ([min_x, min_y], [max_x, max_y]) = (corners[0], corners[CORNERS - 1]);
        *mask = node.boxes.touching_rounded([min_x, min_y, max_x, max_y]);
    }
    masks
}
