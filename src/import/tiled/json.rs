//! Tiled's JSON: `.tmj` maps, `.tsj` tile sets and `.tj` templates.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::parts::{
    Chunk, Kind, Layer, Object, Part, Receiver, TILE_SET_PARTS, Template, Tile, TileData, TileSet, TileSetContent,
    TileSetEntry, whole,
};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::drawing::Properties;
use crate::import::json::{Items, parse, parse_part, parse_properties};
use crate::import::refusal::{Reason, invalid_file};

/// About what parsed properties take for each byte of their text.
const BYTES_PER_PROPERTY_BYTE: usize = 8;

/// A tile set's tiles are listed before they can be counted.
const MAX_TILE_SET_BYTES: usize = 16 << 20;

/// A map, group, layer or chunk. Children stay unparsed until their turn, so that one at a time is in memory.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Branch<'a> {
    id: Option<f64>,
    r#type: String,
    name: String,
    class: String,
    offsetx: f64,
    offsety: f64,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    compression: Option<String>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    #[serde(borrow)]
    chunks: Items<'a>,
    #[serde(borrow)]
    layers: Items<'a>,
    #[serde(borrow)]
    objects: Items<'a>,
    #[serde(borrow)]
    tilesets: Items<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenTileSet<'a> {
    name: String,
    tilewidth: f64,
    tileheight: f64,
    tilecount: f64,
    tileoffset: Option<Vertex>,
    objectalignment: String,
    tilerendersize: String,
    fillmode: String,
    grid: TileSetGrid,
    /// A list, or before Tiled 1.2 an object by id.
    #[serde(borrow)]
    tiles: Option<&'a RawValue>,
    /// Before Tiled 1.2.
    #[serde(borrow)]
    tileproperties: BTreeMap<u32, &'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TileSetGrid {
    orientation: String,
    width: f64,
    height: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenTile<'a> {
    id: Option<f64>,
    class: Option<String>,
    r#type: Option<String>,
    width: Option<f64>,
    height: Option<f64>,
    imagewidth: Option<f64>,
    imageheight: Option<f64>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    #[serde(borrow)]
    objectgroup: Option<Branch<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Label {
    id: Option<f64>,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenObject<'a> {
    id: Option<f64>,
    name: String,
    class: Option<String>,
    r#type: Option<String>,
    template: Option<String>,
    gid: f64,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    polygon: Option<Vec<Vertex>>,
    polyline: Option<Vec<Vertex>>,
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

impl Vertex {
    fn point(&self) -> Point {
        Point::new(self.x, self.y)
    }
}

pub fn read_map<'a>(text: &'a str, receive: Receiver<'_, 'a>) -> Result<()> {
    receive(Part::Header(parse(text)?))?;
    let root: Branch = parse(text)?;
    for entry in root.tilesets.0 {
        receive(Part::Work(entry.get().len()))?;
        receive(Part::TileSet(read_tile_set_entry(entry)?))?;
    }
    read_layers(&root.layers.0, receive)
}

pub fn read_template(text: &str) -> Result<Template> {
    #[derive(Deserialize)]
    struct WrittenTemplate<'a> {
        #[serde(borrow)]
        object: &'a RawValue,
        #[serde(borrow)]
        tileset: Option<&'a RawValue>,
    }
    let WrittenTemplate { object, tileset } = parse(text)?;
    Ok(Template { object: read_object(object)?, tile_set: tileset.map(read_tile_set_entry).transpose()? })
}

pub fn read_tile_set(text: &str) -> Result<TileSet> {
    read_tile_set_content(parse(text)?)?.map_err(invalid_file)
}

fn read_layers<'a>(layers: &[&'a RawValue], receive: Receiver<'_, 'a>) -> Result<()> {
    let branch = |part: &'a RawValue| -> Result<Branch<'a>> {
        parse_part(part).map_err(|reason| invalid_file(format!("a layer cannot be read: {reason}")))
    };
    for written in layers {
        receive(Part::Work(written.get().len()))?;
        let layer = branch(written)?;
        receive(Part::Enter(Layer {
            id: layer.id.and_then(whole),
            name: layer.name.clone(),
            class: layer.class.clone(),
            offset: Point::new(layer.offsetx, layer.offsety),
            has_tiles: layer.r#type == "tilelayer" || layer.data.is_some() || !layer.chunks.0.is_empty(),
        }))?;
        receive(Part::Properties(properties(parse_properties(layer.properties)?)))?;
        let compression = layer.compression.as_deref().unwrap_or_default();
        read_chunk(&layer, Point::default(), compression, receive)?;
        for chunk in &layer.chunks.0 {
            let chunk = branch(chunk)?;
            read_chunk(&chunk, Point::new(chunk.x, chunk.y), compression, receive)?;
        }
        read_layers(&layer.layers.0, receive)?;
        for object in layer.objects.0 {
            receive(Part::Object(read_object(object)?))?;
        }
        receive(Part::Leave)?;
    }
    Ok(())
}

fn read_chunk<'a>(chunk: &Branch<'a>, corner: Point, compression: &str, receive: Receiver<'_, 'a>) -> Result<()> {
    let Some(written) = chunk.data else { return Ok(()) };
    // The inside of a list of numbers is CSV.
    let data = match written.get().strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        Some(list) => TileData::Csv(list.into()),
        None => {
            let text: String =
                parse_part(written).map_err(|it| invalid_file(format!("a layer's data is wrong: {it}")))?;
            TileData::Base64 { text: text.into(), compression: compression.into() }
        }
    };
    receive(Part::Chunk(Chunk { corner, size: [chunk.width, chunk.height], data }))
}

fn read_tile_set_entry(entry: &RawValue) -> Result<TileSetEntry> {
    #[derive(Default, Deserialize)]
    struct Reference {
        firstgid: Option<f64>,
        source: Option<String>,
    }
    let Reference { firstgid, source } = parse_part(entry).unwrap_or_default();
    let content = match source {
        Some(path) => TileSetContent::External(path),
        None => match read_tile_set_content(entry)? {
            Ok(set) => TileSetContent::Embedded(set.into()),
            Err(reason) => TileSetContent::Unreadable(reason),
        },
    };
    Ok(TileSetEntry { first_id: firstgid.and_then(whole).unwrap_or(1), content })
}

fn read_tile_set_content(written: &RawValue) -> Result<Result<TileSet, Reason>> {
    if written.get().len() > MAX_TILE_SET_BYTES {
        return Ok(Err(format!("it has more than {MAX_TILE_SET_BYTES} bytes of JSON; split it")));
    }
    let parsed = parse_part(written).and_then(|written: WrittenTileSet| Ok((tiles_of(&written)?, written)));
    let (tiles, written) = match parsed {
        Ok(parsed) => parsed,
        Err(reason) => return Ok(Err(reason)),
    };
    let TileSetGrid { orientation, width, height } = written.grid;
    let mut set = TileSet {
        name: written.name,
        tile_size: Point::new(written.tilewidth, written.tileheight),
        tile_count: whole(written.tilecount).unwrap_or_default(),
        offset: written.tileoffset.as_ref().map(Vertex::point).unwrap_or_default(),
        alignment: written.objectalignment,
        fits_grid: written.tilerendersize == "grid",
        keeps_aspect: written.fillmode == "preserve-aspect-fit",
        isometric_grid: (orientation == "isometric").then_some(Point::new(width, height)),
        ..TileSet::default()
    };
    // Counts each part against the limit before parsing it. Properties count by their size, in units of one part.
    let mut count = |parts: usize, text: Option<&RawValue>| {
        set.bytes += parts * size_of::<Object>() + text.map_or(0, |text| text.get().len() * BYTES_PER_PROPERTY_BYTE);
        TILE_SET_PARTS.check(set.bytes / size_of::<Object>())
    };
    for (id, tile) in tiles {
        let tile: WrittenTile = match parse_part(tile) {
            Ok(tile) => tile,
            Err(reason) => return Ok(Err(reason)),
        };
        count(1, tile.properties)?;
        let mut collision = Vec::new();
        for object in tile.objectgroup.unwrap_or_default().objects.0 {
            count(1, None)?;
            collision.push(Object { properties: Properties::new(), ..read_object(object)? });
        }
        let size = tile.width.zip(tile.height).or(tile.imagewidth.zip(tile.imageheight));
        let read = Tile {
            class: tile.class.or(tile.r#type).unwrap_or_default(),
            properties: properties(parse_properties(tile.properties)?),
            size: size.map(|(width, height)| Point::new(width, height)),
            collision,
        };
        set.tiles.extend(id.or(tile.id.and_then(whole)).map(|id| (id, read)));
    }
    for (id, written) in written.tileproperties {
        count(1, Some(written))?;
        set.tiles.entry(id).or_default().properties = properties(parse_properties(Some(written))?);
    }
    Ok(Ok(set))
}

/// Each tile, with its id if that is written outside it.
fn tiles_of<'a>(set: &WrittenTileSet<'a>) -> Result<Vec<(Option<u32>, &'a RawValue)>, Reason> {
    let Some(tiles) = set.tiles else { return Ok(Vec::new()) };
    Ok(if tiles.get().starts_with('{') {
        parse_part::<BTreeMap<u32, &RawValue>>(tiles)?.into_iter().map(|(id, tile)| (Some(id), tile)).collect()
    } else {
        parse_part::<Items>(tiles)?.0.into_iter().map(|tile| (None, tile)).collect()
    })
}

fn read_object(object: &RawValue) -> Result<Object> {
    let written: WrittenObject = match parse_part(object) {
        Ok(written) => written,
        Err(reason) => {
            let Label { id, name } = parse_part(object).unwrap_or_default();
            return Ok(Object { id: id.and_then(whole), name, fault: Some(reason), ..Object::default() });
        }
    };
    let points = |vertices: Vec<Vertex>| vertices.iter().map(Vertex::point).collect();
    let tile = whole(written.gid);
    let kind = match (written.polygon, written.polyline) {
        (Some(ring), _) => Some(Kind::Polygon(points(ring))),
        _ if tile != Some(0) => tile.map(Kind::Tile),
        _ if written.ellipse => Some(Kind::Ellipse),
        _ if written.capsule => Some(Kind::Capsule),
        _ if written.point => Some(Kind::Point),
        (_, Some(line)) => Some(Kind::Polyline(points(line))),
        _ => written.text.map(|_| Kind::Text),
    };
    Ok(Object {
        id: written.id.and_then(whole),
        name: written.name,
        class: written.class.or(written.r#type).unwrap_or_default(),
        template: written.template,
        position: Point::new(written.x, written.y),
        width: written.width,
        height: written.height,
        rotation: written.rotation,
        kind,
        properties: properties(parse_properties(written.properties)?),
        fault: tile.is_none().then(|| "its gid is not a tile id".into()),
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
