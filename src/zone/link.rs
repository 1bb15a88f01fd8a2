//! A link: a ladder, a door or a teleporter, by which a mover gets from one point to another without walking.

use serde::Serialize;

use super::{Definition, Place, Plane, Transform, WorldPoint};
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::input::{self, length};
use crate::position::Position;

/// No sum of costs overflows below this.
pub const MAX_COST: f64 = 1e15;

/// A link as its definition has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub from: Position,
    pub to: Position,
    pub one_way: bool,
    pub cost: Option<f64>,
    pub radius: f64,
}

/// A link in world coordinates.
#[derive(Clone, Copy, Debug)]
pub struct PlacedLink {
    pub ends: [Place; 2],
    pub one_way: bool,
    pub cost: f64,
    pub radius: f64,
}

/// A link, in world coordinates.
#[derive(Serialize, utoipa::ToSchema)]
pub struct LinkSummary {
    from: WorldPoint,
    to: WorldPoint,
    one_way: bool,
    cost: f64,
    radius: f64,
}

pub fn checked_cost(field: &str, cost: f64) -> Result<f64> {
    if cost > 0.0 && cost <= MAX_COST {
        return Ok(cost);
    }
    Err(Error::invalid(field, format!("{field} is {cost:?}; a cost is a number above 0, and at most 1e15")))
}

impl Link {
    /// `definition` is the one whose shape it is. Its transform moves the ends, and scales neither cost nor radius.
    pub(super) fn placed(&self, definition: &Definition) -> Result<PlacedLink> {
        if !definition.height.is_unbounded() {
            return Err(Error::invalid("height", "a link has no range of heights; give its ends three numbers each"));
        }
        let (plane, transform) = (definition.plane.unwrap_or_default(), &definition.transform);
        let place = |field: &str, end: Position| -> Result<Place> {
            let drawn = plane.checked(end).map_err(|error| error.within(field))?;
            let placed =
                if *transform == Transform::default() { drawn } else { transform.placement(plane).apply(drawn) };
            for value in [placed.point.x, placed.point.y, placed.height.unwrap_or(0.0)] {
                input::coordinate(value).map_err(|error| Error::invalid("transform", format!("transform: {error}")))?;
            }
            Ok(placed)
        };
        let ends @ [from, to] = [place("link.from", self.from)?, place("link.to", self.to)?];
        let distance =
            libm::hypot(from.point.distance(to.point), from.height.zip(to.height).map_or(0.0, |(a, b)| b - a));
        if distance == 0.0 {
            return Err(Error::invalid("link.to", "link.to is at link.from; a link needs two different ends"));
        }
        let cost = self.cost.map_or(Ok(distance), |cost| checked_cost("link.cost", cost))?;
        Ok(PlacedLink { ends, one_way: self.one_way, cost, radius: length("link.radius", self.radius)? })
    }
}

impl PlacedLink {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.ends.map(|end| end.point))
    }

    pub(super) fn summary(&self, plane: Plane) -> LinkSummary {
        let [from, to] = self.ends.map(|end| plane.to_world(end));
        LinkSummary { from, to, one_way: self.one_way, cost: self.cost, radius: self.radius }
    }
}
