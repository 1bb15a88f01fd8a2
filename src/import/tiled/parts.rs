//! The parts of a map as they are written, in whichever syntax.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::error::Result;
use crate::geometry::Point;
use crate::import::drawing::Properties;
use crate::import::figure::Figure;
use crate::import::refusal::Reason;
use crate::limits::Limit;

pub const NESTING: Limit = Limit::fixed(32, "groups or properties nested in one another");
pub const TILE_SET_PARTS: Limit = Limit::fixed(500_000, "tiles, shapes and properties in a tile set");

/// What a parser hands over, in the order of the file. Only one part at a time is in memory.
pub enum Part<'a> {
    Header(Header),
    TileSet(TileSetEntry),
    /// A group or a layer begins.
    Enter(Layer),
    /// Those of the group or layer that began last.
    Properties(Properties),
    Object(Object),
    Chunk(Chunk<'a>),
    Leave,
    /// The parser is about to go over this many bytes again.
    Work(usize),
}

pub type Receiver<'a, 'text> = &'a mut dyn FnMut(Part<'text>) -> Result<()>;

/// What a map says of its grid, under Tiled's own names.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Header {
    pub orientation: String,
    pub width: f64,
    pub height: f64,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub hexsidelength: f64,
    pub staggeraxis: String,
    pub staggerindex: String,
    pub skewx: f64,
    pub skewy: f64,
    #[serde(deserialize_with = "crate::import::json::flag")]
    pub infinite: bool,
}

/// A group, an object layer or a tile layer.
#[derive(Default)]
pub struct Layer {
    pub id: Option<u64>,
    pub name: String,
    pub class: String,
    pub offset: Point,
    pub has_tiles: bool,
}

/// A rectangle of cells: all of a finite map's layer, or a piece of an infinite one's.
pub struct Chunk<'a> {
    pub corner: Point,
    /// In cells. Absent, it is the map's.
    pub size: [Option<f64>; 2],
    pub data: TileData<'a>,
}

pub enum TileData<'a> {
    Csv(Cow<'a, str>),
    Base64 { text: Cow<'a, str>, compression: String },
    List(Vec<u32>),
}

/// An object as written. What it leaves out comes from its template.
#[derive(Clone, Default)]
pub struct Object {
    pub id: Option<u64>,
    pub name: String,
    pub class: String,
    pub template: Option<String>,
    pub position: Point,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    /// Absent for a rectangle.
    pub kind: Option<Kind>,
    pub properties: Properties,
    pub fault: Option<Reason>,
}

#[derive(Clone)]
pub enum Kind {
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    Ellipse,
    Capsule,
    /// With its global tile id.
    Tile(u32),
    Point,
    Text,
}

pub struct Template {
    pub object: Object,
    /// The tile set of a tile object.
    pub tile_set: Option<TileSetEntry>,
}

/// A tile set as a map lists it.
pub struct TileSetEntry {
    /// The global id of its first tile.
    pub first_id: u32,
    pub content: TileSetContent,
}

pub enum TileSetContent {
    Embedded(Box<TileSet>),
    /// The path of its file.
    External(String),
    Unreadable(Reason),
}

#[derive(Default)]
pub struct TileSet {
    pub name: String,
    pub tile_size: Point,
    /// Zero if it is not stated.
    pub tile_count: u32,
    /// By which every tile is drawn away from its cell.
    pub offset: Point,
    /// Which point of a tile object its position is, such as `bottomleft`.
    pub alignment: String,
    /// Whether tiles are drawn at the size of the map's cells.
    pub fits_grid: bool,
    pub keeps_aspect: bool,
    /// The cell's size, if collision shapes are drawn on an isometric grid.
    pub isometric_grid: Option<Point>,
    /// Those that have more than an image.
    pub tiles: HashMap<u32, Tile>,
    /// Which of its collision shapes are left out, if any are.
    pub omission: Option<Reason>,
    /// Roughly what it holds in memory.
    pub bytes: usize,
}

#[derive(Default)]
pub struct Tile {
    pub class: String,
    pub properties: Properties,
    /// Of its own image, in a collection of images.
    pub size: Option<Point>,
    pub collision: Vec<Object>,
}

impl Tile {
    /// The work of going over its shapes and properties once.
    pub fn steps(&self) -> usize {
        let of_shape = |object: &Object| match &object.kind {
            Some(Kind::Polygon(points) | Kind::Polyline(points)) => 64 + points.len() * 4,
            _ => 512,
        };
        self.collision.iter().map(of_shape).sum::<usize>() + self.properties.len() * 64
    }
}

impl Object {
    pub fn inherit(&mut self, template: &Self) {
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

    pub fn size(&self) -> Point {
        Point::new(self.width.unwrap_or_default(), self.height.unwrap_or_default())
    }

    /// Whether it only marks a place.
    pub fn is_point(&self) -> bool {
        let has_size_only = matches!(self.kind, None | Some(Kind::Ellipse | Kind::Capsule));
        let is_point = matches!(self.kind, Some(Kind::Point)) || (has_size_only && self.size() == Point::default());
        is_point && self.fault.is_none()
    }

    /// The points of a polyline, or of a rectangle that has only a width or only a height.
    pub fn line(&self) -> Option<Vec<Point>> {
        match (&self.kind, self.size()) {
            _ if self.fault.is_some() => None,
            (Some(Kind::Polyline(points)), _) => Some(points.clone()),
            (None, size) if (size.x == 0.0) != (size.y == 0.0) => Some(vec![Point::default(), size]),
            _ => None,
        }
    }

    /// The shape, relative to the object's position.
    pub fn figure(&self) -> Result<Figure, Reason> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let size = self.size();
        match &self.kind {
            Some(Kind::Polygon(points)) => Ok(Figure::ring(points.clone())),
            Some(Kind::Polyline(_)) => {
                Err("a polyline has no area, and is imported only as a wall; --solid makes it one".into())
            }
            Some(Kind::Point) => Err("a point has no area".into()),
            Some(Kind::Text) => Err("a text has no area; draw a rectangle over it".into()),
            _ if size.x == 0.0 || size.y == 0.0 => Err("it has no area".into()),
            Some(Kind::Ellipse) => Ok(Figure::ellipse(Point::default(), size)),
            Some(Kind::Capsule) => Ok(Figure::capsule(Point::default(), size)),
            Some(Kind::Tile(_)) | None => Ok(Figure::rectangle(Point::default(), size)),
        }
    }
}

/// A number that is an id, however it is spelled: tools that rewrite JSON turn `1` into `1.0`.
pub fn whole<T: TryFrom<u64>>(number: f64) -> Option<T> {
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)?.try_into().ok()
}
