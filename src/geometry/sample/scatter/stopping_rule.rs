//! When to stop looking for room that may not exist.
//!
//! Most searches end because the cover becomes empty. Where two curved obstacles meet exactly, or no `f32` lies in
//! what is free, it never does.

use super::cover::Cover;

/// A cover with less than this share of the area at the start may be given up.
const NEGLIGIBLE_SHARE: f64 = 1e-7;

/// It is given up after this many of its triangles have been looked at with no point found.
const MAX_IDLE_TRIANGLES: usize = 100_000;

/// If even 0.1% of the free area could hold a point, this many failures in a row would have a probability of e⁻³⁰.
const MAX_ROUNDING_FAILURES: usize = 30_000;

pub(super) struct StoppingRule {
    negligible_area: f64,
    idle_triangles: usize,
    rounding_failures: usize,
}

impl StoppingRule {
    pub fn new(area: f64) -> Self {
        Self { negligible_area: NEGLIGIBLE_SHARE * area, idle_triangles: 0, rounding_failures: 0 }
    }

    /// A point was found.
    pub fn reset(&mut self) {
        (self.idle_triangles, self.rounding_failures) = (0, 0);
    }

    pub fn allows_tightening(&mut self, cover: &Cover) -> bool {
        let allowed = self.idle_triangles < MAX_IDLE_TRIANGLES;
        if cover.area() < self.negligible_area {
            self.idle_triangles += cover.triangles().len();
        }
        allowed
    }

    /// Counts a candidate that met every constraint, but that rounding put where no point may be.
    pub fn allows_rounding_failure(&mut self) -> bool {
        self.rounding_failures += 1;
        self.rounding_failures < MAX_ROUNDING_FAILURES
    }
}
