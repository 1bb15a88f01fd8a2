//! Tiled's JSON: `.tmj` maps and `.tj` templates.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Grid, Kind, Layer, Map, Object};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::json::{Items, parse, parse_part, parse_properties};
use crate::import::level::Properties;
use crate::import::refusal::invalid_file;

/// A map, group or layer. Children stay unparsed until their turn, so that one at a time is in memory.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Branch<'a> {
    name: String,
    class: String,
    offsetx: f64,
    offsety: f64,
    #[serde(borrow)]
    layers: Items<'a>,
    #[serde(borrow)]
    objects: Items<'a>,
    #[serde(borrow)]
    tilesets: Items<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Label {
    id: Option<u64>,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written<'a> {
    id: Option<u64>,
    name: String,
    class: Option<String>,
    r#type: Option<String>,
    template: Option<String>,
    gid: u64,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    polygon: Option<Vec<Vertex>>,
    polyline: Option<IgnoredAny>,
    text: Option<IgnoredAny>,
    ellipse: bool,
    capsule: bool,
    point: bool,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Vertex {
    x: f64,
    y: f64,
}

pub fn read_map(text: &str, map: &mut Map) -> Result<()> {
    map.set_grid(&parse::<Grid>(text)?)?;
    let root: Branch = parse(text)?;
    for tileset in &root.tilesets.0 {
        map.out.spend(tileset.get().len())?;
        if tileset.get().contains("\"objectgroup\"") {
            map.skip_tile_shapes(&parse_part::<Label>(tileset).unwrap_or_default().name)?;
        }
    }
    read_layers(&root.layers.0, map)
}

pub fn read_template(text: &str) -> Result<Object> {
    #[derive(Deserialize)]
    struct Template<'a> {
        #[serde(borrow)]
        object: &'a RawValue,
    }
    read_object(parse::<Template>(text)?.object)
}

fn read_layers(layers: &[&RawValue], map: &mut Map) -> Result<()> {
    for layer in layers {
        map.out.spend(layer.get().len())?;
        let Branch { name, class, offsetx, offsety, layers, objects, .. } =
            parse_part(layer).map_err(|reason| invalid_file(format!("a layer cannot be read: {reason}")))?;
        map.enter(Layer { name, class, offset: Point::new(offsetx, offsety) })?;
        read_layers(&layers.0, map)?;
        for object in objects.0 {
            map.add(read_object(object)?)?;
        }
        map.leave();
    }
    Ok(())
}

fn read_object(object: &RawValue) -> Result<Object> {
    let written: Written = match parse_part(object) {
        Ok(written) => written,
        Err(reason) => {
            let Label { id, name } = parse_part(object).unwrap_or_default();
            return Ok(Object { id, name, fault: Some(reason), ..Object::default() });
        }
    };
    let kinds = [
        (written.gid != 0, Kind::Tile),
        (written.ellipse, Kind::Ellipse),
        (written.capsule, Kind::Capsule),
        (written.point, Kind::Mark("point")),
        (written.polyline.is_some(), Kind::Mark("polyline")),
        (written.text.is_some(), Kind::Mark("text")),
    ];
    let polygon = written.polygon.map(|ring| ring.iter().map(|vertex| Point::new(vertex.x, vertex.y)).collect());
    Ok(Object {
        id: written.id,
        name: written.name,
        class: written.class.or(written.r#type).unwrap_or_default(),
        template: written.template,
        position: Point::new(written.x, written.y),
        width: written.width,
        height: written.height,
        rotation: written.rotation,
        kind: polygon.map(Kind::Polygon).or_else(|| kinds.into_iter().find_map(|(is, kind)| is.then_some(kind))),
        properties: properties(parse_properties(written.properties)?),
        fault: None,
    })
}

/// Properties are a list of `{"name","type","value"}`, or before Tiled 1.2 a plain object.
fn properties(written: Value) -> Properties {
    match written {
        Value::Object(properties) => properties,
        Value::Array(list) => {
            list.into_iter().filter_map(|entry| Some((entry.get("name")?.as_str()?.to_owned(), value(entry)))).collect()
        }
        _ => Properties::new(),
    }
}

/// The value of a property, or of an item in a list.
fn value(mut entry: Value) -> Value {
    match entry.get_mut("value").map(Value::take).unwrap_or_default() {
        Value::Array(items) => items.into_iter().map(value).collect(),
        other => other,
    }
}
