//! Tiled's XML: `.tmx` maps and `.tx` templates, read as a stream.

use std::fmt::Display;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use serde_json::Value;

use super::{Grid, Kind, Layer, Map, NESTING, Object};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::import::json::json_number;
use crate::import::level::{PROPERTY_VALUES, Properties};
use crate::import::refusal::{Reason, excerpt, invalid_line};

const ENTITY: &str = "an & starts an entity that is not one of XML's own; write a plain & as &amp;";

pub fn read_map(text: &str, map: &mut Map) -> Result<()> {
    let mut xml = Xml::new(text);
    let root = xml.root("map")?;
    let [orientation, height, tilewidth, tileheight, skewx, skewy] =
        xml.attributes(&root, ["orientation", "height", "tilewidth", "tileheight", "skewx", "skewy"])?;
    map.set_grid(&Grid {
        orientation: orientation.unwrap_or_default(),
        height: xml.number_or_zero(height)?,
        tilewidth: xml.number_or_zero(tilewidth)?,
        tileheight: xml.number_or_zero(tileheight)?,
        skewx: xml.number_or_zero(skewx)?,
        skewy: xml.number_or_zero(skewy)?,
    })?;
    read_layers(&mut xml, map)?;
    match xml.child()? {
        Some(_) => Err(xml.error("there is more after </map>")),
        None => Ok(()),
    }
}

pub fn read_template(text: &str) -> Result<Object> {
    let mut xml = Xml::new(text);
    xml.root("template")?;
    while let Some(element) = xml.child()? {
        if element.name().0 == "object" {
            return read_object(&mut xml, &element);
        }
        xml.skip()?;
    }
    Err(xml.error("the template has no <object>"))
}

fn read_layers(xml: &mut Xml, map: &mut Map) -> Result<()> {
    while let Some(element) = xml.child()? {
        match element.name().0 {
            "group" | "objectgroup" => {
                let [name, class, x, y] = xml.attributes(&element, ["name", "class", "offsetx", "offsety"])?;
                let offset = Point::new(xml.number_or_zero(x)?, xml.number_or_zero(y)?);
                map.enter(Layer { name: name.unwrap_or_default(), class: class.unwrap_or_default(), offset })?;
                read_layers(xml, map)?;
                map.leave();
            }
            "object" => map.add(read_object(xml, &element)?)?,
            "tileset" => {
                let [name] = xml.attributes(&element, ["name"])?;
                if xml.skip()? {
                    map.skip_tile_shapes(&name.unwrap_or_default())?;
                }
            }
            _ => drop(xml.skip()?),
        }
    }
    Ok(())
}

fn read_object(xml: &mut Xml, element: &BytesStart) -> Result<Object> {
    let line = xml.line();
    let [id, name, class, old_class, template, gid, numbers @ ..] = xml.attributes(
        element,
        ["id", "name", "class", "type", "template", "gid", "x", "y", "width", "height", "rotation"],
    )?;
    let mut fault = None;
    let [x, y, width, height, rotation] =
        numbers.map(|text| number(&text?).map_err(|reason| fault = Some(reason)).ok());
    let mut kind = gid.filter(|gid| gid != "0").map(|_| Kind::Tile);
    let mut properties = Properties::new();
    while let Some(child) = xml.child()? {
        match child.name().0 {
            "properties" => {
                xml.values = 0;
                properties = read_properties(xml, 0)?;
                continue;
            }
            "polygon" => {
                let [text] = xml.attributes(&child, ["points"])?;
                match points(&text.unwrap_or_default()) {
                    Ok(points) => kind = Some(Kind::Polygon(points)),
                    Err(reason) => fault = Some(reason),
                }
            }
            "ellipse" => kind = Some(Kind::Ellipse),
            "capsule" => kind = Some(Kind::Capsule),
            "point" => kind = Some(Kind::Mark("point")),
            "polyline" => kind = Some(Kind::Mark("polyline")),
            "text" => kind = Some(Kind::Mark("text")),
            _ => {}
        }
        xml.skip()?;
    }
    Ok(Object {
        id: id.and_then(|id| id.trim().parse().ok()),
        name: name.unwrap_or_default(),
        class: class.or(old_class).unwrap_or_default(),
        template,
        position: Point::new(x.unwrap_or_default(), y.unwrap_or_default()),
        width,
        height,
        rotation,
        kind,
        properties,
        fault: fault.map(|reason| format!("line {line}: {reason}")),
    })
}

fn read_properties(xml: &mut Xml, depth: usize) -> Result<Properties> {
    let mut properties = Properties::new();
    while let Some(element) = xml.child()? {
        let [name] = xml.attributes(&element, ["name"])?;
        properties.insert(name.unwrap_or_default(), read_value(xml, &element, depth)?);
    }
    Ok(properties)
}

/// The value of a `<property>`, or of an `<item>` in a list.
fn read_value(xml: &mut Xml, element: &BytesStart, depth: usize) -> Result<Value> {
    NESTING.check(depth)?;
    xml.values += 1;
    PROPERTY_VALUES.check(xml.values)?;
    let [kind, value] = xml.attributes(element, ["type", "value"])?;
    let (mut members, mut items) = (Properties::new(), Vec::new());
    // Text of several lines is the element's content.
    let mut content = String::new();
    while let Some(child) = xml.child_after(Some(&mut content))? {
        match child.name().0 {
            "properties" => members = read_properties(xml, depth + 1)?,
            _ => items.push(read_value(xml, &child, depth + 1)?),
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

fn number(text: &str) -> Result<f64, Reason> {
    text.trim().parse().map_err(|_| format!("{:?} is not a number", excerpt(text)))
}

fn points(text: &str) -> Result<Vec<Point>, Reason> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').ok_or_else(|| format!("{:?} is not a point x,y", excerpt(pair)))?;
        Ok(Point::new(number(x)?, number(y)?))
    };
    text.split_whitespace().map(point).collect()
}

/// A cursor that moves through elements and refuses entities.
struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    depth: usize,
    /// The last offset whose line was asked for, and that line.
    counted: (usize, usize),
    /// The property values of the current object so far.
    values: usize,
}

impl<'a> Xml<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, text, depth: 0, counted: (0, 1), values: 0 }
    }

    fn root(&mut self, name: &str) -> Result<BytesStart<'a>> {
        match self.child()? {
            Some(root) if root.name().0 == name => Ok(root),
            Some(root) => Err(self.error(format!("expected a Tiled <{name}>, not <{}>", excerpt(root.name().0)))),
            None => Err(self.error(format!("there is no <{name}>; the file may be cut short"))),
        }
    }

    /// Enters the current element's next child, or leaves the element if it has no more.
    fn child(&mut self) -> Result<Option<BytesStart<'a>>> {
        self.child_after(None)
    }

    fn child_after(&mut self, mut content: Option<&mut String>) -> Result<Option<BytesStart<'a>>> {
        loop {
            let event = self.reader.read_event();
            let piece = match event.map_err(|cause| self.error(format!("the XML is broken or cut short: {cause}")))? {
                Event::Start(element) => {
                    self.depth += 1;
                    return Ok(Some(element));
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(None);
                }
                Event::Eof if self.depth == 0 => return Ok(None),
                Event::Eof => return Err(self.error("the file ends inside an element; it is cut short")),
                // Old maps name Tiled's DTD, which is harmless, and is never fetched.
                Event::DocType(declaration) if declaration.contains("<!ENTITY") => {
                    return Err(self.error("XML entities are not allowed; remove each <!ENTITY> from the DOCTYPE"));
                }
                Event::GeneralRef(name) => match escape::unescape(&format!("&{};", &*name)) {
                    Ok(text) => text.into_owned().into(),
                    Err(_) => return Err(self.error(ENTITY)),
                },
                Event::Text(text) if content.is_some() => text.xml10_content(),
                Event::CData(text) => text.xml10_content(),
                _ => continue,
            };
            if let Some(content) = &mut content {
                content.push_str(&piece);
            }
        }
    }

    /// Leaves the current element, and says whether an `<object>` was in the rest of it.
    fn skip(&mut self) -> Result<bool> {
        let (depth, mut objects) = (self.depth, false);
        while self.depth >= depth.max(1) {
            objects |= self.child()?.is_some_and(|element| element.name().0 == "object");
        }
        Ok(objects)
    }

    fn attributes<const N: usize>(&mut self, element: &BytesStart, names: [&str; N]) -> Result<[Option<String>; N]> {
        let mut values = [const { None }; N];
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| self.error(format!("an attribute is broken: {cause}")))?;
            if let Some(index) = names.iter().position(|name| *name == attribute.key.0) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| self.error(ENTITY))?;
                values[index] = Some(value.into_owned());
            }
        }
        Ok(values)
    }

    fn number_or_zero(&mut self, text: Option<String>) -> Result<f64> {
        text.map_or(Ok(0.0), |text| number(&text)).map_err(|reason| self.error(reason))
    }

    fn line(&mut self) -> usize {
        let (from, line) = self.counted;
        let to = (self.reader.buffer_position() as usize).clamp(from, self.text.len());
        self.counted = (to, line + self.text.as_bytes()[from..to].iter().filter(|&&byte| byte == b'\n').count());
        self.counted.1
    }

    fn error(&mut self, cause: impl Display) -> Error {
        invalid_line(self.line(), excerpt(&cause.to_string()))
    }
}
