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

    /// The boxes that may touch `query`.
    #[inline]
    pub fn touching(&self, query: Bounds) -> Mask {
        let [min_x, min_y, max_x, max_y] = narrow(query, self.origin).map(f32x4::splat);
        let mut mask = 0;
        for (group, sides) in self.sides.iter().enumerate() {
            let hits =
                sides[0].cmp_le(max_x) & sides[1].cmp_le(max_y) & min_x.cmp_le(sides[2]) & min_y.cmp_le(sides[3]);
            mask |= hits.move_mask() << (4 * group);
        }
        Mask(mask as u16)
    }
}

/// One bit for each box of a sieve.
#[derive(Clone, Copy, Default)]
pub struct Mask(u16);

impl Mask {
    pub fn positions(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }

    /// Lists the set bits of `masks`, numbered end to end, in `room`, which must have one slot more than they have bits.
    #[inline]
    pub fn list<'a>(masks: &[Self], room: &'a mut [u16]) -> &'a [u16] {
        /// Few masks have more bits than this, so the loop nearly always runs once and its end is not mispredicted.
        const AT_ONCE: usize = 3;
        let mut count = 0;
        for (first, &Self(mut rest)) in (0..).step_by(WIDTH).zip(masks) {
            loop {
                for _ in 0..AT_ONCE {
                    room[count] = first + rest.trailing_zeros() as u16;
                    count += usize::from(rest != 0);
                    rest &= rest.wrapping_sub(1);
                }
                if rest == 0 {
                    break;
                }
            }
        }
        &room[..count]
    }
}

#[inline]
fn narrow(bounds: Bounds, origin: Point) -> [f32; 4] {
    let (min, max) = (bounds.min - origin, bounds.max - origin);
    [min.x as f32, min.y as f32, max.x as f32, max.y as f32]
}
