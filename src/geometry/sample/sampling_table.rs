//! What a region precomputes for uniform sampling.

use crate::geometry::{AliasTable, Bounds, Point};

/// Coordinates under this size round as if they were this large, floats being subnormal not far below.
const SMALLEST_MAGNITUDE: f64 = 1e-30;

/// How to pick a triangle by area, and when a point in it must be checked for rounding.
#[derive(Clone, Debug)]
pub(crate) struct SamplingTable {
    pub triangles: AliasTable,
    /// For each triangle, the size of its coordinates over its least altitude: how much rounding matters in it.
    pub thinness: Vec<f32>,
}

impl SamplingTable {
    pub fn new(corners: impl Iterator<Item = [Point; 3]>, areas: Vec<f64>) -> Self {
        let measure = |(corners, &area)| thinness(corners, area, Bounds::around(corners).magnitude());
        Self { thinness: corners.zip(&areas).map(measure).collect(), triangles: AliasTable::new(areas) }
    }

    pub fn heap_bytes(&self) -> usize {
        self.triangles.heap_bytes() + size_of_val(&*self.thinness)
    }
}

/// `magnitude`, the size of the coordinates, over a triangle's least altitude.
pub(crate) fn thinness([a, b, c]: [Point; 3], area: f64, magnitude: f64) -> f32 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
    if longest > 0.0 { (magnitude.max(SMALLEST_MAGNITUDE) / (2.0 * area / longest)) as f32 } else { f32::INFINITY }
}
