//! What a user says a zone is.

mod build;
mod canonical;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{HeightRange, Plane, Properties, Transform, WorldName, ZoneId, ZoneShape};
use crate::error::{Code, Error, Result};
use crate::input::{self, RawJson};
use crate::limits::Limits;

/// What a zone is: an id, a shape, and perhaps tags, a transform, heights and data of the game's own.
///
/// The constructors make the common shapes. Any definition at all can be read from JSON, in the form that the manual's
/// `zones.md` describes. It serializes to one canonical spelling, which reads back as the same definition.
///
/// ```
/// use zonekeeper::Definition;
///
/// let pond = Definition::circle("pond", [15, 20], 5.0)?.with_tags(["water"]);
/// let json = r#"{"id": "pond", "tags": ["water"], "circle": {"center": [15, 20], "radius": 5}}"#;
/// assert_eq!(json.parse::<Definition>()?, pond);
/// # Ok::<(), zonekeeper::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    pub(crate) id: Option<ZoneId>,
    pub(crate) name: Option<String>,
    /// The file that it came from.
    pub(crate) source: Option<String>,
    /// The object in that file: the editor's id or node path.
    pub(crate) source_object: Option<String>,
    pub(crate) world: Option<WorldName>,
    pub(crate) tags: Vec<String>,
    pub(crate) priority: i64,
    pub(crate) properties: Properties,
    pub(crate) shape: ZoneShape,
    pub(crate) transform: Transform,
    /// Absent means `xy`.
    pub(crate) plane: Option<Plane>,
    /// In the shape's own coordinates, before the transform.
    pub(crate) height: HeightRange,
    /// Whether `height` is measured from the ground.
    pub(crate) is_height_relative: bool,
}

/// A body that holds one definition, or `{"zones":[…]}`.
pub enum Definitions<'a> {
    One(&'a str),
    /// Each is still text, so that a caller can read and compile them one at a time.
    Many(Vec<RawJson<'a>>),
}

impl Definition {
    /// The range of heights after the transform.
    pub(crate) fn world_height(&self) -> HeightRange {
        self.transform.placement(self.plane.unwrap_or_default()).apply_to_range(self.height, self.is_height_relative)
    }

    /// Puts the definition in the world that its request names, unless it names another itself.
    pub(crate) fn in_world(mut self, world: Option<&WorldName>) -> Result<Self> {
        self.world = WorldName::agreed(self.world, world)?;
        Ok(self)
    }

    /// Gives the definition an id made from `random_bits`, unless it has an id or a name to make one from.
    pub(crate) fn or_new_id(mut self, random_bits: impl FnOnce() -> u64) -> Self {
        self.id = self.own_id().or_else(|| Some(ZoneId::from_bits(random_bits())));
        self
    }

    pub(crate) fn required_id(&self) -> Result<ZoneId> {
        self.own_id().ok_or_else(|| Error::invalid("id", "a zone needs an id, or a name to make one from"))
    }

    fn own_id(&self) -> Option<ZoneId> {
        self.id.clone().or_else(|| self.name.as_deref().and_then(ZoneId::from_name))
    }

    /// Gives the definition the id in its request's path, unless it has another itself.
    pub(crate) fn with_id(mut self, id: &ZoneId) -> Result<Self> {
        self.id = ZoneId::agreed(self.id, Some(id))?;
        Ok(self)
    }
}

impl<'a> Definitions<'a> {
    /// The definitions, and the world that a body with several names for them all. It may be an export, unless that
    /// leaves out zones that its worlds share.
    pub fn split(json: &'a str, limits: &Limits) -> Result<(Self, Option<WorldName>)> {
        #[derive(Deserialize)]
        struct Sharing {
            like: Option<IgnoredAny>,
            shares: Option<IgnoredAny>,
        }

        let (definitions, world, worlds) = Self::split_export(json, limits)?;
        let worlds = worlds.map_or(Ok(Vec::new()), serde_json::from_str::<Vec<Sharing>>);
        if !worlds.is_ok_and(|worlds| worlds.iter().all(|world| world.like.is_none() && world.shares.is_none())) {
            return Err(Error::invalid(
                "worlds",
                "only an import can restore the worlds of an export; use POST /import",
            ));
        }
        Ok((definitions, world))
    }

    /// As [`Self::split`], with the text of `worlds` if the body is an export.
    pub fn split_export(json: &'a str, limits: &Limits) -> Result<(Self, Option<WorldName>, Option<&'a str>)> {
        #[derive(Deserialize)]
        struct Bulk<'a> {
            #[serde(borrow)]
            zones: Vec<RawJson<'a>>,
            world: Option<WorldName>,
            #[serde(borrow)]
            worlds: Option<RawJson<'a>>,
        }

        if json.trim_ascii_start().starts_with('[') {
            let detail = r#"the body is a list; send one zone as {"polygon": […]}, or several as {"zones": […]}"#;
            return Err(Error::new(Code::InvalidRequest, detail));
        } else if !input::has_field(json, "zones") {
            return Ok((Self::One(json), None, None));
        }
        let Bulk { zones, world, worlds } = input::from_json_text(json, "", Some(limits))?;
        limits.zones.check(zones.len()).map_err(|error| error.at("zones"))?;
        Ok((Self::Many(zones), world, worlds.map(|json| json.0)))
    }

    /// Calls `read` on the text of each, and says which one an error is about.
    pub fn try_map<T>(&self, mut read: impl FnMut(&'a str) -> Result<T>) -> Result<Vec<T>> {
        match self {
            Self::One(json) => Ok(vec![read(json)?]),
            Self::Many(zones) => {
                let read =
                    |(index, json): (usize, &RawJson<'a>)| read(json.0).map_err(|error| Self::blame(index, error));
                zones.iter().enumerate().map(read).collect()
            }
        }
    }

    /// Places an error in one of many zones.
    pub fn blame(index: usize, error: Error) -> Error {
        Error { detail: format!("zones[{index}]: {}", error.detail), ..error }.within(format_args!("zones[{index}]"))
    }
}
