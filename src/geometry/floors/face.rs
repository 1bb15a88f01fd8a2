//! A triangle with heights, and the convex polygons that are clipped from one.

use foldhash::HashMap;

use crate::geometry::exact::orient::doubled_area;
use crate::geometry::outline::sides;
use crate::geometry::patched_region::point_key;
use crate::geometry::{Bounds, Point, orient};

/// A point with its height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub point: Point,
    pub height: f64,
}

/// A flat piece of ground. Once a relief has it, it is counter-clockwise in the plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face(pub [Spot; 3]);

impl Spot {
    /// The spot at `fraction` of the way to `other`.
    pub fn toward(self, other: Self, fraction: f64) -> Self {
        Self {
            point: self.point + (other.point - self.point) * fraction,
            height: self.height + (other.height - self.height) * fraction,
        }
    }
}

impl Face {
    #[inline]
    pub fn corners(&self) -> [Point; 3] {
        self.0.map(|spot| spot.point)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners())
    }

    /// Its lowest height and its highest.
    #[inline]
    pub fn heights(&self) -> [f64; 2] {
        let [a, b, c] = self.0.map(|spot| spot.height);
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// In the plane. It is negative for a clockwise face.
    pub fn area(&self) -> f64 {
        let [a, b, c] = self.corners();
        doubled_area(a, b, c) / 2.0
    }

    pub(super) fn counter_clockwise(self) -> Self {
        let Self([a, b, c]) = self;
        if self.area() < 0.0 { Self([a, c, b]) } else { self }
    }

    /// The result stays between the corners' heights, however thin the face.
    #[inline(always)]
    pub fn height_at(&self, point: Point) -> f64 {
        let ([a, b, c], [at_a, at_b, at_c]) = (self.corners(), self.0.map(|spot| spot.height));
        if at_a == at_b && at_b == at_c {
            return at_a;
        }
        let weight = |(from, to): (Point, Point)| (from - point).cross(to - point).max(0.0);
        let [for_a, for_b, for_c] = [weight((b, c)), weight((c, a)), weight((a, b))];
        let total = for_a + for_b + for_c;
        let height =
            if total > 0.0 { at_a + (at_b - at_a) * (for_b / total) + (at_c - at_a) * (for_c / total) } else { at_a };
        let [lowest, highest] = self.heights();
        height.max(lowest).min(highest)
    }

    /// The part of it that is in a counter-clockwise triangle.
    pub(super) fn within(&self, triangle: [Point; 3]) -> Vec<Spot> {
        sides(&triangle).fold(self.0.to_vec(), |rest, side| clip(&rest, left_of(side)))
    }
}

/// The distinct corners of `faces`, and three indices into those for each face.
pub(crate) fn indexed(faces: impl Iterator<Item = Face>) -> (Vec<Spot>, Vec<u32>) {
    let (mut spots, mut numbers) = (Vec::new(), HashMap::default());
    let number = |spot: Spot| {
        *numbers.entry((point_key(spot.point), (spot.height + 0.0).to_bits())).or_insert_with(|| {
            spots.push(spot);
            spots.len() as u32 - 1
        })
    };
    let indices = faces.flat_map(|face| face.0).map(number).collect();
    (spots, indices)
}

/// The part of a convex polygon where `depth`, which is linear, is not negative: Sutherland-Hodgman clipping.
///
/// Two polygons that share a side get the very same point on it.
pub(in crate::geometry) fn clip(polygon: &[Spot], depth: impl Fn(Spot) -> f64) -> Vec<Spot> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for [from, to] in sides(polygon) {
        let (at_from, at_to) = (depth(from), depth(to));
        if at_from >= 0.0 {
            kept.push(from);
        }
        if at_from > 0.0 && at_to < 0.0 {
            kept.push(from.toward(to, at_from / (at_from - at_to)));
        } else if at_from < 0.0 && at_to > 0.0 {
            kept.push(to.toward(from, at_to / (at_to - at_from)));
        }
    }
    kept
}

/// A depth for [`clip`], which keeps what is to the left of a line.
pub(in crate::geometry) fn left_of([from, to]: [Point; 2]) -> impl Fn(Spot) -> f64 {
    move |spot| (to - from).cross(spot.point - from)
}

/// The faces that tile a convex polygon.
pub(in crate::geometry) fn fan_of(polygon: &[Spot]) -> impl Iterator<Item = Face> {
    let faces = polygon.array_windows().skip(1).map(|&[b, c]| Face([polygon[0], b, c]));
    faces.filter(|Face([a, b, c])| orient(a.point, b.point, c.point).is_gt())
}

/// The separating axis test: whether a side of one counter-clockwise convex polygon has all of the other more than `gap`
/// beyond it. With a negative `gap`, they may overlap by that much.
pub(super) fn are_apart(one: &[Point], other: &[Point], gap: f64) -> bool {
    let excludes = |polygon: &[Point], points: &[Point]| {
        sides(polygon).any(|[from, to]| {
            let least = -gap * from.distance(to);
            points.iter().all(|&point| (to - from).cross(point - from) < least)
        })
    };
    excludes(one, other) || excludes(other, one)
}
