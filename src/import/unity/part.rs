//! The fields of the objects that matter. A file's own values and a prefab's overrides are set in the same way.

use std::rc::Rc;

use super::yaml::element;
use crate::geometry::Point;
use crate::import::json::json_number;
use crate::import::level::Properties;
use crate::import::refusal::{Reason, excerpt};
use crate::limits::TEXT;

#[derive(Clone)]
pub enum Part {
    GameObject(GameObject),
    Transform(Transform),
    Collider(Collider),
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
    pub position: [f64; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
    pub is_rect: bool,
}

#[derive(Clone, Default)]
pub struct Collider {
    pub class: String,
    pub disabled: bool,
    pub offset: Point,
    pub size: Point,
    pub radius: f64,
    pub edge_radius: f64,
    pub paths: Vec<Vec<Point>>,
    pub auto_tiling: bool,
    pub tiled_sprite: bool,
    /// Whether it is intersected with, or cut from, a composite collider.
    pub cuts_composite: bool,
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
            _ if class.ends_with("Collider2D") || class.ends_with("Collider") => {
                Self::Collider(Collider { class: excerpt(class), ..Collider::default() })
            }
            _ => return None,
        })
    }

    /// Sets a field. `grow` lets a list gain its next element, as it does while a file is read; an override of an
    /// element beyond the end is a leftover, which Unity ignores.
    pub fn set(&mut self, path: &str, value: &str, grow: bool) -> Result<(), Reason> {
        match self {
            Self::GameObject(object) => match path {
                "m_Name" => object.name = value.into(),
                "m_TagString" => object.tag = value.into(),
                "m_Layer" => object.layer = number(value)? as usize,
                "m_IsActive" => object.inactive = value == "0",
                _ => {}
            },
            Self::Transform(transform) => {
                let Some((field, axis)) = path.split_once('.') else { return Ok(()) };
                let vector: &mut [f64] = match field {
                    "m_LocalPosition" => &mut transform.position,
                    "m_LocalRotation" => &mut transform.rotation,
                    "m_LocalScale" => &mut transform.scale,
                    _ => return Ok(()),
                };
                if let Some(slot) = ["x", "y", "z", "w"].iter().zip(vector).find(|(name, _)| **name == axis) {
                    *slot.1 = number(value)?;
                }
            }
            Self::Collider(collider) => collider.set(path, value, grow)?,
            Self::Script(fields) => {
                let plain = path.len().max(value.len()) <= TEXT.max && !path.is_empty() && !path.contains('.');
                if plain && !path.starts_with("m_") && path != "serializedVersion" {
                    fields.insert(path.into(), json_number(value).unwrap_or_else(|| value.into()));
                }
            }
            Self::Unread { .. } => {}
        }
        Ok(())
    }

    /// Roughly the bytes that a copy takes.
    pub fn weight(&self) -> usize {
        128 + match self {
            Self::Collider(collider) => collider.paths.iter().map(|path| 24 + path.len() * 16).sum(),
            Self::Script(fields) => fields.len() * 160,
            Self::GameObject(object) => object.name.len() + object.tag.len(),
            _ => 0,
        }
    }
}

impl Collider {
    fn set(&mut self, path: &str, value: &str, grow: bool) -> Result<(), Reason> {
        match path {
            "m_Enabled" => self.disabled = value == "0",
            "m_Offset.x" | "m_Center.x" => self.offset.x = number(value)?,
            "m_Offset.y" | "m_Center.y" => self.offset.y = number(value)?,
            "m_Size.x" => self.size.x = number(value)?,
            "m_Size.y" => self.size.y = number(value)?,
            "m_Radius" => self.radius = number(value)?,
            "m_EdgeRadius" => self.edge_radius = number(value)?,
            "m_AutoTiling" => self.auto_tiling = value == "1",
            "m_SpriteTilingProperty.drawMode" => self.tiled_sprite = value != "0",
            "m_CompositeOperation" => self.cuts_composite = !matches!(value, "0" | "1"),
            _ => {
                if let Some(path) =
                    path.strip_prefix("m_Points.m_Paths").or_else(|| path.strip_prefix("m_Poly.m_Paths"))
                    && let Some((ring, path)) = slot(&mut self.paths, path, value, grow)
                    && let Some((point, axis)) = slot(ring, path, value, grow)
                {
                    match axis {
                        ".x" => point.x = number(value)?,
                        ".y" => point.y = number(value)?,
                        _ => return Err("a point of a path needs x and y; the file may be cut short".into()),
                    }
                }
            }
        }
        Ok(())
    }
}

/// The element of `list` that `path` leads into, with the rest of the path; or else resizes the list, if it says so.
fn slot<'a, 'b, T: Default>(
    list: &'a mut Vec<T>,
    path: &'b str,
    value: &str,
    grow: bool,
) -> Option<(&'a mut T, &'b str)> {
    if !grow && let Some(size) = new_size(path, value).filter(|_| path == ".Array.size") {
        list.resize_with(size, T::default);
    }
    let (index, rest) = element(path, "")?;
    if grow && index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    Some((list.get_mut(index)?, rest))
}

/// The length that an override gives a list, if it does.
pub fn new_size(path: &str, value: &str) -> Option<usize> {
    value.parse::<u32>().ok().filter(|_| path.ends_with(".Array.size")).map(|size| size as usize)
}

fn number(value: &str) -> Result<f64, Reason> {
    value.parse().map_err(|_| format!("{:?} is not a number; the file is damaged or cut short", excerpt(value)))
}
