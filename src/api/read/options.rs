//! The fields that several routes share.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Host, Request, fields};
use crate::area::AreaSpec;
use crate::atlas::{Tags, World};
use crate::error::{Error, Result};
use crate::geometry::Precision;
use crate::input::{List, SeedText, cap};
use crate::position::Position;
use crate::zone::WorldName;

fields! {
    #[derive(Clone)]
    pub struct InWorld {
        /// The default is `default`.
        #[schema(value_type = Option<String>)]
        pub world: Option<WorldName>,
    }

    pub struct ZoneFilter {
        /// Only zones with any of these tags. It may repeat.
        #[schema(value_type = Vec<String>, required = false)]
        pub tag: List<String, cap::Names>,
        pub in_world: InWorld as flatten,
    }

    pub struct Axes {
        /// The two axes of the world's plane are required. The third is the height.
        #[schema(example = 1.5)]
        x: Option<f64>,
        #[schema(example = 2)]
        y: Option<f64>,
        z: Option<f64>,
    }

    #[derive(Clone)]
    pub struct AreaOptions {
        /// Keeps inside each of these zones too, such as a territory within the ground of a level.
        #[schema(value_type = Option<Vec<String>>)]
        within: List<String, cap::Names>,
        /// Keeps out of these zones. Their `height` counts only on a mesh.
        #[schema(value_type = Option<Vec<String>>)]
        exclude: List<String, cap::Names>,
        /// Keeps out of the world's other zones with any of these tags.
        #[schema(value_type = Option<Vec<String>>)]
        pub exclude_tag: List<String, cap::Names>,
        /// How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.
        pub margin: Option<f64>,
        in_world: InWorld as flatten,
    }

    /// As `ZoneFilter`, for a route that can also take every world at once.
    pub struct Selection {
        /// The default is `default`; `*` is every world.
        #[schema(value_type = Option<String>)]
        pub world: Option<Worlds>,
        /// Only zones with any of these tags. It may repeat.
        #[schema(value_type = Option<Vec<String>>)]
        pub tag: List<String, cap::Names>,
    }

    pub struct LinkOptions {
        /// Takes every link of the world.
        links: Option<bool>,
        /// Takes the links with any of these tags. It may repeat.
        #[schema(value_type = Option<Vec<String>>)]
        link_tag: List<String, cap::Names>,
    }

    pub struct Rings {
        /// Adds each zone's outline to its summary.
        rings: Option<bool>,
    }

    pub struct PrecisionOption {
        /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
        #[schema(inline)]
        precision: Option<Width>,
    }
}

impl InWorld {
    pub fn name(&self) -> &str {
        WorldName::or_default(&self.world)
    }
}

impl ZoneFilter {
    pub fn world<'a>(&self, request: &Request<'a>) -> &'a World {
        request.atlas().world_or_empty(self.in_world.name())
    }

    pub fn tags(&self) -> Tags {
        Tags::any_of(self.tag.to_vec())
    }
}

impl Axes {
    pub fn position(&self) -> Position {
        Position::named(self.x, self.y, self.z)
    }
}

impl AreaOptions {
    pub fn world(&self) -> &Option<WorldName> {
        &self.in_world.world
    }

    /// What these options leave of `base`.
    pub fn of(&self, base: AreaSpec) -> AreaSpec {
        base.within(self.within.iter())
            .exclude(self.exclude.iter())
            .exclude_tag(self.exclude_tag.iter())
            .margin(self.margin.unwrap_or(0.0))
    }

    /// How many ids and tags they hold.
    pub fn name_count(&self) -> usize {
        self.within.len() + self.exclude.len() + self.exclude_tag.len()
    }

    pub fn take_nothing_away(&self) -> bool {
        self.name_count() == 0 && self.margin.is_none()
    }
}

impl LinkOptions {
    /// If any links are taken: their tags, or none for all of them.
    pub fn tags(&self) -> Option<&[String]> {
        self.links.unwrap_or(!self.link_tag.is_empty()).then_some(&self.link_tag)
    }
}

/// The entries of `weights` or `costs`, in whichever spelling a request has them. `field` is the singular, which has `texts`.
/// Their order matters, so it may not have both.
pub fn entries<T>(field: &str, listed: Vec<T>, texts: &[String], read: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    if texts.is_empty() {
        return Ok(listed);
    } else if !listed.is_empty() {
        let detail = format!("{field}s and {field} are both given; put every entry in {field}s");
        return Err(Error::invalid(format!("{field}s"), detail));
    }
    (0..).zip(texts).map(|(index, text)| read(text).map_err(|error| error.at(format!("{field}[{index}]")))).collect()
}

impl Rings {
    pub fn are_wanted(&self) -> bool {
        self.rings == Some(true)
    }
}

impl PrecisionOption {
    pub fn get(&self) -> Precision {
        match self.precision.unwrap_or_default() {
            Width::F64 => Precision::F64,
            Width::F32 => Precision::F32,
        }
    }
}

/// The `precision` parameter.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Width {
    #[default]
    F64,
    F32,
}

/// The `world` of a route that also takes `*`.
#[derive(PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Worlds {
    One(WorldName),
    Every,
}

impl Default for Worlds {
    fn default() -> Self {
        Self::One(WorldName::default())
    }
}

impl TryFrom<String> for Worlds {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        if text == "*" { Ok(Self::Every) } else { WorldName::parse(&text).map(Self::One) }
    }
}

/// The seed of a reply: the caller's, or a new one.
pub struct Seeding {
    /// What a request would send to get the same points again.
    pub text: String,
    /// Whether it was made here, and so is fit for a header.
    pub is_new: bool,
}

impl Seeding {
    pub fn new(given: Option<SeedText>, host: &dyn Host) -> Self {
        match given {
            Some(SeedText(text)) => Self { text, is_new: false },
            None => Self { text: as_letters(host.random()), is_new: true },
        }
    }
}

/// Sixteen letters: with no digit in it, nothing on the way back can take it for a number.
fn as_letters(bits: u64) -> String {
    let letters: [u8; 16] = std::array::from_fn(|letter| b'a' + (bits >> (4 * letter) & 15) as u8);
    String::from_utf8(letters.into()).unwrap_or_default()
}
