//! The tile sets and templates that a map draws on, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::geometry::{collision_shapes, unflipped};
use super::parts::{Object, Template, Tile, TileSet, TileSetContent, TileSetEntry};
use super::{json, xml};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::collector::Collector;
use crate::import::references::References;
use crate::import::refusal::{Reason, invalid_file};
use crate::input::quoted;

const EMBED: &str = "or embed it: in Tiled, select the tile set and press Embed Tileset";

/// A file's content, or why it could not be read.
type Loaded<T> = Result<Rc<T>, Reason>;

pub struct Library<'a> {
    references: References<'a>,
    tile_sets: HashMap<PathBuf, Loaded<TileSet>>,
    templates: HashMap<PathBuf, Loaded<(Object, TileSets)>>,
}

/// The tile sets of one file, in the order of their first global ids.
#[derive(Default)]
pub struct TileSets(Vec<(u32, Loaded<TileSet>)>);

/// What a global tile id stands for.
pub struct FoundTile<'a> {
    pub set: &'a TileSet,
    /// Absent if the tile set says nothing of it.
    pub tile: Option<&'a Tile>,
}

impl<'a> Library<'a> {
    pub fn new(references: References<'a>) -> Self {
        Self { references, tile_sets: HashMap::new(), templates: HashMap::new() }
    }

    pub fn add_tile_set(&mut self, entry: TileSetEntry, sets: &mut TileSets, out: &mut Collector) -> Result<()> {
        out.hold(512 + sets.0.len())?;
        let set = match entry.content {
            TileSetContent::Embedded(set) => Ok(announced(Rc::new(accept(*set, out)?), out)?),
            TileSetContent::External(name) => self.tile_set(&name, out)?,
            TileSetContent::Unreadable(reason) => Err(format!("its tile set cannot be read: {reason}")),
        };
        sets.0.insert(sets.0.partition_point(|(first, _)| *first <= entry.first_id), (entry.first_id, set));
        Ok(())
    }

    fn tile_set(&mut self, name: &str, out: &mut Collector) -> Result<Loaded<TileSet>> {
        let path = match self.path(name) {
            Ok(path) => path,
            Err(reason) => return Ok(Err(format!("{reason}; {EMBED}"))),
        };
        if let Some(known) = self.tile_sets.get(&path) {
            return Ok(known.clone());
        }
        let set = match self.references.recall(&path).map_or_else(|| self.read_tile_set(&path, out), |it| Ok(Ok(it)))? {
            Ok(set) => Ok(announced(set, out)?),
            Err(reason) => Err(reason),
        };
        self.tile_sets.insert(path, set.clone());
        Ok(set)
    }

    fn read_tile_set(&mut self, path: &Path, out: &mut Collector) -> Result<Loaded<TileSet>> {
        let text = match self.references.enter(path)? {
            Ok(text) => text,
            Err(reason) => return Ok(Err(reason)),
        };
        let set = if xml::is_xml(&text) { xml::read_tile_set(&text) } else { json::read_tile_set(&text) };
        let set = accept(self.references.leave(set)?, out)?;
        Ok(Ok(self.references.remember(path, set)))
    }

    /// A template's object, and the tile sets that its tile id refers to.
    pub fn template(&mut self, name: &str, out: &mut Collector) -> Result<Loaded<(Object, TileSets)>> {
        let path = match self.path(name) {
            Ok(path) => path,
            Err(reason) => return Ok(Err(reason)),
        };
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let template = match self.references.enter(&path)? {
            Ok(text) => {
                let template = self.read_template(&text, out);
                Ok(Rc::new(self.references.leave(template)?))
            }
            Err(reason) => Err(reason),
        };
        self.templates.insert(path, template.clone());
        Ok(template)
    }

    fn read_template(&mut self, text: &str, out: &mut Collector) -> Result<(Object, TileSets)> {
        let Template { object, tile_set } =
            if xml::is_xml(text) { xml::read_template(text) } else { json::read_template(text) }?;
        let mut sets = TileSets::default();
        if let Some(entry) = tile_set {
            self.add_tile_set(entry, &mut sets, out)?;
        }
        Ok((object, sets))
    }

    fn path(&self, name: &str) -> Result<PathBuf, Reason> {
        Ok(self.references.folder(name)?.join(name.replace('\\', "/")))
    }
}

/// Pays for a tile set, and notes those of its collision shapes that have no area.
fn accept(mut set: TileSet, out: &mut Collector) -> Result<TileSet> {
    out.hold(set.bytes)?;
    let mut faults = Vec::new();
    for (id, tile) in &set.tiles {
        out.spend(tile.steps())?;
        faults.extend(collision_shapes(tile, &set).into_iter().filter_map(|shape| Some((*id, shape.err()?))));
    }
    if let Some((id, reason)) = faults.iter().min() {
        let others =
            if faults.len() > 1 { format!(" ({} more are left out)", faults.len() - 1) } else { String::new() };
        set.omission = Some(format!("a collision shape of its tile {id} is left out: {reason}{others}"));
    }
    Ok(set)
}

/// Lists what is left out of a tile set, for each map that uses it.
fn announced(set: Rc<TileSet>, out: &mut Collector) -> Result<Rc<TileSet>> {
    set.omission.iter().try_for_each(|reason| out.skip(&set.name, None, reason.clone()))?;
    Ok(set)
}

impl TileSets {
    /// The tile with a global id, or why its tile set is unread. An id that no tile set has is an error.
    pub fn find(&self, id: u32) -> Result<Result<FoundTile<'_>, &Reason>> {
        let id = unflipped(id);
        let Some((first, set)) = self.0[..self.0.partition_point(|(first, _)| *first <= id)].last() else {
            return Err(invalid_file(format!("the tile id {id} is out of range: no tile set starts at or below it")));
        };
        let set = match set {
            Ok(set) => set,
            Err(reason) => return Ok(Err(reason)),
        };
        let tile = set.tiles.get(&(id - first));
        if tile.is_none() && set.tile_count > 0 && id - first >= set.tile_count {
            let (name, last) = (quoted(&set.name), first + set.tile_count - 1);
            return Err(invalid_file(format!(
                "the tile id {id} is out of range: the tile set {name} has ids {first} to {last}; \
                 in Tiled, erase the tiles that are shown as missing"
            )));
        }
        Ok(Ok(FoundTile { set, tile }))
    }
}

impl FoundTile<'_> {
    pub fn image_size(&self) -> Point {
        self.tile.and_then(|tile| tile.size).unwrap_or(self.set.tile_size)
    }
}
