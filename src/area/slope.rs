//! Finds where a straight walk over sloping ground changes its slope.

use super::part::Part;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Point, Precision};

/// A change of slope that moves the ground by less than this share of the walk's rise is taken for rounding.
const NEGLIGIBLE_SHARE: f64 = 1e-9;

/// Where parts meet at different heights, a point is put this many rounding steps to either side.
const STEP_WIDTH: f64 = 8.0;

/// A point of the walk's height profile: how far along it is, from 0 to 1, and how high.
#[derive(Clone, Copy)]
struct Station {
    fraction: f64,
    height: f64,
}

/// The points strictly between `from` and `to`, in order, that straight lines must pass through to stay on the ground.
pub fn slope_changes(
    ground: &Part,
    [from, to]: [Point; 2],
    precision: Precision,
    budget: &mut Budget,
) -> Result<Vec<Point>> {
    if ground.level().is_some() || from == to {
        return Ok(Vec::new());
    }
    let mut creases = Vec::new();
    ground.creases([from, to], &[], &mut creases, budget)?;
    creases.retain(|fraction| 0.0 < *fraction && *fraction < 1.0);
    creases.sort_by(f64::total_cmp);

    // Neighbouring triangles each report the side that they share, perhaps with different rounding.
    let epsilon = if precision == Precision::F32 { f64::from(f32::EPSILON) } else { 16.0 * f64::EPSILON };
    let blur = STEP_WIDTH * epsilon * Bounds::around([from, to]).magnitude() / from.distance(to);
    creases.dedup_by(|next, kept| *next - *kept <= 2.0 * blur);

    let point_at = |fraction: f64| from + (to - from) * fraction;
    let mut station = |fraction: f64| -> Result<Station> {
        Ok(Station { fraction, height: ground.height_at(point_at(fraction), budget)?.unwrap_or(0.0) })
    };
    let mut stations = vec![station(0.0)?];
    for fraction in creases {
        if let Part::Combined(_) = ground {
            let [before, after] = [station((fraction - blur).max(0.0))?, station((fraction + blur).min(1.0))?];
            let behind = stations.last().copied().unwrap_or(before);
            // Far steeper than the walk so far, and than 45 degrees: a step from one part to another.
            let rise = (after.height - before.height).abs();
            if rise > 4.0 * blur * (from.distance(to) + slope(behind, before).abs()) {
                stations.extend([before, after].into_iter().filter(|it| 0.0 < it.fraction && it.fraction < 1.0));
                continue;
            }
        }
        stations.push(station(fraction)?);
    }
    stations.push(station(1.0)?);
    let rounding = Bounds::around([from, to]).rounding() / from.distance(to);
    let bends = bends(&stations, |station| [station.fraction, station.height], rounding, 0.0);
    Ok(bends.into_iter().map(|index| point_at(stations[index].fraction)).collect())
}

fn slope(from: Station, to: Station) -> f64 {
    if to.fraction > from.fraction { (to.height - from.height) / (to.fraction - from.fraction) } else { 0.0 }
}

/// The indices of the inner points of a profile that are off the line from the last one kept to the next, by more than
/// rounding and `noise`. `read` gives each one's fraction and height.
pub(super) fn bends<T>(profile: &[T], read: fn(&T) -> [f64; 2], fraction_rounding: f64, noise: f64) -> Vec<usize> {
    let station = |index: usize| Station { fraction: read(&profile[index])[0], height: read(&profile[index])[1] };
    let heights = || profile.iter().map(|point| read(point)[1]);
    let (lowest, highest) = (heights().fold(f64::INFINITY, f64::min), heights().fold(f64::NEG_INFINITY, f64::max));
    let tolerance = (highest - lowest) * (NEGLIGIBLE_SHARE + fraction_rounding)
        + 16.0 * f64::EPSILON * highest.abs().max(lowest.abs())
        + noise;
    let mut kept = Vec::new();
    for index in 1..profile.len().saturating_sub(1) {
        let (last, here) = (station(kept.last().copied().unwrap_or(0)), station(index));
        let on_line = last.height + slope(last, station(index + 1)) * (here.fraction - last.fraction);
        if (here.height - on_line).abs() > tolerance {
            kept.push(index);
        }
    }
    kept
}
