//! Unity scenes and prefabs saved as text: their colliders and tilemaps, in world units.

mod collider;
mod composite;
mod fields;
mod file;
mod navigation;
mod objects;
mod part;
mod physics;
mod placement;
mod project;
mod scene;
mod shapes;
mod sprite;
mod tilemap;
mod tiles;
mod yaml;
mod zones;

use self::project::Project;
use self::scene::Loader;
use super::collector::Collector;
use super::references::References;
use crate::error::Result;

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let mut project = Project::around(&references);
    let items = Loader::new(references, &mut project, out).read(text)?.items;
    zones::draw_all(&items, &mut project, out)
}
