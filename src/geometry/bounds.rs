//! An axis-aligned box.

use super::Point;

/// An axis-aligned box, its sides included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Point,
    /// The corner with the greatest coordinates.
    pub max: Point,
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub(crate) const EMPTY: Self =
        Self { min: Point::new(f64::INFINITY, f64::INFINITY), max: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY) };

    /// The smallest box that holds all of `points`.
    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Self {
        // Adding zero turns -0 into 0, so that the order of the points does not show.
        let points = points.into_iter().map(|point| point + Point::new(0.0, 0.0));
        points.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The box must not be empty.
    pub(crate) fn closest_to(self, point: Point) -> Point {
        Point::new(point.x.clamp(self.min.x, self.max.x), point.y.clamp(self.min.y, self.max.y))
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let min = Point::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let max = Point::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y));
        if self.intersects(other) { Self { min, max } } else { Self::EMPTY }
    }

    /// Plain comparisons take one instruction each, where `f64::min` and `f64::max` take several.
    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        let lesser = |own: f64, other: f64| if other < own { other } else { own };
        let greater = |own: f64, other: f64| if other > own { other } else { own };
        Self {
            min: Point::new(lesser(self.min.x, other.min.x), lesser(self.min.y, other.min.y)),
            max: Point::new(greater(self.max.x, other.max.x), greater(self.max.y, other.max.y)),
        }
    }

    /// Moves every side outward by `distance`.
    pub(crate) fn grown(self, distance: f64) -> Self {
        let step = Point::new(distance, distance);
        Self { min: self.min - step, max: self.max + step }
    }

    /// The width and the height.
    pub fn size(self) -> Point {
        self.max - self.min
    }

    /// The four corners, counter-clockwise from `min`.
    pub(crate) fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
    }

    pub(crate) fn center(self) -> Point {
        (self.min + self.max) * 0.5
    }

    /// The size of the largest coordinate, which sets how coarse rounding is inside the box.
    pub(crate) fn magnitude(self) -> f64 {
        self.min.x.abs().max(self.min.y.abs()).max(self.max.x.abs()).max(self.max.y.abs())
    }

    /// A distance that safely exceeds what a few steps of arithmetic can move a point in the box by.
    pub(crate) fn rounding(self) -> f64 {
        16.0 * f64::EPSILON * self.magnitude()
    }

    /// Whether `point` is in the box or on a side.
    pub fn contains(self, point: Point) -> bool {
        self.intersects(Self { min: point, max: point })
    }

    /// Touching counts. The tests are joined by `&`, which compiles without branches.
    pub(crate) fn intersects(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Zero for a point in the box.
    pub(crate) fn distance_squared(self, point: Point) -> f64 {
        let dx = (self.min.x - point.x).max(point.x - self.max.x).max(0.0);
        let dy = (self.min.y - point.y).max(point.y - self.max.y).max(0.0);
        dx * dx + dy * dy
    }
}
