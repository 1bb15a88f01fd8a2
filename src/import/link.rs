//! A link as a level has it: a way for agents between two points.

use serde_json::Value;

use super::collector::Collector;
use super::drawing::Properties;
use super::level::Traits;
use super::refusal::{Reason, skippable};
use super::space::{Vector, difference, dot};
use crate::error::Result;
use crate::position::Position;
use crate::zone::{self, Definition, Link, ZoneShape};

pub struct DrawnLink {
    /// In 2D, the third number of each is 0.
    pub ends: [Vector; 2],
    pub is_3d: bool,
    pub one_way: bool,
    /// What it costs to enter, and what each unit of its length costs.
    pub toll: f64,
    pub rate: f64,
    pub radius: f64,
    pub tags: Vec<String>,
    pub properties: Properties,
}

/// A link's cost must be above 0, and engines allow 0.
const LEAST_RATE: f64 = 1e-6;

impl Collector<'_> {
    pub fn add_link(&mut self, name: &str, key: Option<String>, link: Result<DrawnLink, Reason>) -> Result<()> {
        let DrawnLink { ends, is_3d, one_way, toll, rate, radius, mut tags, properties } = match link {
            Ok(link) => link,
            Err(reason) => return self.skip(name, key, reason),
        };
        let span = difference(ends[1], ends[0]);
        let cost = (toll != 0.0 || rate != 1.0).then(|| toll + rate.max(LEAST_RATE) * dot(span, span).sqrt());
        let [from, to] = ends.map(|[x, y, z]| if is_3d { Position::from([x, y, z]) } else { Position::pair(x, y) });
        let (shape, plane) =
            (ZoneShape::Link(Link { from, to, one_way, cost, radius }), is_3d.then(|| self.plane_in_3d()));
        tags.retain(|tag| !tag.is_empty());
        let is_finite = ends.as_flattened().iter().chain(&cost).chain([&radius]).all(|number| number.is_finite());
        let properties = if is_finite {
            skippable(zone::Properties::parse(&Value::Object(properties).to_string(), None))?
        } else {
            Err("its ends, its cost or its width is not a number".into())
        };
        if properties.is_ok() {
            self.links.push((self.level.entries.len(), is_3d));
        }
        let definition =
            properties.map(|properties| Definition { shape, plane, tags, properties, ..Definition::default() });
        self.add(name, key, None, definition)?;
        self.set_traits(Traits { gives_way: true, ..Traits::default() });
        Ok(())
    }
}
