//! What a project says of its integer grids' values, its tiles and its kinds of entity. Each is known by its `uid`.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::schema::{Entity, Layer, WrittenDefinitions, parse};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::drawing::Properties;
use crate::import::marks;

#[derive(Default)]
pub struct Definitions {
    values: HashMap<(u64, u32), GridValue>,
    /// The layers that gather their walls in a group.
    with_wall_group: HashSet<u64>,
    tiles: HashMap<(u64, u32), TileMarks>,
    ellipses: HashSet<u64>,
}

#[derive(Clone, Default)]
pub struct GridValue {
    pub name: Option<String>,
    pub group: Option<String>,
}

#[derive(Default)]
pub struct TileMarks {
    /// Its enum tags, and its custom data if that is plain text.
    pub names: Vec<String>,
    /// Its custom data, if that is a JSON object.
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WrittenLayer {
    uid: f64,
    int_grid_values: Vec<Named>,
    int_grid_values_groups: Vec<Named>,
}

/// A value, or a group of values.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Named {
    uid: f64,
    value: Option<f64>,
    identifier: Option<String>,
    group_uid: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WrittenTileSet {
    uid: f64,
    enum_tags: Vec<EnumTag>,
    custom_data: Vec<CustomData>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EnumTag {
    enum_value_id: String,
    tile_ids: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CustomData {
    tile_id: f64,
    data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WrittenEntity {
    uid: f64,
    render_mode: String,
}

impl Definitions {
    pub fn read(written: &WrittenDefinitions, out: &mut Collector) -> Result<Self> {
        let mut definitions = Self::default();
        for layer in &written.layers.0 {
            out.hold(64 + layer.get().len() * 16)?;
            definitions.add_layer(parse(layer, "layer's definition")?, out)?;
        }
        for set in &written.tilesets.0 {
            out.hold(64 + set.get().len() * 16)?;
            definitions.add_tile_set(parse(set, "tile set")?, out)?;
        }
        for entity in &written.entities.0 {
            out.spend(entity.get().len())?;
            let WrittenEntity { uid, render_mode } = parse(entity, "entity's definition")?;
            definitions.ellipses.extend((render_mode == "Ellipse").then_some(uid as u64));
        }
        Ok(definitions)
    }

    fn add_layer(&mut self, layer: WrittenLayer, out: &mut Collector) -> Result<()> {
        let groups = layer.int_grid_values_groups.into_iter();
        let groups: HashMap<u64, String> = groups.filter_map(|it| Some((it.uid as u64, it.identifier?))).collect();
        for Named { value, identifier, group_uid, .. } in layer.int_grid_values {
            let group = groups.get(&(group_uid as u64));
            out.hold(group.map_or(0, String::len))?;
            self.with_wall_group.extend(group.filter(|name| names_wall(name)).map(|_| layer.uid as u64));
            let key = value.map(|value| (layer.uid as u64, value as u32));
            self.values.extend(key.map(|key| (key, GridValue { name: identifier, group: group.cloned() })));
        }
        Ok(())
    }

    fn add_tile_set(&mut self, set: WrittenTileSet, out: &mut Collector) -> Result<()> {
        for EnumTag { enum_value_id, tile_ids } in set.enum_tags {
            out.hold(tile_ids.len() * (192 + enum_value_id.len()))?;
            for id in tile_ids {
                self.tiles.entry((set.uid as u64, id as u32)).or_default().names.push(enum_value_id.clone());
            }
        }
        for CustomData { tile_id, data } in set.custom_data {
            let marks = self.tiles.entry((set.uid as u64, tile_id as u32)).or_default();
            match serde_json::from_str(&data) {
                Ok(properties) => marks.properties = properties,
                Err(_) => marks.names.push(data.trim().into()),
            }
        }
        Ok(())
    }

    pub fn value(&self, layer: &Layer, value: u32) -> GridValue {
        self.values.get(&(layer.layer_def_uid as u64, value)).cloned().unwrap_or_default()
    }

    /// Whether a value blocks by the project's own marks. In a layer of collisions, all but ladders and the like do,
    /// unless the layer has a group of walls.
    pub fn is_wall(&self, layer: &Layer, GridValue { name, group }: &GridValue) -> bool {
        let has_wall_group = self.with_wall_group.contains(&(layer.layer_def_uid as u64));
        let is_opening = name.as_deref().is_some_and(marks::names_opening);
        name.iter().chain(group).any(|name| names_wall(name))
            || (marks::names_collision(&layer.name) && !has_wall_group && !is_opening)
    }

    pub fn tile(&self, layer: &Layer, id: u32) -> Option<&TileMarks> {
        self.tiles.get(&(layer.tile_set_uid? as u64, id))
    }

    pub fn marks_tiles(&self) -> bool {
        !self.tiles.is_empty()
    }

    pub fn is_ellipse(&self, entity: &Entity) -> bool {
        self.ellipses.contains(&(entity.def_uid as u64))
    }
}

impl TileMarks {
    pub fn is_wall(&self) -> bool {
        marks::blocks(&self.properties).unwrap_or_else(|| self.names.iter().any(|name| names_wall(name)))
    }
}

fn names_wall(name: &str) -> bool {
    marks::names_obstacle(name) || marks::names_collision(name)
}
