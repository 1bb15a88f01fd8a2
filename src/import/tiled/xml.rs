//! Tiled's XML: `.tmx` maps, `.tsx` tile sets and `.tx` templates.

use quick_xml::events::BytesStart;
use serde_json::Value;

use super::parts::{
    Chunk, Header, Kind, Layer, NESTING, Object, Part, Receiver, TILE_SET_PARTS, Template, Tile, TileData, TileSet,
    TileSetContent, TileSetEntry, whole,
};
use super::xml_cursor::{Xml, number};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::drawing::{PROPERTY_VALUES, Properties};
use crate::import::json::json_number;
use crate::import::refusal::{Reason, excerpt};

pub fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

pub fn read_map(text: &str, receive: Receiver) -> Result<()> {
    let mut xml = Xml::new(text);
    let root = xml.root("map")?;
    let [orientation, staggeraxis, staggerindex, infinite] =
        xml.texts(&root, ["orientation", "staggeraxis", "staggerindex", "infinite"])?;
    let names = ["width", "height", "tilewidth", "tileheight", "hexsidelength", "skewx", "skewy"];
    let [width, height, tilewidth, tileheight, hexsidelength, skewx, skewy] =
        xml.numbers(&root, names)?.map(Option::unwrap_or_default);
    receive(Part::Header(Header {
        orientation,
        width,
        height,
        tilewidth,
        tileheight,
        hexsidelength,
        staggeraxis,
        staggerindex,
        skewx,
        skewy,
        infinite: infinite == "1",
    }))?;
    read_children(&mut xml, [None; 2], receive)?;
    match xml.child()? {
        Some(_) => Err(xml.error("there is more after </map>")),
        None => Ok(()),
    }
}

pub fn read_template(text: &str) -> Result<Template> {
    let mut xml = Xml::new(text);
    xml.root("template")?;
    let mut tile_set = None;
    while let Some(element) = xml.child()? {
        match element.name().0 {
            "object" => return Ok(Template { object: read_object(&mut xml, &element, &mut 0)?, tile_set }),
            "tileset" => tile_set = Some(read_tile_set_entry(&mut xml, &element)?),
            _ => xml.skip()?,
        }
    }
    Err(xml.error("the template has no <object>"))
}

pub fn read_tile_set(text: &str) -> Result<TileSet> {
    let mut xml = Xml::new(text);
    let root = xml.root("tileset")?;
    read_tile_set_content(&mut xml, &root)
}

/// Reads the inside of the map, a group or a layer. `size` is a tile layer's.
fn read_children(xml: &mut Xml, size: [Option<f64>; 2], receive: Receiver) -> Result<()> {
    while let Some(element) = xml.child()? {
        match element.name().0 {
            kind @ ("group" | "objectgroup" | "layer") => {
                let [id, name, class] = xml.texts(&element, ["id", "name", "class"])?;
                let [x, y, width, height] = xml.numbers(&element, ["offsetx", "offsety", "width", "height"])?;
                let (id, offset, has_tiles) = (id_of(&id), point(x, y), kind == "layer");
                receive(Part::Enter(Layer { id, name, class, offset, has_tiles }))?;
                read_children(xml, [width, height], receive)?;
                receive(Part::Leave)?;
            }
            "object" => receive(Part::Object(read_object(xml, &element, &mut 0)?))?,
            "properties" => receive(Part::Properties(read_properties(xml, 0, &mut 0)?))?,
            "tileset" => receive(Part::TileSet(read_tile_set_entry(xml, &element)?))?,
            "data" => {
                let encoding = xml.texts(&element, ["encoding", "compression"])?;
                read_data(xml, &encoding, None, size, receive)?;
            }
            _ => xml.skip()?,
        }
    }
    Ok(())
}

/// Reads the inside of a `<data>`, or of a `<chunk>` in it, which has a `corner`.
fn read_data(
    xml: &mut Xml,
    encoding: &[String; 2],
    corner: Option<Point>,
    size: [Option<f64>; 2],
    receive: Receiver,
) -> Result<()> {
    let (mut text, mut listed) = (String::new(), Vec::new());
    while let Some(child) = xml.child_after(Some(&mut text))? {
        if child.name().0 == "chunk" && corner.is_none() {
            let [x, y, width, height] = xml.numbers(&child, ["x", "y", "width", "height"])?;
            read_data(xml, encoding, Some(point(x, y)), [width, height], receive)?;
        } else {
            let [id] = xml.numbers(&child, ["gid"])?;
            listed.push(whole(id.unwrap_or_default()).ok_or_else(|| xml.error("the gid is not a tile id"))?);
            xml.skip()?;
        }
    }
    let data = match encoding {
        // An infinite map's layer has only chunks, or nothing at all.
        _ if listed.is_empty() && text.trim().is_empty() && corner.is_none() => return Ok(()),
        [name, _] if name.is_empty() => TileData::List(listed),
        [name, _] if name == "csv" => TileData::Csv(text.into()),
        [name, compression] if name == "base64" => {
            TileData::Base64 { text: text.into(), compression: compression.clone() }
        }
        [name, _] => return Err(xml.error(format!("the encoding {name:?} is not known; use csv or base64"))),
    };
    receive(Part::Chunk(Chunk { corner: corner.unwrap_or_default(), size, data }))
}

fn read_tile_set_entry(xml: &mut Xml, element: &BytesStart) -> Result<TileSetEntry> {
    let [first_id, source] = xml.texts(element, ["firstgid", "source"])?;
    let embedded = read_tile_set_content(xml, element)?;
    let content =
        if source.is_empty() { TileSetContent::Embedded(embedded.into()) } else { TileSetContent::External(source) };
    Ok(TileSetEntry { first_id: id_of(&first_id).unwrap_or(1), content })
}

fn read_tile_set_content(xml: &mut Xml, element: &BytesStart) -> Result<TileSet> {
    let [name, alignment, render_size, fill_mode] =
        xml.texts(element, ["name", "objectalignment", "tilerendersize", "fillmode"])?;
    let [width, height, count] = xml.numbers(element, ["tilewidth", "tileheight", "tilecount"])?;
    let mut set = TileSet {
        name,
        tile_size: point(width, height),
        tile_count: count.and_then(whole).unwrap_or_default(),
        alignment,
        fits_grid: render_size == "grid",
        keeps_aspect: fill_mode == "preserve-aspect-fit",
        ..TileSet::default()
    };
    let mut parts = 0;
    while let Some(child) = xml.child()? {
        match child.name().0 {
            "tile" => {
                let [id] = xml.texts(&child, ["id"])?;
                let tile = read_tile(xml, &child, &mut parts)?;
                set.tiles.extend(id_of(&id).map(|id| (id, tile)));
                continue;
            }
            "tileoffset" => {
                let [x, y] = xml.numbers(&child, ["x", "y"])?;
                set.offset = point(x, y);
            }
            "grid" if xml.texts(&child, ["orientation"])? == ["isometric"] => {
                let [width, height] = xml.numbers(&child, ["width", "height"])?;
                set.isometric_grid = Some(point(width, height));
            }
            _ => {}
        }
        xml.skip()?;
    }
    Ok(TileSet { bytes: parts * size_of::<Object>(), ..set })
}

/// `parts` counts the tiles, shapes and properties of the tile set.
fn read_tile(xml: &mut Xml, element: &BytesStart, parts: &mut usize) -> Result<Tile> {
    let [class, old_class] = xml.attributes(element, ["class", "type"])?;
    let [width, height] = xml.numbers(element, ["width", "height"])?;
    let size = width.zip(height).map(|(width, height)| Point::new(width, height));
    let mut tile = Tile { class: class.or(old_class).unwrap_or_default(), size, ..Tile::default() };
    let mut count = |values: usize| {
        *parts += 1 + values;
        TILE_SET_PARTS.check(*parts)
    };
    count(0)?;
    while let Some(child) = xml.child()? {
        let mut values = 0;
        match child.name().0 {
            "properties" => {
                tile.properties = read_properties(xml, 0, &mut values)?;
                count(values)?;
            }
            "objectgroup" => {
                while let Some(member) = xml.child()? {
                    if member.name().0 == "object" {
                        tile.collision.push(read_object(xml, &member, &mut values)?);
                        count(std::mem::take(&mut values))?;
                    } else {
                        xml.skip()?;
                    }
                }
            }
            "image" => {
                let [width, height] = xml.numbers(&child, ["width", "height"])?;
                tile.size = tile.size.or(width.zip(height).map(|(width, height)| Point::new(width, height)));
                xml.skip()?;
            }
            _ => xml.skip()?,
        }
    }
    Ok(tile)
}

/// `values` counts its property values.
fn read_object(xml: &mut Xml, element: &BytesStart, values: &mut usize) -> Result<Object> {
    let line = xml.line();
    let [id, name, class, old_class, template, gid, numbers @ ..] = xml.attributes(
        element,
        ["id", "name", "class", "type", "template", "gid", "x", "y", "width", "height", "rotation"],
    )?;
    let mut fault = None;
    let [x, y, width, height, rotation] =
        numbers.map(|text| number(&text?).map_err(|reason| fault = Some(reason)).ok());
    let mut kind = match gid.as_deref().map(id_of) {
        None | Some(Some(0)) => None,
        Some(Some(id)) => Some(Kind::Tile(id)),
        Some(None) => {
            fault = Some("its gid is not a tile id".into());
            None
        }
    };
    let mut properties = Properties::new();
    while let Some(child) = xml.child()? {
        match child.name().0 {
            "properties" => {
                properties = read_properties(xml, 0, values)?;
                continue;
            }
            "polygon" => {
                let [text] = xml.attributes(&child, ["points"])?;
                match points(&text.unwrap_or_default()) {
                    Ok(points) => kind = Some(Kind::Polygon(points)),
                    Err(reason) => fault = Some(reason),
                }
            }
            "polyline" => {
                let [text] = xml.texts(&child, ["points"])?;
                kind = Some(Kind::Polyline(points(&text).unwrap_or_default()));
            }
            "ellipse" => kind = Some(Kind::Ellipse),
            "capsule" => kind = Some(Kind::Capsule),
            "point" => kind = Some(Kind::Point),
            "text" => kind = Some(Kind::Text),
            _ => {}
        }
        xml.skip()?;
    }
    Ok(Object {
        id: id.and_then(|id| id_of(&id)),
        name: name.unwrap_or_default(),
        class: class.or(old_class).unwrap_or_default(),
        template,
        position: point(x, y),
        width,
        height,
        rotation,
        kind,
        properties,
        fault: fault.map(|reason| format!("line {line}: {reason}")),
    })
}

fn read_properties(xml: &mut Xml, depth: usize, values: &mut usize) -> Result<Properties> {
    let mut properties = Properties::new();
    while let Some(element) = xml.child()? {
        let [name] = xml.attributes(&element, ["name"])?;
        properties.insert(name.unwrap_or_default(), read_value(xml, &element, depth, values)?);
    }
    Ok(properties)
}

/// The value of a `<property>`, or of an `<item>` in a list.
fn read_value(xml: &mut Xml, element: &BytesStart, depth: usize, values: &mut usize) -> Result<Value> {
    NESTING.check(depth)?;
    *values += 1;
    PROPERTY_VALUES.check(*values)?;
    let [kind, value] = xml.attributes(element, ["type", "value"])?;
    let (mut members, mut items) = (Properties::new(), Vec::new());
    // Text of several lines is the element's content.
    let mut content = String::new();
    while let Some(child) = xml.child_after(Some(&mut content))? {
        match child.name().0 {
            "properties" => members = read_properties(xml, depth + 1, values)?,
            _ => items.push(read_value(xml, &child, depth + 1, values)?),
        }
    }
    let text = value.unwrap_or(content);
    Ok(match kind.as_deref() {
        Some("class") => members.into(),
        Some("list") => items.into(),
        Some("bool") => (text == "true" || text == "1").into(),
        Some("int" | "float" | "object") => json_number(&text).unwrap_or_else(|| text.into()),
        _ => text.into(),
    })
}

fn id_of<T: TryFrom<u64>>(text: &str) -> Option<T> {
    text.trim().parse().map_or_else(|_| whole(number(text).ok()?), |id: u64| id.try_into().ok())
}

fn point(x: Option<f64>, y: Option<f64>) -> Point {
    Point::new(x.unwrap_or_default(), y.unwrap_or_default())
}

fn points(text: &str) -> Result<Vec<Point>, Reason> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').ok_or_else(|| format!("{:?} is not a point x,y", excerpt(pair)))?;
        Ok(Point::new(number(x)?, number(y)?))
    };
    text.split_whitespace().map(point).collect()
}
