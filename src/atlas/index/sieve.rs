//! The boxes of one node, laid out so that a few vector instructions test them all.

use wide::{CmpLe, f32x4};

use crate::geometry::{Bounds, Point};

/// The most boxes in a sieve.
pub const WIDTH: usize = 16;

/// Boxes in single precision, measured from a point among them so that they stay sharp far from the origin.
///
/// A query is rounded just as the boxes were. Rounding never reverses an order, so no box is missed; one that the
/// query only nearly touches may be let through.
#[repr(C)]
pub struct Sieve {
    origin: Point,
    /// For each four boxes: least x, least y, greatest x, greatest y.
    sides: [[f32x4; 4]; WIDTH / 4],
}

impl Sieve {
    pub fn new(boxes: impl Iterator<Item = Bounds>, origin: Point) -> Self {
        // NaN fails every comparison, so a lane with no box never matches.
        let mut sides = [[f32x4::splat(f32::NAN); 4]; WIDTH / 4];
        for (index, bounds) in boxes.enumerate() {
            for (lanes, side) in sides[index / 4].iter_mut().zip(narrow(bounds, origin)) {
                lanes.as_array_mut()[index % 4] = side;
            }
        }
        Self { origin, sides }
    }

    /// The positions of the boxes that may touch `query`, in order.
    #[inline]
    pub fn touching(&self, query: Bounds) -> impl Iterator<Item = usize> + use<> {
        let [min_x, min_y, max_x, max_y] = narrow(query, self.origin).map(f32x4::splat);
        let mut mask = 0;
        for (group, sides) in self.sides.iter().enumerate() {
            let hits =
                sides[0].cmp_le(max_x) & sides[1].cmp_le(max_y) & min_x.cmp_le(sides[2]) & min_y.cmp_le(sides[3]);
            mask |= hits.move_mask() << (4 * group);
        }
        std::iter::from_fn(move || {
            let index = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(index % WIDTH)
        })
    }
}

#[inline]
fn narrow(bounds: Bounds, origin: Point) -> [f32; 4] {
    let (min, max) = (bounds.min - origin, bounds.max - origin);
    [min.x as f32, min.y as f32, max.x as f32, max.y as f32]
}
