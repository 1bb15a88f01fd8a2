//! From a definition's own coordinates to the world's.

use super::{HeightRange, Place, Plane};
use crate::geometry::{Bounds, Point};
use crate::position::Position;

/// `position + rotate(scale * (point + offset))`. An axis that a part leaves out is not affected by it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    pub position: Option<Position>,
    /// Degrees about the height axis: x toward y, z toward x, or y toward z.
    pub rotation: Option<f64>,
    pub scale: Option<Scale>,
    pub offset: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Uniform(f64),
    Axes(Position),
}

/// A transform in a plane's axes, height last.
pub(super) struct Placement {
    offset: [f64; 3],
    scale: [f64; 3],
    /// Where the first axis points after the rotation.
    heading: Point,
    position: [f64; 3],
}

impl Transform {
    pub(super) fn placement(&self, plane: Plane) -> Placement {
        let parts = |part: Option<Position>, absent: f64| {
            part.map_or([absent; 3], |part| plane.parts(&part).map(|axis| axis.unwrap_or(absent)))
        };
        let scale = match self.scale {
            Some(Scale::Uniform(factor)) => [factor; 3],
            Some(Scale::Axes(factors)) => parts(Some(factors), 1.0),
            None => [1.0; 3],
        };
        // From z toward x is from the second axis toward the first.
        let degrees = self.rotation.unwrap_or(0.0) * if plane == Plane::Xz { -1.0 } else { 1.0 };
        let (offset, position) = (parts(self.offset, 0.0), parts(self.position, 0.0));
        Placement { offset, scale, heading: direction(degrees), position }
    }
}

impl Placement {
    pub(super) fn apply(&self, place: Place) -> Place {
        let first = self.scale[0] * (place.point.x + self.offset[0]);
        let second = self.scale[1] * (place.point.y + self.offset[1]);
        let Point { x: cos, y: sin } = self.heading;
        let point = Point::new(
            self.position[0] + (first * cos - second * sin),
            self.position[1] + (first * sin + second * cos),
        );
        Place { point, height: place.height.map(|height| self.lift(height)) }
    }

    /// More than [`Self::apply`] rounds a point of `drawn` by. Its steps may be far larger than its result.
    pub(super) fn rounding_within(&self, drawn: Bounds) -> f64 {
        let [offset, position] =
            [self.offset, self.position].map(|[first, second, _]| Bounds::around([Point::new(first, second)]));
        let scale = self.scale[0].abs().max(self.scale[1].abs());
        (scale * drawn.union(offset).rounding()).max(position.rounding())
    }

    pub(super) fn apply_to_range(&self, range: HeightRange, is_relative: bool) -> HeightRange {
        let place = |height| if is_relative { self.scale[2] * height } else { self.lift(height) };
        let [min, max] = [range.min, range.max].map(|end| end.map(place));
        if self.scale[2] < 0.0 { HeightRange { min: max, max: min } } else { HeightRange { min, max } }
    }

    fn lift(&self, height: f64) -> f64 {
        self.position[2] + self.scale[2] * (height + self.offset[2])
    }
}

/// The unit vector at an angle from the first axis: exact at multiples of 90°, and the same bits on every CPU.
pub fn direction(degrees: f64) -> Point {
    let turn = degrees % 360.0;
    let quarters = (turn / 90.0).round();
    let (sin, cos) = libm::sincos((turn - quarters * 90.0).to_radians());
    match (quarters as i32).rem_euclid(4) {
        0 => Point::new(cos, sin),
        1 => Point::new(-sin, cos),
        2 => Point::new(-cos, -sin),
        _ => Point::new(sin, -cos),
    }
}
