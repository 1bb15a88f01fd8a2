//! The usual good way to sample a polygon: triangles from `earcut`, picked by area from an alias table.
//!
//! A draw has no branch and no division. It does not check that rounding has left the point inside.

use std::hint::select_unpredictable;

use zonekeeper::geometry::Point;

use crate::harness::shapes::Random;

pub struct EarcutSampler {
    /// A corner of each triangle, and the two sides that leave it.
    triangles: Vec<[Point; 3]>,
    /// For each triangle, the chance out of 2^32 that it is kept, and the triangle to take if it is not.
    columns: Vec<(u32, u32)>,
}

impl EarcutSampler {
    pub fn new(ring: &[Point]) -> Self {
        let mut corners = Vec::<u32>::new();
        earcut::Earcut::new().earcut(ring.iter().map(|point| [point.x, point.y]), &[], &mut corners);
        let corner_and_sides = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| ring[corner as usize]);
            [a, b - a, c - a]
        };
        let triangles: Vec<[Point; 3]> = corners.as_chunks().0.iter().map(corner_and_sides).collect();
        let areas: Vec<f64> = triangles.iter().map(|[_, u, v]| (u.x * v.y - u.y * v.x).abs()).collect();
        Self { triangles, columns: alias_table(&areas) }
    }

    pub fn fill(&self, mut random: Random, points: &mut [Point]) {
        for point in points {
            let product = u128::from(random.bits()) * self.columns.len() as u128;
            let (column, within_column) = ((product >> 64) as usize, (product >> 32) as u32);
            let (chance, alias) = self.columns[column];
            let [corner, u, v] = self.triangles[select_unpredictable(within_column < chance, column, alias as usize)];
            let (s, t) = (random.unit(), random.unit());
            *point = corner + u * if s < t { s } else { t } + v * (s - t).abs();
        }
    }
}

/// Vose's construction: each column that is short of the mean is filled up from one that is over it.
fn alias_table(weights: &[f64]) -> Vec<(u32, u32)> {
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    let mut heights: Vec<f64> = weights.iter().map(|weight| weight / mean).collect();
    let (mut short, mut tall): (Vec<usize>, Vec<usize>) = (0..heights.len()).partition(|&at| heights[at] < 1.0);
    let mut columns: Vec<(u32, u32)> = (0..heights.len() as u32).map(|own| (u32::MAX, own)).collect();
    while let (Some(filled), Some(giver)) = (short.pop(), tall.pop()) {
        columns[filled] = ((heights[filled] * 2f64.powi(32)) as u32, giver as u32);
        heights[giver] -= 1.0 - heights[filled];
        if heights[giver] < 1.0 { short.push(giver) } else { tall.push(giver) }
    }
    columns
}
