//! Converts between the world's three axes and the two of a plane, in which all geometry is done.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point, Precision};
use crate::input;
use crate::position::{Position, Spelling};

const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// The two axes that a zone is drawn in. The third is height. Games where y is up use `xz`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Plane {
    /// Height is z.
    #[default]
    Xy,
    /// Height is y.
    Xz,
    /// Height is x.
    Yz,
}

/// A point in a plane's axes, with its height if that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub point: Point,
    pub height: Option<f64>,
}

/// A [`Position`] as a reply writes it: an object with the axes that it has, in numbers of some precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldPoint {
    pub position: Position,
    pub precision: Precision,
}

impl Serialize for WorldPoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("WorldPoint", AXIS_NAMES.len())?;
        for (name, axis) in AXIS_NAMES.into_iter().zip(self.position.axes()) {
            match (axis, self.precision) {
                (None, _) => {}
                (Some(value), Precision::F64) => object.serialize_field(name, &value)?,
                (Some(value), Precision::F32) => object.serialize_field(name, &(value as f32))?,
            }
        }
        object.end()
    }
}

/// A box in the two axes of the plane.
#[derive(Clone, Copy, Debug, Serialize, utoipa::ToSchema)]
pub struct WorldBounds {
    min: WorldPoint,
    max: WorldPoint,
}

impl Plane {
    /// Reorders `x`, `y`, `z` into the plane's first axis, its second, and height.
    #[inline]
    pub(crate) fn plane_order<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Xy => [x, y, z],
            Self::Xz => [x, z, y],
            Self::Yz => [y, z, x],
        }
    }

    /// The inverse of [`Self::plane_order`].
    #[inline]
    pub(crate) fn world_order<T>(self, [first, second, height]: [T; 3]) -> [T; 3] {
        match self {
            Self::Xy => [first, second, height],
            Self::Xz => [first, height, second],
            Self::Yz => [height, first, second],
        }
    }

    /// The first axis, the second and the height, where `position` gives them.
    #[inline]
    pub(super) fn parts(self, position: &Position) -> [Option<f64>; 3] {
        match position.spelling() {
            Spelling::Pair(first, second) => [Some(first), Some(second), None],
            Spelling::Named(axes) => self.plane_order(axes),
        }
    }

    /// The same point, with its axes named.
    pub(super) fn named(self, position: &Position) -> Position {
        let [x, y, z] = self.world_order(self.parts(position));
        Position::named(x, y, z)
    }

    /// A 400 whose `field` is the missing axis, unless `position` has both of the plane's.
    #[inline]
    pub(crate) fn resolve(self, position: &Position) -> Result<Place> {
        match self.parts(position) {
            [Some(first), Some(second), height] => Ok(Place { point: Point::new(first, second), height }),
            [first, ..] => Err(self.missing_axis(first.is_some())),
        }
    }

    /// As [`Self::resolve`], for a point from a library's caller, whose numbers no reader has checked.
    #[inline]
    pub(crate) fn checked(self, position: impl Into<Position>) -> Result<Place> {
        let place = self.resolve(&position.into())?;
        for value in [place.point.x, place.point.y, place.height.unwrap_or(0.0)] {
            input::coordinate(value)?;
        }
        Ok(place)
    }

    /// What [`Self::checked`] gives, if that is no error. With no error to carry, a loop keeps the place in registers.
    #[inline(always)]
    pub(crate) fn if_sound(self, position: Position) -> Option<Place> {
        let [first, second, height] = position.numbers(|axes| self.plane_order(axes));
        let (fits, has_height) = (|value: f64| value.abs() <= Point::MAX_COORDINATE, height.is_finite());
        let is_sound = fits(first) & fits(second) & (fits(height) | !has_height);
        is_sound.then_some(Place { point: Point::new(first, second), height: has_height.then_some(height) })
    }

    /// Resolves each point of the list that a request calls `field`.
    pub(crate) fn resolve_all(self, field: impl fmt::Display, positions: &[Position]) -> Result<Vec<Place>> {
        // With no error to carry out of the loop, a place goes straight to the list.
        let mut all_are_sound = true;
        let place = |&position: &Position| {
            let place = self.if_sound(position);
            all_are_sound &= place.is_some();
            place.unwrap_or_default()
        };
        let places = positions.iter().map(place).collect();
        if all_are_sound {
            return Ok(places);
        }
        let resolve = |(index, position): (usize, &Position)| {
            self.resolve(position).map_err(|error| error.within(format_args!("{field}[{index}]")))
        };
        positions.iter().enumerate().map(resolve).collect()
    }

    #[cold]
    fn missing_axis(self, has_first: bool) -> Error {
        let [first, second, _] = self.plane_order(AXIS_NAMES);
        let missing = if has_first { second } else { first };
        Error::invalid(
            missing,
            format!("{missing} is required: a point in the {self} plane needs {first} and {second}"),
        )
    }

    /// The same point in world axes.
    #[inline]
    pub(crate) fn position(self, place: Place) -> Position {
        let [x, y, z] = self.world_order([Some(place.point.x), Some(place.point.y), place.height]);
        Position::named(x, y, z)
    }

    /// The same point as a reply writes it, in doubles.
    #[inline]
    pub(crate) fn to_world(self, place: Place) -> WorldPoint {
        WorldPoint { position: self.position(place), precision: Precision::F64 }
    }

    /// The bounds of nothing are written as the origin.
    pub(crate) fn to_world_bounds(self, bounds: Bounds) -> WorldBounds {
        let bounds = if bounds == Bounds::EMPTY { Bounds::around([Point::default()]) } else { bounds };
        let [min, max] = [bounds.min, bounds.max].map(|point| self.to_world(Place { point, height: None }));
        WorldBounds { min, max }
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second, _] = self.plane_order(AXIS_NAMES);
        write!(f, "{first}{second}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::{ABSENT, NULL, PAIR};

    #[test]
    fn a_point_is_sound_just_when_checking_it_gives_no_error() {
        let numbers = [0.0, -2.5, Point::MAX_COORDINATE, -Point::MAX_COORDINATE.next_up(), f64::MAX, ABSENT, NULL];
        for plane in [Plane::Xy, Plane::Xz, Plane::Yz] {
            for (x, y) in numbers.into_iter().flat_map(|x| numbers.map(|y| (x, y))) {
                for position in numbers.into_iter().chain([PAIR]).map(|z| Position::from_marked([x, y, z])) {
                    let parts = |place: Place| (place.point, place.height);
                    assert_eq!(plane.if_sound(position).map(parts), plane.checked(position).ok().map(parts));
                }
            }
        }
    }
}
