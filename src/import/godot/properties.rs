//! The built-in properties of a node or resource, kept as text, since its class decides what each one means.

use std::rc::Rc;

use super::resource::LayerBits;
use super::syntax;
use crate::geometry::Point;
use crate::import::refusal::{Reason, excerpt};
use crate::import::space::Vector;

/// The ones that bear on a shape or its place.
#[rustfmt::skip]
const WANTED: &[&str] = &[
    // Nodes.
    "position", "rotation", "rotation_degrees", "scale", "skew", "transform", "top_level", "disabled", "enabled",
    "visible", "process_mode",
    // Physics and navigation.
    "collision_layer", "collision_mask", "disable_mode", "freeze", "freeze_mode", "build_mode", "one_way_collision",
    "navigation_layers", "affect_navigation_mesh",
    // Shapes.
    "offset", "polygon", "polygons", "internal_vertex_count", "invert_enable", "invert_enabled", "invert_border", "size",
    "extents", "radius", "height", "depth", "points", "segments", "normal", "distance", "d", "vertices", "outlines",
    "a", "b", "data", "map_width", "map_depth", "map_data", "use_collision", "operation", "width", "cone",
    // Controls.
    "anchor_left", "anchor_top", "anchor_right", "anchor_bottom", "offset_left", "offset_top", "offset_right",
    "offset_bottom", "margin_left", "margin_top", "custom_minimum_size", "pivot_offset", "pivot_offset_ratio",
    "rect_rotation", "rect_scale", "rect_pivot_offset",
    // Links, and the costs of regions.
    "start_position", "end_position", "start_location", "end_location", "bidirectional", "enter_cost", "travel_cost",
    // Tile maps, their layers and their tile sets.
    "name", "format", "tile_data", "tile_map_data", "collision_enabled", "navigation_enabled", "collision_use_parent",
    "mode", "cell_size", "cell_custom_transform", "cell_half_offset", "cell_tile_origin", "centered_textures",
    "compatibility_mode", "tile_size", "tile_shape", "tile_layout", "tile_offset_axis",
];

#[derive(Clone, Default)]
pub struct BuiltIn(Vec<(&'static str, Rc<str>)>);

impl BuiltIn {
    /// Keeps the property if it is wanted.
    pub fn set(&mut self, key: &str, value: &str) {
        if let Some(key) = WANTED.iter().find(|wanted| **wanted == key) {
            self.0.retain(|(known, _)| known != key);
            self.0.push((key, value.into()));
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| &**value)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }

    /// A set of physics or navigation layers, which by default is the first.
    pub fn layers(&self, key: &str) -> LayerBits {
        self.get(key).and_then(syntax::layer_bits).unwrap_or(1)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Reason> {
        self.parsed(key, "a number", syntax::number)
    }

    pub fn point(&self, key: &str) -> Result<Option<Point>, Reason> {
        self.parsed(key, "a Vector2", syntax::point)
    }

    pub fn vector(&self, key: &str) -> Result<Option<Vector>, Reason> {
        self.parsed(key, "a Vector3", syntax::vector)
    }

    pub fn vectors(&self, key: &str) -> Result<Vec<Vector>, Reason> {
        Ok(self.parsed(key, "a list of points", syntax::vectors)?.unwrap_or_default())
    }

    pub fn points(&self, key: &str) -> Result<Vec<Point>, Reason> {
        Ok(self.parsed(key, "a list of points", syntax::points)?.unwrap_or_default())
    }

    pub fn parsed<T>(&self, key: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Reason> {
        let read = |value| parse(value).ok_or_else(|| format!("{key} is {}, which is not {kind}", excerpt(value)));
        self.get(key).map(read).transpose()
    }
}
