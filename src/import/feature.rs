//! What the formats of mapping programs share: a feature's name and tags among its properties, and its points.

use serde_json::Value;

use super::collector::Collector;
use super::figure::Figure;
use super::merge;
use crate::error::Result;
use crate::geometry::Point;
use crate::zone::{FillRule, ZoneShape};

const NAMES: &[&str] = &["name", "title"];
const TAGS: &[&str] = &["tags", "tag", "class", "layer"];
const KEYS: &[&str] = &["id"];

/// Whether a property of this name gives a zone its name, its key or a tag.
pub fn is_label(property: &str) -> bool {
    [NAMES, KEYS, TAGS].concat().iter().any(|label| label.eq_ignore_ascii_case(property))
}

pub fn name(properties: &Value) -> Option<String> {
    named(properties, NAMES).find_map(text)
}

pub fn key(properties: &Value) -> Option<String> {
    named(properties, KEYS).find_map(text)
}

pub fn tags(properties: &Value) -> Vec<String> {
    let items =
        named(properties, TAGS).flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.filter_map(Value::as_str).map(Into::into).collect()
}

/// The properties with any of `names`, in any letter case, in the order of the names.
fn named<'a>(properties: &'a Value, names: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    let in_any_case = |name: &str| properties.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    names.iter().filter_map(move |name| properties.get(name).or_else(|| Some(in_any_case(name)?.1)))
}

/// A text that is not empty, or a number as text.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The circles that `point_radius` makes of points, as one shape. `None` without it, or with no point.
pub fn circles(points: &[Point], out: &mut Collector) -> Result<Option<ZoneShape>> {
    let Some(radius) = out.options.point_radius else { return Ok(None) };
    let circles = points.iter().map(|&center| Figure::circle(center, radius));
    let figure = match points {
        [] => return Ok(None),
        [center] => Figure::circle(*center, radius),
        _ => Figure::Paths(merge::union(circles, out)?, FillRule::NonZero),
    };
    Ok(figure.fault().is_none().then(|| figure.into()))
}
