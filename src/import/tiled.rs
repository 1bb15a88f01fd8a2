//! Tiled maps, as XML or JSON: the objects that have an area, where Tiled draws them.

mod json;
mod xml;

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::affine::Affine;
use super::figure::{Figure, corners};
use super::level::{Collector, Drawing, Properties};
use super::references::References;
use super::refusal::{Reason, excerpt, invalid_file};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limit;

const NESTING: Limit = Limit::fixed(32, "groups or properties nested in one another");

pub fn read(text: &str, references: References, out: &mut Collector) -> Result<()> {
    let mut map = Map { projection: Affine::IDENTITY, layers: Vec::new(), templates: HashMap::new(), references, out };
    if is_xml(text) { xml::read_map(text, &mut map) } else { json::read_map(text, &mut map) }
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// What a map says of its grid.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Grid {
    orientation: String,
    height: f64,
    tilewidth: f64,
    tileheight: f64,
    skewx: f64,
    skewy: f64,
}

/// A group or an object layer.
#[derive(Default)]
struct Layer {
    name: String,
    class: String,
    offset: Point,
}

/// An object as written. What it leaves out comes from its template.
#[derive(Clone, Default)]
struct Object {
    id: Option<u64>,
    name: String,
    class: String,
    template: Option<String>,
    position: Point,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    /// Absent for a rectangle.
    kind: Option<Kind>,
    properties: Properties,
    fault: Option<Reason>,
}

#[derive(Clone)]
enum Kind {
    Polygon(Vec<Point>),
    Ellipse,
    Capsule,
    Tile,
    /// A point, polyline or text, by that name.
    Mark(&'static str),
}

/// Receives a map's parts from either syntax.
struct Map<'a, 'b> {
    /// From the coordinates that objects are stored in to the pixels that they are drawn at.
    projection: Affine,
    /// The enclosing groups, outermost first, each with its whole offset.
    layers: Vec<Layer>,
    templates: HashMap<PathBuf, Result<Rc<Object>, Reason>>,
    references: References<'a>,
    out: &'a mut Collector<'b>,
}

impl Map<'_, '_> {
    fn set_grid(&mut self, grid: &Grid) -> Result<()> {
        let Grid { tilewidth: width, tileheight: height, .. } = *grid;
        self.projection = match grid.orientation.as_str() {
            "" | "orthogonal" | "staggered" | "hexagonal" => Affine::IDENTITY,
            "isometric" | "oblique" if !(width > 0.0 && height > 0.0) => {
                return Err(invalid_file("the map needs a tilewidth and a tileheight to place its objects"));
            }
            // Both axes are stored in units of the tile's height, and the map's left corner is at x = 0.
            "isometric" => Affine {
                x: Point::new(width / height / 2.0, 0.5),
                y: Point::new(-width / height / 2.0, 0.5),
                origin: Point::new((grid.height * width / 2.0).trunc(), 0.0),
            },
            "oblique" => Affine {
                x: Point::new(1.0, grid.skewy / width),
                y: Point::new(grid.skewx / height, 1.0),
                origin: Point::default(),
            },
            other => return Err(invalid_file(format!("the map's orientation, {:?}, is not known", excerpt(other)))),
        };
        Ok(())
    }

    fn enter(&mut self, layer: Layer) -> Result<()> {
        NESTING.check(self.layers.len() + 1)?;
        self.layers.push(Layer { offset: self.offset() + layer.offset, ..layer });
        Ok(())
    }

    fn leave(&mut self) {
        self.layers.pop();
    }

    fn offset(&self) -> Point {
        self.layers.last().map(|layer| layer.offset).unwrap_or_default()
    }

    fn skip_tile_shapes(&mut self, tileset: &str) -> Result<()> {
        let reason = "the collision shapes of a tileset belong to its tiles; draw zones on an object layer";
        self.out.skip(tileset, None, reason.into())
    }

    fn add(&mut self, mut object: Object) -> Result<()> {
        if let Some(template) = object.template.take() {
            match self.template(&template)? {
                Ok(template) => object.inherit(&template),
                Err(reason) => object.fault = Some(reason),
            }
        }
        let (name, key) = (std::mem::take(&mut object.name), object.id.map(|id| id.to_string()));
        let drawing = self.draw(object);
        self.out.draw(&name, key, drawing)
    }

    fn template(&mut self, name: &str) -> Result<Result<Rc<Object>, Reason>> {
        let path = match self.references.folder(name) {
            Ok(folder) => folder.join(name.replace('\\', "/")),
            Err(reason) => return Ok(Err(reason)),
        };
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let template = match self.references.enter(&path)? {
            Ok(text) => {
                let object = if is_xml(&text) { xml::read_template(&text) } else { json::read_template(&text) };
                Ok(Rc::new(self.references.leave(object)?))
            }
            Err(reason) => Err(reason),
        };
        self.templates.insert(path, template.clone());
        Ok(template)
    }

    fn draw(&self, mut object: Object) -> Result<Drawing, Reason> {
        let figure = object.figure()?;
        // An object turns on the screen, after projection, about its own origin.
        let pivot = self.projection.apply(object.position) + self.offset();
        let turn = Affine::turn_degrees(object.rotation.unwrap_or_default());
        let map = Affine::shift(pivot) * turn * Affine { origin: Point::default(), ..self.projection };
        let layers = self.layers.iter().rev().flat_map(|layer| [&layer.name, &layer.class]);
        let tags = [&object.class].into_iter().chain(layers).cloned().collect();
        Ok(Drawing { figure: figure.placed(&map), tags, properties: object.properties })
    }
}

impl Object {
    fn inherit(&mut self, template: &Self) {
        for (own, inherited) in [(&mut self.name, &template.name), (&mut self.class, &template.class)] {
            if own.is_empty() {
                own.clone_from(inherited);
            }
        }
        self.width = self.width.or(template.width);
        self.height = self.height.or(template.height);
        self.rotation = self.rotation.or(template.rotation);
        self.kind = self.kind.take().or_else(|| template.kind.clone());
        self.fault = self.fault.take().or_else(|| template.fault.clone());
        let own = std::mem::replace(&mut self.properties, template.properties.clone());
        self.properties.extend(own);
    }

    /// The shape, relative to the object's position.
    fn figure(&mut self) -> Result<Figure, Reason> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let size = Point::new(self.width.unwrap_or_default(), self.height.unwrap_or_default());
        match self.kind.take() {
            Some(Kind::Polygon(points)) => Ok(Figure::ring(points)),
            Some(Kind::Mark(kind)) => Err(format!("a {kind} has no area")),
            Some(Kind::Tile) => Err("it is a tile object; draw a shape over it to make a zone".into()),
            _ if size.x == 0.0 || size.y == 0.0 => Err("it has no area".into()),
            Some(Kind::Ellipse) => Ok(Figure::ellipse(Point::default(), size)),
            Some(Kind::Capsule) => {
                let radius = size.x.abs().min(size.y.abs()) / 2.0;
                let reach = Point::new(size.x.abs() / 2.0 - radius, size.y.abs() / 2.0 - radius);
                let spine = corners(size * 0.5 - reach, size * 0.5 + reach);
                Ok(Figure::rounded(spine, [180.0, 270.0, 0.0, 90.0], radius))
            }
            None => Ok(Figure::rectangle(Point::default(), size)),
        }
    }
}
