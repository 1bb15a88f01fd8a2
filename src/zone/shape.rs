//! The ways to give a zone's shape, and the rings that each stands for.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::transform::direction;
use super::{Composition, Link, Mesh, Place, Plane, Tiles};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Fill, Point};
use crate::input::Polygons;
use crate::limits::Limits;
use crate::position::Position;

const DEFAULT_SEGMENTS: usize = 128;
const SEGMENTS: std::ops::RangeInclusive<usize> = 3..=4096;

#[derive(Clone, Debug, PartialEq)]
pub enum ZoneShape {
    Polygon {
        outer: Vec<Position>,
        holes: Vec<Vec<Position>>,
    },
    Paths {
        paths: Vec<Vec<Position>>,
        fill: FillRule,
    },
    Geometry(Polygons),
    Wkt(String),
    Rect {
        min: Position,
        max: Position,
    },
    Circle {
        center: Position,
        radius: f64,
        segments: Option<usize>,
    },
    Tiles(Tiles),
    Mesh(Mesh),
    /// It has no rings of its own.
    Composed(Composition),
    /// Nor has this.
    Link(Link),
}

/// Which points several rings enclose: those that they wind around an odd number of times, or any number but zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum FillRule {
    #[default]
    EvenOdd,
    NonZero,
}

/// A shape's rings in its plane, each of at least three distinct points.
pub(super) struct Rings {
    /// Polygons, each with its outer ring first; or, with a fill rule, one group of paths.
    pub(super) groups: Vec<Vec<Vec<Place>>>,
    pub(super) fill: Option<Fill>,
}

impl Default for ZoneShape {
    fn default() -> Self {
        Self::Polygon { outer: Vec::new(), holes: Vec::new() }
    }
}

impl ZoneShape {
    /// Reads well-known text at once, where [`ZoneShape::Wkt`] keeps it until its zone is compiled.
    pub fn from_wkt(text: &str, limits: &Limits) -> Result<Self> {
        super::wkt::polygons(text, limits).map(Self::Geometry)
    }

    /// The field of a definition that gives this shape.
    pub(super) fn field(&self) -> &'static str {
        match self {
            Self::Polygon { .. } => "polygon",
            Self::Paths { .. } => "paths",
            Self::Geometry(_) => "geometry",
            Self::Wkt(_) => "wkt",
            Self::Rect { .. } => "rect",
            Self::Circle { .. } => "circle",
            Self::Tiles(_) => "tiles",
            Self::Mesh(_) => "mesh",
            Self::Composed(_) => "compose",
            Self::Link(_) => "link",
        }
    }

    /// Calls `warn` for whatever it has to mend or leave out.
    pub(super) fn rings(
        &self,
        plane: Plane,
        limits: &Limits,
        warn: &mut dyn FnMut(fmt::Arguments),
        budget: &mut Budget,
    ) -> Result<Rings> {
        let one = |rings| Rings { groups: vec![rings], fill: None };
        match self {
            Self::Polygon { outer, holes } => {
                let mut rings = vec![sound_ring(plane, "polygon", outer)?];
                for (index, hole) in holes.iter().enumerate().filter(|(_, hole)| !hole.is_empty()) {
                    rings.push(sound_ring(plane, format_args!("holes[{index}]"), hole)?);
                }
                Ok(one(rings))
            }
            Self::Paths { paths, fill } => {
                let mut rings = Vec::new();
                for (index, path) in paths.iter().enumerate() {
                    rings.extend(ring_if_sound(plane, format_args!("paths[{index}]"), path, warn)?);
                }
                let fill = if *fill == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero };
                Ok(Rings { groups: vec![rings], fill: Some(fill) })
            }
            Self::Geometry(polygons) => polygon_rings(plane, "geometry", polygons, warn),
            Self::Wkt(text) => polygon_rings(plane, "wkt", &super::wkt::polygons(text, limits)?, warn),
            Self::Rect { min, max } => Ok(one(vec![rect(plane, min, max, warn)?])),
            Self::Circle { center, radius, segments } => Ok(one(vec![circle(plane, center, *radius, *segments)?])),
            Self::Tiles(tiles) => {
                Ok(Rings { groups: vec![tiles.rings(plane, limits, budget)?], fill: Some(Fill::NonZero) })
            }
            // Its vertices stand for one ring, so that they are checked and placed as any others are.
            Self::Mesh(mesh) => Ok(one(vec![mesh.places(plane, limits)?])),
            Self::Composed(_) | Self::Link(_) => Ok(Rings { groups: Vec::new(), fill: None }),
        }
    }
}

/// Counts no further than three.
fn distinct_points(ring: &[Place]) -> usize {
    let mut points = ring.iter().map(|place| place.point);
    let Some(first) = points.next() else { return 0 };
    let Some(second) = points.find(|&point| point != first) else { return 1 };
    2 + usize::from(points.any(|point| point != first && point != second))
}

fn too_few_points(ring: &[Place]) -> Option<&'static str> {
    ["no points", "1 distinct point", "2 distinct points"].get(distinct_points(ring)).copied()
}

fn sound_ring(plane: Plane, field: impl fmt::Display, ring: &[Position]) -> Result<Vec<Place>> {
    let ring = plane.resolve_all(&field, ring)?;
    let Some(count) = too_few_points(&ring) else { return Ok(ring) };
    let is_upright = ring.windows(2).any(|pair| matches!(pair, [a, b] if a.height != b.height));
    let advice = if is_upright { format!(" in the {plane} plane, so check `plane`") } else { String::new() };
    let detail = format!("{field} has {count}; a ring needs at least 3{advice}");
    Err(Error::new(Code::InvalidGeometry, detail).at(field.to_string()))
}

/// Tools that trace sprites or simplify maps leave collapsed rings behind, which their users cannot easily remove.
fn ring_if_sound(
    plane: Plane,
    field: impl fmt::Display,
    ring: &[Position],
    warn: &mut dyn FnMut(fmt::Arguments),
) -> Result<Option<Vec<Place>>> {
    let ring = plane.resolve_all(&field, ring)?;
    match too_few_points(&ring) {
        None => return Ok(Some(ring)),
        Some(_) if ring.is_empty() => {}
        Some(count) => warn(format_args!("{field} has {count}, so it was left out")),
    }
    Ok(None)
}

fn polygon_rings(
    plane: Plane,
    field: &str,
    polygons: &Polygons,
    warn: &mut dyn FnMut(fmt::Arguments),
) -> Result<Rings> {
    let mut groups = Vec::new();
    for (part, polygon) in polygons.iter().enumerate() {
        let mut rings = Vec::new();
        for (index, ring) in polygon.iter().enumerate() {
            match ring_if_sound(plane, format_args!("{field}[{part}][{index}]"), ring, warn)? {
                Some(ring) => rings.push(ring),
                None if index == 0 => break,
                None => {}
            }
        }
        groups.extend((!rings.is_empty()).then_some(rings));
    }
    Ok(Rings { groups, fill: None })
}

fn rect(plane: Plane, min: &Position, max: &Position, warn: &mut dyn FnMut(fmt::Arguments)) -> Result<Vec<Place>> {
    let low = plane.resolve(min).map_err(|error| error.within("rect.min"))?;
    let high = plane.resolve(max).map_err(|error| error.within("rect.max"))?;
    if low.point.x > high.point.x || low.point.y > high.point.y {
        warn(format_args!("rect.min is beyond rect.max, so they were taken as opposite corners"));
    }
    if low.height.zip(high.height).is_some_and(|(low, high)| low != high) {
        warn(format_args!("a rect is level, at the height of its min; use `height` to give it a floor and a ceiling"));
    }
    let corners = [low.point, Point::new(high.point.x, low.point.y), high.point, Point::new(low.point.x, high.point.y)];
    Ok(corners.map(|point| Place { point, height: low.height.or(high.height) }).to_vec())
}

fn circle(plane: Plane, center: &Position, radius: f64, segments: Option<usize>) -> Result<Vec<Place>> {
    let center = plane.resolve(center).map_err(|error| error.within("circle.center"))?;
    let segments = segments.unwrap_or(DEFAULT_SEGMENTS);
    if !SEGMENTS.contains(&segments) {
        let detail = format!("circle.segments is {segments}; use {} to {}", SEGMENTS.start(), SEGMENTS.end());
        return Err(Error::invalid("circle.segments", detail));
    }
    if radius <= 0.0 {
        let code = if radius == 0.0 { Code::InvalidGeometry } else { Code::InvalidRequest };
        return Err(Error::new(code, format!("circle.radius is {radius}; it must be above 0")).at("circle.radius"));
    }
    let rim = (0..segments).map(|index| center.point + direction(360.0 * index as f64 / segments as f64) * radius);
    Ok(rim.map(|point| Place { point, ..center }).collect())
}
