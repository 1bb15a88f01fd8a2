//! The parts of LDtk's JSON that bear on zones. Lists stay unparsed until their turn.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::Result;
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
    pub layers: Items<'a>,
    #[serde(borrow)]
    pub tilesets: Items<'a>,
    #[serde(borrow)]
    pub entities: Items<'a>,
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
    #[serde(rename = "__tilesetDefUid")]
    pub tile_set_uid: Option<f64>,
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
    /// Its id in its tile set.
    #[serde(default)]
    pub t: f64,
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
    pub def_uid: f64,
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
    #[serde(borrow)]
    pub field_instances: Option<&'a RawValue>,
}

pub fn parse<'a, T: Deserialize<'a>>(written: &'a RawValue, what: &str) -> Result<T> {
    parse_part(written).map_err(|reason| invalid_file(format!("an LDtk {what} cannot be read: {reason}")))
}
