//! The shapes that level editors draw.

use super::affine::Affine;
use crate::geometry::{Bounds, Point, Polygon, orient};
use crate::position::Position;
use crate::zone::{FillRule, ZoneShape, direction};

/// The sides of a full turn of any curve, as for a zone's `circle`.
const CURVE_SIDES: usize = 128;

pub const OUT_OF_RANGE: &str = "a coordinate is not a number, or is beyond 1e15";

#[derive(Clone, Debug)]
pub enum Figure {
    Polygon(Polygon),
    Paths(Vec<Vec<Point>>, FillRule),
    Circle { center: Point, radius: f64 },
}

impl Figure {
    pub fn ring(outer: Vec<Point>) -> Self {
        Self::Polygon(Polygon { outer, holes: Vec::new() })
    }

    pub fn rectangle(min: Point, max: Point) -> Self {
        Self::ring(corners(min, max).into())
    }

    pub fn circle(center: Point, radius: f64) -> Self {
        Self::Circle { center, radius }
    }

    /// The capsule that fits a box: a rectangle whose two short sides are half circles.
    pub fn capsule(min: Point, max: Point) -> Self {
        let (center, half) = ((min + max) * 0.5, Point::new((max.x - min.x).abs(), (max.y - min.y).abs()) * 0.5);
        let radius = half.x.min(half.y);
        let reach = half - Point::new(radius, radius);
        Self::rounded(corners(center - reach, center + reach), [180.0, 270.0, 0.0, 90.0], radius)
    }

    /// The ellipse that fits a box.
    pub fn ellipse(min: Point, max: Point) -> Self {
        let (center, radii) = ((min + max) * 0.5, (max - min) * 0.5);
        if radii.x == radii.y { Self::Circle { center, radius: radii.x.abs() } } else { Self::curve(center, radii) }
    }

    fn curve(center: Point, radii: Point) -> Self {
        let units = (0..CURVE_SIDES).map(|side| direction(360.0 * side as f64 / CURVE_SIDES as f64));
        Self::ring(units.map(|unit| center + Point::new(unit.x * radii.x, unit.y * radii.y)).collect())
    }

    /// All within `radius` of a parallelogram, which may be flat. `outward` is the angle, in degrees, that each of its
    /// sides faces, where side `k` ends at corner `k` and the corners run from x toward y.
    pub fn rounded(corners: [Point; 4], outward: [f64; 4], radius: f64) -> Self {
        let mut ring: Vec<Point> = Vec::new();
        for (k, corner) in corners.into_iter().enumerate() {
            let sweep = (outward[(k + 1) % 4] - outward[k]).rem_euclid(360.0);
            let sides = ((sweep / 360.0 * CURVE_SIDES as f64).round() as usize).max(1);
            let angles = (0..=sides).map(|side| outward[k] + sweep * side as f64 / sides as f64);
            ring.extend(angles.map(|angle| corner + direction(angle) * radius));
        }
        ring.dedup();
        Self::ring(ring)
    }

    /// The same figure in other coordinates.
    pub fn placed(self, map: &Affine) -> Self {
        match (&self, map.uniform_scale()) {
            (&Self::Circle { center, radius }, Some(scale)) => Self::circle(map.apply(center), radius * scale),
            // Adding zero turns -0 into 0.
            _ => self.map_points(|point| map.apply(point) + Point::default()),
        }
    }

    /// Moves every point. A circle becomes a polygon first.
    pub fn map_points(self, map: impl Fn(Point) -> Point) -> Self {
        let ring = |ring: Vec<Point>| ring.into_iter().map(&map).collect();
        match self.without_curves() {
            Self::Polygon(Polygon { outer, holes }) => {
                Self::Polygon(Polygon { outer: ring(outer), holes: holes.into_iter().map(ring).collect() })
            }
            Self::Paths(paths, fill) => Self::Paths(paths.into_iter().map(ring).collect(), fill),
            circle => circle,
        }
    }

    /// A circle as the polygon that its zone would have, and any other figure as it is.
    pub fn without_curves(self) -> Self {
        match self {
            Self::Circle { center, radius } => Self::curve(center, Point::new(radius, radius)),
            other => other,
        }
    }

    pub fn into_rings(self) -> Vec<Vec<Point>> {
        match self {
            Self::Polygon(Polygon { outer, holes }) => [outer].into_iter().chain(holes).collect(),
            Self::Paths(paths, _) => paths,
            circle => circle.without_curves().into_rings(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Circle { center, radius } => Bounds::around([*center]).grown(*radius),
            _ => Bounds::around(self.rings().flatten().copied()),
        }
    }

    /// By the winding number. A point on a ring may be taken either way.
    pub fn holds(&self, point: Point) -> bool {
        let crossing = |(from, to): (&Point, &Point)| match (from.y <= point.y, to.y <= point.y) {
            (true, false) => i32::from(orient(*from, *to, point).is_gt()),
            (false, true) => -i32::from(orient(*from, *to, point).is_lt()),
            _ => 0,
        };
        let winding: i32 =
            self.rings().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))).map(crossing).sum();
        match self {
            Self::Circle { center, radius } => center.distance(point) <= *radius,
            Self::Paths(_, FillRule::NonZero) => winding != 0,
            _ => winding % 2 != 0,
        }
    }

    /// The points that it lists.
    pub fn point_count(&self) -> usize {
        self.rings().map(Vec::len).sum()
    }

    /// Why the figure cannot be a zone, as far as a glance tells.
    pub fn fault(&self) -> Option<&'static str> {
        let in_range = |point: &Point| point.x.abs() <= Point::MAX_COORDINATE && point.y.abs() <= Point::MAX_COORDINATE;
        let (is_in_range, is_empty) = match self {
            Self::Circle { center, radius } => {
                (in_range(center) && radius.abs() <= Point::MAX_COORDINATE, *radius <= 0.0)
            }
            _ => (self.rings().flatten().all(in_range), self.rings().all(|ring| ring.len() < 3)),
        };
        if !is_in_range {
            return Some(OUT_OF_RANGE);
        }
        is_empty.then_some("it has no area")
    }

    fn rings(&self) -> impl Iterator<Item = &Vec<Point>> {
        let (first, rest) = match self {
            Self::Polygon(Polygon { outer, holes }) => (Some(outer), &holes[..]),
            Self::Paths(paths, _) => (None, &paths[..]),
            Self::Circle { .. } => (None, &[][..]),
        };
        first.into_iter().chain(rest)
    }
}

impl From<Figure> for ZoneShape {
    fn from(figure: Figure) -> Self {
        let position = |point: Point| Position::pair(point.x, point.y);
        let rings = |rings: Vec<Vec<Point>>| -> Vec<Vec<Position>> {
            rings.into_iter().map(|ring| ring.into_iter().map(position).collect()).collect()
        };
        match figure {
            Figure::Circle { center, radius } => Self::Circle { center: position(center), radius, segments: None },
            Figure::Paths(paths, fill) => Self::Paths { paths: rings(paths), fill },
            Figure::Polygon(Polygon { outer, holes }) => {
                Self::Polygon { outer: outer.into_iter().map(position).collect(), holes: rings(holes) }
            }
        }
    }
}

/// A box's corners, from `min`, running from x toward y.
pub fn corners(min: Point, max: Point) -> [Point; 4] {
    [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
}
