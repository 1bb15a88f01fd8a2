//! The shapes that a world can be asked about, as a caller gives them, and how each is checked.

mod json;

pub use self::json::ShapeFields;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Headroom, Point, QueryShape};
use crate::input::{self, length};
use crate::position::Position;
use crate::zone::{HeightRange, Plane, direction};

/// A shape for [`World::overlap`](crate::World::overlap): a blast, a cone, a beam.
///
/// Its boundary is part of it, and its curves are true curves. The heights of its points play no part: see
/// [`Self::height`]. Its numbers are checked when it is used.
///
/// ```
/// use zonekeeper::OverlapShape;
///
/// let breath = OverlapShape::sector([4, 2], 10.0, 90.0, 60.0).height(Some(0.0), Some(3.0));
/// ```
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "json::ShapeFields")]
pub struct OverlapShape {
    kind: Kind,
    height: HeightRange,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Circle { center: Position, radius: f64 },
    Sector { center: Position, radius: f64, direction: f64, angle: f64 },
    Segment { from: Position, to: Position, radius: f64 },
    Rect { min: Position, max: Position },
    Polygon(Vec<Position>),
}

impl OverlapShape {
    /// All that is within `radius` of `center`.
    pub fn circle(center: impl Into<Position>, radius: f64) -> Self {
        Self::of(Kind::Circle { center: center.into(), radius })
    }

    /// A slice of a circle, whose whole opening is `angle`: from 0 to 360 degrees.
    ///
    /// `direction` is in degrees from x toward y, from z toward x, or from y toward z, as the world's plane has it.
    pub fn sector(center: impl Into<Position>, radius: f64, direction: f64, angle: f64) -> Self {
        Self::of(Kind::Sector { center: center.into(), radius, direction, angle })
    }

    /// All that is within `radius`, which may be 0, of the straight line between two points.
    pub fn segment(from: impl Into<Position>, to: impl Into<Position>, radius: f64) -> Self {
        Self::of(Kind::Segment { from: from.into(), to: to.into(), radius })
    }

    /// The rectangle along the plane's axes that has these opposite corners.
    pub fn rect(min: impl Into<Position>, max: impl Into<Position>) -> Self {
        Self::of(Kind::Rect { min: min.into(), max: max.into() })
    }

    /// A ring of at least three distinct points, and all that it winds around. It may cross itself.
    pub fn polygon(ring: impl IntoIterator<Item = impl Into<Position>>) -> Self {
        Self::of(Kind::Polygon(ring.into_iter().map(Into::into).collect()))
    }

    /// Leaves out the zones whose own `height` does not reach between `min` and `max`. `None` leaves that end open.
    #[must_use]
    pub fn height(self, min: Option<f64>, max: Option<f64>) -> Self {
        Self { height: HeightRange { min, max }, ..self }
    }

    fn of(kind: Kind) -> Self {
        Self { kind, height: HeightRange::default() }
    }

    /// Whether the shape's heights and `other` have any in common.
    #[inline]
    pub(super) fn reaches(&self, other: HeightRange) -> bool {
        self.height.meets(other)
    }

    /// The lowest ground and the highest from which a relative `headroom` reaches the shape's heights.
    pub(super) fn grounds_reached(&self, headroom: Headroom) -> [f64; 2] {
        let own = self.height.headroom(false);
        [own.min - headroom.max, own.max - headroom.min]
    }

    /// Checks the shape, and reads it in `plane`. A world with no zones has none yet, so any that fits will do.
    pub(super) fn resolve(&self, plane: Option<Plane>, budget: &mut Budget) -> Result<QueryShape> {
        let fitting = || [Plane::Xz, Plane::Yz].into_iter().find(|&plane| self.in_plane(plane, budget).is_ok());
        self.in_plane(plane.or_else(fitting).unwrap_or_default(), budget)
    }

    fn in_plane(&self, plane: Plane, budget: &mut Budget) -> Result<QueryShape> {
        self.check_height()?;
        let point = |field: &str, position: Position| -> Result<Point> {
            Ok(plane.checked(position).map_err(|error| error.within(field))?.point)
        };
        Ok(match self.kind {
            Kind::Circle { center, radius } => {
                QueryShape::circle(point("circle.center", center)?, length("circle.radius", radius)?)
            }
            Kind::Sector { center, radius, direction, angle } => {
                sector(plane, point("sector.center", center)?, length("sector.radius", radius)?, direction, angle)?
            }
            Kind::Segment { from, to, radius } => {
                let ends = [point("segment.from", from)?, point("segment.to", to)?];
                QueryShape::capsule(ends, length("segment.radius", radius)?)
            }
            Kind::Rect { min, max } => QueryShape::rect([point("rect.min", min)?, point("rect.max", max)?]),
            Kind::Polygon(ref ring) => polygon(plane, ring, budget)?,
        })
    }

    fn check_height(&self) -> Result<()> {
        let HeightRange { min, max } = self.height;
        for (field, end) in [("height.min", min), ("height.max", max)] {
            input::coordinate(end.unwrap_or(0.0)).map_err(|error| error.at(field))?;
        }
        match min.zip(max) {
            Some((min, max)) if min > max => {
                Err(Error::invalid("height", format!("height.min is {min}, which is above height.max, {max}")))
            }
            _ => Ok(()),
        }
    }
}

fn sector(plane: Plane, center: Point, radius: f64, degrees: f64, angle: f64) -> Result<QueryShape> {
    if !degrees.is_finite() {
        return Err(Error::invalid("sector.direction", format!("sector.direction is {degrees}; give it in degrees")));
    }
    if !(0.0..=360.0).contains(&angle) {
        let detail = format!("sector.angle is {angle:?}; it is the whole opening, from 0 to 360 degrees");
        return Err(Error::invalid("sector.angle", detail));
    }
    if angle == 360.0 {
        return Ok(QueryShape::circle(center, radius));
    }
    // From z toward x is from the plane's second axis toward its first.
    let Point { x: cos, y: sin } = direction(degrees);
    let heading = if plane == Plane::Xz { Point::new(sin, cos) } else { Point::new(cos, sin) };
    Ok(QueryShape::sector(center, radius, heading, direction(angle / 2.0)))
}

fn polygon(plane: Plane, ring: &[Position], budget: &mut Budget) -> Result<QueryShape> {
    budget.spend(ring.len())?;
    let mut points = Vec::with_capacity(ring.len());
    for (index, &position) in ring.iter().enumerate() {
        points.push(plane.checked(position).map_err(|error| error.within(format_args!("polygon[{index}]")))?.point);
    }
    let second = points.iter().find(|&&point| point != points[0]);
    if !second.is_some_and(|second| points.iter().any(|point| point != second && *point != points[0])) {
        let detail = format!("polygon has fewer than 3 distinct points in the {plane} plane; for a line, use segment");
        return Err(Error::new(Code::InvalidGeometry, detail).at("polygon"));
    }
    Ok(QueryShape::polygon(points, budget)?)
}
