//! A cone of sight: the part of one side that can be seen from a point of the path.

use std::cmp::Ordering;

use crate::geometry::{Point, orient};

/// When all but this share of a cross product cancels, too few of its digits are left to divide by.
const MIN_UNCANCELLED_SHARE: f64 = 1e-4;

/// One limit of a cone: the line from the cone's root through a vertex. It is never rounded to a point on the side.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    through: Point,
    /// 1, or -1 if `through` lies behind the root, as the path's previous point does. A whole word copies fastest.
    direction: i64,
}

impl Ray {
    pub fn toward(through: Point) -> Self {
        Self { through, direction: 1 }
    }

    pub fn away_from(through: Point) -> Self {
        Self { through, direction: -1 }
    }

    /// `Greater` if `point` is to the left.
    #[inline]
    pub fn side_of(self, root: Point, point: Point) -> Ordering {
        let side = orient(root, self.through, point);
        if self.direction < 0 { side.reverse() } else { side }
    }

    /// How far along the side the ray crosses it, unless they are too near parallel to tell.
    fn crossing(self, root: Point, from_start: Point, side: Point) -> Option<f64> {
        let direction = self.through - root;
        let (plus, minus) = (side.x * direction.y, side.y * direction.x);
        ((plus - minus).abs() > MIN_UNCANCELLED_SHARE * plus.abs())
            .then(|| from_start.cross(direction) / (plus - minus))
    }
}

/// Always wider than a line and narrower than half a turn, its limits included.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    /// The waypoint that it spreads from.
    pub root: u32,
    /// The side that it is about to cross, which starts on its right.
    pub side: u32,
    pub right: Ray,
    pub left: Ray,
}

impl Cone {
    /// Whether `point` is between its limits, or on one.
    #[inline]
    pub fn holds(&self, root: Point, point: Point) -> bool {
        self.right.side_of(root, point).is_ge() && self.left.side_of(root, point).is_le()
    }

    /// As [`Self::holds`], for a rounded point of its side. Seen nearly edge-on, rounding could put that past the side's own end.
    pub fn holds_on_side(&self, root: Point, [start, end]: [Point; 2], point: Point) -> bool {
        [start, point].iter().any(|&it| self.right.side_of(root, it).is_ge())
            && [end, point].iter().any(|&it| self.left.side_of(root, it).is_le())
    }

    /// What the cone sees from `root` of its side, which runs from `start` to `end`.
    #[inline]
    pub fn interval(&self, root: Point, [start, end]: [Point; 2]) -> Interval {
        let side = end - start;
        let least = self.right.crossing(root, root - start, side).unwrap_or(0.0);
        let most = self.left.crossing(root, root - start, side).unwrap_or(1.0);
        Interval { start, side, root: root - start, least, most }
    }
}

/// The part of a side that is in a cone, rounded. It serves for lengths, and never decides what can be seen.
pub(super) struct Interval {
    /// The right end of the side. The other points here are relative to it.
    start: Point,
    side: Point,
    root: Point,
    /// How far along the side, from 0 to 1, the cone's right and left limits cross it. In doubt, they are wider.
    least: f64,
    most: f64,
}

impl Interval {
    pub fn fractions(&self) -> [f64; 2] {
        [self.least, self.most]
    }

    /// The point of the interval that is closest to `fraction` of the way along the side.
    #[inline]
    fn closest_to(&self, fraction: f64) -> Point {
        self.side * fraction.max(self.least).min(self.most)
    }

    /// The distance from the root to the interval.
    #[inline]
    pub fn distance(&self) -> f64 {
        self.root.distance(self.closest_to(self.side.dot(self.root) / self.side.dot(self.side)))
    }

    /// The shortest way from the root through the interval to `goal`, if there were no walls.
    #[inline]
    pub fn distance_to(&self, goal: Point) -> f64 {
        let (side, from, to) = (self.side, self.root, goal - self.start);
        // Taking distances from the side without their signs mirrors a goal that is on the root's side of it.
        let (near, far) = (side.cross(from).abs(), side.cross(to).abs());
        let weight = if near > 0.0 { near / (near + far) } else { 0.0 };
        let through = self.closest_to(side.dot(from + (to - from) * weight) / side.dot(side));
        from.distance(through) + through.distance(to)
    }

    /// For the right end of the side and the left: the least by which a point of the interval is farther from the root
    /// than from that end. It may be negative.
    ///
    /// Along the side, the distance from an end grows at least as fast as that from the root, so the least is at the
    /// interval's far limit.
    #[inline]
    pub fn excess_over_ends(&self) -> [f64; 2] {
        let length = self.side.dot(self.side).sqrt();
        [
            self.root.distance(self.side * self.most) - self.most.abs() * length,
            self.root.distance(self.side * self.least) - (1.0 - self.least).abs() * length,
        ]
    }
}
