//! What a region precomputes for uniform sampling.

use super::{AliasTable, Bounds, Point};

/// Coordinates under this size round as if they were this large, floats being subnormal not far below.
const SMALLEST_MAGNITUDE: f64 = 1e-30;

/// How to pick a triangle by area, and when a point in it must be checked for rounding.
#[derive(Clone, Debug)]
pub(super) struct SamplingTable {
    pub triangles: AliasTable,
    /// For each triangle, the size of its coordinates over its least altitude: how much rounding matters in it.
    pub thinness: Vec<f32>,
}

impl SamplingTable {
    pub fn new(corners: impl Iterator<Item = [Point; 3]>, areas: Vec<f64>) -> Self {
        let thinness = |([a, b, c], area): ([Point; 3], &f64)| {
            let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
            let magnitude = Bounds::around([a, b, c]).magnitude().max(SMALLEST_MAGNITUDE);
            if longest > 0.0 { (magnitude / (2.0 * area / longest)) as f32 } else { f32::INFINITY }
        };
        Self { thinness: corners.zip(&areas).map(thinness).collect(), triangles: AliasTable::new(areas) }
    }

    pub fn heap_bytes(&self) -> usize {
        self.triangles.heap_bytes() + size_of_val(&*self.thinness)
    }
}
