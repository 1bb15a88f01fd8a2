//! LDtk projects and levels: integer grids, tile layers and entities, at their places in the world.

mod layers;
mod schema;

use serde_json::value::RawValue;

use self::layers::LevelPlace;
use self::schema::{Definitions, Level, Project, World};
use super::collector::Collector;
use super::figure::Figure;
use super::references::References;
use super::refusal::invalid_file;
use super::{json, merge};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::input::quoted;
use crate::zone::FillRule;

const SEPARATE_FILES: &str = "or in LDtk's project settings, turn off \"Save levels to separate files\"";

struct Reader<'a, 'b> {
    references: References<'a>,
    definitions: Definitions,
    /// The rectangle of each level.
    extents: Vec<Figure>,
    out: &'a mut Collector<'b>,
}

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let project: Project = json::parse(text)?;
    let mut reader =
        Reader { references, definitions: Definitions::read(&project.defs, out)?, extents: Vec::new(), out };
    // The file of one level is that level alone. Otherwise the levels are the project's, or those of its worlds.
    let own_levels = if project.layer_instances.is_some() { vec![json::parse(text)?] } else { project.levels.0 };
    reader.read_world(None, project.world_layout.as_deref(), &own_levels)?;
    for written in &project.worlds.0 {
        let world: World = schema::parse(written, "world")?;
        let name = Some(world.identifier.as_str()).filter(|_| project.worlds.0.len() > 1);
        reader.read_world(name, world.world_layout.as_deref(), &world.levels.0)?;
    }
    if project.worlds.0.len() > 1 {
        reader
            .out
            .warn("the project's worlds share one set of coordinates here; each zone is tagged with its own".into());
    }
    let Reader { extents, out, .. } = reader;
    if out.options.walkable {
        out.stated_extent = Some(Figure::Paths(merge::union(extents, out)?, FillRule::NonZero));
    }
    Ok(())
}

impl Reader<'_, '_> {
    fn read_world(&mut self, world: Option<&str>, layout: Option<&str>, levels: &[&RawValue]) -> Result<()> {
        // In a linear layout, levels have an order but no place, so they are laid end to end.
        let mut next = Point::default();
        for written in levels {
            self.out.spend(written.get().len() + world.map_or(0, str::len))?;
            let level: Level = schema::parse(written, "level")?;
            let size = Point::new(level.px_wid, level.px_hei);
            let origin = match layout {
                Some("LinearHorizontal") => Point::new(next.x, 0.0),
                Some("LinearVertical") => Point::new(0.0, next.y),
                _ if (level.world_x, level.world_y) == (-1.0, -1.0) => Point::default(),
                _ => Point::new(level.world_x, level.world_y),
            };
            next = next + size;
            self.out.hold(128)?;
            self.extents.push(Figure::rectangle(origin, origin + size));
            let depth = (level.world_depth != 0.0).then(|| format!("depth{:+}", level.world_depth));
            let tags = [Some(level.identifier.clone()), world.map(String::from), depth].into_iter().flatten().collect();
            let key = world.into_iter().chain([level.identifier.as_str()]).collect::<Vec<_>>().join("/");
            let blame = |error: Error| Error { detail: format!("in {}: {error}", quoted(&level.identifier)), ..error };
            self.read_level(&level, &LevelPlace { origin, key, tags }).map_err(blame)?;
        }
        Ok(())
    }

    fn read_level(&mut self, level: &Level, place: &LevelPlace) -> Result<()> {
        let name = match (&level.layer_instances, &level.external_rel_path) {
            (Some(layers), _) => return layers::read(&layers.0, place, &self.definitions, self.out),
            (None, Some(name)) => name,
            (None, None) => return Err(invalid_file("the level has neither layerInstances nor an externalRelPath")),
        };
        let text = match self.references.folder(name).map(|folder| folder.join(name)) {
            Ok(path) => self.references.enter(&path)?,
            Err(reason) => Err(format!("{reason}; {SEPARATE_FILES}")),
        };
        match text {
            Ok(text) => {
                self.out.spend(text.len())?;
                let outcome = json::parse(&text).and_then(|own: Level| {
                    layers::read(&own.layer_instances.unwrap_or_default().0, place, &self.definitions, self.out)
                });
                self.references.leave(outcome)
            }
            Err(reason) => {
                self.out.unread_walls.get_or_insert_with(|| (level.identifier.clone(), reason.clone()));
                self.out.skip(&level.identifier, Some(place.key.clone()), reason)
            }
        }
    }
}
