//! Godot 3 and 4 text scenes: shapes, tile maps and navigation regions, in global coordinates.

mod classes;
mod loader;
mod nodes;
mod placement;
mod project;
mod properties;
mod resource;
mod scene;
mod shapes;
mod syntax;
mod tile_map;
mod tile_set;

use self::loader::Loader;
use self::resource::Resource;
use super::collector::Collector;
use super::drawing::Drawing;
use super::references::References;
use crate::error::Result;

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let file = Loader::new(references, out).read(text)?;
    let drawing = match file.resource.as_deref() {
        None => return nodes::draw_all(&file.scene, out),
        Some(Ok(Resource::Flat(figure))) => Ok(Drawing::new(figure.clone())),
        Some(Ok(_)) => Err("it has no place of its own; import a scene that uses it".into()),
        Some(Err(reason)) => Err(reason.clone()),
    };
    out.draw("", None, drawing)?;
    nodes::draw_all(&file.scene, out)
}
