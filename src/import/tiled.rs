//! Tiled maps, as XML or JSON: objects and tiles, where Tiled draws them.

mod data;
mod geometry;
mod json;
mod library;
mod map;
mod parts;
mod xml;
mod xml_cursor;

use self::map::Map;
use super::collector::Collector;
use super::references::References;
use crate::error::Result;

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let mut map = Map::new(references, out);
    let receive = &mut |part| map.receive(part);
    if xml::is_xml(text) { xml::read_map(text, receive) } else { json::read_map(text, receive) }
}
