//! A sector of a circle: a cone of vision, or the sweep of a sword.

use crate::geometry::exact::segment::{is_near_segment, segments_are_near};
use crate::geometry::{Bounds, Point, orient};

/// The arc is exact. The straight sides end at points that have to be rounded, so they are given a width that exceeds
/// the rounding: what touches a true side always counts.
pub(super) struct Sector {
    pub center: Point,
    pub radius: f64,
    /// The unit vector along the middle.
    heading: Point,
    /// The cosine and sine of the angle from the heading to either side.
    half_angle: Point,
    /// Where the sides meet the arc.
    corners: [Point; 2],
    side_radius: f64,
}

impl Sector {
    pub fn new(center: Point, radius: f64, heading: Point, half_angle: Point) -> Self {
        let left = Point::new(-heading.y, heading.x);
        let corners = [1.0, -1.0].map(|side| center + (heading * half_angle.x + left * (side * half_angle.y)) * radius);
        let side_radius = Bounds::around([center]).grown(radius).rounding();
        Self { center, radius, heading, half_angle, corners, side_radius }
    }

    pub fn bounds(&self) -> Bounds {
        let axes = [Point::new(1.0, 0.0), Point::new(0.0, 1.0), Point::new(-1.0, 0.0), Point::new(0.0, -1.0)];
        let extremes = axes.into_iter().filter(|&axis| self.faces(axis)).map(|axis| self.center + axis * self.radius);
        Bounds::around(extremes.chain(self.corners).chain([self.center])).grown(self.side_radius)
    }

    /// Whether the sector has a point in common with `edge`.
    ///
    /// The part of the edge within the circle is in one piece. If it meets neither side, it is wholly in the sector or
    /// wholly out, and its closest point to the centre tells which.
    pub fn meets(&self, edge: [Point; 2]) -> bool {
        let meets_side = |corner| segments_are_near([self.center, corner], edge, self.side_radius);
        is_near_segment(self.center, edge, self.radius)
            && (self.faces(self.direction_to(edge)) || self.corners.into_iter().any(meets_side))
    }

    /// Whether `direction`, of any length, lies strictly between the sides.
    fn faces(&self, direction: Point) -> bool {
        let mirrored_to_the_left = Point::new(self.heading.dot(direction), self.heading.cross(direction).abs());
        mirrored_to_the_left.cross(self.half_angle) > 0.0
    }

    /// The direction from the centre to the closest point of an edge. That point is not computed, since on a long edge
    /// that passes close by, rounding could put it in any direction.
    fn direction_to(&self, [a, b]: [Point; 2]) -> Point {
        let along = b - a;
        if (self.center - a).dot(along) <= 0.0 {
            a - self.center
        } else if (self.center - b).dot(along) >= 0.0 {
            b - self.center
        } else if orient(a, b, self.center).is_gt() {
            Point::new(along.y, -along.x)
        } else {
            Point::new(-along.y, along.x)
        }
    }
}
