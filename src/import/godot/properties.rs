//! The built-in properties of a node or resource, kept as text, since its class decides what each one means.

use std::rc::Rc;

use super::syntax;
use crate::geometry::Point;
use crate::import::refusal::{Reason, excerpt};

/// The ones that bear on a shape or its place.
const WANTED: &[&str] = &[
    "position",
    "rotation",
    "rotation_degrees",
    "scale",
    "skew",
    "top_level",
    "offset",
    "polygon",
    "polygons",
    "internal_vertex_count",
    "invert_enable",
    "invert_enabled",
    "invert_border",
    "disabled",
    "enabled",
    "size",
    "extents",
    "radius",
    "vertices",
    "outlines",
    "anchor_left",
    "anchor_top",
    "offset_left",
    "offset_top",
    "margin_left",
    "margin_top",
    "pivot_offset",
    "rect_rotation",
    "rect_scale",
    "rect_pivot_offset",
    "transform",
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

    pub fn number(&self, key: &str) -> Result<Option<f64>, Reason> {
        self.parsed(key, "a number", syntax::number)
    }

    pub fn point(&self, key: &str) -> Result<Option<Point>, Reason> {
        self.parsed(key, "a Vector2", syntax::point)
    }

    pub fn points(&self, key: &str) -> Result<Vec<Point>, Reason> {
        Ok(self.parsed(key, "a list of points", syntax::points)?.unwrap_or_default())
    }

    pub fn parsed<T>(&self, key: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Reason> {
        let read = |value| parse(value).ok_or_else(|| format!("{key} is {}, which is not {kind}", excerpt(value)));
        self.get(key).map(read).transpose()
    }
}
