//! What a user says a zone is.

mod canonical;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{HeightRange, Plane, Properties, Shape, Transform, WorldName, ZoneId};
use crate::error::{Code, Error, Result};
use crate::input;
use crate::limits::Limits;

/// It serializes to the canonical spelling, which reads back as the same definition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    pub id: Option<ZoneId>,
    pub name: Option<String>,
    /// The file that it came from.
    pub source: Option<String>,
    /// The object in that file: the editor's id or node path.
    pub source_object: Option<String>,
    pub world: Option<WorldName>,
    pub tags: Vec<String>,
    pub priority: i64,
    pub properties: Properties,
    pub shape: Shape,
    pub transform: Transform,
    /// Absent means `xy`.
    pub plane: Option<Plane>,
    /// In the shape's own coordinates, before the transform.
    pub height: HeightRange,
}

/// A body that holds one definition, or `{"zones":[…]}`.
pub enum Definitions<'a> {
    One(&'a str),
    /// Each is still text, so that a caller can read and compile them one at a time.
    Many(Vec<&'a RawValue>),
}

impl Definition {
    /// The range of heights after the transform.
    pub fn world_height(&self) -> HeightRange {
        self.transform.placement(self.plane.unwrap_or_default()).apply_to_range(self.height)
    }

    /// Puts the definition in the world that its request names, unless it names another itself.
    pub fn in_world(mut self, world: Option<&WorldName>) -> Result<Self> {
        self.world = WorldName::agreed(self.world, world)?;
        Ok(self)
    }

    /// Gives the definition an id made from `random_bits`, unless it has an id or a name to make one from.
    pub fn or_new_id(mut self, random_bits: impl FnOnce() -> u64) -> Self {
        self.id = self.own_id().or_else(|| Some(ZoneId::from_bits(random_bits())));
        self
    }

    pub(super) fn own_id(&self) -> Option<ZoneId> {
        self.id.clone().or_else(|| self.name.as_deref().and_then(ZoneId::from_name))
    }

    /// Gives the definition the id in its request's path, unless it has another itself.
    pub fn with_id(mut self, id: &ZoneId) -> Result<Self> {
        self.id = ZoneId::agreed(self.id, Some(id))?;
        Ok(self)
    }
}

impl<'a> Definitions<'a> {
    /// The definitions, and the world that a body with several names for them all.
    pub fn split(json: &'a str, limits: &Limits) -> Result<(Self, Option<WorldName>)> {
        #[derive(Deserialize)]
        struct Bulk<'a> {
            #[serde(borrow)]
            zones: Vec<&'a RawValue>,
            world: Option<WorldName>,
        }

        if json.trim_ascii_start().starts_with('[') {
            let detail = r#"the body is a list; send one zone as {"polygon": […]}, or several as {"zones": […]}"#;
            return Err(Error::new(Code::InvalidRequest, detail));
        } else if !input::has_field(json, "zones") {
            return Ok((Self::One(json), None));
        }
        let Bulk { zones, world } = input::from_json_text(json, "", Some(limits))?;
        limits.zones.check(zones.len()).map_err(|error| error.at("zones"))?;
        Ok((Self::Many(zones), world))
    }

    /// Calls `read` on the text of each, and says which one an error is about.
    pub fn try_map<T>(&self, mut read: impl FnMut(&'a str) -> Result<T>) -> Result<Vec<T>> {
        match self {
            Self::One(json) => Ok(vec![read(json)?]),
            Self::Many(zones) => {
                let read =
                    |(index, json): (usize, &&'a RawValue)| read(json.get()).map_err(|error| Self::blame(index, error));
                zones.iter().enumerate().map(read).collect()
            }
        }
    }

    /// Places an error in one of many zones.
    pub fn blame(index: usize, error: Error) -> Error {
        Error { detail: format!("zones[{index}]: {}", error.detail), ..error }.within(format_args!("zones[{index}]"))
    }
}
