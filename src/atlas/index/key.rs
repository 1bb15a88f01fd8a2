//! The order of zones in the index, which keeps those that are near each other together.

use crate::geometry::Bounds;

/// A box this many times longer than it is broad is kept with its like. A node that held one road running east and
/// another running north would cover the whole square between them.
const LONG_ASPECT_RATIO: f64 = 16.0;

/// Bits kept of each coordinate: a sign, 50 for whole numbers up to the largest coordinate, and the fraction.
const BITS: u32 = 96;
const FRACTION_BITS: u32 = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Aspect {
    Compact,
    Wide,
    Tall,
}

/// A box's aspect, then where its centre lies along three Hilbert curves, each within one cell of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    aspect: Aspect,
    along: [u64; 3],
}

impl Key {
    pub fn of(bounds: Bounds) -> Self {
        let (size, center) = (bounds.size(), bounds.center());
        let aspect = if size.x > size.y * LONG_ASPECT_RATIO {
            Aspect::Wide
        } else if size.y > size.x * LONG_ASPECT_RATIO {
            Aspect::Tall
        } else {
            Aspect::Compact
        };
        let [x, y] = [center.x, center.y].map(fixed_point);
        let along_curve = |shift| fast_hilbert::xy2h((x >> shift) as u32, (y >> shift) as u32, u32::BITS as u8);
        Self { aspect, along: [64, 32, 0].map(along_curve) }
    }
}

fn fixed_point(coordinate: f64) -> u128 {
    ((coordinate * (1u64 << FRACTION_BITS) as f64) as i128).wrapping_add(1 << (BITS - 1)) as u128
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Point;

    #[test]
    fn cells_in_order_of_key_are_neighbours_at_any_scale_and_place() {
        for (corner, cell) in [(0.0, 1.0), (-16.0, 1.0), (2f64.powi(49), 1.0), (0.0, 2f64.powi(-40)), (0.0, 4096.0)] {
            let mut cells: Vec<(i32, i32)> = (0..256).map(|i| (i % 16, i / 16)).collect();
            cells.sort_by_key(|&(x, y)| {
                let min = Point::new(corner + f64::from(x) * cell, corner + f64::from(y) * cell);
                Key::of(Bounds { min, max: min + Point::new(cell, cell) })
            });
            for pair in cells.windows(2) {
                assert_eq!((pair[0].0 - pair[1].0).abs() + (pair[0].1 - pair[1].1).abs(), 1, "{corner} {cell}");
            }
        }
    }
}
