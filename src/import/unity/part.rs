//! The objects of a scene that matter. A file's own values and a prefab's overrides are set in the same way.

use std::rc::Rc;

use serde_json::Value;

use super::collider::Collider;
use super::fields::{Assignment, Origin};
use super::navigation::Link;
use super::tilemap::{Grid, Tilemap};
use crate::import::drawing::Properties;
use crate::import::json::json_number;
use crate::import::refusal::{Reason, excerpt};
use crate::import::space::Vector;
use crate::limits::TEXT;

/// The fields that Unity saves with every script.
#[rustfmt::skip]
const ENGINE_FIELDS: &[&str] = &[
    "serializedVersion", "m_ObjectHideFlags", "m_Enabled", "m_EditorHideFlags", "m_Name", "m_EditorClassIdentifier",
    "m_Script", "m_GameObject",
];

#[derive(Clone)]
pub enum Part {
    GameObject(GameObject),
    Transform(Transform),
    Collider(Box<Collider>),
    /// A rigid body, or something else that moves its object.
    Body(Body),
    /// A `PlatformEffector2D`.
    Platform {
        is_one_way: bool,
        is_enabled: bool,
    },
    /// A scene's `NavMeshSettings`.
    NavigationSettings {
        is_baked: bool,
    },
    Link(Link),
    Tilemap(Tilemap),
    Grid(Grid),
    /// The plain fields of a `MonoBehaviour`.
    Script(Properties),
    /// Stands for a prefab instance that was not read, or with no name for one object of one.
    Unread {
        name: Option<String>,
        reason: Rc<str>,
    },
}

#[derive(Clone, Default)]
pub struct GameObject {
    pub name: String,
    pub tag: String,
    pub layer: usize,
    pub inactive: bool,
}

#[derive(Clone)]
pub struct Transform {
    pub position: Vector,
    /// A quaternion: x, y, z, w.
    pub rotation: [f64; 4],
    pub scale: Vector,
    pub is_rect: bool,
}

#[derive(Clone, Copy)]
pub struct Body {
    motion: Motion,
    /// The bits of `m_Constraints` that keep it from moving along the ground, and whether it has them all.
    pinning_bits: u32,
    is_pinned: bool,
    pub is_simulated: bool,
}

impl Body {
    pub fn motion(&self) -> Motion {
        if self.is_pinned && self.motion == Motion::Dynamic { Motion::Static } else { self.motion }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Dynamic,
    Kinematic,
    Static,
}

impl Part {
    /// An object with its default fields, if its class matters.
    pub fn new(class: &str) -> Option<Self> {
        Some(match class {
            "GameObject" => Self::GameObject(GameObject::default()),
            "Transform" | "RectTransform" => Self::Transform(Transform {
                position: [0.0; 3],
                rotation: [0.0, 0.0, 0.0, 1.0],
                scale: [1.0; 3],
                is_rect: class == "RectTransform",
            }),
            "MonoBehaviour" => Self::Script(Properties::new()),
            "Rigidbody2D" | "Rigidbody" | "ArticulationBody" | "NavMeshAgent" => {
                let pinning_bits = if class == "Rigidbody2D" { 0b11 } else { 0b1010 };
                Self::Body(Body { motion: Motion::Dynamic, pinning_bits, is_pinned: false, is_simulated: true })
            }
            "PlatformEffector2D" => Self::Platform { is_one_way: true, is_enabled: true },
            "NavMeshSettings" => Self::NavigationSettings { is_baked: false },
            "OffMeshLink" => Self::Link(Link::default()),
            "Tilemap" => Self::Tilemap(Tilemap::default()),
            "Grid" => Self::Grid(Grid::default()),
            _ if class.ends_with("Collider2D")
                || class.ends_with("Collider")
                || matches!(class, "CharacterController" | "NavMeshObstacle") =>
            {
                Self::Collider(Collider { class: excerpt(class), ..Collider::default() }.into())
            }
            _ => return None,
        })
    }

    pub fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        let Assignment { path, value, .. } = assignment;
        match self {
            Self::GameObject(object) => match path {
                "m_Name" => object.name = value.into(),
                "m_TagString" => object.tag = value.into(),
                "m_Layer" => object.layer = assignment.number()? as usize,
                "m_IsActive" => object.inactive = value == "0",
                _ => {}
            },
            Self::Transform(transform) => {
                assignment.set_vector("m_LocalPosition", &mut transform.position)?;
                assignment.set_vector("m_LocalRotation", &mut transform.rotation)?;
                assignment.set_vector("m_LocalScale", &mut transform.scale)?;
            }
            Self::Collider(collider) => collider.set(assignment)?,
            Self::Body(body) => match (path, value) {
                ("m_BodyType", "0") => body.motion = Motion::Dynamic,
                ("m_BodyType", "1") | ("m_IsKinematic", "1") => body.motion = Motion::Kinematic,
                ("m_BodyType", "2") => body.motion = Motion::Static,
                ("m_Simulated", _) => body.is_simulated = value != "0",
                ("m_Constraints", _) => {
                    body.is_pinned = value.parse().is_ok_and(|bits: u32| bits & body.pinning_bits == body.pinning_bits);
                }
                _ => {}
            },
            Self::Platform { is_one_way, .. } if path == "m_UseOneWay" => *is_one_way = value != "0",
            Self::Platform { is_enabled, .. } if path == "m_Enabled" => *is_enabled = value != "0",
            Self::NavigationSettings { is_baked } if path == "m_NavMeshData.fileID" => *is_baked = value != "0",
            Self::Tilemap(tilemap) => tilemap.set(assignment)?,
            Self::Grid(grid) => grid.set(assignment)?,
            Self::Link(link) => link.set(assignment)?,
            // A `NavMeshLink` is a script, which is known by these two fields.
            Self::Script(fields) if path == "m_StartPoint.x" && fields.contains_key("m_AgentTypeID") => {
                let mut link = Link::default();
                link.points = Some([[0.0; 3]; 2]);
                link.set(assignment)?;
                *self = Self::Link(link);
            }
            Self::Script(fields) => set_script_field(fields, assignment),
            Self::Platform { .. } | Self::NavigationSettings { .. } | Self::Unread { .. } => {}
        }
        Ok(())
    }

    /// Roughly the bytes that a copy takes.
    pub fn copy_bytes(&self) -> usize {
        128 + match self {
            Self::Collider(collider) => 256 + collider.paths.iter().map(|path| 24 + path.len() * 16).sum::<usize>(),
            Self::Tilemap(tilemap) => (tilemap.tiles.len() + tilemap.sprites.len() + tilemap.matrices.len()) * 64,
            Self::Script(fields) => fields.len() * 160,
            Self::GameObject(object) => object.name.len() + object.tag.len(),
            _ => 0,
        }
    }
}

fn set_script_field(fields: &mut Properties, Assignment { path, value, origin }: Assignment) {
    let is_plain = path.len().max(value.len()) <= TEXT.max && !path.is_empty() && !path.contains('.');
    // The override of a reference to an object has an empty value, and the prefab has no plain field of that name.
    let is_reference = origin == Origin::Override && value.is_empty() && !fields.contains_key(path);
    if !is_plain || is_reference || ENGINE_FIELDS.contains(&path) {
        return;
    }
    let value: Value = json_number(value).filter(|_| !is_packed_array(value)).unwrap_or_else(|| value.into());
    // This is how C# names the field behind a property.
    if let Some(property) = path.strip_prefix('<').and_then(|path| path.strip_suffix(">k__BackingField")) {
        fields.insert(property.into(), value.clone());
    }
    fields.insert(path.into(), value);
}

/// Unity saves an array of whole numbers as hexadecimal digits. An `e` among digits is such a digit and no exponent,
/// since Unity always writes an exponent with its sign.
///
/// An array of one element whose digits are all decimal cannot be told from a number, and is taken for one.
fn is_packed_array(value: &str) -> bool {
    let is_long = value.len() > 20 || (value.len() >= 16 && value.len().is_multiple_of(8));
    value.bytes().all(|digit| digit.is_ascii_hexdigit()) && (is_long || value.contains('e'))
}
