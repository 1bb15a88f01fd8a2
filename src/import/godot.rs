//! Godot 3 and 4 scenes: shapes, tile maps and navigation regions, in global coordinates.

mod ancestry;
mod binary;
mod classes;
mod layers;
mod loader;
mod navigation;
mod nodes;
mod outlines;
mod placement;
mod project;
mod properties;
mod resource;
mod scene;
mod shapes;
mod syntax;
mod tile_map;
mod tile_marks;
mod tile_set;

pub use self::binary::{as_text, is_binary};
use self::layers::Layers;
use self::loader::Loader;
use self::resource::Resource;
use super::collector::Collector;
use super::drawing::Drawing;
use super::navigation_mesh;
use super::references::References;
use crate::error::Result;
use crate::zone::Plane;

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let settings = project::settings(&references);
    let file = Loader::new(references, out).read(text)?;
    let layers = Layers::new(&settings, file.is_godot_3);
    if let Some(resource) = file.resource.as_deref() {
        let drawing = match resource {
            Ok(Resource::Flat(figure)) => Ok(Drawing::new(figure.clone())),
            Ok(Resource::Mesh(faces)) => navigation_mesh::drawing(faces, Plane::Xz, out)?,
            Ok(_) => Err("it has no place of its own; import a scene that uses it".into()),
            Err(reason) => Err(reason.clone()),
        };
        out.draw("", None, drawing)?;
    }
    nodes::draw_all(&file.scene, &layers, out)
}
