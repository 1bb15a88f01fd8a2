//! Setting a field by its path, such as `m_Paths.Array.data[0].x`, from a file or from a prefab instance's override.

use super::yaml::element;
use crate::geometry::Point;
use crate::import::refusal::{Reason, excerpt};

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The object's own text, in which a list grows as its elements are read.
    File,
    /// An override, which sets a list's length separately. An element beyond the end is a leftover, which Unity ignores.
    Override,
}

/// A value on its way to a field.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    /// What is left of the path.
    pub path: &'a str,
    pub value: &'a str,
    pub origin: Origin,
}

impl Assignment<'_> {
    /// The same, inside `field`, if that is where it leads.
    pub fn within(self, field: &str) -> Option<Self> {
        let path = self.path.strip_prefix(field).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
        Some(Self { path, ..self })
    }

    /// The element of `list` that it leads into. If it sets the list's length instead, it does that.
    pub fn element_of<T: Default>(self, list: &mut Vec<T>) -> Option<(&mut T, Self)> {
        if self.origin == Origin::Override && self.path == ".Array.size" {
            list.resize_with(new_size(self.path, self.value)?, T::default);
        }
        let (index, path) = element(self.path, "")?;
        if self.origin == Origin::File && index >= list.len() {
            list.resize_with(index + 1, T::default);
        }
        Some((list.get_mut(index)?, Self { path, ..self }))
    }

    pub fn number(self) -> Result<f64, Reason> {
        let value = self.value;
        value.parse().map_err(|_| format!("{:?} is not a number; the file is damaged or cut short", excerpt(value)))
    }

    /// Sets a part of the vector or quaternion in `field`, if that is where it leads.
    pub fn set_vector(self, field: &str, vector: &mut [f64]) -> Result<(), Reason> {
        let axis =
            self.within(field).and_then(|inner| [".x", ".y", ".z", ".w"].iter().position(|it| *it == inner.path));
        if let Some(part) = axis.and_then(|axis| vector.get_mut(axis)) {
            *part = self.number()?;
        }
        Ok(())
    }

    /// Sets a part of the list of rings in `field`, if that is where it leads.
    pub fn set_paths(self, field: &str, paths: &mut Vec<Vec<Point>>) -> Result<(), Reason> {
        let ring = self.within(field).and_then(|inner| inner.element_of(paths));
        ring.map_or(Ok(()), |(ring, inner)| inner.set_points("", ring))
    }

    /// The same for one list of points.
    pub fn set_points(self, field: &str, points: &mut Vec<Point>) -> Result<(), Reason> {
        let Some((point, inner)) = self.within(field).and_then(|inner| inner.element_of(points)) else { return Ok(()) };
        match inner.path {
            ".x" => point.x = self.number()?,
            ".y" => point.y = self.number()?,
            _ => return Err("a point of a path needs x and y; the file may be cut short".into()),
        }
        Ok(())
    }
}

/// The length that an override gives a list, if it does.
pub fn new_size(path: &str, value: &str) -> Option<usize> {
    value.parse::<u32>().ok().filter(|_| path.ends_with(".Array.size")).map(|size| size as usize)
}
