//! The figure of each kind of node and resource, in its own coordinates.

use super::properties::BuiltIn;
use super::syntax;
use crate::geometry::{Point, Polygon};
use crate::import::figure::{Figure, corners};
use crate::import::references::{Reason, excerpt};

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
                Ok(Figure::Paths(properties.parsed("outlines", "a list of outlines", outlines)?.unwrap_or_default()))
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
    Ok(Figure::Polygons(vec![Polygon { outer, holes: vec![points] }]))
}

/// The `polygons` property: faces that each list indices into `vertices`.
fn faces(properties: &BuiltIn, vertices: &[Point]) -> Result<Option<Figure>, Reason> {
    let face = |indices| syntax::items(indices).map(|index| vertices.get(index.parse::<usize>().ok()?).copied());
    let mut faces = Vec::new();
    for indices in syntax::items(properties.get("polygons").unwrap_or_default()) {
        let outer: Vec<Point> =
            face(indices).collect::<Option<_>>().ok_or("its polygons name a vertex that it does not have")?;
        if outer.len() >= 3 {
            faces.push(Polygon { outer, holes: Vec::new() });
        }
    }
    Ok((!faces.is_empty()).then_some(Figure::Polygons(faces)))
}
