//! What the benchmarks measure in process.

use std::sync::Arc;

use super::{Encoder, Encoding, Order, Sample};
use crate::geometry::{Budget, Constraints, Exhausted, Point, Precision, Region, Seed};
use crate::zone::Plane;

/// The points of a request with `min_distance`.
pub fn spaced_points(region: &Region, min_distance: f64, count: usize, seed: Seed) -> Result<Vec<Point>, Exhausted> {
    let constraints = Constraints { min_distance, ..Constraints::none(region, Precision::F64) };
    constraints.scatter(count, seed, |point, _| Ok(Some(point)), &mut Budget::unlimited())
}

/// Appends the reply to a plain request.
pub fn sample_as_json(region: &Arc<Region>, count: usize, seed: &str, out: &mut Vec<u8>) {
    let order = Order { count, seed: Seed::from_text(seed), precision: Precision::F64 };
    let sample = Sample::Streamed { region: region.clone(), height: None, count };
    Encoder::new(sample, order, seed, Encoding::Json, Plane::Xy, false).write(out, usize::MAX);
}
