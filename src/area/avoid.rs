//! What one call keeps out of, without any area being built for it.

use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, Error as _};

use super::handle::Area;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Disc, Region};
use crate::input::length;
use crate::position::Position;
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
    /// The zone with this id and the area's margin around it, as if it were excluded.
    Zone(String),
}

impl Avoid {
    /// The points within `radius` of `point`, at any height.
    pub fn disc(point: impl Into<Position>, radius: f64) -> Self {
        Self::Disc { point: point.into(), radius }
    }

    /// The zone with this id and the area's margin around it, as if it were excluded.
    pub fn zone(id: impl Into<String>) -> Self {
        Self::Zone(id.into())
    }
}

/// Something to keep out of: a disc, with `point` and `radius`, or a `zone`.
#[derive(serde::Deserialize, utoipa::ToSchema)]
#[schema(as = Avoid)]
#[serde(expecting = "an object with point and radius, or with zone, in the body of a POST")]
pub struct AvoidEntry {
    #[schema(nullable = false)]
    point: Option<Position>,
    /// `margin` is not added to it.
    #[schema(minimum = 0, nullable = false)]
    radius: Option<f64>,
    /// The id of a zone, which counts as in `exclude`.
    #[schema(nullable = false)]
    zone: Option<String>,
}

impl<'de> Deserialize<'de> for Avoid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let AvoidEntry { point, radius, zone } = AvoidEntry::deserialize(deserializer)?;
        match (point, radius, zone) {
            (Some(point), Some(radius), None) => Ok(Self::Disc { point, radius }),
            (None, None, Some(id)) => Ok(Self::Zone(id)),
            (Some(_), None, None) => Err(D::Error::missing_field("radius")),
            (None, Some(_), None) => Err(D::Error::missing_field("point")),
            (None, None, None) => Err(D::Error::custom("give point and radius, or zone")),
            (_, _, Some(_)) => Err(D::Error::custom("give point and radius, or zone, but not both")),
        }
    }
}

/// What a list of [`Avoid`] stands for in the plane.
#[derive(Default)]
pub struct Obstacles {
    pub discs: Vec<Disc>,
    /// Each once, in the order of their zones' ids.
    pub regions: Vec<Arc<Region>>,
}

impl Area {
    pub(crate) fn obstacles(&self, avoid: &[Avoid], budget: &mut Budget) -> Result<Obstacles> {
        let mut obstacles = Obstacles::default();
        let Some(world) = self.world() else { return Ok(obstacles) };
        world.limits().avoid.check(avoid.len()).map_err(|error| error.at("avoid"))?;
        budget.spend(4 * avoid.len())?;
        let mut ids = Vec::new();
        for (index, entry) in avoid.iter().enumerate() {
            let checked = match entry {
                Avoid::Disc { point, radius } => {
                    disc_in(self.plane(), "point", *point, *radius).map(|disc| obstacles.discs.push(disc))
                }
                Avoid::Zone(id) => world.existing(id).map(|_| ids.push(id)).map_err(|error| error.at("zone")),
            };
            checked.map_err(|error| error.within(format_args!("avoid[{index}]")))?;
        }
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            obstacles.regions.extend(self.region_of(id, budget)?);
        }
        Ok(obstacles)
    }
}

/// A disc in the plane. `field` is what the caller calls its center.
pub fn disc_in(plane: Plane, field: &str, center: Position, radius: f64) -> Result<Disc> {
    let center = plane.checked(center).map_err(|error| error.within(field))?.point;
    Ok(Disc { center, radius: length("radius", radius)? })
}
