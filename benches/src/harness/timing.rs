//! Clocks. Contenders take turns, so that a slow spell of the machine falls on all of them.

use std::time::Instant;

use super::Figure;

/// How long one call takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn p99(mut latencies: Vec<f64>) -> Figure {
    latencies.sort_by(f64::total_cmp);
    Figure::Seconds(latencies[latencies.len() * 99 / 100])
}

/// The median seconds of each contender over `rounds` turns, after one turn to warm up.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let turns: Vec<[f64; N]> = (0..=rounds).map(|_| contenders.each_mut().map(seconds)).skip(1).collect();
    std::array::from_fn(|contender| median(turns.iter().map(|turn| turn[contender]).collect()))
}
