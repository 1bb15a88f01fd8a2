//! An object of a level editor as a reader hands it over: in the level's coordinates, and not yet a definition.

use std::rc::Rc;

use serde_json::Value;

use super::blocking::Contact;
use super::figure::Figure;
use super::volume::Piece;
use crate::geometry::Bounds;
use crate::limits::Limit;
use crate::zone::Mesh;

pub type Properties = serde_json::Map<String, Value>;

pub const PROPERTY_VALUES: Limit = Limit::fixed(100_000, "values in an object's properties");

/// The tag of a fixed obstacle.
pub const SOLID: &str = "solid";
/// The tag of a shape that stops a mover from one side only.
pub const ONE_WAY: &str = "one-way";

#[derive(Clone)]
pub struct Drawing {
    pub figure: Figure,
    pub role: Option<Role>,
    pub tags: Vec<String>,
    pub properties: Properties,
    /// Present for a 3D shape, whose figure is its shadow on the ground, in x and z.
    pub heights: Option<Heights>,
    /// See [`super::level::Traits::gives_way`].
    pub gives_way: bool,
    /// Present if its engine's layers decide what it collides with.
    pub contact: Option<Contact>,
    /// Whether it is made of a layer's tiles, which have been judged one by one.
    pub is_tiles: bool,
    /// The name of its area or body, by which the caller may also know it.
    pub owner: Option<Rc<str>>,
}

/// What the game's engine takes a shape for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A fixed obstacle.
    Solid,
    /// Part of something that moves.
    Body,
    /// An area to enter.
    Trigger,
    /// Where agents walk.
    Navigation,
}

/// Where a 3D shape is along y.
#[derive(Clone)]
pub struct Heights {
    pub min: f64,
    pub max: f64,
    pub kind: HeightKind,
    /// The shapes that it is the shadow of.
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub enum HeightKind {
    /// The shape fills its shadow at every height in the range.
    Exact,
    /// It fills only part of that, as a sphere or a tilted box does.
    Enclosing,
    /// It is level ground to stand on.
    Level,
    /// It is these triangles, and its figure is only the box around them.
    Mesh { mesh: Mesh, faces: Vec<FaceBox> },
}

/// The box around one face of a surface.
#[derive(Clone, Copy)]
pub struct FaceBox {
    pub bounds: Bounds,
    pub min: f64,
    pub max: f64,
}

impl Drawing {
    pub fn new(figure: Figure) -> Self {
        Self {
            figure,
            role: None,
            tags: Vec::new(),
            properties: Properties::new(),
            heights: None,
            gives_way: false,
            contact: None,
            is_tiles: false,
            owner: None,
        }
    }
}

impl Role {
    pub fn tag(self) -> Option<&'static str> {
        match self {
            Self::Solid => Some(SOLID),
            Self::Body => Some("body"),
            Self::Trigger => Some("trigger"),
            Self::Navigation => None,
        }
    }
}
