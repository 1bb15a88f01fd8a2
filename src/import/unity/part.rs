//! The objects of a scene that matter. A file's own values and a prefab's overrides are set in the same way.

use std::rc::Rc;

use serde_json::Value;

use super::collider::Collider;
use super::fields::{Assignment, Origin};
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
    Body(Motion),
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
            "Rigidbody2D" | "Rigidbody" | "ArticulationBody" | "NavMeshAgent" => Self::Body(Motion::Dynamic),
            "Tilemap" => Self::Tilemap(Tilemap::default()),
            "Grid" => Self::Grid(Grid::default()),
            _ if class.ends_with("Collider2D") || class.ends_with("Collider") || class == "CharacterController" => {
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
            Self::Body(motion) => match (path, value) {
                ("m_BodyType", "0") => *motion = Motion::Dynamic,
                ("m_BodyType", "1") => *motion = Motion::Kinematic,
                ("m_BodyType", "2") => *motion = Motion::Static,
                _ => {}
            },
            Self::Tilemap(tilemap) => tilemap.set(assignment)?,
            Self::Grid(grid) => grid.set(assignment)?,
            Self::Script(fields) => set_script_field(fields, assignment),
            Self::Unread { .. } => {}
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
