//! What a mover answers.

use crate::position::Position;
use crate::zone::ZoneId;

/// The answer of [`Area::nearest`](crate::Area::nearest).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The given point if it is allowed, or else the closest that is.
    pub point: Position,
    /// From the given point to the area: 0 inside it.
    pub distance: f64,
    /// Whether the given point is in the area.
    pub inside: bool,
    /// From the given point to the area's boundary, from either side, in the plane.
    pub boundary_distance: f64,
}

/// The answer of [`Area::raycast`](crate::Area::raycast).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Raycast {
    /// Whether the boundary stopped the step. Sliding along the boundary is no hit.
    pub hit: bool,
    /// Where the step ends.
    pub point: Position,
    /// With a hit, the boundary's unit normal there, pointing inward.
    pub normal: Option<Position>,
    /// How much of the step was taken, from 0 to 1.
    pub fraction: f64,
    /// How far the start was moved to reach the area, if that is more than the mover's `snap`.
    pub start_moved: Option<f64>,
}

/// The answer of [`Area::path`](crate::Area::path) and [`Area::wander`](crate::Area::wander).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// False if the goal cannot be reached. There are then no points, unless the mover takes partial paths.
    pub found: bool,
    /// The start, each bend or change of slope, and the end.
    pub points: Vec<Position>,
    /// Measured in the plane, links included.
    pub length: f64,
    /// Of its links, and of the rest of its length by the area's costs.
    pub cost: f64,
    /// In order.
    pub links: Vec<TakenLink>,
    /// How far the start was moved to reach the area, if that is more than the mover's `snap`.
    pub start_moved: Option<f64>,
    /// How far the goal was moved to reach the area, if that is more than the mover's `snap`.
    pub goal_moved: Option<f64>,
}

/// A link that a [`Path`] takes.
#[derive(Clone, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct TakenLink {
    /// The link's.
    pub id: ZoneId,
    /// It leads from `points[at]` to the next point.
    pub at: usize,
}
