//! Converts between the world's three axes and the two of a plane, in which all geometry is done.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::input::{Position, Spelling};

const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// The two axes that a zone is drawn in. The third is height. Games where y is up use `xz`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Plane {
    #[default]
    Xy,
    Xz,
    Yz,
}

/// A point in a plane's axes, with its height if that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub point: Point,
    pub height: Option<f64>,
}

/// A point in world axes: the two of the zone's plane, and the third when the height is known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct WorldPoint {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub y: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub z: Option<f64>,
}

/// A box in the two axes of the plane.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct WorldBounds {
    min: WorldPoint,
    max: WorldPoint,
}

impl Plane {
    /// Reorders `x`, `y`, `z` into the plane's first axis, its second, and height.
    #[inline]
    pub fn plane_order<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Xy => [x, y, z],
            Self::Xz => [x, z, y],
            Self::Yz => [y, z, x],
        }
    }

    /// The inverse of [`Self::plane_order`].
    #[inline]
    pub fn world_order<T>(self, [first, second, height]: [T; 3]) -> [T; 3] {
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
    pub fn resolve(self, position: &Position) -> Result<Place> {
        match self.parts(position) {
            [Some(first), Some(second), height] => Ok(Place { point: Point::new(first, second), height }),
            [first, ..] => Err(self.missing_axis(first.is_some())),
        }
    }

    /// Resolves each point of the list that a request calls `field`.
    pub fn resolve_all(self, field: impl fmt::Display, positions: &[Position]) -> Result<Vec<Place>> {
        // With no error to carry out of the loop, a place goes straight to the list.
        let mut are_sound = true;
        let place = |position| match self.parts(position) {
            [Some(first), Some(second), height] => Place { point: Point::new(first, second), height },
            _ => {
                are_sound = false;
                Place::default()
            }
        };
        let places = positions.iter().map(place).collect();
        for (index, position) in positions.iter().enumerate().take_while(|_| !are_sound) {
            self.resolve(position).map_err(|error| error.within(format_args!("{field}[{index}]")))?;
        }
        Ok(places)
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

    #[inline]
    pub fn to_world(self, place: Place) -> WorldPoint {
        let [x, y, z] = self.world_order([Some(place.point.x), Some(place.point.y), place.height]);
        WorldPoint { x, y, z }
    }

    pub fn to_world_bounds(self, bounds: Bounds) -> WorldBounds {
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
