//! A shape as JSON gives it.

use serde::Deserialize;

use super::OverlapShape;
use crate::input::Ring;
use crate::position::Position;

/// Exactly one of `circle`, `sector`, `segment`, `rect` and `polygon`. Curves are true curves, and touching counts.
#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = OverlapShape)]
pub struct ShapeFields {
    circle: Option<OverlapCircle>,
    sector: Option<OverlapSector>,
    segment: Option<OverlapSegment>,
    rect: Option<OverlapRect>,
    polygon: Option<Ring>,
    height: Option<OverlapHeight>,
}

/// All that is within `radius` of `center`.
#[derive(Deserialize, utoipa::ToSchema)]
struct OverlapCircle {
    center: Position,
    #[schema(minimum = 0)]
    radius: f64,
}

/// A slice of a circle. Its straight sides have to be rounded, so to make sure that touching counts, they are widened
/// by under 1e-14 of `radius` plus the centre's largest coordinate.
#[derive(Deserialize, utoipa::ToSchema)]
struct OverlapSector {
    center: Position,
    #[schema(minimum = 0)]
    radius: f64,
    /// Where its middle points, in degrees: from x toward y, from z toward x, or from y toward z.
    direction: f64,
    /// The whole opening, in degrees.
    #[schema(minimum = 0, maximum = 360)]
    angle: f64,
}

/// All that is within `radius` of the straight line between two points.
#[derive(Deserialize, utoipa::ToSchema)]
struct OverlapSegment {
    from: Position,
    to: Position,
    /// The default is 0.
    #[schema(minimum = 0)]
    radius: Option<f64>,
}

/// A rectangle along the plane's axes.
#[derive(Deserialize, utoipa::ToSchema)]
struct OverlapRect {
    min: Position,
    max: Position,
}

/// Leaves out the zones whose own `height` does not reach this range. Both ends are inclusive, and either may be absent.
#[derive(Default, Deserialize, utoipa::ToSchema)]
struct OverlapHeight {
    min: Option<f64>,
    max: Option<f64>,
}

impl TryFrom<ShapeFields> for OverlapShape {
    type Error = String;

    fn try_from(fields: ShapeFields) -> Result<Self, String> {
        let ShapeFields { circle, sector, segment, rect, polygon, height } = fields;
        let kinds = [
            ("circle", circle.is_some()),
            ("sector", sector.is_some()),
            ("segment", segment.is_some()),
            ("rect", rect.is_some()),
            ("polygon", polygon.is_some()),
        ];
        let mut given = kinds.into_iter().filter_map(|(kind, is_given)| is_given.then_some(kind));
        if let (Some(first), Some(second)) = (given.next(), given.next()) {
            return Err(format!("this entry has both {first} and {second}; give each shape an entry of its own"));
        }
        let shape = if let Some(OverlapCircle { center, radius }) = circle {
            Self::circle(center, radius)
        } else if let Some(OverlapSector { center, radius, direction, angle }) = sector {
            Self::sector(center, radius, direction, angle)
        } else if let Some(OverlapSegment { from, to, radius }) = segment {
            Self::segment(from, to, radius.unwrap_or(0.0))
        } else if let Some(OverlapRect { min, max }) = rect {
            Self::rect(min, max)
        } else if let Some(Ring(points)) = polygon {
            Self::polygon(points)
        } else {
            return Err("a shape needs one of circle, sector, segment, rect and polygon".to_owned());
        };
        let OverlapHeight { min, max } = height.unwrap_or_default();
        Ok(shape.height(min, max))
    }
}
