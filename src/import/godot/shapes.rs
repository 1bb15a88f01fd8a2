//! The figure of each kind of node and resource, in its own coordinates.

use std::collections::BTreeMap;

use super::properties::BuiltIn;
use super::syntax;
use crate::geometry::{Point, Polygon};
use crate::import::figure::{Figure, corners};
use crate::import::refusal::{Reason, excerpt};
use crate::zone::FillRule;

/// A collision shape or a navigation polygon.
pub fn of_resource(class: &str, properties: &BuiltIn) -> Result<Figure, Reason> {
    match class {
        "RectangleShape2D" => {
            // Godot 4 writes the size, Godot 3 half of it, and neither writes the default.
            let half = properties.point("size")?.map(|size| size * 0.5).or(properties.point("extents")?);
            let half = half.unwrap_or(Point::new(10.0, 10.0));
            Ok(Figure::rectangle(half * -1.0, half))
        }
        "CircleShape2D" => {
            Ok(Figure::Circle { center: Point::default(), radius: properties.number("radius")?.unwrap_or(10.0) })
        }
        // Agents walk on the baked polygons, which leave out obstacles and the agent's radius.
        "NavigationPolygon" => match faces(properties, &properties.points("vertices")?)? {
            Some(baked) => Ok(baked),
            None => {
                let outlines = |value: &str| syntax::items(value).map(syntax::points).collect();
                let outlines = properties.parsed("outlines", "a list of outlines", outlines)?;
                Ok(Figure::Paths(outlines.unwrap_or_default(), FillRule::EvenOdd))
            }
        },
        _ => Err(format!("a {} is not imported; use a rectangle, a circle or a CollisionPolygon2D", excerpt(class))),
    }
}

/// What a `Polygon2D` draws.
pub fn of_polygon(properties: &BuiltIn) -> Result<Figure, Reason> {
    let offset = properties.point("offset")?.unwrap_or_default();
    let mut points: Vec<Point> = properties.points("polygon")?.into_iter().map(|point| point + offset).collect();
    let inverted = properties.is_true("invert_enabled") || properties.is_true("invert_enable");
    if !inverted && let Some(faces) = faces(properties, &points)? {
        return Ok(faces);
    }
    let internal = properties.number("internal_vertex_count")?.unwrap_or_default() as usize;
    points.truncate(points.len().saturating_sub(internal));
    if !inverted || points.len() < 3 {
        return Ok(Figure::ring(points));
    }
    let border = properties.number("invert_border")?.unwrap_or(100.0);
    let extreme = |pick: fn(f64, f64) -> f64| {
        points.iter().fold(points[0], |most, point| Point::new(pick(most.x, point.x), pick(most.y, point.y)))
    };
    let border = Point::new(border, border);
    let outer = corners(extreme(f64::min) - border, extreme(f64::max) + border).into();
    Ok(Figure::Polygon(Polygon { outer, holes: vec![points] }))
}

/// The union of the `polygons` property: faces that each list indices into `vertices`.
///
/// Sides that two faces share cancel out here. Left in, they would be reported as a fault that had to be repaired.
fn faces(properties: &BuiltIn, vertices: &[Point]) -> Result<Option<Figure>, Reason> {
    let index = |text: &str| text.parse().ok().filter(|&index| index < vertices.len());
    let mut sides = Sides::new();
    for face in syntax::items(properties.get("polygons").unwrap_or_default()) {
        let face: Vec<usize> =
            syntax::items(face).map(index).collect::<Option<_>>().ok_or("its polygons name a vertex that it lacks")?;
        let around = || face.iter().copied().zip(face.iter().copied().cycle().skip(1));
        let from_first = |corner: usize| vertices[corner] - vertices[face[0]];
        let is_clockwise = around().map(|(a, b)| from_first(a).cross(from_first(b))).sum::<f64>() < 0.0;
        for (a, b) in around().map(|(a, b)| if is_clockwise { (b, a) } else { (a, b) }) {
            if !take(&mut sides, (b, a)) {
                *sides.entry((a, b)).or_default() += 1;
            }
        }
    }
    // As many sides leave each vertex as reach it, so every walk ends where it began.
    let mut rings = Vec::new();
    while let Some(&(start, mut at)) = sides.keys().next() {
        take(&mut sides, (start, at));
        let mut ring = vec![vertices[start]];
        while let Some((&side, _)) = sides.range((at, 0)..(at + 1, 0)).next().filter(|_| at != start) {
            take(&mut sides, side);
            ring.push(vertices[at]);
            at = side.1;
        }
        rings.extend((ring.len() >= 3).then_some(ring));
    }
    Ok((!rings.is_empty()).then_some(Figure::Paths(rings, FillRule::NonZero)))
}

/// How many times each side, from one vertex to another, occurs.
type Sides = BTreeMap<(usize, usize), usize>;

fn take(sides: &mut Sides, side: (usize, usize)) -> bool {
    let count = sides.remove(&side);
    sides.extend(count.filter(|&count| count > 1).map(|count| (side, count - 1)));
    count.is_some()
}
