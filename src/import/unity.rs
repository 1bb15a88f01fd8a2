//! Unity scenes and prefabs saved as text: their 2D colliders, in world units.

mod file;
mod part;
mod placement;
mod project;
mod scene;
mod yaml;

use std::collections::HashMap;

use self::part::{Collider, GameObject, Part};
use self::placement::{Matrix, Placement, Placements};
use self::scene::Loader;
use super::affine::Affine;
use super::figure::{Figure, corners};
use super::level::{Collector, Drawing, Properties};
use super::references::References;
use super::refusal::Reason;
use crate::error::Result;
use crate::geometry::Point;
use crate::zone::FillRule;

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let layer_names =
        references.folder("").map(|folder| project::layer_names(references.files(), folder)).unwrap_or_default();
    let items = Loader::new(references, out).read(text)?.items;
    let mut placements = Placements::new(&items);
    let mut transforms = vec![None; items.len()];
    let mut scripts: HashMap<usize, Vec<&Properties>> = HashMap::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.removed) {
        match (&*item.part, item.owner) {
            (Part::Transform(_), Some(owner)) => transforms[owner] = Some(index),
            (Part::Script(fields), Some(owner)) if !fields.is_empty() => scripts.entry(owner).or_default().push(fields),
            // What is added to an object of an unread instance is placed as that instance is.
            (Part::Unread { .. }, _) => transforms[index] = Some(index),
            _ => {}
        }
    }
    for item in items.iter().filter(|item| !item.removed) {
        let key = item.key.clone();
        let collider = match &*item.part {
            Part::Collider(collider) => collider,
            Part::Unread { name: Some(name), reason } => {
                if !matches!(placements.of(item.father)?, Placement::Removed) {
                    out.skip(name, key, reason.to_string())?;
                }
                continue;
            }
            _ => continue,
        };
        let nameless = GameObject::default();
        let object = match item.owner.map(|owner| &*items[owner].part) {
            Some(Part::GameObject(object)) => object,
            _ => &nameless,
        };
        let Some((owner, transform)) = item.owner.and_then(|owner| Some((owner, transforms[owner]?))) else {
            if !item.owner.is_some_and(|owner| items[owner].removed) {
                out.skip(&object.name, key, "it has no GameObject with a Transform".into())?;
            }
            continue;
        };
        let figure = match placements.of(Some(transform))? {
            Placement::At(matrix) => figure(collider, &matrix),
            Placement::Skipped(reason) => Err(reason.to_string()),
            Placement::Removed => continue,
        };
        let fields = scripts.get(&owner).map(Vec::as_slice).unwrap_or_default();
        out.spend(fields.iter().map(|fields| fields.len() * 64).sum::<usize>() + object.tag.len())?;
        let drawing = figure.map(|figure| Drawing {
            figure,
            tags: tags(object, &layer_names),
            properties: fields.iter().flat_map(|&fields| fields.clone()).collect(),
        });
        out.draw(&object.name, key, drawing)?;
    }
    Ok(())
}

fn figure(collider: &Collider, matrix: &Matrix) -> Result<Figure, Reason> {
    let map = matrix.flat() * Affine::shift(collider.offset);
    match collider.class.as_str() {
        _ if collider.disabled => Err(format!("its {} is disabled", collider.class)),
        _ if collider.cuts_composite => Err("it cuts a CompositeCollider2D, and is no area of its own".into()),
        "PolygonCollider2D" if collider.auto_tiling && collider.tiled_sprite => {
            Err("Auto Tiling makes its outline from the sprite at run time".into())
        }
        "PolygonCollider2D" => {
            let paths = collider.paths.iter().filter(|path| path.len() >= 3).cloned().collect();
            Ok(Figure::Paths(paths, FillRule::EvenOdd).placed(&map))
        }
        "BoxCollider2D" if collider.edge_radius > 0.0 => Ok(rounded_box(collider, &map)),
        "BoxCollider2D" => Ok(Figure::rectangle(collider.size * -0.5, collider.size * 0.5).placed(&map)),
        "CircleCollider2D" => {
            Ok(Figure::Circle { center: map.origin, radius: collider.radius * matrix.largest_scale() })
        }
        class => {
            Err(format!("its {class} is not imported; use a PolygonCollider2D, BoxCollider2D or CircleCollider2D"))
        }
    }
}

/// The edge radius is added around the box, in world units.
fn rounded_box(collider: &Collider, map: &Affine) -> Figure {
    let half = Point::new(collider.size.x.abs(), collider.size.y.abs()) * 0.5;
    let mut corners = corners(half * -1.0, half).map(|corner| map.apply(corner));
    if map.x.cross(map.y) < 0.0 {
        corners.reverse();
    }
    let outward = [0, 1, 2, 3].map(|k| {
        let side = corners[k] - corners[(k + 3) % 4];
        libm::atan2(-side.x, side.y).to_degrees()
    });
    Figure::rounded(corners, outward, collider.edge_radius)
}

/// A scene holds only the number of a layer, so that is a tag whether or not the project's settings are at hand.
fn tags(object: &GameObject, layer_names: &HashMap<usize, String>) -> Vec<String> {
    let mut tags: Vec<String> = Some(object.tag.clone()).filter(|tag| tag != "Untagged").into_iter().collect();
    match object.layer {
        0 => {}
        1 => tags.push("TransparentFX".into()),
        2 => tags.push("Ignore Raycast".into()),
        4 => tags.push("Water".into()),
        5 => tags.push("UI".into()),
        layer => tags.extend(layer_names.get(&layer).cloned().into_iter().chain([format!("layer-{layer}")])),
    }
    tags
}
