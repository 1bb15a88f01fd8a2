//! What one call keeps out of, without any area being built for it.

use crate::error::Result;
use crate::geometry::Disc;
use crate::input::{Position, length};
use crate::zone::Plane;

/// Something for one call to keep out of, such as a player. No area is rebuilt for it, so it may change every tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Avoid {
    /// The points within `radius` of `point`, at any height.
    Disc {
        /// The center.
        point: Position,
        /// How far to keep from it.
        radius: f64,
    },
}

impl Avoid {
    /// The points within `radius` of `point`, at any height.
    pub fn disc(point: impl Into<Position>, radius: f64) -> Self {
        Self::Disc { point: point.into(), radius }
    }
}

/// A disc in the plane. `field` is what the caller calls its center.
pub fn disc_in(plane: Plane, field: &str, center: Position, radius: f64) -> Result<Disc> {
    let center = plane.checked(center).map_err(|error| error.within(field))?.point;
    Ok(Disc { center, radius: length("radius", radius)? })
}
