//! When to stop looking for room that may not exist.
//!
//! Most searches end because the cover becomes empty. Where two curved obstacles meet exactly, or no `f32` lies in
//! what is free, it never does.

use super::cover::Cover;

/// A cover with less than this share of the area at the start may be given up.
const NEGLIGIBLE_SHARE: f64 = 1e-7;

/// It is given up after this many of its triangles have been looked at with no point found.
const MOST_IDLE_TRIANGLES: usize = 100_000;

/// If even 0.1% of the free area could hold a point, this many failures in a row would have odds of e⁻³⁰.
const MOST_SPOILED_DARTS: usize = 30_000;

pub(super) struct Patience {
    negligible_area: f64,
    idle_triangles: usize,
    spoiled_darts: usize,
}

impl Patience {
    pub fn new(area: f64) -> Self {
        Self { negligible_area: NEGLIGIBLE_SHARE * area, idle_triangles: 0, spoiled_darts: 0 }
    }

    /// A point was found.
    pub fn renew(&mut self) {
        (self.idle_triangles, self.spoiled_darts) = (0, 0);
    }

    pub fn allows_tightening(&mut self, cover: &Cover) -> bool {
        let allowed = self.idle_triangles < MOST_IDLE_TRIANGLES;
        if cover.area() < self.negligible_area {
            self.idle_triangles += cover.triangles().len();
        }
        allowed
    }

    /// A dart is spoiled if it met every constraint, but rounding put it where no point may be.
    pub fn allows_spoiled_dart(&mut self) -> bool {
        self.spoiled_darts += 1;
        self.spoiled_darts < MOST_SPOILED_DARTS
    }
}
