//! Godot 3 and 4 text scenes: polygons, collision shapes and navigation polygons, in global coordinates.

mod loader;
mod placement;
mod properties;
mod scene;
mod shapes;
mod syntax;

use self::loader::Loader;
use self::scene::{Node, Resource};
use super::affine::Affine;
use super::figure::Figure;
use super::level::{Collector, Drawing, Properties};
use super::references::References;
use super::refusal::Reason;
use crate::error::Result;

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let file = Loader::new(references, out).read(text)?;
    if let Some(resource) = &file.resource {
        let drawing =
            (**resource).clone().map(|figure| Drawing { figure, tags: vec![], properties: Properties::new() });
        out.draw("", None, drawing)?;
    }
    let nodes = &file.scene.nodes;
    let mut placed: Vec<Result<Affine, Reason>> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let parent = node.parent.and_then(|parent| nodes.get(parent).zip(placed.get(parent)));
        let place = placement::place(node, parent);
        out.hold(place.as_ref().err().map_or(0, String::len))?;
        let parent = parent.map(|(parent, _)| parent);
        if let Some(figure) = figure(node, parent) {
            // A shape is part of its area or body, which is what designers name, group and script.
            let owner = parent.filter(|parent| node.is(is_collision_shape) && parent.is(is_collision_object));
            let drawing = match figure.and_then(|figure| Ok(figure.placed(&place.clone()?))) {
                Ok(figure) => Ok(describe(figure, [owner, Some(node)].iter().flatten().copied(), out)?),
                Err(reason) => Err(reason),
            };
            let named = owner.filter(|_| has_default_name(node)).unwrap_or(node);
            out.draw(&named.name, Some(file.scene.path(index)), drawing)?;
        }
        placed.push(place);
    }
    Ok(())
}

/// `None` for a node that is nothing like a zone.
fn figure(node: &Node, parent: Option<&Node>) -> Option<Result<Figure, Reason>> {
    let class = match &node.class {
        Ok(class) => &**class,
        // What lies inside an unread scene is reported once, with the scene.
        Err(reason) if parent.is_some_and(|parent| parent.class.as_ref().err() == Some(reason)) => return None,
        Err(reason) => return Some(Err(reason.to_string())),
    };
    let properties = &node.content.built_in;
    let resource = |resource: &Option<Resource>| resource.as_deref().cloned().unwrap_or(Err("it has no shape".into()));
    Some(match class {
        _ if is_collision_shape(class) && properties.is_true("disabled") => Err("it is disabled".into()),
        "CollisionPolygon2D" => properties.points("polygon").map(Figure::ring),
        "CollisionShape2D" => resource(&node.content.resource),
        "Polygon2D" => shapes::of_polygon(properties),
        "NavigationRegion2D" | "NavigationPolygonInstance" => match properties.get("enabled") {
            Some("false") => Err("it is disabled".into()),
            _ => resource(&node.content.resource),
        },
        "TileMap" | "TileMapLayer" => Err("the shapes of tiles are not imported; draw zones over them".into()),
        "Line2D" | "Path2D" => Err(format!("a {class} has no area")),
        "LightOccluder2D" | "NavigationObstacle2D" => Err(format!("a {class} is not imported")),
        "CollisionShape3D"
        | "CollisionPolygon3D"
        | "NavigationRegion3D"
        | "CollisionShape"
        | "CollisionPolygon"
        | "NavigationMeshInstance" => Err(format!("a {class} is 3D, and only 2D shapes are imported")),
        _ => return None,
    })
}

/// Adds the groups and custom fields of `nodes`, of which the last wins.
fn describe<'a>(figure: Figure, nodes: impl Iterator<Item = &'a Node>, out: &mut Collector) -> Result<Drawing> {
    let mut drawing = Drawing { figure, tags: Vec::new(), properties: Properties::new() };
    for node in nodes {
        let content = &node.content;
        out.spend(content.groups.len() * 16)?;
        drawing.tags.extend(content.groups.iter().map(|group| group.to_string()));
        for (name, value) in &content.custom {
            out.hold(value.len() * 32)?;
            drawing.properties.insert(name.to_string(), syntax::json(value));
        }
    }
    Ok(drawing)
}

fn is_collision_shape(class: &str) -> bool {
    matches!(class, "CollisionShape2D" | "CollisionPolygon2D")
}

fn is_collision_object(class: &str) -> bool {
    class == "Area2D" || class.ends_with("Body2D")
}

/// The editor calls a new node after its class, and numbers the next ones.
fn has_default_name(node: &Node) -> bool {
    node.is(|class| node.name.trim_end_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case(class))
}
