//! The shape of each kind of node and resource, in its own coordinates. Godot does not save a default value.

use super::properties::BuiltIn;
use super::resource::Resource;
use super::syntax;
use crate::error::Result;
use crate::geometry::{Bounds, Point, Polygon};
use crate::import::collector::Collector;
use crate::import::figure::{Figure, corners};
use crate::import::merge::{self, Union, counter_clockwise};
use crate::import::refusal::{Reason, excerpt};
use crate::import::space::Affine3;
use crate::import::volume::Volume;
use crate::zone::FillRule;

/// A collision shape, a navigation polygon or a navigation mesh.
pub fn of_resource(
    class: &str,
    properties: &BuiltIn,
    is_godot_3: bool,
    out: &mut Collector,
) -> Result<Result<Resource, Reason>> {
    Ok(match class {
        "NavigationPolygon" => of_navigation_polygon(properties, is_godot_3, out)?.map(Resource::Flat),
        "NavigationMesh" => properties.vectors("vertices").and_then(|it| faces(properties, &it)).map(Resource::Mesh),
        _ if class.ends_with("2D") => of_shape_2d(class, properties, is_godot_3),
        _ => {
            out.hold(properties.get("map_data").map_or(0, str::len) * 72)?;
            of_shape_3d(class, properties).map(Resource::Volume)
        }
    })
}

fn of_shape_2d(class: &str, properties: &BuiltIn, is_godot_3: bool) -> Result<Resource, Reason> {
    let radius = properties.number("radius")?.unwrap_or(10.0);
    Ok(match class {
        "RectangleShape2D" => {
            // Godot 4 writes the size, and Godot 3 half of it.
            let half = properties.point("size")?.map(|size| size * 0.5).or(properties.point("extents")?);
            let half = half.unwrap_or(Point::new(10.0, 10.0));
            Resource::Flat(Figure::rectangle(half * -1.0, half))
        }
        "CircleShape2D" => Resource::Flat(Figure::circle(Point::default(), radius)),
        "CapsuleShape2D" => {
            // In Godot 3 the height leaves out the two round ends.
            let height = properties.number("height")?;
            let height = if is_godot_3 { height.unwrap_or(20.0) + 2.0 * radius } else { height.unwrap_or(30.0) };
            let half = Point::new(radius, radius.max(height / 2.0));
            Resource::FlatGivingWay(Figure::capsule(half * -1.0, half))
        }
        "ConvexPolygonShape2D" => Resource::FlatGivingWay(Figure::ring(properties.points("points")?)),
        "ConcavePolygonShape2D" => Resource::Segments(properties.points("segments")?),
        "SegmentShape2D" => Resource::Segments(vec![
            properties.point("a")?.unwrap_or_default(),
            properties.point("b")?.unwrap_or(Point::new(0.0, 10.0)),
        ]),
        "WorldBoundaryShape2D" | "LineShape2D" => Resource::HalfPlane {
            normal: properties.point("normal")?.unwrap_or(Point::new(0.0, -1.0)),
            distance: properties.number("distance")?.or(properties.number("d")?).unwrap_or_default(),
        },
        _ => {
            let advice = "use a rectangle, a circle, a capsule or a CollisionPolygon2D";
            return Err(format!("a {} is not imported; {advice}", excerpt(class)));
        }
    })
}

/// The classes of Godot 3 have no `3D` in their names, and other defaults.
fn of_shape_3d(class: &str, properties: &BuiltIn) -> Result<Volume, Reason> {
    let (radius, height) = (properties.number("radius"), properties.number("height"));
    Ok(match class {
        "BoxShape3D" => Volume::cuboid(properties.vector("size")?.unwrap_or([1.0; 3])),
        "BoxShape" => Volume::cuboid(properties.vector("extents")?.unwrap_or([1.0; 3]).map(|half| half * 2.0)),
        "SphereShape3D" => Volume::sphere(radius?.unwrap_or(0.5)),
        "SphereShape" => Volume::sphere(radius?.unwrap_or(1.0)),
        "CapsuleShape3D" => {
            let radius = radius?.unwrap_or(0.5);
            Volume::capsule(1, height?.unwrap_or(2.0) - 2.0 * radius, radius)
        }
        // It lies along z, and its height leaves out the round ends.
        "CapsuleShape" => Volume::capsule(2, height?.unwrap_or(1.0), radius?.unwrap_or(1.0)),
        "CylinderShape3D" => Volume::Cylinder { radius: radius?.unwrap_or(0.5), height: height?.unwrap_or(2.0) },
        "CylinderShape" => Volume::Cylinder { radius: radius?.unwrap_or(1.0), height: height?.unwrap_or(2.0) },
        "ConvexPolygonShape3D" | "ConvexPolygonShape" => Volume::Hull(properties.vectors("points")?),
        "ConcavePolygonShape3D" | "ConcavePolygonShape" => Volume::Concave(properties.vectors("data")?.into()),
        "HeightMapShape3D" | "HeightMapShape" => of_height_map(properties)?,
        _ => {
            let advice =
                "use a box, a sphere, a capsule, a cylinder, a convex or a concave shape, or bake a navigation mesh";
            return Err(format!("a {} is not imported; {advice}", excerpt(class)));
        }
    })
}

/// Its vertices are a unit apart, around its origin. Each cell is split from its corner of greater x to that of greater z.
fn of_height_map(properties: &BuiltIn) -> Result<Volume, Reason> {
    let numbers = |value: &str| syntax::items(value).map(syntax::number).collect();
    let heights: Vec<f64> = properties.parsed("map_data", "a list of numbers", numbers)?.unwrap_or(vec![0.0; 4]);
    let [width, depth] =
        [properties.number("map_width")?, properties.number("map_depth")?].map(|it| it.unwrap_or(2.0) as usize);
    if width < 2 || depth < 2 || width.checked_mul(depth) != Some(heights.len()) {
        return Err(format!("its map_data has {} heights, for {width} by {depth} vertices", heights.len()));
    }
    let centred = |index: usize, count: usize| index as f64 - (count - 1) as f64 / 2.0;
    let vertex = |at: usize| [centred(at % width, width), heights[at], centred(at / width, depth)];
    let cells = (0..heights.len() - width).filter(|at| at % width != width - 1);
    let triangles =
        cells.flat_map(|at| [[0, 1, width], [1, width + 1, width]].map(|it| it.map(|step| vertex(at + step))));
    // A height that is not a number makes a hole.
    Ok(Volume::Concave(triangles.filter(|corners| !corners.iter().any(|it| it[1].is_nan())).flatten().collect()))
}

/// The shape of a CSG node, and its place in the node. `None` for one that only combines others.
pub fn of_csg(class: &str, properties: &BuiltIn) -> Result<Option<(Volume, Affine3)>, Reason> {
    let number = |key, default| properties.number(key).map(|value| value.unwrap_or(default));
    // The classes of Godot 3 have other defaults.
    let radius = number("radius", if class.ends_with("3D") { 0.5 } else { 1.0 })?;
    let volume = match class {
        "CSGCombiner3D" | "CSGCombiner" => return Ok(None),
        "CSGBox3D" => Volume::cuboid(properties.vector("size")?.unwrap_or([1.0; 3])),
        "CSGBox" => Volume::cuboid([number("width", 2.0)?, number("height", 2.0)?, number("depth", 2.0)?]),
        "CSGSphere3D" | "CSGSphere" => Volume::sphere(radius),
        "CSGCylinder3D" if !properties.is_true("cone") => Volume::Cylinder { radius, height: number("height", 2.0)? },
        "CSGCylinder" if !properties.is_true("cone") => Volume::Cylinder { radius, height: number("height", 1.0)? },
        // It reaches from its polygon toward -z.
        "CSGPolygon3D" | "CSGPolygon" if matches!(properties.get("mode"), None | Some("0")) => {
            let square = corners(Point::default(), Point::new(1.0, 1.0)).into();
            let ring = if properties.get("polygon").is_some() { properties.points("polygon")? } else { square };
            let depth = number("depth", 1.0)?;
            return Ok(Some((Volume::Prism { ring, depth }, Affine3::shift([0.0, 0.0, -depth / 2.0]))));
        }
        _ => return Err(format!("the collision of this {} is not imported", excerpt(class))),
    };
    Ok(Some((volume, Affine3::IDENTITY)))
}

/// What a navigation obstacle takes out of a mesh: its `ring` if it has one, or else its circle.
pub fn of_obstacle(properties: &BuiltIn, ring: Result<Vec<Point>, Reason>) -> Result<Figure, Reason> {
    let (ring, radius) = (ring?, properties.number("radius")?.unwrap_or_default());
    Ok(if ring.len() >= 3 { Figure::ring(ring) } else { Figure::circle(Point::default(), radius) })
}

/// A `CollisionPolygon3D`.
pub fn of_extruded_polygon(properties: &BuiltIn) -> Result<Volume, Reason> {
    Ok(Volume::Prism { ring: properties.points("polygon")?, depth: properties.number("depth")?.unwrap_or(1.0) })
}

/// Agents walk on the baked polygons, which leave out obstacles and the agent's radius. Without those, its outlines.
fn of_navigation_polygon(
    properties: &BuiltIn,
    is_godot_3: bool,
    out: &mut Collector,
) -> Result<Result<Figure, Reason>> {
    match properties.points("vertices").and_then(|vertices| faces(properties, &vertices)) {
        Ok(faces) if faces.is_empty() => {}
        Ok(faces) => return union_of_faces(faces, out).map(Ok),
        Err(reason) => return Ok(Err(reason)),
    }
    let outlines = |value: &str| syntax::items(value).map(syntax::points).collect();
    let outlines: Vec<Vec<Point>> = match properties.parsed("outlines", "a list of outlines", outlines) {
        Ok(outlines) => outlines.unwrap_or_default(),
        Err(reason) => return Ok(Err(reason)),
    };
    // In Godot 3 an outline inside another is a hole. Godot 4 unites them.
    Ok(Ok(if is_godot_3 || outlines.len() == 1 {
        Figure::Paths(outlines, FillRule::EvenOdd)
    } else {
        Figure::Paths(merge::union(outlines.into_iter().map(Figure::ring), out)?, FillRule::NonZero)
    }))
}

/// What a `Polygon2D` draws.
pub fn of_polygon(properties: &BuiltIn, out: &mut Collector) -> Result<Result<Figure, Reason>> {
    let is_inverted = properties.is_true("invert_enabled") || properties.is_true("invert_enable");
    let read = || -> Result<_, Reason> {
        let offset = properties.point("offset")?.unwrap_or_default();
        let mut points: Vec<Point> = properties.points("polygon")?.into_iter().map(|point| point + offset).collect();
        let faces = if is_inverted { Vec::new() } else { faces(properties, &points)? };
        let internal = properties.number("internal_vertex_count")?.unwrap_or_default() as usize;
        points.truncate(points.len().saturating_sub(internal));
        Ok((points, faces, properties.number("invert_border")?.unwrap_or(100.0)))
    };
    Ok(match read() {
        Err(reason) => Err(reason),
        Ok((_, faces, _)) if !faces.is_empty() => Ok(union_of_faces(faces, out)?),
        Ok((points, _, border)) if is_inverted && points.len() >= 3 => {
            let frame = Bounds::around(points.iter().copied()).grown(border);
            Ok(Figure::Polygon(Polygon { outer: corners(frame.min, frame.max).into(), holes: vec![points] }))
        }
        Ok((points, ..)) => Ok(Figure::ring(points)),
    })
}

/// The `polygons` property: faces that each list indices into `vertices`.
fn faces<Vertex: Copy>(properties: &BuiltIn, vertices: &[Vertex]) -> Result<Vec<Vec<Vertex>>, Reason> {
    let vertex = |index: &str| vertices.get(index.parse::<usize>().ok()?).copied();
    let listed = syntax::items(properties.get("polygons").unwrap_or_default());
    let faces: Option<Vec<Vec<Vertex>>> = listed.map(|face| syntax::items(face).map(vertex).collect()).collect();
    let mut faces = faces.ok_or("its polygons name a vertex that it lacks")?;
    faces.retain(|face| face.len() >= 3);
    Ok(faces)
}

/// Left in, the sides that faces share would be reported as a fault that had to be repaired.
fn union_of_faces(faces: Vec<Vec<Point>>, out: &mut Collector) -> Result<Figure> {
    let mut union = Union::default();
    for face in faces {
        union.add(&counter_clockwise(face), Point::default(), out)?;
    }
    let outline = union.into_outline(out)?;
    Ok(Figure::Paths(outline.rings().map(|ring| ring.points.to_vec()).collect(), FillRule::NonZero))
}
