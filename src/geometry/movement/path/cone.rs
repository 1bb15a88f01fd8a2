//! A cone of sight: the part of one side that can be seen from a point of the path.

use std::cmp::Ordering;

use crate::geometry::{Point, orient};

/// When all but this share of a cross product cancels, too few of its digits are left to divide by.
const MIN_UNCANCELLED_SHARE: f64 = 1e-4;

/// One limit of a cone: the line from the cone's root through a vertex. It is never rounded to a point on the side.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    through: Point,
    /// Whether `through` lies behind the root, as the path's previous point does.
    behind: bool,
}

impl Ray {
    pub fn toward(through: Point) -> Self {
        Self { through, behind: false }
    }

    pub fn away_from(through: Point) -> Self {
        Self { through, behind: true }
    }

    /// `Greater` if `point` is to the left.
    #[inline]
    pub fn side_of(self, root: Point, point: Point) -> Ordering {
        let side = orient(root, self.through, point);
        if self.behind { side.reverse() } else { side }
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
    /// How far along its side, from 0 to 1, its right and left limits cross it. In doubt, they are wider.
    #[inline]
    pub fn interval(&self, root: Point, [a, b]: [Point; 2]) -> [f64; 2] {
        let (side, from) = (b - a, root - a);
        [self.right.crossing(root, from, side).unwrap_or(0.0), self.left.crossing(root, from, side).unwrap_or(1.0)]
    }

    /// The A* heuristic: a lower bound on the way from `root` to `goal` through the cone's part of the side from `a`
    /// to `b`.
    #[inline]
    pub fn estimate(&self, root: Point, [a, b]: [Point; 2], goal: Point) -> f64 {
        let (side, from, to) = (b - a, root - a, goal - a);
        // Taking distances from the side without their signs mirrors a goal that is on the root's side of it.
        let (near, far) = (side.cross(from).abs(), side.cross(to).abs());
        let weight = if near > 0.0 { near / (near + far) } else { 0.0 };
        let unconstrained = side.dot(from + (to - from) * weight) / side.dot(side);
        let [least, most] = self.interval(root, [a, b]);
        let through = side * unconstrained.max(least).min(most);
        from.distance(through) + through.distance(to)
    }
}
