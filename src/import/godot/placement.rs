//! Where each node is: its global transform, as Godot works it out.

use super::classes::{self, Family};
use super::properties::BuiltIn;
use super::scene::{Node, Scene};
use super::syntax;
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::refusal::{Reason, excerpt};
use crate::import::space::Affine3;

/// The global transform of `node`, given its parent and the parent's.
pub fn place(node: &Node, parent: Option<(&Node, &Result<Affine, Reason>)>) -> Result<Affine, Reason> {
    let class = node.class.as_ref().map_err(|reason| format!("it is inside {:?}: {reason}", excerpt(&node.name)))?;
    let family = classes::family(class);
    if matches!(family, Family::Placeless | Family::Node3D) {
        return Ok(Affine::IDENTITY);
    }
    let properties = &node.content.built_in;
    let parent = parent.filter(|_| !properties.is_true("top_level"));
    let outer = parent.map_or(Ok(Affine::IDENTITY), |(_, placed)| placed.clone())?;
    let local = if family == Family::Control {
        let contained = parent.is_some_and(|(parent, _)| parent.is(classes::is_container));
        of_control(properties, contained)
    } else {
        of_node(properties)
    };
    Ok(outer * local.map_err(|reason| format!("in {:?}, {reason}", excerpt(&node.name)))?)
}

fn of_node(properties: &BuiltIn) -> Result<Affine, Reason> {
    if let Some(matrix) = properties.parsed("transform", "a Transform2D", syntax::transform_2d)? {
        return Ok(matrix);
    }
    let rotation = properties.number("rotation")?.or(properties.number("rotation_degrees")?.map(f64::to_radians));
    let basis = basis(rotation, properties.number("skew")?, properties.point("scale")?);
    Ok(Affine { origin: properties.point("position")?.unwrap_or_default(), ..basis })
}

/// Godot 3 and 4 name each of a control's properties differently.
fn of_control(properties: &BuiltIn, contained: bool) -> Result<Affine, Reason> {
    let anchors = [properties.number("anchor_left")?, properties.number("anchor_top")?];
    if contained || anchors.into_iter().flatten().any(|anchor| anchor != 0.0) {
        return Err("the position is laid out when the game runs".into());
    }
    let left = properties.number("offset_left")?.or(properties.number("margin_left")?).unwrap_or_default();
    let top = properties.number("offset_top")?.or(properties.number("margin_top")?).unwrap_or_default();
    let pivot = properties.point("pivot_offset")?.or(properties.point("rect_pivot_offset")?).unwrap_or_default();
    let rotation = properties.number("rotation")?.or(properties.number("rect_rotation")?.map(f64::to_radians));
    let scale = properties.point("scale")?.or(properties.point("rect_scale")?);
    let pivot = pivot + pivot_by_ratio(properties, Point::new(left, top))?;
    Ok(Affine::shift(Point::new(left, top) + pivot) * basis(rotation, None, scale) * Affine::shift(pivot * -1.0))
}

/// Since Godot 4.6, part of a control's pivot can be a fraction of its size.
fn pivot_by_ratio(properties: &BuiltIn, corner: Point) -> Result<Point, Reason> {
    let Some(ratio) = properties.point("pivot_offset_ratio")? else { return Ok(Point::default()) };
    let number = |key| properties.number(key).map(Option::unwrap_or_default);
    if number("anchor_right")? != 0.0 || number("anchor_bottom")? != 0.0 {
        return Err("the size is laid out when the game runs".into());
    }
    let size = Point::new(number("offset_right")?, number("offset_bottom")?) - corner;
    let least = properties.point("custom_minimum_size")?.unwrap_or_default();
    Ok(Point::new(size.x.max(least.x) * ratio.x, size.y.max(least.y) * ratio.y))
}

fn basis(rotation: Option<f64>, skew: Option<f64>, scale: Option<Point>) -> Affine {
    let (rotation, scale) = (rotation.unwrap_or_default(), scale.unwrap_or(Point::new(1.0, 1.0)));
    let (x_sin, x_cos) = libm::sincos(rotation);
    let (y_sin, y_cos) = libm::sincos(rotation + skew.unwrap_or_default());
    Affine { x: Point::new(x_cos, x_sin) * scale.x, y: Point::new(-y_sin, y_cos) * scale.y, origin: Point::default() }
}

/// The global transform of a 3D node: the product of its own and those of its unbroken line of 3D ancestors.
pub fn place_in_3d(scene: &Scene, index: usize, out: &mut Collector) -> Result<Result<Affine3, Reason>> {
    let mut global = Affine3::IDENTITY;
    for node in std::iter::successors(scene.nodes.get(index), |node| scene.nodes.get(node.parent?)) {
        let properties = &node.content.built_in;
        out.spend(256 + properties.get("transform").map_or(0, str::len))?;
        match &node.class {
            Ok(class) if !matches!(classes::family(class), Family::Node3D | Family::Unknown) => break,
            // Of a node that was not read, a transform that this scene saves is the whole of it.
            Err(reason) if !node.content.is_model && properties.get("transform").is_none() => {
                return Ok(Err(format!("it is inside {:?}: {reason}", excerpt(&node.name))));
            }
            Err(_)
                if properties.get("transform").is_none()
                    && node.parent.is_some_and(|it| scene.nodes[it].content.is_model) =>
            {
                out.warn(
                    "shapes that hang from a node inside a model are placed as if that node had no transform".into(),
                );
            }
            _ => {}
        }
        match of_node_3d(properties) {
            Ok(local) => global = local * global,
            Err(reason) => return Ok(Err(format!("in {:?}, {reason}", excerpt(&node.name)))),
        }
        if properties.is_true("top_level") {
            break;
        }
    }
    Ok(Ok(global))
}

/// The editor saves only `transform`. The other properties come from scenes that programs write.
fn of_node_3d(properties: &BuiltIn) -> Result<Affine3, Reason> {
    if let Some(matrix) = properties.parsed("transform", "a Transform3D", syntax::transform_3d)? {
        return Ok(matrix);
    }
    let degrees = properties.vector("rotation_degrees")?.map(|angles| angles.map(f64::to_radians));
    let angles = properties.vector("rotation")?.or(degrees).unwrap_or_default();
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (sin, cos) = libm::sincos(angles[axis] / 2.0);
        let mut quaternion = [0.0, 0.0, 0.0, cos];
        quaternion[axis] = sin;
        Affine3::rotation(quaternion)
    });
    let position = Affine3::shift(properties.vector("position")?.unwrap_or_default());
    Ok(position * y * x * z * Affine3::scale(properties.vector("scale")?.unwrap_or([1.0; 3])))
}
