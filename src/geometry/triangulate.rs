//! Cuts an outline into triangles, exactly, on its own doubles.
//!
//! Triangulators that work on integers merge close vertices, so their triangles may leave the
//! outline by a rounding error. Sampling and path finding both rely on that never happening.

mod delaunay;
mod monotone;
mod pockets;
mod reuse;
mod slanted;
mod unique;

use std::hint::select_unpredictable;

pub(super) use delaunay::is_surely_in_circle;
pub(super) use pockets::close_pockets;
pub(super) use reuse::Earlier;
pub(super) use slanted::triangulate_slanted;
pub(super) use unique::{has_unique_triangles, triangulate_uniquely};

use super::Outline;
use super::exact::sweep_line::Events;
use crate::budget::{Budget, Exhausted};

/// Stands for the triangle beyond the boundary.
pub(super) const NO_NEIGHBOUR: u32 = u32::MAX;

/// Counter-clockwise triangles with no T-junctions, in a canonical order that seeded samples depend on.
pub(super) fn triangulate(outline: &Outline, budget: &mut Budget) -> Result<Vec<[u32; 3]>, Exhausted> {
    let mut triangles = monotone::triangulate(outline, Events::new(outline.vertices()), budget)?;
    delaunay::improve(&mut triangles, outline.vertices(), budget)?;
    Ok(in_canonical_order(triangles))
}

fn in_canonical_order(mut triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    triangles.iter_mut().for_each(|triangle| *triangle = with_least_first(*triangle));
    triangles.sort_unstable_by_key(|&[a, b, _]| u64::from(a) << 32 | u64::from(b));
    triangles.shrink_to_fit();
    triangles
}

fn with_least_first([a, b, c]: [u32; 3]) -> [u32; 3] {
    let least = a.min(b).min(c);
    select_unpredictable(a == least, [a, b, c], select_unpredictable(b == least, [b, c, a], [c, a, b]))
}

/// For side `3t + k`, which runs from corner `k` of triangle `t` to the next, the same side in the triangle across it.
pub(super) fn twins(triangles: &[[u32; 3]]) -> Vec<u32> {
    let corners = triangles.as_flattened();
    let ends = |side: usize| (corners[side], corners[next_side(side)]);

    // A counting sort buckets the sides by their lesser end, so that only the few in one bucket need sorting.
    let mut cursors = vec![0u32; corners.iter().max().map_or(0, |&last| last as usize + 1)];
    for (from, to) in (0..corners.len()).map(ends) {
        cursors[from.min(to) as usize] += 1;
    }
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut sides = vec![(0u32, 0u32); corners.len()];
    for side in 0..corners.len() {
        let (from, to) = ends(side);
        let cursor = &mut cursors[from.min(to) as usize];
        sides[*cursor as usize] = (from.max(to), side as u32);
        *cursor += 1;
    }

    let mut twins = vec![NO_NEIGHBOUR; corners.len()];
    let mut start = 0;
    for end in cursors {
        let bucket = &mut sides[std::mem::replace(&mut start, end as usize)..end as usize];
        bucket.sort_unstable();
        for pair in bucket.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            twins[pair[0].1 as usize] = pair[1].1;
            twins[pair[1].1 as usize] = pair[0].1;
        }
    }
    twins
}

fn next_side(side: usize) -> usize {
    select_unpredictable(side % 3 == 2, side.wrapping_sub(2), side + 1)
}

fn previous_side(side: usize) -> usize {
    select_unpredictable(side.is_multiple_of(3), side + 2, side.wrapping_sub(1))
}
