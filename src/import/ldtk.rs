//! LDtk projects and levels: integer grids, tile layers and entities, at their places in the world.

mod definitions;
mod layers;
mod schema;

use serde_json::value::RawValue;

use self::definitions::Definitions;
use self::layers::LevelPlace;
use self::schema::{Level, Project, World};
use super::collector::Collector;
use super::figure::Figure;
use super::references::{References, text_of};
use super::refusal::invalid_file;
use super::{json, merge};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::input::quoted;
use crate::zone::FillRule;

const SEPARATE_FILES: &str = "or in LDtk's project settings, turn off \"Save levels to separate files\"";

const WITHOUT_PROJECT: &str = "the names of the level's values, the tags of its tiles and the shapes of its entities are in \
    its .ldtk project, which did not come with it; import that, or the level from its project's folder";

struct Reader<'a, 'b> {
    references: References<'a>,
    definitions: Definitions,
    /// The rectangle of each level.
    extents: Vec<Figure>,
    out: &'a mut Collector<'b>,
}

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let project: Project = json::parse(text)?;
    let is_one_level = project.layer_instances.is_some();
    let owner = if is_one_level { project_of_level(&references, out)? } else { None };
    let definitions = match &owner {
        Some(owner) => Definitions::read(&json::parse::<Project>(owner)?.defs, out)?,
        None => Definitions::read(&project.defs, out)?,
    };
    let mut reader = Reader { references, definitions, extents: Vec::new(), out };
    // The file of one level is that level alone. Otherwise the levels are the project's, or those of its worlds.
    let own_levels = if is_one_level { vec![json::parse(text)?] } else { project.levels.0 };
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
    if is_one_level && owner.is_none() {
        out.warn(WITHOUT_PROJECT.into());
        let layers = &out.level.tile_layers;
        let first = layers.first().filter(|_| !layers.iter().any(|layer| layer.solid));
        out.unread_walls = first.map(|layer| (layer.name.clone(), WITHOUT_PROJECT.into()));
    }
    if out.options.walkable {
        out.stated_extent = Some(Figure::Paths(merge::union(extents, out)?, FillRule::NonZero));
    }
    Ok(())
}

/// The text of the project that lists a level's own file. LDtk saves levels in a folder beside the project.
fn project_of_level(references: &References, out: &mut Collector) -> Result<Option<String>> {
    let Some(level) = references.current() else { return Ok(None) };
    let (files, name) = (references.files(), level.file_name().unwrap_or_default().to_string_lossy());
    let mut nearby =
        Vec::from_iter(level.ancestors().skip(1).take(2).filter_map(|folder| files.list(folder)).flatten());
    nearby.retain(|path| path.extension().is_some_and(|ending| ending == "ldtk"));
    // LDtk names that folder after the project.
    nearby.sort_by_key(|path| (Some(&*path.with_extension("")) != level.parent(), path.clone()));
    for text in nearby.iter().filter_map(|path| text_of(files, path).ok()) {
        out.spend(text.len())?;
        if text.contains(&format!("{name}\"")) {
            return Ok(Some(text));
        }
    }
    Ok(None)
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
