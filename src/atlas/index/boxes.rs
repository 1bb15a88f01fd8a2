//! The boxes of one node, laid out so that a few vector instructions test them all.

use wide::i8x16;

use crate::geometry::{Bounds, Point};

/// The most boxes in a node.
pub const WIDTH: usize = 64;

/// Few masks have more bits than this, so a loop that lists this many at once nearly always runs once.
pub const LISTED_AT_ONCE: usize = 4;

/// Boxes in 16-bit floats (bfloat16: the top half of an `f32`), measured from a point among them, so that they stay
/// precise at any place and scale.
///
/// A query is rounded just as the boxes were. Rounding never reverses an order, so no box is missed; one that the
/// query only nearly touches may be let through.
#[repr(C)]
pub struct PackedBoxes {
    /// The least x of each box, then the least y, the greatest x and the greatest y.
    sides: [[i16; WIDTH]; 4],
    origin: Point,
}

impl PackedBoxes {
    pub fn new(boxes: impl Iterator<Item = Bounds>, origin: Point) -> Self {
        // No number rounds to so great a value, so a lane with no box never matches.
        let mut sides = [[i16::MAX; WIDTH]; 4];
        for (lane, bounds) in boxes.enumerate() {
            for (lanes, side) in sides.iter_mut().zip(rounded_sides(bounds, origin)) {
                lanes[lane] = side;
            }
        }
        Self { sides, origin }
    }

    /// The boxes that may touch `query`.
    #[inline]
    pub fn touching(&self, query: Bounds) -> Mask {
        self.touching_rounded(rounded_sides(query, self.origin))
    }

    /// Where `point` is, for [`rounded`].
    #[inline(always)]
    pub fn offset_of(&self, point: Point) -> [f32; 2] {
        offset(point, self.origin)
    }

    /// As [`Self::touching`], given the query's sides as [`rounded`] gives them.
    #[inline(always)]
    pub fn touching_rounded(&self, [min_x, min_y, max_x, max_y]: [i16; 4]) -> Mask {
        let [left, bottom, right, top] = &self.sides;
        // The compiler vectorises this loop well at any width, but not the packing of its results into bits.
        let mut misses = [0; WIDTH];
        for (at, miss) in misses.iter_mut().enumerate() {
            *miss = -i8::from((left[at] > max_x) | (bottom[at] > max_y) | (min_x > right[at]) | (min_y > top[at]));
        }
        let mut apart = 0;
        for (group, &misses) in misses.as_chunks().0.iter().enumerate() {
            apart |= (i8x16::new(misses).move_mask() as u64) << (16 * group);
        }
        Mask(!apart)
    }
}

/// One bit for each box of a node.
#[derive(Clone, Copy, Default)]
pub struct Mask(u64);

impl Mask {
    /// The set bits, lowest first.
    pub fn positions(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then_some(rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Clears the bit of each position that fails `keep`.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.0 = self.positions().filter(|&position| keep(position)).fold(0, |bits, position| bits | 1 << position);
    }

    /// Writes `item` of each position at the start of `buffer`, and may overwrite [`LISTED_AT_ONCE`] slots after.
    #[inline(always)]
    pub fn list<T>(self, buffer: &mut [T], item: impl Fn(usize) -> T) {
        let mut rest = self.0;
        for slots in buffer.as_chunks_mut::<LISTED_AT_ONCE>().0 {
            for slot in slots {
                *slot = item(rest.trailing_zeros() as usize % WIDTH);
                rest &= rest.wrapping_sub(1);
            }
            if rest == 0 {
                break;
            }
        }
    }
}

#[inline(always)]
fn offset(point: Point, origin: Point) -> [f32; 2] {
    [(point.x - origin.x) as f32, (point.y - origin.y) as f32]
}

/// The top half of a float, in a form that compares as an integer.
#[inline(always)]
pub fn rounded(offset: f32) -> i16 {
    // Adding zero turns -0 into 0.
    let bits = (offset + 0.0).to_bits() as i32;
    // The magnitude of a negative float grows as its value falls, so its bits are flipped.
    let flip_if_negative = bits >> 31 & 0x7fff;
    ((bits >> 16) ^ flip_if_negative) as i16
}

#[inline]
fn rounded_sides(bounds: Bounds, origin: Point) -> [i16; 4] {
    let ([min_x, min_y], [max_x, max_y]) = (offset(bounds.min, origin), offset(bounds.max, origin));
    [rounded(min_x), rounded(min_y), rounded(max_x), rounded(max_y)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_never_missed_and_an_empty_lane_never_matches() {
        let values = [-1e15, -3.0, -1e-300, -0.0, 0.0, 5e-324, 1e-30, 1.0, 1.0 + f64::EPSILON, 300.0, 1e15];
        let point_box = |x| Bounds::around([Point::new(x, -x)]);
        for (origin, query) in values.into_iter().flat_map(|origin| values.map(|query| (origin, query))) {
            let boxes = PackedBoxes::new(values.into_iter().map(point_box), Point::new(origin, origin));
            let matched: Vec<f64> = boxes.touching(point_box(query)).positions().map(|at| values[at]).collect();
            let count = |among: &[f64]| among.iter().filter(|&&value| value == query).count();
            assert_eq!(count(&matched), count(&values), "{query} from {origin}");
            let is_close = |value: &f64| (value - query).abs() <= (query - origin).abs() / 64.0 + 1e-38;
            assert!(matched.iter().all(is_close), "{query} from {origin}: {matched:?}");
        }
    }
}
