//! Locates a point by its winding number, found as the angle that the boundary sweeps around it.
//!
//! This is the angle summation test of Haines, "Point in Polygon Strategies" (1994), with each sign decided exactly.

use std::cmp::Ordering;

use crate::geometry::{Bounds, Location, Point, Region, orient};

impl Region {
    /// Locates `point` by summing the signed angles that the edges span as seen from it: 360° inside, 0° outside.
    ///
    /// Also returns the size of that sum in degrees, except on the boundary. It visits every edge, and
    /// always agrees with [`Region::locate`].
    pub fn angle_sum(&self, point: Point) -> (Location, Option<f64>) {
        // Scaled to about unit length, so that nothing underflows right beside a vertex.
        let toward = |end: Point| {
            let Point { x, y } = end - point;
            let size = x.abs().max(y.abs());
            Point::new(x / size, y / size)
        };
        let mut sum = 0.0;
        for [a, b] in self.outline().edges() {
            // Close to an edge the angle is near 180°, and only the exact test can tell its sign.
            let sign = match orient(a, b, point) {
                Ordering::Equal if Bounds::around([a, b]).contains(point) => return (Location::Boundary, None),
                Ordering::Equal => continue,
                Ordering::Greater => 1.0,
                Ordering::Less => -1.0,
            };
            let (a, b) = (toward(a), toward(b));
            sum += sign * libm::atan2(a.cross(b).abs(), a.dot(b));
        }
        let degrees = f64::abs(sum).to_degrees();
        (if degrees > 180.0 { Location::Interior } else { Location::Exterior }, Some(degrees))
    }
}
