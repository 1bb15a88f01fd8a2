//! The shape of a composed zone: steps that add, subtract and intersect other zones.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::ZoneId;
use crate::error::{Error, Result};
use crate::input::length;
use crate::limits::{Limit, TEXT};

/// Of one zone's own steps, or of those and the steps of the composed zones that they name, each as often as it is used.
pub const NAMES_IN_STEPS: Limit = Limit::fixed(10_000, "ids and tags in the steps of a composed zone and its parts");

/// What a step does to the steps before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Intersect,
}

/// One step of a [composed](crate::Definition::composed) zone. It stands for the union of the zones that it names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub(crate) operation: Operation,
    /// Whether the names are tags, and not ids.
    pub(crate) by_tag: bool,
    pub(crate) names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Composition {
    pub steps: Vec<Step>,
    /// The widest gap between added parts that is closed.
    pub weld: f64,
}

impl Step {
    /// Adds the zones with these ids.
    pub fn add(ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Add, false, ids)
    }

    /// Takes away the zones with these ids.
    pub fn subtract(ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Subtract, false, ids)
    }

    /// Keeps only what is also in one of the zones with these ids.
    pub fn intersect(ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Intersect, false, ids)
    }

    /// Adds the zones with any of these tags. No tag selects a composed zone.
    pub fn add_tag(tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Add, true, tags)
    }

    /// Takes away the zones with any of these tags.
    pub fn subtract_tag(tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Subtract, true, tags)
    }

    /// Keeps only what is also in a zone with any of these tags.
    pub fn intersect_tag(tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Intersect, true, tags)
    }

    fn new(operation: Operation, by_tag: bool, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { operation, by_tag, names: names.into_iter().map(Into::into).collect() }
    }

    /// Its one field in JSON.
    pub(crate) fn field(&self) -> &'static str {
        match (self.operation, self.by_tag) {
            (Operation::Add, false) => "add",
            (Operation::Subtract, false) => "subtract",
            (Operation::Intersect, false) => "intersect",
            (Operation::Add, true) => "add_tag",
            (Operation::Subtract, true) => "subtract_tag",
            (Operation::Intersect, true) => "intersect_tag",
        }
    }

    /// Places an error in this step, which is at `index` in its list.
    pub(crate) fn blame(&self, index: usize, error: Error) -> Error {
        let field = format!("compose[{index}].{}", self.field());
        Error { detail: format!("{field}: {}", error.detail), ..error }.at(field)
    }

    fn check(&self) -> Result<()> {
        self.names.iter().try_for_each(|name| match name.as_str() {
            id if !self.by_tag => ZoneId::parse(id).map(drop),
            "" => Err(Error::invalid("tag", "a tag is empty")),
            tag => TEXT.check(tag.len()),
        })
    }
}

/// One name is written as text, and several as a list.
impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        match &self.names[..] {
            [name] => map.serialize_entry(self.field(), name)?,
            names => map.serialize_entry(self.field(), names)?,
        }
        map.end()
    }
}

impl Composition {
    /// Checks what can be checked without the other zones.
    pub(super) fn check(&self) -> Result<()> {
        length("weld", self.weld)?;
        let mut names = 0;
        for (index, step) in self.steps.iter().enumerate() {
            names += step.names.len();
            step.check().and_then(|()| NAMES_IN_STEPS.check(names)).map_err(|error| step.blame(index, error))?;
        }
        Ok(())
    }

    /// The ids that its steps name.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().filter(|step| !step.by_tag).flat_map(|step| &step.names)
    }

    /// As [`Self::ids`], for an import to give them its prefix, or for a part to be renamed.
    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.steps.iter_mut().filter(|step| !step.by_tag).flat_map(|step| &mut step.names)
    }
}
