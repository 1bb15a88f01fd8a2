//! The resources that give a node its shape, once they are read.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

use super::properties::BuiltIn;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::figure::Figure;
use crate::import::refusal::Reason;
use crate::import::space::Vector;
use crate::import::volume::Volume;

/// A resource, or why it gives no shape. Many nodes may share one.
pub type Loaded = Rc<Result<Resource, Reason>>;

pub enum Resource {
    /// A rectangle, a circle or a navigation polygon.
    Flat(Figure),
    /// A capsule or a convex polygon, which sets `Traits::gives_way`.
    FlatGivingWay(Figure),
    /// The ends of each segment of a `ConcavePolygonShape2D` or a `SegmentShape2D`.
    Segments(Vec<Point>),
    /// All that is behind a line, which is `distance` from the origin along `normal`.
    HalfPlane {
        normal: Point,
        distance: f64,
    },
    Volume(Volume),
    /// The faces of a navigation mesh.
    Mesh(Vec<Vec<Vector>>),
    /// The tiles of one image in Godot 4, by their column and row in it and their alternative.
    Atlas(HashMap<[u16; 3], AtlasTile>),
    /// Tiles that are scenes.
    SceneTiles,
    TileSet(TileSet),
}

#[derive(Default)]
pub struct TileSet {
    /// In Godot 4, the size, shape and layout of cells.
    pub properties: BuiltIn,
    /// In Godot 4, by id.
    pub sources: HashMap<u16, Loaded>,
    /// In Godot 3, by id.
    pub tiles: HashMap<u32, Godot3Tile>,
    /// In Godot 4, the engine's layers that each of the tile set's own stands for.
    pub collision_layers: HashMap<u32, LayerBits>,
    pub navigation_layers: HashMap<u32, LayerBits>,
    pub custom_data: BTreeMap<u32, CustomDataLayer>,
}

/// A bit for each physics or navigation layer.
pub type LayerBits = u32;

#[derive(Default)]
pub struct CustomDataLayer {
    pub name: String,
    /// What a tile has if it saves nothing.
    pub default: Value,
}

#[derive(Default)]
pub struct AtlasTile {
    pub shapes: Vec<TileShape>,
    /// By the number of its layer.
    pub custom_data: Vec<(u32, Value)>,
}

#[derive(Default)]
pub struct Godot3Tile {
    pub name: String,
    /// Whether it is an autotile or an atlas, of which each cell shows one subtile.
    pub has_subtiles: bool,
    pub region_size: Point,
    pub subtile_size: Point,
    pub navigation_offset: Point,
    pub shapes: Vec<SubtileShape>,
}

/// A shape, after the column and row of the subtile that has it.
pub type SubtileShape = ([u16; 2], TileShape);

pub struct TileShape {
    pub figure: Figure,
    /// From the figure's coordinates to the tile's.
    pub transform: Affine,
    pub purpose: Purpose,
}

/// What a tile's shape is for, with the number of its layer in the tile set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Collision { layer: u32, is_one_way: bool },
    Navigation { layer: u32 },
}

impl Resource {
    /// Of a 2D shape.
    pub fn point_count(&self) -> usize {
        match self {
            Self::Flat(figure) | Self::FlatGivingWay(figure) => figure.point_count(),
            Self::Segments(ends) => ends.len(),
            _ => 0,
        }
    }
}
