//! What one call keeps out of, without any area being built for it.

use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, Error as _};

use super::handle::{Area, refuse_link};
use super::part::Part;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Ball, Disc, Region};
use crate::input::length;
use crate::position::Position;
use crate::zone::{Place, Plane};

/// Something for one call to keep out of, such as a player. No area is rebuilt for it, so it may change every tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Avoid {
    /// The points within `radius` of `point`: at any height, unless it has one and the area has floors.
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
    /// The points within `radius` of `point`: at any height, unless it has one and the area has floors.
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

/// What a list of [`Avoid`] stands for.
#[derive(Default)]
pub struct Obstacles {
    pub(crate) balls: Vec<Ball>,
    /// Each once, in the order of their ids, and with its region built.
    pub zones: Vec<Part>,
}

impl Obstacles {
    /// The balls as a flat zone has them.
    pub(crate) fn discs(&self) -> Vec<Disc> {
        self.balls.iter().map(Ball::disc).collect()
    }

    pub fn regions(&self) -> impl Iterator<Item = &Arc<Region>> {
        self.zones.iter().filter_map(Part::built_region)
    }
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
                    ball_in(self.plane(), "point", *point, *radius).map(|ball| obstacles.balls.push(ball))
                }
                Avoid::Zone(id) => world
                    .existing(id)
                    .and_then(|zone| refuse_link(zone))
                    .map(|()| ids.push(id))
                    .map_err(|error| error.at("zone")),
            };
            checked.map_err(|error| error.within(format_args!("avoid[{index}]")))?;
        }
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            obstacles.zones.extend(self.part_of(id, budget)?);
        }
        Ok(obstacles)
    }
}

/// `field` is what the caller calls its center.
pub(crate) fn ball_in(plane: Plane, field: &str, center: Position, radius: f64) -> Result<Ball> {
    let Place { point, height } = plane.checked(center).map_err(|error| error.within(field))?;
    Ok(Ball { center: point, height, radius: length("radius", radius)? })
}
