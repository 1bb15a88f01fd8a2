//! Exact tests on line segments: whether two meet, and whether a point is within a distance of one.

use num_bigint::BigInt;
use wide::{CmpGt, CmpLt, f64x2};

use super::orient::in_smallest_units;
use crate::geometry::{Bounds, Point, orient};

/// Bounds the error of a computed distance, relative to the size of the vectors that it is computed from.
const RELATIVE_ERROR: f64 = 32.0 * f64::EPSILON;

/// The square of a smaller length may underflow.
pub(crate) const SMALLEST_SQUARABLE: f64 = 1e-150;

impl Bounds {
    /// The box around a segment. Quicker than [`Self::around`], since it leaves the sign of a zero as it is.
    #[inline]
    pub(crate) fn of_segment([a, b]: [Point; 2]) -> Self {
        Self { min: b, max: b }.union(Self { min: a, max: a })
    }
}

/// The sides of an open ring whose boxes touch `bounds`. The ring has from 1 to 64 points.
///
/// It finds them without a branch, by the outcodes of Cohen–Sutherland clipping: a side is out of the question if both
/// of its ends are beyond the same side of the box.
#[inline]
pub(crate) fn sides_touching(ring: &[Point], bounds: Bounds) -> impl Iterator<Item = [Point; 2]> {
    let lanes = |point: Point| f64x2::new([point.x, point.y]);
    let (min, max) = (lanes(bounds.min), lanes(bounds.max));
    let outcode = |point: Point| lanes(point).cmp_lt(min).move_mask() | (lanes(point).cmp_gt(max).move_mask() << 2);
    let (mut touching, mut previous) = (0u64, outcode(ring[ring.len() - 1]));
    for (index, &point) in ring.iter().enumerate() {
        let code = outcode(point);
        touching |= u64::from(previous & code == 0) << index;
        previous = code;
    }
    std::iter::from_fn(move || {
        let end = touching.trailing_zeros() as usize;
        touching &= touching.checked_sub(1)?;
        Some([ring[end.checked_sub(1).unwrap_or(ring.len() - 1)], ring[end]])
    })
}

/// Whether two segments have a point in common. Either may have no length.
#[inline]
pub(crate) fn segments_meet([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let reaches_line = |[from, to]: [Point; 2], [one, other]: [Point; 2]| {
        let side = orient(from, to, one);
        side.is_eq() || side != orient(from, to, other)
    };
    // For segments on one line, the boxes decide.
    Bounds::of_segment([a, b]).intersects(Bounds::of_segment([c, d]))
        && reaches_line([a, b], [c, d])
        && reaches_line([c, d], [a, b])
}

/// What a side adds to the winding number of `point`, which is not on it: 1 if it goes up across the ray from the point
/// to the right, and -1 if it goes down across it.
#[inline]
pub(crate) fn winding_across([from, to]: [Point; 2], point: Point) -> i32 {
    match (from.y > point.y, to.y > point.y) {
        (false, true) => i32::from(orient(from, to, point).is_gt()),
        (true, false) => -i32::from(orient(from, to, point).is_lt()),
        _ => 0,
    }
}

/// Whether `point` is no farther than `distance` from the segment, which may have no length.
///
/// Doubles decide unless the answer is within their rounding error, and then whole numbers do.
#[inline]
pub(crate) fn is_near_segment(point: Point, [a, b]: [Point; 2], distance: f64) -> bool {
    let (to_point, along) = (point - a, b - a);
    let estimate = to_point.distance(to_point.closest_on_segment(Point::default(), along));
    let size = to_point.x.abs() + to_point.y.abs() + along.x.abs() + along.y.abs();
    if (estimate - distance).abs() > RELATIVE_ERROR * size + SMALLEST_SQUARABLE {
        return estimate < distance;
    }
    is_near_segment_in_integers(point, [a, b], distance)
}

/// Whether any point of one segment is no farther than `distance` from the other.
#[inline]
pub(crate) fn segments_are_near(one: [Point; 2], other: [Point; 2], distance: f64) -> bool {
    // Segments that do not meet are closest at an end of one of them.
    let has_near_end = |ends: [Point; 2], segment| ends.into_iter().any(|end| is_near_segment(end, segment, distance));
    segments_meet(one, other) || (distance > 0.0 && (has_near_end(one, other) || has_near_end(other, one)))
}

#[cold]
fn is_near_segment_in_integers(point: Point, [a, b]: [Point; 2], distance: f64) -> bool {
    let values = [point.x, point.y, a.x, a.y, b.x, b.y, distance].map(in_smallest_units);
    // Dividing all by a common power of two changes no comparison, and leaves ordinary numbers a word or two long.
    let shift = values.iter().filter_map(BigInt::trailing_zeros).min().unwrap_or(0);
    let [x, y, ax, ay, bx, by, distance] = values.map(|value| value >> shift);

    let dot = |u: &[BigInt; 2], v: &[BigInt; 2]| &u[0] * &v[0] + &u[1] * &v[1];
    let (from_a, from_b, along) = ([&x - &ax, &y - &ay], [x - &bx, y - &by], [bx - ax, by - ay]);
    let distance_squared = &distance * &distance;
    if dot(&from_a, &along) <= BigInt::ZERO {
        dot(&from_a, &from_a) <= distance_squared
    } else if dot(&from_b, &along) >= BigInt::ZERO {
        dot(&from_b, &from_b) <= distance_squared
    } else {
        let cross = &from_a[0] * &along[1] - &from_a[1] * &along[0];
        &cross * &cross <= distance_squared * dot(&along, &along)
    }
}
