//! Where each node is: its global transform, as Godot works it out.

use super::properties::BuiltIn;
use super::scene::Node;
use super::syntax;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::refusal::{Reason, excerpt};

/// Classes outside the 2D canvas. Their children start again from the origin.
const PLACELESS: &[&str] = &[
    "Node",
    "CanvasLayer",
    "ParallaxBackground",
    "Viewport",
    "SubViewport",
    "Window",
    "Spatial",
    "Timer",
    "Tween",
    "AnimationPlayer",
    "AnimationTree",
    "AudioStreamPlayer",
    "HTTPRequest",
    "ResourcePreloader",
    "WorldEnvironment",
    "NavigationAgent2D",
    "MultiplayerSpawner",
    "MultiplayerSynchronizer",
];

/// How the names of `Control` and its subclasses end.
const CONTROLS: &[&str] =
    &["Control", "Container", "Rect", "Panel", "Label", "Button", "Bar", "Edit", "Slider", "List", "Separator"];

/// The global transform of `node`, given its parent and the parent's.
pub fn place(node: &Node, parent: Option<(&Node, &Result<Affine, Reason>)>) -> Result<Affine, Reason> {
    let class = node.class.as_ref().map_err(|reason| format!("it is inside {:?}: {reason}", excerpt(&node.name)))?;
    if PLACELESS.contains(&&**class) || class.ends_with("3D") {
        return Ok(Affine::IDENTITY);
    }
    let properties = &node.content.built_in;
    let parent = parent.filter(|_| !properties.is_true("top_level"));
    let outer = parent.map_or(Ok(Affine::IDENTITY), |(_, placed)| placed.clone())?;
    let local = if CONTROLS.iter().any(|ending| class.ends_with(ending)) {
        let contained = parent.is_some_and(|(parent, _)| parent.is(|class| class.ends_with("Container")));
        of_control(properties, contained)
    } else {
        of_node(properties)
    };
    Ok(outer * local.map_err(|reason| format!("in {:?}, {reason}", excerpt(&node.name)))?)
}

fn of_node(properties: &BuiltIn) -> Result<Affine, Reason> {
    let matrix = |value: &str| match syntax::points(value)?[..] {
        [x, y, origin] => Some(Affine { x, y, origin }),
        _ => None,
    };
    if let Some(matrix) = properties.parsed("transform", "a Transform2D", matrix)? {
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
    Ok(Affine::shift(Point::new(left, top) + pivot) * basis(rotation, None, scale) * Affine::shift(pivot * -1.0))
}

fn basis(rotation: Option<f64>, skew: Option<f64>, scale: Option<Point>) -> Affine {
    let (rotation, scale) = (rotation.unwrap_or_default(), scale.unwrap_or(Point::new(1.0, 1.0)));
    let (x_sin, x_cos) = libm::sincos(rotation);
    let (y_sin, y_cos) = libm::sincos(rotation + skew.unwrap_or_default());
    Affine { x: Point::new(x_cos, x_sin) * scale.x, y: Point::new(-y_sin, y_cos) * scale.y, origin: Point::default() }
}
