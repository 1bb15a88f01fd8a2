//! The parts of LDtk's JSON that bear on zones. Lists stay unparsed until their turn.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::json::{Items, parse_part};
use crate::import::refusal::invalid_file;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project<'a> {
    #[serde(borrow)]
    pub defs: WrittenDefinitions<'a>,
    pub world_layout: Option<String>,
    #[serde(borrow)]
    pub levels: Items<'a>,
    #[serde(borrow)]
    pub worlds: Items<'a>,
    /// Present if the file is one level's.
    #[serde(borrow)]
    pub layer_instances: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WrittenDefinitions<'a> {
    #[serde(borrow)]
    layers: Items<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct World<'a> {
    pub identifier: String,
    pub world_layout: Option<String>,
    #[serde(borrow)]
    pub levels: Items<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Level<'a> {
    pub identifier: String,
    pub world_x: f64,
    pub world_y: f64,
    pub world_depth: f64,
    pub px_wid: f64,
    pub px_hei: f64,
    pub external_rel_path: Option<String>,
    #[serde(borrow)]
    pub layer_instances: Option<Items<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer<'a> {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: f64,
    #[serde(rename = "__cHei")]
    pub rows: f64,
    #[serde(rename = "__gridSize")]
    pub cell_size: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    pub layer_def_uid: f64,
    #[serde(borrow)]
    pub int_grid_csv: Option<&'a RawValue>,
    #[serde(borrow)]
    pub grid_tiles: Items<'a>,
    #[serde(borrow)]
    pub auto_layer_tiles: Items<'a>,
    #[serde(borrow)]
    pub entity_instances: Items<'a>,
}

#[derive(Deserialize)]
pub struct Tile {
    /// Its top left corner in its layer.
    pub px: [f64; 2],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entity<'a> {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__tags", borrow)]
    pub tags: Option<&'a RawValue>,
    /// The point of its rectangle that `px` gives, as fractions of its size.
    #[serde(rename = "__pivot")]
    pub pivot: [f64; 2],
    pub iid: Option<String>,
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
    #[serde(borrow)]
    pub field_instances: Option<&'a RawValue>,
}

/// The names of the values of each integer grid, by the `uid` of its layer.
pub struct Definitions(HashMap<u64, HashMap<u32, String>>);

impl Definitions {
    pub fn read(written: &WrittenDefinitions, out: &mut Collector) -> Result<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct LayerDefinition {
            uid: f64,
            int_grid_values: Vec<GridValue>,
        }
        #[derive(Deserialize)]
        struct GridValue {
            value: Option<f64>,
            identifier: Option<String>,
        }
        let mut names = HashMap::new();
        for layer in &written.layers.0 {
            out.hold(64 + layer.get().len() * 16)?;
            let LayerDefinition { uid, int_grid_values } = parse(layer, "layer's definition")?;
            let named = int_grid_values.into_iter().filter_map(|it| Some((it.value? as u32, it.identifier?)));
            names.insert(uid as u64, named.collect());
        }
        Ok(Self(names))
    }

    pub fn value_name(&self, layer: &Layer, value: u32) -> Option<&str> {
        self.0.get(&(layer.layer_def_uid as u64))?.get(&value).map(String::as_str)
    }
}

pub fn parse<'a, T: Deserialize<'a>>(written: &'a RawValue, what: &str) -> Result<T> {
    parse_part(written).map_err(|reason| invalid_file(format!("an LDtk {what} cannot be read: {reason}")))
}
